//! The log of tool calls, as JSON Lines. A call's verdict and its outcome are two lines with one id.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use model::wording;
use platform::files;
use serde::{Deserialize, Serialize};
use wording::shorten;

use crate::Store;

/// Of the [`Record`] format.
pub const VERSION: u32 = 1;
const FILE_BYTES: u64 = 16 << 20;
const OLDER_FILES: usize = 7;
const LONGEST_TEXT: usize = 2000;
/// How many files, hosts or packages one record names.
pub const LONGEST_LIST: usize = 20;

/// One line of the log. Empty text means that it is not known, or does not apply.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    /// Is set by [`Store::log`].
    pub version: u32,
    /// Is set by [`Store::log`].
    pub time: Timestamp,
    /// Joins a verdict to its outcome. An agent may use one twice.
    pub id: String,
    /// The conversation.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub session: String,
    /// Which coding agent made the call.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub agent: String,
    /// Empty for a call of the main conversation.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub subagent: String,
    /// As the agent names it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub model: String,
    /// The folder that the agent was started in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub project: String,
    /// The agent's own name for the tool.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tool: String,
    /// A summary of the call. It is redacted and shortened when it is logged.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// `None` on a line that only adds an outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Ruling>,
    /// The ids of those that objected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// Their objections, or why the call could not be judged.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Those that it writes, deletes or moves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Those that it fetches from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<String>,
    /// Those that it adds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<String>,
    /// The id of the one that was taken for it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub snapshot: String,
    /// `None` until it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Ending>,
}

/// What the guard said to a call.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    /// It had no objection.
    Pass,
    /// It left the choice to the person.
    Ask,
    /// It refused the call.
    Deny,
    /// The person let it through with a code.
    Allowed,
}

/// What became of a call.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// It went ahead and succeeded.
    Ran,
    /// It went ahead, and the agent reported an error.
    Failed,
    /// The guard, the person or the agent kept it from running.
    Refused,
}

impl Record {
    /// The verdict as the log spells it, or an empty string.
    pub fn verdict_word(&self) -> &'static str {
        match self.verdict {
            Some(Ruling::Pass) => "pass",
            Some(Ruling::Ask) => "ask",
            Some(Ruling::Deny) => "deny",
            Some(Ruling::Allowed) => "allowed",
            None => "",
        }
    }

    /// Redacts and shortens all that comes from the call.
    fn make_safe(&mut self) {
        for list in [&mut self.files, &mut self.hosts, &mut self.packages] {
            list.truncate(LONGEST_LIST);
            for text in list {
                *text = safe_text(text);
            }
        }

        for text in [&mut self.input, &mut self.reason] {
            if !text.is_empty() {
                *text = safe_text(text);
            }
        }
    }

    /// The outcome as the log spells it, or an empty string.
    pub fn outcome_word(&self) -> &'static str {
        match self.outcome {
            Some(Ending::Ran) => "ran",
            Some(Ending::Failed) => "failed",
            Some(Ending::Refused) => "refused",
            None => "",
        }
    }
}

/// Redacts first, so that cutting the text short cannot leave half a key unrecognised.
pub fn safe_text(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(4 * LONGEST_TEXT)];
    shorten(&secrets::redact(start), LONGEST_TEXT)
}

impl Store {
    fn log_path(&self, age: usize) -> PathBuf {
        self.dir.join(if age == 0 {
            "log/calls.jsonl".to_owned()
        } else {
            format!("log/calls.{age}.jsonl")
        })
    }

    /// Appends in one write, which the kernel keeps whole among concurrent hooks.
    pub fn log(&self, mut record: Record) -> io::Result<()> {
        record.version = VERSION;
        record.time = Timestamp::now();
        record.make_safe();

        let mut line = Vec::with_capacity(1024);
        serde_json::to_writer(&mut line, &record)?;
        line.push(b'\n');

        let mut file = files::open_to_append(&self.log_path(0))?;
        let written = file.write(&line)?;
        let length = file.metadata()?.len();
        if written < line.len() {
            // Half a line would spoil the next one too.
            file.set_len(length - written as u64)?;
            return Err(io::ErrorKind::StorageFull.into());
        }

        if length > FILE_BYTES {
            self.rotate()
        } else {
            Ok(())
        }
    }

    fn rotate(&self) -> io::Result<()> {
        let _lock = self.lock("log")?;
        // Another hook may have rotated while this one waited.
        let is_full =
            fs::metadata(self.log_path(0)).is_ok_and(|current| current.len() > FILE_BYTES);
        if !is_full {
            return Ok(());
        }

        for age in (0..OLDER_FILES).rev() {
            if self.log_path(age).exists() {
                fs::rename(self.log_path(age), self.log_path(age + 1))?;
            }
        }
        Ok(())
    }

    /// The newest line that carries each of these ids. Only the end of the log is searched, and one that
    /// cannot be read has none: no verdict may depend on this.
    pub fn recent(&self, ids: &[&str]) -> Vec<Record> {
        const TAIL_BYTES: u64 = 32 << 10;
        let Ok((mut file, length)) = files::open_regular(&self.log_path(0)) else {
            return Vec::new();
        };

        let mut tail = vec![0; length.min(TAIL_BYTES.saturating_mul(ids.len() as u64)) as usize];
        let start = length - tail.len() as u64;
        if file
            .seek(SeekFrom::Start(start))
            .and_then(|_| file.read_exact(&mut tail))
            .is_err()
        {
            return Vec::new();
        }

        let last_line = |id: &&str| {
            let at = memchr::memmem::rfind(&tail, format!("\"id\":\"{id}\"").as_bytes())?;
            let start = memchr::memrchr(b'\n', &tail[..at]).map_or(0, |newline| newline + 1);
            serde_json::from_slice(tail[start..].split(|byte| *byte == b'\n').next()?).ok()
        };
        ids.iter().filter_map(last_line).collect()
    }

    /// The calls that `wanted` accepts, oldest first, each with its outcome. Damaged lines are passed over.
    pub fn calls(&self, wanted: impl Fn(&Record) -> bool) -> io::Result<Vec<Record>> {
        let mut calls: Vec<Record> = Vec::new();
        let mut awaiting_outcome: HashMap<String, usize> = HashMap::new();
        let mut line = Vec::new();
        for age in (0..=OLDER_FILES).rev() {
            let path = self.log_path(age);
            if !path.exists() {
                continue;
            }

            let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
            while reader.read_until(b'\n', &mut line)? > 0 {
                match serde_json::from_slice::<Record>(&line) {
                    Ok(record) if record.verdict.is_none() => {
                        if let Some(index) = awaiting_outcome.remove(&record.id) {
                            calls[index].outcome = record.outcome;
                        }
                    }
                    Ok(record) if wanted(&record) => {
                        if record.outcome.is_none() {
                            awaiting_outcome.insert(record.id.clone(), calls.len());
                        }
                        calls.push(record);
                    }
                    _ => {}
                }
                line.clear();
            }
        }
        Ok(calls)
    }
}
