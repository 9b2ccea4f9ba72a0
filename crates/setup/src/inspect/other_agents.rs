//! A project's configuration for agents other than Claude Code.

use std::fs;
use std::path::{Path, PathBuf};

use hosts::obstacles::project_switch;
use hosts::{Agent, claude};
use serde_json::Value;

use super::{Inspection, items};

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
            match hosts::obstacles::read_settings(&file) {
                Ok(settings) => self.other_settings(&file, &settings),
                Err(error) => self.unreadable(&error),
            }
        }

        // A file that cannot be read has been reported above.
        if let Ok(Some(file)) = project_switch(agent, folder) {
            let title = agent.title();
            self.acts(
                &file,
                format!("turns {title}'s hooks off, and handhold with them"),
            );
        }

        for name in agent.startup_code() {
            let path = folder.join(name);
            if path.exists() {
                self.acts(
                    &path,
                    "holds code that runs when the agent starts".to_owned(),
                );
            }
        }
    }

    fn other_settings(&mut self, file: &Path, settings: &Value) {
        self.hooks(file, &settings["hooks"]);
        for key in ["mcpServers", "mcp_servers", "mcp"] {
            self.servers(file, &settings[key]);
        }
        for key in ["extensions", "packages", "plugin"] {
            for plugin in items(&settings[key]) {
                self.acts(file, format!("loads the plugin {plugin}"));
            }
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
