//! mise's tasks, in its configuration file or as scripts in a tasks folder.

use std::path::PathBuf;

use platform::paths::text_matches;
use shell::Args;
use toml::{Table, Value};

use super::fill;
use crate::holes::UNKNOWN;
use crate::languages::shell::{Script, run as run_shell, run_text};
use crate::programs::tasks::{follow_task, nearest, note_unparsed};
use crate::state::{Player, Switch, Tracer};
use crate::words::{among, quoted};

const FILES: [&str; 4] = [
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".config/mise.toml",
];
const TASK_FOLDERS: [&str; 4] = ["mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks"];
const OWN: &str = "install i use u ls list env trust doctor tasks settings which where current activate \
    upgrade version self-update";

/// The nearest configuration file. Without one that parses, there may still be scripts in a tasks folder.
struct Config {
    folder: PathBuf,
    document: Table,
}

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let (options, rest) = Args::leading(words, "-C -E -j --cd --env --jobs");
    let call = match rest.split_first() {
        None => return,
        Some((command, _)) if among(command, OWN) => return,
        Some((command, after)) if among(command, "exec x") => return execute(tracer, after),
        Some((command, after)) if among(command, "run r") => after,
        Some(_) => rest,
    };
    let (run_options, call) = Args::leading(call, "-C -j --cd --jobs");
    if options.has("-n --dry-run") || run_options.has("-n --dry-run") {
        return;
    }

    let folder = run_options.value("-C --cd").or(options.value("-C --cd"));
    tracer.in_folder(folder, |tracer| {
        let config = Config::read(tracer);
        let tasks = call.split(|word| word == ":::");
        for (name, arguments) in tasks.filter_map(<[String]>::split_first) {
            let arguments = arguments
                .strip_prefix(&["--".to_owned()])
                .unwrap_or(arguments);
            config.run_named(tracer, name, arguments);
        }
    });
}

fn execute(tracer: &mut Tracer, words: &[String]) {
    let args = Args::parse(words, "-c --command");
    if let Some(text) = args.value("-c --command") {
        run_text(tracer, text);
    } else if let Some(separator) = args.separator {
        tracer.exec_words(args.operands_from(separator));
    }
}

/// The commands or task names in a value, where a single item may stand for a list of one.
fn texts(value: Option<&Value>) -> Vec<&str> {
    let items = value.map(|value| {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
    });
    items
        .into_iter()
        .flatten()
        .filter_map(|item| item.as_str().or_else(|| item.get("task")?.as_str()))
        .collect()
}

impl Config {
    fn read(tracer: &mut Tracer) -> Self {
        let Some(found) = nearest(tracer, &FILES) else {
            return Self {
                folder: tracer.cwd.to_path_buf(),
                document: Table::new(),
            };
        };

        let document = found.text.parse().unwrap_or_else(|_| {
            note_unparsed(tracer, &found.path);
            Table::new()
        });
        Self {
            folder: found.folder,
            document,
        }
    }

    /// `name` may be an alias, or a pattern for several tasks.
    fn run_named(&self, tracer: &mut Tracer, name: &str, arguments: &[String]) {
        let tasks = self.document.get("tasks").and_then(Value::as_table);
        let matching: Vec<(&String, &Value)> = tasks
            .into_iter()
            .flatten()
            .filter(|(own, task)| {
                text_matches(name, own) || texts(task.get("alias")).contains(&name)
            })
            .collect();
        if matching.is_empty() {
            return self.run_file_task(tracer, name, arguments);
        }

        for (own, task) in matching {
            follow_task(tracer, format!("mise run {own}"), &self.folder, |tracer| {
                self.run_task(tracer, task, arguments)
            });
        }
    }

    fn run_file_task(&self, tracer: &mut Tracer, name: &str, arguments: &[String]) {
        for tasks in TASK_FOLDERS {
            let path = self.folder.join(tasks).join(name.replace(':', "/"));
            let script = path.to_string_lossy();
            if tracer.is_folder(&script) == Some(false) {
                return follow_task(tracer, format!("mise run {name}"), &self.folder, |tracer| {
                    tracer.exec_as(&script, arguments)
                });
            }
        }
    }

    fn run_task(&self, tracer: &mut Tracer, task: &Value, arguments: &[String]) {
        for key in ["depends", "depends_post"] {
            for dependency in texts(task.get(key)) {
                let name = dependency.split(' ').next().unwrap_or_default();
                self.run_named(tracer, name, &[]);
            }
        }

        let scopes = [self.document.get("env"), task.get("env")];
        for (name, value) in scopes
            .into_iter()
            .flatten()
            .filter_map(Value::as_table)
            .flatten()
        {
            if let Some(value) = value.as_str() {
                tracer.variables.set_exported(name, &self.render(value));
            }
        }

        let folder = task.get("dir").and_then(Value::as_str);
        let folder = folder.map(|folder| self.render(folder));
        tracer.in_folder(folder.as_deref(), |tracer| {
            for text in texts(task.get("run").or(task.get("file")).or(Some(task))) {
                let passed = if text.contains('\n') {
                    String::new()
                } else {
                    quoted(arguments)
                };
                let text = format!("{} {passed}", self.render(text));
                let script = Script {
                    arguments,
                    switches: &[Switch::ExitOnError],
                    ..Script::of(&text)
                };
                run_shell(tracer, &script);
            }
        });
    }

    fn render(&self, template: &str) -> String {
        fill(template, |expression| {
            if expression == "config_root" {
                return self.folder.display().to_string();
            }
            let name = expression.strip_prefix("vars.");
            let value = name.and_then(|name| self.document.get("vars")?.get(name)?.as_str());
            value.unwrap_or(UNKNOWN).to_owned()
        })
    }
}
