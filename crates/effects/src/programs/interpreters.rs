//! Programs that run code: inline, from their input, or from a file.

use std::path::Path;

use model::{Extent, Unfollowed, WriteMode};
use shell::Dialect;

use crate::args::{Args, among};
use crate::holes::{self, Source};
use crate::languages::code::{self, Language};
use crate::languages::powershell;
use crate::languages::shell::{Script, run as run_shell, run_text, switch_named};
use crate::state::{Player, Switch, Tracer};

const SHELLS: &str = "sh bash zsh dash ksh ash";
const NODE_VALUED: &str = "-e -p -r -C -P --eval --print --require --import --loader --env-file --input-type --conditions \
    --project --tsconfig --watch-path --exec --ext";

/// Follows a script file.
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

/// Runs code that is given inline, or else on the input.
fn run_inline(tracer: &mut Tracer, language: Language, inline: Option<&str>, arguments: &[String]) {
    let text = inline.map_or_else(|| tracer.input(), str::to_owned);
    let text = tracer.filled_in(&text);
    let is_whole = |line: &&str| line.trim().chars().all(crate::holes::is_hole);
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
                if let Some(text) = tracer.script_text(&file) {
                    run_script(tracer, name, &file, &text, arguments, &switches);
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
        return if !is_local {
            tracer.exec_as(if module == "json.tool" { "cat" } else { module }, &rest)
        };
    }
    match rest.split_first() {
        _ if options.has("-V -h") => {}
        Some((file, arguments)) if !options.has("-c") && file != "-" => {
            match platform::paths::name(Path::new(file)) {
                "manage.py" => tracer.exec_as("django-admin", arguments),
                _ => drop(follow_file(tracer, "python", file, arguments)),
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
            super::tasks::manifests::follow(tracer, name, Args::leading(call, "").1);
            return;
        }
        ("deno", [first, ..]) if first == "publish" => return tracer.exec_as("jsr", words),
        ("nodemon", _) => super::wrappers::unlisted(tracer, name, words),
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
    let subcommand = words
        .first()
        .filter(|first| among(name, "deno tsx") && among(first, "run eval watch"));
    let (options, rest) = Args::leading(&words[usize::from(subcommand.is_some())..], NODE_VALUED);
    let printed = options.value("-p --print").map(|code| {
        let code = code.trim_end_matches([';', ' ', '\n']);
        match code.rsplit_once(';') {
            Some((before, last)) => format!("{before}; console.log({last})"),
            None => format!("console.log({code})"),
        }
    });
    let is_eval = subcommand.is_some_and(|subcommand| subcommand == "eval");
    let inline = printed
        .as_deref()
        .or(options.value("-e --eval"))
        .or(rest.first().map(String::as_str).filter(|_| is_eval));
    tracer.isolated(|tracer| {
        for file in options.values("--env-file") {
            let content = tracer.hole(Source::Content(model::FileSet::file(holes::path(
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
                let _ = ["", ".js", ".ts"].iter().any(|extension| {
                    follow_file(tracer, "node", &format!("{file}{extension}"), arguments)
                });
            }
            _ => run_inline(tracer, Language::JavaScript, inline, rest),
        }
    });
}

/// Ruby, Perl and PHP are not parsed. Only plain calls with a literal argument are recognised.
pub fn other(tracer: &mut Tracer, name: &str, words: &[String]) {
    let (options, rest) = Args::leading(
        words,
        if name == "php" {
            "-r -d -S -t"
        } else {
            "-e -E -I -M -r"
        },
    );
    let inline = options.value(if name == "php" { "-r" } else { "-e -E" });
    if inline.is_none()
        && let Some((file, arguments)) = rest.split_first()
    {
        let tool = platform::paths::name(Path::new(file));
        return if among(tool, "artisan console rails rake") {
            tracer.exec_as(tool, arguments)
        };
    }
    let text = inline.map_or_else(|| tracer.input(), str::to_owned);
    tracer.check_origin(&text);
    if name != "php" && options.has("-i") {
        rest.iter()
            .for_each(|file| tracer.write(file, WriteMode::Modify, &text));
    } else if options.has("-n -p") {
        let content = super::filters::contents(
            tracer,
            &rest.iter().map(String::as_str).collect::<Vec<&str>>(),
        );
        tracer.print(&crate::holes::derived(&content));
    }
    let mut pieces = text.split(['\'', '"']);
    let mut previous = String::new();
    let mentions = |calls: &[&str]| calls.iter().any(|call| text.contains(call));
    let shows_a_file = mentions(&["File.read", "file_get_contents", "open("])
        && mentions(&["puts", "print", "echo"]);
    while let Some(code) = pieces.next() {
        // Ruby writes a list of words as `%w[a b]`.
        let (code, list) = code.split_once("%w").map_or((code, None), |(code, list)| {
            (
                code,
                list.get(1..).and_then(|list| list.split([']', ')']).next()),
            )
        });
        let quoted = pieces.next();
        let Some(literal) = list.or(quoted) else {
            break;
        };
        let wrappers = ["File.expand_path", "Dir.glob", "Dir", "glob"];
        let call = wrappers
            .iter()
            .fold(code.trim_end_matches(['(', '[', ' ']), |call, wrapper| {
                call.trim_end_matches(wrapper)
                    .trim_end_matches(['(', '[', ' '])
            });
        if call != "," {
            previous = call
                .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap_or_default()
                .to_owned();
        }
        let path = crate::state::with_home(tracer.machine, literal);
        match previous.as_str() {
            "rm_rf" | "rm_r" | "rm_f" | "rm" | "rmtree" | "remove_tree" | "remove_dir"
            | "unlink" => {
                let patterns: Vec<&str> = if list.is_some() {
                    path.split_whitespace().collect()
                } else {
                    vec![&path]
                };
                let targets: Vec<String> = patterns
                    .into_iter()
                    .flat_map(|pattern| tracer.glob_or_literal(pattern))
                    .collect();
                targets
                    .iter()
                    .for_each(|target| tracer.delete(target, Extent::Tree));
            }
            "system" | "exec" | "shell_exec" | "passthru" => run_text(tracer, literal),
            "read" | "readlines" | "file_get_contents" | "readfile" => {
                tracer.exec_words(&["cat", "--", &path])
            }
            // The path may reach the read through a variable.
            _ if shows_a_file && tracer.is_folder(&path) == Some(false) => {
                tracer.exec_words(&["cat", "--", &path])
            }
            _ => {}
        }
    }
}

pub fn powershell(tracer: &mut Tracer, _: &str, words: &[String]) {
    let after = |names: &str| {
        words
            .iter()
            .position(|word| among(&word.to_lowercase(), names))
            .and_then(|at| words.get(at + 1..))
    };
    if after("-e -ec -enc -encodedcommand").is_some() {
        tracer.check_origin(crate::holes::DECODED);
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
