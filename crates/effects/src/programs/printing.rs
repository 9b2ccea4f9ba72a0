//! Programs that print their arguments, variables or paths.

use std::path::Path;
use std::rc::Rc;

use model::FileSet;
use model::file_set::Choice;
use platform::paths;
use shell::Args;

use crate::holes::{self, ENVIRONMENT, Source, UNKNOWN};
use crate::state::Tracer;
use crate::words::owned;

/// Also zsh's `print`.
pub fn echo(tracer: &mut Tracer, name: &str, words: &[String]) {
    let letters = if name == "print" { "-rlnNcoOi" } else { "neE" };
    let is_option = |word: &&String| {
        word.strip_prefix('-').is_some_and(|given| {
            !given.is_empty() && given.chars().all(|letter| letters.contains(letter))
        })
    };
    let (options, words) = words.split_at(words.iter().take_while(is_option).count());
    let options = options.concat();

    let end = if options.contains('N') { "\0" } else { "\n" };
    let separator = if options.contains(['l', 'N']) {
        end
    } else {
        " "
    };
    let line = words.join(separator) + if options.contains('n') { "" } else { end };

    let has_escapes = if name == "print" {
        !options.contains('r')
    } else {
        options.rfind('e') > options.rfind('E')
    };
    tracer.print(&if has_escapes {
        shell::unescape(&line)
    } else {
        line
    });
}

pub fn printf(tracer: &mut Tracer, _: &str, words: &[String]) {
    let words = words.strip_prefix(&["--".to_owned()]).unwrap_or(words);
    let Some((format, mut values)) = words.split_first() else {
        return;
    };
    let format = shell::unescape(format);

    loop {
        let unused = values.len();
        let mut output = String::new();
        let mut rest = format.as_str();
        while let Some((before, after)) = rest.split_once('%') {
            output.push_str(before);
            let length = after
                .find(|c: char| c.is_ascii_alphabetic() || c == '%')
                .map_or(after.len(), |at| at + 1);
            let value = if after.starts_with('%') {
                "%"
            } else {
                values.split_off_first().map_or("", String::as_str)
            };
            output.push_str(value);
            rest = &after[length..];
        }

        tracer.print(&(output + rest));
        if values.is_empty() || values.len() == unused || !tracer.spend(1) {
            return;
        }
    }
}

pub fn printenv(tracer: &mut Tracer, _: &str, words: &[String]) {
    let names = Args::parse(words, "").operands;
    if names.is_empty() {
        tracer.print(ENVIRONMENT);
    }
    for operand in names {
        for name in tracer.candidates(operand) {
            let value = tracer.variable(&name);
            tracer.print(&(value + "\n"));
        }
    }
}

/// Programs that turn one path into another.
pub fn names(tracer: &mut Tracer, name: &str, words: &[String]) {
    const MOST_ALTERNATIVES: usize = 4;
    let args = Args::parse(words, "");
    let mut paths = tracer.candidates(args.operand(0));
    // In a long loop, each result would be tried with every file, and not only with its own.
    if paths.is_empty() || paths.len() > MOST_ALTERNATIVES {
        paths.retain(|path| tracer.machine.is_named_secret(&tracer.absolute(path)));
        paths.push(UNKNOWN.to_owned());
    }

    let results = paths
        .iter()
        .map(|path| other_path(tracer, name, &args, path))
        .collect();
    tracer.print_either(results);
}

fn other_path(tracer: &mut Tracer, name: &str, args: &Args, path: &str) -> String {
    let trimmed = path.trim_end_matches('/');
    let result = match (name, trimmed.rsplit_once('/')) {
        ("pwd", _) => tracer.variable("PWD"),
        _ if !holes::is_known(path) => UNKNOWN.to_owned(),
        ("which", _) => format!("/usr/bin{UNKNOWN}/{path}"),
        ("dirname", Some(("", _))) => "/".to_owned(),
        ("dirname", split) => split.map_or(".", |(folder, _)| folder).to_owned(),
        ("basename", split) => {
            let file = split.map_or(trimmed, |(_, file)| file);
            file.strip_suffix(args.operand(1))
                .unwrap_or(file)
                .to_owned()
        }
        ("readlink", _) if !args.has("-f -e -m") => UNKNOWN.to_owned(),
        _ => paths::resolve(&tracer.absolute(path))
            .to_string_lossy()
            .into_owned(),
    };
    result + "\n"
}

/// Only matters where its output is captured, as a list of names for another command.
pub fn ls(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, "");
    if tracer.captured_length().is_none() || args.has("-l -R") {
        return;
    }

    let names = match (args.operands.as_slice(), tracer.locate(".")) {
        ([], Some(folder)) => {
            let hidden_too = args.has("-a -A");
            let select = move |path: &Path, _| {
                let is_root = path == Path::new("");
                Choice {
                    selected: !is_root && (hidden_too || !paths::name(path).starts_with('.')),
                    descend: is_root,
                }
            };
            tracer.hole(Source::Names(FileSet::tree(
                holes::path(folder),
                Rc::new(select),
            )))
        }
        (operands, _)
            if args.has("-d")
                || operands
                    .first()
                    .is_some_and(|first| tracer.is_folder(first) != Some(true)) =>
        {
            tracer.one_of(owned(operands))
        }
        _ => return,
    };
    tracer.print(&(names + "\n"));
}
