//! PowerShell text to a tree of tokens.

#[derive(Clone, PartialEq)]
pub enum Token {
    Word(String),
    /// In single quotes.
    Literal(String),
    /// In double quotes.
    Expandable(String),
    /// Words and quoted parts with no space between them, as in `--format="%h"`.
    Joined(Vec<Token>),
    /// `(...)`, `$(...)` or `@(...)`.
    Group(Vec<Token>),
    Block(Vec<Token>),
    Redirect {
        append: bool,
        stdout: bool,
    },
    Pipe,
    /// `&&` or `||`.
    Connector,
    End,
}

pub enum Error {
    Unclosed,
    TooDeep,
}

pub fn read(mut text: &str) -> Result<Vec<Token>, Error> {
    until(&mut text, None, 0)
}

fn until(text: &mut &str, closer: Option<char>, depth: usize) -> Result<Vec<Token>, Error> {
    if depth > shell::MAX_DEPTH {
        return Err(Error::TooDeep);
    }
    let mut tokens = Vec::new();
    loop {
        *text = text.trim_start_matches([' ', '\t', '\r', ',']);
        let Some(first) = text.chars().next() else {
            return if closer.is_some() {
                Err(Error::Unclosed)
            } else {
                Ok(tokens)
            };
        };
        let mut eat = |starts: &[&str]| {
            starts
                .iter()
                .find_map(|start| text.strip_prefix(start))
                .map(|rest| *text = rest)
                .is_some()
        };
        let token = if eat(&["`\r\n", "`\n", "2>&1", "*>&1"]) {
            continue;
        } else if eat(&["&&", "||"]) {
            Token::Connector
        } else if eat(&[";", "\n"]) {
            if matches!(tokens.last(), Some(Token::Pipe | Token::Connector)) {
                continue;
            }
            Token::End
        } else if eat(&["|"]) {
            Token::Pipe
        } else if eat(&[">>", "2>>", "*>>"]) {
            Token::Redirect {
                append: true,
                stdout: first != '2',
            }
        } else if eat(&[">", "2>", "*>"]) {
            Token::Redirect {
                append: false,
                stdout: first != '2',
            }
        } else if eat(&["(", "$(", "@("]) {
            group(text, depth + 1)?
        } else if eat(&["{", "@{"]) {
            Token::Block(until(text, Some('}'), depth + 1)?)
        } else if eat(&[")", "}"]) {
            return if closer == Some(first) {
                Ok(tokens)
            } else {
                Err(Error::Unclosed)
            };
        } else if eat(&["<#"]) {
            take_through(text, "#>")?;
            continue;
        } else if eat(&["#"]) {
            *text = &text[text.find('\n').unwrap_or(text.len())..];
            continue;
        } else if eat(&["@'"]) {
            Token::Literal(take_through(text, "\n'@")?)
        } else if eat(&["@\""]) {
            Token::Expandable(take_through(text, "\n\"@")?)
        } else if eat(&["'", "\""]) {
            quoted(text, first)?
        } else {
            argument(text)?
        };
        tokens.push(token);
    }
}

/// What is in parentheses makes one value with the members and calls that are attached to it.
fn group(text: &mut &str, depth: usize) -> Result<Token, Error> {
    let mut parts = vec![Token::Group(until(text, Some(')'), depth)?)];
    while text
        .strip_prefix('.')
        .is_some_and(|name| name.starts_with(char::is_alphabetic))
    {
        parts.push(word(text));
        if let Some(rest) = text.strip_prefix('(') {
            *text = rest;
            parts.push(Token::Group(until(text, Some(')'), depth)?));
        }
    }
    Ok(if parts.len() == 1 {
        parts.remove(0)
    } else {
        Token::Group(parts)
    })
}

fn take_through(text: &mut &str, end: &str) -> Result<String, Error> {
    let (inside, rest) = text.split_once(end).ok_or(Error::Unclosed)?;
    *text = rest;
    Ok(inside.to_owned())
}

fn quoted(text: &mut &str, quote: char) -> Result<Token, Error> {
    let mut content = String::new();
    let mut characters = text.chars();
    loop {
        match characters.next().ok_or(Error::Unclosed)? {
            '`' if quote == '"' => {
                content.push(match characters.next().ok_or(Error::Unclosed)? {
                    'n' => '\n',
                    '$' => '＄',
                    other => other,
                })
            }
            doubled if doubled == quote && characters.as_str().starts_with(quote) => {
                content.extend(characters.next())
            }
            closing if closing == quote => break,
            other => content.push(other),
        }
    }
    *text = characters.as_str();
    Ok(if quote == '"' {
        Token::Expandable(content)
    } else {
        Token::Literal(content)
    })
}

/// A word, with any quoted parts that are attached to it.
fn argument(text: &mut &str) -> Result<Token, Error> {
    let first = word(text);
    // A quote may follow an operator or a variable at once, and then starts a value of its own.
    let stands_alone = |word: &str| {
        word.starts_with(['$', '=', '+'])
            || word
                .strip_prefix('-')
                .is_some_and(|name| name.chars().all(char::is_alphabetic))
    };
    if !text.starts_with(['\'', '"']) || matches!(&first, Token::Word(word) if stands_alone(word)) {
        return Ok(first);
    }

    let mut parts = vec![first];
    while let Some(next) = text
        .chars()
        .next()
        .filter(|next| !next.is_whitespace() && !",;|(){}>".contains(*next))
    {
        if next == '\'' || next == '"' {
            *text = &text[1..];
            parts.push(quoted(text, next)?);
        } else {
            parts.push(word(text));
        }
    }
    Ok(Token::Joined(parts))
}

fn word(text: &mut &str) -> Token {
    let is_variable = text.starts_with('$');
    let ends = |c: char| {
        c.is_whitespace()
            || ",;|()>'\"".contains(c)
            || (is_variable && c == '=')
            || (!text.starts_with("${") && "{}".contains(c))
    };
    let first = text.chars().next().map_or(0, char::len_utf8);
    let length = if text.starts_with('=') {
        1
    } else {
        text[first..].find(ends).map_or(text.len(), |at| first + at)
    };
    let (word, rest) = text.split_at(length);
    *text = rest;
    Token::Word(word.to_owned())
}
