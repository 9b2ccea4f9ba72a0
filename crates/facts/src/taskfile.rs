//! Where a Taskfile (taskfile.dev) defines a task.

use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use crate::paths;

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
        let mut names = task["aliases"].as_vec().into_iter().flatten().chain([own]).filter_map(Yaml::as_str);
        names.any(|own| paths::text_matches(own, name))
    };
    tasks
        .get(&Yaml::String(name.to_owned()))
        .or_else(|| tasks.iter().find(|(own, task)| answers(own, task)).map(|(_, task)| task))
}

/// The included files or folders that may define the task, each with the task's name there.
pub fn includes_for<'a>(document: &Yaml, folder: &Path, name: &'a str) -> Vec<(PathBuf, &'a str)> {
    let includes = document["includes"].as_hash().into_iter().flatten().filter_map(|(namespace, include)| {
        let mut prefixes =
            include["aliases"].as_vec().into_iter().flatten().chain([namespace]).filter_map(Yaml::as_str);
        let inner = match include["flatten"].as_bool() {
            Some(true) => name,
            _ => prefixes.find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix(':'))?,
        };
        Some((paths::absolute(folder, include.as_str().or(include["taskfile"].as_str())?), inner))
    });
    includes.collect()
}
