//! A package as a command line or a manifest names it.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Npm,
    Python,
    Cargo,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// An exact version, if one is asked for.
    pub version: Option<String>,
    /// Or else the range of versions, as the ecosystem writes it.
    pub range: Option<String>,
    /// Where the package manager runs, which decides its configuration.
    pub folder: PathBuf,
    /// A registry that the command line names.
    pub registry: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Concern {
    /// It does not exist, or is malware.
    Bad(String),
    Risky(String),
    /// It could not be checked, and is familiar enough to go ahead.
    Unchecked(String),
}

impl Package {
    /// Reads `name`, `name@1.2.3` or `name==1.2.3`. Paths and addresses are no registry's.
    pub fn parse(
        ecosystem: Ecosystem,
        spec: &str,
        folder: &Path,
        registry: Option<&str>,
    ) -> Option<Self> {
        let spec = spec
            .split_once("@npm:")
            .map_or(spec, |(_, aliased)| aliased);
        let end = spec
            .char_indices()
            .skip(1)
            .find(|(_, c)| "@=<>~![; ".contains(*c))
            .map_or(spec.len(), |(at, _)| at);
        let (name, rest) = spec.split_at(end);
        let is_scoped =
            ecosystem == Ecosystem::Npm && name.starts_with('@') && name.matches('/').count() == 1;
        let is_file = [".whl", ".tgz", ".gz", ".zip", ".txt"]
            .iter()
            .any(|extension| name.ends_with(extension));
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && !name.contains('/')
            && !is_file;
        if spec.contains(':') || !(is_scoped || is_plain) {
            return None;
        }
        let version = rest
            .rsplit(']')
            .next()
            .map(str::trim_start)
            .and_then(|rest| {
                rest.strip_prefix("==")
                    .or(rest.strip_prefix("@="))
                    .or(rest.strip_prefix('@'))
            })
            .and_then(|rest| rest.trim_start().split([';', ' ']).next());
        let is_exact = |version: &&str| {
            version.starts_with(|c: char| c.is_ascii_digit())
                && !version
                    .split('-')
                    .next()
                    .unwrap_or_default()
                    .contains(['x', '*', ','])
                && (ecosystem == Ecosystem::Python || version.matches('.').count() >= 2)
        };
        let range = rest
            .rsplit(']')
            .next()
            .and_then(|rest| rest.split(';').next())
            .map(|range| range.trim_start_matches('@').trim());
        let range = range
            .filter(|range| {
                !range.is_empty()
                    && !range.starts_with('-')
                    && !version.is_some_and(|version| is_exact(&version))
            })
            .map(str::to_owned);
        let (name, version) = (name.to_owned(), version.filter(is_exact).map(str::to_owned));
        Some(Self {
            ecosystem,
            name,
            version,
            range,
            folder: folder.to_path_buf(),
            registry: registry.map(str::to_owned),
        })
    }
}
