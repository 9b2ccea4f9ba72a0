//! Method calls, known by the method's name: paths, strings, open files and database clients.

use model::Extent;

use super::Walker;
use super::calls::Call;
use super::value::{Value, resolve_paths};
use crate::args::among;
use crate::holes::{derived, is_known};
use crate::languages::sql;
use crate::state::with_home;

const RUNS_SQL: &str = "execute executescript executemany exec query run raw unsafe prepare sql $executeRaw $executeRawUnsafe $queryRaw \
    $queryRawUnsafe exec_driver_sql none";
/// String methods whose result still shows the text.
const KEEPS_TEXT: &str =
    "encode read json readlines splitlines split items values lower upper replace get group match";
const KEEPS_VALUE: &str = "strip rstrip lstrip trim resolve absolute as_posix";

impl<'a> Walker<'a, '_, '_> {
    /// `callee` is the called expression as it is written.
    pub(super) fn method_call(
        &mut self,
        receiver: &Value,
        method: &str,
        callee: &str,
        call: &Call,
    ) -> Option<Value> {
        match (receiver, method) {
            (Value::File(path), "read" | "readline" | "readlines") => return Some(self.read(path)),
            (Value::File(path), "write" | "writelines") => self.write(path, false, &call.text(0)),
            (Value::Arguments { .. }, "includes") if is_known(&call.text(0)) => {
                return Some(self.has_argument(&call.text(0)));
            }
            (Value::Arguments { skipped }, "slice") => {
                return Some(Value::Arguments {
                    skipped: skipped + call.text(0).parse().unwrap_or(0),
                });
            }
            (_, "parse_args") => return Some(Value::Arguments { skipped: 0 }),
            (_, "add_argument") if call.option("action").as_deref() == Some("store_true") => {
                let given = call.texts().iter().any(|spelling| {
                    !spelling.starts_with("--") && self.arguments.contains(spelling)
                });
                self.switches
                    .extend(call.texts().into_iter().filter(|_| !given));
            }
            (Value::List(items), "includes" | "has") => {
                return Some(self.is_among(call.arguments.first()?, items));
            }
            (
                Value::List(items),
                "pop" | "shift" | "remove" | "discard" | "clear" | "splice" | "delete",
            ) => {
                self.has_shrunk_list = true;
                let texts = items.iter().map(Value::text).collect();
                return among(method, "pop shift").then(|| Value::Text(self.tracer.one_of(texts)));
            }
            (Value::List(_), "filter" | "sort" | "reverse") => return Some(receiver.clone()),
            (Value::List(items), "join") => {
                return Some(Value::Text(
                    items
                        .iter()
                        .map(Value::text)
                        .collect::<Vec<String>>()
                        .join(&call.text(0)),
                ));
            }
            (Value::Text(text), _) => {
                return self
                    .text_method(text, method, call)
                    .or_else(|| self.database_method(method, callee, call));
            }
            _ => {
                return self
                    .database_method(method, callee, call)
                    .or_else(|| self.cloud_method(method));
            }
        }
        Some(Value::Unknown)
    }

    fn text_method(&mut self, text: &str, method: &str, call: &Call) -> Option<Value> {
        let first = call.text(0);
        let result = match method {
            "exists" => return Some(self.exists(text)),
            "read_text" | "read_bytes" => return Some(self.read(text)),
            "open" => {
                return Some(
                    self.open(
                        text.to_owned(),
                        call.option("mode")
                            .or(call.arguments.first().map(Value::text)),
                    ),
                );
            }
            "glob" => return Some(self.matching(&format!("{text}/{first}"))),
            "rglob" => return Some(self.matching(&format!("{text}/**/{first}"))),
            "iterdir" => return Some(self.matching(&format!("{text}/*"))),
            // In `line.split("=")` only the part after the sign is secret.
            "split" | "partition" if first == "=" => {
                let value = Value::Text(derived(text));
                return Some(Value::List(vec![Value::Unknown, value.clone(), value]));
            }
            "split" if is_known(text) && (call.arguments.is_empty() || is_known(&first)) => {
                let pieces: Vec<&str> = if call.arguments.is_empty() {
                    text.split_whitespace().collect()
                } else {
                    text.split(&first).collect()
                };
                return Some(Value::List(
                    pieces
                        .into_iter()
                        .map(|piece| Value::Text(piece.to_owned()))
                        .collect(),
                ));
            }
            // A string's `replace` takes two arguments, and a path's takes one.
            "rename" | "replace" if call.arguments.len() == 1 => {
                self.tracer.rename(text, &first, true);
                first
            }
            "unlink" | "write_text" | "write_bytes" | "mkdir" => {
                match method {
                    "unlink" => self.tracer.delete(text, Extent::Entry),
                    "mkdir" => self.tracer.make_folder(text),
                    _ => self.write(text, true, &first),
                }
                return Some(Value::Unknown);
            }
            "pipe" if matches!(&call.arguments[..], [Value::Name(to)] if among(to, "process.stdout process.stderr")) =>
            {
                self.tracer.print(text);
                return Some(Value::Unknown);
            }
            "expanduser" => with_home(self.tracer.machine, text),
            "joinpath" => resolve_paths(&[vec![text.to_owned()], call.texts()].concat()),
            "format" => call
                .texts()
                .iter()
                .fold(text.to_owned(), |text, value| text.replacen("{}", value, 1))
                .replace('{', crate::holes::UNKNOWN),
            "join" => match call.arguments.first() {
                Some(Value::List(items)) => items
                    .iter()
                    .map(Value::text)
                    .collect::<Vec<String>>()
                    .join(text),
                _ => derived(&first),
            },
            "filter" | "decode" | "toString" | "text" => text.to_owned(),
            _ if among(method, KEEPS_VALUE) => text.trim().to_owned(),
            _ if among(method, KEEPS_TEXT) => derived(text),
            _ => return None,
        };
        Some(Value::Text(result))
    }

    fn database_method(&mut self, method: &str, callee: &str, call: &Call) -> Option<Value> {
        let unfiltered = call.arguments.first().is_none_or(Value::is_empty_object)
            && call.options.is_empty_object();
        let chain: String = callee.split_whitespace().collect();
        let is_whole_table = (chain.ends_with(".objects.all().delete")
            || chain.contains(".query(")
            || chain.ends_with(".query.delete")
            || chain.starts_with("knex("))
            && !chain.contains("filter")
            && !chain.contains("where");
        let (change, drops) = match method {
            _ if among(method, RUNS_SQL)
                && matches!(call.arguments.first(), Some(Value::Text(_))) =>
            {
                let location = self.location();
                sql::run(self.tracer, &call.text(0), &location, false);
                return None;
            }
            "dropDatabase" | "drop_database" => ("deletes the whole database", true),
            "drop_all" | "drop_tables" | "dropAllTables" => ("deletes every table", true),
            "sync" if call.is_set("force") => ("deletes every table", true),
            "dropCollection" | "drop_collection" | "dropTable" | "dropTableIfExists" => {
                ("deletes a table and all its rows", true)
            }
            "drop" if call.arguments.is_empty() && unfiltered => {
                ("deletes a collection and all its documents", true)
            }
            "flushall" | "flushdb" | "flushAll" | "flushDb" => ("deletes every key in Redis", true),
            "deleteMany" | "delete_many" if unfiltered => ("deletes every row of a table", false),
            "remove" if chain.starts_with("db.") && unfiltered => {
                ("deletes every row of a table", false)
            }
            "updateMany" | "update_many"
                if matches!(&call.arguments[..], [filter, change, ..]
                    if filter.is_empty_object() && change.get("$unset").is_some()) =>
            {
                ("removes a field from every row of a table", false)
            }
            "delete" | "del" | "truncate" if is_whole_table && call.arguments.is_empty() => {
                ("deletes every row of a table", false)
            }
            "destroy"
                if call.is_set("truncate")
                    || call
                        .options
                        .get("where")
                        .is_some_and(Value::is_empty_object) =>
            {
                ("deletes every row of a table", false)
            }
            _ => return None,
        };
        let location = self.location();
        self.tracer.lose_data(change, drops, &location);
        Some(Value::Unknown)
    }

    /// Cloud SDKs name their calls as their command lines do: `delete_bucket`, `DeleteStackCommand`.
    fn cloud_method(&mut self, method: &str) -> Option<Value> {
        const SDKS: [&str; 9] = [
            "boto3",
            "aws-sdk",
            "google.cloud",
            "@google-cloud/",
            "azure.mgmt",
            "@azure/",
            "kubernetes",
            "@octokit/",
            "firebase_admin",
        ];
        // Taking a message off a queue is how it is consumed.
        const ROUTINE: &str = "message tags tagging";
        let words = secrets::words(method.trim_start_matches("new "));
        let (verb, what) = words.split_first()?;
        let what: Vec<&str> = what
            .iter()
            .map(String::as_str)
            .filter(|word| *word != "command")
            .collect();
        let destroys = among(verb, "delete terminate destroy purge")
            && !what.is_empty()
            && !what.iter().any(|word| among(word, ROUTINE));
        if !destroys
            || !self.tracer.spend(self.source.len() / 8)
            || !SDKS.iter().any(|sdk| self.source.contains(sdk))
        {
            return None;
        }
        self.tracer.emit(model::Effect::Destroy(format!(
            "deletes a cloud resource ({})",
            what.join(" ")
        )));
        Some(Value::Unknown)
    }

    fn location(&mut self) -> model::Location {
        self.database
            .get_or_insert_with(|| self.tracer.project_database())
            .clone()
    }
}
