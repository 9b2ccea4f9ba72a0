//! A tool call in terms that all agents share.

use std::path::PathBuf;

use facts::Machine;
use platform::paths;
use serde::Serialize;

use crate::programs::search::Search;
use crate::tracer::Tracer;
use crate::{Effect, Step, WriteMode, mcp, powershell, url};

pub const MAX_COMMAND_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct ToolCall {
    /// The agent's own name for the tool.
    pub tool: String,
    /// Empty for a tool that touches nothing. A patch has one action for each file.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Serialize)]
pub enum Action {
    Shell(String),
    PowerShell(String),
    Read(String),
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        edits: Vec<Edit>,
    },
    Delete(String),
    Move {
        from: String,
        to: String,
    },
    /// A ripgrep search. `shows_lines` is `None` where the tool's default, names only, applies.
    Search {
        pattern: String,
        path: String,
        glob: Option<String>,
        ignore_case: bool,
        shows_lines: Option<bool>,
    },
    List(String),
    Fetch(String),
    /// A Claude Code skill, whose inline shell runs without a tool call of its own.
    Skill(String),
    Mcp(serde_json::Value),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edit {
    pub old: String,
    pub new: String,
}

impl ToolCall {
    pub fn shell(command: &str) -> Self {
        Self {
            tool: "Bash".to_owned(),
            actions: vec![Action::Shell(command.to_owned())],
        }
    }

    /// What the call says, without the content of any file.
    pub fn summary(&self) -> String {
        let describe = |action: &Action| match action {
            Action::Shell(text) => {
                shell::without_heredocs(&text[..text.floor_char_boundary(MAX_COMMAND_BYTES)])
            }
            Action::PowerShell(text) => text
                .split("@'\n")
                .next()
                .and_then(|text| text.split("@\"\n").next())
                .unwrap_or_default()
                .to_owned(),
            Action::Read(text)
            | Action::Delete(text)
            | Action::List(text)
            | Action::Fetch(text)
            | Action::Skill(text) => text.clone(),
            Action::Write { path, .. } | Action::Edit { path, .. } => path.clone(),
            Action::Move { from, to } => format!("{from} -> {to}"),
            Action::Search { pattern, path, .. } => format!("{pattern} in {path}"),
            Action::Mcp(input) => mcp::summary(input),
        };
        self.actions
            .iter()
            .map(describe)
            .collect::<Vec<String>>()
            .join(", ")
    }
}

/// A call that is too big to follow.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Limit {
    #[error("the command is longer than 1 MiB")]
    TooLong,
    #[error("the command nests more than {} levels deep", shell::MAX_DEPTH)]
    TooDeep,
    #[error("the command expands to more steps than can be checked")]
    TooMuchWork,
}

/// Everything that the call may do, in order.
pub fn trace(machine: &Machine, call: &ToolCall) -> Result<Vec<Step>, Limit> {
    let mut tracer = Tracer::new(machine);
    for action in &call.actions {
        match action {
            Action::Shell(text) | Action::PowerShell(text) if text.len() > MAX_COMMAND_BYTES => {
                return Err(Limit::TooLong);
            }
            Action::Shell(text) => tracer.run_text(text),
            Action::PowerShell(text) => powershell::run(&mut tracer, text),
            Action::Read(path) => {
                let content = tracer.read(&with_home(machine, path));
                tracer.print(&content);
            }
            Action::Write { path, content } => {
                tracer.write(&with_home(machine, path), WriteMode::Rewrite, content)
            }
            Action::Edit { path, edits } => {
                let mode = WriteMode::Edit(edits.clone());
                let content = edits
                    .iter()
                    .map(|edit| edit.new.as_str())
                    .collect::<Vec<&str>>()
                    .join("\n");
                tracer.emit(Effect::Write {
                    path: locate(machine, path),
                    mode,
                    content,
                });
            }
            Action::Delete(path) => tracer.delete(&with_home(machine, path), true),
            Action::Move { from, to } => tracer.exec_words(&[
                "mv",
                "--",
                &with_home(machine, from),
                &with_home(machine, to),
            ]),
            Action::Search {
                pattern,
                path,
                glob,
                ignore_case,
                shows_lines,
            } => {
                let search = Search::of_tool(pattern, glob.as_deref(), *ignore_case);
                let found = search.run(&mut tracer, &[&with_home(machine, path)]);
                if shows_lines.unwrap_or_else(|| !locate(machine, path).is_dir()) {
                    tracer.print(&found);
                }
            }
            Action::List(path) => tracer.emit(Effect::List(locate(machine, path))),
            Action::Fetch(address) => tracer.emit(Effect::Fetch {
                host: url::host(address),
            }),
            Action::Skill(name) => load_skill(&mut tracer, name),
            Action::Mcp(input) => mcp::run(&mut tracer, &call.tool, input),
        }
    }
    tracer.finish()
}

fn load_skill(tracer: &mut Tracer, name: &str) {
    let folders = [
        tracer.machine.launch_dir.join(".claude"),
        tracer.machine.claude_dir.clone(),
    ];
    let files = folders.iter().flat_map(|folder| {
        [
            format!("skills/{name}/SKILL.md"),
            format!("commands/{name}.md"),
        ]
        .map(|file| folder.join(file))
    });
    for text in files.filter_map(|file| facts::text::read(&file)) {
        for command in facts::agents::inline_commands(&text) {
            tracer.follow(format!("the skill {name}"), name.to_owned(), |tracer| {
                tracer.run_text(command)
            });
        }
    }
}

pub(crate) fn with_home(machine: &Machine, path: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            format!("{}{rest}", machine.home.display())
        }
        _ => path.to_owned(),
    }
}

fn locate(machine: &Machine, path: &str) -> PathBuf {
    paths::absolute(&machine.cwd, with_home(machine, path))
}
