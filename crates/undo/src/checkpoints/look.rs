//! One look, at single paths or at the whole tree, and the records that come of it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};
use platform::{files, paths, status};
use store::config::Undo;

use super::calls::OpenCall;
use super::contents::state_of;
use super::ledger::Ledger;
use super::record::Record;
use super::room::{Room, Unsaved, on_disk};
use super::state::{Change, State, is_same};
use super::tree::TreeLook;
use super::{Author, Checkpoints, Scope, VERSION, databases, git_folder, held, prune};
use crate::SavedPath;

/// With more single paths than this to remember, a look takes in the tree, and forgets them.
const MOST_RECENT: usize = 256;
/// How long a tree that was too large is left alone.
const PAUSE: SignedDuration = SignedDuration::from_hours(24);

/// What a look has to tell.
#[derive(Default)]
pub struct Seen {
    /// Work that a call took away with no question, as absolute paths.
    pub losses: Vec<PathBuf>,
    /// Whole sentences on what undo does not cover. Each is given once.
    pub warnings: Vec<String>,
    /// Whether the call that has ended changed anything.
    pub has_changed: bool,
    /// Whether this is the first look at the tree.
    pub is_first: bool,
    /// Whether something was left out for lack of room.
    pub is_full: bool,
}

pub struct Look<'a> {
    checkpoints: &'a Checkpoints<'a>,
    pub ledger: Ledger,
    /// The call that [`Seen::has_changed`] is about.
    pub subject: Option<String>,
    room: Rc<Room>,
    seen: Seen,
}

impl<'a> Look<'a> {
    /// Needs the lock.
    pub fn new(checkpoints: &'a Checkpoints<'a>, limits: Option<&Undo>) -> io::Result<Self> {
        let room = match limits {
            Some(limits) => Room::new(limits, prune::free_bytes(checkpoints.machine, limits)),
            None => Room::unlimited(),
        };
        Ok(Self {
            checkpoints,
            ledger: checkpoints.ledger()?,
            subject: None,
            room: Rc::new(room),
            seen: Seen::default(),
        })
    }

    /// False where the project is the home folder or above it, or has lately been too large.
    pub fn covers_tree(&self) -> bool {
        let Checkpoints { machine, root, .. } = self.checkpoints;
        let is_paused = self
            .ledger
            .too_large
            .is_some_and(|time| Timestamp::now() < time + PAUSE);
        !is_paused
            && !paths::is_within(machine.real_home(), root)
            && !paths::is_within(root, &machine.guard_dir())
    }

    /// Looks at the watched paths and at `more`, and with a wide scope at the tree. `ending` is the id of a call
    /// that has just ended.
    pub fn run(
        &mut self,
        scope: Scope,
        more: &[SavedPath],
        ending: Option<&str>,
    ) -> io::Result<()> {
        let has_index = self.checkpoints.has_index();
        let is_wide =
            scope != Scope::Named || (has_index && self.ledger.recent.len() > MOST_RECENT);
        if is_wide && self.covers_tree() {
            let (checkpoints, room) = (self.checkpoints, Rc::clone(&self.room));
            let looked =
                checkpoints.look_at_tree(&room, |tree| self.record_all(Some(tree), more, ending));
            if looked?.is_some() {
                self.seen.is_first = !has_index;
                return Ok(());
            }
            self.ledger.too_large = Some(Timestamp::now());
        }

        if scope != Scope::Named {
            let project = self.checkpoints.machine.display(&self.checkpoints.root);
            self.warn(format!(
                "The folder {project} is too wide to keep a copy of, so undo covers only the files that a call \
                 is foreseen to change. Start the agent in the project's own folder to cover everything."
            ));
        }
        self.record_all(None, more, ending)
    }

    /// Writes the ledger.
    pub fn finish(mut self) -> io::Result<Seen> {
        self.ledger.bytes += self.room.used();
        self.ledger.next_time();
        self.checkpoints.write_ledger(&self.ledger)?;
        Ok(self.seen)
    }

    fn record_all(
        &mut self,
        tree: Option<TreeLook>,
        more: &[SavedPath],
        ending: Option<&str>,
    ) -> io::Result<()> {
        let is_wide = tree.is_some();
        let TreeLook {
            mut changes,
            mut unsaved,
        } = tree.unwrap_or_default();
        let mut recent: BTreeMap<PathBuf, Option<State>> = self
            .ledger
            .recent
            .drain(..)
            .map(|(path, state)| (path.0, state))
            .collect();

        // For these, the index is out of date.
        changes.retain(|change| !recent.contains_key(&change.path.0));
        let watched = self
            .ledger
            .open
            .iter()
            .flat_map(|open| &open.watched)
            .chain(more);
        let watched: BTreeSet<PathBuf> = watched.map(|path| path.0.clone()).collect();
        let others = recent
            .keys()
            .filter(|path| is_wide && !watched.contains(*path))
            .cloned()
            .collect::<Vec<PathBuf>>();
        for path in watched.iter().chain(&others) {
            let now = match self.checkpoints.save_path(path, &self.room, &mut unsaved) {
                Ok(now) => now,
                Err(error) => {
                    unsaved.push((path.clone(), error.into()));
                    continue;
                }
            };
            if let Some(before) = recent.insert(path.clone(), now.clone())
                && !is_same(&before, &now)
            {
                changes.push(Change::new(path.clone(), before, now));
            }
        }

        if is_wide || !self.checkpoints.has_index() {
            recent.retain(|path, _| watched.contains(path));
        }
        self.ledger.recent = recent
            .into_iter()
            .map(|(path, state)| (SavedPath(path), state))
            .collect();
        self.warn_of(unsaved);
        self.checkpoints
            .add_database_companions(&mut changes, &self.room);
        self.record(changes, ending)
    }

    /// Writes one record for each author.
    fn record(&mut self, changes: Vec<Change>, ending: Option<&str>) -> io::Result<()> {
        let open = self.ledger.open.clone();
        let ended = open
            .iter()
            .position(|call| Some(call.id.as_str()) == ending);
        let mut by_call: BTreeMap<Option<usize>, Vec<Change>> = BTreeMap::new();
        for change in changes {
            // A journal is of no use in another record than its database.
            let path = &change.path.0;
            let database = databases::database_of(path)
                .filter(|_| !open.iter().any(|call| call.watches(path)));
            let author = database
                .and_then(|database| self.author_of(&database, ended))
                .or_else(|| self.author_of(path, ended));
            by_call.entry(author).or_default().push(change);
        }

        // An undo is on record even if it had nothing to change, so that the next one goes further back.
        if ended.is_some_and(|at| !matches!(open[at].author, Author::Call { .. })) {
            by_call.entry(ended).or_default();
        }

        for (at, mut changes) in by_call {
            let call: Option<&OpenCall> = at.map(|at| &open[at]);
            if let Some(call) = call {
                self.checkpoints.mark_losses(call, &mut changes);
            }
            let lost = changes.iter().filter(|change| change.is_loss);
            let losses: Vec<PathBuf> = lost
                .map(|change| self.checkpoints.root.join(&change.path.0))
                .collect();

            let record = Record {
                version: VERSION,
                time: self.ledger.next_time(),
                author: call.map_or(Author::Outside, |call| call.author.clone()),
                is_unfinished: call.is_some_and(|call| at != ended || call.may_have_waited()),
                changes: changes.len(),
                losses: losses.len(),
            };
            self.ledger.bytes += on_disk(self.checkpoints.write_record(&record, &changes)?);
            self.seen.losses.extend(losses);
            self.seen.has_changed |=
                call.is_some_and(|call| Some(&call.id) == self.subject.as_ref());
        }
        Ok(())
    }

    /// The position of the open call that has changed a path, or `None` if no call has.
    fn author_of(&self, path: &Path, ended: Option<usize>) -> Option<usize> {
        let (open, root) = (&self.ledger.open, &self.checkpoints.root);
        let is_running = |at: &usize| Some(*at) == ended || open[*at].may_have_made(root, path);
        let is_wide = |at: &usize| open[*at].scope != Scope::Named && open[*at].may_reach(path);

        let latest_first = || (0..open.len()).rev();
        latest_first()
            .find(|at| open[*at].watches(path) && is_running(at))
            .or(ended.filter(is_wide))
            .or_else(|| latest_first().find(|at| is_wide(at) && is_running(at)))
    }

    fn warn_of(&mut self, unsaved: Vec<(PathBuf, Unsaved)>) {
        let mut by_cause: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for (path, cause) in unsaved {
            self.seen.is_full |= matches!(cause, Unsaved::NoRoom);
            let path = git_folder::part_of(&path).map_or(path, |(git, _)| git);
            by_cause
                .entry(cause.to_string())
                .or_default()
                .push(self.checkpoints.root.join(path));
        }

        for (cause, mut paths) in by_cause {
            paths.dedup();
            let names = self.checkpoints.machine.name_files(&paths);
            self.warn(format!("Undo does not cover {names}, because {cause}."));
        }
    }

    fn warn(&mut self, warning: String) {
        if self.ledger.tell(&warning) {
            self.seen.warnings.push(warning);
        }
    }
}

impl Checkpoints<'_> {
    /// What is at a stored path, without a file's id. Below a link there is nothing, as for a look at the tree.
    pub(super) fn state_at(&self, path: &Path) -> io::Result<Option<State>> {
        let place = self.root.join(path);
        let status = match status::of(&place) {
            Err(error) if files::is_absent(&error) => return Ok(None),
            status => status?,
        };
        if paths::resolve_entry(&place) != place {
            return Ok(None);
        }

        let name = paths::name(path).as_bytes();
        if git_folder::is_object(name) && path.parent().is_some_and(git_folder::holds_objects) {
            return Ok(Some(State::GitObject));
        }
        state_of(&status, || place)
    }

    /// Like [`Self::state_at`], with the content saved if it can be.
    pub(super) fn save_path(
        &self,
        path: &Path,
        room: &Room,
        unsaved: &mut Vec<(PathBuf, Unsaved)>,
    ) -> io::Result<Option<State>> {
        let (place, mut state) = (self.root.join(path), self.state_at(path)?);
        let saved = match &mut state {
            Some(State::File(file)) => self
                .contents()
                .save(&place, room)
                .map(|saved| *file = saved),
            Some(State::GitObject) => held::keep(&self.held_objects(), &place, room),
            _ => Ok(()),
        };
        if let Err(cause) = saved {
            unsaved.push((path.to_path_buf(), cause));
        }
        Ok(state)
    }

    /// A database and its journal only make sense together, so a change to one is a record of both.
    fn add_database_companions(&self, changes: &mut Vec<Change>, room: &Room) {
        let changed: BTreeSet<&Path> = changes
            .iter()
            .map(|change| change.path.0.as_path())
            .collect();
        let mut missing = BTreeSet::new();
        for path in &changed {
            let companions = databases::database_files(&self.root, path);
            missing.extend(
                companions
                    .into_iter()
                    .filter(|companion| !changed.contains(companion.as_path())),
            );
        }

        for path in missing {
            if let Ok(state) = self.save_path(&path, room, &mut Vec::new()) {
                changes.push(Change::new(path, state.clone(), state));
            }
        }
    }
}
