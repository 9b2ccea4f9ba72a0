//! Which files are saved nowhere else.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use platform::paths::{self, Unseen, Visit, below, name};

use crate::git::{FileState, Repo};
use crate::regenerable::{
    is_cache_folder, is_home_cache, is_in_cache, is_output_folder, is_output_if_ignored,
    is_throwaway_file,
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
        let mut unsaved = Vec::new();
        let metadata = match fs::symlink_metadata(path) {
            Ok(metadata) => metadata,
            Err(error)
                if error.kind() == ErrorKind::PermissionDenied && !self.is_disposable(path) =>
            {
                return vec![path.to_path_buf()];
            }
            Err(_) => return unsaved,
        };
        if self.is_disposable(path) || !(metadata.is_dir() || metadata.is_file()) {
            return unsaved;
        }
        match self.repo_at(path) {
            Some(repo) if paths::is_within(path, &repo.root.join(".git")) => {
                let is_leftover = name(path).ends_with(".lock")
                    || name(path).ends_with("MSG")
                    || name(path) == "gc.log";
                unsaved.extend((!is_leftover).then(|| path.to_path_buf()));
            }
            Some(repo) => self.unsaved_in_repo(&repo, path, &mut unsaved),
            None => self.collect(
                below(path, self.project()).map_or(path, |_| self.project()),
                path,
                false,
                &mut unsaved,
            ),
        }
        unsaved
    }

    fn unsaved_in_repo(&self, repo: &Repo, path: &Path, unsaved: &mut Vec<PathBuf>) {
        match repo.status() {
            Ok(status) => {
                for (entry, state) in status.touching(path) {
                    let target = if paths::is_within(path, entry) {
                        path
                    } else {
                        entry
                    };
                    match state {
                        FileState::Changed { .. } if is_throwaway_file(name(target)) => {}
                        FileState::Changed { .. } => {
                            unsaved.extend(target.is_file().then(|| target.to_path_buf()))
                        }
                        _ => self.collect(
                            entry.parent().unwrap_or(entry),
                            target,
                            state == FileState::Ignored,
                            unsaved,
                        ),
                    }
                }
            }
            // Nothing is known to be saved.
            Err(_) => self.collect(&repo.root, path, false, unsaved),
        }
        for submodule in repo
            .submodules()
            .iter()
            .filter(|submodule| paths::is_within(submodule, path))
        {
            if let Some(inner) = self
                .repo_at(submodule)
                .filter(|inner| inner.root != repo.root)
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

    /// Whether a build made this folder. Its name is not enough: it must lie where a build would put it.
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
    fn collect(&self, base: &Path, path: &Path, ignored: bool, unsaved: &mut Vec<PathBuf>) {
        let folder = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let in_output = folder
            .ancestors()
            .take_while(|above| *above != base && above.starts_with(base))
            .any(|above| {
                let is_ignored = ignored && above.parent() == Some(base);
                self.is_output(above) || (is_ignored && is_output_if_ignored(name(above)))
            });
        let mut visit = |entry: &Path, kind: fs::FileType, in_output: bool| {
            if kind.is_dir() {
                if name(entry) == ".git" {
                    unsaved.push(entry.to_path_buf());
                } else if !in_output && !self.is_output(entry) {
                    // Virtual environments and caches mark themselves, whatever they are called.
                    let marked = ["pyvenv.cfg", "CACHEDIR.TAG"]
                        .iter()
                        .any(|marker| entry.join(marker).exists());
                    return if marked {
                        Visit::SkipFolder
                    } else {
                        Visit::Continue
                    };
                }
                return Visit::SkipFolder;
            }
            let has_content = || fs::metadata(entry).is_ok_and(|metadata| metadata.len() > 0);
            if kind.is_file()
                && !in_output
                && !is_throwaway_file(name(entry))
                && has_content()
                && !(ignored && is_compiled(entry))
            {
                unsaved.push(entry.to_path_buf());
            }
            Visit::Continue
        };
        let Ok(kind) = fs::symlink_metadata(path).map(|metadata| metadata.file_type()) else {
            return;
        };
        if visit(path, kind, in_output) == Visit::Continue && kind.is_dir() {
            // What cannot be looked at may hold anything.
            match paths::walk(path, |entry, kind| visit(entry, kind, false)) {
                Ok(()) => {}
                Err(Unseen::TooMany(folder) | Unseen::Unreadable(folder)) => unsaved.push(folder),
            }
        }
    }
}

/// False if the folder cannot be read, so that what is in it is not taken for output.
fn has_dotnet_project(folder: &Path) -> bool {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| name(&entry.path()).ends_with("proj"))
}

/// An ELF or Mach-O program, as `go build` leaves beside the source.
fn is_compiled(path: &Path) -> bool {
    platform::text::head(path, 4)
        .is_ok_and(|magic| magic == b"\x7fELF" || magic == b"\xcf\xfa\xed\xfe")
}
