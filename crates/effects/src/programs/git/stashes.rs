//! `git stash`.

use model::GitChange;
use shell::Args;

use super::worktree::{RestoredFrom, Saved};
use super::{Event, Git};
use crate::words::owned;

impl Git<'_, '_> {
    pub(super) fn stash(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-m --message");
        let position = position_of(args.operand(1));

        match args.operand(0) {
            "list" | "show" | "create" | "store" => return,
            "drop" => return self.drop_stash(position),
            "clear" => return self.drop_stash(None),
            "pop" | "branch" => self.note(Event::Dirtied),
            "apply" => {
                self.note(Event::Dirtied);
                if let Some(position) = position {
                    self.note(Event::Applied(position));
                }
            }
            action => self.make_stash(action, &args),
        }
        self.change(GitChange::Advance);
    }

    /// Only a stash of all changes makes it safe to discard them afterwards.
    fn make_stash(&mut self, action: &str, args: &Args) {
        let names_paths = action != "save" && args.operands.len() > usize::from(action == "push");
        if names_paths || args.has("-p -k -S --patch --keep-index --staged") {
            return;
        }

        let untracked = args.has("-u -a --include-untracked --all");
        self.note(Event::Saved {
            untracked,
            unless_failed: None,
        });
        if args.has("-a --all") {
            self.note(Event::StashedIgnored);
        }
        self.note(Event::Stashed);
    }

    /// `None` stands for every stash.
    fn drop_stash(&mut self, mut position: Option<usize>) {
        let events = self.events();
        let latest = events
            .iter()
            .find(|event| matches!(event, Event::Stashed | Event::Dirtied));
        if latest == Some(&Event::Stashed) {
            let has_changes = self.look(|repo| repo.has_changes()) == Some(true);

            // Dropping the stash just made is one more way to discard changes.
            if position.is_none_or(|position| position == 0) {
                let took_untracked = self.saved() == Saved::Everything;
                self.note(Event::Dirtied);
                if took_untracked {
                    self.clean(&owned(&["-fd", ":/"]));
                }
                if has_changes || events.contains(&Event::Dirtied) {
                    self.discard(&[":/"], RestoredFrom::Commit);
                }
            }

            // The older ones have moved down, unless there was nothing to stash.
            if has_changes {
                if position == Some(0) {
                    return;
                }
                position = position.map(|position| position - 1);
            }
        }

        let was_applied = self.tracer.is_under_condition()
            && position.is_some_and(|position| events.first() == Some(&Event::Applied(position)));
        if !was_applied && self.repo_at_risk("deletes stashed work").is_some() {
            self.change(GitChange::DropStash(position));
        }
    }
}

/// The number in `stash@{2}`. No name means the latest stash. `None` if it may be any.
fn position_of(name: &str) -> Option<usize> {
    match name.trim_start_matches("stash@{").trim_end_matches('}') {
        "" => Some(0),
        number => number.parse().ok(),
    }
}
