//! Subagents and skills.

use std::path::Path;

use hosts::claude;
use hosts::claude::definitions::{Definition, MarkdownFiles, inline_commands, markdown_files};

use model::wording;
use platform::text;
use project::reviews::REVIEWERS;

use super::Inspection;

/// Where subagents are defined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// Its subagents run in place of the user's of the same name.
    Project,
    /// Its subagents' names get a prefix, so they replace none.
    Plugin,
}

impl Inspection<'_> {
    pub(super) fn project_definitions(&mut self, folder: &Path) {
        self.subagents(&folder.join(".claude/agents"), Origin::Project);
        self.skills(&folder.join(".claude/skills"));
        self.skills(&folder.join(".claude/commands"));
    }

    pub(super) fn subagents(&mut self, folder: &Path, origin: Origin) {
        for agent in self.markdown_files(folder).definitions() {
            let name = agent.get("name").unwrap_or("with no name");
            let mut text = match agent.get("tools") {
                Some(tools) => format!("defines the subagent {name}, with the tools {tools}"),
                None => format!("defines the subagent {name}, with every tool"),
            };
            if origin == Origin::Project && REVIEWERS.contains(&name) {
                text += ", in place of handhold's own";
            }
            self.acts(&agent.path, text);
            self.powers(&agent);
        }
    }

    /// A folder that is too large is a finding, since it must not look like one that holds nothing.
    fn markdown_files(&mut self, folder: &Path) -> MarkdownFiles {
        let files = markdown_files(folder);
        if files.is_cut_short {
            let text = "holds too many files to go through, so what it does is unknown";
            self.acts(folder, text.to_owned());
        }
        files
    }

    /// A skill is only text, unless it brings hooks or shell commands, or is a plugin in disguise.
    pub(super) fn skills(&mut self, folder: &Path) {
        let files = self.markdown_files(folder);
        for skill in files.definitions() {
            self.powers(&skill);
        }
        for file in files.paths {
            if let Some(command) = inline_commands(&text::read(&file).unwrap_or_default()).next() {
                self.acts(
                    &file,
                    format!("runs `{}` when it is used", wording::shorten(command, 80)),
                );
            }
        }

        // The client cannot load what cannot be listed.
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        for skill in entries.map(|entry| entry.path()) {
            if skill.join(".claude-plugin/plugin.json").is_file() {
                self.plugin_parts(&skill);
            }
        }
    }

    pub(super) fn user_agents(&mut self) {
        let folder = claude::folder(self.machine).join("agents");
        for agent in self.markdown_files(&folder).definitions() {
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
