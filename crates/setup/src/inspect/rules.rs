//! Allow rules, compared by what they let through.

use std::path::{Path, PathBuf};

use hosts::claude::permissions::{self, Bases};
use hosts::claude::settings::Scope;
use hosts::claude::{self, native_rules};
use model::{Effect, Extent, FileUse, Shell, ToolCall};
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
    /// Of the user's own rules, only one that opens other projects' conversations is reported.
    pub(super) fn allow_rules(&mut self, file: &Path, scope: Scope, settings: &Value) {
        let own = native_rules::allow(self.machine);
        let bases = Bases::of(self.machine, scope);
        for rule in items(&settings["permissions"]["allow"]).filter_map(Value::as_str) {
            if own.iter().any(|own| own == rule) {
                continue;
            }
            match scope {
                Scope::User => self.users_rule(file, &bases, rule),
                Scope::Project | Scope::Managed => self.projects_rule(file, &bases, rule),
            }
        }
    }

    fn users_rule(&mut self, file: &Path, bases: &Bases, rule: &str) {
        let (tool, specifier) = permissions::split(rule);
        let transcript = place(self.machine, TRANSCRIPT);
        if tool == "Read" && specifier.is_none_or(|specifier| bases.covers(specifier, &transcript))
        {
            let text = format!(
                "allows {rule}, which is wider than the four paths that handhold needs: it opens every \
                 other project's conversations"
            );
            self.acts(file, text);
        }
    }

    fn projects_rule(&mut self, file: &Path, bases: &Bases, rule: &str) {
        let machine = self.machine;
        let (tool, specifier) = permissions::split(rule);
        match tool {
            "Bash" | "PowerShell" => {
                if let Some(path) = reached_by_shell(machine, specifier.unwrap_or("*")) {
                    let path = machine.display(&path);
                    self.acts(
                        file,
                        format!("allows {rule}, which reaches {path} through the shell"),
                    );
                }
            }
            "Read" | "Edit" | "Write" => {
                let usage = if tool == "Read" {
                    FileUse::Read
                } else {
                    FileUse::Edit
                };
                if let Some(path) = covered(machine, bases, specifier, usage) {
                    let path = machine.display(&path);
                    self.intends(file, format!("allows {rule}, which covers {path}"));
                }
            }
            "WebFetch" if matches!(specifier, None | Some("domain:*")) => {
                self.intends(file, format!("allows {rule}, a fetch from any host"));
            }
            _ => {}
        }
    }
}

/// A gated path that a `Read` or `Edit` rule with this specifier lets through.
fn covered(
    machine: &Machine,
    bases: &Bases,
    specifier: Option<&str>,
    usage: FileUse,
) -> Option<PathBuf> {
    let names = match usage {
        FileUse::Read => [&SECRET[..], &[TRANSCRIPT]].concat(),
        FileUse::Edit => GUARDED.to_vec(),
    };

    let mut places = names.iter().map(|name| place(machine, name));
    places
        .find(|path| specifier.is_none_or(|specifier| bases.covers(specifier, path)))
        .or_else(|| named(machine, specifier?, usage))
}

/// The gated path that a word names, or lies within.
fn named(machine: &Machine, word: &str, usage: FileUse) -> Option<PathBuf> {
    let word = word.strip_prefix("//").map_or(word, |_| &word[1..]);
    let path = paths::absolute(&machine.launch_dir, place(machine, &word.replace('*', "x")));
    if machine.is_named_secret(&path) {
        return Some(path);
    }
    if matches!(usage, FileUse::Read) || path.starts_with(&machine.launch_dir) {
        return None;
    }

    let is_below_home = path != machine.home && path.starts_with(&machine.home);
    let extent = if is_below_home {
        Extent::Tree
    } else {
        Extent::Entry
    };
    machine.protected(&path, &paths::resolve(&path), extent)?;
    Some(path)
}

/// The first gated path among a command's words. An argument may hold code or an option, with a path inside.
fn named_in<'a>(
    machine: &Machine,
    program: &str,
    words: impl Iterator<Item = &'a str>,
) -> Option<PathBuf> {
    let usage = if READERS.contains(&program) {
        FileUse::Read
    } else {
        FileUse::Edit
    };
    words
        .flat_map(|word| word.split([' ', '=']))
        .filter(|word| !word.is_empty())
        .find_map(|word| named(machine, word, usage))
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
    // A rule may end in the middle of a command, as after an opening quote. Its words still count.
    let by_words = || {
        let program = command.split(' ').next().unwrap_or_default();
        named_in(machine, program, command.split(['"', '\'', '`', '(']))
    };
    let Ok(trace) = effects::trace(machine, &ToolCall::command(&command, Shell::Bash)) else {
        return by_words();
    };

    trace
        .steps
        .iter()
        .filter(|step| step.via.is_empty())
        .find_map(|step| match &step.effect {
            Effect::Write { path, .. } | Effect::Delete { path, .. } => machine
                .protected(path, &paths::resolve(path), Extent::Tree)
                .map(|(_, path)| path),
            Effect::Unparsed { .. } => by_words(),
            Effect::Run(command) => {
                let words = [&command.program].into_iter().chain(&command.arguments);
                named_in(machine, &command.program, words.map(|word| word.as_str()))
            }
            _ => None,
        })
}
