//! Branches: which one is checked out, and what moving or deleting one loses.

use model::GitChange;
use platform::text;
use shell::Args;

use super::arriving::Arrival;
use super::{Event, Git};
use crate::holes::{UNKNOWN, is_known};
use crate::words::owned;

const FORCING: &str = "-f --force -D -M -C";

impl Git<'_, '_> {
    pub(super) fn branch(&mut self, words: &[String]) {
        let valued = "-u --format --sort --contains --points-at --set-upstream-to";
        let args = Args::abbreviated(words, valued);

        if args.has("-d -D --delete") {
            // Without force, git keeps a branch that is not merged.
            if args.has(FORCING) && !args.has("-r --remotes") {
                self.drop_branches(&args.operands, "refs/heads/", &["HEAD"]);
            }
        } else if args.has("-M -C -m -c --move --copy") {
            self.rename_or_copy_branch(&args);
        } else if args.has("--merged") {
            // Deleting any of these loses nothing, just as deleting none does.
            let merged = self.tracer.one_of(Vec::new());
            self.tracer.print(&merged);
        } else if !args.has("-l -a -r --list --no-merged") {
            self.create_branch(&args);
        }
    }

    fn rename_or_copy_branch(&mut self, args: &Args) {
        let (source, name) = match args.operands[..] {
            [] => return,
            [name] => ("HEAD", name),
            [source, .., name] => (source, name),
        };
        if args.has(FORCING) {
            self.move_branch(Some(name), source);
        }

        let is_checked_out =
            source == "HEAD" || self.checked_out_branches().iter().any(|own| own == source);
        if is_checked_out && args.has("-M -m --move") {
            self.note(Event::Switched(name.to_owned()));
        }
    }

    fn create_branch(&mut self, args: &Args) {
        let (name, start) = match args.operands[..] {
            [] => return,
            [name] => (name, "HEAD"),
            [name, start, ..] => (name, start),
        };

        if args.has(FORCING) {
            self.move_branch(Some(name), start);
        } else {
            self.note(Event::Kept(name.to_owned()));
            self.note(Event::Kept(start.to_owned()));
        }
    }

    /// Each branch that may be checked out by now, the likeliest first. There is always one. An empty name
    /// stands for a detached head.
    pub(super) fn checked_out_branches(&self) -> Vec<String> {
        let root = self.repo().map(|repo| repo.root.clone());
        let mut branches = Vec::new();
        for (repo, event, moment) in self.tracer.git.events.iter().rev() {
            if let Event::Switched(name) = event
                && Some(repo) == root.as_ref()
            {
                branches.push(name.clone());
                if self.tracer.is_certain(*moment) && self.may_exist(name) {
                    return branches;
                }
            }
        }

        branches.push(self.branch_before_switches());
        branches
    }

    fn branch_before_switches(&self) -> String {
        let here = self.tracer.locate(".").unwrap_or_default();
        let mut checkouts = self.tracer.git.checkouts.iter();
        if let Some((_, branch)) = checkouts.rfind(|(folder, _)| here.starts_with(folder)) {
            return branch.clone();
        }
        if self.repo().is_none() {
            return UNKNOWN.to_owned();
        }

        self.look(|repo| repo.branch())
            .flatten()
            .unwrap_or_default()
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
    pub(super) fn rebase(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-s -X -x --onto --strategy --strategy-option --exec");
        if self.gives_up("rebase", &args) {
            return;
        }
        if let Some(base) = args.value("--onto").or(args.operands.first().copied()) {
            self.overwrite_untracked(base, &[":/"], Arrival::Switch);
        }

        let position = if args.has("--root") { 0 } else { 1 };
        if let Some(&branch) = args.operands.get(position)
            && branch != "HEAD"
        {
            self.note(Event::Switched(branch.to_owned()));
        }

        self.change(GitChange::Advance);
    }

    pub(super) fn merge(&mut self, words: &[String]) {
        let args = Args::abbreviated(
            words,
            "-m -s -X -F --message --strategy --strategy-option --file",
        );
        if self.gives_up("merge", &args) {
            return;
        }

        if args.operands.is_empty() && !args.has("--continue --quit") {
            self.merge_upstream();
        }
        // Git heeds `--no-overwrite-ignore` only when it fast-forwards.
        let spares_ignored = args.has("--no-overwrite-ignore") && args.has("--ff-only");
        if !spares_ignored && args.value("-s --strategy") != Some("ours") {
            for merged in &args.operands {
                self.overwrite_untracked(merged, &[":/"], Arrival::Merge);
            }
        }

        if !args.has("--no-commit") {
            for merged in args.operands {
                self.note(Event::Kept(merged.to_owned()));
            }
        }

        self.change(GitChange::Advance);
    }

    pub(super) fn pull(&mut self, words: &[String]) {
        let args = Args::parse(words, "-s -X --strategy --strategy-option --depth");
        match args.operands[..] {
            _ if args.has("--dry-run") => {}
            [] | [_] => self.merge_upstream(),
            [remote, branch, ..] => {
                self.overwrite_untracked(&format!("{remote}/{branch}"), &[":/"], Arrival::Merge)
            }
        }
        self.change(GitChange::Advance);
    }

    pub(super) fn cherry_pick(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-m -X --mainline --strategy --strategy-option");
        if self.gives_up("cherry-pick", &args) {
            return;
        }

        for picked in &args.operands {
            match picked.rsplit_once("..") {
                Some((_, last)) => self.overwrite_untracked(last, &[":/"], Arrival::Merge),
                None => self.overwrite_untracked(picked, &[":/"], Arrival::Pick),
            }
        }
        self.change(GitChange::Advance);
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

    /// The branch as the call starts, without running git. `None` if the file names none or cannot be read.
    pub(super) fn branch_in_head_file(&self) -> Option<String> {
        let head = text::read(&self.repo()?.own_dir().join("HEAD"))?;
        // With reftable, the file names no real branch.
        head.trim()
            .strip_prefix("ref: refs/heads/")
            .filter(|name| *name != ".invalid")
            .map(str::to_owned)
    }

    /// Notes that the refs `prefix` + name go. Commits that a revision in `kept` reaches are not lost.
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
        for event in self.events() {
            if let Event::Kept(revision) = event {
                kept.push(revision);
            }
        }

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
}
