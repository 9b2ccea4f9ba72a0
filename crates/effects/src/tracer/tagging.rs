//! Follows whether a call would go on after git has refused one of its tags.

use super::Tracer;

#[derive(Clone, Default)]
pub struct Tagging {
    /// How many tags the call has made on this machine.
    pub made: usize,
    /// Whether the call carries on if one of them is refused.
    is_failure_ignored: bool,
}

impl Tracer<'_> {
    /// Notes that the call carries on even if what it did since `made` tags had been made has failed.
    pub fn ignore_failure_since(&mut self, made: usize) {
        self.tagging.is_failure_ignored |= self.tagging.made > made;
    }

    /// Whether the call gets here only if every tag so far has been made.
    pub fn relies_on_tags(&self) -> bool {
        !self.tagging.is_failure_ignored
    }
}
