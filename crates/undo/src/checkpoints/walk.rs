//! Goes through the tree on all cores, and finds the folders that differ from the index.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use platform::status::{self, Kind, Status};
use platform::{files, parallel, paths};
use project::regenerable;

use super::contents::state_of;
use super::git_folder;
use super::index::{Entry, Folder, Index, NO_STAMP};
use super::room::Room;
use super::state::State;
use crate::save::companions::JOURNAL_INDEX;

/// A larger tree is no project.
const MOST_ENTRIES: usize = 1_000_000;

/// One folder, as it is now.
pub struct Walked<'a> {
    /// As it is stored.
    pub path: PathBuf,
    pub stamp: u64,
    /// Its entries in the index. `None` if it was not looked into, so that nothing in it counts as a change.
    pub old: Option<Folder<'a>>,
    pub found: Found<'a>,
}

pub enum Found<'a> {
    /// Just what the index has.
    Same,
    /// A file that has to be read has no id yet.
    Entries(Vec<Entry<'a>>),
    Cache,
    Unreadable(io::Error),
}

struct Job<'a> {
    path: PathBuf,
    stamp: u64,
    old: Option<Folder<'a>>,
}

pub struct Walk<'a> {
    root: &'a Path,
    index: &'a Index<'a>,
    /// In nanoseconds since 1970.
    started: i64,
}

/// The entries of a folder that was not there.
const NEW_FOLDER: Folder = Folder {
    path: b"",
    stamp: NO_STAMP,
    is_skipped: false,
    entries: &[0],
};

impl<'a> Walk<'a> {
    pub fn new(root: &'a Path, index: &'a Index<'a>) -> Self {
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        Self {
            root,
            index,
            started: now.as_nanos() as i64,
        }
    }

    /// Every folder at or below these stored paths. `None` if there is too much to go through.
    pub fn run(&self, tops: Vec<PathBuf>, room: &Room) -> Option<Vec<Walked<'a>>> {
        let top_job = |path: PathBuf| Job {
            stamp: status::of(&self.root.join(&path))
                .map_or(NO_STAMP, |status| self.stamp(&status)),
            old: self.known(&path),
            path,
        };
        let mut level: Vec<Job> = tops.into_iter().map(top_job).collect();

        let cores = parallel::cores();
        let (mut walked, mut entries) = (Vec::new(), 0);
        while !level.is_empty() {
            // A thread costs as much as a few dozen files.
            let work: usize = level
                .iter()
                .map(|job| job.old.map_or(1024, |old| old.entries.len()))
                .sum();
            let results = parallel::map(&level, cores.min(work / 4096), |job| {
                room.check_time().ok().map(|()| self.visit(job))
            });

            let mut next = Vec::new();
            for (job, result) in level.into_iter().zip(results) {
                let (found, below, count) = result?;
                entries += count;
                next.extend(below);
                walked.push(Walked {
                    path: job.path,
                    stamp: job.stamp,
                    old: job.old,
                    found,
                });
            }
            if entries > MOST_ENTRIES {
                return None;
            }
            level = next;
        }
        Some(walked)
    }

    fn known(&self, path: &Path) -> Option<Folder<'a>> {
        self.index
            .0
            .get(paths::bytes(path))
            .copied()
            .filter(|folder| !folder.is_skipped)
    }

    /// A clock ticks only so often, so what has just changed may change again under the same time.
    fn stamp(&self, status: &Status) -> u64 {
        const SECOND: i64 = 1_000_000_000;
        let tick = if status.changed % SECOND == 0 {
            2 * SECOND
        } else {
            SECOND / 50
        };
        if (self.started - tick..self.started + 60 * SECOND).contains(&status.changed) {
            return NO_STAMP;
        }

        let parts = [
            status.modified as u64,
            status.changed as u64,
            status.size,
            status.number,
            status.mode.into(),
        ];
        let mixed = parts.iter().fold(0, |mixed: u64, part| {
            (mixed.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        mixed | 1
    }

    /// What is in one folder, the folders below it, and how many entries it has.
    fn visit(&self, job: &Job<'a>) -> (Found<'a>, Vec<Job<'a>>, usize) {
        let mut below = Vec::new();
        let old = job.old.and_then(|old| old.entries());
        let found = match self.entries(job, old.as_deref(), &mut below) {
            Ok(Some(entries)) => entries,
            Ok(None) => return (Found::Cache, Vec::new(), 0),
            Err(error) if files::is_absent(&error) => Vec::new(),
            Err(error) => return (Found::Unreadable(error), Vec::new(), 0),
        };

        let count = found.len();
        if old.is_some_and(|old| old == found) && !found.iter().any(Entry::is_unsaved) {
            (Found::Same, below, count)
        } else {
            (Found::Entries(found), below, count)
        }
    }

    /// `None` for a cache.
    fn entries(
        &self,
        job: &Job<'a>,
        old: Option<&[Entry<'a>]>,
        below: &mut Vec<Job<'a>>,
    ) -> io::Result<Option<Vec<Entry<'a>>>> {
        let place = self.root.join(&job.path);
        let is_in_git = job.path.iter().any(|part| part == ".git");
        let holds_objects = is_in_git && git_folder::holds_objects(&job.path);

        let has_same_names =
            job.stamp != NO_STAMP && job.old.is_some_and(|old| old.stamp == job.stamp);
        let names: Vec<Cow<[u8]>> = match old {
            Some(old) if has_same_names => old.iter().map(|entry| entry.name.clone()).collect(),
            _ => {
                let mut names = list(&place)?;
                let is_marker = |name: &Cow<[u8]>| {
                    regenerable::CACHE_MARKERS
                        .iter()
                        .any(|marker| marker.as_bytes() == &**name)
                };
                if job.path != Path::new("") && names.iter().any(is_marker) {
                    return Ok(None);
                }
                names.retain(|name| !is_left_out(&place, name));
                names.retain(|name| !(is_in_git && git_folder::is_passing(name)));
                names
            }
        };

        let folder = status::Folder::open(&place)?;
        let mut earlier = old.unwrap_or_default().iter().peekable();
        let mut entries = Vec::with_capacity(names.len());
        for name in names {
            while earlier.next_if(|entry| entry.name < name).is_some() {}
            let before = earlier.next_if(|entry| entry.name == name);
            if holds_objects && git_folder::is_object(&name) {
                entries.push(Entry {
                    name,
                    stamp: NO_STAMP,
                    state: State::GitObject,
                });
                continue;
            }

            let status = match folder.status(&paths::from_bytes(&name)) {
                Err(error) if files::is_absent(&error) => continue,
                status => status?,
            };
            if status.kind == Kind::Folder {
                below.push(self.job_below(job, &name, &status, before));
            }
            entries.extend(self.entry(&place, name, &status, before)?);
        }
        Ok(Some(entries))
    }

    fn entry(
        &self,
        place: &Path,
        name: Cow<'a, [u8]>,
        status: &Status,
        before: Option<&Entry>,
    ) -> io::Result<Option<Entry<'a>>> {
        let stamp = if status.kind == Kind::Folder {
            NO_STAMP
        } else {
            self.stamp(status)
        };
        let state = match before {
            Some(before) if stamp != NO_STAMP && before.stamp == stamp => {
                Some(before.state.clone())
            }
            _ => state_of(status, || place.join(paths::from_bytes(&name)))?,
        };
        Ok(state.map(|state| Entry { name, stamp, state }))
    }

    fn job_below(
        &self,
        above: &Job,
        name: &[u8],
        status: &Status,
        before: Option<&Entry>,
    ) -> Job<'a> {
        let path = above.path.join(paths::from_bytes(name));
        let old = match before.map(|entry| &entry.state) {
            Some(State::Folder { .. }) => self.known(&path),
            _ => above.old.map(|_| NEW_FOLDER),
        };
        Job {
            path,
            stamp: self.stamp(status),
            old,
        }
    }
}

/// Sorted.
fn list(folder: &Path) -> io::Result<Vec<Cow<'static, [u8]>>> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        names.push(Cow::Owned(entry?.file_name().into_encoded_bytes()));
    }
    names.sort_unstable();
    Ok(names)
}

/// Whether a name is one that only tools give, to what they make again.
fn is_left_out(folder: &Path, name: &[u8]) -> bool {
    let Ok(name) = str::from_utf8(name) else {
        return false;
    };
    let is_tools_own = name.starts_with('.') || name.contains('_');
    let is_cache = is_tools_own && regenerable::is_cache_folder(name) && folder.join(name).is_dir();
    is_cache || name == crate::scratch::NAME || name == ".DS_Store" || name.ends_with(JOURNAL_INDEX)
}
