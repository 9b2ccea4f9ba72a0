//! Scripts that are listed by name in a manifest: cargo-make, Composer, Deno, Poe, PDM, Pipenv and Hatch.

use serde_json::Value;
use shell::Args;

use crate::languages::shell::run_text;
use crate::programs::tables;
use crate::programs::tasks::{follow_task, nearest, note_unparsed};
use crate::state::Tracer;
use crate::words::{among, quoted};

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

/// `call` is a script's name and its arguments. False if the runner has no such script, or its file does not
/// parse.
pub fn follow(tracer: &mut Tracer, runner: &str, call: &[String]) -> bool {
    let Some((_, files, place)) = RUNNERS.iter().find(|(own, ..)| *own == runner) else {
        return false;
    };
    let Some((name, arguments)) = call.split_first() else {
        return false;
    };
    let Some(found) = nearest(tracer, files) else {
        return false;
    };

    let manifest: Option<Value> = if files[0].ends_with(".json") {
        jsonc_parser::parse_to_serde_value(&found.text, &Default::default()).ok()
    } else {
        toml::from_str(&found.text).ok()
    };
    let Some(manifest) = manifest else {
        note_unparsed(tracer, &found.path);
        return false;
    };
    let Some(script) = manifest
        .pointer(place)
        .and_then(|scripts| scripts.get(name))
    else {
        return false;
    };

    follow_task(
        tracer,
        format!("{runner} {name}"),
        &found.folder,
        |tracer| run_step(tracer, runner, script, arguments),
    );
    true
}

/// A step is a command, the name of another script, or a list or table of those.
fn run_step(tracer: &mut Tracer, runner: &str, step: &Value, arguments: &[String]) {
    const KEYS: &str = "deps dependencies sequence composite ref cmd shell script command";
    match step {
        Value::Array(steps) => {
            for step in steps {
                run_step(tracer, runner, step, &[]);
            }
        }
        Value::Object(_)
            if let Some(program) = step["command"].as_str()
                && let Some(given) = step["args"].as_array() =>
        {
            run_step(tracer, runner, &step["dependencies"], &[]);

            let mut command = vec![program];
            command.extend(given.iter().filter_map(Value::as_str));
            tracer.exec_words(&command);
        }
        Value::Object(_) => {
            for key in KEYS.split(' ') {
                run_step(tracer, runner, &step[key], arguments);
            }
        }
        Value::String(text) => {
            let text = text.trim_start_matches('@');
            if text.contains(' ') || !follow(tracer, runner, &[text.to_owned()]) {
                let command = format!("{} {}", text.trim_end(), quoted(arguments));
                run_text(tracer, &command);
            }
        }
        _ => {}
    }
}
