//! Runs a child with a time limit, and leaves none of its descendants behind.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::system;
pub use crate::system::{command_line, end_quietly_on_closed_pipe};

/// How much of the end of a child's output is kept.
const KEPT_BYTES: u64 = 16 << 20;

/// What becomes of a child's standard error.
#[derive(Clone, Copy)]
pub enum Errors {
    /// It is mixed into the output.
    Kept,
    /// Nobody sees it.
    Dropped,
}

/// What came of a child that could be started.
pub struct Finished {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    /// The last 16 MiB of what it printed, with any bytes that are not UTF-8 replaced.
    pub output: String,
}

impl Finished {
    /// Whether it ended in time, with status 0.
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Runs the command with no input. Output goes to a file, since a pipe stays open for as long as any
/// descendant lives.
pub fn run(command: &mut Command, limit: Duration, errors: Errors) -> io::Result<Finished> {
    run_with_input(command, Stdio::null(), limit, errors)
}

/// Like [`run`], with this input.
pub fn run_with_input(
    command: &mut Command,
    input: Stdio,
    limit: Duration,
    errors: Errors,
) -> io::Result<Finished> {
    let mut file: File = tempfile::tempfile()?;
    let errors = match errors {
        Errors::Kept => file.try_clone()?.into(),
        Errors::Dropped => Stdio::null(),
    };
    let mut child = system::in_own_group(command)
        .stdin(input)
        .stdout(file.try_clone()?)
        .stderr(errors)
        .spawn()?;

    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        system::kill_tree(&child);
    }
    system::kill_group(&child);
    child.wait()?;

    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(KEPT_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(Finished {
        status,
        output: String::from_utf8_lossy(&bytes).into_owned(),
    })
}
