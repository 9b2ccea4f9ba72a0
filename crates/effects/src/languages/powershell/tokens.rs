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
        let string = quoted(text, first)?;
        with_members(vec![string], text, depth + 1)?
    } else {
        let argument = argument(text)?;
        with_method_calls(argument, text, depth + 1)?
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

fn group(text: &mut &str, depth: usize) -> Result<Token, Error> {
    let inner = Token::Group(until(text, Some(')'), depth)?);
    with_members(vec![inner], text, depth)
}

/// A variable's word ends in the name of a method if its arguments follow at once.
fn with_method_calls(token: Token, text: &mut &str, depth: usize) -> Result<Token, Error> {
    if let Token::Word(word) = &token
        && word.starts_with('$')
        && let Some(dot) = word.rfind('.')
        && let Some(arguments) = attached_arguments(text, word, depth)?
    {
        let (value, method) = word.split_at(dot);
        return with_members(
            vec![
                Token::Word(value.to_owned()),
                Token::Word(method.to_owned()),
                arguments,
            ],
            text,
            depth,
        );
    }
    Ok(token)
}

/// A value makes one token with the members, calls and indexes that are attached to it.
fn with_members(mut parts: Vec<Token>, text: &mut &str, depth: usize) -> Result<Token, Error> {
    loop {
        let length = match text.as_bytes() {
            [b'.', first, ..] if first.is_ascii_alphabetic() => {
                1 + text
                    .bytes()
                    .skip(1)
                    .take_while(u8::is_ascii_alphanumeric)
                    .count()
            }
            [b'[', ..] => text.find(']').ok_or(Error::Unclosed)? + 1,
            _ => break,
        };
        let (name, rest) = text.split_at(length);
        *text = rest;
        parts.push(Token::Word(name.to_owned()));
        parts.extend(attached_arguments(text, name, depth)?);
    }

    Ok(if parts.len() == 1 {
        parts.remove(0)
    } else {
        Token::Group(parts)
    })
}

/// The arguments that follow a method's name at once. Two methods also take a block with no brackets.
fn attached_arguments(text: &mut &str, name: &str, depth: usize) -> Result<Option<Token>, Error> {
    let takes_block = [".foreach", ".where"]
        .iter()
        .any(|own| name.to_lowercase().ends_with(own));
    Ok(if eat(text, &["("]) {
        Some(Token::Group(until(text, Some(')'), depth)?))
    } else if takes_block && eat(text, &["{"]) {
        Some(Token::Group(vec![Token::Block(until(
            text,
            Some('}'),
            depth,
        )?)]))
    } else {
        None
    })
}

/// How far it is to the `)` that closes a bracket which is open where the text starts.
pub fn closing_bracket(text: &str) -> Option<usize> {
    let (mut open, mut quote) = (1, None);
    text.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(own), _) if own == byte => quote = None,
            (None, b'(') => open += 1,
            (None, b')') => open -= 1,
            _ => {}
        }
        open == 0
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
            // Code inside a string may have quotes of its own.
            '$' if quote == '"'
                && let Some(code) = characters.as_str().strip_prefix('(') =>
            {
                let (code, rest) = code.split_at(closing_bracket(code).ok_or(Error::Unclosed)?);
                content += &format!("$({code}");
                characters = rest.chars();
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
    if let Some(member) = quoted_key(&first, text) {
        return Ok(member);
    }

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

/// `$table['key']`, as the word `$table.key`.
fn quoted_key(first: &Token, text: &mut &str) -> Option<Token> {
    let Token::Word(start) = first else {
        return None;
    };
    let table = start.strip_suffix('[').filter(|_| start.starts_with('$'))?;
    let (key, rest) = text.strip_prefix(['\'', '"'])?.split_once(['\'', '"'])?;
    *text = rest.strip_prefix(']').filter(|_| shell::is_name(key))?;
    Some(Token::Word(format!("{table}.{key}")))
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
