//! Deny rules in a project's own settings, for the commands that its owner has named as destructive.

use std::path::{Path, PathBuf};

use crate::registration::{Entry, Kind, Syntax};

/// Where the rules go, below the project. It is meant to be committed.
pub const FILE: &str = ".claude/settings.json";
/// What the client accepts in [`FILE`].
pub const SYNTAX: Syntax = Syntax::Strict;

/// [`FILE`] in this project, whether or not it exists.
pub fn file(project: &Path) -> PathBuf {
    project.join(FILE)
}

/// The rule that covers a command and whatever may follow it. Text that is a rule already is kept.
pub fn rule_for(command: &str) -> String {
    let names_tool = command.starts_with(char::is_uppercase) && command.ends_with(')');
    if names_tool || command.starts_with("mcp__") {
        command.to_owned()
    } else {
        format!("Bash({}*)", command.trim_end_matches(['*', ' ']))
    }
}

/// The program that a rule is about. `None` if it is not about a shell command.
pub fn program_of(rule: &str) -> Option<&str> {
    rule.strip_prefix("Bash(")?.split([' ', '*']).next()
}

/// What has to be in [`FILE`] for the rule to deny.
pub fn denying(rule: &str) -> Entry {
    Entry::new(Kind::Rule, &["permissions", "deny"], rule)
}
