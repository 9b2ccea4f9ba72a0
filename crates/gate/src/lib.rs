//! A repository's release gate: `scripts/release-gate.sh`, or else the task `release:gate`.

mod changes;
pub mod git_hooks;
mod run;
pub mod starter;

use std::path::{Path, PathBuf};

pub use changes::is_changed_by;
use facts::git::Repo;
use facts::{paths, taskfile, text, yaml};
pub use run::{Failure, has_passed};

pub const SCRIPT: &str = facts::GATE_SCRIPT;
pub const TASK: &str = "release:gate";

pub const SAW_CHANGES: &str =
    "The release gate passed, but it also saw uncommitted changes that the tag will not hold.";

pub enum Gate {
    Script(PathBuf),
    /// The root Taskfile, and the one that holds the task, which may be the same.
    Task {
        taskfile: PathBuf,
        defined_in: PathBuf,
    },
}

impl Gate {
    /// Looks in the repository's root only. An error means that there may be a gate, and it cannot run.
    pub fn find(root: &Path) -> Result<Option<Self>, Failure> {
        if paths::exists(&root.join(SCRIPT)) {
            return Ok(Some(Self::Script(root.join(SCRIPT))));
        }
        let Some(taskfile) = taskfile_in(root) else { return Ok(None) };
        Ok(defining_file(&taskfile, TASK, 0)?.map(|defined_in| Self::Task { taskfile, defined_in }))
    }

    /// Like [`Self::find`], but a gate whose removal is not committed is still the tag's gate.
    pub fn find_for_tag(repo: &Repo) -> Result<Option<Self>, Failure> {
        let gate = Self::find(&repo.root)?;
        let only_mentioned = || {
            taskfile_in(&repo.root).and_then(|file| text::read(&file)).is_some_and(|text| text.contains(TASK))
        };
        if gate.is_none() && !only_mentioned() && is_in_commit(repo, "HEAD") {
            return Err(Failure::CannotRun(
                "it has been removed, but the last commit still has it. Bring it back, or commit its removal"
                    .to_owned(),
            ));
        }
        Ok(gate)
    }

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
            Self::Task { taskfile, defined_in } => vec![taskfile, defined_in],
        }
    }
}

/// Whether a commit plainly has a gate, which the working tree may lack.
pub fn is_in_commit(repo: &Repo, revision: &str) -> bool {
    let Some(commit) = repo.commit(revision) else { return false };
    repo.has_file(&commit, SCRIPT)
        || repo.text(&[&["grep", "-q", "-F", TASK, &commit, "--"][..], &taskfile::NAMES].concat()).is_some()
}

fn taskfile_in(folder: &Path) -> Option<PathBuf> {
    taskfile::NAMES.iter().map(|name| folder.join(name)).find(|path| path.exists())
}

fn defining_file(path: &Path, name: &str, depth: usize) -> Result<Option<PathBuf>, Failure> {
    let broken = |cause: &str| Failure::CannotRun(format!("{} {cause}", path.display()));
    let content = text::read(path).filter(|_| depth < 8).ok_or_else(|| broken("cannot be read"))?;
    let document = yaml::parse(&content).map_err(|cause| broken(&format!("is not valid YAML: {cause}")))?;
    if taskfile::task(&document, name).is_some() {
        return Ok(Some(path.to_path_buf()));
    }
    for (included, inner) in taskfile::includes_for(&document, path.parent().unwrap_or(path), name) {
        if let Some(found) = defining_file(&taskfile_in(&included).unwrap_or(included), inner, depth + 1)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
