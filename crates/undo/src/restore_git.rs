//! Puts staged content, branches and stashes back into a repository.

use std::fs::File;
use std::io;

use project::Machine;
use project::git::{Repo, output};

use crate::git::checked;
use crate::{Item, SavedPath, Snapshots};

impl Snapshots {
    /// False also if git cannot say, so that the item is offered for restoring.
    pub(crate) fn is_current_in_git(machine: &Machine, item: &Item) -> bool {
        let git = |repo: &SavedPath| Repo::new(&repo.0, &machine.user);
        match item {
            Item::Staged {
                repo, path, blob, ..
            } => {
                let listed = output(
                    git(repo)
                        .command()
                        .args(["--literal-pathspecs", "ls-files", "-s", "--"])
                        .arg(&path.0),
                );
                listed.is_ok_and(|listed| String::from_utf8_lossy(&listed).contains(blob))
            }
            Item::Ref {
                repo, name, commit, ..
            } => git(repo)
                .text(&["merge-base", "--is-ancestor", commit, name])
                .is_ok(),
            Item::Stash { repo, commit, .. } => git(repo)
                .stashes()
                .is_ok_and(|stashes| stashes.iter().any(|(id, _)| id == commit)),
            _ => false,
        }
    }

    /// Returns a remark if the item came back under another name.
    pub(crate) fn restore_in_git(
        &self,
        machine: &Machine,
        item: &Item,
    ) -> io::Result<Option<String>> {
        let (Item::Staged { repo, object, .. }
        | Item::Ref { repo, object, .. }
        | Item::Stash { repo, object, .. }) = item
        else {
            return Ok(None);
        };
        let git = Repo::new(&repo.0, &machine.user);
        let content = File::open(self.verified_object(object)?)?;
        let unpack =
            |content: File| checked(git.command().args(["unpack-objects", "-q"]).stdin(content));

        match item {
            Item::Staged {
                path, mode, blob, ..
            } => {
                checked(
                    git.command()
                        .args(["hash-object", "-w", "--stdin"])
                        .stdin(content),
                )?;
                let relative = path.0.strip_prefix(&repo.0).unwrap_or(&path.0);
                checked(
                    git.command()
                        .args(["update-index", "--add", "--cacheinfo", mode, blob])
                        .arg(relative),
                )?;
                Ok(None)
            }
            Item::Stash {
                message, commit, ..
            } => {
                unpack(content)?;
                git.text(&[
                    "update-ref",
                    "--create-reflog",
                    "-m",
                    message,
                    "refs/stash",
                    commit,
                ])?;
                Ok(None)
            }
            Item::Ref { name, commit, .. } => {
                unpack(content)?;
                restore_ref(&git, name, commit)
            }
            _ => Ok(None),
        }
    }
}

/// Moves a branch back. Where that cannot be done, the commit gets a new branch, which the remark names.
fn restore_ref(git: &Repo, name: &str, commit: &str) -> io::Result<Option<String>> {
    let branch = name
        .trim_start_matches("refs/heads/")
        .trim_start_matches("refs/remotes/");
    let point_at_commit = |branch: &str| git.text(&["branch", "-f", "--", branch, commit]);

    // `reset --keep` and `branch -f` both refuse where they would lose or disturb anything.
    let is_checked_out = git.branch()?.as_deref() == Some(branch);
    let moved = if !name.starts_with("refs/heads/") {
        false
    } else if is_checked_out {
        let mut reset = git.command_without_filters()?;
        checked(reset.args(["reset", "-q", "--keep", commit])).is_ok()
    } else {
        point_at_commit(branch).is_ok()
    };
    if moved {
        return Ok(None);
    }

    let spare = format!(
        "{}-recovered-{}",
        branch.replace('/', "-"),
        &commit[..7.min(commit.len())]
    );
    point_at_commit(&spare)?;
    Ok(Some(format!("{branch} is back as the branch {spare}")))
}
