//! Simple commands: assignments, words and redirections.

use super::word::Context;
use super::{Parsed, Parser, name_length};
use crate::{Assignment, Command, CommandKind, Part, Word, bare_text};

/// Builtins whose `name=value` arguments are parsed as assignments.
const DECLARATIONS: [&str; 5] = ["declare", "export", "local", "readonly", "typeset"];

impl Parser<'_> {
    pub(super) fn simple(&mut self, line: usize) -> Parsed<Command> {
        if self.at_list_end() {
            return self.fail("a command");
        }

        let mut assignments = Vec::new();
        let mut words: Vec<Word> = Vec::new();
        let mut redirects = Vec::new();
        loop {
            self.skip_blanks();
            let declares =
                |word: &Word| bare_text(word).is_some_and(|text| DECLARATIONS.contains(&text));
            if self.at_zsh_closing_brace() {
                break;
            } else if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if words.first().is_none_or(declares) && self.at_assignment() {
                assignments.push(self.assignment()?);
            } else {
                let word = self.word(Context::Plain)?;
                if word.is_empty() {
                    break;
                }
                words.push(word);
            }
        }

        if assignments.is_empty() && words.is_empty() && redirects.is_empty() {
            return self.fail("a command");
        }
        Ok(Command {
            kind: CommandKind::Simple { assignments, words },
            redirects,
            line,
        })
    }

    /// In zsh it needs no semicolon before it.
    fn at_zsh_closing_brace(&self) -> bool {
        self.is_zsh() && self.at_keyword("}")
    }

    fn at_assignment(&self) -> bool {
        const LONGEST_INDEX: usize = 256;
        let length = name_length(self.rest());
        let mut after = &self.rest().as_bytes()[length..];
        if after.first() == Some(&b'[') {
            let mut open = 0;
            let close = after.iter().take(LONGEST_INDEX).position(|byte| {
                open += i32::from(*byte == b'[') - i32::from(*byte == b']');
                open == 0
            });
            after = close.map_or(&[], |close| &after[close + 1..]);
        }
        length > 0 && (after.starts_with(b"=") || after.starts_with(b"+="))
    }

    fn assignment(&mut self) -> Parsed<Assignment> {
        let name = self.take(name_length(self.rest())).to_owned();
        let index = self.index()?;
        let append = self.eat("+");
        self.expect("=")?;
        let value = if self.eat("(") {
            vec![Part::Array(self.words_to_parenthesis()?)]
        } else {
            self.word(Context::Plain)?
        };
        Ok(Assignment {
            name,
            index,
            append,
            value,
        })
    }

    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        let word = self.word(Context::Plain)?;
        if word.is_empty() {
            self.fail("a word")
        } else {
            Ok(word)
        }
    }

    /// The words up to the next operator or newline.
    pub(super) fn words(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            if self.at_zsh_closing_brace() {
                return Ok(words);
            }
            match self.word(Context::Plain)? {
                word if word.is_empty() => return Ok(words),
                word => words.push(word),
            }
        }
    }

    pub(super) fn words_to_parenthesis(&mut self) -> Parsed<Vec<Word>> {
        let mut words = self.words()?;
        while self.peek() == Some(b'\n') {
            self.skip_lines()?;
            words.extend(self.words()?);
        }
        self.expect(")")?;
        Ok(words)
    }
}
