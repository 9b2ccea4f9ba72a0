//! Task runners. Each reads its own file and follows the task that was asked for.

pub mod compose;
pub mod just;
pub mod make;
pub mod manifests;
pub mod mise;
pub mod npm;
pub mod taskfile;
mod workspaces;

use std::path::{Path, PathBuf};

use model::Unfollowed;
use platform::paths;
use project::GATE_SCRIPT;

use crate::languages::shell::run_text;
use crate::state::{Player, Tracer};

/// A file that a runner has found.
pub(super) struct Found {
    /// Where the search found it. The name that was looked for may lead further down.
    pub folder: PathBuf,
    pub path: PathBuf,
    pub text: String,
}

/// The first of these files in the current folder or the nearest above it. One that cannot be read counts
/// as missing.
pub(super) fn nearest(tracer: &mut Tracer, names: &[&str]) -> Option<Found> {
    // A folder that is not there has no tasks, whatever the ones above it have.
    tracer.is_folder(".")?;

    let cwd = tracer.cwd.to_path_buf();
    for folder in cwd.ancestors() {
        for name in names {
            let path = folder.join(name);
            if let Some(text) = tracer.source_of(&path.to_string_lossy()) {
                let folder = folder.to_path_buf();
                return Some(Found { folder, path, text });
            }
        }
    }
    None
}

/// The runner's own parser may accept what ours does not, so its tasks may still run.
fn note_unparsed(tracer: &mut Tracer, file: &Path) {
    let what = format!("{}, which does not parse", paths::name(file));
    tracer.not_followed(Unfollowed::Code(what));
}

/// Follows one task, in its folder. A task that is already running is not entered again.
fn follow_task(tracer: &mut Tracer, label: String, folder: &Path, run: impl FnOnce(&mut Tracer)) {
    let identity = format!("{label} in {}", folder.display());
    tracer.follow(label, identity, |tracer| {
        tracer.in_folder(Some(&folder.to_string_lossy()), run)
    });
}

/// Replaces each `{{ ... }}` in a template.
fn fill(template: &str, mut value: impl FnMut(&str) -> String) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, (inside, after))) = rest
        .split_once("{{")
        .and_then(|(before, open)| Some((before, open.split_once("}}")?)))
    {
        filled += before;
        filled += &value(inside.trim_matches([' ', '-']));
        rest = after;
    }
    filled + rest
}

/// In Make and just, a line's failure counts unless it starts with `-`.
fn note_failure_handling(tracer: &mut Tracer, line: &str) {
    let command = line.trim_start_matches(['\t', ' ', '@', '+']);
    if !command.starts_with('-') {
        tracer.note_recipe(|| format!("must_succeed && {command}"));
    }
}

/// Runs one line of Make or just, without the signs at its start.
fn run_recipe_line(tracer: &mut Tracer, line: &str) {
    let command = line.trim_start_matches(['\t', ' ', '@', '-', '+']);
    let start = tracer.position();
    run_text(tracer, command);
    if line[..line.len() - command.len()].contains('-') {
        tracer.ignore_failure_since(start);
    }
}

/// What `handhold gate run` would start.
pub fn follow_gate(tracer: &mut Tracer) {
    let repo = tracer
        .locate(".")
        .and_then(|folder| tracer.machine.repo_at(&paths::resolve(&folder)));
    let root = repo.map(|repo| repo.root.display().to_string());

    tracer.in_folder(root.as_deref(), |tracer| {
        match tracer.is_folder(GATE_SCRIPT) {
            Some(_) => tracer.exec_words(&[GATE_SCRIPT]),
            None => tracer.exec_words(&["task", "release:gate"]),
        }
    });
}
