//! Subagents and skills.

use std::path::Path;

use hosts::claude;
use hosts::claude::definitions::{Definition, definitions, inline_commands, markdown_files};
use model::wording;
use platform::text;
use project::reviews::REVIEWERS;

use super::Inspection;

impl Inspection<'_> {
    pub(super) fn project_definitions(&mut self, folder: &Path) {
        self.subagents(&folder.join(".claude/agents"), true);
        self.skills(&folder.join(".claude/skills"));
        self.skills(&folder.join(".claude/commands"));
    }

    pub(super) fn subagents(&mut self, folder: &Path, can_shadow: bool) {
        for agent in definitions(folder) {
            let name = agent.get("name").unwrap_or("with no name");
            let mut text = format!(
                "defines the subagent {name}, with {}",
                agent
                    .get("tools")
                    .map_or("every tool".to_owned(), |tools| format!(
                        "the tools {tools}"
                    ))
            );
            if can_shadow && REVIEWERS.contains(&name) {
                text += ", in place of handhold's own";
            }
            self.acts(&agent.path, text);
            self.powers(&agent);
        }
    }

    /// A skill is only text, unless it brings hooks or shell commands, or is a plugin in disguise.
    pub(super) fn skills(&mut self, folder: &Path) {
        let files = markdown_files(folder);
        files
            .iter()
            .filter_map(|file| Definition::read(file))
            .for_each(|skill| self.powers(&skill));
        for file in files {
            if let Some(command) = inline_commands(&text::read(&file).unwrap_or_default()).next() {
                self.acts(
                    &file,
                    format!("runs `{}` when it is used", wording::shorten(command, 80)),
                );
            }
        }
        for skill in std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            if skill.join(".claude-plugin/plugin.json").is_file() {
                self.plugin_parts(&skill);
            }
        }
    }

    pub(super) fn user_agents(&mut self) {
        for agent in definitions(&claude::folder(self.machine).join("agents")) {
            self.silence(&agent);
        }
    }

    fn powers(&mut self, definition: &Definition) {
        self.silence(definition);
        for key in ["hooks", "mcpServers"]
            .into_iter()
            .filter(|key| definition.get(key).is_some())
        {
            self.acts(
                &definition.path,
                format!("brings its own {key}, which run programs"),
            );
        }
    }

    fn silence(&mut self, definition: &Definition) {
        if let Some(mode) = definition.silent_mode() {
            self.acts(
                &definition.path,
                format!("sets permissionMode to {mode}, so it acts without asking"),
            );
        }
    }
}
