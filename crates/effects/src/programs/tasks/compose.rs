//! `docker compose config`, which prints a compose file with its environment filled in.

use std::collections::BTreeSet;
use std::path::Path;

use model::{Effect, WriteMode};
use project::yaml::{self, list};
use shell::Args;

use crate::programs::tasks::{Found, nearest};
use crate::state::{Tracer, holds_secret};

const NAMES: [&str; 4] = [
    "compose.yaml",
    "compose.yml",
    "docker-compose.yaml",
    "docker-compose.yml",
];
const OVERRIDES: [&str; 4] = [
    "compose.override.yaml",
    "compose.override.yml",
    "docker-compose.override.yaml",
    "docker-compose.override.yml",
];
const NAMES_ONLY: &str = "-q --quiet --services --volumes --images --profiles --networks --models --hash \
    --variables --help";

/// `compose` holds the options that come before the subcommand.
pub fn config(tracer: &mut Tracer, compose: &Args, words: &[String]) {
    let args = Args::parse(words, "-o --output --format");
    if args.has(NAMES_ONLY) {
        return;
    }

    let named = compose.values("-f --file");
    let choices: Vec<&[&str]> = if named.is_empty() {
        vec![&NAMES, &OVERRIDES]
    } else {
        named.chunks(1).collect()
    };

    let mut output = String::new();
    for names in choices {
        let Some(Found { path, text, .. }) = nearest(tracer, names) else {
            continue;
        };
        let folder = path.parent().unwrap_or(&path);
        if !args.has("--no-env-resolution") {
            output += &service_environments(tracer, folder, &text);
        }
        if !args.has("--no-interpolate") {
            let default = folder.join(".env").display().to_string();
            output += &interpolated(
                tracer,
                compose.value("--env-file").unwrap_or(&default),
                &text,
            );
        }
    }

    match args.value("-o --output") {
        Some(file) => tracer.write(file, WriteMode::Replace, &output),
        None => tracer.print(&output),
    }
}

/// The content of each service's `env_file`. A text that does not parse is noted as a look that failed.
fn service_environments(tracer: &mut Tracer, folder: &Path, text: &str) -> String {
    let document = match yaml::parse(text) {
        Ok(document) => document,
        Err(cause) => {
            let cause = format!("the compose file could not be read: {cause}");
            tracer.emit(Effect::CouldNotLook(cause));
            return String::new();
        }
    };

    let services = document["services"]
        .as_hash()
        .into_iter()
        .flat_map(|services| services.values());
    services
        .flat_map(|service| list(&service["env_file"]))
        .filter_map(|file| file.as_str().or(file["path"].as_str()))
        .map(|file| tracer.read(&folder.join(file).to_string_lossy()))
        .collect()
}

/// The secrets among the variables that the text uses.
fn interpolated(tracer: &mut Tracer, env_file: &str, text: &str) -> String {
    // `$$` is a dollar sign that is left for the container.
    let text = text.replace("$$", "");
    let is_name_end = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    let used: BTreeSet<&str> = text
        .split('$')
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches('{').split(is_name_end).next())
        .collect();

    let mut output = String::new();
    for name in &used {
        if tracer.setting(name).is_some() {
            output += &tracer.variable(name);
        }
    }

    let settings = tracer.source_of(env_file).unwrap_or_default();
    if secrets::env_file::variables(&settings)
        .any(|(name, value)| used.contains(name) && holds_secret(name, Some(value)))
    {
        output += &tracer.read(env_file);
    }
    output
}
