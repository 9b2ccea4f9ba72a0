//! A repository's release gate: `scripts/release-gate.sh`, or else the task `release:gate`.
//!
//! A pass belongs to a commit. [`Keeper`] holds that rule, for the agent's hook and for git's own.

pub mod calls;
mod changes;
mod find;
pub mod git_hooks;
mod keeper;
mod run;
pub mod starter;
mod task;

use std::path::{Path, PathBuf};

pub use changes::{is_changed_by, is_open_checklist};
pub use keeper::{Age, Keeper, Pass, Refusal, Standing};
pub use run::Failure;

pub const SCRIPT: &str = project::GATE_SCRIPT;
pub const TASK: &str = "release:gate";

pub const NO_GATE: &str = "This repository has no release gate, so nothing checks its tags. `handhold gate init` adds one.";

#[derive(Clone, PartialEq)]
pub enum Gate {
    Script(PathBuf),
    /// The root Taskfile, and the one that holds the task, which may be the same.
    Task {
        taskfile: PathBuf,
        defined_in: PathBuf,
    },
}

impl Gate {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Script(_) => SCRIPT,
            Self::Task { .. } => "task release:gate",
        }
    }

    /// The files that make up the gate itself.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Script(script) => vec![script],
            Self::Task {
                taskfile,
                defined_in,
            } => vec![taskfile, defined_in],
        }
    }
}
