//! Compound commands: groups, conditionals, functions and tests.

use std::rc::Rc;

use super::word::Context;
use super::{Parsed, Parser, ends_word};
use crate::{CaseArm, Command, CommandKind, Dialect, List, Part, Repeats, Word};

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
        if self.rest().starts_with("() {") || (self.is_zsh() && self.rest().starts_with("()")) {
            self.eat("()");
            return Some(Self::anonymous_function);
        }
        if self.eat("(") {
            return Some(Self::subshell);
        }

        let common: [(&str, Rule<'a>); 9] = [
            ("{", Self::group),
            ("if", Self::conditional),
            ("while", |parser| parser.while_loop(Repeats::OnSuccess)),
            ("until", |parser| parser.while_loop(Repeats::OnFailure)),
            ("for", Self::for_loop),
            ("select", Self::for_loop),
            ("case", Self::case),
            ("[[", Self::test),
            ("function", Self::function),
        ];
        let of_zsh: &[(&str, Rule<'a>)] = match self.dialect {
            Dialect::Bash => &[],
            Dialect::Zsh => &[
                ("foreach", Self::foreach_loop),
                ("repeat", Self::repeat_loop),
            ],
        };
        match common
            .iter()
            .chain(of_zsh)
            .find(|(keyword, _)| self.eat_keyword(keyword))
        {
            Some((_, rule)) => Some(*rule),
            None => self.at_function().then_some(Self::function),
        }
    }

    fn group(&mut self) -> Parsed<CommandKind> {
        let body = self.closed_by("}")?;
        self.skip_blanks();
        if !(self.is_zsh() && self.eat_keyword("always")) {
            return Ok(CommandKind::Group(body));
        }

        self.skip_lines()?;
        self.expect_keyword("{")?;
        Ok(CommandKind::Always {
            body,
            cleanup: self.closed_by("}")?,
        })
    }

    pub(super) fn closed_by(&mut self, keyword: &'static str) -> Parsed<List> {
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
        let mut branches = Vec::new();
        let mut has_braces;
        loop {
            let condition = self.non_empty_list()?;
            has_braces = self.is_zsh() && self.eat_keyword("{");
            let body = if has_braces {
                self.closed_by("}")?
            } else {
                self.expect_keyword("then")?;
                self.non_empty_list()?
            };
            branches.push((condition, body));

            self.skip_blanks();
            if !self.eat_keyword("elif") {
                break;
            }
        }

        let has_else = self.eat_keyword("else");
        self.skip_blanks();
        let otherwise = match (has_else, has_braces) {
            (true, true) if self.eat_keyword("{") => self.closed_by("}")?,
            (true, _) => self.closed_by("fi")?,
            (false, true) => List::new(),
            (false, false) => self.expect_keyword("fi").map(|()| List::new())?,
        };
        Ok(CommandKind::If {
            branches,
            otherwise,
        })
    }

    fn case(&mut self) -> Parsed<CommandKind> {
        let subject = self.required_word()?;
        self.skip_lines()?;
        let end = if self.is_zsh() && self.eat_keyword("{") {
            "}"
        } else {
            self.expect_keyword("in").map(|()| "esac")?
        };

        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword(end) {
                return Ok(CommandKind::Case { subject, arms });
            }

            self.eat("(");
            let mut patterns = vec![self.case_pattern()?];
            self.skip_blanks();
            while self.eat("|") {
                patterns.push(self.case_pattern()?);
                self.skip_blanks();
            }
            self.expect(")")?;

            let body = self.list()?;
            let falls_through =
                self.eat(";;&") || self.eat(";&") || (self.is_zsh() && self.eat(";|"));
            if !(falls_through || self.eat(";;") || self.at_keyword(end)) {
                return self.fail(";;");
            }
            arms.push(CaseArm {
                patterns,
                body,
                falls_through,
            });
        }
    }

    /// In zsh it may be empty, or start with a group.
    fn case_pattern(&mut self) -> Parsed<Word> {
        if !self.is_zsh() {
            return self.required_word();
        }
        self.skip_blanks();
        self.word(Context::Pattern)
    }

    fn test(&mut self) -> Parsed<CommandKind> {
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(CommandKind::Test(words));
            }
            let context = match words.last().and_then(|word| crate::bare_text(word)) {
                Some("=~") => Context::Regex,
                Some("=" | "==" | "!=") if self.is_zsh() => Context::Pattern,
                _ => Context::Plain,
            };
            let word = self.word(context)?;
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
        if self.is_zsh() && self.at_keyword("{") {
            return self.anonymous_function();
        }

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

    fn anonymous_function(&mut self) -> Parsed<CommandKind> {
        self.skip_lines()?;
        let body = Rc::new(self.command()?);
        Ok(CommandKind::Anonymous {
            body,
            arguments: self.words()?,
        })
    }
}
