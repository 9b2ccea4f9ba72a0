//! Runs the gate, and remembers a pass for the exact state that it saw.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use facts::git::{Repo, fingerprint};
use facts::{Machine, process, text};
use store::{Mark, Store};

use crate::{Gate, TASK};

const SHOWN_BYTES: usize = 1500;
/// These could make the gate look at another repository, skip its work, or run other code.
const MISLEADING_VARIABLES: [&str; 6] =
    ["GIT_", "TASK_", "BASH_ENV", "BASH_FUNC_", "LD_PRELOAD", "SHELLOPTS"];

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("The release gate says no. The end of its output:\n{0}")]
    Failed(String),
    #[error(
        "The release gate did not finish within {0} seconds and was stopped. The end of its output:\n{1}"
    )]
    TimedOut(u64, String),
    #[error("The release gate cannot run: {0}.")]
    CannotRun(String),
}

fn state(machine: &Machine, repo: &Repo) -> Option<String> {
    Some(format!(
        "{} {:?} {}",
        repo.root.display(),
        repo.commit("HEAD"),
        fingerprint(machine, &repo.root).ok()?
    ))
}

/// Whether the gate passed a few minutes ago, on this commit and these files.
pub fn has_passed(machine: &Machine, repo: &Repo) -> bool {
    let passed = Store::of(machine).get::<String>(Mark::GatePassed, &repo.root.to_string_lossy());
    passed.is_some() && passed == state(machine, repo)
}

impl Gate {
    /// Returns all that the gate printed.
    pub fn run(&self, machine: &Machine, repo: &Repo, seconds: u64) -> Result<String, Failure> {
        let (store, key) = (Store::of(machine), repo.root.to_string_lossy());
        store.take::<String>(Mark::GatePassed, &key);
        let mut command = self.command(&repo.root)?;
        for (name, _) in env::vars_os().filter(|(name, _)| {
            MISLEADING_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
        }) {
            command.env_remove(name);
        }
        let finished = process::run(
            command.current_dir(&repo.root).env("NO_COLOR", "1"),
            Duration::from_secs(seconds),
            true,
        )
        .map_err(|error| {
            Failure::CannotRun(format!("{} did not start: {error}", command.get_program().display()))
        })?;
        let skipped = ["if condition not met", "not for current platform"].map(|cause| {
            finished.output.lines().find(|line| {
                line.starts_with("task: ")
                    && line.split([' ', '"', '[', ']']).any(|word| word == TASK)
                    && line.contains(cause)
            })
        });
        match (finished.status, self, skipped) {
            (None, ..) => Err(Failure::TimedOut(seconds, ending(&finished.output))),
            _ if !finished.succeeded() => Err(Failure::Failed(ending(&finished.output))),
            (_, Self::Task { .. }, [Some(line), _] | [_, Some(line)]) => {
                Err(Failure::CannotRun(format!("Task skipped it ({line})")))
            }
            _ => {
                // If this cannot be noted, the gate just runs once more.
                state(machine, repo).and_then(|state| store.put(Mark::GatePassed, &key, &state).ok());
                Ok(finished.output)
            }
        }
    }

    fn command(&self, root: &Path) -> Result<Command, Failure> {
        match self {
            // Started through its interpreter, so that it needs no run bit.
            Self::Script(script) => {
                let start = text::head(script, 4096).map_err(|error| {
                    Failure::CannotRun(format!("{} cannot be read: {error}", crate::SCRIPT))
                })?;
                let start = String::from_utf8_lossy(&start);
                if start.contains("\r\n") || start.starts_with(['\u{feff}', char::REPLACEMENT_CHARACTER]) {
                    return Err(Failure::CannotRun(format!(
                        "{} has Windows line ends (CRLF), a byte-order mark or UTF-16 text; save it as plain UTF-8 with LF",
                        crate::SCRIPT
                    )));
                }
                let mut words = start
                    .lines()
                    .next()
                    .and_then(|line| line.strip_prefix("#!"))
                    .unwrap_or("bash")
                    .split_whitespace();
                let mut command = Command::new(words.next().unwrap_or("bash"));
                command.args(words).arg(script);
                Ok(command)
            }
            Self::Task { taskfile, .. } => {
                let program = ["task", "go-task"].iter().find_map(|name| process::installed(name, root));
                let mut command = Command::new(program.ok_or_else(|| {
                    Failure::CannotRun("the program `task` (taskfile.dev) is not installed".to_owned())
                })?);
                // Only `--verbose` tells a task that was skipped from one that passed.
                command.arg("--taskfile").arg(taskfile).args(["--force", "--verbose", TASK]);
                Ok(command)
            }
        }
    }
}

fn ending(output: &str) -> String {
    let tail = |text: &str, bytes: usize| {
        text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..].to_owned()
    };
    match text::printable(&tail(secrets::redact(&tail(output, 16 * SHOWN_BYTES)).trim(), SHOWN_BYTES)) {
        nothing if nothing.is_empty() => "(it printed nothing)".to_owned(),
        text => text,
    }
}
