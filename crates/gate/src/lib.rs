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

/// Relative to the repository's root. It wins over a task.
pub const SCRIPT: &str = project::GATE_SCRIPT;
pub(crate) const TASK: &str = "release:gate";

/// Whole sentences for the person, with the cure.
pub const NO_GATE: &str = "This repository has no release gate, so nothing checks its tags. `handhold \
    gate init` adds one.";

/// What a repository runs to decide whether a commit may be released. Paths are absolute.
#[derive(Clone, PartialEq)]
pub enum Gate {
    /// The file at [`SCRIPT`], which passes by exiting with 0.
    Script(PathBuf),
    /// The task `release:gate`.
    Task {
        /// The one in the repository's root.
        taskfile: PathBuf,
        /// The one that holds the task, which may be the same.
        defined_in: PathBuf,
    },
}

impl Gate {
    /// What a person would type to run it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Script(_) => SCRIPT,
            Self::Task { .. } => "task release:gate",
        }
    }

    /// The files that make up the gate itself.
    pub(crate) fn files(&self) -> Vec<&Path> {
        match self {
            Self::Script(script) => vec![script],
            Self::Task {
                taskfile,
                defined_in,
            } => vec![taskfile, defined_in],
        }
    }
}
