//! What has to be remembered between looks, apart from the index. It is small, so a file tool can afford it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use platform::{files, paths};
use project::Machine;
use serde::{Deserialize, Serialize};

use super::calls::OpenCall;
use super::state::State;
use super::{Checkpoints, VERSION, all_dir};
use crate::SavedPath;

#[derive(Deserialize, Serialize)]
pub struct Ledger {
    pub version: u32,
    pub root: SavedPath,
    /// Stays the same when the root is renamed.
    pub identity: String,
    /// The time of the latest look or record. Each record gets a later one, whatever the clock does.
    pub used: Timestamp,
    /// About how much of the disk these checkpoints take.
    pub bytes: u64,
    /// The calls that have started and not ended, oldest first.
    pub open: Vec<OpenCall>,
    /// What single paths were last seen to hold, where that is newer than the index.
    pub recent: Vec<(SavedPath, Option<State>)>,
    /// The warnings that have been given, and are not given again.
    pub told: Vec<String>,
    /// When the tree was last found too large to go through.
    pub too_large: Option<Timestamp>,
}

impl Ledger {
    /// Every project's, with the folder that it is in. Those that cannot be read are left out.
    pub fn all(machine: &Machine) -> Vec<(PathBuf, Self)> {
        let dirs = fs::read_dir(all_dir(machine))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        dirs.filter_map(|dir| Self::read(&dir).ok()?.map(|ledger| (dir, ledger)))
            .collect()
    }

    /// `None` if it is missing or damaged.
    pub fn read(dir: &Path) -> io::Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let bytes = match fs::read(dir.join("ledger.json")) {
            Err(error) if files::is_absent(&error) => return Ok(None),
            bytes => bytes?,
        };
        if serde_json::from_slice(&bytes).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(super::from_newer_version());
        }
        Ok(serde_json::from_slice(&bytes).ok())
    }

    pub fn next_time(&mut self) -> Timestamp {
        self.used = Timestamp::now().max(self.used + jiff::SignedDuration::from_nanos(1));
        self.used
    }

    /// Whether this is the first time that the warning is due.
    pub fn tell(&mut self, warning: &str) -> bool {
        let digest = store::digest(warning);
        let is_new = !self.told.contains(&digest);
        if is_new {
            self.told.push(digest);
        }
        is_new
    }
}

/// A new folder may get the number of one that was deleted, but not its birthday.
pub fn identity(root: &Path) -> Option<String> {
    let born = root.metadata().ok()?.created().ok();
    let born = born.and_then(|time| Timestamp::try_from(time).ok());
    Some(format!(
        "{} {}",
        paths::identity_text(root)?,
        born.unwrap_or_default()
    ))
}

impl Checkpoints<'_> {
    /// Needs the lock.
    pub(super) fn ledger(&self) -> io::Result<Ledger> {
        let mut ledger = Ledger::read(&self.dir)?.unwrap_or_else(|| Ledger {
            version: VERSION,
            root: SavedPath(PathBuf::new()),
            identity: String::new(),
            used: Timestamp::now(),
            bytes: 0,
            open: Vec::new(),
            recent: Vec::new(),
            told: Vec::new(),
            too_large: None,
        });

        ledger.root = SavedPath(self.root.clone());
        ledger.identity = identity(&self.root).unwrap_or(ledger.identity);
        Ok(ledger)
    }

    pub(super) fn write_ledger(&self, ledger: &Ledger) -> io::Result<()> {
        super::put(&self.dir.join("ledger.json"), |file| {
            file.write_all(&serde_json::to_vec(ledger)?)
        })
    }
}
