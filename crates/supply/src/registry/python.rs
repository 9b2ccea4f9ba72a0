//! Python package indexes. pip or uv says which ones are in use, and each is asked in turn.

use std::path::Path;
use std::time::Instant;

use jiff::Timestamp;
use model::Package;
use pep440_rs::{Version, VersionSpecifiers};
use platform::process::Errors;
use platform::text;
use project::Machine;
use serde::Deserialize;

use super::{Listing, python_versions, run, tool};
use crate::{http, manifests, names};

#[derive(Deserialize)]
struct Project {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    #[serde(rename = "upload-time")]
    uploaded: Option<Timestamp>,
    /// `false`, or else a reason.
    #[serde(default)]
    yanked: serde_json::Value,
}

/// The indexes that a project's own uv or Poetry settings name. Settings that do not parse name none, and
/// those tools refuse to run with them.
pub(crate) fn project_indexes(folder: &Path) -> Vec<String> {
    let read = |name: &str| {
        text::read(&folder.join(name))
            .and_then(|text| toml::from_str::<serde_json::Value>(&text).ok())
            .unwrap_or_default()
    };
    let project = read("pyproject.toml");
    let uv = read("uv.toml");

    let lists = [
        &project["tool"]["uv"]["index"],
        &project["tool"]["poetry"]["source"],
        &uv["index"],
    ];
    let listed = lists
        .into_iter()
        .filter_map(|list| list.as_array())
        .flatten()
        .map(|index| &index["url"]);
    listed
        .chain([&project["tool"]["uv"]["index-url"], &uv["index-url"]])
        .filter_map(|url| url.as_str())
        .map(str::to_owned)
        .collect()
}

/// The main index, and then any others. The tool that the project seems to use is asked first.
fn configured_indexes(
    machine: &Machine,
    folders: &[&Path],
    deadline: Instant,
) -> Result<Vec<String>, String> {
    let is_set = |name: &&str| machine.environment().get(name).is_some();
    let uses_uv = folders.iter().any(|folder| folder.join("uv.lock").exists())
        || ["UV_DEFAULT_INDEX", "UV_INDEX_URL"].iter().any(is_set);
    let tools = if uses_uv {
        [uv_indexes, pip_indexes]
    } else {
        [pip_indexes, uv_indexes]
    };

    for ask in tools {
        if let Ok(indexes) = ask(machine, deadline)
            && !indexes.is_empty()
        {
            return Ok(indexes);
        }
    }
    Err("neither pip nor uv says which index to use".to_owned())
}

fn uv_indexes(machine: &Machine, deadline: Instant) -> Result<Vec<String>, String> {
    let options = "pip compile - --emit-index-url --no-header --offline --no-python-downloads";
    let mut uv = tool(machine, "uv")?;
    let output = run(uv.args(options.split(' ')), deadline, Errors::Dropped)?.output;

    let settings = output
        .lines()
        .filter_map(|line| line.split_once("index-url "));
    Ok(settings.map(|(_, url)| url.to_owned()).collect())
}

fn pip_indexes(machine: &Machine, deadline: Instant) -> Result<Vec<String>, String> {
    // pip's own parser weighs its files and variables, and knows the default.
    const SCRIPT: &str = "from pip._internal.commands import create_command\n\
        options, _ = create_command('install').parse_args([])\n\
        print(options.index_url, *options.extra_index_urls)";

    let mut python = tool(machine, "python3")?;
    let output = run(python.args(["-E", "-c", SCRIPT]), deadline, Errors::Dropped)?.output;
    Ok(output.split_whitespace().map(str::to_owned).collect())
}

pub(crate) fn look_up(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<Listing>, String> {
    const FORMAT: &str = "application/vnd.pypi.simple.v1+json";

    // The project's own indexes come first, as they do for the tools. Only the main one is taken as public.
    let folders: Vec<&Path> = manifests::folders(package, machine.project()).collect();
    let mut indexes: Vec<String> = folders
        .iter()
        .flat_map(|folder| project_indexes(folder))
        .collect();
    let main = indexes.len();
    let configured = match &package.registry {
        Some(index) => Ok(vec![index.clone()]),
        None => configured_indexes(machine, &folders, deadline),
    };
    if let Ok(configured) = &configured {
        indexes.extend_from_slice(configured);
    }

    let name = names::normalised(package.ecosystem, &package.name);
    let mut failure = None;
    for (position, index) in indexes.iter().enumerate() {
        let url = format!("{}/{name}/", index.trim_end_matches('/'));
        match http::json::<Project>(&url, FORMAT, None, deadline) {
            Ok(Some(project)) => {
                let is_private =
                    position != main || package.registry.is_some() || index.contains('@');
                return Ok(listing(package, &project.files).map(|listing| Listing {
                    is_private,
                    ..listing
                }));
            }
            Ok(None) => {}
            Err(cause) => failure = Some(cause),
        }
    }

    // It is missing only if every index has said so.
    match configured.err().or(failure) {
        Some(cause) => Err(cause),
        None => Ok(None),
    }
}

fn listing(package: &Package, files: &[File]) -> Option<Listing> {
    let version_of = |file: &File| {
        let version = file
            .filename
            .get(package.name.len() + 1..)?
            .split('-')
            .next()?;
        version
            .trim_end_matches(".tar.gz")
            .trim_end_matches(".zip")
            .parse::<Version>()
            .ok()
    };

    let version = match &package.version {
        Some(wanted) => {
            let wanted: VersionSpecifiers = format!("=={wanted}").parse().ok()?;
            files
                .iter()
                .filter_map(version_of)
                .find(|own| wanted.contains(own))?
        }
        None => {
            let offered = files
                .iter()
                .filter(|file| file.yanked.is_null() || file.yanked == false);
            python_versions::pick(
                offered.filter_map(version_of).collect(),
                package.range.as_deref(),
            )?
        }
    };

    let released = files
        .iter()
        .filter(|file| version_of(file).as_ref() == Some(&version))
        .filter_map(|file| file.uploaded)
        .min();
    Some(Listing {
        version: Some(version.to_string()),
        created: files.iter().filter_map(|file| file.uploaded).min(),
        released,
        is_private: false,
    })
}
