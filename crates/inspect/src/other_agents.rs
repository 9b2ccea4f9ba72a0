//! A project's configuration for agents other than Claude Code.

use std::fs;
use std::path::Path;

use hosts::Agent;
use hosts::registration::project_switch;
use serde_json::Value;

use crate::{Inspection, fields, items};

const SETTINGS: [&str; 12] = [
    "opencode.jsonc",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    "opencode.json",
    ".pi/settings.json",
    "crush.json",
    ".crush.json",
];
/// Everything in these is run when the agent starts.
const CODE: [&str; 5] = [
    ".opencode/plugin",
    ".opencode/plugins",
    ".pi/extensions",
    "crushrc",
    ".crushrc",
];

impl Inspection<'_> {
    pub(crate) fn other_agents(&mut self, folder: &Path) {
        let hook_files = fs::read_dir(folder.join(".github/hooks"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        for file in SETTINGS
            .map(|name| folder.join(name))
            .into_iter()
            .chain(hook_files.filter(|file| file.extension().is_some_and(|own| own == "json")))
        {
            let settings = hosts::registration::read_settings(&file).unwrap_or_else(|cause| {
                self.acts(
                    &file,
                    format!("does not parse, so what it does is unknown: {cause}"),
                );
                Value::Null
            });
            self.hooks(&file, &settings["hooks"]);
            ["mcpServers", "mcp_servers", "mcp"]
                .into_iter()
                .for_each(|key| self.servers(&file, &settings[key]));
            for (_, list) in fields(&settings)
                .filter(|(key, _)| ["plugin", "extensions", "packages"].contains(&key.as_str()))
            {
                items(list)
                    .for_each(|plugin| self.acts(&file, format!("loads the plugin {plugin}")));
            }
        }
        for (agent, file) in Agent::ALL
            .into_iter()
            .filter_map(|agent| Some((agent, project_switch(agent, folder)?)))
        {
            self.acts(
                &file,
                format!(
                    "turns {}'s hooks off, and handhold with them",
                    agent.title()
                ),
            );
        }
        for path in CODE
            .map(|name| folder.join(name))
            .into_iter()
            .filter(|path| path.exists())
        {
            self.acts(
                &path,
                "holds code that runs when the agent starts".to_owned(),
            );
        }
    }
}
