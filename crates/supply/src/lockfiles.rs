//! The exact dependencies that a project has locked.

use std::path::{Path, PathBuf};

use model::{Ecosystem, Package};
use platform::{paths, text};
use project::Machine;
use serde::Deserialize;

use crate::{manifests, registry};

const NPM: [&str; 5] = [
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
];
const PYTHON: [&str; 4] = ["uv.lock", "poetry.lock", "pdm.lock", "requirements.txt"];
const UNREAD: [&str; 13] = [
    "bun.lockb",
    "go.mod",
    "Gemfile",
    "composer.json",
    "Pipfile",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "pubspec.yaml",
    "Package.swift",
    "mix.exs",
    "packages.lock.json",
    "deno.lock",
];

pub struct Dependency {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub version: String,
    pub file: PathBuf,
    /// Its name must not leave this machine.
    pub is_private: bool,
}

#[derive(Default)]
pub struct Inventory {
    pub dependencies: Vec<Dependency>,
    /// Each file whose dependencies are missing from the list, with the cause.
    pub gaps: Vec<(PathBuf, String)>,
}

/// Cargo, uv, Poetry and PDM share this much of a format.
#[derive(Deserialize)]
struct TomlLock {
    #[serde(default)]
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: Option<String>,
    source: Option<toml::Value>,
}

fn names_for(ecosystem: Ecosystem) -> &'static [&'static str] {
    match ecosystem {
        Ecosystem::Npm => &NPM,
        Ecosystem::Python => &PYTHON,
        Ecosystem::Cargo => &["Cargo.lock"],
    }
}

/// Whether a lockfile near the package mentions it.
pub(crate) fn is_locked(package: &Package, project: &Path) -> bool {
    let files = manifests::folders(package, project).flat_map(|folder| {
        names_for(package.ecosystem)
            .iter()
            .map(|name| folder.join(name))
    });
    let name = &package.name;
    let spellings = [
        format!("node_modules/{name}\""),
        format!("name = \"{name}\""),
        format!("\n{name}@"),
        format!("\"{name}@"),
        format!(" {name}@"),
        format!("'{name}@"),
    ];
    files
        .filter_map(|file| text::read(&file))
        .any(|content| spellings.iter().any(|spelling| content.contains(spelling)))
}

/// Reads every lockfile among a project's files.
pub fn inventory(machine: &Machine, files: &[PathBuf]) -> Inventory {
    let mut inventory = Inventory::default();
    for file in files {
        let (name, folder) = (paths::name(file), file.parent().unwrap_or(file));
        let read = match (name, manifests::ecosystem_of(file)) {
            (_, None)
                if !name.contains("lock")
                    && !name.contains("shrinkwrap")
                    && !UNREAD.contains(&name) =>
            {
                continue;
            }
            _ if !file.is_file() => continue,
            _ if UNREAD.contains(&name) => {
                Err("handhold does not read this format; osv-scanner does".to_owned())
            }
            ("package-lock.json" | "npm-shrinkwrap.json", _) => {
                from_npm(machine, file, chaste::npm::parse(folder))
            }
            ("pnpm-lock.yaml", _) => from_npm(machine, file, chaste::pnpm::parse(folder)),
            ("yarn.lock", _) => from_npm(machine, file, chaste::yarn::parse(folder)),
            ("bun.lock", _) => from_npm(machine, file, chaste::bun::parse(folder)),
            ("Cargo.lock", _) => from_toml(file, Ecosystem::Cargo),
            ("uv.lock" | "poetry.lock" | "pdm.lock", _) => from_toml(file, Ecosystem::Python),
            (_, Some(ecosystem)) => {
                let mut above = folder
                    .ancestors()
                    .take_while(|folder| folder.starts_with(machine.project()));
                let has_lock = above.any(|folder| {
                    names_for(ecosystem)
                        .iter()
                        .any(|name| !name.ends_with(".txt") && folder.join(name).is_file())
                });
                if has_lock && !name.ends_with(".txt") {
                    continue;
                } else {
                    Ok(from_manifest(file, &mut inventory.gaps))
                }
            }
            _ => continue,
        };
        match read {
            Ok(dependencies) => inventory.dependencies.extend(dependencies),
            Err(cause) => inventory.gaps.push((file.clone(), cause)),
        }
    }
    let key = |dependency: &Dependency| {
        (
            dependency.ecosystem,
            dependency.name.clone(),
            dependency.version.clone(),
        )
    };
    inventory.dependencies.sort_by_cached_key(key);
    inventory
        .dependencies
        .dedup_by_key(|dependency| key(dependency));
    inventory
}

fn from_npm(
    machine: &Machine,
    file: &Path,
    parsed: Result<chaste::Chastefile, impl ToString>,
) -> Result<Vec<Dependency>, String> {
    let lock = parsed.map_err(|error| format!("it cannot be read: {}", error.to_string()))?;
    let config = registry::npm::Config::read(machine, file.parent().unwrap_or(file));
    let is_own = |id: &chaste::PackageID| {
        *id == lock.root_package_id() || lock.workspace_member_ids().contains(id)
    };
    let dependencies = lock
        .packages_with_ids()
        .into_iter()
        .filter(|(id, _)| !is_own(id))
        .filter_map(|(_, package)| {
            let (name, version) = (package.name()?.to_string(), package.version()?.to_string());
            let is_private = config.is_private(&name)
                || package.source_type() == Some(chaste::types::PackageSourceType::Git);
            Some(Dependency {
                ecosystem: Ecosystem::Npm,
                name,
                version,
                file: file.to_path_buf(),
                is_private,
            })
        });
    Ok(dependencies.collect())
}

fn from_toml(file: &Path, ecosystem: Ecosystem) -> Result<Vec<Dependency>, String> {
    let content = text::read(file).ok_or("it cannot be read")?;
    let lock: TomlLock = toml::from_str(&content)
        .map_err(|error| format!("it cannot be read: {}", error.message()))?;
    let own_indexes = registry::python::project_indexes(file.parent().unwrap_or(file));
    let dependencies = lock.package.into_iter().filter_map(
        |Locked {
             name,
             version,
             source,
         }| {
            let is_private = match (&source, ecosystem) {
                (None, Ecosystem::Cargo) => return None,
                (None, _) => false,
                (Some(toml::Value::String(source)), _) => !source.ends_with("/crates.io-index"),
                (Some(source), _)
                    if ["editable", "virtual", "directory"]
                        .iter()
                        .any(|key| source.get(key).is_some()) =>
                {
                    return None;
                }
                (Some(source), _) => source
                    .get("registry")
                    .and_then(toml::Value::as_str)
                    .is_none_or(|url| {
                        own_indexes
                            .iter()
                            .any(|own| own.trim_end_matches('/') == url.trim_end_matches('/'))
                    }),
            };
            let is_private = is_private && !crate::names::is_well_known(ecosystem, &name);
            Some(Dependency {
                ecosystem,
                name,
                version: version?,
                file: file.to_path_buf(),
                is_private,
            })
        },
    );
    Ok(dependencies.collect())
}

fn from_manifest(file: &Path, gaps: &mut Vec<(PathBuf, String)>) -> Vec<Dependency> {
    let content = text::read(file).unwrap_or_default();
    let (pinned, loose): (Vec<Package>, Vec<Package>) = manifests::declared(file, &content)
        .into_iter()
        .partition(|package| package.version.is_some());
    if !loose.is_empty() || (!pinned.is_empty() && !paths::name(file).ends_with(".txt")) {
        gaps.push((
            file.to_path_buf(),
            "no lockfile gives the exact versions of all its packages".to_owned(),
        ));
    }
    let has_own_index = content.contains("index-url");
    let dependencies = pinned.into_iter().filter_map(
        |Package {
             ecosystem,
             name,
             version,
             registry,
             ..
         }| {
            let is_private = (has_own_index || registry.is_some() || name.starts_with('@'))
                && !crate::names::is_well_known(ecosystem, &name);
            Some(Dependency {
                ecosystem,
                name,
                version: version?,
                file: file.to_path_buf(),
                is_private,
            })
        },
    );
    dependencies.collect()
}
