//! What in a working tree differs from its last commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use model::StageScope;
use platform::paths::{folded, is_within};

use super::error::streams;
use super::{GitError, Repo, answer, fields, output};

/// Why a file's content is not in the last commit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileState {
    /// Tracked, with content that no commit holds.
    Changed {
        /// The index does not hold it either.
        unstaged: bool,
        /// A merge has left it unresolved.
        conflicted: bool,
    },
    /// Neither tracked nor ignored. A folder that git cannot open counts too.
    Untracked,
    /// Untracked, and excluded by an ignore list.
    Ignored,
}

/// Changed files, and untracked or ignored files and folders, keyed by lower-case path.
pub struct Status(BTreeMap<PathBuf, Vec<(PathBuf, FileState)>>);

impl Status {
    fn add(&mut self, path: PathBuf, state: FileState) {
        let entries = self.0.entry(folded(&path).into()).or_default();
        entries.push((path, state));
    }

    /// The entries at, below or around a path.
    pub fn touching<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a Path, FileState)> {
        let key = PathBuf::from(folded(path));
        let around: Vec<_> = key
            .ancestors()
            .skip(1)
            .filter_map(|ancestor| self.0.get(ancestor))
            .collect();
        let inside = self
            .0
            .range(key.clone()..)
            .take_while(move |(entry, _)| entry.starts_with(&key));

        let entries = around
            .into_iter()
            .chain(inside.map(|(_, entries)| entries))
            .flatten();
        entries
            .filter(move |(entry, _)| is_within(entry, path) || is_within(path, entry))
            .map(|(entry, state)| (entry.as_path(), *state))
    }
}

impl Repo {
    /// What differs from the last commit, outside submodules. The answer is remembered, and so is a failure.
    pub fn status(&self) -> Result<&Status, GitError> {
        self.status
            .get_or_init(|| self.read_status())
            .as_ref()
            .map_err(GitError::clone)
    }

    /// Whether a tracked file has new content. Files that are only deleted or untracked do not count.
    pub fn has_changes(&self) -> Result<bool, GitError> {
        Ok(self
            .status()?
            .touching(&self.root)
            .any(|(_, state)| matches!(state, FileState::Changed { .. })))
    }

    /// Whether the index holds this file, or any below this folder.
    pub fn is_tracked(&self, path: &Path) -> Result<bool, GitError> {
        let mut git = self.command();
        Ok(answer(
            git.args(["--literal-pathspecs", "ls-files", "--error-unmatch", "--"])
                .arg(path),
        )?
        .is_some())
    }

    /// The files at or below these paths that `git add` would stage.
    pub fn stageable(
        &self,
        paths: &[PathBuf],
        scope: StageScope,
    ) -> Result<Vec<PathBuf>, GitError> {
        let inside: Vec<&PathBuf> = paths
            .iter()
            .filter(|path| path.starts_with(&self.root) && platform::paths::exists(path))
            .collect();
        if inside.is_empty() {
            return Ok(Vec::new());
        }

        let mut git = self.command_without_filters()?;
        git.args(["--literal-pathspecs", "ls-files", "-z", "-m"]);
        if scope >= StageScope::Untracked {
            git.arg("-o");
        }
        if scope != StageScope::Ignored {
            git.arg("--exclude-standard");
        }

        let listing = output(git.arg("--").args(inside))?;
        Ok(fields(&listing)
            .map(|name| self.path_of(name))
            .filter(|file| file.is_file())
            .collect())
    }

    fn read_status(&self) -> Result<Status, GitError> {
        let options = [
            "--porcelain",
            "-z",
            "--ignored=matching",
            "-unormal",
            "--no-renames",
            "--ignore-submodules=all",
        ];
        let printed = streams(self.command_without_filters()?.arg("status").args(options))?;

        let mut status = Status(BTreeMap::new());
        for field in fields(&printed.stdout) {
            let [index, tree, b' ', name @ ..] = field else {
                return Err(GitError::garbled());
            };
            let state = match (index, tree) {
                (b'?', _) => FileState::Untracked,
                (b'!', _) => FileState::Ignored,
                // The last commit still has a file that was only deleted.
                (b' ' | b'D', b' ' | b'D') => continue,
                _ => FileState::Changed {
                    unstaged: !matches!(tree, b' ' | b'D'),
                    conflicted: [*index, *tree].contains(&b'U') || [*index, *tree] == *b"AA",
                },
            };
            status.add(self.path_of(name), state);
        }

        // Git only warns of a folder that it may not open, such as a container's database, and lists nothing.
        for warning in String::from_utf8_lossy(&printed.stderr).lines() {
            if let Some((name, _)) = warning
                .strip_prefix("warning: could not open directory '")
                .and_then(|rest| rest.rsplit_once("': "))
            {
                status.add(self.path_of(name.as_bytes()), FileState::Untracked);
            }
        }
        Ok(status)
    }
}
