//! What makes an agent skip a hook that is registered.

use std::path::{Path, PathBuf};

use platform::text;
use project::Machine;
use serde_json::Value;

use crate::Agent;

pub enum Obstacle {
    /// The agent waits for the user to trust the hook. Holds how to do that.
    Untrusted(String),
    /// A setting turns it off. Holds the cure.
    SwitchedOff(String),
    /// It is skipped in some places, and nothing here shows which. Holds when.
    Caveat(&'static str),
}

/// The files in which an agent's hooks can be turned off.
#[derive(Default)]
pub struct Switches {
    /// Below the agent's own folder.
    pub own: &'static [&'static str],
    /// Below a project.
    pub project: &'static [&'static str],
}

/// A TOML file, or JSON with comments. One that is missing gives null.
pub fn read_settings(file: &Path) -> Result<Value, String> {
    let Some(content) = text::read(file) else {
        return Ok(Value::Null);
    };
    match file.extension().is_some_and(|own| own == "toml") {
        true => {
            toml::from_str(&content).map_err(|error: toml::de::Error| error.message().to_owned())
        }
        false => jsonc_parser::parse_to_serde_value(&content, &Default::default())
            .map_err(|error| error.to_string()),
    }
}

fn find_switch(agent: &dyn Agent, folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let mut files = names.iter().map(|name| folder.join(name));
    files.find(|file| read_settings(file).is_ok_and(|settings| agent.is_switched_off(&settings)))
}

/// The file in a project that turns this agent's hooks off.
pub fn project_switch(agent: &dyn Agent, project: &Path) -> Option<PathBuf> {
    find_switch(agent, project, agent.switches().project)
}

/// Looks at the user's own configuration. `registered` is the content of the file that holds the hook.
pub fn find(agent: &dyn Agent, machine: &Machine, registered: &Value) -> Option<Obstacle> {
    match find_switch(agent, &agent.folder(machine), agent.switches().own) {
        Some(file) => Some(Obstacle::SwitchedOff(format!(
            "{} turns hooks off. Remove that setting.",
            machine.display(&file)
        ))),
        None => agent.obstacle(machine, registered),
    }
}
