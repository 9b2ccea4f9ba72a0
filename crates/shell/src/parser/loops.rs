//! Loops, in their long forms and zsh's short ones.

use super::{Parsed, Parser, name_length};
use crate::{CommandKind, List, Repeats};

impl Parser<'_> {
    pub(super) fn while_loop(&mut self, repeats: Repeats) -> Parsed<CommandKind> {
        let condition = self.non_empty_list()?;
        let body = if self.is_zsh() && self.eat_keyword("{") {
            self.closed_by("}")?
        } else {
            self.expect_keyword("do")?;
            self.closed_by("done")?
        };
        Ok(CommandKind::While {
            repeats,
            condition,
            body,
        })
    }

    pub(super) fn for_loop(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        if self.at_arithmetic() {
            let header = self.arithmetic()?;
            return Ok(CommandKind::CountedFor {
                header,
                body: self.loop_body()?,
            });
        }

        let names = self.loop_names()?;
        self.skip_lines()?;
        if self.eat("(") {
            let words = Some(self.words_to_parenthesis()?);
            return Ok(CommandKind::For {
                names,
                words,
                body: self.short_loop_body()?,
            });
        }

        let words = if self.eat_keyword("in") {
            Some(self.words()?)
        } else {
            None
        };
        Ok(CommandKind::For {
            names,
            words,
            body: self.loop_body()?,
        })
    }

    pub(super) fn foreach_loop(&mut self) -> Parsed<CommandKind> {
        let names = self.loop_names()?;
        self.expect("(")?;
        let words = Some(self.words_to_parenthesis()?);
        Ok(CommandKind::For {
            names,
            words,
            body: self.closed_by("end")?,
        })
    }

    pub(super) fn repeat_loop(&mut self) -> Parsed<CommandKind> {
        let header = self.required_word()?;
        Ok(CommandKind::CountedFor {
            header,
            body: self.loop_body()?,
        })
    }

    fn loop_names(&mut self) -> Parsed<Vec<String>> {
        let mut names: Vec<String> = Vec::new();
        loop {
            self.skip_blanks();
            let is_keyword = !names.is_empty() && (self.at_keyword("in") || self.at_keyword("do"));
            match name_length(self.rest()) {
                length if length > 0 && !is_keyword => names.push(self.take(length).to_owned()),
                _ => break,
            }
        }

        match names.len() {
            0 => self.fail("a variable name"),
            2.. if !self.is_zsh() && !self.at_keyword("in") => self.fail("in"),
            _ => Ok(names),
        }
    }

    fn loop_body(&mut self) -> Parsed<List> {
        if self.is_zsh() {
            return self.short_loop_body();
        }
        self.enclosed_body()?.map_or_else(|| self.fail("do"), Ok)
    }

    /// A body that may also be one command.
    fn short_loop_body(&mut self) -> Parsed<List> {
        match self.enclosed_body()? {
            Some(body) => Ok(body),
            None => Ok(vec![self.chain()?]),
        }
    }

    /// `None` if neither `do` nor a brace follows.
    fn enclosed_body(&mut self) -> Parsed<Option<List>> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;

        if self.eat_keyword("do") {
            self.closed_by("done").map(Some)
        } else if self.eat_keyword("{") {
            self.closed_by("}").map(Some)
        } else {
            Ok(None)
        }
    }
}
