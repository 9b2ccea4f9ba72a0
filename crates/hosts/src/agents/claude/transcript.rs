//! The tool calls in Claude Code's transcripts.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use platform::paths::{self, Visit};
use project::Machine;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::RawCall;

/// Longer rows hold pictures or tool output. Skipping them bounds the memory in use.
const LONGEST_ROW: u64 = 16 << 20;

#[derive(Deserialize)]
struct Row<'a> {
    cwd: PathBuf,
    #[serde(default, rename = "sessionId")]
    session: &'a str,
    #[serde(borrow)]
    message: Message<'a>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Vec<Block<'a>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

/// Every transcript that can be found, sorted.
pub fn files(machine: &Machine) -> Vec<PathBuf> {
    let mut files = Vec::new();
    // A replay is a sample, so it can do without what cannot be read.
    _ = paths::walk(&super::folder(machine).join("projects"), |path, kind| {
        if kind.is_file() && path.extension().is_some_and(|own| own == "jsonl") {
            files.push(path.to_path_buf());
        }
        Visit::Continue
    });
    files.sort();
    files
}

/// Streams each call with its working directory and session. Returns how many rows could not be read.
pub fn read(file: &Path, mut visit: impl FnMut(&Path, &str, RawCall)) -> io::Result<usize> {
    let mut reader = BufReader::with_capacity(1 << 18, File::open(file)?);
    let marker = memchr::memmem::Finder::new("\"tool_use\"");
    let mut line = Vec::new();
    let mut skipped = 0;

    while read_row(&mut reader, &mut line)? > 0 {
        if marker.find(&line).is_none() {
            continue;
        }
        let Ok(row) = serde_json::from_slice::<Row>(&line) else {
            skipped += 1;
            continue;
        };
        for block in row.message.content {
            if let (Some(tool), Some(input)) = (block.name, block.input) {
                let call = RawCall {
                    id: block.id,
                    tool,
                    input: input.get(),
                };
                visit(&row.cwd, row.session, call);
            }
        }
    }
    Ok(skipped)
}

/// Replaces `line` with the next row, or with the start of one that is too long. Returns its length.
fn read_row(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    reader.by_ref().take(LONGEST_ROW).read_until(b'\n', line)?;
    if !line.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
    }
    Ok(line.len())
}
