//! What the files of another commit overwrite, where git does not track what is there.

use std::path::{Path, PathBuf};

use model::GitChange;
use project::git::{FileState, GitError, Repo};

use super::worktree::Saved;
use super::{Event, Git};
use crate::holes::is_known;

/// How a commit's files come into the working tree. Git overwrites ignored files in all of these ways.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    /// All of them, over untracked files too.
    Forced,
    /// Those that differ from `HEAD`.
    Switch,
    /// Those that it has changed since it parted from `HEAD`.
    Merge,
    /// Those that this one commit has changed.
    Pick,
}

impl Git<'_, '_> {
    /// Notes the untracked and ignored files under these pathspecs that the revision's own would replace.
    pub(super) fn overwrite_untracked(&mut self, revision: &str, specs: &[&str], how: Arrival) {
        if revision.is_empty() || !is_known(revision) {
            return;
        }
        let Some(repo) = self.repo() else { return };
        let Some((tree, obstacles)) = self.look(|repo| obstacles(repo, revision, how)).flatten()
        else {
            return;
        };

        // Without force, one untracked file in the way makes git refuse the whole command.
        let has_untracked = obstacles
            .iter()
            .any(|(_, state)| *state == FileState::Untracked);
        let is_refused = how != Arrival::Forced && has_untracked && self.tracer.has_only_looked();
        if obstacles.is_empty() || is_refused || self.events().contains(&Event::StashedIgnored) {
            return;
        }

        let takes_untracked = how == Arrival::Forced && self.saved() != Saved::Everything;
        let covered = self.pathspecs(&repo, specs);
        let is_covered = |entry: &Path| covered.iter().any(|path| overlap(entry, path));
        let at_risk = obstacles
            .iter()
            .filter(|(_, state)| takes_untracked || *state == FileState::Ignored)
            .filter(|(entry, _)| is_covered(entry))
            .flat_map(|(entry, _)| self.tracer.machine.unsaved(entry))
            .collect();

        let mut files = self
            .look(|repo| repo.unlike(&[tree], at_risk))
            .unwrap_or_default();
        files.retain(|file| self.tracer.loses_by_overwriting(file));
        if !files.is_empty() {
            self.change(GitChange::Discard(files));
        }
    }

    /// Only what has been fetched before can be seen.
    pub(super) fn merge_upstream(&mut self) {
        let Some(branch) = self.checked_out_branches().into_iter().next() else {
            return;
        };
        if branch.is_empty() || !is_known(&branch) {
            return;
        }

        let name = format!("refs/heads/{branch}");
        let upstream =
            self.look(|repo| repo.text(&["for-each-ref", "--format=%(upstream)", &name]));
        if let Some(upstream) = upstream.filter(|upstream| !upstream.is_empty()) {
            self.overwrite_untracked(&upstream, &[":/"], Arrival::Merge);
        }
    }
}

/// Whether either path is the other, or lies below it.
fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// A commit, and the entries that are in its way.
type Obstacles = (String, Vec<(PathBuf, FileState)>);

/// `None` if the revision names no commit yet, or if git would not take it.
fn obstacles(repo: &Repo, revision: &str, how: Arrival) -> Result<Option<Obstacles>, GitError> {
    let revision = if revision == "-" { "@{-1}" } else { revision };
    // Git takes a branch that only a remote has for that remote's.
    let commit = match repo.commit(revision)? {
        None if !revision.contains(['@', ':']) => {
            let pattern = format!("refs/remotes/*/{revision}");
            let found = repo.lines(&["for-each-ref", "--format=%(objectname)", &pattern])?;
            found.into_iter().next()
        }
        found => found,
    };
    let Some(commit) = commit else {
        return Ok(None);
    };

    let since = match how {
        Arrival::Forced => None,
        Arrival::Switch => repo.commit("HEAD")?,
        Arrival::Pick => repo.commit(&format!("{commit}^"))?,
        Arrival::Merge => match repo.commit("HEAD")? {
            Some(head) => repo.text_if_any(&["merge-base", &head, &commit])?,
            None => None,
        },
    };
    let entries = repo.in_the_way_of(&commit, since.as_deref())?;
    Ok(Some((commit, entries)))
}
