//! Claude Code's settings files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use platform::Os;
use project::Machine;
use serde::Deserialize;
use serde_json::Value;

pub const MANAGED_DIR: &str = match platform::OS {
    Os::Linux => "/etc/claude-code",
    Os::Mac => "/Library/Application Support/ClaudeCode",
    Os::Windows => r"C:\Program Files\ClaudeCode",
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Managed,
    User,
    Project,
}

pub struct Source {
    pub scope: Scope,
    pub path: PathBuf,
}

/// The keys that handhold looks at. The client drops a whole file in which one has the wrong type, so
/// the commonest other keys are typed here too.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub permissions: Permissions,
    pub hooks: BTreeMap<String, Vec<HookGroup>>,
    pub disable_all_hooks: bool,
    pub env: BTreeMap<String, Value>,
    pub enabled_plugins: BTreeMap<String, Value>,
    pub sandbox: Sandbox,
    pub model: Option<String>,
    pub output_style: Option<String>,
    pub cleanup_period_days: Option<std::num::NonZeroU32>,
    pub status_line: Option<StatusLine>,
    pub attribution: Attribution,
    pub include_co_authored_by: Option<bool>,
    pub always_thinking_enabled: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Permissions {
    pub allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
    pub default_mode: Option<Mode>,
    pub additional_directories: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[serde(alias = "manual")]
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    BypassPermissions,
    Auto,
}

#[derive(Deserialize)]
pub struct StatusLine {
    #[serde(rename = "type")]
    pub kind: String,
    pub command: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attribution {
    pub commit: String,
    pub pr: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sandbox {
    pub enabled: Option<bool>,
}

#[derive(Deserialize)]
pub struct HookGroup {
    #[serde(default)]
    pub matcher: String,
    pub hooks: Vec<Hook>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default, alias = "url", alias = "prompt")]
    pub command: String,
    pub args: Option<Vec<String>>,
    pub timeout: Option<f64>,
    pub on_failure: Option<String>,
    #[serde(default, rename = "async")]
    pub in_background: bool,
    #[serde(rename = "if")]
    pub condition: Option<String>,
}

/// The files that Claude Code would read here, whether or not they exist.
pub fn sources(machine: &Machine) -> Vec<Source> {
    let mut sources = Vec::with_capacity(4);
    let managed = Path::new(MANAGED_DIR);
    if managed.is_dir() {
        let drop_ins = fs::read_dir(managed.join("managed-settings.d"))
            .into_iter()
            .flatten()
            .flatten();
        let drop_ins = drop_ins
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|e| e == "json"));
        let files = drop_ins.chain([managed.join("managed-settings.json")]);
        sources.extend(files.map(|path| Source {
            scope: Scope::Managed,
            path,
        }));
    }
    sources.push(Source {
        scope: Scope::User,
        path: super::folder(machine).join("settings.json"),
    });
    let mut in_project = |folder: &Path, name: &str| {
        let path = folder.join(name);
        if sources.iter().all(|source| source.path != path) {
            sources.push(Source {
                scope: Scope::Project,
                path,
            });
        }
    };
    in_project(&machine.launch_dir, ".claude/settings.json");
    in_project(&machine.launch_dir, ".claude/settings.local.json");
    if !platform::paths::exists(&machine.launch_dir.join(".git")) {
        in_project(machine.project(), ".claude/settings.local.json");
    }
    sources
}
