//! Claude Code's settings files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use platform::Os;
use project::Machine;
use serde::Deserialize;
use serde_json::Value;

/// Where an administrator's settings are, which no user or project can override.
pub const MANAGED_DIR: &str = match platform::OS {
    Os::Linux => "/etc/claude-code",
    Os::Mac => "/Library/Application Support/ClaudeCode",
    Os::Windows => r"C:\Program Files\ClaudeCode",
};

/// Whose a settings file is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// An administrator's.
    Managed,
    /// The user's, for all projects.
    User,
    /// A project's, shared or local. Whoever wrote the project may have written it.
    Project,
}

/// One place where the client looks for settings.
#[derive(Clone)]
pub struct Source {
    /// Decides how far it is trusted.
    pub scope: Scope,
    /// The file need not exist.
    pub path: PathBuf,
}

/// The keys that handhold looks at. The client drops a whole file in which one has the wrong type, so
/// the commonest other keys are typed here too.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(dead_code, reason = "some keys are only read to check their type")]
pub struct Settings {
    permissions: Permissions,
    /// By event.
    pub hooks: BTreeMap<String, Vec<HookGroup>>,
    /// Turns off every hook that is not managed, and those too if the file is.
    pub disable_all_hooks: bool,
    env: BTreeMap<String, Value>,
    /// By `name@marketplace`. `false` turns one off.
    pub enabled_plugins: BTreeMap<String, Value>,
    /// The client's own sandbox.
    pub sandbox: Sandbox,
    model: Option<String>,
    output_style: Option<String>,
    cleanup_period_days: Option<std::num::NonZeroU32>,
    status_line: Option<StatusLine>,
    attribution: Attribution,
    include_co_authored_by: Option<bool>,
    always_thinking_enabled: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(dead_code, reason = "only read to check the types")]
struct Permissions {
    allow: Vec<String>,
    ask: Vec<String>,
    deny: Vec<String>,
    default_mode: Option<Mode>,
    additional_directories: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mode {
    #[serde(alias = "manual")]
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    BypassPermissions,
    Auto,
}

#[derive(Deserialize)]
#[allow(dead_code, reason = "only read to check the types")]
struct StatusLine {
    #[serde(rename = "type")]
    kind: String,
    command: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
#[allow(dead_code, reason = "only read to check the types")]
struct Attribution {
    commit: String,
    pr: String,
}

/// The `sandbox` object.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sandbox {
    /// `None` leaves it to the other files.
    pub enabled: Option<bool>,
}

/// Hooks that share a matcher.
#[derive(Deserialize)]
pub struct HookGroup {
    /// The tools that they are for. Empty means all.
    #[serde(default)]
    pub matcher: String,
    /// All of them run.
    pub hooks: Vec<Hook>,
}

/// One thing that the client runs at an event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(dead_code, reason = "some keys are only read to check their type")]
pub struct Hook {
    #[serde(rename = "type")]
    kind: String,
    /// For a hook of another type, its address or prompt.
    #[serde(default, alias = "url", alias = "prompt")]
    pub command: String,
    /// With these, the command is a program and no shell is involved.
    pub args: Option<Vec<String>>,
    /// In seconds.
    pub timeout: Option<f64>,
    /// `block` stops the call if the hook fails. Otherwise the call goes ahead.
    pub on_failure: Option<String>,
    /// The client does not wait for it, so it can stop nothing.
    #[serde(default, rename = "async")]
    pub in_background: bool,
    /// A permission rule that narrows the calls for which it runs.
    #[serde(rename = "if")]
    pub condition: Option<String>,
}

/// The files that Claude Code would read here, whether or not they exist. Managed ones come first. A folder
/// that cannot be listed adds none, as for the client.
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
