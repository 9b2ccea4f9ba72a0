//! Backslash escapes, as `$'...'`, `printf` and `echo -e` read them.

use std::ops::Range;

/// Unicode's planes 4 to 13. No text uses them, so a caller may mark unknown parts with their characters.
pub const UNASSIGNED: Range<u32> = 0x40000..0xE0000;

/// Replaces C-style escapes. One that means nothing, or is in [`UNASSIGNED`], keeps its backslash.
pub fn unescape(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once('\\') {
        plain.push_str(before);
        let (character, length) = escape(after).unwrap_or(('\\', 0));
        plain.push(character);
        text = &after[length..];
    }
    plain + text
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let number = |skip: usize, radix: u32, most: usize| {
        let digits = text[skip..]
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix))
            .count();
        let code = u32::from_str_radix(&text[skip..skip + digits], radix).ok()?;
        let is_assigned = !UNASSIGNED.contains(&code);
        Some((char::from_u32(code).filter(|_| is_assigned)?, skip + digits))
    };
    let character = match text.chars().next()? {
        'x' => return number(1, 16, 2),
        'u' => return number(1, 16, 4),
        'U' => return number(1, 16, 8),
        '0'..='7' => return number(0, 8, 3),
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        same @ ('\\' | '\'' | '"' | '?') => same,
        _ => return None,
    };
    Some((character, 1))
}
