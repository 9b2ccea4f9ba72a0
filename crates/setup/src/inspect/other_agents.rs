//! A project's configuration for agents other than Claude Code.

use std::fs;
use std::path::{Path, PathBuf};

use hosts::obstacles::project_switch;
use hosts::{Agent, claude};
use serde_json::Value;

use super::{Inspection, fields, items};

impl Inspection<'_> {
    pub(super) fn other_agents(&mut self, folder: &Path) {
        for agent in hosts::ALL {
            if agent.name() != claude::Claude.name() {
                self.other_agent(agent, folder);
            }
        }
    }

    fn other_agent(&mut self, agent: &dyn Agent, folder: &Path) {
        for file in settings_files(agent, folder) {
            let settings = hosts::obstacles::read_settings(&file).unwrap_or_else(|cause| {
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

        if let Some(file) = project_switch(agent, folder) {
            self.acts(
                &file,
                format!(
                    "turns {}'s hooks off, and handhold with them",
                    agent.title()
                ),
            );
        }

        for path in agent
            .startup_code()
            .iter()
            .map(|name| folder.join(name))
            .filter(|path| path.exists())
        {
            self.acts(
                &path,
                "holds code that runs when the agent starts".to_owned(),
            );
        }
    }
}

/// The agent's settings files in a project, whether or not they exist. A folder of them counts too.
fn settings_files(agent: &dyn Agent, project: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for name in agent.files().project_settings {
        let path = project.join(name);
        match fs::read_dir(&path) {
            _ if agent.startup_code().contains(name) => {}
            Ok(entries) => {
                let inside = entries.flatten().map(|entry| entry.path());
                files.extend(
                    inside.filter(|file| file.extension().is_some_and(|own| own == "json")),
                );
            }
            Err(_) => files.push(path),
        }
    }
    files
}
