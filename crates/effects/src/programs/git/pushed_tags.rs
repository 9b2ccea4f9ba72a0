//! The tags that a `git push` publishes. The server is never asked which ones it has.

use facts::git::LocalTag;

use super::{Event, Git};
use crate::holes::{is_known, shown};

impl Git<'_, '_> {
    fn tags_of_this_call(&mut self) -> Vec<(String, Option<String>)> {
        self.events()
            .into_iter()
            .filter_map(
                |event| if let Event::Tagged { name, target } = event { Some((name, target)) } else { None },
            )
            .collect()
    }

    fn has_tagged(&mut self) -> bool {
        !self.tags_of_this_call().is_empty() || self.tracer.has_tagged()
    }

    fn waiting_tags(&self) -> Vec<LocalTag> {
        self.repo().map(|repo| repo.waiting_tags()).unwrap_or_default()
    }

    fn push_existing(&mut self, name: &str) {
        self.emit_tag(Some(name), Some(&format!("refs/tags/{name}")), true);
    }

    /// With `push.followTags` every push could carry a tag, so it counts only if one is waiting.
    pub(super) fn follow_tags(&mut self, switch: Option<bool>, is_configured: bool) {
        if !switch.unwrap_or(is_configured) {
            return;
        }
        let mut waiting = self.waiting_tags();
        waiting.retain(|tag| tag.is_annotated && tag.is_merged);
        waiting.iter().for_each(|tag| self.push_existing(&tag.name));
        if self.has_tagged() || (waiting.is_empty() && switch.is_some()) {
            self.emit_tag(None, None, false);
        }
    }

    /// If no tag is seen to be waiting, the newest one stands for those that the server lacks.
    pub(super) fn push_all_tags(&mut self) {
        let mut names: Vec<String> = self.waiting_tags().into_iter().map(|tag| tag.name).collect();
        let is_new = self.has_tagged();
        if names.is_empty() && !is_new {
            names.extend(self.repo().and_then(|repo| repo.newest_tag()));
        }
        names.iter().for_each(|name| self.push_existing(name));
        if is_new || names.is_empty() {
            self.emit_tag(None, None, false);
        }
    }

    /// A computed name is a tag if it looks like a version or comes from git's own list of tags. One that
    /// does not come from the list of branches may also be a tag that is waiting.
    fn may_be_a_tag(&self, name: &str) -> bool {
        let comes_from =
            |subcommands: &[&str]| subcommands.iter().any(|start| self.tracer.latest_run(start).is_some());
        let start = shown(name);
        start.starts_with("v…")
            || start.contains("tags/")
            || comes_from(&["git tag", "git describe"])
            || (start.starts_with('…')
                && !comes_from(&["git branch", "git rev-parse", "git symbolic-ref"])
                && !self.waiting_tags().is_empty())
    }

    /// Notes the tag that a refspec publishes, if it does.
    pub(super) fn publishes_tag(&mut self, source: &str, destination: &str) -> bool {
        if source.contains('*') {
            let covers_tags = destination.starts_with("refs/tags/") || destination == "refs/*";
            if covers_tags {
                self.push_all_tags();
            }
            return covers_tags;
        }
        if destination.starts_with("refs/") && !destination.starts_with("refs/tags/") {
            return false;
        }
        let name = source.trim_start_matches("refs/").trim_start_matches("tags/");
        if let Some((_, target)) = self.tags_of_this_call().into_iter().find(|(made, _)| made == name) {
            self.emit_tag(Some(name), target.as_deref(), false);
            return true;
        }
        if !is_known(source) && source == destination && self.may_be_a_tag(source) {
            self.push_all_tags();
            return true;
        }
        let exists = |kind: &str| {
            self.repo().is_some_and(|repo| repo.commit(&format!("refs/{kind}/{name}")).is_some())
        };
        let is_tag = source != "HEAD" && is_known(source) && exists("tags");
        // A version that names nothing yet can only be a tag that something else makes first.
        let is_version = name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
            && name.contains(['.', 'v']);
        let is_future_tag = source == destination
            && (name != source
                || (is_version
                    && !exists("heads")
                    && !self.events().contains(&Event::Kept(name.to_owned()))));
        match destination.strip_prefix("refs/tags/") {
            _ if is_tag => self.push_existing(name),
            Some(tag) if source != destination => self.emit_tag(Some(tag), Some(source), false),
            _ if is_future_tag => self.emit_tag(Some(name), None, false),
            _ => return false,
        }
        true
    }
}
