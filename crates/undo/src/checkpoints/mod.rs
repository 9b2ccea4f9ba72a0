//! Checkpoints: what each call really changed in a project, so that any turn can be taken back.
//!
//! A look compares the disk with the index of the look before, and saves the content of what is new. The
//! differences become a record, under the name of the call that was running. Undoing plays records backwards.

mod apply;
mod calls;
mod checkouts;
mod commits;
mod contents;
mod databases;
mod git_folder;
mod held;
mod history;
mod index;
mod ledger;
mod look;
mod losses;
mod plan;
mod prune;
mod record;
mod repositories;
mod room;
mod state;
mod tree;
mod walk;
mod wording;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use platform::{files, paths};
use project::Machine;

pub use apply::Applied;
pub use calls::{Call, End, Scope};
pub use history::{History, TurnSummary, Wish};
use ledger::Ledger;
pub use look::Seen;
pub use plan::Plan;
pub use prune::prune;
pub use record::{Author, Turn};
pub use wording::{local_time, name_losses};

/// Of the index, the ledger and the records.
const VERSION: u32 = 1;

/// One project's checkpoints.
pub struct Checkpoints<'a> {
    machine: &'a Machine,
    /// Paths inside it are stored relative to it, so that it can be renamed.
    root: PathBuf,
    /// Where they are kept.
    dir: PathBuf,
}

impl<'a> Checkpoints<'a> {
    /// Those of the project with this resolved root, which may be none so far.
    pub fn at(machine: &'a Machine, root: &Path) -> Self {
        let checkpoints = Self {
            machine,
            root: root.to_path_buf(),
            dir: all_dir(machine).join(store::digest(paths::bytes(root))),
        };
        if !checkpoints.exists() {
            checkpoints.follow_rename();
        }
        checkpoints
    }

    /// Those that a person in the machine's working folder means: its project's, those of a folder above, or
    /// those of a project below that is gone. `None` if there are none.
    pub fn nearest(machine: &'a Machine) -> Option<Self> {
        let here = machine.project();
        let above = here
            .ancestors()
            .take_while(|folder| *folder == here || !paths::is_within(machine.real_home(), folder));
        let mut gone: Vec<Ledger> = Ledger::all(machine)
            .into_iter()
            .map(|(_, ledger)| ledger)
            .collect();
        gone.retain(|ledger| ledger.root.0.starts_with(here) && !paths::exists(&ledger.root.0));

        let latest_gone = gone
            .iter()
            .max_by_key(|ledger| ledger.used)
            .map(|ledger| ledger.root.0.as_path());
        above
            .chain(latest_gone)
            .map(|root| Self::at(machine, root))
            .find(Self::exists)
    }

    /// Whether any call has been seen in the project.
    pub fn exists(&self) -> bool {
        self.dir.is_dir()
    }

    /// Takes over the checkpoints that the same folder had under another name.
    fn follow_rename(&self) {
        let Some(identity) = ledger::identity(&self.root) else {
            return;
        };
        let is_same = |(_, ledger): &(PathBuf, Ledger)| ledger.identity == identity;
        if let Some((old, _)) = Ledger::all(self.machine).into_iter().find(is_same) {
            // If this fails, the project starts afresh and the old ones expire.
            _ = fs::rename(old, &self.dir);
        }
    }

    /// Waits until no other process is using them. Closing the file releases them.
    fn lock(&self) -> io::Result<File> {
        let file = files::open_to_append(&self.dir.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// How a resolved path is stored.
    fn stored_path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).to_path_buf()
    }
}

fn all_dir(machine: &Machine) -> PathBuf {
    // They hold secrets as snapshots do, and the same rules keep agents out.
    machine.guard_dir().join("snapshots/checkpoints")
}

fn from_newer_version() -> io::Error {
    io::Error::other("its checkpoints are from a newer handhold, so update handhold")
}

/// Replaces one of the store's files in one step.
fn put(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let scratch = path.with_file_name(format!("part-{:x}", fastrand::u64(..)));
    let create = || files::creating_private().write(true).open(&scratch);
    let mut file = create().or_else(|_| {
        files::create_private_dir(path.parent().unwrap_or(path))?;
        create()
    })?;

    let result = write(&mut file).and_then(|()| fs::rename(&scratch, path));
    result.inspect_err(|_| _ = fs::remove_file(&scratch))
}
