//! The tags that a `git push` publishes. Which of them the server lacks is for the rules to find out.

use model::{Command, Effect, GitChange, Route, TagChoice, TagPush, Text};

use super::{Event, Git};
use crate::holes::{self, UNKNOWN, is_known, shown};
use crate::programs::git::folder_to_tag;

/// Where a push goes, and whether its hook runs.
pub(super) struct Destination {
    pub remote: String,
    pub route: Route,
}

impl Git<'_, '_> {
    /// Notes a push of the chosen tags, except those that this call has made or removed itself.
    pub(super) fn push_tags(&mut self, to: &Destination, mut choice: TagChoice) {
        let succeeded = self.tracer.succeeded_steps();
        let events = self.events();

        // A name that is taken makes `git tag` fail, and a call that goes on then pushes the old tag.
        let except = events.iter().filter_map(|event| match event {
            Event::Tagged { name, step, .. } if succeeded.contains(step) => {
                Some(holes::blanked(name).into_owned())
            }
            Event::Untagged(name) => Some(holes::blanked(name).into_owned()),
            _ => None,
        });
        let mut except: Vec<String> = except.collect();

        if let TagChoice::Matching(pattern) = &mut choice {
            if except.contains(pattern) && !is_known(pattern) {
                except.extend(
                    self.look(|repo| repo.tags())
                        .into_iter()
                        .flatten()
                        .map(|tag| tag.name),
                );
            }
            *pattern = holes::text(pattern).as_pattern();
        }

        let folder = folder_to_tag(self.tracer);
        let push = TagPush {
            folder,
            remote: shown(&to.remote),
            choice,
            except,
            route: to.route.clone(),
        };
        self.tracer.rely_on_next_step();
        self.tracer.emit(Effect::PushTags(push));
    }

    /// For a push that asks for tags without naming them.
    pub(super) fn push_unnamed_tags(&mut self, to: &Destination, choice: TagChoice) {
        // A program of the project's that cannot be read may be the one that tags.
        if self.tracer.git.has_run_unread_program
            && !self.tracer.git.has_tagged
            && !self.has_moved_head()
        {
            self.emit_tag(None, None, to.route.clone());
        }
        self.push_tags(to, choice);
    }

    /// The tags that `--follow-tags` takes along with these revisions.
    pub(super) fn following<'a>(&mut self, revisions: impl Iterator<Item = &'a Text>) -> TagChoice {
        let revisions: Vec<String> = revisions.map(holes::marked).collect();
        let is_settled = |revision: &String| {
            is_known(revision) && !revision.contains('*') && self.is_commit(revision)
        };
        let are_known =
            revisions.iter().all(is_settled) && !self.tracer.has_changed_git(&[GitChange::Advance]);
        TagChoice::Following(are_known.then_some(revisions))
    }

    fn has_moved_head(&self) -> bool {
        self.tracer
            .has_changed_git(&[GitChange::Advance, GitChange::Commit])
    }

    /// Notes the tags that a refspec publishes. Returns true if it publishes no branch.
    pub(super) fn publishes_tag(
        &mut self,
        to: &Destination,
        source: &str,
        destination: &str,
    ) -> bool {
        if source.contains('*') {
            return self.publishes_by_wildcard(to, source, destination);
        }
        if destination.starts_with("refs/") && !destination.starts_with("refs/tags/") {
            return false;
        }

        let short = |name: &'_ str| {
            name.trim_start_matches("refs/")
                .trim_start_matches("tags/")
                .to_owned()
        };
        let (name, new_name) = (short(source), short(destination));
        let made_here = self.target_of_new_tag(&name);
        if made_here.is_none() && !is_known(source) && source == destination {
            return self.publishes_computed_name(to, source, &name);
        }

        let exists = |kind: &str| self.is_commit(&format!("refs/{kind}/{name}"));
        let is_tag =
            made_here.is_some() || (source != "HEAD" && is_known(source) && exists("tags"));
        // A version that names nothing yet can only be a tag that something else makes first.
        let is_version = name
            .trim_start_matches('v')
            .starts_with(|c: char| c.is_ascii_digit())
            && name.contains(['.', 'v']);
        let is_future_tag = source == destination
            && (name != source
                || (is_version
                    && !exists("heads")
                    && !self.events().contains(&Event::Kept(name.clone()))));

        if is_tag && name == new_name {
            self.push_tags(to, TagChoice::Matching(holes::blanked(&name).into_owned()));
        } else if is_tag || (source != destination && destination.starts_with("refs/tags/")) {
            let target = made_here.unwrap_or(Some(source.to_owned()));
            self.emit_tag(Some(&new_name), target.as_deref(), to.route.clone());
        } else if is_future_tag {
            if !self.tracer.git.has_tagged {
                self.emit_tag(Some(&name), None, to.route.clone());
            }
            self.push_tags(to, TagChoice::Matching(name));
        } else {
            return false;
        }
        true
    }

    fn publishes_by_wildcard(&mut self, to: &Destination, source: &str, destination: &str) -> bool {
        let covers_tags = destination.starts_with("refs/tags/") || destination == "refs/*";
        match source.strip_prefix("refs/tags/") {
            _ if !covers_tags => {}
            Some(pattern) if source == destination => self.push_unnamed_tags(
                to,
                TagChoice::Matching(holes::blanked(pattern).into_owned()),
            ),
            None if source == "refs/*" => {
                self.push_unnamed_tags(to, TagChoice::Matching("*".to_owned()))
            }
            // Each of many refs becomes a tag of a new name.
            _ => self.emit_tag(None, Some(UNKNOWN), to.route.clone()),
        }
        covers_tags
    }

    /// A computed name is a tag if it looks like a version or comes from git's own list of tags. One that
    /// does not come from the list of branches may be either.
    fn publishes_computed_name(&mut self, to: &Destination, source: &str, name: &str) -> bool {
        const LISTING_TAGS: [&[&str]; 2] = [&["git", "tag"], &["git", "describe"]];
        const LISTING_BRANCHES: [&[&str]; 3] = [
            &["git", "branch"],
            &["git", "rev-parse", "--abbrev-ref"],
            &["git", "symbolic-ref"],
        ];

        let is_among = |command: &Command, starts: &[&[&str]]| {
            starts.iter().any(|start| command.after(start).is_some())
        };
        let origin = self.tracer.latest_run(|command| {
            is_among(command, &LISTING_TAGS) || is_among(command, &LISTING_BRANCHES)
        });
        let comes_from = |starts: &[&[&str]]| {
            origin
                .as_ref()
                .is_some_and(|command| is_among(command, starts))
        };

        let choice = TagChoice::Matching(holes::blanked(name).into_owned());
        if source
            .strip_prefix('v')
            .is_some_and(|rest| rest.starts_with(holes::is_hole))
            || source.contains("tags/")
            || comes_from(&LISTING_TAGS)
        {
            self.push_unnamed_tags(to, choice);
            return true;
        }

        if !comes_from(&LISTING_BRANCHES) && self.repo().is_some() {
            self.push_tags(to, choice);
        }
        false
    }
}
