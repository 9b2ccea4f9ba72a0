//! Simple statements: imports and whatever binds a name.

use tree_sitter::Node;

use super::value::Value;
use super::{Walker, children};
use crate::holes::{UNKNOWN, derived, is_known};
use crate::words::among;

/// Modules that offer the same functions go by one name.
pub(super) fn module_name(name: &str) -> String {
    match name.trim_matches(['"', '\'']).trim_start_matches("node:") {
        "fs/promises" | "fs-extra" | "graceful-fs" => "fs".to_owned(),
        other => other.to_owned(),
    }
}

impl<'a> Walker<'a, '_, '_> {
    /// Any expression or simple statement that is no literal.
    pub(super) fn binding_or_call(&mut self, node: Node<'a>) -> Value {
        match node.kind() {
            "call" | "call_expression" | "new_expression" => return self.call(node),
            "assignment"
            | "assignment_expression"
            | "variable_declarator"
            | "named_expression"
            | "public_field_definition"
            | "augmented_assignment"
            | "augmented_assignment_expression" => return self.assignment(node),
            "list_comprehension"
            | "generator_expression"
            | "set_comprehension"
            | "dictionary_comprehension" => return self.comprehension(node),
            "import_statement" | "import_from_statement" => self.import(node),
            "global_statement" | "nonlocal_statement" => {
                for name in children(node) {
                    self.share(self.text(name));
                }
            }
            "as_pattern" => {
                let value = self.first_child(node);
                self.define(self.field_text(node, "alias"), value);
            }
            "function_definition" | "function_declaration" => {
                let function = self.function(node);
                self.define(self.field_text(node, "name"), function);
            }
            "class_definition" | "class_declaration" => self.class(node),
            "return_statement" => {
                let value = self.first_child(node);
                self.returned.push(value);
            }
            "block" | "statement_block" => _ = self.run(node),
            "update_expression" => self.assign(
                self.field_text(node, "argument"),
                Value::Text(UNKNOWN.to_owned()),
            ),
            _ => {
                for child in children(node) {
                    self.eval(child);
                }
            }
        }
        Value::Unknown
    }

    fn first_child(&mut self, node: Node<'a>) -> Value {
        children(node)
            .first()
            .map_or(Value::Nothing, |first| self.eval(*first))
    }

    fn assignment(&mut self, node: Node<'a>) -> Value {
        let is_augmented = node.kind().starts_with("augmented");
        let value = match node
            .child_by_field_name("right")
            .or(node.child_by_field_name("value"))
        {
            // A counter is not followed.
            Some(right) if is_augmented && among(right.kind(), "integer number") => {
                Value::Text(UNKNOWN.to_owned())
            }
            Some(right) if is_augmented => self.field(node, "left").plus(self.eval(right)),
            Some(right) => self.eval(right),
            None => Value::Nothing,
        };

        match node
            .child_by_field_name("left")
            .or(node.child_by_field_name("name"))
        {
            // Unlike a declaration, and unlike Python's, this reaches into an outer function.
            Some(name)
                if name.kind() == "identifier"
                    && node.kind().ends_with("assignment_expression") =>
            {
                self.assign(self.text(name), value.clone())
            }
            Some(target) => self.bind(target, value.clone()),
            None => {}
        }
        value
    }

    /// Gives a value to the left side of an assignment, or to a loop's or a parameter's pattern.
    pub(super) fn bind(&mut self, target: Node<'a>, value: Value) {
        match target.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.define(self.text(target), value)
            }
            "attribute" | "member_expression"
                if among(self.field_text(target, "object"), "self this") =>
            {
                let name = self.text(target).rsplit('.').next().unwrap_or_default();
                self.set_own_field(name, value);
            }
            "attribute" | "member_expression" | "subscript" | "subscript_expression" => {
                self.bind_entry(target, value)
            }
            "object_pattern" => self.bind_members(target, &value),
            "pattern_list" | "tuple_pattern" | "array_pattern" => self.bind_items(target, &value),
            _ => {}
        }
    }

    /// `table[key] = value`, `list[index] = value` and `object.name = value`.
    fn bind_entry(&mut self, target: Node<'a>, value: Value) {
        /// How many entries of a growing table keep their keys.
        const KEPT_ENTRIES: usize = 64;
        let [whole, key] = children(target)[..] else {
            return;
        };
        let old = self.eval(whole);
        let key = if target.kind().starts_with("subscript") {
            self.eval(key).text()
        } else {
            self.text(key).to_owned()
        };

        let mut new = old.clone();
        match &mut new {
            Value::Object(entries) => {
                match entries
                    .iter_mut()
                    .find(|(own, _)| *own == key && is_known(own))
                {
                    Some((_, held)) => *held = value,
                    None => entries.push((key, value)),
                }
                // Each addition copies the table, so the end of a long one is folded into one entry that stands for it.
                if entries.len() > 2 * KEPT_ENTRIES {
                    let end = entries
                        .drain(KEPT_ENTRIES..)
                        .map(|(_, value)| value.text())
                        .collect();
                    entries.push((UNKNOWN.to_owned(), Value::Text(self.tracer.one_of(end))));
                }
            }
            Value::List(items) if target.kind().starts_with("subscript") => match (
                key.parse().ok().and_then(|at: usize| items.get_mut(at)),
                value,
            ) {
                (Some(item), value) => *item = value,
                // Any item may be the one that goes.
                (None, Value::List(more)) => {
                    items.extend(more.into_iter().filter(|item| !old.has_item(item)))
                }
                (None, value) => items.push(value),
            },
            _ => return,
        }
        self.change_in_place(whole, &old, new);
    }

    /// Gives a list or table new content, wherever the expression has it from.
    pub(super) fn change_in_place(&mut self, place: Node<'a>, old: &Value, new: Value) {
        self.change_other_names(self.text(place), old, &new);
        let mut start = place;
        while let Some(object) = start
            .child_by_field_name("object")
            .or(start.child_by_field_name("value"))
        {
            start = object;
        }

        // Playing a call again would repeat its effects.
        match start.kind() {
            "identifier" if start == place => self.assign(self.text(place), new),
            "identifier" | "this" if !self.text(place).contains('(') => self.bind(place, new),
            _ => {}
        }
    }

    /// `{ a, b: c } = value`
    fn bind_members(&mut self, pattern: Node<'a>, value: &Value) {
        for entry in children(pattern) {
            let key = entry
                .child_by_field_name("key")
                .or(entry.child_by_field_name("left"))
                .unwrap_or(entry);
            let member = self.member(value.clone(), self.text(key));
            self.bind(entry.child_by_field_name("value").unwrap_or(key), member);
        }
    }

    /// `a, b = value`
    fn bind_items(&mut self, pattern: Node<'a>, value: &Value) {
        for (index, part) in children(pattern).into_iter().enumerate() {
            let item = match value {
                Value::List(items) => items.get(index).cloned().unwrap_or(Value::Unknown),
                other => Value::Text(derived(&other.text())),
            };
            self.bind(part, item);
        }
    }

    fn import(&mut self, node: Node<'a>) {
        let module = node
            .child_by_field_name("module_name")
            .or(node.child_by_field_name("source"));
        let from = module.map(|module| module_name(self.text(module)));
        if let Some(module) = &from {
            self.note_import(module);
        }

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
                    if let Some(alias) = alias {
                        self.define(alias, Value::Name(name.to_owned()));
                    }
                }
            }
        }
    }

    fn comprehension(&mut self, node: Node<'a>) -> Value {
        let mut clauses = children(node);
        clauses.retain(|child| among(child.kind(), "for_in_clause if_clause"));
        let body = match node.child_by_field_name("body") {
            Some(pair) if pair.kind() == "pair" => children(pair),
            body => Vec::from_iter(body),
        };

        let mut results = Vec::new();
        self.comprehend(&clauses, &body, &mut results);
        if results.is_empty() {
            return self.listing(Vec::new());
        }
        Value::List(results)
    }

    /// Plays the body for whatever gets through these clauses.
    fn comprehend(&mut self, clauses: &[Node<'a>], body: &[Node<'a>], results: &mut Vec<Value>) {
        let Some((clause, rest)) = clauses.split_first() else {
            return results.extend(body.iter().map(|part| self.eval(*part)));
        };

        if let Some(target) = clause.child_by_field_name("left") {
            let iterable = self.field(*clause, "right");
            self.for_items(iterable, |walker, item| {
                walker.bind(target, item);
                walker.nested(|walker| walker.comprehend(rest, body, results));
            });
        } else if self.first_child(*clause) != Value::Certain(false) {
            self.nested(|walker| walker.comprehend(rest, body, results));
        }
    }
}
