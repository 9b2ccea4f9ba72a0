//! The `.env` format, in which a quoted value may span lines.

use std::ops::Range;

/// Whether a variable may be called this: letters, digits and `_`, with no digit first.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Each name, and where its value is.
fn entries(content: &str) -> Vec<(&str, Range<usize>)> {
    let (mut entries, mut at, mut in_key) = (Vec::new(), 0, false);
    while let Some(line) = content[at..].split_inclusive('\n').next() {
        let mut end = at + line.trim_end_matches(['\r', '\n']).len();
        let name = line.split_once('=').map(|(name, _)| {
            (
                name.trim_start_matches(['\u{feff}', ' ', '\t'])
                    .trim_start_matches("export ")
                    .trim(),
                at + name.len() + 1,
            )
        });
        if let Some((name, start)) = name.filter(|(name, _)| is_name(name) && !in_key) {
            let value = content[start..].trim_start_matches([' ', '\t']);
            if let Some(quote) = value.chars().next().filter(|first| "\"'`".contains(*first)) {
                let closing = value
                    .match_indices(quote)
                    .skip(1)
                    .find(|(index, _)| quote != '"' || !value[..*index].ends_with('\\'));
                end = closing.map_or(end, |(index, _)| content.len() - value.len() + index + 1);
            }
            entries.push((name, start..end));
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

/// Each name with its value, without the quotes around it or a comment after it.
pub fn variables(content: &str) -> impl Iterator<Item = (&str, &str)> {
    entries(content).into_iter().map(|(name, range)| {
        let value = content[range].trim();
        let unquoted = ['"', '\'', '`']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        (
            name,
            unquoted.unwrap_or_else(|| value.split(" #").next().unwrap_or(value).trim_end()),
        )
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
    let is_plain = value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.:/@+=,%".contains(c));
    let quote = ["'", "\"", "`"]
        .into_iter()
        .find(|quote| !value.contains(quote) && (*quote != "\"" || !value.contains(['$', '\\'])));
    let quoted = if is_plain {
        value.to_owned()
    } else {
        format!("{0}{value}{0}", quote?)
    };
    let mut new = content.to_owned();
    let old: Vec<Range<usize>> = entries(content)
        .into_iter()
        .filter(|(own, _)| *own == name)
        .map(|(_, range)| range)
        .collect();
    old.iter()
        .rev()
        .for_each(|range| new.replace_range(range.clone(), &quoted));
    if old.is_empty() {
        let newline = if content.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        new += &format!(
            "{}{name}={quoted}{newline}",
            if content.is_empty() || content.ends_with('\n') {
                ""
            } else {
                newline
            }
        );
    }
    Some(new)
}
