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
    /// `{...}` or `@{...}`.
    Block(Vec<Token>),
    /// `>` and its kin. The next token is the file.
    Redirect {
        append: bool,
        stdout: bool,
    },
    Pipe,
    /// `&&` or `||`.
    Connector,
    /// `;` or the end of a line.
    End,
}

pub enum Error {
    /// A quote, comment or bracket has no partner.
    Unclosed,
    /// Brackets nest deeper than [`shell::MAX_DEPTH`].
    TooDeep,
}

/// Comments, commas and `2>&1` leave no token.
pub fn read(mut text: &str) -> Result<Vec<Token>, Error> {
    until(&mut text, None, 0)
}

/// The tokens up to the closing bracket, or with `None` up to the end of the text.
fn until(text: &mut &str, closer: Option<char>, depth: usize) -> Result<Vec<Token>, Error> {
    if depth > shell::MAX_DEPTH {
        return Err(Error::TooDeep);
    }

    let mut tokens = Vec::new();
    loop {
        skip_blanks(text)?;
        let next = text.chars().next();
        if next == closer {
            eat(text, &[")", "}"]);
            return Ok(tokens);
        }
        let first = match next {
            None | Some(')' | '}') => return Err(Error::Unclosed),
            Some(first) => first,
        };

        let token = token(text, first, depth)?;
        let goes_on =
            token == Token::End && matches!(tokens.last(), Some(Token::Pipe | Token::Connector));
        if !goes_on {
            tokens.push(token);
        }
    }
}

/// Moves past whatever leaves no token.
fn skip_blanks(text: &mut &str) -> Result<(), Error> {
    loop {
        *text = text.trim_start_matches([' ', '\t', '\r', ',']);
        if eat(text, &["<#"]) {
            take_through(text, "#>")?;
        } else if eat(text, &["#"]) {
            *text = &text[text.find('\n').unwrap_or(text.len())..];
        } else if !eat(text, &["`\r\n", "`\n", "2>&1", "*>&1"]) {
            return Ok(());
        }
    }
}

/// `first` is the text's first character.
fn token(text: &mut &str, first: char, depth: usize) -> Result<Token, Error> {
    let stdout = first != '2';
    Ok(if eat(text, &["&&", "||"]) {
        Token::Connector
    } else if eat(text, &[";", "\n"]) {
        Token::End
    } else if eat(text, &["|"]) {
        Token::Pipe
    } else if eat(text, &[">>", "2>>", "*>>"]) {
        Token::Redirect {
            append: true,
            stdout,
        }
    } else if eat(text, &[">", "2>", "*>"]) {
        Token::Redirect {
            append: false,
            stdout,
        }
    } else if eat(text, &["(", "$(", "@("]) {
        group(text, depth + 1)?
    } else if eat(text, &["{", "@{"]) {
        Token::Block(until(text, Some('}'), depth + 1)?)
    } else if eat(text, &["@'"]) {
        Token::Literal(take_through(text, "\n'@")?)
    } else if eat(text, &["@\""]) {
        Token::Expandable(take_through(text, "\n\"@")?)
    } else if eat(text, &["'", "\""]) {
        quoted(text, first)?
    } else {
        argument(text)?
    })
}

/// Moves past the first of these that the text starts with, and says whether there was one.
fn eat(text: &mut &str, starts: &[&str]) -> bool {
    let Some(rest) = starts.iter().find_map(|start| text.strip_prefix(start)) else {
        return false;
    };
    *text = rest;
    true
}

/// What is in parentheses makes one value with the members and calls that are attached to it.
fn group(text: &mut &str, depth: usize) -> Result<Token, Error> {
    let mut parts = vec![Token::Group(until(text, Some(')'), depth)?)];
    while text
        .strip_prefix('.')
        .is_some_and(|name| name.starts_with(char::is_alphabetic))
    {
        parts.push(word(text));
        if eat(text, &["("]) {
            parts.push(Token::Group(until(text, Some(')'), depth)?));
        }
    }

    if text.starts_with('[') {
        parts.push(word(text));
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

/// The text starts after the opening quote.
fn quoted(text: &mut &str, quote: char) -> Result<Token, Error> {
    let mut content = String::new();
    let mut characters = text.chars();
    loop {
        match characters.next().ok_or(Error::Unclosed)? {
            '`' if quote == '"' => {
                content.push(match characters.next().ok_or(Error::Unclosed)? {
                    'n' => '\n',
                    // A look-alike, so that it is not taken for a variable later.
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

/// Takes at least one character, so that reading always moves on.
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
