//! A file, or a selection of the files below a folder. `project` looks them up on the disk.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use crate::{Effect, FilePath, Step};

/// What a selection makes of one entry.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The entry belongs to the set.
    pub selected: bool,
    /// If it is a folder, what is in it is looked at too.
    pub descend: bool,
}

/// Takes a path relative to the root, and whether it is a folder.
pub type Select = Rc<dyn Fn(&Path, bool) -> Choice>;
/// A costly last test, made only on files that someone cares about.
pub type Confirm = Rc<dyn Fn(&Path) -> bool>;

/// Whether a call can open folders that the guard cannot.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Access {
    /// It has the guard's own rights.
    #[default]
    Ordinary,
    /// It uses `sudo` or a container, or changes permissions.
    Widened,
}

impl Access {
    /// The widest access that any step has, wherever it stands in the call.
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

/// Files that are only looked up once a rule asks about them.
#[derive(Clone)]
pub struct FileSet {
    /// The one file, or the folder that the selection starts from.
    pub root: FilePath,
    select: Option<Select>,
    confirm: Vec<Confirm>,
}

impl fmt::Debug for FileSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let below = if self.is_tree() { "/**" } else { "" };
        write!(formatter, "{}{below}", self.root.display())
    }
}

impl FileSet {
    /// Just this path, even if it is a folder.
    pub fn file(path: FilePath) -> Self {
        Self {
            root: path,
            select: None,
            confirm: Vec::new(),
        }
    }

    /// What `select` picks at or below the root.
    pub fn tree(root: FilePath, select: Select) -> Self {
        Self {
            root,
            select: Some(select),
            confirm: Vec::new(),
        }
    }

    /// The selection that leaves nothing out.
    pub fn everything() -> Select {
        Rc::new(|_, _| Choice {
            selected: true,
            descend: true,
        })
    }

    /// Keeps only the files that also pass this test.
    pub fn confirmed_by(mut self, confirm: Confirm) -> Self {
        self.confirm.push(confirm);
        self
    }

    /// The same selection and tests, below another root.
    pub fn moved_to(&self, root: FilePath) -> Self {
        Self {
            root,
            ..self.clone()
        }
    }

    /// False for a set made by [`Self::file`].
    pub fn is_tree(&self) -> bool {
        self.select.is_some()
    }

    /// What the selection makes of a path relative to the root. A single file has no selection.
    pub fn selection(&self) -> Option<&Select> {
        self.select.as_ref()
    }

    /// Whether the file also passes the costly tests.
    pub fn confirms(&self, file: &Path) -> bool {
        self.confirm.iter().all(|confirm| confirm(file))
    }
}

impl PartialEq for FileSet {
    /// Selections are code, so any two count as the same.
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root && self.is_tree() == other.is_tree()
    }
}
