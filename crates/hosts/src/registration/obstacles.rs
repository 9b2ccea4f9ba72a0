//! What makes an agent skip a hook that is registered.

use std::path::{Path, PathBuf};

use facts::{Machine, text};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::BINARY;
use crate::Agent;

pub enum Obstacle {
    /// The agent waits for the user to trust the hook. Holds how to do that.
    Untrusted(String),
    SwitchedOff(String),
}

/// The files in which an agent's hooks can be turned off: below its own folder, and below a project.
fn switch_files(agent: Agent) -> (&'static [&'static str], &'static [&'static str]) {
    match agent {
        Agent::Codex => (&["config.toml"], &[".codex/config.toml"]),
        Agent::Gemini => (&["settings.json"], &[".gemini/settings.json"]),
        Agent::Copilot => (
            &["settings.json", "config.json"],
            &[
                ".github/copilot/settings.json",
                ".github/copilot/settings.local.json",
            ],
        ),
        _ => (&[], &[]),
    }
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

fn find_switch(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().map(|name| folder.join(name)).find(|file| {
        let settings = read_settings(file).unwrap_or_default();
        settings["features"]["hooks"] == false
            || settings["disableAllHooks"] == true
            || settings["hooksConfig"]["enabled"] == false
            || settings["hooksConfig"]["disabled"]
                .as_array()
                .is_some_and(|names| {
                    names
                        .iter()
                        .any(|name| name.to_string().contains("handhold"))
                })
    })
}

/// The file in a project that turns this agent's hooks off.
pub fn project_switch(agent: Agent, project: &Path) -> Option<PathBuf> {
    find_switch(project, switch_files(agent).1)
}

/// Looks at the user's own configuration. `registered` is the content of the file that holds the hook.
pub fn obstacle(agent: Agent, machine: &Machine, registered: &Value) -> Option<Obstacle> {
    let folder = agent.folder(machine);
    if let Some(file) = find_switch(&folder, switch_files(agent).0) {
        return Some(Obstacle::SwitchedOff(format!(
            "{} turns hooks off. Remove that setting.",
            machine.display(&file)
        )));
    }
    let (key, hash) =
        codex_trust(&folder.join("hooks.json"), registered).filter(|_| agent == Agent::Codex)?;
    let state =
        &read_settings(&folder.join("config.toml")).unwrap_or_default()["hooks"]["state"][key];
    let step = "Codex skips the hook while it is untrusted or disabled. Start `codex`, type /hooks and trust the handhold entries.";
    (state["trusted_hash"] != hash || state["enabled"] == false)
        .then(|| Obstacle::Untrusted(step.to_owned()))
}

/// The key under which Codex records trust in handhold's hook, and the hash that it must hold.
fn codex_trust(file: &Path, registered: &Value) -> Option<(String, String)> {
    let groups = registered["hooks"]["PreToolUse"].as_array()?;
    let position = groups.iter().position(|group| {
        group["hooks"][0]["command"]
            .as_str()
            .is_some_and(|command| command.contains(BINARY))
    })?;
    let mut hook = groups[position]["hooks"][0].clone();
    hook["async"] = false.into();
    let mut identity = json!({"event_name": "pre_tool_use", "matcher": groups[position]["matcher"], "hooks": [hook]});
    identity.sort_all_objects();
    Some((
        format!("{}:pre_tool_use:{position}:0", file.display()),
        format!("sha256:{:x}", Sha256::digest(identity.to_string())),
    ))
}
