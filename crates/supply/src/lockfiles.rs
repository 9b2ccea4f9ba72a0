//! The exact dependencies that a project has locked.

use std::path::{Path, PathBuf};

use model::{Ecosystem, Package};
use platform::{paths, text};
use project::Machine;
use serde::Deserialize;

use crate::{manifests, names, registry};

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

/// One exact version of a package that a project uses.
pub struct Dependency {
    /// Where its name is registered.
    pub ecosystem: Ecosystem,
    /// As the file spells it.
    pub name: String,
    /// Never a range.
    pub version: String,
    /// The lockfile or manifest that names it. If several do, the first.
    pub file: PathBuf,
    /// Its name must not leave this machine.
    pub is_private: bool,
}

/// All that a project depends on, if there are no gaps.
#[derive(Default)]
pub struct Inventory {
    /// Sorted, and each only once.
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

/// Reads every lockfile among a project's files, and each manifest that has none. What cannot be read is a gap.
pub fn inventory(machine: &Machine, files: &[PathBuf]) -> Inventory {
    let mut inventory = Inventory::default();
    for file in files {
        if let Err(cause) = inventory.add(machine, file) {
            inventory.gaps.push((file.clone(), cause));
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

impl Inventory {
    /// Adds what one file lists. An error says why that is not all of its dependencies.
    fn add(&mut self, machine: &Machine, file: &Path) -> Result<(), String> {
        let name = paths::name(file);
        let folder = file.parent().unwrap_or(file);
        let manifest = manifests::ecosystem_of(file);
        let may_be_lockfile =
            name.contains("lock") || name.contains("shrinkwrap") || UNREAD.contains(&name);
        if (manifest.is_none() && !may_be_lockfile) || !file.is_file() {
            return Ok(());
        }

        if let Some(ecosystem) = manifest
            && !UNREAD.contains(&name)
        {
            if !name.ends_with(".txt") && has_lockfile(machine, folder, ecosystem) {
                return Ok(());
            }
            return self.add_manifest(file);
        }

        let dependencies = match name {
            _ if UNREAD.contains(&name) => {
                return Err("handhold does not read this format; osv-scanner does".to_owned());
            }
            "package-lock.json" | "npm-shrinkwrap.json" => {
                from_npm(machine, file, chaste::npm::parse(folder))?
            }
            "pnpm-lock.yaml" => from_npm(machine, file, chaste::pnpm::parse(folder))?,
            "yarn.lock" => from_npm(machine, file, chaste::yarn::parse(folder))?,
            "bun.lock" => from_npm(machine, file, chaste::bun::parse(folder))?,
            "Cargo.lock" => from_toml(file, Ecosystem::Cargo)?,
            "uv.lock" | "poetry.lock" | "pdm.lock" => from_toml(file, Ecosystem::Python)?,
            _ => Vec::new(),
        };
        self.dependencies.extend(dependencies);
        Ok(())
    }

    /// Only a list of requirements, each with an exact version, can stand in for a lockfile.
    fn add_manifest(&mut self, file: &Path) -> Result<(), String> {
        let content = text::read(file).ok_or("it cannot be read")?;
        let packages = manifests::declared(file, &content)
            .map_err(|cause| format!("it cannot be read: {cause}"))?;
        let is_list = paths::name(file).ends_with(".txt");
        let is_complete = packages
            .iter()
            .all(|package| is_list && package.version.is_some());

        let has_own_index = content.contains("index-url");
        for package in packages {
            let Some(version) = package.version else {
                continue;
            };
            let may_be_private =
                has_own_index || package.registry.is_some() || package.name.starts_with('@');
            self.dependencies.push(Dependency {
                is_private: may_be_private
                    && !names::is_well_known(package.ecosystem, &package.name),
                ecosystem: package.ecosystem,
                name: package.name,
                version,
                file: file.to_path_buf(),
            });
        }

        if !is_complete {
            return Err("no lockfile gives the exact versions of all its packages".to_owned());
        }
        Ok(())
    }
}

/// Looks in this folder and above it, since a workspace has one for all its members.
fn has_lockfile(machine: &Machine, folder: &Path, ecosystem: Ecosystem) -> bool {
    let is_lockfile =
        |folder: &Path, name: &str| !name.ends_with(".txt") && folder.join(name).is_file();
    folder
        .ancestors()
        .take_while(|folder| folder.starts_with(machine.project()))
        .any(|folder| {
            names_for(ecosystem)
                .iter()
                .any(|name| is_lockfile(folder, name))
        })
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
            let name = package.name()?.to_string();
            let version = package.version()?.to_string();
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
    let is_own_index = |url: &str| {
        own_indexes
            .iter()
            .any(|own| own.trim_end_matches('/') == url.trim_end_matches('/'))
    };
    let is_folder = |source: &toml::Value| {
        ["editable", "virtual", "directory"]
            .iter()
            .any(|key| source.get(key).is_some())
    };

    let mut dependencies = Vec::new();
    for locked in lock.package {
        let Some(version) = locked.version else {
            continue;
        };
        let may_be_private = match &locked.source {
            // These two are the project's own code.
            None if ecosystem == Ecosystem::Cargo => continue,
            Some(source) if is_folder(source) => continue,
            None => false,
            Some(toml::Value::String(source)) => !source.ends_with("/crates.io-index"),
            Some(source) => source
                .get("registry")
                .and_then(toml::Value::as_str)
                .is_none_or(is_own_index),
        };
        dependencies.push(Dependency {
            is_private: may_be_private && !names::is_well_known(ecosystem, &locked.name),
            ecosystem,
            name: locked.name,
            version,
            file: file.to_path_buf(),
        });
    }
    Ok(dependencies)
}
