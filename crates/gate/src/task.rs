//! Runs a gate that is a task, so that it gives Task's own answer and is never skipped as up to date.
//!
//! Forcing a task skips its preconditions too. So the gate first runs as `task release:gate` would run
//! it, and force is used only after that has passed with something left out.

use std::path::Path;

use crate::run::Run;
use crate::{Failure, TASK};

pub(crate) fn run(run: &Run, root: &Path, taskfile: &Path) -> Result<String, Failure> {
    let program = ["task", "go-task"]
        .iter()
        .find_map(|name| run.environment.installed(name, root));
    let program = program.ok_or_else(|| {
        Failure::CannotRun("the program `task` (taskfile.dev) is not installed".to_owned())
    })?;

    let attempt = |force: Option<&str>| {
        // With no record of earlier runs, no task is up to date by its `sources`.
        let records = tempfile::tempdir().map_err(|error| {
            Failure::CannotRun(format!("no temporary folder can be made: {error}"))
        })?;

        let mut command = run.environment.command(&program);
        // Only `--verbose` tells a task that was skipped from one that passed.
        command
            .arg("--taskfile")
            .arg(taskfile)
            .arg("--verbose")
            .args(force)
            .arg(TASK);
        command.env("TASK_TEMP_DIR", records.path());
        // With this, `--force` is for the named task alone, and the others keep their preconditions.
        if force.is_some() {
            command.env("TASK_X_GENTLE_FORCE", "1");
        }
        run.finish(command)
    };

    let mut output = attempt(None)?;
    if !output.contains(&format!("task: \"{TASK}\" finished")) {
        if let Some(cause) = cause_of_skipping(&output) {
            return Err(Failure::CannotRun(format!(
                "Task skipped it, because {cause}"
            )));
        }
        if left_something_out(&output) {
            output = attempt(Some("--force"))?;
        }
    }
    if left_something_out(&output) {
        output = attempt(Some("--force-all"))?;
    }
    Ok(output)
}

fn left_something_out(output: &str) -> bool {
    output
        .lines()
        .any(|line| line.contains("task: Task \"") && line.ends_with("\" is up to date"))
}

/// Task reports success for a gate that these keep from running at all.
fn cause_of_skipping(output: &str) -> Option<&'static str> {
    let causes = [
        (
            format!("if condition not met - skipped: \"{TASK}\""),
            "its `if` does not hold",
        ),
        (
            format!("\"{TASK}\" not for current platform"),
            "its `platforms` leave this computer out",
        ),
    ];
    causes
        .into_iter()
        .find(|(message, _)| output.contains(message))
        .map(|(_, cause)| cause)
}
