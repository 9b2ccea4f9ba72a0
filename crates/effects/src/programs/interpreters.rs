//! Programs that run code: inline, from their input, or from a file.

use std::path::Path;

use model::{FileSet, Unfollowed};
use platform::paths;
use shell::{Args, Dialect};

use super::tasks::manifests;
use super::wrappers;
use crate::holes::{self, Source};
use crate::languages::code::{self, Language};
use crate::languages::powershell;
use crate::languages::shell::{Script, run as run_shell, switch_named};
use crate::state::{Player, Switch, Tracer};
use crate::words::among;

const SHELLS: &str = "sh bash zsh dash ksh ash";
const NODE_VALUED: &str = "-e -p -r -C -P --eval --print --require --import --loader --env-file \
    --input-type --conditions --project --tsconfig --watch-path --exec --ext";

/// Follows a script file. One for an interpreter whose language is not read is noted as not followed.
pub fn run_script(
    tracer: &mut Tracer,
    interpreter: &str,
    file: &str,
    text: &str,
    arguments: &[String],
    switches: &[Switch],
) {
    let path = tracer.absolute(file);
    tracer.follow(
        tracer.machine.display(&path),
        path.display().to_string(),
        |tracer| match interpreter {
            _ if among(interpreter, SHELLS) => {
                let script = Script {
                    file: Some(file),
                    arguments,
                    switches,
                    ..script_for(interpreter, text)
                };
                run_shell(tracer, &script);
            }
            "python" | "uv" => code::run(tracer, Language::Python, text, Some(file), arguments),
            "node" | "tsx" | "ts-node" | "deno" | "bun" | "npx" | "zx" => {
                code::run(tracer, Language::JavaScript, text, Some(file), arguments)
            }
            "pwsh" => powershell::run_file(tracer, &path, text, arguments),
            other => tracer.not_followed(Unfollowed::Code(format!("a script for {other}"))),
        },
    );
}

/// Follows each script that `file` may name. False if there is none that can be read.
pub fn follow_file(
    tracer: &mut Tracer,
    interpreter: &str,
    file: &str,
    arguments: &[String],
) -> bool {
    let mut found = false;
    for file in tracer.candidates(file) {
        if let Some(text) = tracer.script_text(&file) {
            run_script(tracer, interpreter, &file, &text, arguments, &[]);
            found = true;
        }
    }
    found
}

/// An interpreter counts as fully known because its script is followed. It may still run one that cannot be
/// read here: a folder with an entry point, or a file on another machine.
fn note_unread(tracer: &mut Tracer, file: &str) {
    let name = holes::shown(paths::name(Path::new(file)));
    tracer.not_followed(Unfollowed::Program(name));
}

/// Runs code that is given inline, or else on the input.
fn run_inline(tracer: &mut Tracer, language: Language, inline: Option<&str>, arguments: &[String]) {
    let text = inline.map_or_else(|| tracer.input(), str::to_owned);
    let text = tracer.filled_in(&text);
    let is_whole = |line: &&str| line.trim().chars().all(holes::is_hole);
    tracer.check_origin(&text.lines().filter(is_whole).collect::<String>());
    if text
        .lines()
        .any(|line| is_whole(&line) && !line.trim().is_empty())
    {
        tracer.not_followed(Unfollowed::Code(
            "code that is only known at run time".to_owned(),
        ));
    }

    let input = inline.and(tracer.stdin.clone());
    tracer.with_input(input.as_deref(), |tracer| {
        code::run(tracer, language, &text, None, arguments)
    });
}

fn script_for<'a>(shell: &str, text: &'a str) -> Script<'a> {
    let dialect = if shell == "zsh" {
        Dialect::Zsh
    } else {
        Dialect::Bash
    };
    Script {
        dialect,
        ..Script::of(text)
    }
}

pub fn shell(tracer: &mut Tracer, name: &str, words: &[String]) {
    let (options, rest) = Args::leading(words, "-o -O --rcfile --init-file");
    if options.has("-n --version") {
        return;
    }

    let mut switches: Vec<Switch> = options
        .values("-o -O")
        .into_iter()
        .filter_map(switch_named)
        .collect();
    for (letter, switch) in [("-e", Switch::ExitOnError), ("-x", Switch::Trace)] {
        if options.has(letter) {
            switches.push(switch);
        }
    }

    let start = |tracer: &mut Tracer, text: &str, arguments: &[String]| {
        let text = tracer.filled_in(text);
        run_shell(
            tracer,
            &Script {
                arguments,
                switches: &switches,
                ..script_for(name, &text)
            },
        );
    };

    match rest {
        [text, own_name, arguments @ ..] if options.has("-c") => tracer.isolated(|tracer| {
            tracer.variables.set_exported("0", own_name);
            start(tracer, text, arguments);
        }),
        [text] if options.has("-c") => start(tracer, text, &[]),
        [file, arguments @ ..] if !options.has("-s") && !among(file, "- /dev/stdin") => {
            for file in tracer.candidates(file) {
                match tracer.script_text(&file) {
                    Some(text) => run_script(tracer, name, &file, &text, arguments, &switches),
                    None => note_unread(tracer, &file),
                }
            }
        }
        _ => {
            let input = tracer.input();
            let skipped = if options.has("-s") {
                0
            } else {
                rest.len().min(1)
            };
            tracer.with_input(None, |tracer| start(tracer, &input, &rest[skipped..]));
        }
    }
}

pub fn python(tracer: &mut Tracer, _: &str, words: &[String]) {
    // Whatever follows the code or the module's name is its own.
    let own = words.iter().position(|word| {
        word.starts_with('-') && !word.starts_with("--") && word.ends_with(['c', 'm'])
    });
    let (own, theirs) = words.split_at(own.map_or(words.len(), |at| words.len().min(at + 2)));
    let (options, rest) = Args::leading(own, "-c -m -W -X");
    let rest = [rest, theirs].concat();

    if let Some(module) = options.value("-m") {
        let base = module.replace('.', "/");
        let is_local = [format!("{base}.py"), format!("{base}/__main__.py")]
            .iter()
            .any(|file| follow_file(tracer, "python", file, &rest));
        if !is_local {
            tracer.exec_as(if module == "json.tool" { "cat" } else { module }, &rest);
        }
        return;
    }

    match rest.split_first() {
        _ if options.has("-V -h") => {}
        Some((file, arguments)) if !options.has("-c") && file != "-" => {
            match paths::name(Path::new(file)) {
                "manage.py" => tracer.exec_as("django-admin", arguments),
                _ => {
                    if !follow_file(tracer, "python", file, arguments) {
                        note_unread(tracer, file);
                    }
                }
            }
        }
        _ => run_inline(
            tracer,
            Language::Python,
            options.value("-c"),
            rest.strip_prefix(&["-".to_owned()]).unwrap_or(&rest),
        ),
    }
}

pub fn node(tracer: &mut Tracer, name: &str, words: &[String]) {
    match (name, words) {
        ("deno", [first, call @ ..]) if first == "task" => {
            manifests::follow(tracer, name, Args::leading(call, "").1);
            return;
        }
        ("deno", [first, ..]) if first == "publish" => return tracer.exec_as("jsr", words),
        ("nodemon", _) => wrappers::unlisted(tracer, name, words),
        _ => {}
    }

    let words: Vec<String> = words
        .iter()
        .map(|word| {
            if word == "-pe" {
                "-p".to_owned()
            } else {
                word.clone()
            }
        })
        .collect();
    let (subcommand, words) = match words.split_first() {
        Some((first, rest)) if among(name, "deno tsx") && among(first, "run eval watch") => {
            (first.as_str(), rest)
        }
        _ => ("", &words[..]),
    };
    let (options, rest) = Args::leading(words, NODE_VALUED);
    let printed = options.value("-p --print").map(|code| {
        let code = code.trim_end_matches([';', ' ', '\n']);
        match code.rsplit_once(';') {
            Some((before, last)) => format!("{before}; console.log({last})"),
            None => format!("console.log({code})"),
        }
    });
    let mut inline = printed.as_deref().or(options.value("-e --eval"));
    if subcommand == "eval" && inline.is_none() {
        inline = rest.first().map(String::as_str);
    }

    tracer.isolated(|tracer| {
        for file in options.values("--env-file") {
            let content = tracer.hole(Source::Content(FileSet::file(holes::path(
                tracer.absolute(file),
            ))));
            tracer.load_secrets_in(&content);
        }

        match rest.split_first() {
            _ if options.has("-c -v --check --test") => {}
            Some((address, _)) if address.starts_with("https://") => {
                let reply = tracer.fetch(address, "");
                tracer.check_origin(&reply);
            }
            Some((script, arguments)) if options.has("--run") => tracer.exec_as(
                "npm",
                &[&["run".to_owned(), script.clone()], arguments].concat(),
            ),
            Some((file, arguments)) if inline.is_none() && file != "-" => {
                if file == "ace" {
                    return tracer.exec_as("ace", arguments);
                }
                let is_followed = ["", ".js", ".ts"].iter().any(|extension| {
                    follow_file(tracer, "node", &format!("{file}{extension}"), arguments)
                });
                if !is_followed {
                    note_unread(tracer, file);
                }
            }
            _ => run_inline(tracer, Language::JavaScript, inline, rest),
        }
    });
}

pub fn powershell(tracer: &mut Tracer, _: &str, words: &[String]) {
    let after = |names: &str| {
        words
            .iter()
            .position(|word| among(&word.to_lowercase(), names))
            .and_then(|at| words.get(at + 1..))
    };

    if after("-e -ec -enc -encodedcommand").is_some() {
        tracer.check_origin(holes::DECODED);
    } else if let Some(command) = after("-c -command").filter(|command| *command != ["-"]) {
        powershell::run(tracer, &command.join(" "));
    } else if let Some(at) = words.iter().position(|word| word.ends_with(".ps1")) {
        follow_file(tracer, "pwsh", &words[at], &words[at + 1..]);
    } else {
        let text = words
            .last()
            .filter(|last| !last.starts_with('-'))
            .cloned()
            .unwrap_or_else(|| tracer.input());
        powershell::run(tracer, &text);
    }
}
