//! The packages that a project's manifests declare.

use std::path::Path;

use model::{Ecosystem, Effect, Package, Step};
use platform::{paths, text};
use project::Change;
use serde_json::Value;

use crate::names::normalised;

/// Goes by the file's name alone. `None` for a file that is no manifest.
pub(crate) fn ecosystem_of(file: &Path) -> Option<Ecosystem> {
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

/// A package in the form that [`Package::parse`] reads, and the registry that is named for it.
struct Spec {
    text: String,
    registry: Option<String>,
}

/// What this content of a manifest takes from a registry. Paths, git addresses and workspaces are left out.
/// An error says why it does not parse.
pub(crate) fn declared(file: &Path, content: &str) -> Result<Vec<Package>, String> {
    let Some(ecosystem) = ecosystem_of(file) else {
        return Ok(Vec::new());
    };
    let content = text::without_mark(content);

    let specs = match paths::name(file) {
        "package.json" => {
            // Bun installs from one that has comments or trailing commas.
            let document = jsonc_parser::parse_to_serde_value(content, &Default::default());
            in_document(&document.map_err(|error| error.to_string())?, ecosystem)
        }
        "Cargo.toml" | "pyproject.toml" | "Pipfile" => {
            let document = toml::from_str::<Value>(content);
            in_document(
                &document.map_err(|error| error.message().to_owned())?,
                ecosystem,
            )
        }
        _ => in_requirements(content),
    };

    let folder = file.parent().unwrap_or(file);
    let parse =
        |spec: &Spec| Package::parse(ecosystem, &spec.text, folder, spec.registry.as_deref());
    Ok(specs.iter().filter_map(parse).collect())
}

/// Nothing is taken as declared by a manifest that cannot be read, so each of its packages gets checked.
fn declared_on_disk(file: &Path) -> Vec<Package> {
    let content = text::read(file).unwrap_or_default();
    declared(file, &content).unwrap_or_default()
}

fn in_requirements(content: &str) -> Vec<Spec> {
    let index = content
        .lines()
        .filter(|line| line.starts_with('-'))
        .find_map(|line| {
            let words: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
            let index = shell::Args::parse(&words, "-i --index-url").value("-i --index-url");
            index.map(str::to_owned)
        });

    content
        .lines()
        .filter_map(|line| line.split('#').next())
        .map(|line| Spec {
            text: line.trim().to_owned(),
            registry: index.clone(),
        })
        .collect()
}

/// Finds the dependency tables at any depth, since each tool nests them in its own way.
fn in_document(table: &Value, ecosystem: Ecosystem) -> Vec<Spec> {
    let mut specs = Vec::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        let key = key.as_str();
        let is_list = key.to_lowercase().ends_with("dependencies") && !key.starts_with("bundle");
        if is_list || ["dependency-groups", "packages", "dev-packages"].contains(&key) {
            specs.extend(in_list(value, ecosystem));
        } else if ecosystem != Ecosystem::Npm && !["metadata", "setuptools", "hatch"].contains(&key)
        {
            specs.extend(in_document(value, ecosystem));
        }
    }
    specs
}

/// Takes an array of requirements, a table of such arrays, or a table with one entry for each package.
fn in_list(list: &Value, ecosystem: Ecosystem) -> Vec<Spec> {
    let entries = || list.as_object().into_iter().flatten();
    let arrays = entries().map(|(_, group)| group).chain([list]);
    let requirements = arrays
        .filter_map(Value::as_array)
        .flatten()
        .filter_map(Value::as_str)
        .map(|text| Spec {
            text: text.to_owned(),
            registry: None,
        });

    let named = entries().filter_map(|(name, wanted)| in_entry(name, wanted, ecosystem));
    requirements.chain(named).collect()
}

/// `None` for an entry that takes nothing from a registry.
fn in_entry(name: &str, wanted: &Value, ecosystem: Ecosystem) -> Option<Spec> {
    let name = wanted["package"].as_str().unwrap_or(name);
    let version = wanted
        .as_str()
        .or(wanted["version"].as_str())
        .unwrap_or_default();
    let is_elsewhere = ["path", "git", "url", "workspace"]
        .iter()
        .any(|key| !wanted[key].is_null());
    let is_repository = version.contains('/') && !version.starts_with("npm:");
    if is_elsewhere || is_repository || wanted.is_array() || name == "python" {
        return None;
    }

    // Cargo takes a bare version as the lowest that will do.
    let text = if ecosystem == Ecosystem::Cargo && version.starts_with(|c: char| c.is_ascii_digit())
    {
        format!("{name}@^{version}")
    } else {
        format!("{name}@{}", version.trim_start_matches('='))
    };
    Some(Spec {
        text,
        registry: wanted["registry"].as_str().map(str::to_owned),
    })
}

/// Whether one of these declarations already stands for the package.
pub(crate) fn is_among(package: &Package, declared: &[Package]) -> bool {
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

/// Whether the project has the package already, so that installing it adds nothing.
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
    files.any(|file| is_among(package, &declared_on_disk(&file)))
        || (package.ecosystem == Ecosystem::Npm && folders(package, project).any(is_sibling))
}

/// The packages that these steps install by name, or add to a manifest. A manifest whose new text is not
/// known adds none.
pub fn added(steps: &[Step]) -> Vec<Package> {
    let named = steps.iter().filter_map(|step| match &step.effect {
        Effect::AddPackage(package) => Some(package.clone()),
        _ => None,
    });
    let mut packages: Vec<Package> = named.collect();

    let writes = steps
        .iter()
        .filter(|step| matches!(step.effect, Effect::Write { .. }));
    for change in writes.filter_map(Change::of) {
        if ecosystem_of(&change.real).is_none() {
            continue;
        }
        let Some(new_text) = change.new_text() else {
            continue;
        };
        // Nothing is installed from a broken manifest, and its repair has all its packages checked.
        let Ok(after) = declared(&change.real, &new_text) else {
            continue;
        };

        let before = declared_on_disk(&change.real);
        packages.extend(
            after
                .into_iter()
                .filter(|package| !is_among(package, &before)),
        );
    }
    packages.dedup();
    packages
}
