//! Which files are saved nowhere else.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use platform::paths::{self, Unseen, Visit, below, name};

use crate::file_kinds::{is_compiled, is_throwaway};
use crate::git::{FileState, Repo, Status};
use crate::output_folder::{OutputFolder, is_marked_as_cache};
use crate::regenerable::{
    is_cache_folder, is_home_cache, is_in_cache, is_output_folder, is_output_if_ignored,
};
use crate::{Machine, Place};

pub(crate) const BUILD_FILES: [&str; 12] = [
    "package.json",
    "tsconfig.json",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "Makefile",
    "CMakeLists.txt",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "pubspec.yaml",
];

/// What git says of files that it does not hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Listed {
    /// It is told to ignore them, so more of them are taken for output.
    AsIgnored,
    /// They are untracked, or there is no git to ask.
    No,
}

impl Machine {
    /// Whether a resolved path is a temp file or part of a cache, wherever it lies.
    pub fn is_disposable(&self, path: &Path) -> bool {
        match (self.place(path), below(path, self.project())) {
            (Place::Temp, _) => true,
            (_, Some(relative)) if is_in_cache(relative) => true,
            (_, Some(_)) if !paths::is_within(self.real_home(), self.project()) => false,
            _ => self
                .below_home(path)
                .is_some_and(|relative| is_in_cache(relative) || is_home_cache(relative)),
        }
    }

    /// The files at or below a resolved path that neither git nor a rebuild would bring back. What cannot be
    /// looked at counts as unsaved, so an empty list always means that nothing is lost.
    pub fn unsaved(&self, path: &Path) -> Vec<PathBuf> {
        let metadata = match fs::symlink_metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if names_nothing(&error) || self.is_disposable(path) => return Vec::new(),
            Err(_) => return vec![path.to_path_buf()],
        };
        if self.is_disposable(path) || !(metadata.is_dir() || metadata.is_file()) {
            return Vec::new();
        }

        let mut unsaved = Vec::new();
        match self.repo_at(path) {
            Some(repo) if paths::is_within(path, &repo.root.join(".git")) => {
                if !is_git_leftover(name(path)) {
                    unsaved.push(path.to_path_buf());
                }
            }
            Some(repo) => self.unsaved_in_repo(&repo, path, &mut unsaved),
            None => {
                let is_in_project = paths::is_within(path, self.project());
                let base = if is_in_project { self.project() } else { path };
                self.collect(base, path, Listed::No, &mut unsaved);
            }
        }
        unsaved
    }

    fn unsaved_in_repo(&self, repo: &Repo, path: &Path, unsaved: &mut Vec<PathBuf>) {
        // The status leaves submodules out, so it only tells all about a folder if they are known.
        let is_complete = repo.try_submodules().is_ok() || !path.is_dir();
        match repo.status() {
            Ok(status) if is_complete => self.unsaved_by_status(status, path, unsaved),
            // Nothing is known to be saved.
            _ => self.collect(&repo.root, path, Listed::No, unsaved),
        }

        for submodule in repo.submodules() {
            if paths::is_within(submodule, path)
                && let Some(inner) = self.repo_at(submodule)
                && inner.root != repo.root
            {
                self.unsaved_in_repo(&inner, submodule, unsaved);
            }
        }

        // In a worktree or submodule `.git` is a file that points to history kept elsewhere.
        let history = repo.root.join(".git");
        if paths::is_within(&repo.root, path) && history.is_dir() && !unsaved.contains(&history) {
            unsaved.push(history);
        }
    }

    /// Adds what cloning a repository again would not bring back.
    pub(crate) fn unsaved_in_clone(&self, repo: &Repo, unsaved: &mut Vec<PathBuf>) {
        let finds_none = |revisions: &[&str]| {
            let commits = repo.lines(&[&["rev-list", "-1"], revisions].concat());
            commits.is_ok_and(|commits| commits.is_empty())
        };
        // A clone of one tag has no remote branch to hold its commit.
        let is_pushed = finds_none(&["--branches", "--glob=refs/stash*", "--not", "--remotes"])
            && finds_none(&["HEAD", "--not", "--remotes", "--tags"]);

        match repo.status() {
            Ok(status) if is_pushed => self.unsaved_by_status(status, &repo.root, unsaved),
            _ => self.unsaved_in_repo(repo, &repo.root, unsaved),
        }
    }

    fn unsaved_by_status(&self, status: &Status, path: &Path, unsaved: &mut Vec<PathBuf>) {
        for (entry, state) in status.touching(path) {
            let target = if paths::is_within(path, entry) {
                path
            } else {
                entry
            };
            let base = entry.parent().unwrap_or(entry);
            match state {
                FileState::Changed { .. } => {
                    if !is_throwaway(target) && target.is_file() {
                        unsaved.push(target.to_path_buf());
                    }
                }
                FileState::Untracked => self.collect(base, target, Listed::No, unsaved),
                FileState::Ignored => self.collect(base, target, Listed::AsIgnored, unsaved),
            }
        }
    }

    /// Whether a folder is named like output, and lies where a build would put it. It may hold work all the
    /// same, which [`Self::unsaved`] finds.
    pub fn is_output(&self, folder: &Path) -> bool {
        let is_beside_build = |parent: &Path| {
            (parent == self.project() && parent != self.real_home())
                || BUILD_FILES.iter().any(|file| parent.join(file).exists())
                || has_dotnet_project(parent)
        };
        is_cache_folder(name(folder))
            || (is_output_folder(name(folder)) && folder.parent().is_some_and(is_beside_build))
    }

    /// Adds the files at `path`, which git does not hold. A folder from `base` down may mark them as output.
    fn collect(&self, base: &Path, path: &Path, listed: Listed, unsaved: &mut Vec<PathBuf>) {
        let kind = match fs::symlink_metadata(path) {
            Ok(metadata) => metadata.file_type(),
            Err(error) if names_nothing(&error) => return,
            Err(_) => return unsaved.push(path.to_path_buf()),
        };
        let is_history = kind.is_dir() && name(path) == ".git";
        if !is_history && let Some(output) = self.output_around(base, path, listed) {
            return self.collect_in_output(output, path, kind, listed, unsaved);
        }

        let mut visit = |entry: &Path, kind: fs::FileType| {
            if !kind.is_dir() {
                if kind.is_file() && holds_work(entry, listed) {
                    unsaved.push(entry.to_path_buf());
                }
                Visit::Continue
            } else if name(entry) == ".git" {
                unsaved.push(entry.to_path_buf());
                Visit::SkipFolder
            } else if self.is_output(entry) || is_marked_as_cache(entry) {
                self.collect_in_output(entry, entry, kind, listed, unsaved);
                Visit::SkipFolder
            } else {
                Visit::Continue
            }
        };
        if visit(path, kind) != Visit::Continue || !kind.is_dir() {
            return;
        }

        // What cannot be looked at may hold anything.
        if let Err(Unseen::TooMany(folder) | Unseen::Unreadable(folder)) = paths::walk(path, visit)
        {
            unsaved.push(folder);
        }
    }

    /// Adds the work at `path`, which is in `output`. Caches such as `node_modules` are never walked.
    fn collect_in_output(
        &self,
        output: &Path,
        path: &Path,
        kind: fs::FileType,
        listed: Listed,
        unsaved: &mut Vec<PathBuf>,
    ) {
        if !is_cache_folder(name(output)) {
            OutputFolder::new(self, output, listed).collect(path, kind, unsaved);
        }
    }

    /// The outermost folder below `base` that looks like output, and is the path or holds it.
    fn output_around<'a>(&self, base: &Path, path: &'a Path, listed: Listed) -> Option<&'a Path> {
        let folder = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        folder
            .ancestors()
            .take_while(|above| *above != base && above.starts_with(base))
            .filter(|above| {
                let is_ignored = listed == Listed::AsIgnored && above.parent() == Some(base);
                self.is_output(above) || (is_ignored && is_output_if_ignored(name(above)))
            })
            .last()
    }
}

/// Whether no program could delete anything by this path either.
fn names_nothing(error: &io::Error) -> bool {
    platform::files::is_absent(error)
        || matches!(
            error.kind(),
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput
        )
}

/// What git itself leaves lying in its folder.
fn is_git_leftover(name: &str) -> bool {
    name.ends_with(".lock") || name.ends_with("MSG") || name == "gc.log"
}

/// Whether somebody would miss the file. One whose size cannot be told may hold anything.
pub(crate) fn holds_work(file: &Path, listed: Listed) -> bool {
    if is_throwaway(file) {
        return false;
    }

    let has_content = match fs::metadata(file) {
        Ok(metadata) => metadata.len() > 0,
        Err(error) => !platform::files::is_absent(&error),
    };
    has_content && !(listed == Listed::AsIgnored && is_compiled(file))
}

/// False if the folder cannot be read, so that what is in it is not taken for output.
fn has_dotnet_project(folder: &Path) -> bool {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| name(&entry.path()).ends_with("proj"))
}
