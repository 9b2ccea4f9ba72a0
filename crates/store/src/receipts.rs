//! Keeps the receipts of reviews: one JSON Lines file for each project.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use platform::files;
use project::Machine;
use project::reviews::{Receipt, Standing};

use crate::{Store, digest};

impl Store {
    fn receipts_path(&self, project: &Path) -> PathBuf {
        self.dir
            .join("receipts")
            .join(digest(project.to_string_lossy().as_bytes()) + ".jsonl")
    }

    /// Appends it to those of the project that it names.
    pub fn add_receipt(&self, receipt: &Receipt) -> io::Result<()> {
        // The first newline closes a line that a full disk may have cut short.
        let line = format!("\n{}\n", serde_json::to_string(receipt)?);
        files::open_to_append(&self.receipts_path(Path::new(&receipt.project)))?
            .write_all(line.as_bytes())
    }

    /// Where the machine's project stands. If it has any receipt, this reads all its files.
    pub fn standing(&self, machine: &Machine) -> Result<Standing, String> {
        Standing::of(machine, &|project| self.receipts(project))
    }

    /// A project's receipts that count, oldest first. A line that was cut short is passed over. Fails with
    /// the cause, as a clause, if there is a file of them that cannot be read.
    pub fn receipts(&self, project: &Path) -> Result<Vec<Receipt>, String> {
        let path = self.receipts_path(project);
        let lines = match fs::read(&path) {
            Ok(lines) => lines,
            Err(error) if files::is_absent(&error) => Vec::new(),
            Err(error) => {
                return Err(format!(
                    "the record of its reviews, {}, cannot be read ({})",
                    path.display(),
                    error.kind()
                ));
            }
        };

        let receipts = lines
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok());
        Ok(receipts.filter(Receipt::has_substance).collect())
    }
}
