//! Task runners. Each reads its own file and follows the task that was asked for.

pub mod compose;
pub mod just;
pub mod make;
pub mod manifests;
pub mod mise;
pub mod npm;
pub mod taskfile;
mod workspaces;

use std::path::PathBuf;

use crate::languages::shell::run_text;
use crate::state::{Player, Tracer};

/// The first of these files in the current folder or the nearest above it: its folder, path and text.
pub(super) fn nearest(tracer: &mut Tracer, names: &[&str]) -> Option<(PathBuf, PathBuf, String)> {
    let cwd = tracer.cwd.to_path_buf();
    // A folder that is not there has no tasks, whatever the ones above it have.
    tracer.is_folder(".")?;
    cwd.ancestors().find_map(|folder| {
        names.iter().map(|name| folder.join(name)).find_map(|path| {
            Some((
                folder.to_path_buf(),
                path.clone(),
                tracer.source_of(&path.to_string_lossy())?,
            ))
        })
    })
}

/// Follows one task, in its folder. A task that is already running is not entered again.
fn follow_task(
    tracer: &mut Tracer,
    label: String,
    folder: &std::path::Path,
    run: impl FnOnce(&mut Tracer),
) {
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
    let root = tracer
        .locate(".")
        .and_then(|folder| tracer.machine.repo_at(&platform::paths::resolve(&folder)));
    tracer.in_folder(
        root.map(|repo| repo.root.display().to_string()).as_deref(),
        |tracer| match tracer.is_folder(project::GATE_SCRIPT) {
            Some(_) => tracer.exec_words(&[project::GATE_SCRIPT]),
            None => tracer.exec_words(&["task", "release:gate"]),
        },
    );
}
