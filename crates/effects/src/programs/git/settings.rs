//! git's configuration: what is in force, and what `git config` changes.

use std::path::Path;

use model::{Effect, Route, WriteMode};
use project::GATE_SWITCH;
use project::git::Repo;
use shell::Args;

use super::Git;
use crate::state::Tracer;
use crate::words::among;

/// Variables by which git would read other settings, or its hooks would not find the guard.
const REDIRECTING: [&str; 5] = [
    "HOME",
    "GIT_CONFIG",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_PARAMETERS",
    "GIT_COMMON_DIR",
];

/// Settings that make git run a program, or read more settings.
const ACTING_SETTINGS: [&str; 9] = [
    "core.hookspath",
    "core.fsmonitor",
    "core.sshcommand",
    "core.askpass",
    "credential.helper",
    "include.path",
    "init.templatedir",
    "diff.external",
    "hook.",
];

impl Git<'_, '_> {
    /// Every setting in force, with those that win last.
    pub(super) fn all_settings(&self) -> Vec<(String, String)> {
        let stored = match self.repo() {
            Some(_) => self.look(|repo| Ok(repo.config()?.to_vec())),
            // Outside a repository only aliases matter, and git that cannot read them runs none.
            None => Repo::new(Path::new("/"), &self.tracer.machine.user)
                .config()
                .ok()
                .map(<[_]>::to_vec),
        };

        let own = self
            .tracer
            .git
            .settings
            .iter()
            .chain(&self.settings)
            .cloned();
        stored.into_iter().flatten().chain(own).collect()
    }

    /// The value that wins. `None` if there is none, or if git failed, which [`Self::look`] reports.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        self.all_settings()
            .into_iter()
            .rev()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    /// False also if the setting is missing.
    pub(super) fn is_on(&self, key: &str) -> bool {
        self.setting(key)
            .is_some_and(|value| among(&value.to_lowercase(), "true yes on 1"))
    }

    /// Whether git would run the hooks that the repository has now, after all that this call has set.
    pub(super) fn route(&mut self) -> Route {
        let is_as_now = |key: &&str| {
            self.setting(key)
                == self
                    .look(|repo| Ok(repo.setting(key)?.map(str::to_owned)))
                    .flatten()
        };
        let mut own = self.tracer.git.settings.iter().chain(&self.settings);
        let keeps_hooks = ["core.hooksPath", GATE_SWITCH].iter().all(is_as_now)
            && !own.any(|(key, _)| key.to_lowercase().starts_with("include"));

        let is_redirected = REDIRECTING
            .iter()
            .any(|name| self.tracer.variables.get(*name).is_some());
        if keeps_hooks && !is_redirected {
            Route::Hooked
        } else {
            Route::Unhooked
        }
    }

    pub(super) fn config(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-f --file --type --default --comment --value");
        let removes = args.has("--unset --unset-all --remove-section --rename-section")
            || among(args.operand(0), "unset remove-section rename-section");
        let has_subcommand = among(args.operand(0), "set unset remove-section rename-section");
        let operands = args.operands_from(usize::from(has_subcommand));
        let reads = args.has("--get --get-all --get-regexp -l --list")
            || among(args.operand(0), "get list");
        if reads || (operands.len() < 2 && !removes) {
            return;
        }

        let key = operands.first().copied().unwrap_or_default().to_lowercase();
        let value = if removes { "" } else { operands[1] };
        if (key == GATE_SWITCH || key == "handhold") && value != "on" {
            let words = "stops git from running the release gate, so that tags here go unchecked";
            self.tracer.emit(Effect::Reconfigure(words.to_owned()));
        }

        let runs_program = ACTING_SETTINGS.iter().any(|acting| key.starts_with(acting))
            || (key.starts_with("alias.") && value.starts_with('!'));
        if runs_program {
            let file = if args.has("--global --system") {
                Some(self.tracer.machine.home.join(".gitconfig"))
            } else {
                self.repo().map(|repo| repo.root.join(".git/config"))
            };
            if let Some(file) = file {
                self.tracer
                    .write(&file.to_string_lossy(), WriteMode::Modify, "");
            }
        }

        self.tracer.git.settings.push((key, value.to_owned()));
    }
}

/// Husky points git to a hooks folder of its own.
pub fn husky(tracer: &mut Tracer, _: &str, words: &[String]) {
    let mut folders = words.iter().filter(|word| !among(word, "init install"));
    let folder = folders.next().map_or(".husky", String::as_str);
    tracer
        .git
        .settings
        .push(("core.hookspath".to_owned(), format!("{folder}/_")));
}

/// The settings that one run of git gets from its options and its environment.
pub(super) fn given_settings(tracer: &mut Tracer, global: &Args) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    for setting in global.values("-c") {
        let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
        settings.push((key.to_owned(), value.to_owned()));
    }
    for setting in global.values("--config-env") {
        let (key, variable) = setting.split_once('=').unwrap_or((setting, "true"));
        settings.push((key.to_owned(), tracer.variable(variable)));
    }

    settings.extend(settings_from_environment(tracer));
    settings
}

/// The numbered pairs of `GIT_CONFIG_KEY_n` and `GIT_CONFIG_VALUE_n`, up to the first gap.
pub(super) fn settings_from_environment(tracer: &mut Tracer) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    loop {
        let number = settings.len();
        let Some(key) = tracer.variables.get(&format!("GIT_CONFIG_KEY_{number}")) else {
            return settings;
        };
        settings.push((
            key.to_string(),
            tracer.variable(&format!("GIT_CONFIG_VALUE_{number}")),
        ));
    }
}
