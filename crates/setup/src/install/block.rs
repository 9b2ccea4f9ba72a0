//! A marked block of instructions inside a Markdown file of the user's.

use std::ops::Range;

const BEGIN: &str = "<!-- handhold: begin. `handhold install` replaces this block. -->";
const END: &str = "<!-- handhold: end -->";

fn find(document: &str) -> Option<Range<usize>> {
    let start = document.find(BEGIN)?;
    Some(start..start + document[start..].find(END)? + END.len())
}

pub fn is_in(document: &str) -> bool {
    find(document).is_some()
}

pub fn with(document: &str, content: &str) -> String {
    let block = format!("{BEGIN}\n{content}{END}");
    match find(document) {
        Some(old) => format!("{}{block}{}", &document[..old.start], &document[old.end..]),
        None if document.is_empty() => block + "\n",
        None => format!("{document}\n{block}\n"),
    }
}

pub fn without(document: &str) -> String {
    let Some(old) = find(document) else {
        return document.to_owned();
    };
    let (before, after) = (&document[..old.start], &document[old.end..]);
    let after = after.strip_prefix('\n').unwrap_or(after);
    format!(
        "{}{after}",
        before
            .strip_suffix('\n')
            .filter(|_| after.is_empty())
            .unwrap_or(before)
    )
}
