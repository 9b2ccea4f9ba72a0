//! The script's command line, which decides many of its branches.

use super::value::Value;
use super::{Language, Walker};
use crate::holes::{is_hole, is_known};

impl Walker<'_, '_, '_> {
    /// `None` unless `left` is a word of the command line or a loop's item, and `right` is known. Other texts
    /// may only be near their real value.
    pub(super) fn argument_equals(&self, left: &Value, right: &Value) -> Option<bool> {
        let (Value::Text(own), Value::Text(other)) = (left, right) else {
            return None;
        };
        let is_exact = self.arguments.contains(own) || self.is_from_loop(own);
        (is_exact && is_known(own) && is_known(other)).then(|| own == other)
    }

    /// Like [`Self::argument_equals`], for any item of a list.
    pub(super) fn is_among(&self, value: &Value, items: &[Value]) -> Value {
        let answers: Option<Vec<bool>> = items
            .iter()
            .map(|item| self.argument_equals(value, item))
            .collect();
        match answers {
            Some(answers) if !answers.is_empty() && !self.has_shrunk_list => {
                Value::Certain(answers.contains(&true))
            }
            _ => Value::Unknown,
        }
    }

    /// Whether the command line holds the word. An argument that is computed, abbreviated or a
    /// cluster of letters could stand for it.
    pub(super) fn has_argument(&self, word: &str) -> Value {
        let is_given = self.arguments.iter().any(|argument| argument == word);
        let may_be_it = |argument: &String| match argument.strip_prefix('-') {
            Some(long) if long.starts_with('-') => word.starts_with(argument.as_str()),
            Some(letters) => letters.len() > 1,
            None => argument.starts_with(is_hole),
        };
        let is_settled = is_given || !self.arguments.iter().any(may_be_it);
        if is_settled {
            Value::Certain(is_given)
        } else {
            Value::Unknown
        }
    }

    /// A field of the parsed command line.
    pub(super) fn option(&self, name: &str) -> Value {
        let flag = format!("--{}", name.replace('_', "-"));
        match self.arguments.iter().position(|argument| *argument == flag) {
            _ if self.switches.contains(&flag) => self.has_argument(&flag),
            Some(at) => self
                .arguments
                .get(at + 1)
                .map_or(Value::Unknown, |value| Value::Text(value.clone())),
            None => Value::Unknown,
        }
    }

    /// The command line from this position on. It starts with the names of the interpreter and the script.
    pub(super) fn arguments_from(&self, position: usize) -> Vec<Value> {
        let own_words = if self.language == Language::Python || self.file.is_none() {
            1
        } else {
            2
        };
        let given = self.arguments.iter().cloned().map(Value::Text);
        std::iter::repeat_n(Value::Unknown, own_words)
            .chain(given)
            .skip(position)
            .collect()
    }
}
