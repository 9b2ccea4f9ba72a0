//! The `permissions` lists of Claude Code's settings, matched as that client matches them.

use std::path::{Path, PathBuf};

use platform::paths;
use serde::Deserialize;

use crate::Machine;
use crate::settings::{Scope, Source, Unreadable, read_json};

#[derive(Default, Deserialize)]
struct Settings {
    #[serde(default)]
    permissions: Lists,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lists {
    deny: Vec<String>,
    ask: Vec<String>,
}

/// One list from one settings file. A negation reaches no further than its own list.
pub struct RuleList {
    pub denies: bool,
    pub file: PathBuf,
    pub scope: Scope,
    pub rules: Vec<String>,
}

/// Every deny and ask list in force.
pub fn load(machine: &Machine) -> Result<Vec<RuleList>, Unreadable> {
    let mut lists = Vec::new();
    for Source { scope, path } in machine.settings_sources() {
        let Some(Settings { permissions }) = read_json(&path)? else {
            continue;
        };
        for (denies, rules) in [(true, permissions.deny), (false, permissions.ask)] {
            lists.push(RuleList {
                denies,
                file: path.clone(),
                scope,
                rules,
            });
        }
    }
    Ok(lists)
}

/// Splits `Tool(specifier)`.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let rule = rule.trim();
    match rule.strip_suffix(')').and_then(|rule| rule.split_once('(')) {
        Some((tool, "*" | "")) => (tool, None),
        Some((tool, specifier)) => (tool, Some(specifier)),
        None => (rule, None),
    }
}

/// Whether a `Bash(...)` specifier covers a command. Only `*` is special, and a closing ` *` or `:*`
/// also covers the bare command.
pub fn command_matches(specifier: &str, command: &str) -> bool {
    // A rule that was pasted from a web page may hold no-break spaces.
    if specifier.contains(['"', '\'', '\u{a0}']) {
        let unquoted = |text: &str| text.replace(['"', '\''], "").replace('\u{a0}', " ");
        return command_matches(&unquoted(specifier), &unquoted(command));
    }
    if !command.starts_with(specifier.split(['*', ':', ' ']).next().unwrap_or_default()) {
        return false;
    }
    match specifier
        .strip_suffix(":*")
        .or_else(|| specifier.strip_suffix(" *"))
    {
        Some(stem) => {
            wildcard_matches(stem, command) || wildcard_matches(&format!("{stem} *"), command)
        }
        None => wildcard_matches(specifier, command),
    }
}

fn wildcard_matches(pattern: &str, text: &str) -> bool {
    paths::text_matches(
        &pattern
            .replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace('?', "\\?"),
        text,
    )
}

impl RuleList {
    fn specifiers<'a>(
        &'a self,
        tool: &'a str,
    ) -> impl DoubleEndedIterator<Item = (&'a str, Option<&'a str>)> {
        let candidates = self
            .rules
            .iter()
            .filter(move |rule| rule.trim_start().starts_with(tool));
        candidates.filter_map(move |rule| {
            Some(split(rule))
                .filter(|(name, _)| *name == tool)
                .map(|(_, s)| (rule.as_str(), s))
        })
    }

    pub fn mentions(&self, tool: &str) -> bool {
        self.specifiers(tool).next().is_some()
    }

    /// The rule that names a whole tool, or the MCP server that it belongs to.
    pub fn for_tool(&self, tool: &str) -> Option<&str> {
        let names_server = |name: &str| {
            name.starts_with("mcp__")
                && tool
                    .strip_prefix(name)
                    .is_some_and(|rest| rest.starts_with("__"))
        };
        let covers = |name: &str| {
            name == tool
                || names_server(name)
                || (name.ends_with('*') && wildcard_matches(name, tool))
        };
        self.rules
            .iter()
            .map(String::as_str)
            .find(|rule| matches!(split(rule), (name, None) if covers(name)))
    }

    pub fn for_command(&self, command: &str) -> Option<&str> {
        let mut rules = self
            .specifiers("Bash")
            .chain(self.specifiers("PowerShell").filter(|(_, s)| s.is_some()));
        rules
            .find(|(_, specifier)| {
                specifier.is_none_or(|specifier| command_matches(specifier, command))
            })
            .map(|(rule, _)| rule)
    }

    pub fn for_host(&self, host: &str) -> Option<&str> {
        let covers = |specifier: &str| {
            specifier.strip_prefix("domain:").is_some_and(|domain| {
                wildcard_matches(&domain.trim_end_matches('.').to_lowercase(), host)
            })
        };
        self.specifiers("WebFetch")
            .find(|(_, specifier)| specifier.is_none_or(covers))
            .map(|(rule, _)| rule)
    }

    /// The `Read` or `Edit` rule that covers a path. A later `!` pattern lifts an earlier relative one.
    pub fn for_path<'a>(
        &'a self,
        machine: &Machine,
        tool: &'a str,
        path: &Path,
    ) -> Option<&'a str> {
        let mut lifted = false;
        self.specifiers(tool).rev().find_map(|(rule, specifier)| {
            let Some(specifier) = specifier else {
                return Some(rule);
            };
            if let Some(exception) = specifier.strip_prefix('!') {
                lifted |= self.covers(machine, exception, path);
                return None;
            }
            ((!lifted || specifier.starts_with(['/', '~']))
                && self.covers(machine, specifier, path))
            .then_some(rule)
        })
    }

    /// Whether a path specifier covers the path, or a folder that the path is in.
    pub fn covers(&self, machine: &Machine, specifier: &str, path: &Path) -> bool {
        let (base, pattern) = self.anchor(machine, specifier);
        let matches = |base: &Path| {
            let relative = paths::below(path, base);
            relative.is_some_and(|relative| {
                relative
                    .ancestors()
                    .any(|part| paths::path_matches(&pattern, part))
            })
        };
        matches(&base) || (!path.starts_with(&base) && matches(&paths::resolve(&base)))
    }

    /// The folder that a specifier starts from, and its gitignore pattern from there.
    fn anchor(&self, machine: &Machine, specifier: &str) -> (PathBuf, String) {
        let specifier = specifier.strip_suffix('/').unwrap_or(specifier);
        let (base, pattern) = if let Some(pattern) = specifier.strip_prefix("//") {
            (Path::new("/"), pattern)
        } else if let Some(pattern) = specifier.strip_prefix("~/") {
            (machine.home.as_path(), pattern)
        } else if let Some(pattern) = specifier.strip_prefix('/') {
            let base = if self.scope == Scope::User {
                &machine.claude_dir
            } else {
                &machine.launch_dir
            };
            (base.as_path(), pattern)
        } else {
            let pattern = specifier.strip_prefix("./").unwrap_or(specifier);
            let at_any_depth = !pattern.trim_end_matches("/**").contains('/');
            return (
                machine.launch_dir.clone(),
                format!("{}{pattern}", if at_any_depth { "**/" } else { "" }),
            );
        };
        (base.to_path_buf(), pattern.to_owned())
    }

    /// Where this list's anchored patterns really start, for those that start at a symlink.
    pub fn aliases(&self, machine: &Machine, tool: &str) -> Vec<(PathBuf, PathBuf)> {
        let stems = self.specifiers(tool).filter_map(|(_, specifier)| {
            let (base, pattern) = self.anchor(machine, specifier?);
            let literal: PathBuf = pattern
                .split('/')
                .take_while(|part| !part.contains(['*', '?', '[']))
                .collect();
            (literal != Path::new("")).then(|| base.join(literal))
        });
        stems
            .map(|stem| (paths::resolve(&stem), stem))
            .filter(|(real, stem)| real != stem)
            .collect()
    }
}
