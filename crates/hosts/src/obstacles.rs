//! What makes an agent skip a hook that is registered.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use platform::text;
use project::{Machine, Unreadable};
use serde_json::Value;

use crate::Agent;

/// Why a registered hook may not run.
pub enum Obstacle {
    /// The agent waits for the user to trust the hook. Holds how to do that.
    Untrusted(String),
    /// A setting turns it off. Holds the cure.
    SwitchedOff(String),
    /// A file that could turn it off cannot be read.
    Unknown(Unreadable),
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
pub fn read_settings(file: &Path) -> Result<Value, Unreadable> {
    let content = match text::head(file, text::MAX_BYTES) {
        Ok(bytes) => text::decode(&bytes),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Value::Null);
        }
        Err(error) => return Err(Unreadable::new(file, error)),
    };

    if file.extension().is_some_and(|own| own == "toml") {
        toml::from_str::<Value>(&content).map_err(|error| Unreadable::new(file, error.message()))
    } else {
        jsonc_parser::parse_to_serde_value(&content, &Default::default())
            .map_err(|error| Unreadable::new(file, error))
    }
}

/// A file that turns the hooks off counts for more than one that cannot be read.
fn find_switch(
    agent: &dyn Agent,
    folder: &Path,
    names: &[&str],
) -> Result<Option<PathBuf>, Unreadable> {
    let mut found = Ok(None);
    for name in names {
        let file = folder.join(name);
        match read_settings(&file) {
            Ok(settings) if agent.is_switched_off(&settings) => return Ok(Some(file)),
            Ok(_) => {}
            Err(error) => found = Err(error),
        }
    }
    found
}

/// The file in a project that turns this agent's hooks off. Fails if one that could cannot be read.
pub fn project_switch(agent: &dyn Agent, project: &Path) -> Result<Option<PathBuf>, Unreadable> {
    find_switch(agent, project, agent.switches().project)
}

/// Looks at the user's own configuration. `registered` is the content of the file that holds the hook.
pub fn find(agent: &dyn Agent, machine: &Machine, registered: &Value) -> Option<Obstacle> {
    match find_switch(agent, &agent.folder(machine), agent.switches().own) {
        Ok(Some(file)) => Some(Obstacle::SwitchedOff(format!(
            "{} turns hooks off. Remove that setting.",
            machine.display(&file)
        ))),
        Ok(None) => agent.obstacle(machine, registered),
        Err(error) => Some(Obstacle::Unknown(error)),
    }
}
