//! One module for each agent. To add one, copy a module and list it here.

pub mod claude;
mod codex;
mod copilot;
mod crush;
mod cursor;
mod gemini;
mod opencode;
mod pi;

use std::path::PathBuf;

use model::OwnRules;
use platform::Environment;
use project::{Machine, Unreadable, User};

use crate::Agent;

/// In the order that they are shown.
pub const ALL: [&dyn Agent; 8] = [
    &claude::Claude,
    &codex::Codex,
    &gemini::Gemini,
    &copilot::Copilot,
    &opencode::OpenCode,
    &pi::Pi,
    &crush::Crush,
    &cursor::Cursor,
];

/// The agent that is meant where none is named or found.
pub const DEFAULT: &dyn Agent = ALL[0];

/// The agent with this [`Agent::name`].
pub fn named(name: &str) -> Option<&'static dyn Agent> {
    ALL.into_iter().find(|agent| agent.name() == name)
}

/// A user who may have any of these agents. `home` is absolute.
pub fn user(home: PathBuf, environment: Environment) -> User {
    let agents = ALL.iter().map(|agent| agent.files()).collect();
    User {
        home,
        environment,
        agents,
    }
}

/// The user's own permission rules, from every agent that has any. They apply to the calls of all agents.
pub fn own_rules(machine: &Machine) -> Result<Vec<Box<dyn OwnRules>>, Unreadable> {
    let mut lists = Vec::new();
    for agent in ALL {
        lists.extend(agent.own_rules(machine)?);
    }
    Ok(lists)
}
