//! `cargo add --dry-run`, in an empty package. A project's Cargo settings can name programs to run, so
//! only those that say where crates come from are passed on.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use jiff::Timestamp;
use model::Package;
use platform::process::Errors;
use platform::text;
use project::Machine;
use semver::{Version, VersionReq};
use serde::Deserialize;

use super::{Listing, run, tool};
use crate::manifests;

const MANIFEST: &str =
    "[package]\nname = \"look-up\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";

#[derive(Deserialize)]
struct Release {
    vers: String,
    pubtime: Option<Timestamp>,
}

pub(crate) fn look_up(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<Listing>, String> {
    let Some((name, latest)) = try_adding(machine, package, deadline)? else {
        return Ok(None);
    };

    let releases = cached_releases(machine, &name.to_lowercase());
    let chosen = package
        .version
        .clone()
        .or_else(|| newest_within(package.range.as_deref()?, &releases))
        .unwrap_or(latest);
    let version = without_build(&chosen);
    let release = releases
        .iter()
        .find(|release| without_build(&release.vers) == version);
    if release.is_none() && !releases.is_empty() {
        return Ok(None);
    }

    Ok(Some(Listing {
        version: Some(version.to_owned()),
        created: releases.iter().filter_map(|release| release.pubtime).min(),
        released: release.and_then(|release| release.pubtime),
        is_private: package.registry.is_some(),
    }))
}

/// The crate's name as the registry spells it, and its latest version. `None` if there is no such crate.
fn try_adding(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<(String, String)>, String> {
    let scratch = tempfile::tempdir_in(machine.guard_dir()).map_err(|error| error.to_string())?;
    let manifest = scratch.path().join("Cargo.toml");
    fs::write(&manifest, MANIFEST).map_err(|error| error.to_string())?;

    let mut cargo = tool(machine, "cargo")?;
    for setting in source_settings(machine, package) {
        cargo.arg("--config").arg(setting);
    }
    cargo.args([
        "--config",
        "net.retry=0",
        "add",
        "--dry-run",
        "--color=never",
        "--ignore-rust-version",
        &package.name,
    ]);
    if let Some(registry) = &package.registry {
        cargo.arg(format!("--registry={registry}"));
    }
    cargo.arg("--manifest-path").arg(manifest);
    let finished = run(&mut cargo, deadline, Errors::Kept)?;

    let added = finished
        .output
        .lines()
        .find_map(|line| line.trim().strip_prefix("Adding ")?.split_once(" v"));
    match added {
        Some((name, rest)) if finished.succeeded() => {
            let latest = rest.split(' ').next().unwrap_or(rest);
            Ok(Some((name.to_owned(), latest.to_owned())))
        }
        _ if finished.output.contains("could not be found in registry") => Ok(None),
        _ => Err("cargo reported an error".to_owned()),
    }
}

fn newest_within(range: &str, releases: &[Release]) -> Option<String> {
    let range = VersionReq::parse(range).ok()?;
    let versions = releases
        .iter()
        .filter_map(|release| Version::parse(&release.vers).ok());
    Some(
        versions
            .filter(|version| range.matches(version))
            .max()?
            .to_string(),
    )
}

fn without_build(version: &str) -> &str {
    version.split('+').next().unwrap_or(version)
}

/// Farthest folder first, so that the nearest setting wins.
fn source_settings(machine: &Machine, package: &Package) -> Vec<String> {
    let files = manifests::folders(package, machine.project())
        .filter_map(|folder| text::read(&folder.join(".cargo/config.toml")));
    let mut settings = Vec::new();
    for config in files.filter_map(|text| text.parse::<toml::Table>().ok()) {
        for (section, key) in [
            ("source", "replace-with"),
            ("source", "registry"),
            ("registries", "index"),
        ] {
            let entries = config
                .get(section)
                .and_then(toml::Value::as_table)
                .into_iter()
                .flatten();
            let remote =
                entries.filter_map(|(name, entry)| Some((name, entry.get(key)?.as_str()?)));
            settings
                .extend(remote.map(|(name, value)| format!("{section}.{name:?}.{key}={value:?}")));
        }
    }
    settings.reverse();
    settings
}

/// The index entries that Cargo has just fetched, which hold the dates that it does not print. Empty if its
/// cache cannot be read, which is taken like a registry that gives no dates.
fn cached_releases(machine: &Machine, name: &str) -> Vec<Release> {
    let relative = match name.len() {
        length @ (1 | 2) => format!(".cache/{length}/{name}"),
        3 => format!(".cache/3/{}/{name}", &name[..1]),
        _ => format!(".cache/{}/{}/{name}", &name[..2], &name[2..4]),
    };
    let cargo_home = machine
        .environment()
        .get("CARGO_HOME")
        .map_or(machine.home.join(".cargo"), PathBuf::from);

    let indexes = fs::read_dir(cargo_home.join("registry/index"))
        .into_iter()
        .flatten()
        .flatten();
    let newest = indexes
        .map(|index| index.path().join(&relative))
        .max_by_key(|file| file.metadata().and_then(|file| file.modified()).ok());

    let entries = newest
        .and_then(|file| fs::read(file).ok())
        .unwrap_or_default();
    entries
        .split(|byte| *byte == 0)
        .filter_map(|entry| serde_json::from_slice(entry).ok())
        .collect()
}
