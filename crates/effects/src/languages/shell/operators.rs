//! The operators in `${...}`: defaults, trimming, replacing and slicing.

use platform::paths::text_matches;
use shell::Parameter;

use super::Shell;
use super::parameters::Expansion;
use super::zsh_flags::{Flags, modified};
use crate::holes::{Source, UNKNOWN, derived, is_hole, is_known};

/// Trimming a pattern off tries every length, so longer values count as unknown.
const LONGEST_TRIMMED: usize = 1024;
/// So few characters of a secret identify it without giving it away.
const HARMLESS_LENGTH: usize = 10;

impl Shell<'_, '_> {
    pub(super) fn operate(
        &mut self,
        value: Expansion,
        parameter: &Parameter,
        flags: &Flags,
    ) -> Expansion {
        let Parameter {
            operator, operand, ..
        } = parameter;
        if operator.is_empty() && operand.is_empty() {
            return value;
        }
        let joined = value.items.join(" ");
        let is_unset = value.items.is_empty()
            || matches!(self.tracer.holes.sole(&joined), Some(Source::Unset));
        let is_missing = is_unset || (joined.is_empty() && operator.starts_with(':'));

        match *operator {
            ":-" | "-" if is_missing => return Expansion::text(self.text(operand)),
            ":+" if !is_missing && joined.chars().all(is_hole) => {
                return self.if_not_empty(parameter);
            }
            ":+" | "+" if !is_missing => return Expansion::text(self.text(operand)),
            ":=" | "=" if is_missing => {
                let default = self.text(operand);
                self.tracer.variables.set(&parameter.name, &default);
                return Expansion::text(default);
            }
            _ => {}
        }

        // An operand that seems unused may still run, since a hole can turn out empty.
        let operand = self.pattern(operand);
        match *operator {
            ":+" | "+" => Expansion::text(""),
            ":?" | "?" if is_missing => Expansion::text(UNKNOWN),
            ":-" | "-" | ":=" | "=" | ":?" | "?" => value,
            ":" => self.after_colon(value, parameter, &operand, flags),
            _ => each(value, |item| match self.tracer.holes.sole(item).cloned() {
                Some(Source::OneOf(values)) if self.tracer.spend(64 * values.len()) => {
                    let results = values
                        .iter()
                        .map(|value| transformed(value, operator, &operand));
                    self.tracer.one_of(results.collect())
                }
                _ => transformed(item, operator, &operand),
            }),
        }
    }

    /// `${name:+word}` for a value that is not known, and so may be empty.
    fn if_not_empty(&mut self, parameter: &Parameter) -> Expansion {
        let word = self.text(&parameter.operand);
        // An option counts as given all the same, which errs wide.
        if word.starts_with('-') || !is_known(&word) {
            return Expansion::text(word);
        }
        Expansion::text(self.tracer.one_of(vec![word, String::new()]))
    }

    /// A slice, or zsh's modifiers and filters.
    fn after_colon(
        &mut self,
        mut value: Expansion,
        parameter: &Parameter,
        operand: &str,
        flags: &Flags,
    ) -> Expansion {
        let is_zshs = operand.starts_with(|c: char| c.is_ascii_alphabetic() || "#|*".contains(c))
            || operand.starts_with("\\*");
        if !(is_zshs && self.is_zsh()) {
            return sliced(value, operand, &parameter.name);
        }

        // What is not known stays, which errs wide.
        match operand.split_at(1) {
            ("#", pattern) if is_known(pattern) && !pattern.contains('(') => {
                value.items.retain(|item| {
                    !is_known(item) || text_matches(pattern, item) == flags.has('M')
                });
                for item in value.items.iter_mut().filter(|item| !is_known(item)) {
                    *item = self.tracer.one_of(vec![item.clone(), String::new()]);
                }
            }
            ("|", name) => {
                let others = self.variable(name).items();
                self.tracer.spend(others.len() * value.items.len());
                value
                    .items
                    .retain(|item| !is_known(item) || !others.contains(item));
            }
            ("#" | "*" | "\\", _) => {}
            _ => return each(value, |item| modified(self.tracer, item, operand)),
        }
        value
    }
}

fn each(value: Expansion, change: impl FnMut(&str) -> String) -> Expansion {
    let items = value.items.iter().map(String::as_str).map(change).collect();
    Expansion { items, ..value }
}

/// `${name:offset}` and `${name:offset:length}`.
fn sliced(value: Expansion, operand: &str, name: &str) -> Expansion {
    let mut numbers = operand
        .split(':')
        .map(|number| number.trim().parse::<isize>().ok());
    let (offset, length) = (numbers.next().flatten(), numbers.next());
    // The positional parameters are counted from 1.
    let skipped = if matches!(name, "@" | "*") { 1 } else { 0 };

    match (offset, length, &value.items[..]) {
        (Some(offset), None | Some(Some(0..)), _) if value.is_list && offset >= skipped => {
            let rest = value
                .items
                .into_iter()
                .skip((offset - skipped).unsigned_abs());
            Expansion::list(
                rest.take(length.flatten().map_or(usize::MAX, isize::unsigned_abs))
                    .collect(),
            )
        }
        (Some(offset @ 0..), None | Some(Some(0..)), [text])
            if !value.is_list && is_known(text) =>
        {
            let rest = text.chars().skip(offset.unsigned_abs());
            Expansion::text(
                rest.take(length.flatten().map_or(usize::MAX, isize::unsigned_abs))
                    .collect::<String>(),
            )
        }
        (_, Some(Some(length @ 0..)), _) | (Some(length @ ..0), None, _)
            if !value.is_list && is_harmless(length) =>
        {
            Expansion::text(UNKNOWN)
        }
        _ => value.blurred(),
    }
}

/// zsh's `$text[1,4]`, of a text that is not known.
pub(super) fn sliced_unknown(text: &str, index: &str) -> Expansion {
    let ends: Option<Vec<isize>> = index
        .split(',')
        .map(|end| end.trim().parse().ok())
        .collect();
    match ends.as_deref() {
        Some([_]) => Expansion::text(UNKNOWN),
        Some([first, last]) if first.signum() == last.signum() && is_harmless(last - first) => {
            Expansion::text(UNKNOWN)
        }
        _ => Expansion::text(derived(text)),
    }
}

fn is_harmless(length: isize) -> bool {
    length.unsigned_abs() <= HARMLESS_LENGTH
}

fn transformed(value: &str, operator: &str, operand: &str) -> String {
    let (old, new) = match operand.split_once('/') {
        Some(both) if operator.starts_with('/') => both,
        _ => (operand, ""),
    };
    if !is_known(value) || !is_known(operand) || value.len() > LONGEST_TRIMMED {
        return derived(&[value, new].concat());
    }

    let cuts: Vec<usize> = value
        .char_indices()
        .map(|(at, _)| at)
        .chain([value.len()])
        .collect();
    let mut after_prefix = cuts
        .iter()
        .filter(|at| text_matches(operand, &value[..**at]))
        .map(|at| &value[*at..]);
    let mut before_suffix = cuts
        .iter()
        .filter(|at| text_matches(operand, &value[**at..]))
        .map(|at| &value[..*at]);
    let is_literal = !old.is_empty() && !old.contains(['*', '?', '[', '\\', '#', '%', '(']);
    match operator {
        _ if operand.contains('(') => UNKNOWN.to_owned(),
        "#" => after_prefix.next().unwrap_or(value).to_owned(),
        "##" => after_prefix.next_back().unwrap_or(value).to_owned(),
        "%" => before_suffix.next_back().unwrap_or(value).to_owned(),
        "%%" => before_suffix.next().unwrap_or(value).to_owned(),
        "/" if is_literal => value.replacen(old, new, 1),
        "//" if is_literal => value.replace(old, new),
        ",," => value.to_lowercase(),
        "^^" => value.to_uppercase(),
        _ => UNKNOWN.to_owned(),
    }
}
