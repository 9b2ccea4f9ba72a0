//! Scripts that are listed by name in a manifest: cargo-make, Composer, Deno, Poe, PDM, Pipenv and Hatch.

use serde_json::Value;

use crate::args::{Args, among, quoted};
use crate::languages::shell::run_text;
use crate::programs::tables;
use crate::programs::tasks::{follow_task, nearest};
use crate::state::Tracer;

/// Each runner's files, and where in them its scripts are.
const RUNNERS: [(&str, &[&str], &str); 7] = [
    ("cargo make", &["Makefile.toml"], "/tasks"),
    ("composer", &["composer.json"], "/scripts"),
    ("deno", &["deno.json", "deno.jsonc"], "/tasks"),
    ("poe", &["pyproject.toml"], "/tool/poe/tasks"),
    ("pdm", &["pyproject.toml"], "/tool/pdm/scripts"),
    (
        "hatch",
        &["pyproject.toml"],
        "/tool/hatch/envs/default/scripts",
    ),
    ("pipenv", &["Pipfile"], "/scripts"),
];

pub fn run(tracer: &mut Tracer, name: &str, words: &[String]) {
    match Args::leading(words, "-C -d --working-dir").1 {
        [first, command @ ..] if first == "exec" => tracer.exec(Args::leading(command, "").1),
        [first, call @ ..] if among(first, "run run-script") => {
            _ = follow(tracer, name, Args::leading(call, "").1)
        }
        call if follow(tracer, name, call) => {}
        _ => tables::run(tracer, name, words),
    }
}

/// `call` is a script's name and its arguments. False if the runner has no such script.
pub fn follow(tracer: &mut Tracer, runner: &str, call: &[String]) -> bool {
    let (Some((_, files, place)), Some((name, arguments))) = (
        RUNNERS.iter().find(|(own, ..)| *own == runner),
        call.split_first(),
    ) else {
        return false;
    };
    let Some((folder, _, text)) = nearest(tracer, files) else {
        return false;
    };
    let manifest: Option<Value> = if files[0].ends_with(".json") {
        jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()
    } else {
        toml::from_str(&text).ok()
    };
    let Some(script) = manifest
        .as_ref()
        .and_then(|manifest| manifest.pointer(place)?.get(name))
    else {
        return false;
    };
    follow_task(tracer, format!("{runner} {name}"), &folder, |tracer| {
        run_step(tracer, runner, script, arguments)
    });
    true
}

/// A step is a command, the name of another script, or a list or table of those.
fn run_step(tracer: &mut Tracer, runner: &str, step: &Value, arguments: &[String]) {
    match step {
        Value::Array(steps) => steps
            .iter()
            .for_each(|step| run_step(tracer, runner, step, &[])),
        Value::Object(_) if step["args"].is_array() && step["command"].is_string() => {
            run_step(tracer, runner, &step["dependencies"], &[]);
            tracer.exec_words(
                &[&step["command"]]
                    .into_iter()
                    .chain(step["args"].as_array().into_iter().flatten())
                    .filter_map(Value::as_str)
                    .collect::<Vec<&str>>(),
            );
        }
        Value::Object(_) => [
            "deps",
            "dependencies",
            "sequence",
            "composite",
            "ref",
            "cmd",
            "shell",
            "script",
            "command",
        ]
        .iter()
        .for_each(|key| run_step(tracer, runner, &step[key], arguments)),
        Value::String(text) => {
            let text = text.trim_start_matches('@');
            if text.contains(' ') || !follow(tracer, runner, &[text.to_owned()]) {
                run_text(
                    tracer,
                    &format!("{} {}", text.trim_end(), quoted(arguments)),
                );
            }
        }
        _ => {}
    }
}
