//! Traces the input as each language and task file in turn. Tracing runs nothing.
#![no_main]

use std::sync::{Arc, LazyLock};

use model::{Action, Shell, ToolCall};
use platform::Environment;
use project::Machine;

static HOME: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// The first character picks a file to put the rest in, and the command that reads it.
const READERS: [(char, &str, &str); 8] = [
    ('m', "Makefile", "make"),
    ('j', "justfile", "just"),
    ('t', "Taskfile.yml", "task"),
    ('i', "mise.toml", "mise run a"),
    ('n', "package.json", "npm run a"),
    ('y', "a.py", "python a.py"),
    ('s', "a.js", "node a.js"),
    ('q', "a.sql", "psql -f a.sql"),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let project = HOME.path().join("project");
    std::fs::create_dir_all(&project).unwrap();
    let action = match (
        READERS.iter().find(|(mark, ..)| text.starts_with(*mark)),
        text.strip_prefix('p'),
    ) {
        (Some((_, file, command)), _) => {
            std::fs::write(project.join(file), &text[1..]).unwrap();
            Action::Shell((*command).to_owned())
        }
        (_, Some(script)) => Action::PowerShell(script.to_owned()),
        _ => Action::Shell(text.to_owned()),
    };
    let call = ToolCall {
        tool: "Bash".to_owned(),
        actions: vec![action],
        shell: Shell::Either,
    };
    effects::summary(&call);
    let user = Arc::new(hosts::user(HOME.path().into(), Environment::default()));
    _ = effects::trace(&Machine::new(&user, project.clone(), project), &call);
    for (_, file, _) in READERS {
        _ = std::fs::remove_file(HOME.path().join("project").join(file));
    }
});
