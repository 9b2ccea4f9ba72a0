//! Whether a change to a file alters what the gate checks.

use std::path::Path;

use platform::{paths, text};
use project::{taskfile, yaml};
use yaml_rust2::Yaml;

use crate::{Gate, TASK, find};

/// Whether changing `path` could alter what the gate of the repository at `root` checks.
///
/// `new_text` gives the file's content afterwards, or `None` if it is gone or cannot be told.
pub fn is_changed_by(root: &Path, path: &Path, new_text: impl Fn() -> Option<String>) -> bool {
    let Some(relative) = paths::below(path, root).and_then(Path::to_str) else {
        return false;
    };
    let is_yaml = relative.ends_with(".yml") || relative.ends_with(".yaml");
    let is_helper = relative.ends_with(".sh") || relative.starts_with("scripts/");
    if !is_yaml && !is_helper && !path.is_dir() {
        return false;
    }

    let leaves_ci = || {
        let runs_gate = |text: String| text.contains("release-gate") || text.contains(TASK);
        path.exists() && !new_text().is_some_and(runs_gate)
    };
    let gate = match Gate::find(root) {
        Ok(None) => return false,
        _ if relative == crate::starter::WORKFLOW => return leaves_ci(),
        Err(_) => return may_be_part_of_broken_gate(root, relative),
        Ok(Some(gate)) => gate,
    };

    let files = gate.files();
    let definition = |file: &Path| match gate {
        Gate::Script(_) => text::read(file),
        Gate::Task { .. } => gate_part(&text::read(file)?),
    };
    if files.iter().any(|file| paths::same_file(file, path)) {
        let new = new_text().and_then(|text| gate_part(&text));
        return new.is_none() || new != definition(path);
    }

    let takes_over = matches!(gate, Gate::Task { .. }) && taskfile::NAMES.contains(&relative);
    let is_called =
        |file: &&Path| definition(file).is_none_or(|text| text.contains(paths::name(path)));
    takes_over
        || files.iter().any(|file| file.starts_with(path))
        || (is_helper && path.is_file() && files.iter().any(is_called))
}

/// A Taskfile that cannot be followed refuses every tag, and its repair must not drop the gate unasked.
/// Only its words are left to go by. One that never speaks of a release is taken to hold no gate.
fn may_be_part_of_broken_gate(root: &Path, relative: &str) -> bool {
    let is_taskfile = taskfile::NAMES.contains(&relative);
    let Some(content) = find::root_taskfile(root).and_then(|file| text::read(&file)) else {
        return is_taskfile;
    };

    let may_hold_gate = content.contains("release") || content.contains("flatten");
    may_hold_gate && (is_taskfile || content.contains(relative))
}

/// Whether the file is a release checklist with an unticked box, in a repository that may have a gate.
pub fn is_open_checklist(root: &Path, path: &Path) -> bool {
    let name = paths::name(path).to_uppercase();
    ["RELEASE.MD", "OATH.MD", "CHECKLIST.MD"]
        .iter()
        .any(|ending| name.ends_with(ending))
        && text::read(path).is_some_and(|content| content.contains("[ ]"))
        && !matches!(Gate::find(root), Ok(None))
}

/// A Taskfile without the tasks that the gate does not reach, in a form that can be compared.
fn gate_part(content: &str) -> Option<String> {
    let document = yaml::parse(text::without_mark(content)).ok()?;
    let settings = document
        .as_hash()?
        .iter()
        .filter(|(key, _)| key.as_str() != Some("tasks"));
    let mut part = format!("{:?}", settings.collect::<Vec<(&Yaml, &Yaml)>>());

    // An included file knows the task by its last name alone.
    let mut names = vec![TASK, "gate"];
    let mut next = 0;
    while let Some(name) = names.get(next) {
        next += 1;
        let Some(task) = taskfile::task(&document, name) else {
            continue;
        };
        part += &format!("{task:?}");

        let lists = [&task["deps"], &task["cmds"], task];
        for step in lists.into_iter().filter_map(Yaml::as_vec).flatten() {
            let as_command = step.as_str().map(|text| text.trim_start_matches("task "));
            if let Some(called) = step["task"].as_str().or(as_command)
                && !names.contains(&called)
            {
                names.push(called);
            }
        }
    }
    Some(part)
}
