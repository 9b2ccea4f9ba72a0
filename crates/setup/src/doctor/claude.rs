//! Claude Code's registration, rules and baseline files.

use std::path::{Path, PathBuf};

use hosts::claude::definitions::Definition;
use hosts::claude::settings::{Scope, Settings};
use hosts::claude::{self, hooks};
use hosts::registration::Entry;
use model::wording;
use platform::text;
use project::json;
use serde_json::Value;

use super::probes::{Registered, check_program};
use super::{Exam, REINSTALL, Status};
use crate::install::baseline;

/// The settings file whose hooks act, and what `${CLAUDE_PLUGIN_ROOT}` means in it.
pub struct Source {
    pub settings: Settings,
    plugin: Option<PathBuf>,
}

impl Source {
    pub fn hook(&self, event: &str) -> Result<Registered, String> {
        let (matcher, hook) = hooks::own_hook(&self.settings, event)
            .ok_or_else(|| format!("The hook is not registered for {event}."))?;
        if !matches!(matcher, "" | "*" | ".*") || hook.condition.is_some() {
            return Err(format!(
                "The {event} hook has a narrowed matcher (\"{}\"), so other calls go unchecked.",
                hook.condition.as_deref().unwrap_or(matcher)
            ));
        }
        let is_hasty = hook
            .timeout
            .is_none_or(|seconds| seconds < hosts::registration::TIMEOUT_SECONDS as f64);
        if hook.in_background
            || (event == "PreToolUse" && (hook.on_failure.as_deref() != Some("block") || is_hasty))
        {
            return Err(format!(
                "The {event} hook's async, onFailure or timeout was changed, so calls could run unchecked."
            ));
        }
        let program = hook.command.replace(
            "${CLAUDE_PLUGIN_ROOT}",
            &self.plugin.clone().unwrap_or_default().to_string_lossy(),
        );
        Ok(Registered {
            agent: &claude::Claude,
            words: [program]
                .into_iter()
                .chain(hook.args.iter().flatten().cloned())
                .collect(),
        })
    }
}

impl Exam<'_> {
    pub(super) fn claude(&mut self) {
        let is_managed = hooks::guards_all_tools(&hooks::managed_file());
        let user_file = claude::folder(self.machine).join("settings.json");
        let mut all: Vec<(Scope, PathBuf, Settings)> = Vec::new();
        for source in claude::settings::sources(self.machine) {
            match json::read::<Settings>(&source.path) {
                Ok(settings) => {
                    all.extend(settings.map(|settings| (source.scope, source.path, settings)))
                }
                Err(error) => {
                    return self.add(
                        Status::Failed,
                        format!(
                            "{error}. Claude Code ignores that whole file until you correct it."
                        ),
                    );
                }
            }
        }
        for (_, file, _) in all.iter().filter(|(scope, _, settings)| {
            settings.disable_all_hooks && (!is_managed || *scope == Scope::Managed)
        }) {
            self.add(
                Status::Failed,
                format!(
                    "disableAllHooks in {} turns the guard off. Remove that line.",
                    self.machine.display(file)
                ),
            );
        }
        let is_plugin_on = all.iter().any(|(.., settings)| {
            settings
                .enabled_plugins
                .iter()
                .any(|(name, on)| name.starts_with("handhold@") && *on == true)
        });
        let plugin = std::env::current_exe()
            .ok()
            .and_then(|own| Some(own.parent()?.parent()?.to_path_buf()));
        let plugin = plugin.filter(|root| {
            is_plugin_on
                && !is_managed
                && self.manifest.agents.is_empty()
                && root.join(".claude-plugin").is_dir()
        });
        let file = plugin.as_ref().map_or_else(
            || {
                if is_managed {
                    hooks::managed_file()
                } else {
                    user_file.clone()
                }
            },
            |root| root.join("hooks/hooks.json"),
        );
        let source = Source {
            settings: json::read(&file).ok().flatten().unwrap_or_default(),
            plugin,
        };
        let hooks = hooks::EVENTS
            .iter()
            .map(|event| source.hook(event))
            .collect::<Result<Vec<Registered>, String>>()
            .map_err(|problem| format!("{problem} {REINSTALL}"));
        let sound = hooks
            .as_ref()
            .map_err(String::clone)
            .and_then(|hooks| check_program(Path::new(&hooks[0].words[0])));
        if self.judge(
            "The hook is registered for every tool, and its program runs.",
            sound,
        ) && hooks.is_ok_and(|hooks| self.probe_rules(&hooks[0]))
        {
            self.probe_events(&source);
        }
        match &source.plugin {
            Some(root) => {
                self.add(Status::Note, "A plugin cannot add permission rules, which hold when hooks are off. `handhold install` adds them.".to_owned());
                self.baseline_files(root, &[]);
            }
            None => {
                self.native_rules(&user_file);
                self.baseline_files(&claude::folder(self.machine), &["rules/handhold.md"]);
            }
        }
        self.sandbox(
            all.iter()
                .rev()
                .find_map(|(.., settings)| settings.sandbox.enabled)
                == Some(true),
        );
        self.add(Status::Ok, format!("Managed registration: {}.", if is_managed { "active" } else { "off, so a project's settings can turn hooks off (`handhold install --managed` prevents that)" }));
    }

    fn native_rules(&mut self, file: &Path) {
        let settings: Value = json::read(file).ok().flatten().unwrap_or_default();
        let wanted = hooks::rules(self.machine, self.manifest.sandbox()).into_iter();
        let (declined, missing): (Vec<Entry>, Vec<Entry>) = wanted
            .filter(|rule| !rule.is_in(&settings))
            .partition(|rule| self.manifest.is_declined(rule));
        let list = |rules: &[Entry]| {
            wording::shorten(
                &rules
                    .iter()
                    .map(|rule| rule.value.as_str().unwrap_or("sandbox.enabled"))
                    .collect::<Vec<&str>>()
                    .join(", "),
                200,
            )
        };
        let result = match missing.is_empty() {
            true => Ok(()),
            false => Err(format!(
                "Permission rules are missing from its settings: {}. Run `handhold install --restore` to bring them back, or `handhold install` if you removed them on purpose.",
                list(&missing)
            )),
        };
        self.judge("Its own permission rules back the hook up.", result);
        if !declined.is_empty() {
            self.add(
                Status::Note,
                format!(
                    "You removed {}. `handhold install --restore` brings that back.",
                    list(&declined)
                ),
            );
        }
    }

    fn baseline_files(&mut self, folder: &Path, instructions: &[&str]) {
        let names = baseline::SUBAGENTS
            .iter()
            .chain(&baseline::SKILLS)
            .map(|(name, _)| name)
            .chain(instructions);
        let result = names.map(|name| folder.join(name)).try_for_each(|file| {
            let (shown, definition) = (self.machine.display(&file), Definition::read(&file));
            let is_subagent = file.parent().is_some_and(|parent| parent.ends_with("agents"));
            match definition.as_ref().and_then(Definition::silent_mode) {
                _ if text::read(&file).is_none_or(|content| content.len() < 100) => Err(format!("{shown} is missing or cut short. Run `handhold install --restore`.")),
                Some(mode) => Err(format!("{shown} sets permissionMode to {mode}, so it can skip prompts. Remove that line.")),
                None if is_subagent && definition.as_ref().is_none_or(|agent| agent.get("tools").is_none()) => Err(format!("{shown} has no `tools` line, so it gets every tool. Run `handhold install --restore`.")),
                None => Ok(()),
            }
        });
        self.judge(
            "The instructions, skills and five subagents are in place, and none can skip a prompt.",
            result,
        );
    }

    fn sandbox(&mut self, is_on: bool) {
        let needed = ["bwrap", "socat"]
            .into_iter()
            .filter(|_| platform::OS == platform::Os::Linux);
        match needed
            .filter(|name| self.machine.environment().installed(name, &self.machine.guard_dir()).is_none())
            .collect::<Vec<&str>>()[..]
        {
            _ if !is_on => {
                self.add(Status::Ok, "Sandbox: off (`handhold install --sandbox` turns it on).".to_owned())
            }
            [] => self.add(Status::Ok, "Sandbox: active.".to_owned()),
            _ => self.add(
                Status::Waiting,
                "Sandbox: turned on, but it cannot work until you install the packages bubblewrap and socat."
                    .to_owned(),
            ),
        }
    }
}
