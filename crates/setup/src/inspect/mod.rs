//! What a project and the enabled plugins can do, read from their files. Nothing is run.

mod definitions;
mod other_agents;
mod plugins;
mod rules;
mod settings;

use std::path::Path;

use model::wording;
use project::{Machine, Unreadable, json};
use serde::Serialize;
use serde_json::Value;

/// Something that a file does. It displays as one printable line, with secrets masked.
#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    /// As it is shown to the person, or the plugin that it belongs to.
    pub file: String,
    /// A verb phrase: "runs `./x.sh` at SessionStart".
    pub text: String,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let line = format!("{} {}", self.file, wording::shorten(&self.text, 300));
        formatter.write_str(&wording::printable(&line.replace('\n', " ")))
    }
}

/// What was found. A file that cannot be made sense of is listed among the acts.
#[derive(Default, Serialize)]
pub struct Report {
    /// These take effect whatever the user's own rules say.
    pub acts: Vec<Finding>,
    /// The user's deny and ask rules win over these. They show what the project expects to be allowed.
    pub intent: Vec<Finding>,
}

struct Inspection<'a> {
    machine: &'a Machine,
    report: Report,
}

/// The project's own files alone.
pub fn inspect_project(machine: &Machine) -> Report {
    let mut inspection = Inspection {
        machine,
        report: Report::default(),
    };
    inspection.project();
    inspection.report
}

/// The project, and what the user's own settings and plugins bring to it.
pub fn inspect(machine: &Machine) -> Report {
    let mut inspection = Inspection {
        machine,
        report: Report::default(),
    };
    inspection.project();
    inspection.user_settings();
    inspection.user_agents();
    inspection.plugins();
    inspection.report
}

impl Inspection<'_> {
    fn project(&mut self) {
        let machine = self.machine;
        let is_root = platform::paths::same_file(&machine.launch_dir, machine.project());
        let mut folders = vec![machine.project()];
        if !is_root {
            folders.push(&machine.launch_dir);
        }

        for folder in folders {
            // In the home folder, these files are the user's own.
            if folder != machine.real_home() {
                self.project_settings(folder);
                self.project_definitions(folder);
                self.other_agents(folder);
            }
        }
    }

    fn acts(&mut self, file: &Path, text: String) {
        self.report.acts.push(Finding {
            file: self.machine.display(file),
            text: secrets::redact(&text),
        });
    }

    fn intends(&mut self, file: &Path, text: String) {
        self.report.intent.push(Finding {
            file: self.machine.display(file),
            text: secrets::redact(&text),
        });
    }

    /// Null for a file that is missing, or that has been reported as unreadable.
    fn json(&mut self, file: &Path) -> Value {
        match json::read(file) {
            Ok(content) => content.unwrap_or_default(),
            Err(error) => {
                self.unreadable(&error);
                Value::Null
            }
        }
    }

    /// A file that does not parse is a finding, since it must not look like one that holds nothing.
    fn unreadable(&mut self, error: &Unreadable) {
        let text = format!(
            "does not parse, so what it does is unknown: {}",
            error.cause
        );
        self.acts(&error.path, text);
    }

    /// Hooks in any agent's shape: lists by event, whose items may hold further `hooks`.
    fn hooks(&mut self, file: &Path, hooks: &Value) {
        for (event, groups) in fields(hooks) {
            let hooks = items(groups).flat_map(|group| {
                group["hooks"]
                    .as_array()
                    .map_or(std::slice::from_ref(group), Vec::as_slice)
            });
            for hook in hooks {
                let command = command_of(hook);
                self.acts(file, format!("has a hook that runs {command} at {event}"));
            }
        }
    }

    fn servers(&mut self, file: &Path, servers: &Value) {
        for (name, server) in fields(servers) {
            let command = command_of(server);
            self.acts(file, format!("starts the MCP server {name}: {command}"));
        }
    }
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn command_of(entry: &Value) -> String {
    let parts = [
        "command",
        "bash",
        "exec",
        "args",
        "url",
        "prompt",
        "headersHelper",
    ]
    .into_iter()
    .map(|key| &entry[key])
    .chain([entry]);
    let words: Vec<&str> = parts
        .flat_map(|part| items(part).chain([part]))
        .filter_map(Value::as_str)
        .collect();
    format!("`{}`", words.join(" "))
}
