//! Keeps checkpoints within their age and size. They share the size with snapshots, and give way to them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use platform::{files, paths, status};
use project::Machine;
use store::config::Undo;

use super::index::Index;
use super::ledger::Ledger;
use super::record::Record;
use super::room::on_disk;
use super::state::{Id, State};
use super::{Checkpoints, held};
use crate::Snapshots;

/// How many bytes all checkpoints together may take.
fn allowance(machine: &Machine, limits: &Undo) -> u64 {
    let total = limits.total_megabytes.saturating_mul(1_000_000);
    let snapshots: u64 = Snapshots::of(machine)
        .list()
        .iter()
        .map(|header| header.bytes)
        .sum();
    // Snapshots share content, which this sum does not show.
    total - snapshots.min(total / 2)
}

fn used_bytes(machine: &Machine) -> u64 {
    Ledger::all(machine)
        .iter()
        .map(|(_, ledger)| ledger.bytes)
        .sum()
}

/// How many more bytes may be stored. It is never more than half of what the disk has left.
pub(super) fn free_bytes(machine: &Machine, limits: &Undo) -> u64 {
    let on_disk = status::free_bytes(&machine.guard_dir()).unwrap_or(u64::MAX);
    allowance(machine, limits)
        .saturating_sub(used_bytes(machine))
        .min(on_disk / 2)
}

/// Removes what is too old, and then the oldest turns of any project until a third of the room is free. It is
/// quick if there is nothing to do.
pub fn prune(machine: &Machine, limits: &Undo) -> io::Result<()> {
    let days = limits.keep_days.clamp(1, 100_000) as i64;
    let expiry = Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
    let mut projects = Vec::new();
    for (dir, ledger) in Ledger::all(machine) {
        let project = Checkpoints {
            machine,
            root: ledger.root.0,
            dir,
        };
        if ledger.used < expiry {
            project.remove()?;
        } else {
            project.drop_records_before(expiry)?;
            projects.push((ledger.used, project));
        }
    }

    let allowance = allowance(machine, limits);
    if used_bytes(machine) <= allowance / 5 * 4 {
        return Ok(());
    }
    projects.sort_by_key(|(used, _)| *used);
    let projects: Vec<Checkpoints> = projects.into_iter().map(|(_, project)| project).collect();
    make_room(&projects, || used_bytes(machine) <= allowance / 3 * 2)
}

/// `projects` end with the one in use. That and the latest turn stay, whatever they take.
fn make_room(projects: &[Checkpoints], is_enough: impl Fn() -> bool) -> io::Result<()> {
    let mut records = Vec::new();
    for project in projects {
        records.extend(project.records()?);
    }
    let latest_turn = records
        .iter()
        .filter_map(Record::turn)
        .map(|turn| turn.time)
        .max();
    let mut times: Vec<Timestamp> = records.iter().map(Record::start).collect();
    times.retain(|time| latest_turn.is_none_or(|latest| *time <= latest));
    times.sort();
    times.dedup();

    // Each round goes through all content, so it takes a quarter of what is left.
    let mut left = &times[..];
    while left.len() > 1 && !is_enough() {
        left = &left[left.len().div_ceil(4)..];
        for project in projects {
            project.drop_records_before(left[0])?;
        }
    }

    for project in &projects[..projects.len().saturating_sub(1)] {
        if !is_enough() {
            project.remove()?;
        }
    }
    Ok(())
}

impl Record {
    /// A turn is pruned as a whole, since half of one could not be undone rightly.
    fn start(&self) -> Timestamp {
        self.turn().map_or(self.time, |turn| turn.time)
    }
}

/// The content that something still refers to.
#[derive(Default)]
struct Needed {
    files: HashSet<(Id, u64)>,
    git_objects: HashSet<PathBuf>,
}

impl Checkpoints<'_> {
    fn remove(&self) -> io::Result<()> {
        let _lock = self.lock()?;
        fs::remove_dir_all(&self.dir)
    }

    fn drop_records_before(&self, time: Timestamp) -> io::Result<()> {
        let (old, kept): (Vec<Record>, Vec<Record>) = self
            .records()?
            .into_iter()
            .partition(|record| record.start() < time);
        if old.is_empty() {
            return Ok(());
        }

        let _lock = self.lock()?;
        // A record may need the git objects that a later one says were deleted, so none goes before an earlier one.
        let first_kept = kept.first().map_or(Timestamp::MAX, |record| record.time);
        for record in &old {
            let changes = self.changes_of(record).unwrap_or_default();
            if record.time < first_kept
                || !changes
                    .iter()
                    .any(|change| change.before == Some(State::GitObject))
            {
                fs::remove_file(self.record_path(record))?;
            }
        }
        self.sweep()
    }

    /// Removes the content that nothing needs, and counts what is left. Needs the lock.
    fn sweep(&self) -> io::Result<()> {
        let mut ledger = self.ledger()?;
        let needed = self.needed(&ledger)?;
        let contents = self.contents();
        let mut objects = HashSet::new();
        for (id, size) in needed.files.into_iter().filter(|(id, _)| contents.has(*id)) {
            objects.extend(contents.pieces(id, size)?);
            objects.insert(id);
        }

        let is_needed = |path: &Path| {
            Id::parse(paths::name(path).as_bytes()).is_some_and(|id| objects.contains(&id))
        };
        ledger.bytes = keep_only(contents.dir(), is_needed)?;
        ledger.bytes += keep_only(&self.dir.join("records"), |path| path.extension().is_some())?;
        for shard in fs::read_dir(self.held_objects()).into_iter().flatten() {
            ledger.bytes += keep_only(&shard?.path(), |path| needed.git_objects.contains(path))?;
        }
        self.write_ledger(&ledger)
    }

    fn needed(&self, ledger: &Ledger) -> io::Result<Needed> {
        let (mut needed, objects) = (Needed::default(), self.held_objects());
        let mut add = |path: &dyn Fn() -> PathBuf, state: &State| match state {
            State::File(file) => needed.files.extend(file.id.map(|id| (id, file.size))),
            State::GitObject => _ = needed.git_objects.insert(held::kept_at(&objects, &path())),
            _ => {}
        };

        let index = self.read_index()?;
        for folder in Index::parse(&index).0.values() {
            for entry in folder.entries().unwrap_or_default() {
                add(
                    &|| paths::from_bytes(folder.path).join(paths::from_bytes(&entry.name)),
                    &entry.state,
                );
            }
        }
        for (path, state) in &ledger.recent {
            if let Some(state) = state {
                add(&|| path.0.clone(), state);
            }
        }
        // A record that is damaged cannot be undone, and so needs nothing.
        for record in self.records()? {
            for change in self.changes_of(&record).unwrap_or_default() {
                for state in change.before.iter().chain(&change.after) {
                    add(&|| change.path.0.clone(), state);
                }
            }
        }
        Ok(needed)
    }
}

/// Returns how much of the disk the files that stay take. One that a repository shares takes none.
fn keep_only(folder: &Path, is_needed: impl Fn(&Path) -> bool) -> io::Result<u64> {
    let listing = match fs::read_dir(folder) {
        Err(error) if files::is_absent(&error) => return Ok(0),
        listing => listing?,
    };

    let mut bytes = 0;
    for entry in listing {
        let entry = entry?;
        let metadata = entry.metadata()?;
        if !is_needed(&entry.path()) {
            fs::remove_file(entry.path())?;
        } else if !files::is_shared(&metadata) {
            bytes += on_disk(metadata.len());
        }
    }
    Ok(bytes)
}
