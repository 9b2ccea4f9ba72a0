//! A tool call in terms that all agents share.

use serde::Serialize;

use crate::Requester;

#[derive(Clone, Debug)]
pub struct ToolCall {
    /// The agent's own name for the tool.
    pub tool: String,
    /// Empty for a tool that touches nothing. A patch has one action for each file.
    pub actions: Vec<Action>,
    /// The shell that would run an [`Action::Shell`].
    pub shell: Shell,
}

/// The shell in which an agent runs commands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell {
    /// Or any other that reads commands as `sh` does.
    Bash,
    /// The usual one on a Mac.
    Zsh,
    /// Nothing says which, so a command has to be harmless in both.
    Either,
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
    /// A request for a page.
    Fetch {
        address: String,
        by: Requester,
    },
    /// Instructions for the model, whose shell commands run without a tool call of their own.
    Skill {
        name: String,
        commands: Vec<String>,
    },
    Mcp(serde_json::Value),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edit {
    pub old: String,
    pub new: String,
}

impl ToolCall {
    /// A call that runs one command.
    pub fn command(command: &str, shell: Shell) -> Self {
        Self {
            tool: "Bash".to_owned(),
            actions: vec![Action::Shell(command.to_owned())],
            shell,
        }
    }
}
