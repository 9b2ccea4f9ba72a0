//! Chooses at run time which mutant is in force. Only the copy that `task mutants` builds links this.
//!
//! `MUTANT=ID` turns one on. `MUTANT_SURVEY=DIR` turns none on, and appends to `DIR/found` how much
//! each mutant that `DIR/settled` does not rule out would have changed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// Calls slower than this would take too long to repeat for every mutant.
const SLOW_CALL: Duration = Duration::from_millis(150);

static ACTIVE: LazyLock<AtomicU32> = LazyLock::new(|| {
    std::env::var("MUTANT")
        .map_or(0, |id| id.parse().unwrap())
        .into()
});
static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os("MUTANT_SURVEY").map(PathBuf::from));
/// `Some` during a surveyed call.
static REACHED: Mutex<Option<BTreeSet<u32>>> = Mutex::new(None);
static REPORTED: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

#[derive(PartialEq)]
pub struct Outcome {
    pub stops: bool,
    pub rules: String,
    pub words: String,
}

/// `run.py` gives these numbers the same meanings.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Unknown = 0,
    Effects = 1,
    Words = 2,
    Rules = 3,
    Stops = 4,
}

/// The mutant in force, or 0. `here` are the mutants of the place that asks.
pub fn pick(here: &[u32]) -> u32 {
    let active = ACTIVE.load(Relaxed);
    if active == 0 && FOLDER.is_some() {
        match REACHED.lock().unwrap().as_mut() {
            Some(reached) => reached.extend(here),
            None => {
                let mut reported = REPORTED.lock().unwrap();
                here.iter()
                    .filter(|id| is_open(**id) && reported.insert(**id))
                    .for_each(|id| report(*id, Change::Unknown));
            }
        }
    }
    active
}

/// Makes the real call, then repeats it with each mutant that it reached.
pub fn survey<T>(
    real: impl FnOnce() -> T,
    effects: &dyn Fn() -> String,
    outcome: &dyn Fn() -> Outcome,
) -> T {
    if FOLDER.is_none() || REACHED.lock().unwrap().is_some() {
        return real();
    }
    append("call\n");
    let (result, mut reached) = recording(real);
    reached.retain(|id| is_open(*id));
    if reached.is_empty() {
        return result;
    }
    let started = Instant::now();
    let (usual_effects, in_effects) = recording(effects);
    if started.elapsed() > SLOW_CALL {
        reached.iter().for_each(|id| report(*id, Change::Unknown));
        return result;
    }
    let (usual, _) = recording(outcome);
    let compare = |id: u32| {
        let is_effect = in_effects.contains(&id);
        if is_effect && effects() == usual_effects {
            return None;
        }
        Some(match outcome() {
            changed if changed.stops != usual.stops => Change::Stops,
            changed if changed.rules != usual.rules => Change::Rules,
            changed if changed != usual => Change::Words,
            _ if is_effect => Change::Effects,
            _ => Change::Unknown,
        })
    };
    let mut rest = &reached.into_iter().collect::<Vec<u32>>()[..];
    while let Some((crashed, after)) = rest[try_in_child(rest, &compare)..].split_first() {
        report(*crashed, Change::Stops);
        rest = after;
    }
    result
}

fn is_open(id: u32) -> bool {
    static SETTLED: LazyLock<Vec<u8>> =
        LazyLock::new(|| fs::read(FOLDER.as_ref().unwrap().join("settled")).unwrap());
    SETTLED[id as usize] == 0
}

fn recording<T>(call: impl FnOnce() -> T) -> (T, BTreeSet<u32>) {
    *REACHED.lock().unwrap() = Some(BTreeSet::new());
    let result = call();
    (result, REACHED.lock().unwrap().take().unwrap())
}

/// How many were tried before one crashed or hung.
fn try_in_child(ids: &[u32], compare: &dyn Fn(u32) -> Option<Change>) -> usize {
    let (progress, mut done) = io::pipe().unwrap();
    // SAFETY: the hook has no other thread by now, and the rest are calls that touch no memory.
    unsafe {
        libc::alarm(0);
        let child = libc::fork();
        if child == 0 {
            libc::close(libc::STDERR_FILENO);
            *REACHED.lock().unwrap() = Some(BTreeSet::new());
            for id in ids {
                libc::alarm(1);
                ACTIVE.store(*id, Relaxed);
                compare(*id).inspect(|change| report(*id, *change));
                done.write_all(b"\n").unwrap();
            }
            libc::_exit(0);
        }
        drop(done);
        let count = BufReader::new(progress).lines().count();
        libc::waitpid(child, std::ptr::null_mut(), 0);
        count
    }
}

fn report(id: u32, change: Change) {
    append(&format!("{id} {}\n", change as u8));
    if change == Change::Stops {
        open("settled", File::options().write(true))
            .write_all_at(&[1], id.into())
            .unwrap();
    }
}

fn append(line: &str) {
    open("found", File::options().append(true))
        .write_all(line.as_bytes())
        .unwrap();
}

fn open(name: &str, options: &fs::OpenOptions) -> File {
    options.open(FOLDER.as_ref().unwrap().join(name)).unwrap()
}
