//! What makes an agent skip a hook that is registered.

use std::path::Path;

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

/// Looks at the user's own configuration. `registered` is the content of the file that holds the hook.
pub fn obstacle(agent: Agent, machine: &Machine, registered: &Value) -> Option<Obstacle> {
    let folder = agent.folder(machine);
    let off = |file: &str, key: &str| {
        Some(Obstacle::SwitchedOff(format!(
            "{key} in {} turns the hook off. Remove that setting.",
            machine.display(&folder.join(file))
        )))
    };
    let read_json = |file: &str| {
        text::read(&folder.join(file))
            .and_then(|text| serde_json::from_str::<Value>(&text).ok())
            .unwrap_or_default()
    };
    match agent {
        Agent::Codex => {
            let config = text::read(&folder.join("config.toml"))
                .and_then(|text| toml::from_str::<Value>(&text).ok())
                .unwrap_or_default();
            let (key, hash) = codex_trust(&folder.join("hooks.json"), registered)?;
            let state = &config["hooks"]["state"][key];
            match state["trusted_hash"] == hash {
                _ if config["features"]["hooks"] == false => off("config.toml", "`hooks = false`"),
                _ if state["enabled"] == false => off("config.toml", "`enabled = false`"),
                true => None,
                false => Some(Obstacle::Untrusted("Codex skips the hook while it is untrusted. Start `codex`, type /hooks and trust the handhold entries.".to_owned())),
            }
        }
        Agent::Gemini if registered["hooksConfig"]["enabled"] == false => {
            off("settings.json", "hooksConfig.enabled")
        }
        Agent::Gemini if registered["hooksConfig"]["disabled"].as_array()?.contains(&json!("handhold")) => {
            off("settings.json", "hooksConfig.disabled")
        }
        Agent::Copilot => ["settings.json", "config.json"]
            .into_iter()
            .find(|file| read_json(file)["disableAllHooks"] == true)
            .and_then(|file| off(file, "disableAllHooks")),
        _ => None,
    }
}

/// The key under which Codex records trust in handhold's hook, and the hash that it must hold.
fn codex_trust(file: &Path, registered: &Value) -> Option<(String, String)> {
    let groups = registered["hooks"]["PreToolUse"].as_array()?;
    let position = groups.iter().position(|group| {
        group["hooks"][0]["command"].as_str().is_some_and(|command| command.contains(BINARY))
    })?;
    let mut hook = groups[position]["hooks"][0].clone();
    hook["async"] = false.into();
    let mut identity =
        json!({"event_name": "pre_tool_use", "matcher": groups[position]["matcher"], "hooks": [hook]});
    identity.sort_all_objects();
    Some((
        format!("{}:pre_tool_use:{position}:0", file.display()),
        format!("sha256:{:x}", Sha256::digest(identity.to_string())),
    ))
}
