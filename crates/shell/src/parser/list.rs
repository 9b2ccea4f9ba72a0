//! Lists, `&&` and `||` chains, and pipelines.

use super::{Parsed, Parser};
use crate::{Chain, Connector, List, Pipeline};

const CLOSING_KEYWORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Parser<'_> {
    /// Parses commands up to, and not including, whatever closes the enclosing construct.
    pub(super) fn list(&mut self) -> Parsed<List> {
        let mut list = List::new();
        loop {
            self.skip_lines()?;
            if self.at_list_end() {
                return Ok(list);
            }
            if self.is_zsh() && self.eat(";") {
                continue;
            }

            let mut chain = self.chain()?;
            // `&!` and `&|` are zsh's way to start a job and disown it.
            chain.background = self.eat("&!") || self.eat("&|") || self.eat("&");
            // In zsh's short forms, a brace follows the condition at once.
            if self.is_zsh() && !chain.background && self.at_keyword("{") {
                list.push(chain);
                return Ok(list);
            }

            let separated = chain.background
                || self.peek() == Some(b'\n')
                || self.at_list_end()
                || self.eat(";");
            if !separated {
                return self.fail("the end of the command");
            }
            list.push(chain);
        }
    }

    pub(super) fn non_empty_list(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if list.is_empty() && !self.is_zsh() {
            self.fail("a command")
        } else {
            Ok(list)
        }
    }

    pub(super) fn at_list_end(&self) -> bool {
        match self.peek() {
            None | Some(b')') => true,
            Some(b';') => matches!(self.peek_at(1), Some(b';' | b'&' | b'|')),
            _ if self.is_zsh() && self.at_keyword("end") => true,
            _ => CLOSING_KEYWORDS
                .iter()
                .any(|keyword| self.at_keyword(keyword)),
        }
    }

    pub(super) fn chain(&mut self) -> Parsed<Chain> {
        let mut chain = Chain {
            first: self.pipeline()?,
            rest: Vec::new(),
            background: false,
        };
        loop {
            let connector = if self.eat("&&") {
                Connector::And
            } else if self.eat("||") {
                Connector::Or
            } else {
                return Ok(chain);
            };
            self.skip_lines()?;
            chain.rest.push((connector, self.pipeline()?));
        }
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut pipeline = Pipeline {
            negated: false,
            commands: Vec::with_capacity(1),
        };
        let start = self.at;
        loop {
            if self.eat_keyword("!") {
                pipeline.negated = !pipeline.negated;
            } else if self.eat_keyword("time") {
                self.skip_blanks();
                self.eat_keyword("-p");
            } else if !self.eat_keyword("coproc") {
                break;
            }
            self.skip_blanks();
        }

        if self.at > start && matches!(self.peek(), None | Some(b'\n' | b';')) {
            return Ok(pipeline);
        }

        loop {
            pipeline.commands.push(self.command()?);
            self.skip_blanks();
            if self.rest().starts_with("||") || !(self.eat("|&") || self.eat("|")) {
                return Ok(pipeline);
            }
            self.skip_lines()?;
        }
    }
}
