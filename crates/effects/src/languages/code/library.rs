//! Library functions, known by their dotted names. Those here only give a value: `files`, `processes` and
//! `network` have the ones that act.

use super::Walker;
use super::calls::Call;
use super::filters::{any_is, extension, file_name};
use super::statements::module_name;
use super::value::{Value, join_paths, resolve_paths};
use crate::holes::{DECODED, ENVIRONMENT, Source, derived, is_known, shown};
use crate::state::with_home;
use crate::words::among;

/// Functions whose result is, for our purposes, their first argument.
const UNCHANGING: &str = "os.path.abspath os.path.realpath os.path.normpath path.normalize url.fileURLToPath \
    str String URL os.fspath urllib.request.Request textwrap.dedent shlex.quote sqlalchemy.text";
/// Functions whose result shows whatever went into them.
const TRANSPARENT: &str = "repr dict bytes enumerate json.dumps json.loads json.load JSON.stringify JSON.parse \
    Buffer.from base64.b64encode btoa yaml.safe_load yaml.load tomllib.load tomllib.loads dotenv.parse \
    Object.entries Object.values util.inspect";

impl Walker<'_, '_, '_> {
    /// Plays a call and gives its result. `None` if the name is not known, so that it may still be a method's.
    pub(super) fn library_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let name = name.strip_suffix("Sync").unwrap_or(name);
        if among(name, "require __import__ importlib.import_module") {
            return Some(self.require(&call.text(0)));
        }

        self.environment_call(name, call)
            .or_else(|| self.path_call(name, call).map(Value::Text))
            .or_else(|| self.temporary_call(name, call))
            .or_else(|| self.items_call(name, call))
            .or_else(|| self.converting_call(name, call))
            .or_else(|| self.file_call(name, call))
            .or_else(|| self.process_call(name, call))
            .or_else(|| self.network_call(name, call))
    }

    fn require(&mut self, written: &str) -> Value {
        if written.starts_with(['.', '/']) && written.ends_with(".json") {
            return self.read(written);
        }

        let module = module_name(written);
        self.note_import(&shown(&module));
        Value::Name(module)
    }

    fn environment_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let every_value = || Value::Text(ENVIRONMENT.to_owned());
        Some(match name {
            "os.getenv" | "os.environ.get" | "Deno.env.get" => {
                let value = self.environment(&call.text(0));
                match call.arguments.get(1) {
                    Some(default) if self.is_unset(&value) => default.clone(),
                    _ => value,
                }
            }
            "os.environ.items" => {
                Value::List(vec![Value::List(vec![Value::Unknown, every_value()])])
            }
            "os.environ.copy" => Value::Name("os.environ".to_owned()),
            "os.environ.values" | "Deno.env.toObject" => every_value(),
            "dotenv.dotenv_values" if call.arguments.is_empty() => self.read(".env"),
            "dotenv.dotenv_values" => self.read(&call.text(0)),
            "dotenv.config" => {
                let content = self.read(call.option("path").as_deref().unwrap_or(".env"));
                Value::Object(vec![("parsed".to_owned(), content)])
            }
            _ => return None,
        })
    }

    /// Whether this is the value of an environment variable that is not set.
    pub(super) fn is_unset(&self, value: &Value) -> bool {
        matches!(self.tracer.holes.sole(&value.text()), Some(Source::Unset))
    }

    fn path_call(&mut self, name: &str, call: &Call) -> Option<String> {
        Some(match name {
            "pathlib.Path" | "Path" | "pathlib.PurePath" if call.arguments.is_empty() => {
                ".".to_owned()
            }
            "pathlib.Path" | "Path" | "pathlib.PurePath" | "os.path.join" | "path.resolve" => {
                resolve_paths(&call.texts())
            }
            "path.join" => join_paths(&call.texts()),
            "URL" | "url.URL" if call.arguments.len() == 2 => {
                format!("{}/../{}", call.text(1), call.text(0))
            }
            "os.path.basename" | "path.basename"
                if call.arguments.len() == 1 && self.is_from_loop(&call.text(0)) =>
            {
                file_name(&call.text(0)).to_owned()
            }
            "path.extname" if self.is_from_loop(&call.text(0)) => {
                extension(&call.text(0)).to_owned()
            }
            "os.path.dirname" | "path.dirname" => call.text(0) + "/..",
            "os.path.expanduser" => with_home(self.tracer.machine, &call.text(0)),
            "os.path.expandvars" => call.text(0).replace("$HOME", &self.tracer.variable("HOME")),
            "pathlib.Path.home" | "Path.home" | "os.homedir" => self.tracer.variable("HOME"),
            "pathlib.Path.cwd" | "Path.cwd" | "os.getcwd" | "process.cwd" | "Deno.cwd" => {
                self.tracer.variable("PWD")
            }
            _ => return None,
        })
    }

    fn temporary_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let path = match name {
            "tempfile.gettempdir" | "os.tmpdir" => "/tmp".to_owned(),
            "fs.mkdtemp" if is_known(&call.text(0)) => self.tracer.fresh_name(&call.text(0)),
            _ if name == "fs.mkdtemp" || name.starts_with("tempfile.") => {
                self.tracer.fresh_name("/tmp/")
            }
            _ => return None,
        };

        // This one gives a file descriptor too.
        if name == "tempfile.mkstemp" {
            return Some(Value::List(vec![Value::Unknown, Value::Text(path)]));
        }
        Some(Value::Text(path))
    }

    fn converting_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let decoded = || Value::Text(derived(&(call.text(0) + DECODED)));
        Some(match name {
            "fnmatch.fnmatch" => self.matches_pattern(&call.text(0), &call.text(1))?,
            "os.path.splitext" if self.is_from_loop(&call.text(0)) => Value::List(vec![
                Value::Unknown,
                Value::Text(extension(&call.text(0)).to_owned()),
            ]),
            "any" | "all" if let [Value::List(tests)] = &call.arguments[..] => {
                let is_any = name == "any";
                Value::Certain(any_is(tests, &Value::Certain(is_any))? == is_any)
            }
            "re.compile" | "re.search" | "re.match" | "re.fullmatch" => {
                let mut texts = call.texts();
                let flags = call
                    .arguments
                    .last()
                    .filter(|last| matches!(last, Value::Name(_)))
                    .or(call.options.get("flags"));
                match flags {
                    Some(Value::Name(flag)) if among(flag, "re.I re.IGNORECASE") => {
                        texts.first_mut()?.insert_str(0, "(?i)")
                    }
                    Some(_) => return None,
                    None => {}
                }
                match name.trim_start_matches("re.") {
                    "compile" => Value::Pattern(texts.into_iter().next()?),
                    method => self.regex_call(method, texts.first()?, texts.get(1)?)?,
                }
            }
            "util.promisify" => call.arguments.first()?.clone(),
            "shlex.split" => {
                let words = shlex::split(&call.text(0))?;
                Value::List(words.into_iter().map(Value::Text).collect())
            }
            "base64.b64decode" | "atob" | "bytes.fromhex" | "zlib.decompress" | "codecs.decode" => {
                decoded()
            }
            "Buffer.from" if among(&call.text(1), "base64 hex") => decoded(),
            "list" | "sorted" | "Array.from" => match call.arguments.first()? {
                // Of a table, these give only the keys.
                Value::Name(_) | Value::Object(_) => return None,
                Value::File(path) => self.read(path),
                other => other.clone(),
            },
            // A request's body goes wherever its address does.
            _ if among(name, UNCHANGING) => match call.option("data") {
                Some(data) => Value::Text(format!("{}?{data}", call.text(0))),
                None => Value::Text(call.text(0)),
            },
            _ if among(name, TRANSPARENT) => match call.arguments.first() {
                Some(Value::File(path)) => Value::Text(derived(&self.read(path).text())),
                _ => Value::Text(derived(&call.text(0))),
            },
            _ => return None,
        })
    }
}
