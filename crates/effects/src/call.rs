//! A tool call in terms that all agents share.

use std::path::PathBuf;

use model::{Action, Effect, Step, ToolCall, WriteMode, url};
use platform::paths;
use project::Machine;

use crate::programs::search::Search;
use crate::tracer::Tracer;
use crate::{holes, mcp, powershell};

pub const MAX_COMMAND_BYTES: usize = 1 << 20;

/// What the call says, without the content of any file.
pub fn summary(call: &ToolCall) -> String {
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
        | Action::Fetch { address: text, .. }
        | Action::Skill { name: text, .. } => text.clone(),
        Action::Write { path, .. } | Action::Edit { path, .. } => path.clone(),
        Action::Move { from, to } => format!("{from} -> {to}"),
        Action::Search { pattern, path, .. } => format!("{pattern} in {path}"),
        Action::Mcp(input) => mcp::summary(input),
    };
    call.actions
        .iter()
        .map(describe)
        .collect::<Vec<String>>()
        .join(", ")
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

/// Everything that a call may do, in order.
pub struct Trace {
    /// In the call's own shell, or in bash if that is not known.
    pub steps: Vec<Step>,
    /// The steps in zsh, if the shell is not known and they would be different there.
    pub other_reading: Option<Vec<Step>>,
}

/// Reads files and asks git, and runs nothing of the call's. Fails if the call is too big to follow.
pub fn trace(machine: &Machine, call: &ToolCall) -> Result<Trace, Limit> {
    Ok(Trace {
        steps: play(machine, call)?,
        other_reading: None,
    })
}

fn play(machine: &Machine, call: &ToolCall) -> Result<Vec<Step>, Limit> {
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
                    path: holes::path(locate(machine, path)),
                    mode,
                    content: holes::text(&content),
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
            Action::List(path) => tracer.emit(Effect::List(holes::path(locate(machine, path)))),
            Action::Fetch { address, by } => tracer.emit(Effect::Fetch {
                host: holes::text(&url::host(address)),
                by: *by,
            }),
            Action::Skill { name, commands } => {
                for command in commands {
                    tracer.follow(format!("the skill {name}"), name.clone(), |tracer| {
                        tracer.run_text(command)
                    });
                }
            }
            Action::Mcp(input) => mcp::run(&mut tracer, &call.tool, input),
        }
    }
    tracer.finish()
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
