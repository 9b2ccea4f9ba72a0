//! `if` statements, and the paths that a variable may hold after one.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::Walker;
use super::value::Value;
use crate::holes::{Source, is_known};

const MOST_PATHS: usize = 16;

/// What a clause that may not run has overwritten in the scope at this depth.
pub(super) struct Overwritten<'a> {
    pub depth: usize,
    pub before: BTreeMap<&'a str, Option<Value<'a>>>,
}

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn branch(&mut self, node: Node<'a>) {
        let alternatives: Vec<Node> = node.children_by_field_name("alternative", &mut node.walk()).collect();
        let (mut doubtful, mut is_exhaustive) = (0, false);
        // For each variable, its value before the statement and then after each clause that sets it.
        let mut values: BTreeMap<&str, Vec<Option<Value>>> = BTreeMap::new();
        for clause in [node].into_iter().chain(alternatives) {
            // An `else` has no condition.
            is_exhaustive =
                match clause.child_by_field_name("condition").map(|condition| self.eval(condition)) {
                    None | Some(Value::Certain(true)) => true,
                    Some(Value::Certain(false)) => continue,
                    Some(_) => false,
                };
            if is_exhaustive && doubtful == 0 {
                return self.clause(clause);
            }
            doubtful += 1;
            for (name, before) in self.doubtful_clause(clause) {
                let after = self.scopes.last().and_then(|scope| scope.get(name)).cloned();
                values.entry(name).or_insert_with(|| vec![before]).push(after);
            }
            if is_exhaustive {
                break;
            }
        }
        for (name, values) in values {
            let is_always_set = is_exhaustive && values.len() > doubtful;
            self.join(name, values, is_always_set);
        }
    }

    fn clause(&mut self, clause: Node<'a>) {
        match clause.kind() {
            "else_clause" => self.eval(clause),
            _ => self.field(clause, "consequence"),
        };
    }

    fn doubtful_clause(&mut self, clause: Node<'a>) -> BTreeMap<&'a str, Option<Value<'a>>> {
        let outer =
            self.overwritten.replace(Overwritten { depth: self.scopes.len(), before: BTreeMap::new() });
        let mark = self.tracer.open_branch();
        self.clause(clause);
        self.tracer.close_branch(mark);
        std::mem::replace(&mut self.overwritten, outer).map(|own| own.before).unwrap_or_default()
    }

    /// Paths are kept side by side. Of commands, queries and other values, the last one stands.
    fn join(&mut self, name: &'a str, values: Vec<Option<Value<'a>>>, is_always_set: bool) {
        if let Some(outer) = self.overwritten.as_mut().filter(|outer| outer.depth == self.scopes.len()) {
            outer.before.entry(name).or_insert(values[0].clone());
        }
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
        if paths.len() > 1 && paths.iter().any(|path| self.tracer.is_folder(path).is_some()) {
            let either = Value::Text(self.tracer.one_of(paths));
            self.define(name, either);
        }
    }
}
