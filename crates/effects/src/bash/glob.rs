//! Matches wildcards against the disk.

use platform::paths::text_matches;
use project::regenerable;

use crate::holes::is_known;
use crate::tracer::{Switch, Tracer};

impl Tracer<'_> {
    /// The paths that a pattern matches, spelled as the shell would. `**` descends, as in zsh.
    pub fn glob(&mut self, pattern: &str) -> Vec<String> {
        if !is_known(pattern) {
            return Vec::new();
        }
        let pattern = without_qualifier(pattern);
        let mut found = vec![if pattern.starts_with('/') {
            "/".to_owned()
        } else {
            String::new()
        }];
        let mut parts = pattern.trim_start_matches('/').split('/').peekable();
        while let Some(part) = parts.next() {
            let slash = if parts.peek().is_some() { "/" } else { "" };
            found = if part == "**" && !slash.is_empty() {
                self.with_subfolders(found)
            } else if part.contains(['*', '?', '[', '(']) {
                let hidden_too = part.starts_with('.') || self.is_on(Switch::DotGlob);
                let mut matches = Vec::new();
                for folder in &found {
                    let names = self
                        .list(if folder.is_empty() { "." } else { folder })
                        .into_iter();
                    let names = names.filter(|name| {
                        (hidden_too || !name.starts_with('.')) && name_matches(part, name)
                    });
                    matches.extend(names.map(|name| format!("{folder}{name}{slash}")));
                }
                matches
            } else {
                let longer = found
                    .iter()
                    .map(|folder| format!("{folder}{}{slash}", part.replace('\\', "")));
                longer
                    .filter(|path| {
                        self.is_folder(path)
                            .is_some_and(|is_folder| is_folder || !path.ends_with('/'))
                    })
                    .collect()
            };
        }
        found
    }

    fn with_subfolders(&mut self, mut folders: Vec<String>) -> Vec<String> {
        let mut next = 0;
        while let Some(folder) = folders.get(next).cloned().filter(|_| self.spend(1)) {
            for name in self.list(if folder.is_empty() { "." } else { &folder }) {
                let path = format!("{folder}{name}");
                let is_real_folder =
                    || self.is_folder(&path) == Some(true) && !self.absolute(&path).is_symlink();
                if !name.starts_with('.')
                    && !regenerable::is_cache_folder(&name)
                    && is_real_folder()
                {
                    folders.push(path + "/");
                }
            }
            next += 1;
        }
        folders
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
}

/// Drops a closing zsh qualifier such as `(N)`. They mostly narrow the match, so this errs wide.
fn without_qualifier(pattern: &str) -> &str {
    match pattern
        .strip_suffix(')')
        .and_then(|open| open.rsplit_once('('))
    {
        Some((start, _)) if !start.ends_with(['!', '@', '+', '?', '\\']) && start.contains('*') => {
            start
        }
        _ => pattern,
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
