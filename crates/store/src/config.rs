//! `config.toml`: the user's adjustments. Without the file, every default applies.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use model::Level;
use platform::{files, text};
use project::Unreadable;
use serde::Deserialize;

use crate::Store;

const VERSION: u32 = 1;
/// Agents are told to wait longer than this for the hook, so their own timeout never fires first.
pub const LONGEST_GATE_SECONDS: u64 = 1800;

/// The whole file. An unknown key is an error, so that a typing mistake cannot go unnoticed.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    version: u32,
    /// By rule id. A rule that is not here has its own verdict.
    pub rules: BTreeMap<String, Level>,
    /// The `[release]` table.
    pub release: Release,
    /// The `[web]` table.
    pub web: Web,
    /// The `[supply]` table.
    pub supply: Supply,
    /// The `[undo]` table.
    pub undo: Undo,
}

/// Settings of the release gate.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Release {
    /// A gate that takes longer has failed.
    pub timeout_seconds: u64,
    /// Applies to a tag in a repository that has no gate.
    pub without_gate: WithoutGate,
}

/// What becomes of a tag that no gate can vouch for.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum WithoutGate {
    /// It passes with a warning.
    Warn,
    /// The person is asked.
    Ask,
    /// It is refused.
    Deny,
}

/// Settings of the `fetch` rule.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    /// Hosts that need no question. `*` stands for anything.
    pub trusted_hosts: Vec<String>,
}

/// Settings of the package checks.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Supply {
    /// The service that is asked about malware and vulnerabilities.
    pub osv_url: String,
    /// How long registries and that service may take.
    pub timeout_seconds: u64,
}

/// Limits on snapshots. A megabyte is a million bytes.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Undo {
    /// A larger loss is not saved, and the question says so.
    pub snapshot_megabytes: u64,
    /// Nor is one that takes longer to save.
    pub snapshot_seconds: u64,
    /// Beyond this, older snapshots go. The newest stays.
    pub total_megabytes: u64,
    /// Older snapshots go. 0 counts as 1.
    pub keep_days: u64,
}

impl Default for Release {
    fn default() -> Self {
        Self {
            timeout_seconds: 120,
            without_gate: WithoutGate::Warn,
        }
    }
}

impl Default for Supply {
    fn default() -> Self {
        Self {
            osv_url: "https://api.osv.dev".to_owned(),
            timeout_seconds: 10,
        }
    }
}

impl Default for Undo {
    fn default() -> Self {
        Self {
            snapshot_megabytes: 2000,
            snapshot_seconds: 15,
            total_megabytes: 5000,
            keep_days: 14,
        }
    }
}

impl Config {
    /// Refuses what parses and still cannot be used. Fails with the cause, as a clause.
    fn check(&self) -> Result<(), String> {
        if self.version > VERSION {
            return Err("it is from a newer handhold, so update handhold".to_owned());
        }

        let times = [
            (
                "[release] timeout_seconds",
                self.release.timeout_seconds,
                LONGEST_GATE_SECONDS,
            ),
            ("[supply] timeout_seconds", self.supply.timeout_seconds, 60),
            ("[undo] snapshot_seconds", self.undo.snapshot_seconds, 60),
        ];
        for (key, seconds, most) in times {
            if !(1..=most).contains(&seconds) {
                return Err(format!("{key} must be from 1 to {most}"));
            }
        }
        Ok(())
    }
}

impl Store {
    pub(crate) fn config_path(&self) -> PathBuf {
        self.dir.join("config.toml")
    }

    fn config_text(&self) -> Result<Option<String>, Unreadable> {
        let path = self.config_path();
        match text::read_exact(&path) {
            Ok(None) if path.is_symlink() => Err(Unreadable::new(
                &path,
                "it is a link to a file that is missing",
            )),
            result => result.map_err(|error| Unreadable::new(&path, error)),
        }
    }

    /// The defaults if there is no file. One that cannot be read or is not valid is an error, since it may
    /// hold stricter rules.
    pub fn config(&self) -> Result<Config, Unreadable> {
        let Some(content) = self.config_text()? else {
            return Ok(Config::default());
        };

        let unreadable = |cause: String| Unreadable::new(&self.config_path(), cause);
        let config: Config = toml::from_str(&content).map_err(|error| {
            let line = 1 + content[..error.span().map_or(0, |span| span.start)]
                .matches('\n')
                .count();
            unreadable(format!("line {line}: {}", error.message()))
        })?;

        config.check().map_err(unreadable)?;
        Ok(config)
    }

    /// Sets a rule's level, or removes the setting. Comments and layout are kept.
    pub fn set_rule(&self, id: &str, level: Option<&str>) -> io::Result<()> {
        self.config().map_err(io::Error::other)?;

        let path = self.config_path();
        let content = self
            .config_text()
            .map_err(io::Error::other)?
            .unwrap_or_else(|| format!("version = {VERSION}\n"));
        let mut document: toml_edit::DocumentMut = content.parse().map_err(io::Error::other)?;

        let rules = document.entry("rules").or_insert_with(toml_edit::table);
        if let Some(rules) = rules.as_table_like_mut() {
            match level {
                Some(level) => {
                    *rules.entry(id).or_insert(toml_edit::Item::None) = toml_edit::value(level)
                }
                None => drop(rules.remove(id)),
            }
        }

        files::replace(&path, document.to_string().as_bytes(), files::PRIVATE).map_err(|error| {
            io::Error::other(format!(
                "{} cannot be written: {}",
                path.display(),
                error.kind()
            ))
        })
    }
}
