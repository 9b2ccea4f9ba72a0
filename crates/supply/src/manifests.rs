//! The packages that a project's manifests declare.

use std::path::Path;

use model::{Ecosystem, Effect, Package, Step};
use platform::{paths, text};
use project::Change;
use serde_json::Value;

use crate::names::normalised;

pub fn ecosystem_of(file: &Path) -> Option<Ecosystem> {
    match paths::name(file) {
        "package.json" => Some(Ecosystem::Npm),
        "Cargo.toml" => Some(Ecosystem::Cargo),
        "pyproject.toml" | "Pipfile" => Some(Ecosystem::Python),
        name if name.starts_with("requirements")
            && (name.ends_with(".txt") || name.ends_with(".in")) =>
        {
            Some(Ecosystem::Python)
        }
        _ => None,
    }
}

/// What this content of a manifest takes from a registry. Paths, git addresses and workspaces are left out.
pub fn declared(file: &Path, content: &str) -> Vec<Package> {
    let Some(ecosystem) = ecosystem_of(file) else {
        return Vec::new();
    };
    let (content, folder) = (text::without_mark(content), file.parent().unwrap_or(file));
    let mut specs: Vec<(String, Option<String>)> = Vec::new();
    match paths::name(file) {
        "package.json" => collect(
            &serde_json::from_str(content).unwrap_or_default(),
            ecosystem,
            &mut specs,
        ),
        "Cargo.toml" | "pyproject.toml" | "Pipfile" => collect(
            &toml::from_str(content).unwrap_or_default(),
            ecosystem,
            &mut specs,
        ),
        _ => {
            let index = content.lines().find_map(|line| {
                line.strip_prefix("--index-url")
                    .or(line.strip_prefix("-i "))
            });
            let index = index.map(|index| index.trim_matches([' ', '=']).to_owned());
            specs.extend(
                content
                    .lines()
                    .filter_map(|line| line.split('#').next())
                    .map(|line| (line.trim().to_owned(), index.clone())),
            );
        }
    }
    specs
        .iter()
        .filter_map(|(spec, registry)| Package::parse(ecosystem, spec, folder, registry.as_deref()))
        .collect()
}

/// Finds the dependency tables at any depth, since each tool nests them in its own way.
fn collect(table: &Value, ecosystem: Ecosystem, specs: &mut Vec<(String, Option<String>)>) {
    for (key, value) in table.as_object().into_iter().flatten() {
        let is_list = key.to_lowercase().ends_with("dependencies") && !key.starts_with("bundle");
        if !is_list && !["dependency-groups", "packages", "dev-packages"].contains(&key.as_str()) {
            if ecosystem != Ecosystem::Npm
                && key != "metadata"
                && key != "setuptools"
                && key != "hatch"
            {
                collect(value, ecosystem, specs);
            }
            continue;
        }
        let groups = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(_, group)| group)
            .chain([value]);
        let requirements = groups
            .filter_map(Value::as_array)
            .flatten()
            .filter_map(Value::as_str);
        specs.extend(requirements.map(|requirement| (requirement.to_owned(), None)));
        for (name, wanted) in value.as_object().into_iter().flatten() {
            let is_elsewhere = ["path", "git", "url", "workspace"]
                .iter()
                .any(|key| !wanted[key].is_null());
            let version = wanted
                .as_str()
                .or(wanted["version"].as_str())
                .unwrap_or_default();
            let name = wanted["package"].as_str().unwrap_or(name);
            // Cargo takes a bare version as the lowest that will do.
            let is_range = ecosystem == Ecosystem::Cargo && !version.starts_with('=');
            let is_repository = version.contains('/') && !version.starts_with("npm:");
            if !is_elsewhere && !is_repository && !wanted.is_array() && name != "python" {
                let spec = if is_range && version.starts_with(|c: char| c.is_ascii_digit()) {
                    format!("{name}@^{version}")
                } else {
                    format!("{name}@{}", version.trim_start_matches('='))
                };
                specs.push((spec, wanted["registry"].as_str().map(str::to_owned)));
            }
        }
    }
}

/// Whether one of these declarations already stands for the package.
pub fn is_among(package: &Package, declared: &[Package]) -> bool {
    let name = normalised(package.ecosystem, &package.name);
    declared.iter().any(|own| {
        normalised(own.ecosystem, &own.name) == name
            && (package.version.is_none() || package.version == own.version)
    })
}

/// The folders from the package's own up to the project's root.
pub(crate) fn folders<'a>(
    package: &'a Package,
    project: &'a Path,
) -> impl Iterator<Item = &'a Path> {
    package
        .folder
        .ancestors()
        .take_while(move |folder| *folder == package.folder || folder.starts_with(project))
}

pub(crate) fn is_declared(package: &Package, project: &Path) -> bool {
    const NAMES: [&str; 6] = [
        "package.json",
        "Cargo.toml",
        "pyproject.toml",
        "Pipfile",
        "requirements.txt",
        "requirements-dev.txt",
    ];
    let files = folders(package, project).flat_map(|folder| NAMES.map(|name| folder.join(name)));
    let mut files = files.filter(|file| ecosystem_of(file) == Some(package.ecosystem));
    // A workspace's own packages are linked into `node_modules`.
    let is_sibling = |folder: &Path| {
        let linked = std::fs::read_link(folder.join("node_modules").join(&package.name));
        linked.is_ok_and(|target| !target.iter().any(|part| part == ".pnpm"))
    };
    files.any(|file| {
        text::read(&file).is_some_and(|content| is_among(package, &declared(&file, &content)))
    }) || (package.ecosystem == Ecosystem::Npm && folders(package, project).any(is_sibling))
}

/// The packages that these steps install by name, or add to a manifest.
pub fn added(steps: &[Step]) -> Vec<Package> {
    let named = steps.iter().filter_map(|step| match &step.effect {
        Effect::AddPackage(package) => Some(package.clone()),
        _ => None,
    });
    let mut packages: Vec<Package> = named.collect();
    for change in steps
        .iter()
        .filter(|step| matches!(step.effect, Effect::Write { .. }))
        .filter_map(Change::of)
        .filter(|change| ecosystem_of(&change.real).is_some())
    {
        let before = declared(&change.real, &text::read(&change.real).unwrap_or_default());
        let after = declared(&change.real, &change.new_text().unwrap_or_default());
        packages.extend(
            after
                .into_iter()
                .filter(|package| !is_among(package, &before)),
        );
    }
    packages.dedup();
    packages
}
