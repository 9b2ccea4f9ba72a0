//! The `.env` format, in which a quoted value may span lines.

use std::ops::Range;

/// Whether a variable may be called this: letters, digits and `_`, with no digit first.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Each name, and where its value is.
fn entries(content: &str) -> Vec<(&str, Range<usize>)> {
    let mut entries = Vec::new();
    let mut in_key = false;
    let mut at = 0;
    while let Some(line) = content[at..].split_inclusive('\n').next() {
        let mut end = at + line.trim_end_matches(['\r', '\n']).len();
        if !in_key && let Some((before, _)) = line.split_once('=') {
            let unindented = before.trim_start_matches(['\u{feff}', ' ', '\t']);
            let name = unindented.trim_start_matches("export ").trim();
            if is_name(name) {
                let start = at + before.len() + 1;
                end = end_of_quoted(content, start).unwrap_or(end);
                entries.push((name, start..end));
            }
        }

        // The last line of a pasted key ends in `=`, and would pass for a name.
        in_key = (in_key || content[at..end].contains("-----BEGIN"))
            && !content[at..end].contains("-----END");
        at = content[end..]
            .find('\n')
            .map_or(content.len(), |newline| end + newline + 1);
    }
    entries
}

/// Where the value at `start` ends. `None` unless it opens with a quote that is closed again.
fn end_of_quoted(content: &str, start: usize) -> Option<usize> {
    let value = content[start..].trim_start_matches([' ', '\t']);
    let quote = value
        .chars()
        .next()
        .filter(|first| "\"'`".contains(*first))?;

    let is_escaped = |index: usize| quote == '"' && value[..index].ends_with('\\');
    let mut later_quotes = value.match_indices(quote).skip(1);
    let (closing, _) = later_quotes.find(|(index, _)| !is_escaped(*index))?;
    Some(content.len() - value.len() + closing + 1)
}

/// Each name with its value, without the quotes around it or a comment after it.
pub fn variables(content: &str) -> impl Iterator<Item = (&str, &str)> {
    entries(content).into_iter().map(|(name, range)| {
        let value = content[range].trim();
        let unquoted = ['"', '\'', '`']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let uncommented = || value.split(" #").next().unwrap_or(value).trim_end();
        (name, unquoted.unwrap_or_else(uncommented))
    })
}

/// The names that have a value.
pub fn names(content: &str) -> Vec<&str> {
    let mut seen = std::collections::BTreeSet::new();
    let set = variables(content).filter(|(_, value)| !value.trim().is_empty());
    set.map(|(name, _)| name)
        .filter(|name| seen.insert(*name))
        .collect()
}

/// The content with one value set, or `None` if no kind of quote can hold it.
pub fn with_value(content: &str, name: &str, value: &str) -> Option<String> {
    let quoted = quoted(value)?;
    let mut new = content.to_owned();

    let mut old = entries(content);
    old.retain(|(own, _)| *own == name);
    if old.is_empty() {
        let newline = if content.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        if !content.is_empty() && !content.ends_with('\n') {
            new += newline;
        }
        return Some(format!("{new}{name}={quoted}{newline}"));
    }

    // From the end, so that the earlier ranges stay true.
    for (_, range) in old.into_iter().rev() {
        new.replace_range(range, &quoted);
    }
    Some(new)
}

/// The value in quotes within which no reader would expand it, if it needs any.
fn quoted(value: &str) -> Option<String> {
    let is_plain = value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.:/@+=,%".contains(c));
    if is_plain {
        return Some(value.to_owned());
    }

    let can_hold =
        |quote: &char| !value.contains(*quote) && (*quote != '"' || !value.contains(['$', '\\']));
    let quote = ['\'', '"', '`'].into_iter().find(can_hold)?;
    Some(format!("{quote}{value}{quote}"))
}
