//! What in a working tree differs from its last commit.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Repo, fields, output};
use crate::paths::{folded, is_within};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileState {
    /// Tracked, with content that no commit holds. `unstaged` if the index does not hold it either.
    Changed {
        unstaged: bool,
        conflicted: bool,
    },
    Untracked,
    Ignored,
}

/// Changed files, and untracked or ignored files and folders, keyed by lower-case path.
pub struct Status(BTreeMap<PathBuf, Vec<(PathBuf, FileState)>>);

impl Status {
    /// The entries at, below or around a path.
    pub fn touching<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'a Path, FileState)> {
        let key = PathBuf::from(folded(path));
        let around: Vec<_> = key.ancestors().skip(1).filter_map(|ancestor| self.0.get(ancestor)).collect();
        let inside = self.0.range(key.clone()..).take_while(move |(entry, _)| entry.starts_with(&key));
        let entries = around.into_iter().chain(inside.map(|(_, entries)| entries)).flatten();
        entries
            .filter(move |(entry, _)| is_within(entry, path) || is_within(path, entry))
            .map(|(entry, state)| (entry.as_path(), *state))
    }
}

impl Repo {
    /// `None` if git is missing or cannot read the repository.
    pub fn status(&self) -> Option<&Status> {
        self.status.get_or_init(|| self.read_status()).as_ref()
    }

    pub fn has_changes(&self) -> bool {
        self.status().is_some_and(|status| {
            status.touching(&self.root).any(|(_, state)| matches!(state, FileState::Changed { .. }))
        })
    }

    pub fn is_tracked(&self, path: &Path) -> bool {
        output(self.command().args(["--literal-pathspecs", "ls-files", "--error-unmatch", "--"]).arg(path))
            .is_some()
    }

    /// The files at or below these paths that `git add` would stage.
    pub fn stageable(&self, paths: &[PathBuf], untracked: bool, ignored: bool) -> Vec<PathBuf> {
        let inside: Vec<&PathBuf> =
            paths.iter().filter(|path| path.starts_with(&self.root) && crate::paths::exists(path)).collect();
        if inside.is_empty() {
            return Vec::new();
        }
        let mut git = self.command_without_filters();
        git.args(["--literal-pathspecs", "ls-files", "-z", "-m"])
            .args(untracked.then_some("-o"))
            .args((!ignored).then_some("--exclude-standard"));
        let listing = output(git.arg("--").args(inside)).unwrap_or_default();
        fields(&listing)
            .map(|name| self.root.join(OsStr::from_bytes(name)))
            .filter(|file| file.is_file())
            .collect()
    }

    fn read_status(&self) -> Option<Status> {
        let options = [
            "--porcelain",
            "-z",
            "--ignored=matching",
            "-unormal",
            "--no-renames",
            "--ignore-submodules=all",
        ];
        let listing = output(self.command_without_filters().arg("status").args(options))?;
        let mut entries: BTreeMap<PathBuf, Vec<(PathBuf, FileState)>> = BTreeMap::new();
        for field in fields(&listing) {
            let [index, tree, b' ', name @ ..] = field else { continue };
            let state = match (index, tree) {
                (b'?', _) => FileState::Untracked,
                (b'!', _) => FileState::Ignored,
                // The last commit still has a file that was only deleted.
                (b' ' | b'D', b' ' | b'D') => continue,
                _ => FileState::Changed {
                    unstaged: !matches!(tree, b' ' | b'D'),
                    conflicted: [*index, *tree].contains(&b'U'),
                },
            };
            let path = self.root.join(OsStr::from_bytes(name.strip_suffix(b"/").unwrap_or(name)));
            entries.entry(folded(&path).into()).or_default().push((path, state));
        }
        Some(Status(entries))
    }
}
