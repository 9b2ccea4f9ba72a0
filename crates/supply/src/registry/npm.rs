//! `npm view`, which also serves pnpm, Yarn and Bun projects.

use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;
use model::Package;
use platform::process::Errors;
use platform::text;
use project::Machine;
use serde_json::Value;

use super::{Listing, run, tool};
use crate::names;

/// What the `.npmrc` files in force say about who can see a package.
pub struct Config {
    /// The nearest folder that has one.
    folder: Option<PathBuf>,
    text: String,
}

impl Config {
    pub fn read(machine: &Machine, folder: &Path) -> Self {
        let in_project = folder
            .ancestors()
            .take_while(|above| *above == folder || above.starts_with(machine.project()));
        let folder = in_project
            .map(Path::to_path_buf)
            .find(|folder| folder.join(".npmrc").is_file());
        let user = ["NPM_CONFIG_USERCONFIG", "npm_config_userconfig"]
            .iter()
            .find_map(|name| machine.environment().get(name));
        let files = folder
            .iter()
            .map(|folder| folder.join(".npmrc"))
            .chain([user.map_or(machine.home.join(".npmrc"), PathBuf::from)]);
        let files =
            files.chain([".yarnrc.yml", "bunfig.toml"].map(|name| machine.project().join(name)));
        let text = files
            .filter_map(|file| text::read(&file))
            .collect::<Vec<String>>()
            .join("\n");
        Self { folder, text }
    }

    /// A scope with a registry of its own is private. So may be whatever takes a login to see.
    pub fn is_private(&self, name: &str) -> bool {
        let has =
            |wanted: &dyn Fn(&str) -> bool| text::settings(&self.text).any(|(key, _)| wanted(key));
        let logs_in = has(&|key| key.contains("_auth") || key.contains("_password"))
            || self.text.contains("npmAuthToken");
        let is_private = match name.split_once('/') {
            Some((scope, _)) => {
                logs_in
                    || self.text.contains(&format!("{scope}:registry"))
                    || self.text.contains("npmScopes")
                    || self.text.contains("install.scopes")
            }
            None => logs_in && has(&|key| key == "registry"),
        };
        is_private && !names::is_well_known(model::Ecosystem::Npm, name)
    }

    /// The registry in Yarn's own settings, which npm does not read.
    fn yarn_registry(&self) -> Option<&str> {
        self.text
            .lines()
            .find_map(|line| line.strip_prefix("npmRegistryServer:"))
            .map(|url| url.trim_matches([' ', '"', '\'']))
    }
}

pub fn look_up(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<Listing>, String> {
    let config = Config::read(machine, &package.folder);
    let spec = format!(
        "{}@{}",
        package.name,
        package
            .version
            .as_deref()
            .or(package.range.as_deref())
            .unwrap_or("latest")
    );
    let mut npm = tool(machine, "npm")?;
    npm.args([
        "view",
        &spec,
        "name",
        "version",
        "time",
        "--json",
        "--fetch-retries=0",
        "--no-update-notifier",
        "--logs-max=0",
    ]);
    if let Some(folder) = &config.folder {
        npm.arg("--prefix").arg(folder);
    }
    npm.args(
        package
            .registry
            .as_deref()
            .or(config.yarn_registry())
            .map(|registry| format!("--registry={registry}")),
    );
    let finished = run(&mut npm, deadline, Errors::Dropped)?;
    let reply: Value = serde_json::from_str(&finished.output).unwrap_or_default();
    let reply = reply
        .as_array()
        .and_then(|versions| {
            versions.iter().max_by_key(|one| {
                one["version"]
                    .as_str()
                    .and_then(|version| semver::Version::parse(version).ok())
            })
        })
        .unwrap_or(&reply);
    let is_private = config.is_private(&package.name);
    let Some(version) = reply["version"].as_str() else {
        return match reply["error"]["code"].as_str() {
            // npm cannot see into a scope that only Yarn or Bun knows about.
            Some("E404") if is_private && config.text.contains("copes") => {
                Err("npm cannot reach that scope".to_owned())
            }
            Some("E404") => Ok(None),
            None if finished.succeeded() && package.version.is_some() => Ok(None),
            code => Err(format!("npm reported {}", code.unwrap_or("an error"))),
        };
    };
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    let created = reply["time"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(_, value)| time(value))
        .min();
    Ok(Some(Listing {
        version: Some(version.to_owned()),
        created,
        released: time(&reply["time"][version]),
        is_private,
    }))
}
