//! Expressions: variables, strings and the members of values.

use super::tokens::Token;
use super::{Session, cmdlets, variable_key};
use crate::args::among;
use crate::holes::{Source, UNKNOWN, derived, is_known};
use crate::state::Player;

impl Session<'_, '_> {
    /// Values with their members and operators, and no command.
    pub(super) fn expression(&mut self, tokens: &[Token]) {
        let is_one_of = |token: &Token, list: &str| matches!(token, Token::Word(word) if among(&word.to_lowercase(), list));
        let is_download = |token: &Token| matches!(token, Token::Word(word) if word.to_lowercase().contains(".download"));
        if let Some(at) = tokens.iter().position(is_download)
            && let Some(Token::Group(arguments)) = tokens.get(at + 1)
        {
            self.values(&tokens[..at]);
            let mut words = [vec!["irm".to_owned()], self.values(arguments)].concat();
            if words.len() > 2 {
                words.insert(2, "-outfile".to_owned());
            }
            return cmdlets::run(self.tracer, &words);
        }
        let is_member =
            |token: &&Token| matches!(token, Token::Word(word) if word.starts_with('.'));
        let words: Vec<String> = tokens
            .iter()
            .filter(|token| !is_member(token))
            .flat_map(|token| self.value(token))
            .collect();
        // Comparing one value gives true or false. Comparing a file's lines gives those that match.
        let is_lines = matches!(tokens, [first @ Token::Group(_), ..] if !is_raw(first))
            && words.first().is_some_and(|first| {
                matches!(self.tracer.holes.sole(first), Some(Source::Content(_)))
            });
        let hides = |token: &Token| {
            is_one_of(token, ".length .count .contains .startswith .endswith")
                || (!is_lines && is_one_of(token, "-eq -ne -match -like"))
        };
        if tokens.iter().any(hides) {
            self.tracer.print_unknown();
        } else {
            for word in words {
                self.tracer.print(&format!("{word}\n"));
            }
        }
    }

    pub(super) fn values(&mut self, tokens: &[Token]) -> Vec<String> {
        tokens.iter().flat_map(|token| self.value(token)).collect()
    }

    pub(super) fn value(&mut self, token: &Token) -> Vec<String> {
        match token {
            Token::Literal(text) => vec![text.clone()],
            Token::Word(text) if text.starts_with('$') => self
                .interpolate(text, true)
                .lines()
                .map(str::to_owned)
                .collect(),
            Token::Word(text)
                if text.starts_with('@')
                    && self
                        .tracer
                        .variables
                        .get(variable_key(&text[1..]))
                        .is_some() =>
            {
                self.value(&Token::Word(text.replacen('@', "$", 1)))
            }
            Token::Word(text) | Token::Expandable(text) => vec![self.interpolate(text, false)],
            Token::Joined(parts) => vec![self.values(parts).concat()],
            Token::Group(inner) => self.output_of(inner).lines().map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    /// `$list[index]`
    fn item(&mut self, list: &str, index: &str) -> String {
        let mut items: Vec<String> = list.lines().map(str::to_owned).collect();
        match index.parse::<usize>() {
            _ if !is_known(list) => derived(list),
            Ok(at) if at < items.len() => items.swap_remove(at),
            _ => self.tracer.one_of(items),
        }
    }

    /// Only a variable that starts a bare word has properties.
    pub(super) fn interpolate(&mut self, text: &str, has_properties: bool) -> String {
        let (mut result, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            result += before;
            if let Some((inner, after)) = after
                .strip_prefix('(')
                .and_then(|open| open.split_once(')'))
            {
                let inner = inner.to_owned() + &")".repeat(inner.matches('(').count());
                result += self
                    .capture(|session| session.deeper(|session| session.evaluate(&inner)))
                    .1
                    .trim_end();
                rest = after;
                continue;
            }
            let after = after.trim_start_matches('{');
            let (name, after) = after.split_at(
                after
                    .find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')
                    .unwrap_or(after.len()),
            );
            let value = match name.to_lowercase().as_str() {
                "home" | "env:userprofile" | "env:home" => self.tracer.variable("HOME"),
                "env:temp" | "env:tmp" => "/tmp".to_owned(),
                "pwd" => self.tracer.variable("PWD"),
                "profile" => self.tracer.variable("HOME") + "/.config/powershell/profile.ps1",
                "null" => String::new(),
                "psitem" => self.interpolate("$_", false),
                "true" | "false" => name.to_lowercase(),
                lower if lower.starts_with("env:") => {
                    self.tracer.variable(&name[4..].to_uppercase())
                }
                _ => self
                    .tracer
                    .variables
                    .get(variable_key(name))
                    .map_or_else(|| UNKNOWN.to_owned(), |value| value.to_string()),
            };
            if let Some((index, _)) = after
                .strip_prefix('[')
                .and_then(|open| open.split_once(']'))
                .filter(|_| has_properties)
            {
                return result + &self.item(&value, index);
            }

            let property = after
                .strip_prefix('.')
                .filter(|_| has_properties && !after.contains(['/', '\\']))
                .map(str::to_lowercase);
            match property.as_deref() {
                Some("length" | "count" | "name") => return result + UNKNOWN,
                Some("fullname" | "path") => return result + &value,
                Some(_) => return result + &derived(&value),
                None => result += &value,
            }
            rest = after.strip_prefix('}').unwrap_or(after);
        }
        result + rest
    }
}

/// Whether a file is read as one string.
fn is_raw(token: &Token) -> bool {
    match token {
        Token::Group(inner) => inner.iter().any(is_raw),
        other => matches!(other, Token::Word(word) if word.eq_ignore_ascii_case("-raw")),
    }
}
