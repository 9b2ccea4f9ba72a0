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

pub fn files(machine: &Machine) -> Vec<PathBuf> {
    let mut files = Vec::new();
    // A replay is a sample, so it can do without what cannot be read.
    _ = paths::walk(&super::folder(machine).join("projects"), |path, kind| {
        files.extend(
            (kind.is_file() && path.extension().is_some_and(|own| own == "jsonl"))
                .then(|| path.to_path_buf()),
        );
        Visit::Continue
    });
    files.sort();
    files
}

/// Streams each call with its working directory and session. Returns how many rows could not be read.
pub fn read(file: &Path, mut visit: impl FnMut(&Path, &str, RawCall)) -> io::Result<usize> {
    let (mut reader, mut line, mut skipped) = (
        BufReader::with_capacity(1 << 18, File::open(file)?),
        Vec::new(),
        0,
    );
    let marker = memchr::memmem::Finder::new("\"tool_use\"");
    while reader
        .by_ref()
        .take(LONGEST_ROW)
        .read_until(b'\n', &mut line)?
        > 0
    {
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        match marker
            .find(&line)
            .map(|_| serde_json::from_slice::<Row>(&line))
        {
            Some(Ok(Row {
                cwd,
                session,
                message,
            })) => {
                let calls = message.content.into_iter().filter_map(|block| {
                    Some(RawCall {
                        id: block.id,
                        tool: block.name?,
                        input: block.input?.get(),
                    })
                });
                calls.for_each(|call| visit(&cwd, session, call));
            }
            Some(Err(_)) => skipped += 1,
            None => {}
        }
        line.clear();
    }
    Ok(skipped)
}
