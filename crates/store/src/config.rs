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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    version: u32,
    pub rules: BTreeMap<String, Level>,
    pub release: Release,
    pub web: Web,
    pub supply: Supply,
    pub undo: Undo,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Release {
    pub timeout_seconds: u64,
    pub without_gate: WithoutGate,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum WithoutGate {
    Warn,
    Ask,
    Deny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    pub trusted_hosts: Vec<String>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Supply {
    pub osv_url: String,
    pub timeout_seconds: u64,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Undo {
    pub snapshot_megabytes: u64,
    pub snapshot_seconds: u64,
    pub total_megabytes: u64,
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

impl Store {
    pub fn config_path(&self) -> PathBuf {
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
        let times = [
            (
                "[release] timeout_seconds",
                config.release.timeout_seconds,
                LONGEST_GATE_SECONDS,
            ),
            (
                "[supply] timeout_seconds",
                config.supply.timeout_seconds,
                60,
            ),
            ("[undo] snapshot_seconds", config.undo.snapshot_seconds, 60),
        ];
        match times
            .iter()
            .find(|(_, value, most)| !(1..=*most).contains(value))
        {
            _ if config.version > VERSION => Err(unreadable(
                "it is from a newer handhold, so update handhold".to_owned(),
            )),
            Some((key, _, most)) => Err(unreadable(format!("{key} must be from 1 to {most}"))),
            None => Ok(config),
        }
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
        if let Some(rules) = document
            .entry("rules")
            .or_insert_with(toml_edit::table)
            .as_table_like_mut()
        {
            match level {
                Some(level) => {
                    *rules.entry(id).or_insert(toml_edit::Item::None) = toml_edit::value(level)
                }
                None => drop(rules.remove(id)),
            }
        }
        files::replace(&path, document.to_string().as_bytes(), 0o600).map_err(|error| {
            io::Error::other(format!(
                "{} cannot be written: {}",
                path.display(),
                error.kind()
            ))
        })
    }
}
