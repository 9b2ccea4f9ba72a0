//! Worktrees, submodules and clones in a plan. Their files and git's record of them go together or not at all.

use std::path::{Path, PathBuf};

use platform::paths::{self, Visit};
use platform::text;
use project::git::Repo;
use project::regenerable;

use super::git_folder::{self, Part};
use super::plan::{Plan, Step, Way};
use super::state::as_file;

impl Plan<'_> {
    /// Leaves git as it is where a checkout that needs it stays, and does not register one that stays away.
    pub(super) fn keep_checkouts_in_use(&mut self) {
        let checkpoints = self.checkpoints;
        let made = self
            .steps
            .keys()
            .filter(|path| path.ends_with(".git") && self.removes(path));
        let mut in_use: Vec<PathBuf> = made
            .filter_map(|git| git.parent())
            .filter(|folder| self.removes(folder) && self.has_newer_work(folder))
            .map(Path::to_path_buf)
            .collect();

        let is_record =
            |path: &&PathBuf| path.ends_with("gitdir") && git_folder::part_of(path).is_some();
        for record in self
            .steps
            .keys()
            .filter(is_record)
            .cloned()
            .collect::<Vec<PathBuf>>()
        {
            let Some(pointer) = self.pointer_in(&record) else {
                continue;
            };
            let is_there = self.steps.get(&pointer).map_or_else(
                || checkpoints.root.join(&pointer).exists(),
                |step| step.wanted.is_some(),
            );
            let worktree = pointer.parent().unwrap_or(&pointer).to_path_buf();

            if is_there && self.removes(&record) {
                in_use.push(worktree);
            } else if !is_there && self.steps[&record].now.is_none() {
                self.keep_below(record.parent().unwrap_or(&record));
                self.lost_worktrees.push(worktree);
            }
        }

        for checkout in in_use {
            let git =
                Repo::new(&checkpoints.root.join(&checkout), &checkpoints.machine.user).own_dir();
            let head = checkpoints.stored_path(&git.join("HEAD"));
            self.steps
                .entry(head)
                .and_modify(|step| step.keep(Way::KeptAsNewer));
            self.kept_checkouts.push(checkout);
        }
    }

    /// A checkout whose repository is left as it is stays too, with all that is in it.
    pub(super) fn keep_checkouts_of_kept_repositories(&mut self) {
        let is_kept = |(path, step): (&PathBuf, &Step)| {
            step.way == Way::KeptAsNewer
                && matches!(
                    git_folder::part_of(path),
                    Some((_, Part::Ref | Part::Index))
                )
        };
        if !self.steps.iter().any(is_kept) {
            return;
        }

        for (path, step) in &self.steps {
            if path.ends_with(".git") && as_file(&step.now).is_some() {
                self.kept_checkouts
                    .extend(path.parent().map(Path::to_path_buf));
            }
        }
        self.kept_checkouts.sort();
        self.kept_checkouts.dedup();
        for checkout in self.kept_checkouts.clone() {
            self.keep_below(&checkout);
            self.keep_below(Path::new(".gitmodules"));
        }
    }

    fn keep_below(&mut self, folder: &Path) {
        for (_, step) in self
            .steps
            .iter_mut()
            .filter(|(path, _)| path.starts_with(folder))
        {
            step.keep(Way::Plain);
        }
    }

    fn removes(&self, path: &Path) -> bool {
        self.steps
            .get(path)
            .is_some_and(|step| step.acts() && step.wanted.is_none())
    }

    /// Whether any file would be left in a folder that goes. True if that cannot be told.
    fn has_newer_work(&self, folder: &Path) -> bool {
        let mut is_left = false;
        let walked = paths::walk(&self.checkpoints.root.join(folder), |entry, kind| {
            let name = paths::name(entry);
            if name == ".git" || name == ".DS_Store" || regenerable::is_cache_folder(name) {
                return Visit::SkipFolder;
            }
            is_left = !kind.is_dir() && !self.removes(&self.checkpoints.stored_path(entry));
            if is_left {
                Visit::Stop
            } else {
                Visit::Continue
            }
        });
        is_left || walked.is_err()
    }

    /// The stored path of the worktree's `.git` file that one of git's `gitdir` files names.
    fn pointer_in(&self, record: &Path) -> Option<PathBuf> {
        let (checkpoints, place) = (self.checkpoints, self.checkpoints.root.join(record));
        let saved = || {
            let content = checkpoints.contents().read(
                as_file(&self.steps[record].wanted)?,
                &mut checkpoints.blobs(),
            );
            String::from_utf8(content.ok()?).ok()
        };
        let named = text::read(&place).or_else(saved)?;
        Some(checkpoints.stored_path(&paths::absolute(place.parent()?, named.trim())))
    }
}
