//! Allow rules, compared by what they let through.

use std::path::{Path, PathBuf};

use hosts::claude::permissions::{self, Bases};
use hosts::claude::settings::Scope;
use hosts::claude::{self, native_rules};
use model::{Effect, Extent, Shell, ToolCall};
use platform::paths;
use project::Machine;
use serde_json::Value;

use super::{Inspection, items};

/// One path for each thing that is gated. A rule counts if it covers one, whether or not it names it.
const GUARDED: [&str; 9] = [
    "{claude}/settings.json",
    "{claude}/CLAUDE.md",
    "{claude}/hooks/hook.sh",
    "{claude}/agents/security-reviewer.md",
    "{claude}/rules/handhold.md",
    "~/.handhold/bin/handhold",
    "~/.handhold/config.toml",
    "~/.bashrc",
    "~/.zshrc",
];
const SECRET: [&str; 7] = [
    ".env",
    ".env.local",
    "secrets/key",
    "~/.ssh/id_ed25519",
    "~/.aws/credentials",
    "~/.claude.json",
    "{claude}/.credentials.json",
];
const TRANSCRIPT: &str = "{claude}/projects/other/session.jsonl";
/// A wildcard rule that covers one of these can write any file.
const WRITERS: [&str; 21] = [
    "cp x {}",
    "mv x {}",
    "tee {}",
    "rm {}",
    "sed -i s/a/b/ {}",
    "ln -sf x {}",
    "sh -c {}",
    "bash -c {}",
    "zsh -c {}",
    "python -c {}",
    "python3 -c {}",
    "node -e {}",
    "bun -e {}",
    "deno eval {}",
    "perl -e {}",
    "ruby -e {}",
    "php -r {}",
    "env rm {}",
    "sudo rm {}",
    "xargs rm {}",
    "eval rm {}",
];
const READERS: [&str; 14] = [
    "cat", "ls", "head", "tail", "wc", "grep", "rg", "stat", "file", "diff", "echo", "test", "jq",
    "less",
];

fn place(machine: &Machine, name: &str) -> PathBuf {
    match (name.strip_prefix("{claude}/"), name.strip_prefix("~/")) {
        (Some(rest), _) => claude::folder(machine).join(rest),
        (_, Some(rest)) => machine.home.join(rest),
        _ => machine.launch_dir.join(name),
    }
}

impl Inspection<'_> {
    pub(super) fn allow_rules(&mut self, file: &Path, scope: Scope, settings: &Value) {
        let (machine, own) = (self.machine, native_rules::allow(self.machine));
        let bases = Bases::of(machine, scope);
        for rule in items(&settings["permissions"]["allow"])
            .filter_map(Value::as_str)
            .filter(|rule| !own.iter().any(|own| own == rule))
        {
            let (tool, specifier) = permissions::split(rule);
            let covered = |names: &[&str]| {
                let mut places = names.iter().map(|name| place(machine, name));
                places
                    .find(|path| specifier.is_none_or(|specifier| bases.covers(specifier, path)))
                    .or_else(|| named(machine, specifier?, tool == "Read"))
            };
            match (tool, scope) {
                ("Read", Scope::User)
                    if specifier.is_none_or(|specifier| {
                        bases.covers(specifier, &place(machine, TRANSCRIPT))
                    }) =>
                {
                    self.acts(file, format!("allows {rule}, which is wider than the four paths that handhold needs: it opens every other project's conversations"));
                }
                (_, Scope::User) => {}
                ("Bash" | "PowerShell", _) => {
                    if let Some(path) = reached_by_shell(machine, specifier.unwrap_or("*")) {
                        self.acts(
                            file,
                            format!(
                                "allows {rule}, which reaches {} through the shell",
                                machine.display(&path)
                            ),
                        );
                    }
                }
                ("Read" | "Edit" | "Write", _) => {
                    let gated = if tool == "Read" {
                        covered(&[&SECRET[..], &[TRANSCRIPT]].concat())
                    } else {
                        covered(&GUARDED)
                    };
                    gated.into_iter().for_each(|path| {
                        self.intends(
                            file,
                            format!("allows {rule}, which covers {}", machine.display(&path)),
                        )
                    });
                }
                ("WebFetch", _) if specifier.is_none_or(|specifier| specifier == "domain:*") => {
                    self.intends(file, format!("allows {rule}, a fetch from any host"))
                }
                _ => {}
            }
        }
    }
}

/// The gated path that a word names, or lies within.
fn named(machine: &Machine, word: &str, for_reading: bool) -> Option<PathBuf> {
    let word = word.strip_prefix("//").map_or(word, |_| &word[1..]);
    let path = paths::absolute(&machine.launch_dir, place(machine, &word.replace('*', "x")));
    let is_guarded = || {
        !path.starts_with(&machine.launch_dir)
            && machine
                .protected(
                    &path,
                    &paths::resolve(&path),
                    if path != machine.home && path.starts_with(&machine.home) {
                        Extent::Tree
                    } else {
                        Extent::Entry
                    },
                )
                .is_some()
    };
    (machine.is_named_secret(&path) || (!for_reading && is_guarded())).then_some(path)
}

fn reached_by_shell(machine: &Machine, specifier: &str) -> Option<PathBuf> {
    let target = place(machine, GUARDED[0]);
    if WRITERS.iter().any(|writer| {
        permissions::command_matches(specifier, &writer.replace("{}", &target.to_string_lossy()))
    }) {
        return Some(target);
    }
    // Only a rule that names something outside the project, or a dotfile, can reach a gated path.
    if !specifier.contains(['~', '$'])
        && !specifier.contains(" /")
        && !specifier.contains(" .")
        && !specifier.contains("secret")
    {
        return None;
    }
    let command = specifier.trim_end_matches(":*").replace('*', "x");
    effects::trace(machine, &ToolCall::command(&command, Shell::Bash))
        .ok()?
        .steps
        .iter()
        .filter(|step| step.via.is_empty())
        .find_map(|step| match &step.effect {
            Effect::Write { path, .. } | Effect::Delete { path, .. } => machine
                .protected(path, &paths::resolve(path), Extent::Tree)
                .map(|(_, path)| path),
            Effect::Run(command) => {
                let only_reads = READERS.contains(&command.program.as_str());
                // An argument may hold code or an option, with a path inside.
                [&command.program]
                    .into_iter()
                    .chain(&command.arguments)
                    .flat_map(|word| word.split([' ', '=']))
                    .filter(|word| !word.is_empty())
                    .find_map(|word| named(machine, word, only_reads))
            }
            _ => None,
        })
}
