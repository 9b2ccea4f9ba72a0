//! Proof that a review subagent ran, and on which state of the code.

mod standing;
mod verdict;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use platform::files;
use serde::{Deserialize, Serialize};
pub use standing::{Objection, Review, Standing, enclosing};
pub use verdict::Verdict;

use crate::{Store, digest};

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

impl Receipt {
    /// A threat model that is only headings and placeholders is none.
    pub fn has_substance(&self) -> bool {
        self.agent != "threat-modeller" || facts::threat_model::has_content(&self.answer)
    }
}

impl Store {
    fn receipts_path(&self, project: &Path) -> PathBuf {
        self.dir
            .join("receipts")
            .join(digest(project.to_string_lossy().as_bytes()) + ".jsonl")
    }

    pub fn add_receipt(&self, receipt: &Receipt) -> io::Result<()> {
        // The first newline closes a line that a full disk may have cut short.
        let line = format!("\n{}\n", serde_json::to_string(receipt)?);
        files::open_to_append(&self.receipts_path(Path::new(&receipt.project)))?
            .write_all(line.as_bytes())
    }

    /// A project's receipts that count, oldest first.
    pub fn receipts(&self, project: &Path) -> Vec<Receipt> {
        let lines = fs::read(self.receipts_path(project)).unwrap_or_default();
        let receipts = lines
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok());
        receipts.filter(Receipt::has_substance).collect()
    }
}
