//! Where a Taskfile (taskfile.dev) defines a task.

use std::path::{Path, PathBuf};

use platform::paths;
use yaml_rust2::Yaml;

/// In the order that Task tries them.
pub const NAMES: [&str; 8] = [
    "Taskfile.yml",
    "taskfile.yml",
    "Taskfile.yaml",
    "taskfile.yaml",
    "Taskfile.dist.yml",
    "taskfile.dist.yml",
    "Taskfile.dist.yaml",
    "taskfile.dist.yaml",
];

/// The task of this name, alias or wildcard in the file itself.
pub fn task<'a>(document: &'a Yaml, name: &str) -> Option<&'a Yaml> {
    let tasks = document["tasks"].as_hash()?;
    let answers = |own: &Yaml, task: &Yaml| {
        let mut names = task["aliases"]
            .as_vec()
            .into_iter()
            .flatten()
            .chain([own])
            .filter_map(Yaml::as_str);
        names.any(|own| paths::text_matches(own, name))
    };

    tasks.get(&Yaml::String(name.to_owned())).or_else(|| {
        tasks
            .iter()
            .find(|(own, task)| answers(own, task))
            .map(|(_, task)| task)
    })
}

/// A Taskfile that another includes, and that may define a task.
pub struct Include<'a> {
    /// The file, or its folder.
    pub path: PathBuf,
    /// The task's name there.
    pub task: &'a str,
    /// Task passes over it if it is missing.
    pub is_optional: bool,
    /// Its tasks keep their own names, so nothing says that this one is among them.
    pub is_flattened: bool,
}

/// The includes that may define the task.
pub fn includes_for<'a>(document: &Yaml, folder: &Path, name: &'a str) -> Vec<Include<'a>> {
    let includes = document["includes"].as_hash().into_iter().flatten();
    includes
        .filter_map(|(namespace, include)| include_for(namespace, include, folder, name))
        .collect()
}

/// `None` if the include names no file, or the task is not in its namespace.
fn include_for<'a>(
    namespace: &Yaml,
    include: &Yaml,
    folder: &Path,
    name: &'a str,
) -> Option<Include<'a>> {
    let mut prefixes = include["aliases"]
        .as_vec()
        .into_iter()
        .flatten()
        .chain([namespace])
        .filter_map(Yaml::as_str);
    let inner = |prefix: &str| match name.strip_prefix(prefix)? {
        "" => Some("default"),
        rest => rest.strip_prefix(':'),
    };

    let is_flattened = include["flatten"].as_bool() == Some(true);
    Some(Include {
        path: paths::absolute(folder, include.as_str().or(include["taskfile"].as_str())?),
        task: if is_flattened {
            name
        } else {
            prefixes.find_map(inner)?
        },
        is_optional: include["optional"].as_bool() == Some(true),
        is_flattened,
    })
}
