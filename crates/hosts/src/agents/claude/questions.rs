//! When Claude Code would drop a question.
//!
//! It has safety checks of its own, for sensitive or odd-looking paths and for background jobs. When one
//! fires, it takes the place of the hook's question, and `bypassPermissions` then waves the call through.

use std::path::Path;

use model::{Action, Effect, Step, ToolCall};
use platform::paths;
use project::Machine;

/// Any hidden name counts as sensitive, apart from those that start like these.
const ORDINARY: [&str; 8] = [
    ".env.",
    ".gitignore",
    ".gitattributes",
    ".github",
    ".ssh",
    ".aws",
    ".venv",
    ".next",
];
const SENSITIVE: [&str; 5] = [
    "bunfig.toml",
    "lefthook.y",
    "gradle-wrapper.",
    "maven-wrapper.",
    "pyrightconfig.json",
];
const SENSITIVE_FOLDERS: [&str; 9] = [
    ".claude",
    ".git",
    ".vscode",
    ".idea",
    ".husky",
    ".cargo",
    ".devcontainer",
    ".yarn",
    ".mvn",
];
const WINDOWS_DEVICES: [&str; 6] = [".con", ".prn", ".aux", ".nul", ".com", ".lpt"];
/// The programs whose arguments it takes for paths that are written.
const WRITERS: [&str; 8] = ["mkdir", "touch", "rm", "rmdir", "mv", "cp", "tee", "sed"];

fn is_sensitive(path: &str) -> bool {
    let is_odd = |name: &str| {
        let numbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
        name.ends_with(['.', ' '])
            || name
                .split('~')
                .skip(1)
                .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            || WINDOWS_DEVICES
                .iter()
                .any(|device| numbered.ends_with(device))
    };
    let is_hidden = |name: &str| {
        name.starts_with('.')
            && name != ".env"
            && !ORDINARY.iter().any(|start| name.starts_with(start))
    };

    let path = path.to_lowercase().replace(".claude/worktrees/", "");
    let mut names = path.split('/').filter(|name| !matches!(*name, "." | ".."));
    path.starts_with("//")
        || names.any(|name| {
            is_odd(name) || is_hidden(name) || SENSITIVE.iter().any(|start| name.starts_with(start))
        })
}

pub(super) fn would_be_dropped(machine: &Machine, call: &ToolCall, steps: &[Step]) -> bool {
    let in_background = |action: &Action| match action {
        Action::Shell(text) => crate::payload::has_background_job(text),
        _ => false,
    };
    let is_sensitive_path = |path: &Path| {
        let is_own = |folder: &std::ffi::OsStr| {
            SENSITIVE_FOLDERS
                .iter()
                .any(|name| folder.eq_ignore_ascii_case(name))
        };
        let rest = paths::below(path, machine.project())
            .or_else(|| machine.below_home(path))
            .unwrap_or(path);
        is_sensitive(&rest.to_string_lossy())
            || (path.iter().any(is_own) && !path.to_string_lossy().contains("/.claude/worktrees/"))
    };

    // It does not look into scripts.
    let mut own_steps = steps.iter().filter(|step| step.via.is_empty());
    call.actions.iter().any(in_background)
        || own_steps.any(|step| match &step.effect {
            Effect::Write { path, .. }
            | Effect::Delete { path, .. }
            | Effect::Move { from: path, .. } => {
                is_sensitive_path(path) || is_sensitive_path(&paths::resolve(path))
            }
            Effect::Run(command) if WRITERS.contains(&command.program.as_str()) => {
                command.arguments.iter().any(|word| {
                    if word.starts_with('/') && !word.starts_with("//") {
                        is_sensitive_path(Path::new(word.as_str()))
                    } else {
                        is_sensitive(word)
                    }
                })
            }
            _ => false,
        })
}
