//! Calls of library functions, known by their dotted names.

use tree_sitter::Node;

use super::statements::module_name;
use super::value::{Value, join_paths};
use super::{Language, Walker};
use crate::args::among;
use crate::call::with_home;
use crate::holes::{DECODED, DOWNLOADED, UNKNOWN, derived};
use crate::programs::databases::sqlite_file;
use crate::{WriteMode, url};

/// Functions that take a callback to run later, on an event or a request.
const DEFERRING: &str = "get post put patch delete all use on once route command action createServer serve addEventListener describe \
    it test schedule setInterval handler mutation query subscribe tool";
/// Functions whose result shows whatever went into them.
const TRANSPARENT: &str = "str repr dict list sorted bytes enumerate String json.dumps json.loads json.load JSON.stringify JSON.parse \
    Buffer.from base64.b64encode btoa yaml.safe_load yaml.load tomllib.load tomllib.loads dotenv.parse Object.entries Object.values util.inspect";
const REQUESTS: &str = "requests httpx axios got ky fetch node-fetch urllib.request https http";

pub(super) struct Call<'a> {
    pub arguments: Vec<Value<'a>>,
    /// Python's keyword arguments, or JavaScript's options object.
    pub options: Value<'a>,
}

impl Call<'_> {
    pub fn text(&self, index: usize) -> String {
        self.arguments.get(index).map_or_else(|| UNKNOWN.to_owned(), Value::text)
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
    pub(super) fn call(&mut self, node: Node<'a>) -> Value<'a> {
        let Some(callee) = node.child_by_field_name("function").or(node.child_by_field_name("constructor"))
        else {
            return Value::Unknown;
        };
        let receiver = callee
            .child_by_field_name("object")
            .filter(|_| !callee.kind().starts_with("subscript"))
            .map(|object| self.eval(object));
        let method = self.text(callee).rsplit(['.', '?']).next().unwrap_or_default().trim();
        let function = match &receiver {
            Some(object @ (Value::Name(_) | Value::Object(_))) => self.member(object.clone(), method),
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
        let call = Call { options: last_object.cloned().unwrap_or(Value::Object(keywords)), arguments };
        if self.file.is_some() {
            self.tracer.set_line(node.start_position().row + 1);
        }
        let own = if let Value::Function(own) = function { Some(own) } else { None };
        if let Some(own) = own.or(self
            .methods
            .get(method)
            .copied()
            .filter(|_| receiver.is_some() && !matches!(receiver, Some(Value::Text(_) | Value::File(_)))))
        {
            return self.invoke(own, &call.arguments, &call.options);
        }
        let known = if let Value::Name(name) = &function { self.library_call(name, &call) } else { None };
        // A parser such as Python's configparser takes the file's content into itself.
        if let (None, "read" | "read_file", Some(Value::Unknown), [Value::Text(path) | Value::File(path)]) =
            (&known, method, &receiver, &call.arguments[..])
            && self.tracer.is_folder(path) == Some(false)
        {
            let content = Value::Text(derived(&self.read(path).text()));
            self.define(self.field_text(callee, "object"), content);
        }
        let receiver = receiver.unwrap_or(Value::Unknown);
        let result = known.or_else(|| self.method_call(&receiver, method, self.text(callee), &call));
        let is_deferred = among(method, DEFERRING)
            && !matches!(&function, Value::Name(name) if name.starts_with("http") && method == "get");
        for argument in call.arguments.iter().filter(|_| !is_deferred) {
            if let Value::Function(callback) = argument {
                let handed = match (&result, method) {
                    (Some(content), "readFile" | "readdir") => vec![vec![Value::Unknown, content.clone()]],
                    (_, "then") => vec![vec![receiver.clone()]],
                    _ => self.each(receiver.clone()).into_iter().map(|item| vec![item]).collect(),
                };
                let results: Vec<Value> = handed
                    .iter()
                    .map(|arguments| self.invoke(*callback, arguments, &Value::Unknown))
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

    fn library_call(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let name = name.strip_suffix("Sync").unwrap_or(name);
        let first = call.text(0);
        let text = match name {
            "require" | "__import__" | "importlib.import_module"
                if first.starts_with(['.', '/']) && first.ends_with(".json") =>
            {
                return Some(self.read(&first));
            }
            "require" | "__import__" | "importlib.import_module" => {
                return Some(Value::Name(module_name(&first)));
            }
            "util.promisify" => return call.arguments.first().cloned(),
            "os.getenv" | "os.environ.get" | "Deno.env.get" => {
                let value = self.environment(&first);
                let is_unset =
                    matches!(self.tracer.holes.sole(&value.text()), Some(crate::holes::Source::Unset));
                return Some(call.arguments.get(1).filter(|_| is_unset).cloned().unwrap_or(value));
            }
            "os.environ.items" => {
                return Some(Value::List(vec![Value::List(vec![
                    Value::Unknown,
                    Value::Text(crate::holes::ENVIRONMENT.to_owned()),
                ])]));
            }
            "os.environ.copy" | "os.environ.values" | "Deno.env.toObject" => {
                crate::holes::ENVIRONMENT.to_owned()
            }
            "dotenv.dotenv_values" => {
                return Some(self.read(if call.arguments.is_empty() { ".env" } else { &first }));
            }
            "dotenv.config" => {
                return Some(Value::Object(vec![(
                    "parsed".to_owned(),
                    self.read(&call.option("path").unwrap_or_else(|| ".env".to_owned())),
                )]));
            }
            "pathlib.Path" | "Path" | "pathlib.PurePath" if call.arguments.is_empty() => ".".to_owned(),
            "pathlib.Path" | "Path" | "pathlib.PurePath" | "os.path.join" | "path.resolve" => {
                join_paths(&call.texts(), true)
            }
            "path.join" => join_paths(&call.texts(), false),
            "URL" | "url.URL" if call.arguments.len() == 2 => format!("{}/../{first}", call.text(1)),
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
                first + &call.option("data").map_or_else(String::new, |data| format!("?{data}"))
            }
            "os.path.dirname" | "path.dirname" => first + "/..",
            "os.path.expanduser" => with_home(self.tracer.machine, &first),
            "os.path.expandvars" => first.replace("$HOME", &self.tracer.variable("HOME")),
            "pathlib.Path.home" | "Path.home" | "os.homedir" => self.tracer.variable("HOME"),
            "pathlib.Path.cwd" | "Path.cwd" | "os.getcwd" | "process.cwd" | "Deno.cwd" => {
                self.tracer.variable("PWD")
            }
            "tempfile.gettempdir" | "os.tmpdir" => "/tmp".to_owned(),
            "fs.mkdtemp" => {
                self.tracer.fresh_name(if crate::holes::is_known(&first) { &first } else { "/tmp/" })
            }
            "tempfile.mkstemp" => {
                return Some(Value::List(vec![Value::Unknown, Value::Text(self.tracer.fresh_name("/tmp/"))]));
            }
            _ if name.starts_with("tempfile.") => self.tracer.fresh_name("/tmp/"),
            "shlex.split" => {
                return Some(Value::List(shlex::split(&first)?.into_iter().map(Value::Text).collect()));
            }
            "sys.stdin.read" => self.tracer.input(),
            "base64.b64decode" | "atob" | "bytes.fromhex" | "zlib.decompress" | "codecs.decode" => {
                derived(&(first + DECODED))
            }
            "Buffer.from" if among(&call.text(1), "base64 hex") => derived(&(first + DECODED)),
            "list" | "sorted" | "Array.from" if !matches!(call.arguments.first(), Some(Value::Name(_))) => {
                return call.arguments.first().cloned();
            }
            "list" | "sorted" => return None,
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

    pub(super) fn read(&mut self, path: &str) -> Value<'a> {
        self.read_files.push(path.to_owned());
        Value::Text(self.tracer.read(if path == "0" { "-" } else { path }))
    }

    pub(super) fn write(&mut self, path: &str, replaces: bool, content: &str) {
        let is_edit = !replaces
            || self
                .read_files
                .iter()
                .rev()
                .take(64)
                .any(|read| self.tracer.absolute(read) == self.tracer.absolute(path));
        self.tracer.write(path, if is_edit { WriteMode::Modify } else { WriteMode::Replace }, content);
    }

    pub(super) fn open(&mut self, path: String, mode: Option<String>) -> Value<'a> {
        match mode.filter(|mode| mode.contains(['w', 'a', 'x', '+'])) {
            Some(mode) => self.write(&path, mode.contains('w'), ""),
            None => self.read_files.push(path.clone()),
        }
        Value::File(path)
    }

    /// The paths that a wildcard matches, as one value.
    pub(super) fn matching(&mut self, pattern: &str) -> Value<'a> {
        let found = if crate::holes::is_known(pattern) {
            self.tracer.glob(pattern)
        } else {
            vec![pattern.replace('*', UNKNOWN)]
        };
        Value::Text(self.tracer.one_of(found))
    }

    fn file_call(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let (first, second) = (call.text(0), call.text(1));
        match name {
            "open" | "io.open" | "codecs.open" | "fs.open" => {
                return Some(
                    self.open(first, call.option("mode").or(call.arguments.get(1).map(Value::text))),
                );
            }
            "fs.createWriteStream" => {
                return Some(self.open(first, call.option("flags").or(Some("w".to_owned()))));
            }
            "Bun.file" | "fs.createReadStream" => return Some(self.read(&first)),
            "fs.readFile" | "fs.readJson" | "Deno.readTextFile" => return Some(self.read(&first)),
            "glob.glob" | "glob.iglob" | "glob" | "glob.sync" | "fs.glob" | "fast-glob"
            | "fast-glob.sync" => return Some(self.matching(&first)),
            "os.listdir" | "fs.readdir" if crate::holes::is_known(&first) => {
                let names = self.tracer.list(&first);
                return Some(Value::Text(self.tracer.one_of(names)));
            }
            "shutil.rmtree" | "fs.remove" | "fs.emptyDir" | "rimraf" | "rimraf.sync" | "rimraf.rimraf"
            | "del" | "del.delete" | "del.deleteAsync" => {
                let targets = if let Some(Value::List(items)) = call.arguments.first() {
                    items.iter().map(Value::text).collect()
                } else {
                    vec![first]
                };
                let targets: Vec<String> =
                    targets.iter().flat_map(|target| self.tracer.glob_or_literal(target)).collect();
                targets.iter().for_each(|target| self.tracer.delete(target, true));
            }
            "os.remove" | "os.unlink" | "fs.unlink" => self.tracer.delete(&first, false),
            "fs.rm" | "fs.rmdir" | "Deno.remove" => self.tracer.delete(&first, call.is_set("recursive")),
            "fs.writeFile" | "fs.outputFile" | "fs.writeJson" | "Bun.write" | "Deno.writeTextFile" => {
                self.write(&first, call.option("flag").is_none_or(|flag| flag == "w"), &second)
            }
            "fs.appendFile" => self.write(&first, false, &second),
            "os.truncate" | "fs.truncate" => self.tracer.write(&first, WriteMode::Replace, ""),
            "os.rename" | "os.replace" | "shutil.move" | "fs.rename" | "fs.move" => {
                self.tracer.exec_words(&["mv", "--", &first, &second])
            }
            "shutil.copy" | "shutil.copy2" | "shutil.copyfile" | "fs.copyFile" => {
                self.tracer.exec_words(&["cp", "--", &first, &second])
            }
            "shutil.copytree" | "fs.cp" | "fs.copy" => self.tracer.copy(&first, &second, true),
            "os.makedirs" | "os.mkdir" | "fs.mkdir" => self.tracer.make_folder(&first),
            "os.chdir" | "process.chdir" => self.tracer.cwd = self.tracer.absolute(&first).into(),
            "sqlite3.connect"
            | "duckdb.connect"
            | "better-sqlite3"
            | "sqlite3.Database"
            | "sqlite.Database"
            | "bun:sqlite.Database" => {
                self.database = Some(sqlite_file(self.tracer, &first));
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    fn process_call(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let (module, function) = name.rsplit_once('.').unwrap_or(("", name));
        let words = |value: Option<&Value>| {
            if let Some(Value::List(items)) = value {
                Some(items.iter().map(Value::text).collect::<Vec<String>>())
            } else {
                None
            }
        };
        match (module, function) {
            ("" | "pprint" | "rich", "print" | "pprint")
            | ("console" | "logging", _)
            | ("sys.stdout" | "sys.stderr" | "process.stdout" | "process.stderr", "write") => {
                match call.options.get("file") {
                    Some(Value::File(path)) => self.write(path, false, &call.texts().concat()),
                    _ => self.tracer.print(&(call.texts().join(" ") + UNKNOWN)),
                }
                return Some(Value::Unknown);
            }
            ("", "exec" | "eval" | "Function") | ("vm", _) => {
                let code = self.tracer.filled_in(&call.text(0));
                self.tracer.check_origin(&code);
                let language = self.language;
                self.tracer.deeper(|tracer| super::run(tracer, language, &code, None, &[]));
                return Some(Value::Unknown);
            }
            ("os", "system" | "popen")
            | (
                "subprocess",
                "run" | "call" | "check_call" | "check_output" | "Popen" | "getoutput" | "getstatusoutput",
            ) => {}
            ("child_process", "exec" | "execFile" | "spawn") | ("Bun", "spawn") | ("shelljs", "exec") => {}
            (_, "$" | "execa" | "execaCommand") => {}
            _ => return None,
        }
        let listed = words(call.arguments.first())
            .or_else(|| Some([vec![call.text(0)], words(call.arguments.get(1))?].concat()));
        let (folder, input) = (call.option("cwd"), call.option("input"));
        let run = |tracer: &mut crate::tracer::Tracer| match &listed {
            Some(words) => tracer.exec(words),
            None => tracer.run_text(&call.text(0)),
        };
        let output = self
            .tracer
            .capture(|tracer| {
                tracer.with_input(input.as_deref(), |tracer| tracer.in_folder(folder.as_deref(), run))
            })
            .1;
        let is_shown = match self.language {
            Language::Python => {
                among(function, "system run call check_call Popen")
                    && !call.is_set("capture_output")
                    && call.options.get("stdout").is_none()
            }
            Language::JavaScript => call.option("stdio").as_deref() == Some("inherit") || function == "$",
        };
        if is_shown {
            self.tracer.print(&output);
        }
        Some(Value::Text(output))
    }

    fn network_call(&mut self, name: &str, call: &Call<'a>) -> Option<Value<'a>> {
        let (module, function) =
            name.rsplit_once('.').filter(|_| !among(name, REQUESTS)).unwrap_or((name, "get"));
        if !among(module, REQUESTS)
            && among(
                function,
                "connect create_engine MongoClient Pool Client createPool createConnection createClient Redis from_url Sequelize",
            )
            || among(name, "postgres ioredis")
        {
            let address = ["connectionString", "host", "url"]
                .iter()
                .find_map(|key| call.option(key))
                .or(call.arguments.first().filter(|first| matches!(first, Value::Text(_))).map(Value::text));
            if let Some(address) =
                address.filter(|address| crate::holes::is_known(address) && !address.starts_with("http"))
            {
                self.database = Some(match address.strip_prefix("sqlite:///") {
                    Some(file) => sqlite_file(self.tracer, file),
                    None => self.tracer.database_at(Some(address.as_str()).filter(|address| {
                        !address.contains('=') || address.contains("host=") || address.contains("://")
                    })),
                });
            }
            return None;
        }
        // A client or session takes the same calls as its library.
        if among(module, REQUESTS) && among(function, "Client AsyncClient Session create") {
            return Some(Value::Name(format!(
                "{module} {}",
                call.option("base_url").or(call.option("baseURL")).unwrap_or_default().replace('.', " ")
            )));
        }
        let (module, base) = module
            .split_once(' ')
            .map_or((module, String::new()), |(module, base)| (module, base.replace(' ', ".")));
        if !among(module, REQUESTS) || !among(function, "get post put patch delete head urlopen urlretrieve")
        {
            return None;
        }
        let mut sent = call.texts().concat() + &call.options.text();
        if let Value::Object(options) = &call.options {
            let values = options.iter().flat_map(|(_, value)| {
                if let Value::Object(inner) = value {
                    inner.iter().map(|(_, value)| value).collect()
                } else {
                    vec![value]
                }
            });
            for value in values {
                if let Value::File(path) = value {
                    sent += &self.read(path).text();
                }
            }
        }
        let address = if call.text(0).contains("://") { call.text(0) } else { base + &call.text(0) };
        let method = call.option("method").unwrap_or_else(|| function.to_owned());
        // A project's program that talks to its services is not the agent reaching out, unless it deletes.
        if self.file.is_none()
            || method.eq_ignore_ascii_case("delete")
                && crate::holes::is_known(&url::host(&address).replace(crate::holes::GAP, UNKNOWN))
        {
            return Some(Value::Text(crate::programs::network::request(
                self.tracer,
                &method,
                &address,
                &sent,
            )));
        }
        self.tracer.send(&sent, &url::host(&address));
        Some(Value::Text(DOWNLOADED.to_owned()))
    }
}
