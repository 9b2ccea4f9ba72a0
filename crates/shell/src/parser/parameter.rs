//! `$name` and `${...}`.

use super::word::Context;
use super::{Parsed, Parser, name_length};
use crate::{Parameter, Part};

/// Longest first.
const PARAMETER_OPERATORS: [&str; 20] = [
    ":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^",
    ",", ":", "@",
];

/// The letters after a colon that zsh takes for a modifier, even outside braces.
const MODIFIERS: [char; 9] = ['a', 'A', 'e', 'h', 'l', 'P', 'r', 't', 'u'];

/// Whether a parameter stands in braces, where `${12}` is one name and `$12` is not.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Short,
    Braced,
}

impl Parser<'_> {
    /// What follows a `$` with no brace. `None` if that is no parameter, so that the `$` is text.
    pub(super) fn short_parameter(&mut self) -> Parsed<Option<Parameter>> {
        let mut parameter = Parameter::default();
        let after_signs = self.rest().trim_start_matches(['=', '~', '^', '#', '+']);
        if self.is_zsh() && name_length(after_signs) > 0 {
            self.signs(&mut parameter);
        }

        parameter.name = self.parameter_name(Form::Short);
        if parameter.name.is_empty() {
            return Ok(None);
        }
        if self.is_zsh() {
            self.short_suffixes(&mut parameter)?;
        }
        Ok(Some(parameter))
    }

    /// zsh's `$list[2]` and `$file:t:r`.
    fn short_suffixes(&mut self, parameter: &mut Parameter) -> Parsed<()> {
        if !parameter.name.starts_with(|c: char| c.is_ascii_digit()) {
            parameter.index = self.index()?;
        }

        let start = self.at;
        while self
            .rest()
            .strip_prefix(':')
            .is_some_and(|after| after.starts_with(MODIFIERS))
        {
            self.at += 2;
        }
        if self.at > start {
            parameter.operator = ":";
            parameter.operand = vec![Part::Bare(self.text[start + 1..self.at].to_owned())];
        }
        Ok(())
    }

    pub(super) fn braced_parameter(&mut self, context: Context) -> Parsed<Parameter> {
        self.at += 1;
        let mut parameter = Parameter::default();
        if self.eat("(") {
            parameter.flags = self.bracketed(b'(', ")")?;
        }
        self.signs(&mut parameter);

        parameter.name = self.parameter_name(Form::Braced);
        if parameter.name.is_empty() {
            match self.peek() {
                Some(b'$') => self.dollar(&mut parameter.inner, context)?,
                Some(b'"') if self.is_zsh() => parameter.inner.push(self.double_quoted()?),
                _ => {}
            }
        }
        parameter.index = self.index()?;

        parameter.operator = PARAMETER_OPERATORS
            .into_iter()
            .find(|operator| self.eat(operator))
            .unwrap_or("");
        // A pattern keeps its wildcards even when the whole expansion is quoted.
        let is_pattern = parameter.operator.starts_with(['#', '%', '/'])
            || (self.is_zsh() && parameter.operator == ":" && self.peek() == Some(b'#'));
        parameter.operand = self.word(Context::Operand {
            in_quotes: context.in_quotes() && !is_pattern,
        })?;
        self.expect("}")?;
        Ok(parameter)
    }

    /// The signs before a name.
    fn signs(&mut self, parameter: &mut Parameter) {
        while self.is_zsh() && self.rest().starts_with(['=', '~', '^']) {
            parameter.flags.push(Part::Bare(self.take(1).to_owned()));
        }

        let prefixes: &[char] = if self.is_zsh() {
            &['#', '+']
        } else {
            &['#', '!']
        };
        if self.rest().starts_with(prefixes) && self.peek_at(1) != Some(b'}') {
            parameter.prefix = self.take(1).chars().next();
        }
    }

    fn parameter_name(&mut self, form: Form) -> String {
        let length = match self.peek() {
            Some(b'0'..=b'9') if form == Form::Short && !self.is_zsh() => 1,
            Some(b'0'..=b'9') => self.rest().bytes().take_while(u8::is_ascii_digit).count(),
            Some(b'$') if form == Form::Braced && matches!(self.peek_at(1), Some(b'(' | b'{')) => 0,
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            _ => name_length(self.rest()),
        };
        self.take(length).to_owned()
    }
}
