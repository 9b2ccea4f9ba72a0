//! Puts a snapshot's items back, after saving whatever they replace.

mod together;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use platform::{files, paths};
use project::Machine;

use self::together::{is_in_git, keep_live_worktrees};
use crate::manifest::BEFORE_UNDO;
use crate::objects::hash_of;
use crate::restore_git::moves_branch;
use crate::save::companions::database_of;
use crate::scratch::Scratch;
use crate::{Header, Item, Request, SaveError, Snapshots, Target};

/// What came of an undo. One item that fails does not stop the others.
pub struct Restored {
    /// The snapshot that takes this undo back. `None` if there is nothing for one to hold, or no room for it.
    pub undo_id: Option<String>,
    /// What the person should know, such as a branch that came back under another name.
    pub remarks: Vec<String>,
    /// The items that did not come back.
    pub failures: Vec<(PathBuf, io::Error)>,
}

impl Snapshots {
    /// The items that the machine does not match. A database comes back with its journal, even if it
    /// looks unchanged, since a program that has it open would write the journal into it later.
    pub fn differences(
        &self,
        machine: &Machine,
        header: &Header,
        mut items: Vec<Item>,
    ) -> Vec<Item> {
        self.add_saved_journals(header, &mut items);
        keep_live_worktrees(&mut items);
        let (current, mut different): (Vec<Item>, Vec<Item>) = items
            .into_iter()
            .partition(|item| Self::is_current(machine, header, item));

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
    fn is_current(machine: &Machine, header: &Header, item: &Item) -> bool {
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
            _ => Self::is_current_in_git(machine, header, item),
        }
    }

    /// Each file is swapped in whole, so a kill leaves it old or new, and running again finishes the job.
    /// If what would be replaced cannot be saved, only the items that replace nothing come back.
    pub fn restore(
        &self,
        machine: &Machine,
        header: &Header,
        items: &[Item],
        mut progress: impl FnMut(),
    ) -> Result<Restored, SaveError> {
        let all = self.items(header)?;
        let mut items = self.with_companions(header, items, &all);
        let mut restored = Restored {
            undo_id: None,
            remarks: Vec::new(),
            failures: Vec::new(),
        };
        match self.save_replaced(machine, header, &items) {
            Ok(id) => restored.undo_id = id,
            Err(error) => restored.failures = hold_back_replacements(machine, &mut items, &error),
        }

        // The lock only keeps pruning away. Content is checked before use, so a read-only store does without.
        let _lock = self.store.lock("snapshots").ok();
        let folders: BTreeSet<&Path> = all.iter().filter_map(|item| item.path().parent()).collect();
        for folder in folders {
            if paths::resolve(folder) == folder {
                Scratch::clear(folder);
            }
        }

        let mut ordered: Vec<&Item> = items.iter().collect();
        ordered.sort_by_cached_key(|item| (turn_of(item), item.path().parent()));
        let mut scratch = None;
        for item in &ordered {
            let result = if is_in_git(item) {
                self.restore_in_git(machine, item, &items)
            } else {
                self.restore_on_disk(item, &mut scratch).map(|()| None)
            };
            match result {
                Ok(remark) => restored.remarks.extend(remark),
                Err(error) => restored.failures.push((item.path().to_path_buf(), error)),
            }
            progress();
        }
        drop(scratch);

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

    /// Saves what the items would replace. Gives the snapshot's id, unless there was nothing to save.
    fn save_replaced(
        &self,
        machine: &Machine,
        header: &Header,
        items: &[Item],
    ) -> Result<Option<String>, SaveError> {
        let targets: Vec<Target> = items
            .iter()
            .flat_map(|item| replaced_by(machine, item))
            .collect();
        if targets.is_empty() {
            return Ok(None);
        }

        let undo = self.save(&Request {
            machine,
            before: &format!("{BEFORE_UNDO}{}", header.id),
            targets: &targets,
            limits: None,
        })?;
        self.confirm(&undo.id)?;
        Ok(Some(undo.id))
    }

    /// `scratch` is kept from one file to the next in the same folder.
    fn restore_on_disk(&self, item: &Item, scratch: &mut Option<Scratch>) -> io::Result<()> {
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
            Item::Absent { .. } => match fs::remove_file(path) {
                // Moving a branch may have removed it already.
                Err(error) if files::is_absent(&error) => Ok(()),
                removed => removed,
            },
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

                let usable = match scratch.take().filter(|last| last.parent == folder) {
                    Some(usable) => usable,
                    None => Scratch::create(folder)?,
                };
                let part = scratch.insert(usable).part();
                self.materialise(item, &part)
                    .and_then(|()| fs::rename(&part, path))
                    .inspect_err(|_| drop(fs::remove_file(&part)))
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

/// When an item is restored, lowest first.
fn turn_of(item: &Item) -> (u8, usize) {
    let depth = item.path().iter().count();
    // Were a secret there without the list that ignores it, a kill would leave it for `git add`.
    let is_ignore_list =
        item.path().ends_with(".gitignore") || item.path().ends_with("info/exclude");

    match item {
        // Moving a branch changes files.
        Item::Ref { .. } | Item::Stash { .. } => (0, 0),
        // Folders go after their content, and come before it.
        Item::Absent { .. } => (1, usize::MAX - 2 * depth + usize::from(is_ignore_list)),
        Item::Folder { .. } => (2, depth),
        Item::Staged { .. } => (5, 0),
        _ if is_ignore_list => (3, depth),
        _ => (4, depth),
    }
}

/// Takes out the items that would replace something, which `error` kept from being saved, as failures.
fn hold_back_replacements(
    machine: &Machine,
    items: &mut Vec<Item>,
    error: &SaveError,
) -> Vec<(PathBuf, io::Error)> {
    let replaces = |item: &&Item| match item {
        Item::Folder { path, .. } if path.0.is_dir() && !path.0.is_symlink() => false,
        _ if is_in_git(item) => !replaced_by(machine, item).is_empty(),
        _ => !fs::symlink_metadata(item.path()).is_err_and(|error| files::is_absent(&error)),
    };
    // A database comes back with its journals or not at all.
    let key = |item: &Item| (is_in_git(item), database_of(item.path()).to_path_buf());
    let held: BTreeSet<_> = items.iter().filter(replaces).map(key).collect();

    let reason = format!("what is there now would be lost, because {error}");
    items
        .extract_if(.., |item| held.contains(&key(item)))
        .map(|item| (item.path().to_path_buf(), io::Error::other(reason.clone())))
        .collect()
}

/// What restoring the item would overwrite, and so has to be saved first.
fn replaced_by(machine: &Machine, item: &Item) -> Vec<Target> {
    let staged = |repo: &Path, path: &Path| Target::Staged {
        repo: repo.to_path_buf(),
        files: vec![path.to_path_buf()],
    };

    match item {
        Item::Staged { repo, path, .. } => vec![staged(&repo.0, &path.0)],
        // Moving the branch that is checked out also resets the index.
        Item::Ref { repo, name, .. } if moves_branch(machine, item) => vec![
            Target::Ref {
                repo: repo.0.clone(),
                name: name.clone(),
            },
            staged(&repo.0, &repo.0),
        ],
        Item::Ref { .. } | Item::Stash { .. } => Vec::new(),
        // Below a symlink that has appeared, the path is somebody else's file.
        _ if paths::resolve_entry(item.path()) != item.path() => Vec::new(),
        Item::File { path, .. } | Item::Symlink { path, .. }
            if path.0.is_dir() && !path.0.is_symlink() =>
        {
            Vec::new()
        }
        _ => vec![Target::Entry(item.path().to_path_buf())],
    }
}
