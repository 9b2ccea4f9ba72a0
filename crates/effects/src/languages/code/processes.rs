//! Library calls that print, evaluate code or start programs.

use super::calls::Call;
use super::value::Value;
use super::{Language, Walker};
use crate::args::among;
use crate::holes::UNKNOWN;
use crate::languages::shell::run_text;
use crate::state::Player;

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn process_call(&mut self, name: &str, call: &Call) -> Option<Value> {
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
                self.tracer
                    .deeper(|tracer| super::run(tracer, language, &code, None, &[]));
                return Some(Value::Unknown);
            }
            ("os", "system" | "popen")
            | (
                "subprocess",
                "run" | "call" | "check_call" | "check_output" | "Popen" | "getoutput"
                | "getstatusoutput",
            ) => {}
            ("child_process", "exec" | "execFile" | "spawn")
            | ("Bun", "spawn")
            | ("shelljs", "exec") => {}
            (_, "$" | "execa" | "execaCommand") => {}
            _ => return None,
        }
        let listed = words(call.arguments.first())
            .or_else(|| Some([vec![call.text(0)], words(call.arguments.get(1))?].concat()));
        let (folder, input) = (call.option("cwd"), call.option("input"));
        let run = |tracer: &mut crate::state::Tracer| match &listed {
            Some(words) if call.is_set("shell") => run_text(tracer, &words.join(" ")),
            Some(words) => tracer.exec(words),
            None => run_text(tracer, &call.text(0)),
        };
        let start = self.tracer.position();
        let output = self
            .tracer
            .capture(|tracer| {
                tracer.with_input(input.as_deref(), |tracer| {
                    tracer.in_folder(folder.as_deref(), run)
                })
            })
            .1;
        let throws = match self.language {
            Language::Python => function.starts_with("check_") || call.is_set("check"),
            Language::JavaScript => module != "shelljs" && function != "spawn",
        };
        if !throws {
            self.tracer.ignore_failure_since(start);
        }
        let is_shown = match self.language {
            Language::Python => {
                among(function, "system run call check_call Popen")
                    && !call.is_set("capture_output")
                    && call.options.get("stdout").is_none()
            }
            Language::JavaScript => {
                call.option("stdio").as_deref() == Some("inherit") || function == "$"
            }
        };
        if is_shown {
            self.tracer.print(&output);
        }
        Some(Value::Text(output))
    }
}
