//! Expressions: variables, strings and the members of values.

use std::path::Path;

use super::tokens::Token;
use super::{Session, cmdlets, variable_key};
use crate::holes::{Source, UNKNOWN, derived, is_known};
use crate::state::Player;
use crate::words::among;

/// What `.name` and `[index]` after a variable mean.
#[derive(Clone, Copy, PartialEq)]
enum Members {
    /// In a bare word that starts with the variable.
    Read,
    /// In a string, or further on in a word.
    AreText,
}

impl Session<'_, '_> {
    /// Prints values with their members and operators, where there is no command.
    pub(super) fn expression(&mut self, tokens: &[Token]) {
        if let Some(at) = tokens.iter().position(is_download)
            && let Some(Token::Group(arguments)) = tokens.get(at + 1)
        {
            self.values(&tokens[..at]);
            return self.download(arguments);
        }

        let words = self
            .operation(tokens)
            .unwrap_or_else(|| self.operand(tokens));

        // Comparing one value gives true or false. Comparing a file's lines gives those that match.
        let is_content =
            |word: &String| matches!(self.tracer.holes.sole(word), Some(Source::Content(_)));
        let is_lines = matches!(tokens, [first @ Token::Group(_), ..] if !is_raw(first))
            && words.first().is_some_and(is_content);
        let hides = |token: &Token| {
            is_one_of(token, ".length .count .contains .startswith .endswith")
                || (!is_lines && is_one_of(token, "-eq -ne -match -like"))
        };
        if tokens.iter().any(hides) {
            return self.tracer.print_unknown();
        }

        for word in words {
            self.tracer.print(&format!("{word}\n"));
        }
    }

    /// The items of values that no operator joins. What a method makes of one is not known.
    pub(super) fn operand(&mut self, tokens: &[Token]) -> Vec<String> {
        if let [list @ .., Token::Word(index)] = tokens
            && matches!(list.first(), Some(Token::Group(_)))
            && let Some(index) = index.strip_prefix('[')
        {
            let items = self.operand(list).join("\n");
            return vec![self.item(&items, index.trim_end_matches(']'))];
        }

        let values: Vec<String> = tokens
            .iter()
            .filter(|token| !is_member(token))
            .flat_map(|token| self.value(token))
            .collect();
        let is_changing_call = |pair: &[Token]| match pair {
            [Token::Word(name), Token::Group(_)] => {
                name.starts_with('.') && !among(&name.to_lowercase(), ".trim .tostring")
            }
            _ => false,
        };

        if tokens.windows(2).any(is_changing_call) {
            vec![derived(&values.concat())]
        } else if tokens.iter().any(|token| is_one_of(token, ".trim")) {
            values.iter().map(|value| value.trim().to_owned()).collect()
        } else {
            values
        }
    }

    /// A web client's `.DownloadString(address)` or `.DownloadFile(address, file)`.
    fn download(&mut self, arguments: &[Token]) {
        let mut words = vec!["irm".to_owned()];
        words.extend(self.values(arguments));
        if words.len() > 2 {
            words.insert(2, "-outfile".to_owned());
        }
        cmdlets::run(self.tracer, &words);
    }

    pub(super) fn values(&mut self, tokens: &[Token]) -> Vec<String> {
        tokens.iter().flat_map(|token| self.value(token)).collect()
    }

    /// The words that a token stands for: one for each item of a list, and none for punctuation or a block.
    pub(super) fn value(&mut self, token: &Token) -> Vec<String> {
        match token {
            Token::Literal(text) => vec![text.clone()],
            Token::Word(text) if text.starts_with('$') => {
                lines(&self.interpolate(text, Members::Read))
            }
            Token::Word(text) if self.is_splat(text) => {
                self.value(&Token::Word(text.replacen('@', "$", 1)))
            }
            Token::Word(text) | Token::Expandable(text) => {
                vec![self.interpolate(text, Members::AreText)]
            }
            Token::Joined(parts) => vec![self.values(parts).concat()],
            Token::Group(inner) => lines(&self.output_of(inner)),
            _ => Vec::new(),
        }
    }

    /// `@name` hands on a variable's items, if there is such a variable.
    fn is_splat(&mut self, word: &str) -> bool {
        let Some(name) = word.strip_prefix('@') else {
            return false;
        };
        self.tracer.variables.get(variable_key(name)).is_some()
    }

    /// `$list[index]`
    fn item(&mut self, list: &str, index: &str) -> String {
        let mut items = lines(list);
        match index.parse::<usize>() {
            _ if !is_known(list) => derived(list),
            Ok(at) if at < items.len() => items.swap_remove(at),
            _ if index == "-1"
                && let Some(last) = items.pop() =>
            {
                last
            }
            _ => self.tracer.one_of(items),
        }
    }

    /// The text with its variables and `$(...)` filled in.
    fn interpolate(&mut self, text: &str, members: Members) -> String {
        let mut result = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            result += before;

            if let Some(open) = after.strip_prefix('(')
                && let Some((inner, after)) = open.split_once(')')
            {
                result += self.subexpression(inner).trim_end();
                rest = after;
                continue;
            }

            let (name, after) = split_name(after.trim_start_matches('{'));
            let value = self.variable_text(name);
            if members == Members::Read
                && let Some(member) = self.member(&value, after)
            {
                return result + &member;
            }
            result += &value;
            rest = after.strip_prefix('}').unwrap_or(after);
        }
        result + rest
    }

    /// What `$(...)` prints. `inner` stops at the first `)`, so the brackets that it opens are closed here.
    fn subexpression(&mut self, inner: &str) -> String {
        let closed = inner.to_owned() + &")".repeat(inner.matches('(').count());
        let (_, output) =
            self.capture(|session| session.deeper(|session| session.evaluate(&closed)));
        output
    }

    fn variable_text(&mut self, name: &str) -> String {
        match name.to_lowercase().as_str() {
            "home" | "env:userprofile" | "env:home" => self.tracer.variable("HOME"),
            "env:temp" | "env:tmp" => "/tmp".to_owned(),
            "pwd" => self.tracer.variable("PWD"),
            "profile" => self.tracer.variable("HOME") + "/.config/powershell/profile.ps1",
            "null" => String::new(),
            "psitem" => self.variable_text("_"),
            "true" | "false" => name.to_lowercase(),
            lower if lower.starts_with("env:") => self.tracer.variable(&name[4..].to_uppercase()),
            _ => match self.tracer.variables.get(variable_key(name)) {
                Some(value) => value.to_string(),
                None => UNKNOWN.to_owned(),
            },
        }
    }

    /// The item or property of `value` that `after` asks for. `None` if it is plain text, or the rest of a path.
    fn member(&mut self, value: &str, after: &str) -> Option<String> {
        if let Some(open) = after.strip_prefix('[') {
            let (index, _) = open.split_once(']')?;
            return Some(table_entry(value, index).unwrap_or_else(|| self.item(value, index)));
        }
        if after.contains(['/', '\\']) {
            return None;
        }

        let property = after.strip_prefix('.')?.to_lowercase();
        if let Some(entry) = table_entry(value, &property) {
            return Some(entry);
        }
        Some(match property.as_str() {
            "name" | "basename" | "extension" | "directoryname"
                if is_known(value) && value.starts_with('/') && !value.contains('\n') =>
            {
                path_part(Path::new(value), &property)
            }
            "length" | "count" | "name" => UNKNOWN.to_owned(),
            "fullname" | "path" => value.to_owned(),
            _ => derived(value),
        })
    }
}

/// One of the properties of a file that its path tells.
fn path_part(path: &Path, property: &str) -> String {
    let (start, part) = match property {
        "basename" => ("", path.file_stem()),
        "extension" => (".", path.extension()),
        "directoryname" => ("", path.parent().map(Path::as_os_str)),
        _ => ("", path.file_name()),
    };
    part.map_or_else(String::new, |part| format!("{start}{}", part.display()))
}

/// What a table holds under this key. It is kept as `-key` and then its values, one to a line.
fn table_entry(table: &str, key: &str) -> Option<String> {
    let is_key = |line: &str| {
        line.strip_prefix('-')
            .is_some_and(|own| own.eq_ignore_ascii_case(key))
    };
    let from_key = table.lines().skip_while(|line| !is_key(line));
    let values: Vec<&str> = from_key
        .skip(1)
        .take_while(|line| !line.starts_with('-'))
        .collect();
    (!values.is_empty()).then(|| values.join("\n"))
}

/// A variable's name, and what follows it.
fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    text.split_at(end.unwrap_or(text.len()))
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

fn is_one_of(token: &Token, list: &str) -> bool {
    matches!(token, Token::Word(word) if among(&word.to_lowercase(), list))
}

fn is_download(token: &Token) -> bool {
    matches!(token, Token::Word(word) if word.to_lowercase().contains(".download"))
}

fn is_member(token: &Token) -> bool {
    matches!(token, Token::Word(word) if word.starts_with('.'))
}

/// Whether a file is read as one string.
fn is_raw(token: &Token) -> bool {
    match token {
        Token::Group(inner) => inner.iter().any(is_raw),
        other => matches!(other, Token::Word(word) if word.eq_ignore_ascii_case("-raw")),
    }
}
