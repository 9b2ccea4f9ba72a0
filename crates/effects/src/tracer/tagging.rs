//! Follows whether a call would go on after git has refused one of its tags.

use super::Tracer;

#[derive(Clone, Default)]
pub struct Tagging {
    /// How many steps so far fail without their tag: those that make one, and pushes of one by its name.
    pub made: usize,
    /// Whether the call carries on after any of them has failed.
    is_any_failure_ignored: bool,
    is_latest_failure_ignored: bool,
}

impl Tracer<'_> {
    /// Notes that the call carries on even if the steps since the count was `made` have failed.
    pub fn ignore_failure_since(&mut self, made: usize) {
        if self.tagging.made > made {
            (self.tagging.is_any_failure_ignored, self.tagging.is_latest_failure_ignored) = (true, true);
        }
    }

    /// Notes a push of a tag by its name, which fails if an earlier step could not make that tag.
    pub fn require_tag(&mut self) {
        if self.tagging.is_latest_failure_ignored {
            self.tagging.made += 1;
            self.tagging.is_latest_failure_ignored = false;
        }
    }

    /// Whether the call gets here only if every tag so far has been made.
    pub fn relies_on_all_tags(&self) -> bool {
        !self.tagging.is_any_failure_ignored
    }

    /// Whether the call gets here only if its latest tag exists.
    pub fn relies_on_latest_tag(&self) -> bool {
        !self.tagging.is_latest_failure_ignored
    }
}
