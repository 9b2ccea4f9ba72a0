//! A file, or a selection of the files below a folder. `project` looks them up on the disk.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use crate::{Effect, FilePath, Step};

/// What a selection makes of one entry.
#[derive(Clone, Copy)]
pub struct Choice {
    pub selected: bool,
    pub descend: bool,
}

/// Takes a path relative to the root, and whether it is a folder.
pub type Select = Rc<dyn Fn(&Path, bool) -> Choice>;
/// A costly last test, made only on files that someone cares about.
pub type Confirm = Rc<dyn Fn(&Path) -> bool>;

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
    pub root: FilePath,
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
    pub fn file(path: FilePath) -> Self {
        Self {
            root: path,
            select: None,
            confirm: Vec::new(),
        }
    }

    pub fn tree(root: FilePath, select: Select) -> Self {
        Self {
            root,
            select: Some(select),
            confirm: Vec::new(),
        }
    }

    pub fn everything() -> Select {
        Rc::new(|_, _| Choice {
            selected: true,
            descend: true,
        })
    }

    pub fn confirmed_by(mut self, confirm: Confirm) -> Self {
        self.confirm.push(confirm);
        self
    }

    pub fn moved_to(&self, root: FilePath) -> Self {
        Self {
            root,
            ..self.clone()
        }
    }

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
