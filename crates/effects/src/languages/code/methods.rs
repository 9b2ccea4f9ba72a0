//! Method calls, known by the method's name: on open files, lists, the command line, paths and strings.

use model::Extent;

use super::Walker;
use super::calls::Call;
use super::value::{Value, resolve_paths};
use crate::holes::{UNKNOWN, derived, is_known};
use crate::state::{Existing, with_home};
use crate::words::among;

/// String methods whose result still shows the text.
const KEEPS_TEXT: &str =
    "encode read json readlines splitlines split items values lower upper replace get group match";
/// Methods whose result names the same thing.
const KEEPS_VALUE: &str = "strip rstrip lstrip trim resolve absolute as_posix";
const SHRINKS_LIST: &str = "pop shift remove discard clear splice delete";

impl Walker<'_, '_, '_> {
    /// `callee` is the called expression as it is written. `None` if nothing is known of the result.
    pub(super) fn method_call(
        &mut self,
        receiver: &Value,
        method: &str,
        callee: &str,
        call: &Call,
    ) -> Option<Value> {
        match (receiver, method) {
            (Value::File(path), "read" | "readline" | "readlines") => Some(self.read(path)),
            (Value::File(path), "write" | "writelines") => {
                self.append(path, &call.text(0));
                Some(Value::Unknown)
            }

            (Value::Arguments { .. }, "includes") if is_known(&call.text(0)) => {
                Some(self.has_argument(&call.text(0)))
            }
            (Value::Arguments { skipped }, "slice") => Some(Value::Arguments {
                skipped: skipped + call.text(0).parse().unwrap_or(0),
            }),
            (_, "parse_args") => Some(Value::Arguments { skipped: 0 }),
            (_, "add_argument") if call.option("action").as_deref() == Some("store_true") => {
                self.declare_switch(call.texts());
                Some(Value::Unknown)
            }

            (Value::List(items), "includes" | "has") => {
                Some(self.is_among(call.arguments.first()?, items))
            }
            (Value::Pattern(regex), "test") => self.matches_regex(&call.text(0), regex),
            (Value::Pattern(regex), _) => self.regex_call(method, regex, &call.text(0)),
            (Value::Text(text), "match")
                if let [Value::Pattern(regex)] = &call.arguments[..]
                    && let Some(answer) = self.matches_regex(text, regex) =>
            {
                Some(answer)
            }

            // As in `name.split(".").pop()`.
            (Value::List(items), "pop")
                if callee.contains(".split(")
                    && let Some(last @ Value::Text(text)) = items.last()
                    && self.is_from_loop(text) =>
            {
                Some(last.clone())
            }
            (Value::List(_), _) if among(method, SHRINKS_LIST) => self.shrink(receiver, method),
            (Value::List(_), "filter" | "sort" | "reverse") => Some(receiver.clone()),
            (Value::List(_), "join") => {
                Some(Value::Text(receiver.item_texts()?.join(&call.text(0))))
            }

            (Value::Object(_), _)
                if let Some(items) = receiver.table_method(method)
                    && call.arguments.is_empty() =>
            {
                Some(items)
            }

            (Value::Text(text), "lower" | "toLowerCase") if self.is_from_loop(text) => {
                Some(Value::Text(text.to_lowercase()))
            }
            (Value::Text(text), _) => self
                .text_test(text, method, call)
                .or_else(|| self.path_method(text, method, call))
                .or_else(|| string_method(text, method, call))
                .or_else(|| self.database_method(method, callee, call)),
            _ => self
                .database_method(method, callee, call)
                .or_else(|| self.cloud_method(method)),
        }
    }

    /// A switch is later looked for by its long name, so one that is given by its letter is left unknown.
    fn declare_switch(&mut self, spellings: Vec<String>) {
        let is_given_short = spellings
            .iter()
            .any(|spelling| !spelling.starts_with("--") && self.arguments.contains(spelling));
        if !is_given_short {
            self.switches.extend(spellings);
        }
    }

    /// Which item goes is not followed, so the one that is returned may be any.
    fn shrink(&mut self, list: &Value, method: &str) -> Option<Value> {
        self.has_shrunk_list = true;
        if !among(method, "pop shift") {
            return None;
        }
        Some(Value::Text(self.tracer.one_of(list.item_texts()?)))
    }

    /// The methods of `pathlib.Path`.
    fn path_method(&mut self, path: &str, method: &str, call: &Call) -> Option<Value> {
        let first = call.text(0);
        Some(match method {
            "exists" => self.exists(path),
            "read_text" | "read_bytes" => self.read(path),
            "open" => {
                let mode = call
                    .option("mode")
                    .or(call.arguments.first().map(Value::text));
                self.open(path.to_owned(), mode)
            }
            "glob" => self.matching_hidden(&format!("{path}/{first}")),
            "rglob" => self.matching_hidden(&format!("{path}/**/{first}")),
            "iterdir" => self.matching_hidden(&format!("{path}/*")),
            "expanduser" => Value::Text(with_home(self.tracer.machine, path)),
            "joinpath" => Value::Text(resolve_paths(
                &[vec![path.to_owned()], call.texts()].concat(),
            )),
            // A string's `replace` takes two arguments, and a path's takes one.
            "rename" | "replace" if call.arguments.len() == 1 => {
                self.tracer.rename(path, &first, Existing::Replaced);
                Value::Text(first)
            }
            _ => return self.changing_method(path, method, call),
        })
    }

    /// The methods that are called for their effect alone. `text` is a path, or a stream's content.
    fn changing_method(&mut self, text: &str, method: &str, call: &Call) -> Option<Value> {
        match (method, &call.arguments[..]) {
            ("unlink", _) => self.tracer.delete(text, Extent::Entry),
            ("mkdir", _) => self.tracer.make_folder(text),
            ("write_text" | "write_bytes", _) => self.overwrite(text, &call.text(0)),
            ("pipe", [Value::Name(to)]) if among(to, "process.stdout process.stderr") => {
                self.tracer.print(text)
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }
}

fn string_method(text: &str, method: &str, call: &Call) -> Option<Value> {
    let first = call.text(0);
    Some(match method {
        // In `line.split("=")` only the part after the sign is secret.
        "split" | "partition" if first == "=" => {
            let value = Value::Text(derived(text));
            Value::List(vec![Value::Unknown, value.clone(), value])
        }
        "split" if is_known(text) && call.arguments.is_empty() => list_of(text.split_whitespace()),
        "split" if is_known(text) && is_known(&first) => list_of(text.split(&first)),
        "rsplit" if is_known(text) && call.text(1) == "1" => match text.rsplit_once(&first) {
            Some((start, end)) => list_of([start, end].into_iter()),
            None => list_of([text].into_iter()),
        },
        "format" => {
            let mut filled = text.to_owned();
            for value in call.texts() {
                filled = filled.replacen("{}", &value, 1);
            }
            Value::Text(filled.replace('{', UNKNOWN))
        }
        "join" => match call.arguments.first().and_then(Value::item_texts) {
            Some(items) => Value::Text(items.join(text)),
            None => Value::Text(derived(&first)),
        },
        "filter" | "decode" | "toString" | "text" => Value::Text(text.to_owned()),
        _ if among(method, KEEPS_VALUE) => Value::Text(text.trim().to_owned()),
        _ if among(method, KEEPS_TEXT) => Value::Text(derived(text)),
        _ => return None,
    })
}

fn list_of<'t>(pieces: impl Iterator<Item = &'t str>) -> Value {
    Value::List(pieces.map(|piece| Value::Text(piece.to_owned())).collect())
}
