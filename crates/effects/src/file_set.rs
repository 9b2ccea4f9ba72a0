//! A file, or a selection of the files below a folder. The disk is only walked on demand.

use std::cell::LazyCell;
use std::fmt;
use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use facts::{Machine, regenerable};
use platform::paths::{self, Unseen, Visit};

use crate::{Effect, Step};

/// What a selection makes of one entry.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub selected: bool,
    pub descend: bool,
}

/// Takes a path relative to the root, and whether it is a folder.
pub(crate) type Select = Rc<dyn Fn(&Path, bool) -> Choice>;
/// A costly last test, made only on files that someone cares about.
pub(crate) type Confirm = Rc<dyn Fn(&Machine, &Path) -> bool>;

/// Whether a call can open folders that the guard cannot.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Access {
    #[default]
    Ordinary,
    /// It uses `sudo` or a container, or changes permissions.
    Widened,
}

impl Access {
    pub fn of(steps: &[Step]) -> Self {
        const WIDENING: [&str; 7] = [
            "sudo", "doas", "su", "pkexec", "runuser", "docker", "podman",
        ];
        let widens = |step: &Step| match &step.effect {
            Effect::Run(command) => WIDENING.contains(&command.program.as_str()),
            effect => matches!(effect, Effect::SetPermissions { .. }),
        };
        if steps.iter().any(widens) {
            Self::Widened
        } else {
            Self::Ordinary
        }
    }
}

#[derive(Clone)]
pub struct FileSet {
    pub root: PathBuf,
    select: Option<Select>,
    confirm: Vec<Confirm>,
}

impl fmt::Debug for FileSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{}{}",
            self.root.display(),
            if self.is_tree() { "/**" } else { "" }
        )
    }
}

impl FileSet {
    pub(crate) fn file(path: PathBuf) -> Self {
        Self {
            root: path,
            select: None,
            confirm: Vec::new(),
        }
    }

    pub(crate) fn tree(root: PathBuf, select: Select) -> Self {
        Self {
            root,
            select: Some(select),
            confirm: Vec::new(),
        }
    }

    pub(crate) fn everything() -> Select {
        Rc::new(|_, _| Choice {
            selected: true,
            descend: true,
        })
    }

    pub(crate) fn confirmed_by(mut self, confirm: Confirm) -> Self {
        self.confirm.push(confirm);
        self
    }

    pub(crate) fn moved_to(&self, root: PathBuf) -> Self {
        Self {
            root,
            ..self.clone()
        }
    }

    pub fn is_tree(&self) -> bool {
        self.select.is_some()
    }

    /// The first file in the set that `wanted` accepts. Caches and git's own folder are not searched.
    /// Fails if there is none in what could be seen, and something could not.
    pub fn find(
        &self,
        machine: &Machine,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Option<PathBuf>, Unseen> {
        self.find_by_kind(machine, |path, _| wanted(path))
    }

    /// Like [`Self::find`], among the files that hold credentials.
    pub fn find_secret(
        &self,
        machine: &Machine,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Option<PathBuf>, Unseen> {
        let in_tree = LazyCell::new(|| machine.secret_test(&self.root));
        self.find_by_kind(machine, |path, kind| {
            kind.map_or_else(|| machine.is_secret(path), |kind| (*in_tree)(path, kind))
                && wanted(path)
        })
    }

    /// `wanted` is told the kind of each entry that a walk comes to.
    fn find_by_kind(
        &self,
        machine: &Machine,
        wanted: impl Fn(&Path, Option<FileType>) -> bool,
    ) -> Result<Option<PathBuf>, Unseen> {
        let is_confirmed = |path: &Path| self.confirm.iter().all(|confirm| confirm(machine, path));
        let accepts = |path: &Path| wanted(path, None) && is_confirmed(path);
        let Some(select) = &self.select else {
            return Ok(accepts(&self.root).then(|| self.root.clone()));
        };
        if !self.root.is_dir() {
            return Ok(
                (select(Path::new(""), false).selected && accepts(&self.root))
                    .then(|| self.root.clone()),
            );
        }
        let mut found = None;
        let walked = paths::walk(&self.root, |path, kind| {
            let choice = select(
                paths::below(path, &self.root).unwrap_or(path),
                kind.is_dir(),
            );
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
            found = (choice.selected && wanted(path, Some(kind)) && is_confirmed(path))
                .then(|| path.to_path_buf());
            if found.is_some() {
                Visit::Stop
            } else {
                Visit::Continue
            }
        });
        let Err(unseen) = walked else {
            return Ok(found);
        };

        // The walk missed something, but the usual places of credentials can still be tried.
        let reached = |path: &Path| {
            path.strip_prefix(&self.root).is_ok_and(|relative| {
                select(relative, false).selected
                    && relative
                        .ancestors()
                        .skip(1)
                        .all(|folder| select(folder, true).descend)
            })
        };
        machine
            .known_secrets()
            .find(|path| path.is_file() && reached(path) && accepts(path))
            .map(Some)
            .ok_or(unseen)
    }

    /// Every selected entry, or `None` if the tree is too big or has a folder that only the call can open.
    /// With `whole_folders`, a selected folder stands for all that is in it; without, folders are left out.
    pub(crate) fn members(&self, whole_folders: bool, access: Access) -> Option<Vec<PathBuf>> {
        let Some(select) = &self.select else {
            return Some(vec![self.root.clone()]);
        };
        let mut members = Vec::new();
        let mut visit = |path: &Path, is_folder: bool| {
            let choice = select(path.strip_prefix(&self.root).unwrap_or(path), is_folder);
            let taken = choice.selected && (whole_folders || !is_folder);
            members.extend(taken.then(|| path.to_path_buf()));
            let skipped =
                taken || !choice.descend || regenerable::is_cache_folder(paths::name(path));
            if skipped {
                Visit::SkipFolder
            } else {
                Visit::Continue
            }
        };
        if visit(&self.root, self.root.is_dir()) == Visit::SkipFolder {
            return Some(members);
        }
        match paths::walk(&self.root, |path, kind| visit(path, kind.is_dir())) {
            Ok(()) => Some(members),
            Err(Unseen::Unreadable(_)) if access == Access::Ordinary => Some(members),
            Err(_) => None,
        }
    }
}
