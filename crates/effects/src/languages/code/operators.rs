//! Binary operators, and the choice between two values.

use tree_sitter::Node;

use super::value::{Value, resolve_paths};
use super::{Language, Walker, children};
use crate::holes::{UNKNOWN, derived, is_known};
use crate::state::{Branching, Ending};
use crate::words::among;

impl<'a> Walker<'a, '_, '_> {
    /// `a if test else b`, or `test ? a : b`. `None` if a part is missing.
    pub(super) fn choice(&mut self, node: Node<'a>) -> Option<Value> {
        let (condition, yes, no) = match (self.language, &children(node)[..]) {
            (Language::Python, &[yes, condition, no])
            | (Language::JavaScript, &[condition, yes, no]) => (condition, yes, no),
            _ => return None,
        };
        if let Value::Certain(holds) = self.eval(condition) {
            return Some(self.eval(if holds { yes } else { no }));
        }

        let mut values = Vec::new();
        self.either(vec![yes, no], |walker, side| {
            values.push(walker.eval(side).text());
            Ending::GoesOn
        });
        let are_known = values.iter().all(|value| is_known(value));
        Some(Value::Text(if are_known {
            self.tracer.one_of(values)
        } else {
            derived(&values.concat())
        }))
    }

    /// Plays the right side only as far as the left lets it run.
    pub(super) fn binary(&mut self, node: Node<'a>) -> Value {
        let [first, second, ref chained @ ..] = children(node)[..] else {
            return Value::Unknown;
        };
        let between = first.end_byte()..second.start_byte();
        let operator = self.source.get(between).unwrap_or_default().trim();
        // As in Python's `a < b < c`.
        for operand in chained {
            self.maybe(|walker| walker.eval(*operand));
        }

        let left = self.eval(first);
        let right = match left {
            Value::Certain(true) if among(operator, "or ||") => return left,
            Value::Certain(false) if among(operator, "and &&") => return left,
            Value::Certain(_) => self.eval(second),
            _ if among(operator, "and or && || ??") => self.maybe(|walker| walker.eval(second)),
            _ => self.eval(second),
        };
        self.combine(left, operator, right)
    }

    fn combine(&mut self, left: Value, operator: &str, right: Value) -> Value {
        match (left, operator, right) {
            // Numbers are kept as text, and are not worked out.
            (left, "+", right) if is_number(&left) && is_number(&right) => {
                Value::Text(UNKNOWN.to_owned())
            }
            (left, "+", right) => left.plus(right),
            (left @ Value::Text(_), "/", right) | (left, "/", right @ Value::Text(_)) => {
                Value::Text(resolve_paths(&[left.text(), right.text()]))
            }
            (Value::Text(mut text), "%", right) => {
                for value in right.item_texts().unwrap_or_else(|| vec![right.text()]) {
                    text = text.replacen("%s", &value, 1);
                }
                Value::Text(text)
            }
            (item, "in" | "not in", whole) => match self.contains(&whole, &item) {
                Value::Certain(is_there) => Value::Certain(is_there == (operator == "in")),
                unknown => unknown,
            },
            (left, "==" | "===" | "!=" | "!==", right) => match self.argument_equals(&left, &right)
            {
                Some(is_equal) => Value::Certain(is_equal == operator.starts_with('=')),
                None => Value::Unknown,
            },
            (left, "or" | "||" | "??", right) => self.or_default(left, right),
            (Value::Certain(true), "and" | "&&", right @ Value::Certain(_)) => right,
            (_, "and" | "&&", Value::Certain(false)) => Value::Certain(false),
            _ => Value::Unknown,
        }
    }

    fn contains(&mut self, whole: &Value, item: &Value) -> Value {
        match (whole, item) {
            (Value::Arguments { .. }, Value::Text(word)) if is_known(word) => {
                self.has_argument(word)
            }
            (Value::Text(text), Value::Text(part))
                if is_known(part) && self.language == Language::Python =>
            {
                self.has_part(text, part)
                    .map_or(Value::Unknown, Value::Certain)
            }
            // JavaScript's `in` looks at keys.
            (Value::List(items), _) if self.language == Language::Python => {
                self.is_among(item, items)
            }
            _ => Value::Unknown,
        }
    }

    /// A default that is written out is a better guess than a value of which nothing is known.
    fn or_default(&self, value: Value, default: Value) -> Value {
        let is_missing = value.text() == UNKNOWN || self.is_unset(&value);
        match (&value, &default) {
            (Value::Certain(_), _) => default,
            (_, Value::Text(_)) if is_missing => default,
            _ => value,
        }
    }
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text == UNKNOWN || text.parse::<i64>().is_ok())
}
