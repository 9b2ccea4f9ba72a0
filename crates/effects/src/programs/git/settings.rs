//! git's configuration: what is in force, and what `git config` changes.

use std::path::Path;
use std::rc::Rc;

use facts::git::Repo;

use super::Git;
use crate::WriteMode;
use crate::args::{Args, among};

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
        let repo =
            self.repo().unwrap_or_else(|| Rc::new(Repo::new(Path::new("/"), &self.tracer.machine.home)));
        repo.config().iter().chain(&self.tracer.git.settings).chain(&self.settings).cloned().collect()
    }

    pub(super) fn setting(&self, key: &str) -> Option<String> {
        self.all_settings()
            .into_iter()
            .rev()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    pub(super) fn config(&mut self, words: &[String]) {
        let args = Args::parse(words, "-f --file --type --default");
        let operands = args.operands_from(usize::from(among(args.operand(0), "set unset")));
        let unsets = args.has("--unset --unset-all") || args.operand(0) == "unset";
        let key = operands.first().copied().unwrap_or_default().to_lowercase();
        if args.has("--get --get-all --get-regexp -l --list") || (operands.len() < 2 && !unsets) {
            return;
        }
        let value = operands.get(1).copied().unwrap_or_default();
        let runs_program = ACTING_SETTINGS.iter().any(|acting| key.starts_with(acting))
            || (key.starts_with("alias.") && value.starts_with('!'));
        if runs_program {
            let global = args.has("--global --system").then(|| self.tracer.machine.home.join(".gitconfig"));
            if let Some(file) = global.or_else(|| Some(self.repo()?.root.join(".git/config"))) {
                self.tracer.write(&file.to_string_lossy(), WriteMode::Modify, "");
            }
        }
        self.tracer.git.settings.push((key, value.to_owned()));
    }
}
