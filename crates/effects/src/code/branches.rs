//! `if` and `switch`: which clauses run, and the paths that a variable may hold afterwards.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::value::Value;
use super::{Walker, children};
use crate::args::among;
use crate::holes::{Source, is_hole, is_known};

const MOST_PATHS: usize = 16;

/// What a clause that may not run has overwritten in the scope at this depth.
pub(super) struct Overwritten<'a> {
    pub depth: usize,
    pub before: BTreeMap<&'a str, Option<Value<'a>>>,
}

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn branch(&mut self, node: Node<'a>) -> Value<'a> {
        let alternatives: Vec<Node> = node
            .children_by_field_name("alternative", &mut node.walk())
            .collect();
        let (mut doubtful, mut is_exhaustive) = (0, false);
        // For each variable, its value before the statement and then after each clause that sets it.
        let mut values: BTreeMap<&str, Vec<Option<Value>>> = BTreeMap::new();
        for clause in [node].into_iter().chain(alternatives) {
            // An `else` has no condition.
            is_exhaustive = match clause
                .child_by_field_name("condition")
                .map(|condition| self.eval(condition))
            {
                None | Some(Value::Certain(true)) => true,
                Some(Value::Certain(false)) => continue,
                Some(_) => false,
            };
            if is_exhaustive && doubtful == 0 {
                return if self.clause(clause) {
                    Value::Ended
                } else {
                    Value::Unknown
                };
            }
            doubtful += 1;
            for (name, before) in self.doubtful_clause(clause) {
                let after = self
                    .scopes
                    .last()
                    .and_then(|scope| scope.get(name))
                    .cloned();
                values
                    .entry(name)
                    .or_insert_with(|| vec![before])
                    .push(after);
            }
            if is_exhaustive {
                break;
            }
        }
        for (name, values) in values {
            let is_always_set = is_exhaustive && values.len() > doubtful;
            self.join(name, values, is_always_set);
        }
        Value::Unknown
    }

    /// Runs a clause, and tells whether it leaves the block that it is in.
    fn clause(&mut self, clause: Node<'a>) -> bool {
        let Some(body) = clause
            .child_by_field_name("consequence")
            .or(children(clause).pop())
        else {
            return false;
        };
        matches!(self.eval(body), Value::Ended) || self.leaves(body)
    }

    fn leaves(&self, statement: Node<'a>) -> bool {
        match statement.kind() {
            "block" | "statement_block" | "switch_case" | "switch_default" => children(statement)
                .last()
                .is_some_and(|last| self.leaves(*last)),
            "expression_statement" => self
                .text(statement)
                .split_once('(')
                .is_some_and(|(name, _)| among(name, "sys.exit process.exit exit")),
            kind => among(
                kind,
                "return_statement continue_statement break_statement raise_statement throw_statement",
            ),
        }
    }

    /// A switch on an argument runs from the case that matches. Any other may run every case.
    pub(super) fn switch(&mut self, node: Node<'a>) {
        let subject = self.field(node, "value");
        let cases = node
            .child_by_field_name("body")
            .map(children)
            .unwrap_or_default();
        let labelled = cases
            .iter()
            .enumerate()
            .filter(|(_, case)| case.kind() == "switch_case");
        let matches: Option<Vec<(usize, bool)>> = labelled
            .map(|(at, case)| {
                let label = self.field(*case, "value");
                Some((at, self.argument_equals(&subject, &label)?))
            })
            .collect();
        let Some(matches) = matches else {
            return cases.into_iter().for_each(|case| drop(self.eval(case)));
        };
        let start = matches
            .iter()
            .find(|(_, is_match)| *is_match)
            .map(|(at, _)| *at);
        let start = start.or(cases
            .iter()
            .position(|case| case.kind() == "switch_default"));
        for case in &cases[start.unwrap_or(cases.len())..] {
            self.eval(*case);
            if self.leaves(*case) {
                break;
            }
        }
    }

    /// `None` unless `left` is a word of the command line and `right` is known.
    pub(super) fn argument_equals(&self, left: &Value, right: &Value) -> Option<bool> {
        let (Value::Text(left), Value::Text(right)) = (left, right) else {
            return None;
        };
        (self.arguments.contains(left) && is_known(left) && is_known(right)).then(|| left == right)
    }

    /// Whether the command line holds the word. An argument that is computed, abbreviated or a
    /// cluster of letters could stand for it.
    pub(super) fn has_argument(&self, word: &str) -> Value<'a> {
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

    /// A file that is missing now may be made before the test runs.
    pub(super) fn exists(&self, path: &str) -> Value<'a> {
        if self.tracer.is_folder(path).is_some() && !path.is_empty() {
            Value::Certain(true)
        } else {
            Value::Unknown
        }
    }

    pub(super) fn note_overwritten(&mut self, name: &'a str, old: Option<Value<'a>>) {
        if let Some(clause) = self
            .overwritten
            .as_mut()
            .filter(|clause| clause.depth == self.scopes.len())
        {
            clause.before.entry(name).or_insert(old);
        }
    }

    fn doubtful_clause(&mut self, clause: Node<'a>) -> BTreeMap<&'a str, Option<Value<'a>>> {
        let outer = self.overwritten.replace(Overwritten {
            depth: self.scopes.len(),
            before: BTreeMap::new(),
        });
        let mark = self.tracer.open_branch();
        self.clause(clause);
        self.tracer.close_branch(mark);
        std::mem::replace(&mut self.overwritten, outer)
            .map(|own| own.before)
            .unwrap_or_default()
    }

    /// Paths are kept side by side. Of commands, queries and other values, the last one stands.
    fn join(&mut self, name: &'a str, values: Vec<Option<Value<'a>>>, is_always_set: bool) {
        self.note_overwritten(name, values[0].clone());
        let path = |value: &Value| match value {
            Value::Text(text)
                if is_known(text) && !text.is_empty() && !text.contains(char::is_whitespace) =>
            {
                Some(vec![text.clone()])
            }
            Value::Text(text) => match self.tracer.holes.sole(text)? {
                Source::OneOf(paths) if paths.len() < MOST_PATHS => Some(paths.clone()),
                _ => None,
            },
            _ => None,
        };
        let possible = values[usize::from(is_always_set)..].iter().flatten();
        let paths: Option<Vec<Vec<String>>> = possible.map(path).collect();
        // Only a choice between files that are there can hide a loss.
        let paths = paths.unwrap_or_default().concat();
        if paths.len() > 1
            && paths
                .iter()
                .any(|path| self.tracer.is_folder(path).is_some())
        {
            let either = Value::Text(self.tracer.one_of(paths));
            self.define(name, either);
        }
    }
}
