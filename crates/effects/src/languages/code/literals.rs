//! Expressions that only build or look up a value.

use tree_sitter::Node;

use super::filters::{extension, file_name};
use super::value::Value;
use super::{Language, Walker, children};
use crate::holes::{UNKNOWN, derived, is_known};
use crate::words::among;

/// A few characters from either end of a secret identify it without giving it away.
fn is_short_slice(written: &str) -> bool {
    let length = match written.split_once(':') {
        Some(("" | "0", end)) => Some(end),
        Some((start, "")) => start.strip_prefix('-'),
        _ => None,
    };
    length
        .and_then(|length| length.parse::<u8>().ok())
        .is_some_and(|length| length <= 10)
}

/// Whether an expression is written like a file's lines, of which a few are no glimpse.
fn is_lines(written: &str) -> bool {
    written.trim_end_matches("()").ends_with("lines")
        || written.trim_end_matches([')', '"', '\'']).ends_with("\\n")
}

impl<'a> Walker<'a, '_, '_> {
    /// `None` if the node is no such expression.
    pub(super) fn literal(&mut self, node: Node<'a>) -> Option<Value> {
        Some(match node.kind() {
            "string" | "template_string" | "concatenated_string" => Value::Text(self.string(node)),
            "identifier" | "shorthand_property_identifier" | "this" | "meta_property" => {
                self.lookup(self.text(node))
            }
            "regex" => {
                let case = if self.field_text(node, "flags").contains('i') {
                    "(?i)"
                } else {
                    ""
                };
                Value::Pattern(format!("{case}{}", self.field_text(node, "pattern")))
            }
            "none" | "null" | "undefined" => Value::Nothing,
            "true" | "false" => Value::Name(node.kind().to_owned()),
            "integer" | "number" => Value::Text(self.text(node).to_owned()),
            "list" | "tuple" | "set" | "array" | "expression_list" => {
                Value::List(self.items(node).0)
            }
            "dictionary" | "object" => Value::Object(
                children(node)
                    .into_iter()
                    .map(|entry| self.entry(entry))
                    .collect(),
            ),
            "attribute" | "member_expression" => {
                let object = self.field(node, "object");
                let field = match self.language {
                    Language::Python => "attribute",
                    Language::JavaScript => "property",
                };
                self.member(object, self.field_text(node, field))
            }
            "subscript" | "subscript_expression" => self.subscript(node),
            "binary_operator"
            | "binary_expression"
            | "boolean_operator"
            | "comparison_operator" => self.binary(node),
            "not_operator" | "unary_expression" => match self.field(node, "argument") {
                Value::Certain(holds) => Value::Certain(!holds),
                _ => Value::Unknown,
            },
            "conditional_expression" | "ternary_expression" => self.choice(node)?,
            "lambda" | "arrow_function" | "function_expression" => self.function(node),
            "parenthesized_expression"
            | "await"
            | "await_expression"
            | "as_expression"
            | "non_null_expression"
            | "satisfies_expression"
            | "interpolation"
            | "template_substitution"
            | "list_splat"
            | "spread_element" => self.eval(*children(node).first()?),
            _ => return None,
        })
    }

    fn string(&mut self, node: Node<'a>) -> String {
        let is_raw = self
            .text(node)
            .split(['"', '\''])
            .next()
            .is_some_and(|prefix| prefix.contains(['r', 'R']));

        let mut text = String::new();
        for part in children(node) {
            text += &match part.kind() {
                "string_start" | "string_end" => continue,
                "string_content" if is_raw => self.text(part).to_owned(),
                "string_content" | "string_fragment" | "escape_sequence" => {
                    shell::unescape(self.text(part))
                }
                _ => self.eval(part).text(),
            };
        }
        text
    }

    /// The items of a list or of a call's arguments, and the keyword arguments among them.
    pub(super) fn items(&mut self, node: Node<'a>) -> (Vec<Value>, Vec<(String, Value)>) {
        let (mut items, mut keywords) = (Vec::new(), Vec::new());
        for child in children(node) {
            match child.kind() {
                "keyword_argument" => keywords.push((
                    self.field_text(child, "name").to_owned(),
                    self.field(child, "value"),
                )),
                kind => match self.eval(child) {
                    Value::List(spread) if among(kind, "list_splat spread_element") => {
                        items.extend(spread)
                    }
                    value => items.push(value),
                },
            }
        }
        (items, keywords)
    }

    fn entry(&mut self, entry: Node<'a>) -> (String, Value) {
        match entry.kind() {
            "pair" => (
                self.field_text(entry, "key")
                    .trim_matches(['"', '\''])
                    .to_owned(),
                self.field(entry, "value"),
            ),
            "method_definition" => (
                self.field_text(entry, "name").to_owned(),
                self.function(entry),
            ),
            _ => (self.text(entry).to_owned(), self.eval(entry)),
        }
    }

    /// A name that the script has not bound is taken for a global or a module.
    pub(super) fn lookup(&mut self, name: &str) -> Value {
        if let Some(value) = self.variable(name) {
            return value;
        }

        let script = || {
            self.tracer
                .absolute(self.file.unwrap_or("-"))
                .display()
                .to_string()
        };
        match name {
            "__file__" | "__filename" => Value::Text(script()),
            "__dirname" => Value::Text(script() + "/.."),
            _ => Value::Name(name.to_owned()),
        }
    }

    /// `object.name`
    pub(super) fn member(&mut self, object: Value, name: &str) -> Value {
        match (object, name) {
            (Value::Name(base), _) => match (base.as_str(), name) {
                ("os.environ" | "process.env" | "Bun.env", _)
                    if shell::is_name(name)
                        && !among(name, "get items keys copy values setdefault pop") =>
                {
                    self.environment(name)
                }
                ("sys" | "process", "argv") => Value::Arguments { skipped: 0 },
                ("sys", "stdin") => Value::File("-".to_owned()),
                ("import.meta", "url" | "filename" | "path") => self.lookup("__filename"),
                ("import.meta", "dirname" | "dir") => self.lookup("__dirname"),
                ("fs", "promises" | "default") => Value::Name(base),
                ("self" | "this", _) => self
                    .own_field(name)
                    .unwrap_or_else(|| Value::Name(format!("{base}.{name}"))),
                _ => Value::Name(format!("{base}.{name}")),
            },
            (Value::Text(path), "name") if self.is_from_loop(&path) => {
                Value::Text(file_name(&path).to_owned())
            }
            (Value::Text(path), "suffix") if self.is_from_loop(&path) => {
                Value::Text(extension(&path).to_owned())
            }
            (Value::Text(path), "parent") => Value::Text(path + "/.."),
            (Value::Text(path), "parents") => Value::List(
                (1..=6)
                    .map(|levels| Value::Text(path.clone() + &"/..".repeat(levels)))
                    .collect(),
            ),
            (
                Value::Text(_),
                "length" | "name" | "stem" | "suffix" | "status" | "status_code" | "returncode"
                | "ok",
            ) => Value::Unknown,
            (Value::Text(text), "pathname" | "path") => Value::Text(text),
            (Value::Text(text), _) if !is_known(&text) => self.part_of(&text, name),
            (Value::Arguments { .. }, _) => self.option(name),
            // An entry whose key is not known may be the one.
            (object, _) => object
                .get(name)
                .or(object.get(UNKNOWN))
                .cloned()
                .unwrap_or(Value::Unknown),
        }
    }

    /// One field of something unknown. It keeps a secret's mark unless its name says that it is something else.
    fn part_of(&self, whole: &str, key: &str) -> Value {
        let is_plain = among(
            &key.to_lowercase(),
            "port host hostname node_env project_id client_email type version scheme",
        );
        if is_plain {
            Value::Unknown
        } else {
            Value::Text(derived(whole))
        }
    }

    /// The value of an environment variable.
    pub(super) fn environment(&mut self, name: &str) -> Value {
        if is_known(name) {
            Value::Text(self.tracer.variable(name))
        } else {
            Value::Unknown
        }
    }

    fn subscript(&mut self, node: Node<'a>) -> Value {
        let (object_field, key_field) = match self.language {
            Language::Python => ("value", "subscript"),
            Language::JavaScript => ("object", "index"),
        };
        let object = self.field(node, object_field);
        let key = self.field(node, key_field).text();
        let written_key = self.field_text(node, key_field);
        let is_glimpse =
            is_short_slice(written_key) && !is_lines(self.field_text(node, object_field));

        match (object, key.parse::<usize>()) {
            (Value::Arguments { skipped }, Ok(index)) => {
                let rest = self.arguments_from(skipped + index);
                rest.into_iter().next().unwrap_or(Value::Unknown)
            }
            (Value::Arguments { skipped }, _) => Value::Arguments {
                skipped: skipped + written_key.trim_end_matches(':').parse().unwrap_or(0),
            },
            (Value::List(items), Ok(index)) => {
                items.into_iter().nth(index).unwrap_or(Value::Unknown)
            }
            (Value::List(ref items), _)
                if written_key == "-1"
                    && let Some(last @ Value::Text(text)) = items.last()
                    && self.is_from_loop(text) =>
            {
                last.clone()
            }
            (Value::List(items), _)
                if !written_key.contains(':') && !written_key.starts_with('-') =>
            {
                self.any_of(items)
            }
            (Value::Object(entries), _) if !is_known(&key) => {
                self.any_of(entries.into_iter().map(|(_, value)| value).collect())
            }
            (Value::Text(_), _) if is_glimpse => Value::Unknown,
            (object @ (Value::Name(_) | Value::Object(_)), _) if is_known(&key) => {
                self.member(object, &key)
            }
            (object @ Value::Name(_), _) => Value::Text(object.text()),
            (object, _) => self.part_of(&object.text(), &key),
        }
    }
}
