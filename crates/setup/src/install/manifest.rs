//! `install.json`: the record of what was added, so that exactly that can be updated and removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hosts::registration::Sandbox;
use project::json;
use serde::{Deserialize, Serialize};

use super::shared::SharedFile;

const VERSION: u32 = 1;

/// What all installs so far have added.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Manifest {
    version: u32,
    /// The names of those that are protected.
    pub agents: BTreeSet<String>,
    pub(crate) sandbox: bool,
    pub(super) shared: BTreeMap<PathBuf, SharedFile>,
    /// Whole files, each with the hashes of the versions that handhold wrote.
    pub(super) files: BTreeMap<PathBuf, BTreeSet<String>>,
    /// Files that hold a block of instructions, and whether they were there before.
    pub(super) blocks: BTreeMap<PathBuf, bool>,
    /// Folders that were made for the above.
    pub(super) folders: BTreeSet<PathBuf>,
}

impl Manifest {
    /// Whether any install has asked for the sandbox.
    pub(crate) fn sandbox(&self) -> Sandbox {
        if self.sandbox {
            Sandbox::On
        } else {
            Sandbox::Untouched
        }
    }

    pub(super) fn path(base: &Path) -> PathBuf {
        base.join(".handhold/install.json")
    }

    /// Whether the user removed this rule, and has updated since.
    pub(crate) fn is_declined(&self, rule: &hosts::registration::Entry) -> bool {
        self.shared
            .values()
            .any(|file| file.declined.contains(rule))
    }

    /// `base` is a home folder, or the managed one. With no record it gives an empty one. It fails if the
    /// record cannot be read or is from a newer handhold, since acting on it could lose the user's settings.
    pub fn read(base: &Path) -> Result<Self> {
        let manifest: Self = json::read(&Self::path(base))
            .context("Move that file away and install again")?
            .unwrap_or_default();
        ensure!(
            manifest.version <= VERSION,
            "A newer handhold is installed here. Use that one."
        );
        Ok(Self {
            version: VERSION,
            ..manifest
        })
    }
}
