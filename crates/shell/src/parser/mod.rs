//! A single-pass recursive-descent parser. This file holds the cursor; the grammar is in the others.

mod compound;
mod list;
mod redirect;
mod simple;
mod word;

use std::ops::Range;

use crate::List;
use redirect::PendingHeredoc;

/// How deep commands, quotes and substitutions may nest.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ParseError {
    #[error("line {line}: expected {expected}")]
    Syntax { line: usize, expected: &'static str },
    #[error("more than {MAX_DEPTH} levels of nesting")]
    TooDeep,
}

type Parsed<T> = Result<T, ParseError>;

/// Parses a whole script or command line.
pub fn parse(text: &str) -> Parsed<List> {
    Parser::new(text, 1, 0).script()
}

/// The text without its here-document bodies, which usually hold the content of a file.
pub fn without_heredocs(text: &str) -> String {
    let Some(first) = text.find("<<") else {
        return text.to_owned();
    };
    let mut parser = Parser::new(text, 1, 0);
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
    fn new(text: &'a str, line: usize, depth: usize) -> Self {
        let (heredocs, heredoc_bodies) = (Vec::new(), Vec::new());
        Self {
            text,
            at: 0,
            depth,
            line,
            counted_to: 0,
            heredocs,
            heredoc_bodies,
            open_substitutions: 0,
        }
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
