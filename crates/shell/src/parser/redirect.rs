//! Redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::word::Context;
use super::{Parsed, Parser};
use crate::{Part, Redirect, RedirectKind, Word};

/// Longest first. `>!` is zsh's `>|`.
const OPERATORS: [&str; 13] = [
    "&>>", "<<<", "<<-", "&>", "<<", "<&", "<>", ">>", ">&", ">|", ">! ", "<", ">",
];

pub(super) struct PendingHeredoc {
    delimiter: String,
    quoted: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let after = &self.rest()[digits..];
        if !after.starts_with(['<', '>', '&'])
            || after.starts_with("<(")
            || after.starts_with(">(")
            || self.number_range_length() > 0
        {
            return Ok(None);
        }
        let operator = OPERATORS
            .into_iter()
            .find(|operator| after.starts_with(operator));
        let Some(operator) = operator.filter(|operator| digits == 0 || !operator.starts_with('&'))
        else {
            return Ok(None);
        };

        let descriptor = self.take(digits).parse().ok();
        self.at += operator.len();
        // With either sign, zsh writes even where `noclobber` is set.
        if self.is_zsh() && operator.ends_with('>') && self.rest().starts_with(['!', '|']) {
            self.at += 1;
        }

        self.skip_blanks();
        let start = self.at;
        let target = self.required_word()?;
        let kind = match operator {
            "<<" | "<<-" => self.heredoc(start, operator),
            "<<<" => RedirectKind::HereString(target),
            "<" => RedirectKind::Input(target),
            "<&" | ">&" => RedirectKind::Duplicate {
                target,
                output: operator == ">&",
            },
            _ => RedirectKind::Output {
                target,
                append: matches!(operator, ">>" | "&>>" | "<>"),
            },
        };
        Ok(Some(Redirect { descriptor, kind }))
    }

    fn heredoc(&mut self, delimiter_start: usize, operator: &str) -> RedirectKind {
        let written = &self.text[delimiter_start..self.at];
        let delimiter = written.replace(['\'', '"', '\\'], "");
        let body = Rc::new(OnceCell::new());
        let quoted = delimiter.len() != written.len();
        self.heredocs.push(PendingHeredoc {
            delimiter,
            quoted,
            strips_tabs: operator == "<<-",
            body: Rc::clone(&body),
        });
        RedirectKind::Heredoc(body)
    }

    /// Reads the bodies that the line just ended has announced.
    pub(super) fn heredoc_bodies(&mut self) -> Parsed<()> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let line = self.line();
            let text = self.heredoc_text(&heredoc);
            let body = if heredoc.quoted {
                vec![Part::Quoted(text)]
            } else {
                let parts = self
                    .for_part(&text, line)
                    .nested(|body| body.word(Context::Heredoc))?;
                vec![Part::DoubleQuoted(parts)]
            };
            heredoc.body.get_or_init(|| body);
        }
        Ok(())
    }

    fn heredoc_text(&mut self, heredoc: &PendingHeredoc) -> String {
        let start = self.at;
        let mut end = self.text.len();
        let mut text = String::new();
        let mut continued = false;
        for whole_line in self.rest().split_inclusive('\n') {
            let line = if heredoc.strips_tabs {
                whole_line.trim_start_matches('\t')
            } else {
                whole_line
            };
            let after = line.strip_prefix(&heredoc.delimiter).filter(|_| !continued);
            // Inside `$(...)`, bash also accepts the closing parenthesis on the delimiter's line.
            let closes = |after: &&str| {
                matches!(*after, "" | "\n")
                    || (self.open_substitutions > 0 && after.starts_with(')'))
            };
            if let Some(after) = after.filter(closes) {
                end = self.at;
                self.at += whole_line.len() - after.strip_prefix('\n').unwrap_or(after).len();
                break;
            }
            let backslashes = line
                .trim_end_matches('\n')
                .bytes()
                .rev()
                .take_while(|b| *b == b'\\')
                .count();
            continued = !heredoc.quoted && backslashes % 2 == 1;
            text.push_str(line);
            self.at += whole_line.len();
        }
        self.heredoc_bodies.push(start..end);
        text
    }
}
