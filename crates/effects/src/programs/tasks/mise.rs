//! mise's tasks, in its configuration file or as scripts in a tasks folder.

use std::path::Path;

use toml::{Table, Value};

use super::fill;
use crate::args::{Args, among, quoted};
use crate::holes::UNKNOWN;
use crate::languages::shell::{Script, run as run_shell, run_text};
use crate::programs::tasks::{follow_task, nearest};
use crate::state::{Player, Switch, Tracer};

const FILES: [&str; 4] = [
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".config/mise.toml",
];
const TASK_FOLDERS: [&str; 4] = ["mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks"];
const OWN: &str = "install i use u ls list env trust doctor tasks settings which where current activate upgrade version self-update";

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let (options, rest) = Args::leading(words, "-C -E -j --cd --env --jobs");
    let Some((command, after)) = rest
        .split_first()
        .filter(|(command, _)| !among(command, OWN))
    else {
        return;
    };
    if among(command, "exec x") {
        return match Args::parse(after, "-c --command").value("-c --command") {
            Some(text) => run_text(tracer, text),
            None => tracer.exec(
                after
                    .iter()
                    .position(|word| word == "--")
                    .map_or(&[], |at| &after[at + 1..]),
            ),
        };
    }
    let (run_options, call) = Args::leading(
        if among(command, "run r") { after } else { rest },
        "-C -j --cd --jobs",
    );
    if options.has("-n --dry-run") || run_options.has("-n --dry-run") {
        return;
    }
    tracer.in_folder(
        run_options.value("-C --cd").or(options.value("-C --cd")),
        |tracer| {
            let (folder, _, text) = nearest(tracer, &FILES)
                .unwrap_or_else(|| (tracer.cwd.to_path_buf(), Default::default(), String::new()));
            let config: Table = text.parse().unwrap_or_default();
            for (name, arguments) in call
                .split(|word| word == ":::")
                .filter_map(<[String]>::split_first)
            {
                run_task(
                    tracer,
                    &config,
                    &folder,
                    name,
                    arguments
                        .strip_prefix(&["--".to_owned()])
                        .unwrap_or(arguments),
                );
            }
        },
    );
}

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

fn run_task(tracer: &mut Tracer, config: &Table, folder: &Path, name: &str, arguments: &[String]) {
    let tasks = config
        .get("tasks")
        .and_then(Value::as_table)
        .into_iter()
        .flatten();
    let mut found = false;
    for (own, task) in tasks.filter(|(own, task)| {
        platform::paths::text_matches(name, own) || texts(task.get("alias")).contains(&name)
    }) {
        found = true;
        follow_task(tracer, format!("mise run {own}"), folder, |tracer| {
            for dependency in ["depends", "depends_post"]
                .iter()
                .flat_map(|key| texts(task.get(key)))
            {
                run_task(
                    tracer,
                    config,
                    folder,
                    dependency.split(' ').next().unwrap_or_default(),
                    &[],
                );
            }
            let render = |text: &str| {
                fill(text, |expression| match expression.strip_prefix("vars.") {
                    Some(name) => config
                        .get("vars")
                        .and_then(|variables| variables.get(name)?.as_str())
                        .unwrap_or(UNKNOWN)
                        .to_owned(),
                    None if expression == "config_root" => folder.display().to_string(),
                    None => UNKNOWN.to_owned(),
                })
            };
            for (name, value) in [config.get("env"), task.get("env")]
                .into_iter()
                .flatten()
                .filter_map(Value::as_table)
                .flatten()
            {
                value
                    .as_str()
                    .into_iter()
                    .for_each(|value| tracer.variables.set_exported(name, &render(value)));
            }
            tracer.in_folder(
                task.get("dir")
                    .and_then(Value::as_str)
                    .map(render)
                    .as_deref(),
                |tracer| {
                    for script in texts(task.get("run").or(task.get("file")).or(Some(task))) {
                        let passed = if script.contains('\n') {
                            String::new()
                        } else {
                            quoted(arguments)
                        };
                        run_shell(
                            tracer,
                            &Script {
                                arguments: arguments,
                                switches: &[Switch::ExitOnError],
                                ..Script::of(&format!("{} {passed}", render(script)))
                            },
                        );
                    }
                },
            );
        });
    }
    let mut scripts = TASK_FOLDERS.iter().map(|tasks| {
        folder
            .join(tasks)
            .join(name.replace(':', "/"))
            .display()
            .to_string()
    });
    if !found && let Some(script) = scripts.find(|script| tracer.is_folder(script) == Some(false)) {
        follow_task(tracer, format!("mise run {name}"), folder, |tracer| {
            tracer.exec_as(&script, arguments)
        });
    }
}
