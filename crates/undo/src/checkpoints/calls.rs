//! The start and end of a call, and whose a change is.

use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use platform::{paths, status};
use serde::{Deserialize, Serialize};
use store::config::Undo;

use super::ledger::Ledger;
use super::look::{Look, Seen};
use super::{Author, Checkpoints};
use crate::SavedPath;

/// A call that is not seen to end is taken to have run this long, which is how long agents wait for a command.
const USUAL_TIME: SignedDuration = SignedDuration::from_mins(2);
/// A call that ends sooner has left the user no time for edits.
const QUICK_TIME: SignedDuration = SignedDuration::from_secs(20);
/// After this long, it is forgotten.
const LONGEST_TIME: SignedDuration = SignedDuration::from_hours(12);
/// Of a folder that is named, this many entries are watched.
const MOST_NAMED: usize = 2000;

/// What a call may change.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Only the paths that it names, as a file tool does.
    Named,
    /// Anything in the project.
    Project,
    /// The same, and also after it has returned, until its turn ends.
    Background,
}

impl Scope {
    /// What a look has to take in for all of these.
    fn widest(scopes: impl IntoIterator<Item = Self>) -> Self {
        if scopes.into_iter().all(|scope| scope == Self::Named) {
            Self::Named
        } else {
            Self::Project
        }
    }
}

/// How it is known that a call is over.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// The agent says that it has run.
    Seen,
    /// The agent has moved on without a word on it, so it may have been refused.
    Unseen,
}

/// A call that is about to start. Its paths are resolved.
pub struct Call {
    /// The same for its start and its end.
    pub id: String,
    /// Whose changes its changes are.
    pub author: Author,
    /// How far the looks go.
    pub scope: Scope,
    /// What it is foreseen to write, delete or move, wherever that is.
    pub named: Vec<PathBuf>,
    /// What it is foreseen to delete or replace. The rules have judged that, so it is no surprise.
    pub judged: Vec<PathBuf>,
    /// Whether it waits for a yes, and so may never run.
    pub is_asked: bool,
    /// Whether `named` is all that it is foreseen to change.
    pub is_foreseen: bool,
}

impl Call {
    /// An undo or a redo, which no rule judges and nobody is asked about here.
    pub fn restoring(id: &str, author: Author, scope: Scope, named: Vec<PathBuf>) -> Self {
        Self {
            id: id.to_owned(),
            author,
            scope,
            named,
            judged: Vec::new(),
            is_asked: false,
            is_foreseen: false,
        }
    }
}

/// A [`Call`] in the ledger.
#[derive(Clone, Deserialize, Serialize)]
pub struct OpenCall {
    pub id: String,
    pub author: Author,
    pub scope: Scope,
    pub started: Timestamp,
    /// The paths that are looked at one by one, sorted.
    pub watched: Vec<SavedPath>,
    pub judged: Vec<SavedPath>,
    pub is_asked: bool,
    /// If its question may leave the user time for edits of their own, and all that it does is foreseen: where that is.
    pub reach: Option<Vec<SavedPath>>,
}

impl OpenCall {
    pub fn watches(&self, path: &Path) -> bool {
        self.watched
            .binary_search_by(|watched| watched.0.as_path().cmp(path))
            .is_ok()
    }

    pub fn has_judged(&self, path: &Path) -> bool {
        self.judged.iter().any(|judged| path.starts_with(&judged.0))
    }

    /// False for a change that the user must have made while its question was waiting.
    pub fn may_reach(&self, path: &Path) -> bool {
        let is_near = |named: &SavedPath| path.starts_with(&named.0) || named.0.starts_with(path);
        self.reach
            .as_ref()
            .is_none_or(|reach| reach.iter().any(is_near))
    }

    /// Whether it has taken so long that it may have been waiting for the user, who may have made changes too.
    pub fn may_have_waited(&self) -> bool {
        let is_wide_call =
            self.scope != Scope::Named && self.reach.is_none() && self.author.turn().is_some();
        is_wide_call && (self.is_asked || Timestamp::now() > self.started + QUICK_TIME)
    }

    /// Whether a change may be its doing, though it has not been seen to end.
    pub fn may_have_made(&self, root: &Path, path: &Path) -> bool {
        if self.is_asked {
            return self.has_judged(path);
        }
        // What is gone has left its time on the folder that it was in.
        let place = root.join(path);
        let changed = place
            .ancestors()
            .find_map(|place| status::of(place).ok())
            .map(|status| status.changed);
        self.scope == Scope::Background
            || changed
                .is_none_or(|time| i128::from(time) <= (self.started + USUAL_TIME).as_nanosecond())
    }
}

impl Checkpoints<'_> {
    /// Saves all that the call could destroy. With no limits, that takes whatever it takes.
    pub fn begin(&self, call: Call, limits: Option<&Undo>) -> io::Result<Seen> {
        let _lock = self.lock()?;
        let mut look = Look::new(self, limits)?;
        let stored = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| SavedPath(self.stored_path(path)))
                .collect()
        };
        let opened = OpenCall {
            watched: self.watched(&call, &look),
            judged: stored(&call.judged),
            id: call.id,
            author: call.author,
            scope: call.scope,
            started: Timestamp::now(),
            is_asked: call.is_asked,
            reach: (call.is_asked && call.is_foreseen).then(|| stored(&call.named)),
        };

        // Where no event ends a turn, the next one does.
        let is_over = |open: &OpenCall| match (open.author.turn(), opened.author.turn()) {
            (Some(old), Some(new)) => old.session == new.session && old.id != new.id,
            (old, _) => old.is_none(),
        };
        let running = look.ledger.open.iter().chain([&opened]);
        let scope = Scope::widest(running.map(|open| open.scope));
        look.run(scope, &opened.watched, None)?;

        let oldest = opened.started - LONGEST_TIME;
        look.ledger
            .open
            .retain(|open| !is_over(open) && open.id != opened.id && open.started > oldest);
        look.ledger.open.push(opened);
        look.finish()
    }

    /// Records what the call has changed. Does nothing for a call that is not open.
    pub fn end(&self, id: &str, end: End, limits: Option<&Undo>) -> io::Result<Seen> {
        let _lock = self.lock()?;
        let mut look = Look::new(self, limits)?;
        let Some(call) = look.ledger.open.iter().find(|open| open.id == id) else {
            return Ok(Seen::default());
        };

        let (scope, has_run) = (call.scope, end == End::Seen);

        look.subject = Some(id.to_owned());
        look.run(scope, &[], has_run.then_some(id))?;
        look.ledger
            .open
            .retain(|open| open.id != id || (has_run && scope == Scope::Background));
        for open in look.ledger.open.iter_mut().filter(|open| open.id == id) {
            open.is_asked = false;
        }
        look.finish()
    }

    /// Records what the conversation's calls have changed that were not seen to end, and closes them.
    pub fn end_turn(&self, session: &str, limits: &Undo) -> io::Result<Seen> {
        let is_own = |open: &OpenCall| {
            open.author
                .turn()
                .is_some_and(|turn| turn.session == session)
        };
        if !Ledger::read(&self.dir)?.is_some_and(|ledger| ledger.open.iter().any(is_own)) {
            return Ok(Seen::default());
        }

        let _lock = self.lock()?;
        let mut look = Look::new(self, Some(limits))?;
        let own = look.ledger.open.iter().filter(|open| is_own(open));
        let scope = Scope::widest(own.map(|open| open.scope));
        look.run(scope, &[], None)?;
        look.ledger.open.retain(|open| !is_own(open));
        look.finish()
    }

    /// Records all that has changed since the latest look.
    pub fn catch_up(&self, limits: &Undo) -> io::Result<()> {
        let _lock = self.lock()?;
        let mut look = Look::new(self, Some(limits))?;
        let scope = if self.has_index() {
            Scope::Project
        } else {
            Scope::Named
        };
        look.run(scope, &[], None)?;
        look.finish().map(drop)
    }

    /// The named paths that no look at the tree would see, with what is in them and the folders that they lack.
    fn watched(&self, call: &Call, look: &Look) -> Vec<SavedPath> {
        let is_covered = |path: &Path| {
            call.scope != Scope::Named && look.covers_tree() && path.starts_with(&self.root)
        };
        let mut watched = Vec::new();
        for path in call.named.iter().filter(|path| !is_covered(path)) {
            watched.push(path.clone());
            if !matches!(call.author, Author::Call { .. }) {
                continue;
            }

            watched.extend(
                path.ancestors()
                    .skip(1)
                    .take_while(|above| !paths::exists(above))
                    .map(Path::to_path_buf),
            );
            if call.judged.contains(path) && path.is_dir() && !path.is_symlink() {
                // What this misses is in the snapshot that its question came with.
                _ = paths::walk(path, |entry, _| {
                    if project::regenerable::is_cache_folder(paths::name(entry)) {
                        return paths::Visit::SkipFolder;
                    }
                    watched.push(entry.to_path_buf());
                    if watched.len() < MOST_NAMED {
                        paths::Visit::Continue
                    } else {
                        paths::Visit::Stop
                    }
                });
            }
        }

        let mut watched: Vec<PathBuf> = watched.iter().map(|path| self.stored_path(path)).collect();
        watched.sort();
        watched.dedup();
        watched.into_iter().map(SavedPath).collect()
    }
}
