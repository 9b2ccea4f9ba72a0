//! Backslash escapes, as `$'...'`, `printf` and `echo -e` read them.

/// Replaces C-style escapes. One that means nothing keeps its backslash.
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
        Some((char::from_u32(code)?, skip + digits))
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
