//! Whether a project has a threat model that says anything.

use platform::text;

use crate::{Machine, addendum};

/// Where a project keeps it, relative to its root.
pub const FILES: [&str; 2] = ["docs/threat-model.md", "THREAT_MODEL.md"];

/// A line that starts like this only promises content.
const PROMISES: [&str; 14] = [
    "coming soon",
    "fill in",
    "fill this",
    "later",
    "n/a",
    "none yet",
    "not yet",
    "pending",
    "placeholder",
    "this is a placeholder",
    "to be ",
    "to do",
    "wip",
    "work in progress",
];
/// Labels of lines that are about the document, and not about threats.
const ABOUT_ITSELF: [&str; 9] = [
    "author",
    "date",
    "last updated",
    "method",
    "owner",
    "scope",
    "status",
    "title",
    "version",
];

/// Whether the text holds more than headings, empty tables, comments and placeholders such as "TODO".
pub fn has_content(document: &str) -> bool {
    let mut parts = document.split("<!--");
    let first = parts.next().unwrap_or_default();
    let visible: String = [first]
        .into_iter()
        .chain(parts.filter_map(|part| Some(part.split_once("-->")?.1)))
        .collect();

    let lines: Vec<&str> = visible.lines().map(str::trim).collect();
    lines.iter().enumerate().any(|(at, line)| {
        // A line of dashes stands under a heading, or under the head of a table.
        let is_head = lines.get(at + 1).is_some_and(|next| {
            next.contains(['-', '=']) && next.chars().all(|character| "-=|: ".contains(character))
        });
        !is_head && !line.starts_with('#') && says_something(line)
    })
}

fn says_something(line: &str) -> bool {
    let line = line.replace(['*', '_', '`'], "").replace("[ ]", "");
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-+>.) ".contains(c));
    let is_real = |text: &str| {
        let lower = text.trim().to_lowercase();
        addendum::is_answer(&lower)
            && !PROMISES.iter().any(|promise| lower.starts_with(promise))
            && lower != "threat model"
    };
    match line.split_once(':') {
        _ if line.starts_with('|') => line.split('|').filter(|cell| is_real(cell)).count() > 1,
        Some((label, rest)) => {
            is_real(label)
                && is_real(rest)
                && !ABOUT_ITSELF.contains(&label.to_lowercase().as_str())
        }
        None => is_real(line),
    }
}

impl Machine {
    /// Whether one of [`FILES`] has content. One that cannot be read does not count.
    pub fn has_written_threat_model(&self) -> bool {
        FILES
            .iter()
            .filter_map(|name| text::read(&self.project().join(name)))
            .any(|text| has_content(&text))
    }
}
