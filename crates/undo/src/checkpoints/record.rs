//! The journal: one file for each set of changes. These names are a stored format.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use platform::files;
use serde::{Deserialize, Serialize};

use super::state::Change;
use super::{Checkpoints, VERSION};
use crate::SavedPath;

/// All that an agent does in answer to one prompt.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Turn {
    /// Six hex digits, by which a person names it.
    pub id: String,
    /// The conversation that it is part of.
    pub session: String,
    /// When it began.
    pub time: Timestamp,
    /// The start of the prompt, redacted. Empty where the agent does not tell.
    pub words: String,
}

/// Who has made a set of changes.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// One of the agent's calls.
    Call {
        /// The turn that it belongs to.
        turn: Turn,
        /// The command, or the tool's input, redacted.
        summary: String,
        /// The snapshot that was taken before its question, if any.
        snapshot: String,
    },
    /// No call was running: the user, or a program that was left running.
    Outside,
    /// `handhold undo`.
    Undo {
        /// The names of records, or the ids of snapshots.
        of: Vec<String>,
        /// If only a part of those was taken back, the paths of that part.
        only: Vec<SavedPath>,
    },
    /// `handhold redo`.
    Redo {
        /// The name of the undo's record.
        of: String,
    },
}

impl Author {
    /// `None` unless it is one of the agent's calls.
    pub(super) fn turn(&self) -> Option<&Turn> {
        match self {
            Self::Call { turn, .. } => Some(turn),
            _ => None,
        }
    }

    /// Whether it is an undo of single paths, and not of whole records.
    pub(super) fn is_partial_undo(&self) -> bool {
        matches!(self, Self::Undo { only, .. } if !only.is_empty())
    }
}

/// A record's first line. One line for each change follows.
#[derive(Clone, Deserialize, Serialize)]
pub struct Record {
    pub version: u32,
    pub time: Timestamp,
    pub author: Author,
    /// Whether the author was not seen to finish, so that some changes may be missing or another's.
    pub is_unfinished: bool,
    pub changes: usize,
    pub losses: usize,
}

impl Record {
    /// Names sort by time.
    pub fn name(&self) -> String {
        format!("{:020}", self.time.as_nanosecond())
    }

    pub fn turn(&self) -> Option<&Turn> {
        self.author.turn()
    }
}

impl Checkpoints<'_> {
    pub(super) fn record_path(&self, record: &Record) -> PathBuf {
        self.dir.join(format!("records/{}.jsonl", record.name()))
    }

    /// Returns its size in bytes.
    pub(super) fn write_record(&self, record: &Record, changes: &[Change]) -> io::Result<u64> {
        let path = self.record_path(record);
        super::put(&path, |file| {
            let mut output = BufWriter::new(file);
            serde_json::to_writer(&mut output, record)?;
            for change in changes {
                output.write_all(b"\n")?;
                serde_json::to_writer(&mut output, change)?;
            }
            output.write_all(b"\n")?;
            output.flush()
        })?;
        Ok(path.metadata()?.len())
    }

    /// Oldest first. One that is damaged is left out, and one from a newer version is an error.
    pub(super) fn records(&self) -> io::Result<Vec<Record>> {
        let listing = match fs::read_dir(self.dir.join("records")) {
            Err(error) if files::is_absent(&error) => return Ok(Vec::new()),
            listing => listing?,
        };

        let mut records: Vec<Record> = Vec::new();
        for entry in listing {
            let path = entry?.path();
            let mut line = Vec::new();
            if path
                .extension()
                .is_some_and(|extension| extension == "jsonl")
            {
                BufReader::new(File::open(path)?).read_until(b'\n', &mut line)?;
                records.extend(serde_json::from_slice(&line).ok());
            }
        }

        if records.iter().any(|record| record.version > VERSION) {
            return Err(super::from_newer_version());
        }
        records.sort_by_key(|record| record.time);
        Ok(records)
    }

    /// Fails if the record is damaged or cut short.
    pub(super) fn changes_of(&self, record: &Record) -> io::Result<Vec<Change>> {
        let lines = BufReader::new(File::open(self.record_path(record))?)
            .lines()
            .skip(1);
        match lines
            .map(|line| Ok(serde_json::from_str(&line?)?))
            .collect::<io::Result<Vec<Change>>>()
        {
            Ok(changes) if changes.len() == record.changes => Ok(changes),
            _ => Err(io::Error::other(
                "the list of what a call changed is damaged",
            )),
        }
    }
}
