//! Looks up the files that a [`FileSet`] stands for.

use std::cell::LazyCell;
use std::fs::FileType;
use std::path::{Path, PathBuf};

use model::{Access, Extent, FileSet};
use platform::paths::{self, Unseen, Visit};

use crate::{Machine, regenerable};

impl Machine {
    /// The first file in the set that `wanted` accepts. Caches and git's own folder are not searched.
    /// Fails if there is none in what could be seen, and something could not.
    pub fn find_in(
        &self,
        files: &FileSet,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Option<PathBuf>, Unseen> {
        self.find_by_kind(files, |path, _| wanted(path))
    }

    /// Like [`Self::find_in`], among the files that hold credentials.
    pub fn find_secret_in(
        &self,
        files: &FileSet,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Option<PathBuf>, Unseen> {
        let in_tree = LazyCell::new(|| self.secret_test(&files.root));
        self.find_by_kind(files, |path, kind| {
            let is_secret = match kind {
                Some(kind) => (*in_tree)(path, kind),
                None => self.is_secret(path),
            };
            is_secret && wanted(path)
        })
    }

    /// `wanted` is told the kind of each entry that a walk comes to.
    fn find_by_kind(
        &self,
        files: &FileSet,
        wanted: impl Fn(&Path, Option<FileType>) -> bool,
    ) -> Result<Option<PathBuf>, Unseen> {
        let is_confirmed = |path: &Path| files.confirms(path);
        let accepts = |path: &Path| wanted(path, None) && is_confirmed(path);
        let Some(select) = files.selection() else {
            return Ok(accepts(&files.root).then(|| files.root.to_path_buf()));
        };
        if !files.root.is_dir() {
            let is_found = select(Path::new(""), false).selected && accepts(&files.root);
            return Ok(is_found.then(|| files.root.to_path_buf()));
        }

        let mut found = None;
        let walked = paths::walk(&files.root, |path, kind| {
            let relative = paths::below(path, &files.root).unwrap_or(path);
            let choice = select(relative, kind.is_dir());
            if kind.is_dir() {
                let name = paths::name(path);
                let skipped =
                    !choice.descend || name == ".git" || regenerable::is_cache_folder(name);
                return if skipped {
                    Visit::SkipFolder
                } else {
                    Visit::Continue
                };
            }

            if choice.selected && wanted(path, Some(kind)) && is_confirmed(path) {
                found = Some(path.to_path_buf());
                return Visit::Stop;
            }
            Visit::Continue
        });
        let Err(unseen) = walked else {
            return Ok(found);
        };

        // The walk missed something, but the usual places of credentials can still be tried.
        let reached = |path: &Path| {
            path.strip_prefix(&files.root).is_ok_and(|relative| {
                select(relative, false).selected
                    && relative
                        .ancestors()
                        .skip(1)
                        .all(|folder| select(folder, true).descend)
            })
        };
        self.known_secrets()
            .find(|path| path.is_file() && reached(path) && accepts(path))
            .map(Some)
            .ok_or(unseen)
    }

    /// Every selected entry, or `None` if the tree is too big or has a folder that only the call can open.
    /// With [`Extent::Tree`], a selected folder stands for all that is in it; otherwise folders are left out.
    pub fn members(&self, files: &FileSet, extent: Extent, access: Access) -> Option<Vec<PathBuf>> {
        let Some(select) = files.selection() else {
            return Some(vec![files.root.to_path_buf()]);
        };

        let mut members = Vec::new();
        let mut visit = |path: &Path, is_folder: bool| {
            let choice = select(path.strip_prefix(&files.root).unwrap_or(path), is_folder);
            let taken = choice.selected && (extent == Extent::Tree || !is_folder);
            if taken {
                members.push(path.to_path_buf());
            }

            let skipped =
                taken || !choice.descend || regenerable::is_cache_folder(paths::name(path));
            if skipped {
                Visit::SkipFolder
            } else {
                Visit::Continue
            }
        };

        if visit(&files.root, files.root.is_dir()) == Visit::SkipFolder {
            return Some(members);
        }
        match paths::walk(&files.root, |path, kind| visit(path, kind.is_dir())) {
            Ok(()) => Some(members),
            Err(Unseen::Unreadable(_)) if access == Access::Ordinary => Some(members),
            Err(_) => None,
        }
    }
}
