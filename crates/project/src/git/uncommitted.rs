//! How the tracked files differ from the checked-out commit.

use std::path::PathBuf;
use std::process::Command;

use super::{GitError, Repo, fields, output};

/// Whether git may run the filters that the settings name, such as Git LFS.
#[derive(Clone, Copy, PartialEq)]
pub enum Filters {
    /// None runs, so a file that needs one may look changed.
    Disarmed,
    /// For a caller that is about to run the project's own code anyway.
    MayRun,
}

impl Repo {
    /// The tracked files that are changed, staged or deleted, in submodules too.
    pub fn uncommitted(&self, filters: Filters) -> Result<Vec<PathBuf>, GitError> {
        let mut files = self.changed_by_status(self.command_without_filters()?)?;
        // Without its filter, a file that was only touched looks changed.
        if !files.is_empty() && filters == Filters::MayRun && self.may_have_filters() {
            let mut git = self.command();
            if let Some(path) = self.user.environment.get("PATH") {
                git.env("PATH", path);
            }
            // If a filter fails, the longer list stands.
            files = self.changed_by_status(git).unwrap_or(files);
        }

        files.extend(self.changed_out_of_sight()?);
        for folder in self.try_submodules()? {
            if *folder != self.root && folder.join(".git").exists() && !folder.is_symlink() {
                files.extend(Self::new(folder, &self.user).uncommitted(filters)?);
            }
        }

        files.retain(|file| !self.user.is_rewritten_by_agent(file));
        Ok(files)
    }

    /// The files that git neither tracks nor ignores. A whole new folder is one entry.
    pub fn untracked(&self) -> Result<Vec<PathBuf>, GitError> {
        let listing = [
            "ls-files",
            "-z",
            "-o",
            "--exclude-standard",
            "--directory",
            "--no-empty-directory",
        ];
        let mut files = self.files(&listing)?;

        let is_agents_folder = |folder: &PathBuf| {
            let mut own = self.user.agent_files(|agent| agent.rewritten);
            own.any(|name| self.root.join(name).parent() == Some(folder))
        };
        files.retain(|file| !self.user.is_rewritten_by_agent(file) && !is_agents_folder(file));
        Ok(files)
    }

    fn changed_by_status(&self, mut git: Command) -> Result<Vec<PathBuf>, GitError> {
        // With `dirty`, git compares a submodule's commit and reads none of its settings.
        git.args([
            "status",
            "--porcelain",
            "-z",
            "-uno",
            "--no-renames",
            "--ignore-submodules=dirty",
        ]);
        let listing = output(&mut git)?;
        fields(&listing)
            .map(|field| Ok(self.path_of(field.get(3..).ok_or_else(GitError::garbled)?)))
            .collect()
    }

    /// Changed files that `git status` has been told to pass over, by `assume-unchanged` or `skip-worktree`.
    fn changed_out_of_sight(&self) -> Result<Vec<PathBuf>, GitError> {
        let listing = output(self.command().args(["ls-files", "-z", "-v", "--stage"]))?;

        let mut changed = Vec::new();
        let is_passed_over = |entry: &&[u8]| entry[0] == b'S' || entry[0].is_ascii_lowercase();
        for entry in fields(&listing).filter(is_passed_over) {
            let tab = entry.iter().position(|byte| *byte == b'\t');
            let (details, name) = entry.split_at(tab.ok_or_else(GitError::garbled)?);
            let file = self.path_of(&name[1..]);

            // A sparse checkout leaves such files out.
            if file.symlink_metadata().is_ok_and(|found| found.is_file()) {
                let hash = output(
                    self.command_without_filters()?
                        .args(["hash-object", "--"])
                        .arg(&file),
                )?;
                if details.split(|byte| *byte == b' ').nth(2) != Some(hash.trim_ascii()) {
                    changed.push(file);
                }
            }
        }
        Ok(changed)
    }
}
