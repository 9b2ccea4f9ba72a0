//! Proof that a review subagent ran, and on which state of the code.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use facts::addendum::Addendum;
use facts::agents::REVIEWERS;
use facts::{Machine, git};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Store, digest, open_to_append};

pub const VERSION: u32 = 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Receipt {
    pub version: u32,
    pub time: Timestamp,
    pub agent: String,
    pub project: String,
    pub commit: Option<String>,
    pub model: Option<String>,
    pub fingerprint: String,
    pub answer: String,
}

impl Store {
    fn receipts_path(&self, project: &Path) -> PathBuf {
        self.dir.join("receipts").join(digest(project.to_string_lossy().as_bytes()) + ".jsonl")
    }

    pub fn add_receipt(&self, receipt: &Receipt) -> io::Result<()> {
        // The first newline closes a line that a full disk may have cut short.
        let line = format!("\n{}\n", serde_json::to_string(receipt)?);
        open_to_append(&self.receipts_path(Path::new(&receipt.project)))?.write_all(line.as_bytes())
    }

    /// A project's receipts, oldest first.
    pub fn receipts(&self, project: &Path) -> Vec<Receipt> {
        let lines = fs::read(self.receipts_path(project)).unwrap_or_default();
        lines.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }
}

/// Where one subagent's review of a project stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Review {
    Fresh,
    Stale,
    NeverRun,
}

/// Where a project stands.
#[derive(Serialize)]
pub struct Standing {
    pub project: PathBuf,
    pub level: Option<u8>,
    /// The file that holds the addendum.
    pub addendum: Option<PathBuf>,
    pub reviews: BTreeMap<&'static str, Review>,
}

impl Standing {
    pub fn of(machine: &Machine) -> Self {
        let (receipts, addendum) =
            (Store::of(machine).receipts(&machine.main_checkout()), machine.addendum());
        let state = receipts.first().and_then(|_| git::fingerprint(machine, machine.project()).ok());
        Self {
            project: machine.project().to_path_buf(),
            level: addendum.as_ref().and_then(Addendum::level),
            addendum: addendum.map(|addendum| addendum.file),
            reviews: REVIEWERS.map(|agent| (agent, Review::of(&receipts, agent, state.as_deref()))).into(),
        }
    }
}

impl Review {
    /// `fingerprint` is that of the project's files now.
    pub fn of(receipts: &[Receipt], agent: &str, fingerprint: Option<&str>) -> Self {
        let own = || receipts.iter().filter(|receipt| receipt.agent == agent);
        match own().next() {
            None => Self::NeverRun,
            _ if own().any(|receipt| Some(receipt.fingerprint.as_str()) == fingerprint) => Self::Fresh,
            _ => Self::Stale,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Stale => "stale",
            Self::NeverRun => "never run",
        }
    }
}
