//! Proof that a review subagent ran, and on which state of the code.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
