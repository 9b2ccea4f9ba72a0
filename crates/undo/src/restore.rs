//! Puts a snapshot's items back, after saving whatever they replace.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use platform::{files, paths};
use project::Machine;

use crate::objects::hash_of;
use crate::{Header, Item, Request, SaveError, Snapshots, Target};

/// What came of an undo. One item that fails does not stop the others.
pub struct Restored {
    /// The snapshot that takes this undo back.
    pub undo_id: String,
    /// What the person should know, such as a branch that came back under another name.
    pub remarks: Vec<String>,
    /// The items that did not come back.
    pub failures: Vec<(PathBuf, io::Error)>,
}

impl Snapshots {
    /// The items that the machine does not match. A database comes back with its journal, even if it
    /// looks unchanged, since a program that has it open would write the journal into it later.
    pub fn differences(machine: &Machine, items: Vec<Item>) -> Vec<Item> {
        let (current, mut different): (Vec<Item>, Vec<Item>) = items
            .into_iter()
            .partition(|item| Self::is_current(machine, item));

        let databases: Vec<PathBuf> = different
            .iter()
            .filter_map(|item| item.path().to_str()?.strip_suffix("-wal"))
            .map(PathBuf::from)
            .collect();
        different.extend(
            current
                .into_iter()
                .filter(|item| databases.iter().any(|database| database == item.path())),
        );
        different
    }

    /// False also if the item cannot be looked at, so that it is offered for restoring.
    fn is_current(machine: &Machine, item: &Item) -> bool {
        let found = fs::symlink_metadata(item.path()).ok();
        match item {
            Item::File {
                path,
                object,
                mode,
                size,
                ..
            } => {
                found.is_some_and(|file| {
                    file.is_file() && file.len() == *size && files::mode_of(&file) == *mode
                }) && hash_of(&path.0).is_ok_and(|hash| hash == *object)
            }
            Item::Folder { mode, .. } => {
                found.is_some_and(|folder| folder.is_dir() && files::mode_of(&folder) == *mode)
            }
            Item::Symlink { path, target } => {
                fs::read_link(&path.0).is_ok_and(|current| current == target.0)
            }
            Item::Absent { .. } => found.is_none(),
            _ => Self::is_current_in_git(machine, item),
        }
    }

    /// Each file is swapped in whole, so a kill leaves it old or new, and running again finishes the job.
    pub fn restore(
        &self,
        machine: &Machine,
        header: &Header,
        items: &[Item],
        mut progress: impl FnMut(),
    ) -> Result<Restored, SaveError> {
        let targets: Vec<Target> = items.iter().filter_map(replaced_by).collect();
        let undo = self.save(&Request {
            machine,
            before: &format!("handhold undo {}", header.id),
            targets: &targets,
            limits: None,
        })?;
        self.confirm(&undo.id)?;

        let _lock = self.store.lock("snapshots")?;
        // Branches move first, since that changes files. Folders come before, and go after, their content.
        let mut ordered: Vec<&Item> = items.iter().collect();
        ordered.sort_by_key(|item| match item {
            Item::Ref { .. } | Item::Stash { .. } => (0, 0),
            Item::Absent { path } => (1, usize::MAX - path.0.iter().count()),
            Item::Staged { .. } => (3, 0),
            _ => (2, item.path().iter().count()),
        });

        let mut restored = Restored {
            undo_id: undo.id,
            remarks: Vec::new(),
            failures: Vec::new(),
        };
        for item in &ordered {
            let result = match item {
                Item::Staged { .. } | Item::Ref { .. } | Item::Stash { .. } => {
                    self.restore_in_git(machine, item)
                }
                _ => self.restore_on_disk(item).map(|()| None),
            };
            match result {
                Ok(remark) => restored.remarks.extend(remark),
                Err(error) => restored.failures.push((item.path().to_path_buf(), error)),
            }
            progress();
        }

        if items
            .iter()
            .any(|item| paths::name(item.path()).ends_with("-wal"))
        {
            restored
                .remarks
                .push("Restart any program that has this database open.".to_owned());
        }

        // A read-only folder could not have been filled.
        for item in ordered.iter().rev() {
            if let Item::Folder { path, mode } = item
                && paths::resolve(&path.0) == path.0
                && let Err(error) = files::set_mode(&path.0, *mode)
            {
                restored.failures.push((path.0.clone(), error));
            }
        }
        Ok(restored)
    }

    fn restore_on_disk(&self, item: &Item) -> io::Result<()> {
        let path = item.path();
        let folder = path.parent().unwrap_or(path);
        if paths::resolve(folder) != folder {
            return Err(io::Error::other(
                "a folder on the way to it is now a symbolic link",
            ));
        }

        let is_folder = fs::symlink_metadata(path).ok().map(|found| found.is_dir());
        match item {
            // Anything that was added to a folder since then keeps it alive.
            Item::Absent { .. } if is_folder == Some(true) => fs::remove_dir(path).or(Ok(())),
            Item::Absent { .. } => fs::remove_file(path),
            Item::Folder { .. } if is_folder == Some(true) => Ok(()),
            Item::Folder { .. } => {
                if is_folder.is_some() {
                    fs::remove_file(path)?;
                }
                fs::create_dir_all(path)
            }
            _ => {
                if is_folder == Some(true) && fs::remove_dir(path).is_err() {
                    return Err(io::Error::other(
                        "a folder is in its place; move that away first",
                    ));
                }
                fs::create_dir_all(folder)?;

                // One name for each folder, so that the next run clears what a killed one left.
                let scratch = folder.join(".handhold-restoring");
                _ = fs::remove_file(&scratch);
                self.materialise(item, &scratch)
                    .and_then(|()| fs::rename(&scratch, path))
                    .inspect_err(|_| drop(fs::remove_file(&scratch)))
            }
        }
    }

    fn materialise(&self, item: &Item, at: &Path) -> io::Result<()> {
        match item {
            Item::File {
                object,
                mode,
                modified,
                ..
            } => {
                reflink_copy::reflink_or_copy(self.verified_object(object)?, at)?;
                let file = File::open(at)?;
                file.set_modified(UNIX_EPOCH + Duration::from_secs(modified.unsigned_abs()))?;
                files::set_mode(at, *mode)
            }
            Item::Symlink { target, .. } => files::symlink(&target.0, at),
            _ => Ok(()),
        }
    }
}

/// What restoring the item would overwrite, and so has to be saved first.
fn replaced_by(item: &Item) -> Option<Target> {
    match item {
        Item::Staged { repo, path, .. } => Some(Target::Staged {
            repo: repo.0.clone(),
            files: vec![path.0.clone()],
        }),
        Item::Ref { repo, name, .. } => Some(Target::Ref {
            repo: repo.0.clone(),
            name: name.clone(),
        }),
        Item::Stash { .. } => None,
        // Below a symlink that has appeared, the path is somebody else's file.
        _ if paths::resolve_entry(item.path()) != item.path() => None,
        Item::File { path, .. } | Item::Symlink { path, .. }
            if path.0.is_dir() && !path.0.is_symlink() =>
        {
            None
        }
        _ => Some(Target::Entry(item.path().to_path_buf())),
    }
}
