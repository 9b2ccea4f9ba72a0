//! The tests by which a loop picks its files: on their names, and on what they hold.

use platform::{paths, text};

use super::Walker;
use super::calls::Call;
use super::value::Value;
use crate::holes::{Source, is_hole, is_known};

/// A path's last part.
pub(super) fn file_name(path: &str) -> &str {
    path.trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or(path)
}

/// The end of a path from the last dot of its name. A dot that starts the name does not count.
pub(super) fn extension(path: &str) -> &str {
    let name = file_name(path).trim_start_matches('.');
    name.rfind('.').map_or("", |at| &name[at..])
}

impl Walker<'_, '_, '_> {
    /// Whether the text is the item of a running loop, or its name, extension or path. Other texts may only be
    /// near their real value.
    pub(super) fn is_from_loop(&self, text: &str) -> bool {
        let comes_from = |item: &Value| match item {
            Value::Text(item) if is_known(item) && !item.is_empty() => {
                let last_piece = item.rsplit('.').next().unwrap_or(item);
                [item.as_str(), file_name(item), extension(item), last_piece]
                    .iter()
                    .any(|part| part.eq_ignore_ascii_case(text))
                    || (text.contains('/') && file_name(text) == item)
            }
            _ => false,
        };
        let parts = self.loop_items.iter().flat_map(|item| match item {
            Value::List(parts) => &parts[..],
            whole => std::slice::from_ref(whole),
        });
        is_known(text) && parts.into_iter().any(comes_from)
    }

    /// `None` unless the method is a test whose answer is certain.
    pub(super) fn text_test(&mut self, text: &str, method: &str, call: &Call) -> Option<Value> {
        let argument = call.arguments.first()?;
        let parts = argument
            .item_texts()
            .unwrap_or_else(|| vec![argument.text()]);
        if !parts.iter().all(|part| is_known(part)) || parts.is_empty() || call.arguments.len() > 1
        {
            return None;
        }

        let holds = match method {
            "includes" => self.has_part(text, &parts[0])?,
            _ if !self.is_from_loop(text) => return None,
            "endswith" | "endsWith" => parts.iter().any(|part| text.ends_with(part)),
            "startswith" | "startsWith" => parts.iter().any(|part| text.starts_with(part)),
            _ => return None,
        };
        Some(Value::Certain(holds))
    }

    /// `fnmatch.fnmatch(name, pattern)`
    pub(super) fn matches_pattern(&self, name: &str, pattern: &str) -> Option<Value> {
        (self.is_from_loop(name) && is_known(pattern))
            .then(|| Value::Certain(paths::text_matches(pattern, name)))
    }

    /// Whether a regular expression finds something in a loop's item. `None` unless that is certain.
    pub(super) fn matches_regex(&mut self, name: &str, regex: &str) -> Option<Value> {
        const COMPILING_COST: usize = 1000;
        if !self.is_from_loop(name) || !is_known(regex) || !self.tracer.spend(COMPILING_COST) {
            return None;
        }
        Some(Value::Certain(
            regex_lite::Regex::new(regex).ok()?.is_match(name),
        ))
    }

    /// `re.search` and its kin.
    pub(super) fn regex_call(&mut self, method: &str, regex: &str, name: &str) -> Option<Value> {
        match method {
            "search" => self.matches_regex(name, regex),
            "match" => self.matches_regex(name, &format!("^(?:{regex})")),
            "fullmatch" => self.matches_regex(name, &format!("^(?:{regex})$")),
            _ => None,
        }
    }

    /// `part in text`. `None` unless that is certain.
    pub(super) fn has_part(&mut self, text: &str, part: &str) -> Option<bool> {
        if self.is_from_loop(text) {
            // A walk spells its folders as `./src`, and a wildcard may not.
            return (!part.contains('/')).then(|| text.contains(part));
        }
        self.is_secret_without(text, part).then_some(false)
    }

    /// Whether the text is taken from a secret file that lacks the part, so that a search passes it by.
    fn is_secret_without(&mut self, text: &str, part: &str) -> bool {
        let sources: Vec<&Source> = self
            .tracer
            .holes
            .sources(text)
            .filter(|source| !matches!(source, Source::Unknown))
            .collect();
        let [Source::Content(files)] = sources[..] else {
            return false;
        };
        if !text.chars().all(is_hole)
            || files.is_tree()
            || !self.tracer.machine.is_secret(&files.root)
        {
            return false;
        }

        let Ok(Some(content)) = text::try_read(&files.root) else {
            return false;
        };
        self.tracer.spend(content.len()) && !content.to_lowercase().contains(&part.to_lowercase())
    }
}

/// Whether any of these tests comes out as `wanted`.
pub(super) fn any_is(tests: &[Value], wanted: &Value) -> Option<bool> {
    let are_certain =
        !tests.is_empty() && tests.iter().all(|test| matches!(test, Value::Certain(_)));
    if tests.contains(wanted) {
        Some(true)
    } else {
        are_certain.then_some(false)
    }
}
