//! Matches wildcards against the disk, as the call has left it.

use platform::paths::text_matches;
use project::regenerable;

use super::{Switch, Tracer};
use crate::holes::is_known;

impl Tracer<'_> {
    /// The paths that a pattern matches, spelled as a shell would. `**/` descends, as in zsh.
    pub fn glob(&mut self, pattern: &str) -> Vec<String> {
        if !is_known(pattern) {
            return Vec::new();
        }

        let root = if pattern.starts_with('/') { "/" } else { "" };
        let mut found = vec![root.to_owned()];
        let mut parts = pattern.trim_start_matches('/').split('/').peekable();
        while let Some(part) = parts.next() {
            let slash = if parts.peek().is_some() { "/" } else { "" };
            found = if matches!(part, "**" | "***") && !slash.is_empty() {
                self.with_subfolders(found)
            } else if part.contains(['*', '?', '[', '(']) {
                self.matching_names(&found, part, slash)
            } else {
                let name = part.replace('\\', "");
                let longer = found.iter().map(|folder| format!("{folder}{name}{slash}"));
                let fits = |path: &String| {
                    self.is_folder(path)
                        .is_some_and(|is_folder| is_folder || !path.ends_with('/'))
                };
                longer.filter(fits).collect()
            };
        }
        found.sort();
        found
    }

    /// For programs that expand wildcards themselves.
    pub fn glob_or_literal(&mut self, pattern: &str) -> Vec<String> {
        let matches = if pattern.contains(['*', '?']) {
            self.glob(pattern)
        } else {
            Vec::new()
        };
        if matches.is_empty() {
            vec![pattern.to_owned()]
        } else {
            matches
        }
    }

    fn matching_names(&mut self, folders: &[String], pattern: &str, slash: &str) -> Vec<String> {
        let hidden_too = pattern.starts_with('.') || self.variables.is_on(Switch::DotGlob);
        let mut matches = Vec::new();
        for folder in folders {
            for name in self.list(if folder.is_empty() { "." } else { folder }) {
                if (hidden_too || !name.starts_with('.')) && name_matches(pattern, &name) {
                    matches.push(format!("{folder}{name}{slash}"));
                }
            }
        }
        matches
    }

    fn with_subfolders(&mut self, mut folders: Vec<String>) -> Vec<String> {
        let hidden_too = self.variables.is_on(Switch::DotGlob);
        let mut next = 0;
        while next < folders.len() && self.spend(1) {
            let folder = folders[next].clone();
            for name in self.list(if folder.is_empty() { "." } else { &folder }) {
                let is_hidden = name.starts_with('.') && (!hidden_too || name == ".git");
                let path = format!("{folder}{name}");
                if !is_hidden
                    && !regenerable::is_cache_folder(&name)
                    && self.is_folder(&path) == Some(true)
                    && !self.absolute(&path).is_symlink()
                {
                    folders.push(path + "/");
                }
            }
            next += 1;
        }
        folders
    }
}

/// Also takes one extended group, such as `!(dist|src)`.
fn name_matches(pattern: &str, name: &str) -> bool {
    let group = pattern.split_once('(').and_then(|(before, rest)| {
        let (choices, after) = rest.split_once(')')?;
        Some((
            before.strip_suffix(['!', '@', '+', '?', '*'])?,
            before.ends_with('!'),
            choices,
            after,
        ))
    });
    let Some((before, negated, choices, after)) = group else {
        return text_matches(pattern, name);
    };
    let listed = choices
        .split('|')
        .any(|choice| text_matches(&format!("{before}{choice}{after}"), name));
    listed != negated && text_matches(&format!("{before}*{after}"), name)
}
