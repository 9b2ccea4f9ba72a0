//! Carries a plan out. What it replaces is saved first, and each file is swapped in whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use platform::{files, paths};

use super::databases::database_of;
use super::held::{self, Blobs};
use super::ledger::Ledger;
use super::plan::{Plan, Step};
use super::state::{FileState, State, as_file, is_folder, is_same};
use super::{Call, End, Scope};
use crate::save::companions::{JOURNAL_INDEX, with_ending};
use crate::scratch::Scratch;

/// Where files go that are replaced while the store cannot take them. Git is told to ignore it.
const ASIDE: &str = ".handhold-replaced";

/// What came of a plan. One step that fails does not stop the others.
pub struct Applied {
    /// By absolute path.
    pub failures: Vec<(PathBuf, io::Error)>,
    /// Why it is not on record, so that no redo can take it back.
    pub unrecorded: Option<io::Error>,
    /// The folder that has the replaced files of which the store took no copy.
    pub set_aside: Option<PathBuf>,
}

impl Plan<'_> {
    /// After a kill, the same plan finishes the job.
    pub fn apply(&self, mut progress: impl FnMut()) -> Applied {
        let checkpoints = self.checkpoints;
        let steps: Vec<(&PathBuf, &Step)> =
            self.steps.iter().filter(|(_, step)| step.acts()).collect();
        let id = format!("undo {:x}", fastrand::u64(..));
        let saved = self.save_first(&id, &steps);
        let lock = checkpoints.lock();

        // A killed run may have left one beside a file that is done.
        let folders: BTreeSet<&Path> = self.steps.keys().filter_map(|path| path.parent()).collect();
        for folder in folders {
            Scratch::clear(&checkpoints.root.join(folder));
        }

        // A folder is emptied before it goes, and is there before it is filled.
        let (removals, others): (Vec<_>, Vec<_>) =
            steps.iter().partition(|(_, step)| step.wanted.is_none());
        let mut blobs = checkpoints.blobs();
        let (mut failures, mut set_aside) = (Vec::new(), None);
        for (path, step) in removals.into_iter().rev().chain(others) {
            let place = checkpoints.root.join(path);
            let result = is_saved(path, step, &saved).and_then(|is_saved| {
                if !is_saved {
                    self.put_aside(
                        path,
                        set_aside.get_or_insert_with(|| {
                            checkpoints.root.join(ASIDE).join(id.replace(' ', "-"))
                        }),
                    )?;
                }
                self.take_step(&place, step, &mut blobs)
            });
            failures.extend(result.err().map(|error| (place, error)));
            progress();
        }

        // A read-only folder could not have been filled.
        for (path, step) in steps.iter().rev() {
            let place = checkpoints.root.join(path);
            if let Some(State::Folder { mode }) = step.wanted
                && paths::resolve(&place) == place
                && place.is_dir()
            {
                failures.extend(
                    files::set_mode(&place, mode)
                        .err()
                        .map(|error| (place, error)),
                );
            }
        }

        // One that has failed stays open, so that it can be tried again. If it cannot be recorded, the same holds.
        drop(lock);
        let recorded = match saved {
            Ok(_) if failures.is_empty() => checkpoints.end(&id, End::Seen, None).map(drop),
            saved => saved.map(drop),
        };
        Applied {
            failures,
            unrecorded: recorded.err(),
            set_aside,
        }
    }

    /// Keeps what is at a stored path in a folder of the project.
    fn put_aside(&self, path: &Path, folder: &Path) -> io::Result<()> {
        let (place, kept) = (
            self.checkpoints.root.join(path),
            folder.join(path.strip_prefix("/").unwrap_or(path)),
        );
        files::create_private_dir(kept.parent().unwrap_or(folder))?;
        fs::write(folder.with_file_name(".gitignore"), "*\n")?;
        fs::hard_link(&place, &kept).or_else(|_| fs::copy(&place, &kept).map(drop))
    }

    /// How many times [`Self::apply`] reports progress.
    pub fn length(&self) -> usize {
        self.steps.values().filter(|step| step.acts()).count()
    }

    /// What each path holds, as it has been saved.
    fn save_first(
        &self,
        id: &str,
        steps: &[(&PathBuf, &Step)],
    ) -> io::Result<BTreeMap<PathBuf, Option<State>>> {
        let named = steps
            .iter()
            .map(|(path, _)| self.checkpoints.root.join(path))
            .collect();
        let call = Call::restoring(id, self.author.clone(), Scope::Named, named);
        self.checkpoints.begin(call, None)?;

        let recent =
            Ledger::read(&self.checkpoints.dir)?.map_or_else(Vec::new, |ledger| ledger.recent);
        Ok(recent
            .into_iter()
            .map(|(path, state)| (path.0, state))
            .collect())
    }

    fn take_step(&self, place: &Path, step: &Step, blobs: &mut Blobs) -> io::Result<()> {
        let folder = place.parent().unwrap_or(place);
        if paths::resolve(folder) != folder {
            return Err(io::Error::other(
                "a folder on the way to it is now a symbolic link",
            ));
        }
        // SQLite makes this again, and a stale one would point into the wrong journal.
        if let Some(database) = database_of(place) {
            _ = fs::remove_file(with_ending(&database, JOURNAL_INDEX));
        }

        match &step.wanted {
            // Anything that was added to a folder since then keeps it alive.
            None if is_folder(&step.now) => {
                Scratch::clear(place);
                fs::remove_dir(place).or(Ok(()))
            }
            None => fs::remove_file(place),
            Some(State::Folder { .. }) => {
                if step.now.is_some() && !is_folder(&step.now) {
                    fs::remove_file(place)?;
                }
                fs::create_dir_all(place)
            }
            Some(wanted) => {
                fs::create_dir_all(folder)?;
                Scratch::clear(folder);
                let scratch = Scratch::create(folder)?;
                self.make(&scratch.part(), place, wanted, blobs)?;
                if is_folder(&step.now) && fs::remove_dir(place).is_err() {
                    return Err(io::Error::other(
                        "a folder is in its place; move that away first",
                    ));
                }
                fs::rename(scratch.part(), place)
            }
        }
    }

    /// Makes at `scratch` what belongs at `place`.
    fn make(
        &self,
        scratch: &Path,
        place: &Path,
        wanted: &State,
        blobs: &mut Blobs,
    ) -> io::Result<()> {
        match wanted {
            State::File(file) => self.write_file(scratch, place, file, blobs),
            State::Link { target } => files::symlink(&paths::from_bytes(target), scratch),
            State::GitObject => {
                let kept = held::kept_at(&self.checkpoints.held_objects(), place);
                fs::hard_link(&kept, scratch).or_else(|_| fs::copy(&kept, scratch).map(drop))
            }
            State::Folder { .. } => fs::create_dir(scratch),
        }
    }

    fn write_file(
        &self,
        path: &Path,
        place: &Path,
        file: &FileState,
        blobs: &mut Blobs,
    ) -> io::Result<()> {
        let mut output: File = files::creating_private().write(true).open(path)?;
        match file.id.and_then(|id| self.merged.get(&id)) {
            Some(merged) => output.write_all(merged)?,
            None => self
                .checkpoints
                .contents()
                .write_to(file, blobs, &mut output)?,
        }

        // Builds go by time, so a source that goes back must not look older than what was made from it.
        if !paths::exists(place) {
            output.set_modified(UNIX_EPOCH + Duration::from_nanos(file.modified.unsigned_abs()))?;
        }
        files::set_mode(path, file.mode)
    }
}

/// Whether the store has what the step replaces. Fails if that has changed since the plan.
fn is_saved(
    path: &Path,
    step: &Step,
    saved: &io::Result<BTreeMap<PathBuf, Option<State>>>,
) -> io::Result<bool> {
    match saved.as_ref().map(|saved| saved.get(path)) {
        Ok(Some(state)) if !is_same(state, &step.now) => {
            Err(io::Error::other("it has changed since the plan was made"))
        }
        Ok(Some(state)) => Ok(as_file(state).is_none_or(|file| file.id.is_some())),
        _ => Ok(step.now.is_none() || is_folder(&step.now)),
    }
}
