//! Library calls that print, evaluate code or start programs.

use super::calls::Call;
use super::value::Value;
use super::{Language, Walker};
use crate::holes::UNKNOWN;
use crate::languages::shell::run_text;
use crate::state::{Player, Tracer};
use crate::words::among;

impl Walker<'_, '_, '_> {
    /// `None` if the name is no such function. A program's result is what it prints.
    pub(super) fn process_call(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (module, function) = name.rsplit_once('.').unwrap_or(("", name));
        match (module, function) {
            ("" | "pprint" | "rich", "print" | "pprint")
            | ("console" | "logging", _)
            | ("sys.stdout" | "sys.stderr" | "process.stdout" | "process.stderr", "write") => {
                self.print(call)
            }
            ("", "exec" | "eval" | "Function") | ("vm", _) => self.run_code(&call.text(0)),
            _ if starts_program(module, function) => {
                return Some(self.start(module, function, call));
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    fn print(&mut self, call: &Call) {
        match call.options.get("file") {
            Some(Value::File(path)) => self.append(path, &call.texts().concat()),
            _ => self.tracer.print(&(call.texts().join(" ") + UNKNOWN)),
        }
    }

    fn run_code(&mut self, text: &str) {
        let code = self.tracer.filled_in(text);
        self.tracer.check_origin(&code);

        let language = self.language;
        self.tracer
            .deeper(|tracer| super::run(tracer, language, &code, None, &[]));
    }

    fn start(&mut self, module: &str, function: &str, call: &Call) -> Value {
        let folder = call.option("cwd");
        let input = call.option("input");
        let first_step = self.tracer.position();
        let ((), output) = self.tracer.capture(|tracer| {
            tracer.with_input(input.as_deref(), |tracer| {
                tracer.in_folder(folder.as_deref(), |tracer| run_command(tracer, call))
            })
        });

        if !self.throws_on_failure(module, function, call) {
            self.tracer.ignore_failure_since(first_step);
        }
        if self.shows_output(function, call) {
            self.tracer.print(&output);
        }
        Value::Text(output)
    }

    fn throws_on_failure(&self, module: &str, function: &str, call: &Call) -> bool {
        match self.language {
            Language::Python => function.starts_with("check_") || call.is_set("check"),
            Language::JavaScript => module != "shelljs" && function != "spawn",
        }
    }

    /// Whether the program prints to the script's own output.
    fn shows_output(&self, function: &str, call: &Call) -> bool {
        match self.language {
            Language::Python => {
                among(function, "system run call check_call Popen")
                    && !call.is_set("capture_output")
                    && call.options.get("stdout").is_none()
            }
            Language::JavaScript => {
                call.option("stdio").as_deref() == Some("inherit") || function == "$"
            }
        }
    }
}

fn starts_program(module: &str, function: &str) -> bool {
    let starters = match module {
        "os" => "system popen",
        "subprocess" => "run call check_call check_output Popen getoutput getstatusoutput",
        "child_process" => "exec execFile spawn",
        "Bun" => "spawn",
        "shelljs" => "exec",
        _ => "",
    };
    among(function, starters) || among(function, "$ execa execaCommand")
}

fn run_command(tracer: &mut Tracer, call: &Call) {
    match listed_words(call) {
        Some(words) if call.is_set("shell") => run_text(tracer, &words.join(" ")),
        Some(words) => tracer.exec(&words),
        None => run_text(tracer, &call.text(0)),
    }
}

/// The words of `run(["rm", path])` or `spawn("rm", [path])`. `None` if the command is one text.
fn listed_words(call: &Call) -> Option<Vec<String>> {
    if let Some(words) = call.arguments.first()?.item_texts() {
        return Some(words);
    }

    let arguments = call.arguments.get(1)?.item_texts()?;
    Some([vec![call.text(0)], arguments].concat())
}
