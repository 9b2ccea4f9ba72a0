//! Statements: imports, bindings, loops and the script's own functions.

use std::collections::BTreeMap;

use model::Unfollowed;
use tree_sitter::Node;

use super::value::Value;
use super::{Walker, children};
use crate::args::among;
use crate::holes::{UNKNOWN, derived, is_known};

const MOST_TURNS: usize = 16;

/// Modules that offer the same functions go by one name.
pub(super) fn module_name(name: &str) -> String {
    match name.trim_matches(['"', '\'']).trim_start_matches("node:") {
        "fs/promises" | "fs-extra" | "graceful-fs" => "fs".to_owned(),
        other => other.to_owned(),
    }
}

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn statement(&mut self, node: Node<'a>) -> Value<'a> {
        match node.kind() {
            "call" | "call_expression" | "new_expression" => return self.call(node),
            "import_statement" | "import_from_statement" => self.import(node),
            "assignment"
            | "assignment_expression"
            | "variable_declarator"
            | "named_expression"
            | "public_field_definition" => {
                let value = self.field(
                    node,
                    if node.child_by_field_name("right").is_some() {
                        "right"
                    } else {
                        "value"
                    },
                );
                node.child_by_field_name("left")
                    .or(node.child_by_field_name("name"))
                    .into_iter()
                    .for_each(|target| self.bind(target, value.clone()));
                return value;
            }
            "augmented_assignment" | "augmented_assignment_expression" => {
                let joined = self.field(node, "left").plus(self.field(node, "right"));
                node.child_by_field_name("left")
                    .into_iter()
                    .for_each(|target| self.bind(target, joined.clone()));
            }
            "as_pattern" => {
                let value = children(node)
                    .first()
                    .map_or(Value::Unknown, |first| self.eval(*first));
                self.define(self.field_text(node, "alias"), value);
            }
            "function_definition" | "function_declaration" => {
                self.define(self.field_text(node, "name"), Value::Function(node))
            }
            "class_definition" | "class_declaration" => {
                self.tracer.not_followed(Unfollowed::Code(
                    "a class, whose methods may run unseen".to_owned(),
                ));
                for member in node
                    .child_by_field_name("body")
                    .map(children)
                    .unwrap_or_default()
                {
                    let member = member.child_by_field_name("definition").unwrap_or(member);
                    let name = self.field_text(member, "name");
                    match member.kind() {
                        _ if among(name, "__init__ constructor") => {
                            self.define(self.field_text(node, "name"), Value::Function(member))
                        }
                        "function_definition" | "method_definition" => {
                            _ = self.methods.insert(name, member)
                        }
                        _ => {}
                    }
                }
            }
            "try_statement" => {
                let start = self.tracer.position();
                for part in children(node) {
                    self.eval(part);
                    self.tracer.ignore_failure_since(start);
                }
            }
            "if_statement" => return self.branch(node),
            "switch_statement" => self.switch(node),
            "for_statement" | "for_in_statement" if node.child_by_field_name("right").is_some() => {
                for item in self.turns(node) {
                    node.child_by_field_name("left")
                        .into_iter()
                        .for_each(|target| self.bind(target, item.clone()));
                    self.field(node, "body");
                }
            }
            "list_comprehension"
            | "generator_expression"
            | "set_comprehension"
            | "dictionary_comprehension" => return self.comprehension(node),
            "return_statement" => {
                let value = children(node)
                    .first()
                    .map_or(Value::Unknown, |first| self.eval(*first));
                self.returned = Some(value);
            }
            kind => {
                let statements = children(node);
                // JavaScript lets a function be called above its declaration.
                if among(kind, "program statement_block") {
                    let declarations = statements.iter().map(|statement| {
                        statement
                            .child_by_field_name("declaration")
                            .unwrap_or(*statement)
                    });
                    declarations
                        .filter(|statement| statement.kind() == "function_declaration")
                        .for_each(|function| drop(self.eval(function)));
                }
                for child in statements {
                    if matches!(self.eval(child), Value::Ended) && child.kind() == "if_statement" {
                        break;
                    }
                }
            }
        }
        Value::Unknown
    }

    pub(super) fn define(&mut self, name: &'a str, value: Value<'a>) {
        if let Some(scope) = self.scopes.last_mut() {
            let old = scope.insert(name, value);
            self.note_overwritten(name, old);
        }
    }

    fn bind(&mut self, target: Node<'a>, value: Value<'a>) {
        match target.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.define(self.text(target), value)
            }
            "attribute" | "member_expression"
                if among(self.field_text(target, "object"), "self this") =>
            {
                let name = self.text(target).rsplit('.').next().unwrap_or_default();
                self.scopes[0].insert(name, value);
            }
            "subscript" | "subscript_expression" => {
                /// More entries than this are data.
                const MOST_ENTRIES: usize = 64;
                let [table, key] = children(target)[..] else {
                    return;
                };
                if let (Value::Object(mut entries), key) = (self.eval(table), self.eval(key).text())
                {
                    if entries.len() < MOST_ENTRIES {
                        entries.push((key, value));
                    } else {
                        // Further ones are merged, so that a secret among them keeps its mark.
                        let rest =
                            Value::Object(entries.split_off(MOST_ENTRIES)).text() + &value.text();
                        entries.push((UNKNOWN.to_owned(), Value::Text(derived(&rest))));
                    }
                    self.define(self.text(table), Value::Object(entries));
                }
            }
            "object_pattern" => {
                for entry in children(target) {
                    let key = entry
                        .child_by_field_name("key")
                        .or(entry.child_by_field_name("left"))
                        .unwrap_or(entry);
                    let member = self.member(value.clone(), self.text(key));
                    self.bind(entry.child_by_field_name("value").unwrap_or(key), member);
                }
            }
            "pattern_list" | "tuple_pattern" | "array_pattern" => {
                for (index, part) in children(target).into_iter().enumerate() {
                    let item = match &value {
                        Value::List(items) => items.get(index).cloned().unwrap_or(Value::Unknown),
                        other => Value::Text(derived(&other.text())),
                    };
                    self.bind(part, item);
                }
            }
            _ => {}
        }
    }

    fn import(&mut self, node: Node<'a>) {
        let module = node
            .child_by_field_name("module_name")
            .or(node.child_by_field_name("source"));
        let from = module.map(|module| module_name(self.text(module)));
        from.iter().for_each(|module| self.note_import(module));
        let mut pending: Vec<Node> = children(node)
            .into_iter()
            .filter(|child| Some(*child) != module)
            .collect();
        while let Some(item) = pending.pop() {
            let name = item
                .child_by_field_name("name")
                .map_or(self.text(item), |name| self.text(name));
            let alias = item
                .child_by_field_name("alias")
                .map(|alias| self.text(alias));
            match (item.kind(), &from) {
                ("import_clause" | "named_imports" | "namespace_import", _) => {
                    pending.extend(children(item))
                }
                ("identifier", Some(module)) => self.define(name, Value::Name(module.clone())),
                (_, Some(module)) => {
                    let value = self.member(Value::Name(module.clone()), name);
                    self.define(alias.unwrap_or(name), value);
                }
                (_, None) => {
                    self.note_import(name);
                    alias
                        .into_iter()
                        .for_each(|alias| self.define(alias, Value::Name(name.to_owned())))
                }
            }
        }
    }

    fn turns(&mut self, header: Node<'a>) -> Vec<Value<'a>> {
        let iterable = self.field(header, "right");
        self.each(iterable)
    }

    /// The values that a loop over this one sees.
    pub(super) fn each(&mut self, iterable: Value<'a>) -> Vec<Value<'a>> {
        match iterable {
            Value::List(items)
                if items.len() <= MOST_TURNS >> self.running.len().min(3) && !items.is_empty() =>
            {
                items
            }
            Value::List(items) if !items.is_empty() => {
                vec![Value::Text(
                    self.tracer.one_of(items.iter().map(Value::text).collect()),
                )]
            }
            Value::File(path) => vec![self.read(&path)],
            Value::Arguments { skipped } => self.each(Value::List(self.arguments_from(skipped))),
            Value::Text(text) if !is_known(&text) => vec![Value::Text(text)],
            _ => vec![Value::Unknown],
        }
    }

    fn comprehension(&mut self, node: Node<'a>) -> Value<'a> {
        let Some(header) = children(node)
            .into_iter()
            .find(|child| child.kind() == "for_in_clause")
        else {
            return Value::Unknown;
        };
        let mut results = Vec::new();
        for item in self.turns(header) {
            header
                .child_by_field_name("left")
                .into_iter()
                .for_each(|target| self.bind(target, item.clone()));
            let body = node.child_by_field_name("body").map(|body| {
                if body.kind() == "pair" {
                    children(body)
                } else {
                    vec![body]
                }
            });
            results.extend(body.into_iter().flatten().map(|part| self.eval(part)));
        }
        Value::List(results)
    }

    /// Calls one of the script's own functions, unless it is already running.
    pub(super) fn invoke(
        &mut self,
        function: Node<'a>,
        arguments: &[Value<'a>],
        keywords: &Value<'a>,
    ) -> Value<'a> {
        const DEEPEST_CALL: usize = 12;
        // Following every path through a large program would take exponential time.
        const MOST_CALLS: usize = 24;
        // A small helper may be called until this much of its text has been played through.
        const HELPER_BYTES: usize = 100_000;
        let calls = self.calls.entry(function.id()).or_default();
        *calls += 1;
        let most_calls = MOST_CALLS.max(HELPER_BYTES / function.byte_range().len().max(200));
        if *calls > most_calls
            || self.running.contains(&function.id())
            || self.running.len() > DEEPEST_CALL
        {
            self.tracer.not_followed(Unfollowed::Limit(
                "functions that are called very often or deeply",
            ));
            return Value::Unknown;
        }
        self.running.push(function.id());
        self.scopes.push(BTreeMap::new());
        let parameters = function.child_by_field_name("parameters").map_or_else(
            || {
                function
                    .child_by_field_name("parameter")
                    .into_iter()
                    .collect()
            },
            children,
        );
        let parameters: Vec<Node> = parameters
            .into_iter()
            .filter(|parameter| !among(self.text(*parameter), "self cls"))
            .collect();
        for (index, parameter) in parameters.into_iter().enumerate() {
            let inner = ["pattern", "name"]
                .iter()
                .find_map(|field| parameter.child_by_field_name(field));
            let target = inner
                .or(parameter
                    .named_child(0)
                    .filter(|_| parameter.kind() == "typed_parameter"))
                .unwrap_or(parameter);
            if among(target.kind(), "rest_pattern list_splat_pattern")
                && let Some(name) = target.named_child(0)
            {
                self.bind(
                    name,
                    Value::List(arguments.get(index..).unwrap_or_default().to_vec()),
                );
                continue;
            }
            let value = arguments
                .get(index)
                .or(keywords.get(self.text(target)))
                .cloned()
                .unwrap_or_else(|| self.field(parameter, "value"));
            self.bind(target, value);
        }
        let outer = self.returned.take();
        let value = self.field(function, "body");
        self.scopes.pop();
        self.running.pop();
        std::mem::replace(&mut self.returned, outer).unwrap_or(value)
    }
}
