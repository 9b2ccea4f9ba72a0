//! Calls of library functions, known by their dotted names.

use tree_sitter::Node;

use super::statements::module_name;
use super::value::{Value, join_paths, resolve_paths};
use super::{Language, Walker};
use crate::args::among;
use crate::holes::{DECODED, UNKNOWN, derived};
use crate::state::with_home;

/// Functions that take a callback to run later, on an event or a request.
const DEFERRING: &str = "get post put patch delete all use on once route command action createServer serve addEventListener describe \
    it test schedule setInterval handler mutation query subscribe tool";
/// Functions whose result shows whatever went into them.
const TRANSPARENT: &str = "str repr dict bytes enumerate String json.dumps json.loads json.load JSON.stringify JSON.parse \
    Buffer.from base64.b64encode btoa yaml.safe_load yaml.load tomllib.load tomllib.loads dotenv.parse Object.entries Object.values util.inspect";

/// How many items of a growing list keep their places.
const KEPT_ITEMS: usize = 64;

pub(super) struct Call {
    pub arguments: Vec<Value>,
    /// Python's keyword arguments, or JavaScript's options object.
    pub options: Value,
}

impl Call {
    pub fn text(&self, index: usize) -> String {
        self.arguments
            .get(index)
            .map_or_else(|| UNKNOWN.to_owned(), Value::text)
    }

    pub fn texts(&self) -> Vec<String> {
        self.arguments.iter().map(Value::text).collect()
    }

    pub fn option(&self, name: &str) -> Option<String> {
        self.options.get(name).map(Value::text)
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.options.get(name).is_some_and(Value::is_true)
    }
}

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Value {
        let Some(callee) = node
            .child_by_field_name("function")
            .or(node.child_by_field_name("constructor"))
        else {
            return Value::Unknown;
        };
        let receiver = callee
            .child_by_field_name("object")
            .filter(|_| !callee.kind().starts_with("subscript"))
            .map(|object| self.eval(object));
        let method = self
            .text(callee)
            .rsplit(['.', '?'])
            .next()
            .unwrap_or_default()
            .trim();
        let function = match &receiver {
            Some(object @ (Value::Name(_) | Value::Object(_))) => {
                self.member(object.clone(), method)
            }
            Some(_) => Value::Unknown,
            None if callee.kind() == "import" => Value::Name("require".to_owned()),
            None => self.eval(callee),
        };
        let (arguments, keywords) = match node.child_by_field_name("arguments") {
            Some(list) if among(list.kind(), "arguments argument_list") => self.items(list),
            Some(only) => (vec![self.eval(only)], Vec::new()),
            None => Default::default(),
        };
        let last_object = arguments
            .iter()
            .rfind(|argument| matches!(argument, Value::Object(_)))
            .filter(|_| self.language == Language::JavaScript);
        let call = Call {
            options: last_object.cloned().unwrap_or(Value::Object(keywords)),
            arguments,
        };
        if self.file.is_some() {
            self.tracer.set_line(node.start_position().row + 1);
        }
        let known = match &function {
            Value::Function(own) => return self.invoke(*own, &call.arguments, &call.options),
            Value::Name(name) => {
                self.note_call(name.rsplit('.').next().unwrap_or(name), &call.arguments);
                self.library_call(name, &call)
            }
            _ => {
                self.note_call(method, &call.arguments);
                None
            }
        };
        // A method that wraps another often shares its name, as `execute` does with a cursor's.
        if let (None, Some(receiver), Some(own)) = (&known, &receiver, self.methods.get(method))
            && !matches!(receiver, Value::Text(_) | Value::File(_))
            && !self.running.contains(own)
        {
            return self.invoke(*own, &call.arguments, &call.options);
        }
        if let Some(mut items) = receiver
            .as_ref()
            .and_then(|list| list.grown(method, &call.arguments))
        {
            // Each addition copies the list, so the end of a long one is folded into one item that stands for it.
            if items.len() > 2 * KEPT_ITEMS {
                let end = items
                    .split_off(KEPT_ITEMS)
                    .iter()
                    .map(Value::text)
                    .collect();
                items.push(Value::Text(self.tracer.one_of(end)));
            }
            self.assign(self.field_text(callee, "object"), Value::List(items));
        }
        // A parser such as Python's configparser takes the file's content into itself.
        if let (
            None,
            "read" | "read_file",
            Some(Value::Unknown),
            [Value::Text(path) | Value::File(path)],
        ) = (&known, method, &receiver, &call.arguments[..])
            && self.tracer.is_folder(path) == Some(false)
        {
            let content = Value::Text(derived(&self.read(path).text()));
            self.assign(self.field_text(callee, "object"), content);
        }
        let receiver = receiver.unwrap_or(Value::Unknown);
        let result =
            known.or_else(|| self.method_call(&receiver, method, self.text(callee), &call));
        let is_deferred = among(method, DEFERRING)
            && !matches!(&function, Value::Name(name) if (name.starts_with("http") && method == "get") || (name.starts_with("process.on") && call.text(0) == "exit"));
        for argument in call.arguments.iter().filter(|_| !is_deferred) {
            if matches!(
                (argument, method),
                (Value::Function(_), _) | (Value::Name(_), "then" | "forEach")
            ) {
                let handed = match (&result, method) {
                    (Some(content), "readFile" | "readdir") => {
                        vec![vec![Value::Unknown, content.clone()]]
                    }
                    (_, "then") => vec![vec![receiver.clone()]],
                    _ => self
                        .each(receiver.clone())
                        .into_iter()
                        .map(|item| vec![item])
                        .collect(),
                };
                let results: Vec<Value> = handed
                    .into_iter()
                    .map(|arguments| self.call_back(argument, arguments))
                    .collect();
                if among(method, "map then") {
                    return if method == "map" {
                        Value::List(results)
                    } else {
                        results.into_iter().next().unwrap_or(Value::Unknown)
                    };
                }
            }
        }
        result.unwrap_or(Value::Unknown)
    }

    fn call_back(&mut self, callback: &Value, arguments: Vec<Value>) -> Value {
        match callback {
            Value::Function(own) => self.invoke(*own, &arguments, &Value::Unknown),
            Value::Name(name) => self
                .library_call(
                    name,
                    &Call {
                        arguments,
                        options: Value::Unknown,
                    },
                )
                .unwrap_or(Value::Unknown),
            _ => Value::Unknown,
        }
    }

    fn library_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let name = name.strip_suffix("Sync").unwrap_or(name);
        let first = call.text(0);
        let text = match name {
            "require" | "__import__" | "importlib.import_module"
                if first.starts_with(['.', '/']) && first.ends_with(".json") =>
            {
                return Some(self.read(&first));
            }
            "require" | "__import__" | "importlib.import_module" => {
                self.note_import(&crate::holes::shown(&module_name(&first)));
                return Some(Value::Name(module_name(&first)));
            }
            "util.promisify" => return call.arguments.first().cloned(),
            "os.getenv" | "os.environ.get" | "Deno.env.get" => {
                let value = self.environment(&first);
                let is_unset = matches!(
                    self.tracer.holes.sole(&value.text()),
                    Some(crate::holes::Source::Unset)
                );
                return Some(
                    call.arguments
                        .get(1)
                        .filter(|_| is_unset)
                        .cloned()
                        .unwrap_or(value),
                );
            }
            "os.environ.items" => {
                return Some(Value::List(vec![Value::List(vec![
                    Value::Unknown,
                    Value::Text(crate::holes::ENVIRONMENT.to_owned()),
                ])]));
            }
            "os.environ.copy" => return Some(Value::Name("os.environ".to_owned())),
            "os.environ.values" | "Deno.env.toObject" => crate::holes::ENVIRONMENT.to_owned(),
            "dotenv.dotenv_values" => {
                return Some(self.read(if call.arguments.is_empty() {
                    ".env"
                } else {
                    &first
                }));
            }
            "dotenv.config" => {
                return Some(Value::Object(vec![(
                    "parsed".to_owned(),
                    self.read(&call.option("path").unwrap_or_else(|| ".env".to_owned())),
                )]));
            }
            "pathlib.Path" | "Path" | "pathlib.PurePath" if call.arguments.is_empty() => {
                ".".to_owned()
            }
            "pathlib.Path" | "Path" | "pathlib.PurePath" | "os.path.join" | "path.resolve" => {
                resolve_paths(&call.texts())
            }
            "path.join" => join_paths(&call.texts()),
            "URL" | "url.URL" if call.arguments.len() == 2 => {
                format!("{}/../{first}", call.text(1))
            }
            "os.path.abspath"
            | "os.path.realpath"
            | "os.path.normpath"
            | "path.normalize"
            | "url.fileURLToPath"
            | "str"
            | "String"
            | "URL"
            | "os.fspath"
            | "urllib.request.Request"
            | "textwrap.dedent"
            | "shlex.quote"
            | "sqlalchemy.text" => {
                first
                    + &call
                        .option("data")
                        .map_or_else(String::new, |data| format!("?{data}"))
            }
            "os.path.dirname" | "path.dirname" => first + "/..",
            "os.path.expanduser" => with_home(self.tracer.machine, &first),
            "os.path.expandvars" => first.replace("$HOME", &self.tracer.variable("HOME")),
            "pathlib.Path.home" | "Path.home" | "os.homedir" => self.tracer.variable("HOME"),
            "pathlib.Path.cwd" | "Path.cwd" | "os.getcwd" | "process.cwd" | "Deno.cwd" => {
                self.tracer.variable("PWD")
            }
            "tempfile.gettempdir" | "os.tmpdir" => "/tmp".to_owned(),
            "fs.mkdtemp" => self.tracer.fresh_name(if crate::holes::is_known(&first) {
                &first
            } else {
                "/tmp/"
            }),
            "tempfile.mkstemp" => {
                return Some(Value::List(vec![
                    Value::Unknown,
                    Value::Text(self.tracer.fresh_name("/tmp/")),
                ]));
            }
            _ if name.starts_with("tempfile.") => self.tracer.fresh_name("/tmp/"),
            "shlex.split" => {
                return Some(Value::List(
                    shlex::split(&first)?.into_iter().map(Value::Text).collect(),
                ));
            }
            "base64.b64decode" | "atob" | "bytes.fromhex" | "zlib.decompress" | "codecs.decode" => {
                derived(&(first + DECODED))
            }
            "Buffer.from" if among(&call.text(1), "base64 hex") => derived(&(first + DECODED)),
            "list" | "sorted" | "Array.from" => {
                return match call.arguments.first()? {
                    // Of a table, these give only the keys.
                    Value::Name(_) | Value::Object(_) => None,
                    Value::File(path) => Some(self.read(path)),
                    other => Some(other.clone()),
                };
            }
            _ if among(name, TRANSPARENT) => match call.arguments.first() {
                Some(Value::File(path)) => derived(&self.read(path).text()),
                _ => derived(&first),
            },
            _ => {
                return self
                    .file_call(name, call)
                    .or_else(|| self.process_call(name, call))
                    .or_else(|| self.network_call(name, call));
            }
        };
        Some(Value::Text(text))
    }
}
