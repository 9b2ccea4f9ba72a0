//! Giving up a merge, a rebase or the like, which takes with it what was done by hand meanwhile.

use model::GitChange;
use platform::paths;
use project::git::{FileState, GitError, Repo};
use shell::Args;

use super::worktree::Saved;
use super::{Event, Git};

/// Which changed files git puts back.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reset {
    All,
    /// Git keeps an edit that was never staged, or else refuses.
    StagedAndConflicted,
}

impl Git<'_, '_> {
    /// Plays `--abort` and `--skip` of the subcommand `name`. False if the words ask for neither.
    pub(super) fn gives_up(&mut self, name: &str, args: &Args) -> bool {
        if !args.has("--abort --skip") {
            return false;
        }

        if self.look(|repo| is_under_way(repo, name)) == Some(true) {
            if name == "rebase" {
                self.discard_hand_made(Reset::All);
            } else {
                self.discard_hand_made(Reset::StagedAndConflicted);
            }
            if name == "rebase" && args.has("--abort") {
                self.drop_rebased_commits();
            }
        }
        self.change(GitChange::Advance);
        true
    }

    /// Notes the loss of those changes that git has not made by itself.
    pub(super) fn discard_hand_made(&mut self, reset: Reset) {
        if self.saved() != Saved::Nothing {
            return;
        }

        let takes_unstaged = reset == Reset::All || self.tracer.has_staged();
        let takes_untracked = self
            .events()
            .contains(&Event::StagedAll { untracked: true });
        let is_reset = |state: FileState| match state {
            FileState::Changed {
                unstaged,
                conflicted,
            } => takes_unstaged || conflicted || !unstaged,
            FileState::Untracked => takes_untracked,
            FileState::Ignored => false,
        };

        let found = self.look(|repo| {
            let entries = repo.status()?.touching(&repo.root);
            let reset = entries.filter(|(_, state)| is_reset(*state));
            repo.hand_made(reset.map(|(file, _)| file.to_path_buf()).collect())
        });
        let mut files = found.unwrap_or_default();
        files.retain(|file| self.tracer.loses_by_overwriting(file));
        if !files.is_empty() {
            self.change(GitChange::Discard(files));
        }
    }

    /// What was committed during a rebase is on no branch until the rebase ends.
    fn drop_rebased_commits(&mut self) {
        let events = self.events();
        if events.contains(&Event::Kept("HEAD".to_owned())) {
            return;
        }

        let is_stranded = self.look(|repo| {
            let commits = repo.committed_during_rebase()?;
            Ok(!commits.is_empty() && !repo.commits_only_on(&commits, &[])?.is_empty())
        });
        let commits_now = self.tracer.has_changed_git(&[GitChange::Commit]);
        if is_stranded == Some(true) || commits_now {
            self.change(GitChange::LoseUnknown(
                "throws away what was committed by hand during the rebase".to_owned(),
            ));
        }
    }
}

/// Whether there is anything for this subcommand to give up. If not, git only complains.
fn is_under_way(repo: &Repo, name: &str) -> Result<bool, GitError> {
    let has = |entry: &str| paths::exists(&repo.own_dir().join(entry));
    Ok(match name {
        "merge" => has("MERGE_HEAD"),
        "rebase" => has("rebase-merge") || has("rebase-apply"),
        // `cherry-pick` and `revert` each give up the other too.
        _ => {
            has("sequencer")
                || repo.commit("CHERRY_PICK_HEAD")?.is_some()
                || repo.commit("REVERT_HEAD")?.is_some()
        }
    })
}
