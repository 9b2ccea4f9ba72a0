//! A single-pass recursive-descent parser. This file holds the cursor; the grammar is in the others.

mod compound;
mod list;
mod loops;
mod parameter;
mod redirect;
mod simple;
mod word;

use std::ops::Range;

use crate::List;
use redirect::PendingHeredoc;

/// How deep commands, quotes and substitutions may nest.
pub const MAX_DEPTH: usize = 100;

/// Whose grammar a text is read by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// Also accepts the commonest of zsh's own forms, where bash would refuse the text.
    Bash,
    /// With its default options.
    Zsh,
}

/// Why there is no tree.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseError {
    /// The first mistake.
    #[error("line {line}: expected {expected}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// In words, or the token itself.
        expected: &'static str,
    },
    /// The text passes [`MAX_DEPTH`].
    #[error("more than {MAX_DEPTH} levels of nesting")]
    TooDeep,
}

type Parsed<T> = Result<T, ParseError>;

/// Parses a whole script or command line, in time linear in its length.
pub fn parse(text: &str, dialect: Dialect) -> Parsed<List> {
    Parser::new(text, dialect).script()
}

/// The text without its here-document bodies, which usually hold the content of a file.
pub fn without_heredocs(text: &str) -> String {
    let Some(first) = text.find("<<") else {
        return text.to_owned();
    };

    let mut parser = Parser::new(text, Dialect::Bash);
    if parser.script().is_err() {
        let line_end = text[first..]
            .find('\n')
            .map_or(text.len(), |length| first + length);
        return text[..line_end].to_owned();
    }

    let mut kept = String::new();
    let mut from = 0;
    for body in parser.heredoc_bodies {
        kept.push_str(&text[from..body.start]);
        kept.push_str("…\n");
        from = body.end;
    }
    kept + &text[from..]
}

/// Whether the text is a valid variable name.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

fn name_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|b| b.is_ascii_alphanumeric() || *b == b'_')
        .count()
}

fn ends_word(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')'
    )
}

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    depth: usize,
    /// Lines are counted up to `counted_to`, so that asking for one never rescans.
    line: usize,
    counted_to: usize,
    heredocs: Vec<PendingHeredoc>,
    heredoc_bodies: Vec<Range<usize>>,
    open_substitutions: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            at: 0,
            depth: 0,
            line: 1,
            counted_to: 0,
            heredocs: Vec::new(),
            heredoc_bodies: Vec::new(),
            open_substitutions: 0,
        }
    }

    /// A parser for text that was cut out of this one's, and that starts on this line.
    fn for_part<'b>(&self, text: &'b str, line: usize) -> Parser<'b> {
        Parser {
            line,
            depth: self.depth,
            ..Parser::new(text, self.dialect)
        }
    }

    fn is_zsh(&self) -> bool {
        self.dialect == Dialect::Zsh
    }

    fn script(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if self.peek().is_some() {
            return self.fail("a command");
        }
        Ok(list)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn peek_at(&self, offset: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + offset).copied()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            self.fail(token)
        }
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        self.rest().starts_with(keyword) && self.peek_at(keyword.len()).is_none_or(ends_word)
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(keyword)
    }

    fn expect_keyword(&mut self, keyword: &'static str) -> Parsed<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            self.fail(keyword)
        }
    }

    /// Skips spaces, line continuations and a comment, but no newline.
    fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\\') if self.peek_at(1) == Some(b'\n') => self.at += 2,
                Some(b'#') => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.heredoc_bodies()?;
            self.skip_blanks();
        }
        Ok(())
    }

    fn line(&mut self) -> usize {
        let uncounted = self
            .text
            .as_bytes()
            .get(self.counted_to..self.at)
            .unwrap_or_default();
        self.line += uncounted.iter().filter(|byte| **byte == b'\n').count();
        self.counted_to = self.counted_to.max(self.at);
        self.line
    }

    fn fail<T>(&mut self, expected: &'static str) -> Parsed<T> {
        Err(ParseError::Syntax {
            line: self.line(),
            expected,
        })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
