//! Claude Code's settings files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use platform::Os;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Machine, text};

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

/// A file of rules that exists and cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be read: {cause}", path.display())]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: String,
}

impl Unreadable {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self {
            path: path.to_path_buf(),
            cause: cause.to_string(),
        }
    }
}

/// Parses a JSON file. One that is missing or blank gives `None`.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Unreadable> {
    let content = text::read_exact(path)
        .map_err(|error| Unreadable::new(path, error))?
        .unwrap_or_default();
    parse_json(path, &content)
}

pub fn parse_json<T: DeserializeOwned>(
    path: &Path,
    content: &str,
) -> Result<Option<T>, Unreadable> {
    match text::without_mark(content) {
        list if list.trim_start().starts_with('[') => {
            Err(Unreadable::new(path, "expected an object at line 1"))
        }
        blank if blank.trim().is_empty() => Ok(None),
        json => serde_json::from_str(json)
            .map(Some)
            .map_err(|error| Unreadable::new(path, error)),
    }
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

impl Machine {
    /// The files that Claude Code would read here, whether or not they exist.
    pub fn settings_sources(&self) -> Vec<Source> {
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
            path: self.claude_dir.join("settings.json"),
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
        in_project(&self.launch_dir, ".claude/settings.json");
        in_project(&self.launch_dir, ".claude/settings.local.json");
        if !platform::paths::exists(&self.launch_dir.join(".git")) {
            in_project(self.project(), ".claude/settings.local.json");
        }
        sources
    }
}
