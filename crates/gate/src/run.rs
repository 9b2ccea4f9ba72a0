//! Runs the gate in the working tree.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use model::wording;
use platform::process::{self, Errors};
use platform::{Environment, text};
use project::git::{GitError, Repo};

use crate::{Gate, SCRIPT, task};

const SHOWN_BYTES: usize = 1500;
/// Tells the gate the name of the tag. It is empty where a tool has yet to pick one.
const TAG_VARIABLE: &str = "HANDHOLD_TAG";
/// Holds the git folder whose gate is running, so that a gate that tags does not start itself.
const RUNNING_VARIABLE: &str = "HANDHOLD_GATE_RUNNING";
/// These could make the gate look at another repository, skip its work, or run other code.
const MISLEADING_VARIABLES: [&str; 9] = [
    "GIT_",
    "TASK_",
    "BASH_ENV",
    "BASH_FUNC_",
    "LD_PRELOAD",
    "SHELLOPTS",
    "MAKEFLAGS",
    "GNUMAKEFLAGS",
    "NPM_CONFIG_SCRIPT_SHELL",
];

/// Why a gate has not passed. It displays as whole sentences, with secrets masked.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// It ran and said no. Holds the end of its output.
    #[error("The release gate says no. The end of its output:\n{0}")]
    Failed(String),
    #[error(
        "The release gate did not finish in time ({0} s) and was stopped. If it needs longer, raise \
         `timeout_seconds` under `[release]` in ~/.handhold/config.toml. The end of its output:\n{1}"
    )]
    /// Holds the limit in seconds, and the end of its output.
    TimedOut(u64, String),
    /// It gave no answer. Holds the cause, as a clause.
    #[error("The release gate cannot run: {0}.")]
    CannotRun(String),
}

impl From<GitError> for Failure {
    fn from(error: GitError) -> Self {
        Self::CannotRun(error.to_string())
    }
}

/// One run of the gate, which may take several programs within one time limit.
pub(crate) struct Run<'a> {
    repo: &'a Repo,
    /// What its programs get.
    pub environment: Environment,
    tag: &'a str,
    seconds: u64,
    started: Instant,
}

impl Gate {
    /// Returns all that the gate printed.
    pub(crate) fn run(
        &self,
        repo: &Repo,
        tag: Option<&str>,
        seconds: u64,
    ) -> Result<String, Failure> {
        let running = repo.environment().get(RUNNING_VARIABLE);
        if running.is_some_and(|folder| folder == repo.common_dir()) {
            return Err(Failure::CannotRun(
                "it makes a tag itself, which would start it again".to_owned(),
            ));
        }

        let is_misleading = |name: &str| {
            let upper = name.to_uppercase();
            MISLEADING_VARIABLES
                .iter()
                .any(|start| upper.starts_with(start))
        };
        let run = Run {
            repo,
            environment: repo.environment().filtered(|name| !is_misleading(name)),
            tag: tag.unwrap_or_default(),
            seconds,
            started: Instant::now(),
        };
        match self {
            Self::Script(script) => run.finish(script_command(&run.environment, script)?),
            Self::Task { taskfile, .. } => task::run(&run, &repo.root, taskfile),
        }
    }
}

impl Run<'_> {
    /// Runs one program to its end, and returns its output if it succeeded.
    pub(crate) fn finish(&self, mut command: Command) -> Result<String, Failure> {
        command
            .current_dir(&self.repo.root)
            .env("NO_COLOR", "1")
            .env(TAG_VARIABLE, self.tag);
        command.env(RUNNING_VARIABLE, self.repo.common_dir());
        if let Some(path) = path_with_handhold(self.repo.environment()) {
            command.env("PATH", path);
        }

        let time_left = Duration::from_secs(self.seconds).saturating_sub(self.started.elapsed());
        let finished = process::run(&mut command, time_left, Errors::Kept).map_err(|error| {
            Failure::CannotRun(format!(
                "{} did not start: {error}",
                command.get_program().display()
            ))
        })?;
        match finished.status {
            None => Err(Failure::TimedOut(self.seconds, ending(&finished.output))),
            Some(status) if status.success() => Ok(finished.output),
            Some(_) => Err(Failure::Failed(ending(&finished.output))),
        }
    }
}

/// Lets a gate call `handhold scan`, wherever the program is kept.
fn path_with_handhold(environment: &Environment) -> Option<std::ffi::OsString> {
    let own_folder = env::current_exe().ok()?.parent()?.to_path_buf();
    env::join_paths(env::split_paths(environment.get("PATH")?).chain([own_folder])).ok()
}

/// Starts the script through its interpreter, so that it needs no run bit.
fn script_command(environment: &Environment, script: &Path) -> Result<Command, Failure> {
    let start = text::head(script, 4096)
        .map_err(|error| Failure::CannotRun(format!("{SCRIPT} cannot be read: {error}")))?;
    let start = String::from_utf8_lossy(&start);
    if start.contains("\r\n") || start.starts_with(['\u{feff}', char::REPLACEMENT_CHARACTER]) {
        return Err(Failure::CannotRun(format!(
            "{SCRIPT} has Windows line ends (CRLF), a byte-order mark or UTF-16 text; save it as plain \
             UTF-8 with LF"
        )));
    }

    let shebang = start
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("#!"));
    let mut words = shebang.unwrap_or("bash").split_whitespace();
    let mut command = environment.command(words.next().unwrap_or("bash"));
    command.args(words).arg(script);
    Ok(command)
}

fn ending(output: &str) -> String {
    let redacted = secrets::redact(wording::tail(output, 16 * SHOWN_BYTES));
    match wording::tail(redacted.trim(), SHOWN_BYTES) {
        "" => "(it printed nothing)".to_owned(),
        end => wording::printable(end),
    }
}
