//! Asks whichever registry the user's own package manager is set up for.

mod cargo;
pub(crate) mod npm;
pub(crate) mod python;
mod python_versions;

use std::env;
use std::process::Command;
use std::time::Instant;

use jiff::Timestamp;
use model::{Ecosystem, Package};
use platform::process::{self, Errors, Finished};
use project::Machine;
use serde::{Deserialize, Serialize};

/// Each of these would make a package manager load code that the project chose.
const LOADS_CODE: [&str; 7] = [
    "NODE_OPTIONS",
    "NODE_PATH",
    "PYTHON",
    "LD_",
    "DYLD_",
    "BASH_ENV",
    "RUSTC",
];

/// What a registry says of a package. A date is `None` if it gives none, and then no age counts against it.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Listing {
    /// The version that would be installed.
    pub version: Option<String>,
    pub created: Option<Timestamp>,
    pub released: Option<Timestamp>,
    pub is_private: bool,
}

/// `None` only if the registry says that there is no such package or version.
pub(crate) fn look_up(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<Listing>, String> {
    match package.ecosystem {
        Ecosystem::Npm => npm::look_up(machine, package, deadline),
        Ecosystem::Python => python::look_up(machine, package, deadline),
        Ecosystem::Cargo => cargo::look_up(machine, package, deadline),
    }
}

fn tool(machine: &Machine, name: &str) -> Result<Command, String> {
    // Started in the home folder, the agent has the user's own programs inside its project.
    let project = if machine.project() == machine.real_home() {
        &machine.guard_dir()
    } else {
        machine.project()
    };
    let environment = machine.environment();
    let program = environment
        .installed(name, project)
        .ok_or_else(|| format!("{name} is not installed"))?;

    let loads_code = |variable: &str| LOADS_CODE.iter().any(|start| variable.starts_with(start));
    let mut command = environment
        .filtered(|variable| !loads_code(variable))
        .command(program);

    let folders = environment
        .search_path()
        .filter(|folder| folder.is_absolute() && !folder.starts_with(project));
    // Version managers pick a program by files in the working directory, so that is not the project.
    command
        .env("PATH", env::join_paths(folders).unwrap_or_default())
        .current_dir("/");
    Ok(command)
}

fn run(command: &mut Command, deadline: Instant, errors: Errors) -> Result<Finished, String> {
    let limit = deadline.saturating_duration_since(Instant::now());
    let finished = process::run(command, limit, errors).map_err(|error| error.to_string())?;
    if finished.status.is_some() {
        Ok(finished)
    } else {
        Err("it took too long".to_owned())
    }
}
