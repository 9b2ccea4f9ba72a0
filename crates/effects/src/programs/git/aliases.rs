//! Words that git takes for another subcommand: aliases, and typos that it corrects.

use super::Git;
use crate::languages::shell::{Script, run as run_shell};
use crate::state::{Limit, Player};
use crate::words::among;

/// The subcommands for which a corrected typo matters.
const ACTING: &str = "push tag reset checkout restore clean branch stash switch";

impl Git<'_, '_> {
    /// `aliases` are those that have been expanded on the way here.
    pub(super) fn alias(&mut self, name: &str, arguments: &[String], aliases: &[&str]) {
        let defined = self.setting(&format!("alias.{name}"));
        let Some(text) = defined.or_else(|| self.corrected(name)) else {
            return;
        };
        if let Some(script) = text.strip_prefix('!') {
            return self.shell_alias(name, script, arguments);
        }

        let mut words = shlex::split(&text).unwrap_or_default();
        words.extend_from_slice(arguments);
        self.tracer.record_run("git", &words);

        if words.first().is_some_and(|first| first.starts_with('-')) {
            self.tracer.exec_as("git", &words);
        } else if aliases.len() < shell::MAX_DEPTH {
            self.subcommand(&words, &[aliases, &[name]].concat());
        } else {
            self.tracer.give_up(Limit::TooDeep);
        }
    }

    /// git runs it at the top of the repository, with the arguments added at the end.
    fn shell_alias(&mut self, name: &str, text: &str, arguments: &[String]) {
        let root = self.repo().map(|repo| repo.root.display().to_string());
        let text = format!("{text} \"$@\"");
        let script = Script {
            arguments,
            ..Script::of(&text)
        };

        let label = format!("git {name}");
        self.tracer.follow(label.clone(), label, |tracer| {
            tracer.in_folder(root.as_deref(), |tracer| run_shell(tracer, &script));
        });
    }

    /// With `help.autocorrect`, git runs what a typo was meant to be.
    fn corrected(&self, typo: &str) -> Option<String> {
        let mode = self.setting("help.autocorrect")?;
        if among(&mode, "0 false off no never show prompt") {
            return None;
        }

        ACTING
            .split(' ')
            .find(|name| strsim::osa_distance(typo, name) <= 1)
            .map(str::to_owned)
    }
}
