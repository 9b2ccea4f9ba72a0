//! The script's own functions and classes.

use model::Unfollowed;
use tree_sitter::Node;

use super::value::Value;
use super::{Walker, children};
use crate::holes::is_known;
use crate::state::{Branching, Ending};
use crate::words::among;

const DEEPEST_CALL: usize = 12;
/// Following every path through a large program would take exponential time.
const MOST_CALLS: usize = 24;
/// A small helper may be called until this much of its text has been played through.
const HELPER_BYTES: usize = 100_000;

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn function(&mut self, node: Node<'a>) -> Value {
        self.functions.insert(node.id(), node);
        Value::Function(node.id())
    }

    /// The class stands for its constructor. Its methods are known by their names alone.
    pub(super) fn class(&mut self, node: Node<'a>) {
        self.tracer.not_followed(Unfollowed::Code(
            "a class, whose methods may run unseen".to_owned(),
        ));
        for member in node
            .child_by_field_name("body")
            .map_or_else(Vec::new, children)
        {
            let member = member.child_by_field_name("definition").unwrap_or(member);
            let name = self.field_text(member, "name");
            if among(name, "__init__ constructor") {
                let constructor = self.function(member);
                self.define(self.field_text(node, "name"), constructor);
            } else if among(member.kind(), "function_definition method_definition") {
                self.function(member);
                self.methods.insert(name, member.id());
            }
        }
    }

    /// Calls one of the script's own functions, unless it is already running.
    pub(super) fn invoke(&mut self, id: usize, arguments: &[Value], keywords: &Value) -> Value {
        let Some(function) = self
            .functions
            .get(&id)
            .copied()
            .filter(|function| self.may_call(*function))
        else {
            self.tracer.not_followed(Unfollowed::Limit(
                "functions that are called very often or deeply",
            ));
            return Value::Unknown;
        };
        self.running.push(id);
        self.scopes.enter(self.tracer);
        self.bind_parameters(function, arguments, keywords);

        let outer = std::mem::take(&mut self.returned);
        match function.child_by_field_name("body") {
            Some(body) if among(body.kind(), "block statement_block") => {
                self.block(Ending::LeavesFunction, |walker| walker.run(body));
            }
            _ => {
                let value = self.field(function, "body");
                self.returned.push(value);
            }
        }
        let returned = std::mem::replace(&mut self.returned, outer);

        self.scopes.leave();
        self.running.pop();
        self.any_returned(returned)
    }

    fn may_call(&mut self, function: Node<'a>) -> bool {
        let calls = self.calls.entry(function.id()).or_default();
        *calls += 1;

        let most_calls = MOST_CALLS.max(HELPER_BYTES / function.byte_range().len().max(200));
        *calls <= most_calls
            && !self.running.contains(&function.id())
            && self.running.len() <= DEEPEST_CALL
    }

    fn bind_parameters(&mut self, function: Node<'a>, arguments: &[Value], keywords: &Value) {
        let mut parameters = match function.child_by_field_name("parameters") {
            Some(list) => children(list),
            None => Vec::from_iter(function.child_by_field_name("parameter")),
        };
        parameters.retain(|parameter| !among(self.text(*parameter), "self cls"));

        for (index, parameter) in parameters.into_iter().enumerate() {
            let named = ["pattern", "name"]
                .iter()
                .find_map(|field| parameter.child_by_field_name(field));
            let typed = parameter
                .named_child(0)
                .filter(|_| parameter.kind() == "typed_parameter");
            let target = named.or(typed).unwrap_or(parameter);

            if among(target.kind(), "rest_pattern list_splat_pattern")
                && let Some(name) = target.named_child(0)
            {
                self.bind(
                    name,
                    Value::List(arguments.iter().skip(index).cloned().collect()),
                );
                continue;
            }
            let value = match arguments.get(index).or(keywords.get(self.text(target))) {
                Some(given) => given.clone(),
                None => self.field(parameter, "value"),
            };
            self.bind(target, value);
        }
    }

    /// A call has one value, so paths are put side by side. Of anything else the fullest stands, which is
    /// usually what a function gives when nothing has gone wrong.
    fn any_returned(&mut self, mut values: Vec<Value>) -> Value {
        values.retain(|value| *value != Value::Nothing);
        values.dedup();
        // A test that may come out either way is not certain.
        if values.len() > 1 {
            values.retain(|value| !matches!(value, Value::Certain(_)));
        }

        let path = |value: &Value| match value {
            Value::Text(text) if is_known(text) && !text.contains(char::is_whitespace) => {
                Some(text.clone())
            }
            _ => None,
        };

        match values.iter().map(path).collect::<Option<Vec<String>>>() {
            Some(paths) if paths.len() > 1 => Value::Text(self.tracer.one_of(paths)),
            _ => values
                .into_iter()
                .max_by_key(Value::size)
                .unwrap_or(Value::Unknown),
        }
    }
}
