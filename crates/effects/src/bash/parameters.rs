//! `$name` and the forms of `${...}`.

use platform::paths::text_matches;
use shell::Parameter;

use super::expand::Fields;
use crate::holes::{Source, UNKNOWN, derived, is_known};
use crate::tracer::{Tracer, items};

/// Trimming a pattern off tries every length, so longer values count as unknown.
const LONGEST_TRIMMED: usize = 1024;
/// So few characters of a secret identify it without giving it away.
const HARMLESS_PREFIX: u32 = 10;

impl Tracer<'_> {
    pub(super) fn parameter(&mut self, parameter: &Parameter, quoted: bool, fields: &mut Fields) {
        let values = self.values_of(parameter);
        let joined = values.join(" ");
        let is_unset = matches!(self.holes.sole(&joined), Some(Source::Unset)) || values.is_empty();
        let is_missing = is_unset || (joined.is_empty() && parameter.operator.starts_with(':'));
        let values = match parameter.operator {
            ":-" | "-" if is_missing => return self.operand_or_empty(parameter, quoted, fields),
            // What is unknown may be empty. An option counts as given all the same, which errs wide.
            ":+" if !is_missing && joined.chars().all(crate::holes::is_hole) => {
                match self.text(&parameter.operand) {
                    operand if operand.starts_with('-') || !is_known(&operand) => vec![operand],
                    operand => vec![self.one_of(vec![operand, String::new()])],
                }
            }
            ":+" | "+" if !is_missing => return self.operand_or_empty(parameter, quoted, fields),
            ":=" | "=" if is_missing => {
                let value = self.text(&parameter.operand);
                self.variables.set(&parameter.name, &value);
                vec![value]
            }
            operator => {
                // An operand that seems unused may still run, since a hole can turn out empty.
                let operand = if parameter.operand.is_empty() {
                    String::new()
                } else {
                    self.pattern(&parameter.operand)
                };
                match operator {
                    ":+" | "+" => vec![String::new()],
                    ":?" | "?" if is_missing => vec![UNKNOWN.to_owned()],
                    ":-" | "-" | ":=" | "=" | ":?" | "?" => values,
                    "" if operand.is_empty() => values,
                    ":" if matches!(parameter.name.as_str(), "@" | "*")
                        && operand.parse::<usize>().is_ok_and(|from| from > 0) =>
                    {
                        values
                            .into_iter()
                            .skip(operand.parse::<usize>().unwrap_or(1) - 1)
                            .collect()
                    }
                    _ => values
                        .iter()
                        .map(|value| transform(value, operator, &operand))
                        .collect(),
                }
            }
        };
        let is_star = parameter.name == "*"
            || parameter.index.as_deref().and_then(shell::bare_text) == Some("*");
        if quoted && is_star {
            let separator: String = self.separators().chars().take(1).collect();
            return fields.push(&values.join(&separator), true);
        }
        for (index, value) in values.iter().enumerate() {
            if index > 0 {
                fields.end();
            }
            self.push_value(value, quoted, fields);
        }
    }

    fn operand_or_empty(&mut self, parameter: &Parameter, quoted: bool, fields: &mut Fields) {
        let value = self.text(&parameter.operand);
        self.push_value(&value, quoted, fields);
    }

    fn values_of(&mut self, parameter: &Parameter) -> Vec<String> {
        let index = parameter.index.as_ref().map(|index| self.text(index));
        let position = parameter
            .name
            .parse::<usize>()
            .ok()
            .filter(|position| *position > 0);
        let is_argument = position.is_some() || matches!(parameter.name.as_str(), "@" | "*" | "#");
        let value = self.variable(if is_argument { "@" } else { &parameter.name });
        let mut items: Vec<String> = items(&value).into_iter().map(str::to_owned).collect();
        let is_list =
            matches!(index.as_deref(), Some("@" | "*")) || (is_argument && position.is_none());
        let pick = position
            .map(|position| position - 1)
            .or(index.as_deref().map_or(Some(0), |index| index.parse().ok()));
        match (parameter.prefix, pick) {
            _ if (parameter.name == "#" || (parameter.prefix == Some('#') && is_list))
                && is_known(&value) =>
            {
                vec![items.len().to_string()]
            }
            (Some('!'), _) if index.is_none() && !items.is_empty() => self
                .candidates(&items[0])
                .iter()
                .map(|name| self.variable(name))
                .collect(),
            (Some('#' | '!'), _) => vec![UNKNOWN.to_owned()],
            _ if parameter.name == "#" => vec![UNKNOWN.to_owned()],
            _ if is_list => items,
            (_, Some(pick)) if pick < items.len() => vec![items.swap_remove(pick)],
            _ if is_argument && is_known(&value) && matches!(parameter.operator, "-" | "+") => {
                Vec::new()
            }
            (_, Some(_)) if is_known(&value) => vec![String::new()],
            _ => vec![derived(&value)],
        }
    }
}

fn transform(value: &str, operator: &str, operand: &str) -> String {
    let is_short_slice = || {
        operand
            .rsplit(':')
            .next()
            .and_then(|end| end.trim().parse::<i32>().ok())
            .is_some_and(|end| {
                end.unsigned_abs() <= HARMLESS_PREFIX && (operand.contains(':') != (end < 0))
            })
    };
    let (old, replacement) = operand
        .split_once('/')
        .filter(|_| operator.starts_with('/'))
        .unwrap_or((operand, ""));
    if !is_known(value) || !is_known(operand) || value.len() > LONGEST_TRIMMED {
        return if operator == ":" && is_short_slice() {
            UNKNOWN.to_owned()
        } else {
            derived(&[value, replacement].concat())
        };
    }
    let cuts: Vec<usize> = value
        .char_indices()
        .map(|(at, _)| at)
        .chain([value.len()])
        .collect();
    let mut prefixes = cuts
        .iter()
        .filter(|at| text_matches(operand, &value[..**at]))
        .map(|at| &value[*at..]);
    let mut suffixes = cuts
        .iter()
        .filter(|at| text_matches(operand, &value[**at..]))
        .map(|at| &value[..*at]);
    let is_literal = !old.is_empty() && !old.contains(['*', '?', '[', '\\', '#', '%']);
    match operator {
        "#" => prefixes.next().unwrap_or(value).to_owned(),
        "##" => prefixes.next_back().unwrap_or(value).to_owned(),
        "%" => suffixes.next_back().unwrap_or(value).to_owned(),
        "%%" => suffixes.next().unwrap_or(value).to_owned(),
        "/" if is_literal => value.replacen(old, replacement, 1),
        "//" if is_literal => value.replace(old, replacement),
        ",," => value.to_lowercase(),
        "^^" => value.to_uppercase(),
        _ => UNKNOWN.to_owned(),
    }
}
