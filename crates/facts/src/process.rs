//! Runs a child with a time limit, and leaves none of its descendants behind.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal};
use wait_timeout::ChildExt;

/// How much of the end of a child's output is kept.
const KEPT_BYTES: u64 = 16 << 20;

pub struct Finished {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Finds a program on `PATH`, but never one that the project supplies.
pub fn installed(name: &str, project: &Path) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
    let own = folders.iter().filter(|folder| folder.is_absolute() && !folder.starts_with(project));
    own.map(|folder| folder.join(name)).find(|program| program.is_file())
}

/// Runs the command with no input. Output goes to a file, since a pipe stays open for as long as any
/// descendant lives.
pub fn run(command: &mut Command, limit: Duration, with_errors: bool) -> io::Result<Finished> {
    run_with_input(command, Stdio::null(), limit, with_errors)
}

pub fn run_with_input(
    command: &mut Command,
    input: Stdio,
    limit: Duration,
    with_errors: bool,
) -> io::Result<Finished> {
    let mut file: File = tempfile::tempfile()?;
    let errors = if with_errors { file.try_clone()?.into() } else { Stdio::null() };
    let mut child = command.stdin(input).stdout(file.try_clone()?).stderr(errors).process_group(0).spawn()?;
    let status = child.wait_timeout(limit)?;
    let group = Pid::from_child(&child);
    if status.is_none() {
        kill_descendants(group);
    }
    // The group is already empty after a clean exit.
    rustix::process::kill_process_group(group, Signal::KILL).ok();
    child.wait()?;
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(KEPT_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(Finished { status, output: String::from_utf8_lossy(&bytes).into_owned() })
}

/// Reaches children that left the process group, as `timeout` and `setsid` do. Linux lists them.
fn kill_descendants(parent: Pid) {
    rustix::process::kill_process(parent, Signal::STOP).ok();
    for task in
        std::fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero())).into_iter().flatten().flatten()
    {
        let children = std::fs::read_to_string(task.path().join("children")).unwrap_or_default();
        children
            .split_whitespace()
            .filter_map(|id| Pid::from_raw(id.parse().ok()?))
            .for_each(kill_descendants);
    }
    rustix::process::kill_process(parent, Signal::KILL).ok();
}
