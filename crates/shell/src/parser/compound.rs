//! Compound commands: groups, conditionals, loops, functions and tests.

use std::rc::Rc;

use super::word::Context;
use super::{Parsed, Parser, ends_word, name_length};
use crate::{CaseArm, Command, CommandKind, List, Part, Word};

type Rule<'a> = fn(&mut Parser<'a>) -> Parsed<CommandKind>;

impl<'a> Parser<'a> {
    pub(super) fn command(&mut self) -> Parsed<Command> {
        let line = self.line();
        let Some(rule) = self.compound_rule() else {
            return self.simple(line);
        };
        let kind = self.nested(rule)?;
        let mut redirects = Vec::new();
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
            self.skip_blanks();
        }
        Ok(Command {
            kind,
            redirects,
            line,
        })
    }

    /// Consumes the word that opens a compound command, and picks the rule for the rest of it.
    fn compound_rule(&mut self) -> Option<Rule<'a>> {
        if self.at_arithmetic() {
            return Some(|parser| Ok(CommandKind::Arithmetic(parser.arithmetic()?)));
        }
        // zsh runs a function with no name at once.
        if self.eat("() {") {
            return Some(|parser| Ok(CommandKind::Group(parser.closed_by("}")?)));
        }
        if self.eat("(") {
            return Some(Self::subshell);
        }
        let rules: [(&str, Rule<'a>); 9] = [
            ("{", |parser| Ok(CommandKind::Group(parser.closed_by("}")?))),
            ("if", Self::conditional),
            ("while", |parser| parser.while_loop(false)),
            ("until", |parser| parser.while_loop(true)),
            ("for", Self::for_loop),
            ("select", Self::for_loop),
            ("case", Self::case),
            ("[[", Self::test),
            ("function", Self::function),
        ];
        let keyword_rule = rules
            .into_iter()
            .find(|(keyword, _)| self.eat_keyword(keyword));
        keyword_rule
            .map(|(_, rule)| rule)
            .or_else(|| self.at_function().then_some(Self::function))
    }

    fn closed_by(&mut self, keyword: &'static str) -> Parsed<List> {
        let list = self.non_empty_list()?;
        self.expect_keyword(keyword)?;
        Ok(list)
    }

    fn subshell(&mut self) -> Parsed<CommandKind> {
        let body = self.non_empty_list()?;
        self.expect(")")?;
        Ok(CommandKind::Subshell(body))
    }

    fn conditional(&mut self) -> Parsed<CommandKind> {
        let mut branches = vec![(self.closed_by("then")?, self.non_empty_list()?)];
        while self.eat_keyword("elif") {
            branches.push((self.closed_by("then")?, self.non_empty_list()?));
        }
        let otherwise = if self.eat_keyword("else") {
            self.non_empty_list()?
        } else {
            List::new()
        };
        self.expect_keyword("fi")?;
        Ok(CommandKind::If {
            branches,
            otherwise,
        })
    }

    fn while_loop(&mut self, until: bool) -> Parsed<CommandKind> {
        Ok(CommandKind::While {
            until,
            condition: self.closed_by("do")?,
            body: self.closed_by("done")?,
        })
    }

    fn for_loop(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        if self.at_arithmetic() {
            return Ok(CommandKind::CountedFor {
                header: self.arithmetic()?,
                body: self.loop_body(false)?,
            });
        }
        let name = self.take(name_length(self.rest())).to_owned();
        if name.is_empty() {
            return self.fail("a variable name");
        }
        self.skip_blanks();
        // zsh takes several names. The later ones stay unknown.
        while name_length(self.rest()) > 0 && !self.at_keyword("in") && !self.at_keyword("do") {
            self.take(name_length(self.rest()));
            self.skip_blanks();
            if !self
                .rest()
                .split(['\n', ';'])
                .next()
                .is_some_and(|rest| rest.starts_with("in ") || rest.contains(" in "))
            {
                return self.fail("in");
            }
        }
        self.skip_lines()?;
        let zsh_form = self.eat("(");
        let words = if zsh_form {
            Some(self.words_to_parenthesis()?)
        } else if self.eat_keyword("in") {
            Some(self.words()?)
        } else {
            None
        };
        Ok(CommandKind::For {
            name,
            words,
            body: self.loop_body(zsh_form)?,
        })
    }

    fn loop_body(&mut self, may_be_one_command: bool) -> Parsed<List> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.eat_keyword("do") {
            self.closed_by("done")
        } else if self.eat_keyword("{") {
            self.closed_by("}")
        } else if may_be_one_command {
            Ok(vec![self.chain()?])
        } else {
            self.fail("do")
        }
    }

    fn case(&mut self) -> Parsed<CommandKind> {
        let subject = self.required_word()?;
        self.skip_lines()?;
        self.expect_keyword("in")?;
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(CommandKind::Case { subject, arms });
            }
            self.eat("(");
            let mut patterns = vec![self.required_word()?];
            self.skip_blanks();
            while self.eat("|") {
                patterns.push(self.required_word()?);
                self.skip_blanks();
            }
            self.expect(")")?;
            let body = self.list()?;
            let falls_through = self.eat(";;&") || self.eat(";&");
            if !(falls_through || self.eat(";;") || self.at_keyword("esac")) {
                return self.fail(";;");
            }
            arms.push(CaseArm {
                patterns,
                body,
                falls_through,
            });
        }
    }

    fn test(&mut self) -> Parsed<CommandKind> {
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(CommandKind::Test(words));
            }
            let after_match_operator =
                words.last().and_then(|word| crate::bare_text(word)) == Some("=~");
            let word = self.word(if after_match_operator {
                Context::Regex
            } else {
                Context::Plain
            })?;
            if !word.is_empty() {
                words.push(word);
            } else if let Some(operator) = ["&&", "||", "(", ")", "<", ">"]
                .into_iter()
                .find(|o| self.eat(o))
            {
                words.push(vec![Part::Bare(operator.to_owned())]);
            } else {
                return self.fail("]]");
            }
        }
    }

    fn function_name_length(&self) -> usize {
        self.rest()
            .bytes()
            .take_while(|byte| !ends_word(*byte) && !b"'\"`$\\=".contains(byte))
            .count()
    }

    fn at_function(&self) -> bool {
        let length = self.function_name_length();
        let after_name = self.rest()[length..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix('(');
        length > 0
            && after_name.is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with(')'))
    }

    fn function(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        let has_parentheses = self.at_function();
        let name = self.take(self.function_name_length()).to_owned();
        if has_parentheses {
            self.at += self.rest().find(')').map_or(0, |length| length + 1);
        }
        self.skip_lines()?;
        Ok(CommandKind::Function {
            name,
            body: Rc::new(self.command()?),
        })
    }
}
