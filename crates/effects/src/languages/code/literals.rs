//! Expressions that only build or look up a value.

use tree_sitter::Node;

use super::value::{Value, resolve_paths};
use super::{Language, Walker, children};
use crate::args::among;
use crate::holes::{UNKNOWN, derived, is_known};
use crate::state::{Branching, Ending};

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
                let name = self.field_text(
                    node,
                    if self.language == Language::Python {
                        "attribute"
                    } else {
                        "property"
                    },
                );
                self.member(object, name)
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

    fn choice(&mut self, node: Node<'a>) -> Option<Value> {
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
            (object, _) => object.get(name).cloned().unwrap_or(Value::Unknown),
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

    pub(super) fn environment(&mut self, name: &str) -> Value {
        if is_known(name) {
            Value::Text(self.tracer.variable(name))
        } else {
            Value::Unknown
        }
    }

    fn subscript(&mut self, node: Node<'a>) -> Value {
        let fields = if self.language == Language::Python {
            ["value", "subscript"]
        } else {
            ["object", "index"]
        };
        let (object, written) = (
            self.field(node, fields[0]),
            self.field_text(node, fields[1]),
        );
        let key = self.field(node, fields[1]).text();
        match (object, key.parse::<usize>()) {
            (Value::Arguments { skipped }, Ok(index)) => self
                .arguments_from(skipped + index)
                .into_iter()
                .next()
                .unwrap_or(Value::Unknown),
            (Value::Arguments { skipped }, _) => Value::Arguments {
                skipped: skipped + written.trim_end_matches(':').parse().unwrap_or(0),
            },
            (Value::List(items), Ok(index)) => {
                items.into_iter().nth(index).unwrap_or(Value::Unknown)
            }
            (Value::Text(_), _)
                if is_short_slice(written) && !is_lines(self.field_text(node, fields[0])) =>
            {
                Value::Unknown
            }
            (object @ (Value::Name(_) | Value::Object(_)), _) if is_known(&key) => {
                self.member(object, &key)
            }
            (object @ Value::Name(_), _) => Value::Text(object.text()),
            (object, _) => self.part_of(&object.text(), &key),
        }
    }

    fn binary(&mut self, node: Node<'a>) -> Value {
        let operands = children(node);
        let (Some(first), Some(second)) = (operands.first(), operands.get(1)) else {
            return Value::Unknown;
        };
        let operator = self
            .source
            .get(first.end_byte()..second.start_byte())
            .unwrap_or_default()
            .trim();
        let left = self.eval(*first);
        if let Value::Certain(holds) = left
            && among(operator, if holds { "or ||" } else { "and &&" })
        {
            return left;
        }

        let may_be_skipped =
            among(operator, "and or && || ??") && !matches!(left, Value::Certain(_));
        let right = if may_be_skipped {
            self.maybe(|walker| walker.eval(*second))
        } else {
            self.eval(*second)
        };
        match (left, operator, right) {
            (left, "+", right) => left.plus(right),
            (left @ Value::Text(_), "/", right) | (left, "/", right @ Value::Text(_)) => {
                Value::Text(resolve_paths(&[left.text(), right.text()]))
            }
            (Value::Text(format), "%", right) => {
                let values = if let Value::List(items) = right {
                    items
                } else {
                    vec![right]
                };
                Value::Text(
                    values
                        .iter()
                        .fold(format, |text, value| text.replacen("%s", &value.text(), 1)),
                )
            }
            (Value::Text(word), "in" | "not in", Value::Arguments { .. }) if is_known(&word) => {
                match self.has_argument(&word) {
                    Value::Certain(is_given) => Value::Certain(is_given == (operator == "in")),
                    unknown => unknown,
                }
            }
            (item, "in" | "not in", Value::List(items)) if self.language == Language::Python => {
                match self.is_among(&item, &items) {
                    Value::Certain(is_there) => Value::Certain(is_there == (operator == "in")),
                    unknown => unknown,
                }
            }
            (left, "==" | "===" | "!=" | "!==", right) => self
                .argument_equals(&left, &right)
                .map_or(Value::Unknown, |is_equal| {
                    Value::Certain(is_equal == operator.starts_with('='))
                }),
            (left, "or" | "||" | "??", right) => {
                let text = left.text();
                let is_missing = text == UNKNOWN
                    || matches!(
                        self.tracer.holes.sole(&text),
                        Some(crate::holes::Source::Unset)
                    );
                if (is_missing && matches!(right, Value::Text(_)))
                    || matches!(left, Value::Certain(_))
                {
                    right
                } else {
                    left
                }
            }
            (_, "and" | "&&", Value::Certain(false)) => Value::Certain(false),
            _ => Value::Unknown,
        }
    }
}
