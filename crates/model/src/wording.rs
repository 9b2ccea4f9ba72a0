//! Fits text into messages.

/// The text with everything that could drive or reorder a terminal spelled out. Newlines and tabs stay.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                safe.extend(character.escape_unicode())
            }
            _ if character.is_control() => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe
}

/// The first `most` bytes or fewer, with an ellipsis if anything was cut.
pub fn shorten(text: &str, most: usize) -> String {
    if text.len() <= most {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(most)])
    }
}

/// The last `most` bytes or fewer.
pub fn tail(text: &str, most: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(most))..]
}

/// "a", "a and b", or "a and 2 more files".
pub fn name_some(names: impl ExactSizeIterator<Item = String>, plural: &str) -> String {
    let count = names.len();
    let first: Vec<String> = names.take(2).collect();
    if count <= 2 {
        first.join(" and ")
    } else {
        format!("{} and {} more {plural}", first[0], count - 1)
    }
}
