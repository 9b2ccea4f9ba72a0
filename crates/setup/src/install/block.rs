//! A marked block of instructions inside a Markdown file of the user's.

use std::ops::Range;

const BEGIN: &str = "<!-- handhold: begin. `handhold install` replaces this block. -->";
const END: &str = "<!-- handhold: end -->";

fn find(document: &str) -> Option<Range<usize>> {
    let start = document.find(BEGIN)?;
    Some(start..start + document[start..].find(END)? + END.len())
}

pub(crate) fn is_in(document: &str) -> bool {
    find(document).is_some()
}

/// The document with this content in its block, which is added at the end if there is none.
pub(crate) fn with(document: &str, content: &str) -> String {
    let block = format!("{BEGIN}\n{content}{END}");
    match find(document) {
        Some(old) => format!("{}{block}{}", &document[..old.start], &document[old.end..]),
        None if document.is_empty() => block + "\n",
        None => format!("{document}\n{block}\n"),
    }
}

/// The reverse of [`with`].
pub(crate) fn without(document: &str) -> String {
    let Some(old) = find(document) else {
        return document.to_owned();
    };
    let (before, after) = (&document[..old.start], &document[old.end..]);
    let after = after.strip_prefix('\n').unwrap_or(after);
    match before.strip_suffix('\n') {
        // This is the blank line that was put before a block at the end.
        Some(before) if after.is_empty() => before.to_owned(),
        _ => format!("{before}{after}"),
    }
}
