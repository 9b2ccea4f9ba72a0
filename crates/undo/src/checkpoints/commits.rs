//! The commits that changes to a `.git` folder have left with no name.

use std::path::{Path, PathBuf};

use project::git::Repo;

use super::held::Blobs;
use super::state::{Change, Id, as_file};
use super::{Checkpoints, git_folder};

/// More than this are not looked into one by one.
const MOST_TIPS: usize = 50;

/// A commit that a branch or the stash held, and that no ref leads to now.
pub struct Dropped {
    /// The `.git` folder, as a stored path.
    pub git: PathBuf,
    /// The branch, or `stash`.
    pub name: String,
    pub commit: Id,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// The branch is elsewhere now, as after an amend or a rebase.
    Replaced,
    /// The branch is gone, and git still has the commit for a while.
    Deleted,
    /// Git no longer has it.
    Erased,
}

impl Checkpoints<'_> {
    /// What this change to one of git's files has dropped. If git cannot be asked, that is every commit in it.
    pub(super) fn dropped_by(&self, change: &Change, blobs: &mut Blobs) -> Vec<Dropped> {
        let Some((git, _)) = git_folder::part_of(&change.path.0) else {
            return Vec::new();
        };
        let inside = change.path.0.strip_prefix(&git).unwrap_or(&change.path.0);
        let mut tips_in = |state| {
            let file = as_file(state)
                .filter(|_| inside.starts_with("refs") || inside == Path::new("packed-refs"))?;
            let content = self.contents().read(file, blobs).ok()?;
            Some(tips(inside, &String::from_utf8_lossy(&content)))
        };
        let (before, after) = (
            tips_in(&change.before).unwrap_or_default(),
            tips_in(&change.after).unwrap_or_default(),
        );

        let place = self.root.join(&git);
        let repo = Repo::new(place.parent().unwrap_or(&place), &self.machine.user);
        let mut dropped = Vec::new();
        for (name, commit) in before
            .into_iter()
            .filter(|tip| !after.contains(tip))
            .take(MOST_TIPS)
        {
            let fate = match repo.text(&[
                "for-each-ref",
                "--count=1",
                "--contains",
                &commit.to_string(),
            ]) {
                Ok(holder) if !holder.is_empty() => continue,
                Ok(_) if repo.commit(&name).is_ok_and(|now| now.is_some()) => Fate::Replaced,
                Ok(_) => Fate::Deleted,
                Err(_) => Fate::Erased,
            };
            let name = name
                .trim_start_matches("refs/")
                .trim_start_matches("heads/")
                .to_owned();
            dropped.push(Dropped {
                git: git.clone(),
                name,
                commit,
                fate,
            });
        }
        dropped
    }
}

/// The branches and the stash in one of git's files, by their full names.
fn tips(file: &Path, content: &str) -> Vec<(String, Id)> {
    let tip = |line: &str| {
        let (commit, name) = line.split_once(' ').unwrap_or((line, file.to_str()?));
        let is_work = name.starts_with("refs/heads/") || name == "refs/stash";
        Some((
            name.to_owned(),
            Id::parse(commit.as_bytes()).filter(|_| is_work)?,
        ))
    };
    content.lines().filter_map(tip).collect()
}
