//! `npm view`, which also serves pnpm, Yarn and Bun projects.

use std::path::{Path, PathBuf};
use std::process::Command;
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
pub(crate) struct Config {
    /// The nearest folder that has one.
    folder: Option<PathBuf>,
    text: String,
}

impl Config {
    /// A file that cannot be read is left out, since the package manager cannot use it either.
    pub(crate) fn read(machine: &Machine, folder: &Path) -> Self {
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
    pub(crate) fn is_private(&self, name: &str) -> bool {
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

pub(crate) fn look_up(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<Listing>, String> {
    let config = Config::read(machine, &package.folder);
    let finished = run(
        &mut view(machine, package, &config)?,
        deadline,
        Errors::Dropped,
    )?;
    // Output that is not JSON names no version, and is dealt with below.
    let reply: Value = serde_json::from_str(&finished.output).unwrap_or_default();
    let reply = newest(&reply);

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
    let times = reply["time"].as_object().into_iter().flatten();
    Ok(Some(Listing {
        version: Some(version.to_owned()),
        created: times.filter_map(|(_, value)| time(value)).min(),
        released: time(&reply["time"][version]),
        is_private,
    }))
}

fn view(machine: &Machine, package: &Package, config: &Config) -> Result<Command, String> {
    let wanted = package.version.as_deref().or(package.range.as_deref());
    let spec = format!("{}@{}", package.name, wanted.unwrap_or("latest"));

    let mut npm = tool(machine, "npm")?;
    npm.args(["view", &spec, "name", "version", "time", "--json"]);
    npm.args(["--fetch-retries=0", "--no-update-notifier", "--logs-max=0"]);
    if let Some(folder) = &config.folder {
        npm.arg("--prefix").arg(folder);
    }
    if let Some(registry) = package.registry.as_deref().or(config.yarn_registry()) {
        npm.arg(format!("--registry={registry}"));
    }
    Ok(npm)
}

/// npm gives an array if several versions fit, and otherwise the one alone.
fn newest(reply: &Value) -> &Value {
    let version = |one: &&Value| semver::Version::parse(one["version"].as_str()?).ok();
    let versions = reply.as_array().into_iter().flatten();
    versions.max_by_key(version).unwrap_or(reply)
}
