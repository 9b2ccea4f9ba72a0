//! Where a shell may be after a command, by whether that succeeded.

use std::path::Path;
use std::rc::Rc;

use crate::holes;

/// Past this many, one that may be anywhere stands for the rest.
const MOST_FOLDERS: usize = 4;

/// Empty if the shell cannot get there.
pub type Folders = Vec<Rc<Path>>;

#[derive(Clone, Default)]
pub struct Flow {
    pub ok: Folders,
    pub failed: Folders,
}

/// The folders from which `exit`, `return`, `break` and `continue` left.
#[derive(Default)]
pub struct Left {
    pub shell: Folders,
    pub function: Folders,
    pub whole_loop: Folders,
    pub turn: Folders,
}

pub fn union(mut folders: Folders, more: &[Rc<Path>]) -> Folders {
    for folder in more {
        if !folders.contains(folder) {
            folders.push(Rc::clone(folder));
        }
    }
    if folders.len() > MOST_FOLDERS {
        folders.splice(
            1..folders.len() + 2 - MOST_FOLDERS,
            [holes::anywhere().into()],
        );
    }
    folders
}

impl Flow {
    /// `succeeds` is `None` if it may go either way.
    pub fn new(folders: &[Rc<Path>], succeeds: Option<bool>) -> Self {
        let mut flow = Self::default();
        if succeeds != Some(false) {
            flow.ok = folders.to_vec();
        }
        if succeeds != Some(true) {
            flow.failed = folders.to_vec();
        }
        flow
    }

    pub fn any(&self) -> Folders {
        union(self.ok.clone(), &self.failed)
    }

    pub fn or(self, other: &Self) -> Self {
        Self {
            ok: union(self.ok, &other.ok),
            failed: union(self.failed, &other.failed),
        }
    }

    /// `None` unless it is certain.
    pub fn succeeds(&self) -> Option<bool> {
        (self.ok.is_empty() != self.failed.is_empty()).then_some(self.failed.is_empty())
    }
}
