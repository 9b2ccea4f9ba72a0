//! Saves and restores what lives inside a repository. Saving only reads it.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use project::Machine;
use project::git::{Repo, output};

use crate::save::{Budget, SaveError, Target};
use crate::{Item, SavedPath, Snapshots};

/// The output of a git command that must succeed.
fn checked(command: &mut Command) -> io::Result<Vec<u8>> {
    Ok(output(command)?)
}

/// The index's mode, blob and path for each of these files that differs from the last commit.
fn staged(repo: &Repo, files: &[PathBuf]) -> io::Result<Vec<(String, String, PathBuf)>> {
    let listing = checked(repo.command().args([
        "diff",
        "--cached",
        "--raw",
        "-z",
        "--no-abbrev",
        "--no-renames",
        "--diff-filter=AMT",
    ]))?;
    let fields: Vec<&[u8]> = listing.split(|byte| *byte == 0).collect();
    let wanted: std::collections::HashSet<&Path> = files.iter().map(PathBuf::as_path).collect();
    let entries = fields.chunks_exact(2).filter_map(|pair| {
        let project: Vec<&str> = std::str::from_utf8(pair[0]).ok()?.split(' ').collect();
        Some((
            (*project.get(1)?).to_owned(),
            (*project.get(3)?).to_owned(),
            repo.root.join(platform::paths::from_bytes(pair[1])),
        ))
    });
    Ok(entries
        .filter(|(mode, _, path)| {
            mode != "160000" && path.ancestors().any(|ancestor| wanted.contains(ancestor))
        })
        .collect())
}

impl Snapshots {
    /// Empty for a target that is on the disk, or that git does not have.
    pub(crate) fn save_git(
        &self,
        machine: &Machine,
        target: &Target,
        budget: Budget,
    ) -> Result<Vec<Item>, SaveError> {
        let open = |root: &Path| {
            (
                Repo::new(root, &machine.user),
                SavedPath(root.to_path_buf()),
            )
        };
        let mut items = Vec::new();
        match target {
            Target::Staged { repo, files } => {
                let (git, repo) = open(repo);
                for (mode, blob, path) in staged(&git, files)? {
                    let object =
                        self.store_output(git.command().args(["cat-file", "blob", &blob]), budget)?;
                    items.push(Item::Staged {
                        repo: repo.clone(),
                        path: SavedPath(path),
                        object,
                        mode,
                        blob,
                    });
                }
            }
            Target::Ref { repo, name } => {
                let (git, repo) = open(repo);
                if let Some(commit) = git.commit(name).map_err(io::Error::from)? {
                    items.push(Item::Ref {
                        object: self.pack(&git, &commit, budget)?,
                        repo,
                        name: name.clone(),
                        commit,
                    });
                }
            }
            Target::Stash { repo, position } => {
                let (git, repo) = open(repo);
                let stashes = git
                    .stashes()
                    .map_err(io::Error::from)?
                    .into_iter()
                    .enumerate();
                for (_, (commit, message)) in stashes
                    .filter(|(index, _)| position.is_none_or(|position| position == *index))
                    .rev()
                {
                    items.push(Item::Stash {
                        object: self.pack(&git, &commit, budget)?,
                        repo: repo.clone(),
                        message,
                        commit,
                    });
                }
            }
            Target::Tree(_) | Target::Entry(_) => {}
        }
        Ok(items)
    }

    /// Packs a commit's history, down to what a remote or the default branch holds without it.
    fn pack(&self, git: &Repo, commit: &str, budget: Budget) -> Result<String, SaveError> {
        let lasting = [
            "for-each-ref",
            "--format=^%(objectname)",
            "--no-contains",
            commit,
            "refs/remotes/*/main",
            "refs/remotes/*/master",
            "refs/heads/main",
            "refs/heads/master",
        ];
        let mut revisions = tempfile::tempfile_in(self.objects_dir())?;
        writeln!(
            revisions,
            "{}",
            [
                vec![commit.to_owned()],
                git.lines(&lasting).unwrap_or_default()
            ]
            .concat()
            .join("\n")
        )?;
        revisions.rewind()?;
        self.store_output(
            git.command()
                .args(["pack-objects", "-q", "--revs", "--stdout"])
                .stdin(revisions),
            budget,
        )
    }

    fn store_output(&self, command: &mut Command, budget: Budget) -> Result<String, SaveError> {
        let scratch = self.scratch_path();
        checked(command.stdout(File::create(&scratch)?))?;
        budget.check(scratch.metadata()?.len())?;
        Ok(self.adopt(&scratch)?)
    }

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
        let run = |arguments: &[&str]| checked(git.command().args(arguments));
        if let Item::Staged {
            path, mode, blob, ..
        } = item
        {
            checked(
                git.command()
                    .args(["hash-object", "-w", "--stdin"])
                    .stdin(content),
            )?;
            let relative = path.0.strip_prefix(&repo.0).unwrap_or(&path.0);
            return checked(
                git.command()
                    .args(["update-index", "--add", "--cacheinfo", mode, blob])
                    .arg(relative),
            )
            .map(|_| None);
        }
        checked(git.command().args(["unpack-objects", "-q"]).stdin(content))?;
        match item {
            Item::Stash {
                message, commit, ..
            } => run(&[
                "update-ref",
                "--create-reflog",
                "-m",
                message,
                "refs/stash",
                commit,
            ])
            .map(|_| None),
            Item::Ref { name, commit, .. } => {
                let branch = name
                    .trim_start_matches("refs/heads/")
                    .trim_start_matches("refs/remotes/");
                // `reset --keep` and `branch -f` both refuse where they would lose or disturb anything.
                let moved = match git.branch()? {
                    _ if !name.starts_with("refs/heads/") => false,
                    Some(current) if current == branch => checked(
                        git.command_without_filters()?
                            .args(["reset", "-q", "--keep", commit]),
                    )
                    .is_ok(),
                    _ => run(&["branch", "-f", "--", branch, commit]).is_ok(),
                };
                let spare = format!(
                    "{}-recovered-{}",
                    branch.replace('/', "-"),
                    &commit[..7.min(commit.len())]
                );
                if moved {
                    Ok(None)
                } else {
                    run(&["branch", "-f", "--", &spare, commit])
                        .map(|_| Some(format!("{branch} is back as the branch {spare}")))
                }
            }
            _ => Ok(None),
        }
    }
}
