//! Branches and stashes.

use model::GitChange;

use super::{Event, Git};
use crate::args::{Args, owned};
use crate::holes::{UNKNOWN, is_known};

impl Git<'_, '_> {
    pub(super) fn branch(&mut self, words: &[String]) {
        let args = Args::abbreviated(
            words,
            "-u --format --sort --contains --points-at --set-upstream-to",
        );
        let is_forced = args.has("-f --force -D -M -C");
        if args.has("-d -D --delete") {
            // Without force, git keeps a branch that is not merged.
            if is_forced && !args.has("-r --remotes") {
                self.drop_branches(&args.operands, "refs/heads/", &["HEAD"]);
            }
        } else if args.has("-M -C -m -c --move --copy") {
            let source = if args.operands.len() > 1 {
                args.operand(0)
            } else {
                "HEAD"
            };
            if let Some(replaced) = args.operands.last().filter(|_| is_forced) {
                self.move_branch(Some(replaced), source);
            }
            let renames_own =
                source == "HEAD" || self.checked_out_branches().iter().any(|own| own == source);
            if let Some(name) = args
                .operands
                .last()
                .filter(|_| renames_own && args.has("-M -m --move"))
            {
                self.note(Event::Switched((*name).to_owned()));
            }
        } else if args.has("--merged") {
            // Deleting any of these loses nothing, just as deleting none does.
            let merged = self.tracer.one_of(Vec::new());
            self.tracer.print(&merged);
        } else if let Some(name) = args
            .operands
            .first()
            .filter(|_| !args.has("-l -a -r --list --no-merged"))
        {
            let start = args.operands.get(1).unwrap_or(&"HEAD");
            if is_forced {
                self.move_branch(Some(name), start)
            } else {
                [name, start]
                    .iter()
                    .for_each(|kept| self.note(Event::Kept((**kept).to_owned())))
            }
        }
    }

    /// Each branch that may be checked out by now, the likeliest first. An empty name stands for none.
    pub(super) fn checked_out_branches(&self) -> Vec<String> {
        let root = self.repo().map(|repo| repo.root.clone());
        let mut branches = Vec::new();
        for (repo, event, branch) in self.tracer.git.events.iter().rev() {
            if let (true, Event::Switched(name)) = (Some(repo) == root.as_ref(), event) {
                branches.push(name.clone());
                if self.tracer.is_certain(*branch) && self.may_exist(name) {
                    return branches;
                }
            }
        }
        let here = self.tracer.locate(".").unwrap_or_default();
        branches.push(
            match self
                .tracer
                .git
                .checkouts
                .iter()
                .rfind(|(folder, _)| here.starts_with(folder))
            {
                Some((_, branch)) => branch.clone(),
                None if root.is_none() => UNKNOWN.to_owned(),
                None => self
                    .look(|repo| repo.branch())
                    .flatten()
                    .unwrap_or_default(),
            },
        );
        branches
    }

    /// A switch to a branch that does not exist fails, and leaves the earlier one checked out.
    fn may_exist(&self, branch: &str) -> bool {
        let brings_it = |event: &Event| match event {
            Event::Kept(name) => name == branch,
            _ => *event == Event::Fetched,
        };
        branch.is_empty()
            || !is_known(branch)
            || self
                .tracer
                .git
                .events
                .iter()
                .any(|(_, event, _)| brings_it(event))
            || self.is_commit(branch)
            || self.is_commit(&format!("refs/remotes/origin/{branch}"))
    }

    /// `git rebase BASE BRANCH` checks that branch out first.
    pub(super) fn note_rebased_branch(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-s -X -x --onto --strategy --strategy-option --exec");
        if let Some(branch) = args
            .operands
            .get(usize::from(!args.has("--root")))
            .filter(|name| **name != "HEAD")
        {
            self.note(Event::Switched((*branch).to_owned()));
        }
    }

    /// Asking git would slow down a call that only reads, so the name is taken from its `HEAD` file.
    pub(super) fn print_branch(&mut self) {
        let has_switched = self
            .tracer
            .git
            .events
            .iter()
            .any(|(_, event, _)| matches!(event, Event::Switched(_)));
        let branches = match self.branch_in_head_file() {
            Some(branch) if !has_switched => vec![branch],
            _ if has_switched => self.checked_out_branches(),
            _ => return,
        };
        let name = if let [only] = &branches[..] {
            only.clone()
        } else {
            self.tracer.one_of(branches)
        };
        self.tracer.print(&(name + "\n"));
    }

    pub(super) fn branch_in_head_file(&self) -> Option<String> {
        let head = platform::text::read(&self.repo()?.own_dir().join("HEAD"))?;
        // With reftable, the file names no real branch.
        head.trim()
            .strip_prefix("ref: refs/heads/")
            .filter(|name| *name != ".invalid")
            .map(str::to_owned)
    }

    pub(super) fn drop_branches(&mut self, names: &[&str], prefix: &str, kept: &[&str]) {
        const LOSS: &str = "deletes branches whose commits may be saved nowhere else";
        let names: Vec<String> = names
            .iter()
            .flat_map(|name| self.tracer.candidates(name))
            .collect();
        if names.is_empty() || self.repo_at_risk(LOSS).is_none() {
            return;
        }
        if !names.iter().all(|name| is_known(name)) {
            return self.change(GitChange::LoseUnknown(LOSS.to_owned()));
        }
        let mut kept = owned(kept);
        kept.extend(self.events().into_iter().filter_map(|event| {
            if let Event::Kept(revision) = event {
                Some(revision)
            } else {
                None
            }
        }));
        let refs = names.iter().map(|name| format!("{prefix}{name}")).collect();
        self.change(GitChange::DropRefs { refs, kept });
    }

    /// Points a branch, or else the checked-out one, at another commit.
    pub(super) fn move_branch(&mut self, branch: Option<&str>, target: &str) {
        let current = || self.look(|repo| repo.branch()).flatten();
        if let Some(branch) = branch.map(str::to_owned).or_else(current) {
            self.drop_branches(&[&branch], "refs/heads/", &[target]);
        }
        self.change(GitChange::Advance);
    }

    pub(super) fn stash(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-m --message");
        let position = args
            .operand(1)
            .trim_start_matches("stash@{")
            .trim_end_matches('}');
        let position = if position.is_empty() {
            Some(0)
        } else {
            position.parse().ok()
        };
        match args.operand(0) {
            "list" | "show" | "create" | "store" => return,
            "pop" | "branch" => self.note(Event::Dirtied),
            "apply" => {
                self.note(Event::Dirtied);
                position
                    .into_iter()
                    .for_each(|position| self.note(Event::Applied(position)));
            }
            "drop" => return self.drop_stash(position),
            "clear" => return self.drop_stash(None),
            action => {
                let is_partial = args.has("-p -k -S --patch --keep-index --staged")
                    || (action != "save" && args.operands.len() > usize::from(action == "push"));
                if !is_partial {
                    self.note(Event::Saved {
                        untracked: args.has("-u -a --include-untracked --all"),
                    });
                    self.note(Event::Stashed);
                }
            }
        }
        self.change(GitChange::Advance);
    }

    /// `None` stands for every stash.
    fn drop_stash(&mut self, mut position: Option<usize>) {
        let events = self.events();
        if events
            .iter()
            .find(|event| matches!(event, Event::Stashed | Event::Dirtied))
            == Some(&Event::Stashed)
        {
            let has_changes = self.look(|repo| repo.has_changes()) == Some(true);
            // Dropping the stash just made is one more way to discard changes.
            if position.is_none_or(|position| position == 0) {
                let took_untracked = self.saved() == Some(true);
                self.note(Event::Dirtied);
                if took_untracked {
                    self.clean(&owned(&["-fd", ":/"]));
                }
                if has_changes || events.contains(&Event::Dirtied) {
                    self.discard(&[":/"], true);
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
