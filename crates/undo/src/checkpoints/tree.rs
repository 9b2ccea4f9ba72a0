//! A look at the whole project: saves what is new, and says what differs from the index.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use platform::{parallel, paths};

use super::index::{self, Entry, Folder, Index, NO_STAMP};
use super::room::{Room, Unsaved};
use super::state::{Change, FileState, State, is_same};
use super::walk::{Found, Walk, Walked};
use super::{Checkpoints, held};

/// Copying fewer files or bytes than these is quicker than asking git whether it has them.
const FEW_FILES: usize = 64;
const FEW_BYTES: u64 = 4 << 20;
/// What could not be saved before gets only this long, so that it never holds up call after call.
const TIME_FOR_RETRIES: Duration = Duration::from_secs(1);

/// What a look at the tree has found.
#[derive(Default)]
pub struct TreeLook {
    pub changes: Vec<Change>,
    /// What has not been saved, and was not known to be so before.
    pub unsaved: Vec<(PathBuf, Unsaved)>,
}

/// An entry of the walk, by its folder's position and its own.
#[derive(Clone, Copy)]
struct Spot(usize, usize);

struct Tree<'a> {
    root: &'a Path,
    folders: Vec<Walked<'a>>,
    unsaved: Vec<(PathBuf, Unsaved)>,
}

impl Checkpoints<'_> {
    /// `record` gets what was found before the index forgets what was there. Gives `None` if the tree is too large.
    pub(super) fn look_at_tree<T>(
        &self,
        room: &Room,
        record: impl FnOnce(TreeLook) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        let bytes = self.read_index()?;
        let index = Index::parse(&bytes);
        let Some(folders) = Walk::new(&self.root, &index).run(self.tops(), room) else {
            return Ok(None);
        };

        let mut tree = Tree {
            root: &self.root,
            folders,
            unsaved: Vec::new(),
        };
        self.keep_git_objects(&mut tree, room);
        if tree.has_lost_git_objects(&index) {
            tree.forget_ids(|file| file.id.is_some_and(|id| !self.contents().has(id)));
        }
        // Whatever git cannot vouch for is copied.
        _ = self.take_ids_from_git(&mut tree);
        self.save_files(&mut tree, room);

        let changes = tree.changes(&index);
        let unsaved = tree.take_unsaved(&index);
        let recorded = record(TreeLook { changes, unsaved })?;
        if !tree.is_near_enough(&index) {
            self.update_index(tree)?;
        }
        Ok(Some(recorded))
    }

    /// The root, and for a worktree the `.git` folder that it shares.
    fn tops(&self) -> Vec<PathBuf> {
        let repo = self
            .machine
            .repo_at(&self.root)
            .filter(|repo| repo.root == self.root);
        let shared = repo
            .map(|repo| repo.common_dir())
            .filter(|git| !git.starts_with(&self.root) && git.ends_with(".git"));
        [PathBuf::new()].into_iter().chain(shared).collect()
    }

    fn keep_git_objects(&self, tree: &mut Tree, room: &Room) {
        let spots = tree.spots(|entry| entry.state == State::GitObject);
        let (objects, known) = (self.held_objects(), tree.known_names(&spots));
        let keep = |(spot, is_known): &(Spot, bool)| {
            if *is_known {
                Ok(())
            } else {
                held::keep(&objects, &tree.root.join(tree.path(*spot)), room)
            }
        };
        let results = parallel::map(&known, parallel::cores().min(spots.len() / 256), keep);

        // One that is left out of the index is tried again.
        for (spot, result) in spots.into_iter().zip(results).rev() {
            if let Err(cause) = result {
                tree.unsaved.push((tree.path(spot), cause));
                tree.folders[spot.0].stamp = NO_STAMP;
                tree.entries_mut(spot.0).remove(spot.1);
            }
        }
    }

    fn take_ids_from_git(&self, tree: &mut Tree) -> io::Result<()> {
        let spots = tree.unread();
        let bytes: u64 = spots.iter().map(|spot| tree.size(*spot)).sum();
        let is_news = |in_folder: &[Spot]| {
            tree.known_unsaved(in_folder)
                .iter()
                .any(|(_, is_known)| !is_known)
        };
        let has_news = || spots.chunk_by(|a, b| a.0 == b.0).any(is_news);
        let is_worth_it = (spots.len() >= FEW_FILES || bytes >= FEW_BYTES) && has_news();
        if !is_worth_it || !paths::exists(&self.root.join(".git")) {
            return Ok(());
        }

        let unchanged =
            held::Unchanged::of(&project::git::Repo::new(&self.root, &self.machine.user))?;
        let with_id = |spot: Spot| Some((spot, unchanged.id(paths::bytes(&tree.path(spot)))?));
        let mut offered = Vec::with_capacity(spots.len());
        offered.extend(spots.into_iter().filter_map(with_id));
        drop(unchanged);

        // A filter, or a change of line ends, also changes the size.
        let sizes = held::sizes(&self.held_repo()?, offered.iter().map(|(_, id)| *id))?;
        for ((spot, id), size) in offered.into_iter().zip(sizes) {
            if let State::File(file) = &mut tree.entries_mut(spot.0)[spot.1].state
                && size == Some(file.size)
            {
                file.id = Some(id);
            }
        }
        Ok(())
    }

    fn save_files(&self, tree: &mut Tree, room: &Room) {
        let mut spots = tree.known_unsaved(&tree.unread());
        spots.sort_by_key(|(spot, has_failed)| (*has_failed, tree.size(*spot)));

        let (contents, retries_end) = (self.contents(), room.elapsed() + TIME_FOR_RETRIES);
        let save = |(spot, has_failed): &(Spot, bool)| {
            if *has_failed && (room.elapsed() > retries_end || !room.fits(tree.size(*spot))) {
                return Err(Unsaved::NoTime);
            }
            contents.save(&tree.root.join(tree.path(*spot)), room)
        };
        let results = parallel::map(&spots, parallel::cores().min(spots.len() / 16), save);

        for ((spot, has_failed), result) in spots.into_iter().zip(results) {
            match result {
                Ok(file) => tree.entries_mut(spot.0)[spot.1].state = State::File(file),
                Err(Unsaved::Failed(error)) if platform::files::is_absent(&error) => {}
                Err(cause) if !has_failed => tree.unsaved.push((tree.path(spot), cause)),
                Err(_) => {}
            }
        }
    }

    fn update_index(&self, tree: Tree) -> io::Result<()> {
        let mut encoded = Vec::new();
        for walked in tree.folders {
            let entries = match (&walked.found, walked.old) {
                (Found::Same, Some(old)) => std::borrow::Cow::Borrowed(old.entries),
                (Found::Entries(entries), _) => index::encode(entries)?.into(),
                _ => index::encode(&[])?.into(),
            };
            let is_skipped = matches!(walked.found, Found::Cache | Found::Unreadable(_));
            encoded.push((walked.path, walked.stamp, is_skipped, entries));
        }

        let folders: Vec<Folder> = encoded
            .iter()
            .map(|(path, stamp, is_skipped, entries)| Folder {
                path: paths::bytes(path),
                stamp: *stamp,
                is_skipped: *is_skipped,
                entries,
            })
            .collect();
        self.write_index(&folders)
    }
}

impl<'a> Tree<'a> {
    fn entries(&self, folder: usize) -> &[Entry<'a>] {
        match &self.folders[folder].found {
            Found::Entries(entries) => entries,
            _ => &[],
        }
    }

    fn entries_mut(&mut self, folder: usize) -> &mut Vec<Entry<'a>> {
        match &mut self.folders[folder].found {
            Found::Entries(entries) => entries,
            _ => unreachable!("a spot is always in a folder that differs"),
        }
    }

    fn old_entries(&self, folder: usize) -> Option<Vec<Entry<'a>>> {
        self.folders[folder].old?.entries()
    }

    fn path(&self, Spot(folder, entry): Spot) -> PathBuf {
        self.folders[folder]
            .path
            .join(paths::from_bytes(&self.entries(folder)[entry].name))
    }

    fn size(&self, Spot(folder, entry): Spot) -> u64 {
        match &self.entries(folder)[entry].state {
            State::File(file) => file.size,
            _ => 0,
        }
    }

    /// The wanted entries of the folders that differ, in order.
    fn spots(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Spot> {
        let mut spots = Vec::new();
        for folder in 0..self.folders.len() {
            let entries = self.entries(folder).iter().enumerate();
            spots.extend(
                entries
                    .filter(|(_, entry)| is_wanted(entry))
                    .map(|(at, _)| Spot(folder, at)),
            );
        }
        spots
    }

    fn unread(&self) -> Vec<Spot> {
        self.spots(|entry| entry.is_unsaved())
    }

    /// Each spot, and whether the index has its name.
    fn known_names(&self, spots: &[Spot]) -> Vec<(Spot, bool)> {
        self.with_old(spots, |_| true)
    }

    /// Each spot, and whether the index has it as not saved.
    fn known_unsaved(&self, spots: &[Spot]) -> Vec<(Spot, bool)> {
        self.with_old(spots, |entry| entry.is_unsaved())
    }

    fn with_old(&self, spots: &[Spot], test: impl Fn(&Entry) -> bool) -> Vec<(Spot, bool)> {
        let mut answers = Vec::with_capacity(spots.len());
        for in_folder in spots.chunk_by(|a, b| a.0 == b.0) {
            let old = self.old_entries(in_folder[0].0).unwrap_or_default();
            for spot in in_folder {
                answers.push((
                    *spot,
                    named(&old, &self.entries(spot.0)[spot.1].name).is_some_and(&test),
                ));
            }
        }
        answers
    }

    /// Once they are pruned here too, the files that relied on them would have no copy.
    fn has_lost_git_objects(&self, index: &Index) -> bool {
        let is_in_git = |walked: &Walked| {
            walked.path.as_os_str().is_empty() || walked.path.iter().any(|part| part == ".git")
        };
        let mut changes = Vec::new();
        for folder in (0..self.folders.len()).filter(|folder| is_in_git(&self.folders[*folder])) {
            self.changes_in(folder, index, &mut changes);
        }
        changes
            .iter()
            .any(|change| change.before == Some(State::GitObject))
    }

    /// Has these files read again.
    fn forget_ids(&mut self, is_doubtful: impl Fn(&FileState) -> bool) {
        for folder in 0..self.folders.len() {
            if let (Found::Same, Some(old)) =
                (&self.folders[folder].found, self.old_entries(folder))
            {
                self.folders[folder].found = Found::Entries(old);
            }
        }
        for spot in
            self.spots(|entry| matches!(&entry.state, State::File(file) if is_doubtful(file)))
        {
            if let State::File(file) = &mut self.entries_mut(spot.0)[spot.1].state {
                file.id = None;
            }
        }
    }

    fn changes(&self, index: &Index) -> Vec<Change> {
        let mut changes = Vec::new();
        for folder in 0..self.folders.len() {
            self.changes_in(folder, index, &mut changes);
        }
        changes
    }

    fn changes_in(&self, folder: usize, index: &Index, changes: &mut Vec<Change>) {
        let Found::Entries(new) = &self.folders[folder].found else {
            return;
        };
        let Some(old) = self.old_entries(folder) else {
            return;
        };

        let added = new
            .iter()
            .filter(|entry| named(&old, &entry.name).is_none());
        for name in old.iter().chain(added).map(|entry| &entry.name) {
            let state_in =
                |entries: &[Entry]| named(entries, name).map(|entry| entry.state.clone());
            let (before, after) = (state_in(&old), state_in(new));
            if is_same(&before, &after) {
                continue;
            }

            let path = self.folders[folder].path.join(paths::from_bytes(name));
            if !matches!(after, Some(State::Folder { .. })) {
                add_deleted_below(&path, index, changes);
            }
            changes.push(Change::new(path, before, after));
        }
    }

    /// Whether the index differs only in a few stamps, so that reading those again costs less than writing it.
    fn is_near_enough(&self, index: &Index) -> bool {
        const FEW_STAMPS: u64 = 16;
        let mut cost = 0;
        for (folder, walked) in self.folders.iter().enumerate() {
            let Some(known) = index.0.get(paths::bytes(&walked.path)) else {
                return false;
            };
            cost += u64::from(known.stamp != walked.stamp);

            match (&walked.found, known.is_skipped) {
                (Found::Same, false) | (Found::Cache | Found::Unreadable(_), true) => {}
                (Found::Entries(new), false)
                    if let Some(old) = self.old_entries(folder)
                        && old.len() == new.len() =>
                {
                    for (at, (old, new)) in old
                        .iter()
                        .zip(new)
                        .enumerate()
                        .filter(|(_, (old, new))| old != new)
                    {
                        if (&old.name, &old.state) != (&new.name, &new.state) {
                            return false;
                        }
                        cost += 1 + self.size(Spot(folder, at)) / (16 << 10);
                    }
                }
                _ => return false,
            }
        }
        self.folders.len() == index.0.len() && cost <= FEW_STAMPS
    }

    fn take_unsaved(&mut self, index: &Index) -> Vec<(PathBuf, Unsaved)> {
        for walked in &self.folders {
            let was_skipped = index
                .0
                .get(paths::bytes(&walked.path))
                .is_some_and(|old| old.is_skipped);
            if let Found::Unreadable(error) = &walked.found
                && !was_skipped
            {
                self.unsaved
                    .push((walked.path.clone(), io::Error::from(error.kind()).into()));
            }
        }
        std::mem::take(&mut self.unsaved)
    }
}

fn named<'e, 'a>(sorted: &'e [Entry<'a>], name: &[u8]) -> Option<&'e Entry<'a>> {
    sorted
        .binary_search_by(|entry| (*entry.name).cmp(name))
        .ok()
        .map(|at| &sorted[at])
}

/// Adds all that the index has below a path, as deleted.
fn add_deleted_below(top: &Path, index: &Index, changes: &mut Vec<Change>) {
    let mut pending = vec![top.to_path_buf()];
    while let Some(folder) = pending.pop() {
        let entries = index.0.get(paths::bytes(&folder)).and_then(Folder::entries);
        for entry in entries.into_iter().flatten() {
            let path = folder.join(paths::from_bytes(&entry.name));
            if matches!(entry.state, State::Folder { .. }) {
                pending.push(path.clone());
            }
            changes.push(Change::new(path, Some(entry.state), None));
        }
    }
}
