//! What has to be in each agent's configuration for the hook to be called.

pub mod claude;
mod obstacles;

use std::path::{Path, PathBuf};

use facts::Machine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Agent;
pub use obstacles::{Obstacle, obstacle, project_switch, read_settings};

/// Where the binary lives, below a home folder or the managed one. A hook that names it is handhold's.
pub const BINARY: &str = ".handhold/bin/handhold";
/// Longer than the longest release gate, since most agents let a call run when its hook times out.
pub const TIMEOUT_SECONDS: u64 = 2100;

/// One thing that handhold puts in a JSON file.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Entry {
    pub kind: Kind,
    pub keys: Vec<String>,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An item of a list, which every install puts right.
    Hook,
    /// An item of a list, which stays out once the user has removed it.
    Rule,
    Setting,
}

impl Entry {
    pub fn new(kind: Kind, keys: &[&str], value: impl Into<Value>) -> Self {
        Self {
            kind,
            keys: keys.iter().map(|key| (*key).to_owned()).collect(),
            value: value.into(),
        }
    }

    /// What a document holds at this entry's place.
    pub fn place_in<'a>(&self, document: &'a Value) -> &'a Value {
        self.keys.iter().fold(document, |value, key| &value[key])
    }

    pub fn is_in(&self, document: &Value) -> bool {
        match self.place_in(document) {
            Value::Array(items) if self.kind != Kind::Setting => items.contains(&self.value),
            value => *value == self.value,
        }
    }
}

pub enum Registration {
    /// Entries in a file that the user has too.
    Shared { file: PathBuf, entries: Vec<Entry> },
    /// A whole file of handhold's own.
    Own { file: PathBuf, content: String },
}

pub fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}

/// The shell command that an agent other than Claude Code runs.
pub fn command(agent: Agent, binary: &Path) -> String {
    let command = format!("{} hook --agent {}", quoted(binary), agent.name());
    match agent {
        // These block only on status 2 together with a message.
        Agent::Gemini | Agent::Crush | Agent::Codex => {
            format!(
                "{command} || {{ echo 'handhold could not check this call. Run: handhold doctor' >&2; exit 2; }}"
            )
        }
        _ => command,
    }
}

pub fn registration(agent: Agent, machine: &Machine) -> Registration {
    let (folder, binary) = (agent.folder(machine), machine.home.join(BINARY));
    let (before, after) = (
        command(agent, &binary),
        format!("{} hook --agent {}", quoted(&binary), agent.name()),
    );
    let hook = |event: &str, value: Value| Entry::new(Kind::Hook, &["hooks", event], value);
    let shared = |name: &str, entries: Vec<Entry>| Registration::Shared {
        file: folder.join(name),
        entries,
    };
    let own = |name: &str, content: String| Registration::Own {
        file: folder.join(name),
        content,
    };
    let seconds = TIMEOUT_SECONDS;
    match agent {
        Agent::Claude => shared("settings.json", claude::hooks(&binary, &[])),
        Agent::Codex => shared(
            "hooks.json",
            vec![
                hook(
                    "PreToolUse",
                    json!({"matcher": "*", "hooks": [{"type": "command", "command": before, "timeout": seconds, "onFailure": "block"}]}),
                ),
                hook(
                    "PostToolUse",
                    json!({"matcher": "*", "hooks": [{"type": "command", "command": after, "timeout": 60}]}),
                ),
            ],
        ),
        Agent::Gemini => {
            let group = |command: &str| json!({"matcher": ".*", "hooks": [{"name": "handhold", "type": "command", "command": command, "timeout": 1000 * seconds}]});
            shared(
                "settings.json",
                vec![
                    hook("BeforeTool", group(&before)),
                    hook("AfterTool", group(&after)),
                ],
            )
        }
        Agent::Copilot => {
            let hooks = json!([{"type": "command", "bash": before, "timeoutSec": seconds}]);
            own(
                "hooks/handhold.json",
                format!(
                    "{:#}\n",
                    json!({"version": 1, "hooks": {"preToolUse": hooks, "postToolUse": hooks}})
                ),
            )
        }
        Agent::OpenCode => own(
            "plugins/handhold.js",
            shim(include_str!("../../shims/opencode.js"), &binary),
        ),
        Agent::Pi => own(
            "extensions/handhold.js",
            shim(include_str!("../../shims/pi.js"), &binary),
        ),
        Agent::Crush => shared(
            "crush.json",
            vec![hook(
                "PreToolUse",
                json!({"name": "handhold", "command": before, "timeout": seconds}),
            )],
        ),
        Agent::Cursor => shared(
            "hooks.json",
            vec![
                Entry::new(Kind::Setting, &["version"], 1),
                hook(
                    "preToolUse",
                    json!({"command": before, "timeout": seconds, "failClosed": true}),
                ),
                hook("postToolUse", json!({"command": after, "timeout": 60})),
            ],
        ),
    }
}

/// One file with one export, since the agents load every file and call every export.
fn shim(source: &str, binary: &Path) -> String {
    let shared = include_str!("../../shims/consult.js")
        .replace("export function", "function")
        .replace("\"{binary}\"", &json!(binary).to_string())
        .replace("\"{timeout}\"", &TIMEOUT_SECONDS.to_string());
    source.replace("import { consult } from \"./consult.js\";\n", &shared)
}
