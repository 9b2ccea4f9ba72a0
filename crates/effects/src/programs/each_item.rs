//! Runs a command for each of a list of items: xargs, parallel and zargs, and the actions of find and fd.

use model::Extent;
use shell::Args;

use crate::holes::{UNKNOWN, derived, is_known};
use crate::languages::shell::run_text;
use crate::state::{Player, Tracer};
use crate::words::{among, quoted};

/// What fd and parallel put a part of the item in place of. Longest first.
const PARTS: [&str; 4] = ["{//}", "{/.}", "{/}", "{.}"];

/// A command, and how it gets its items.
pub struct Template<'a> {
    pub words: &'a [String],
    /// What stands for the item. If no word holds it, the items are added at the end.
    pub placeholder: &'a str,
    /// How many items one run gets, if they are added at the end.
    pub batch: usize,
    pub start: Start,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Directly,
    /// The words are joined into a line for the shell, and only the items are quoted.
    ThroughShell,
}

impl<'a> Template<'a> {
    /// One run for each item, with `{}` for it.
    pub fn of(words: &'a [String]) -> Self {
        Self {
            words,
            placeholder: "{}",
            batch: 1,
            start: Start::Directly,
        }
    }

    pub fn run(&self, tracer: &mut Tracer, items: &[String]) {
        let holds =
            |sign: &str| !sign.is_empty() && self.words.iter().any(|word| word.contains(sign));
        let takes_parts = self.placeholder == "{}" && PARTS.into_iter().any(holds);

        tracer.with_input(None, |tracer| {
            if takes_parts {
                for item in items {
                    // A part of a name can only be worked out once the names are listed.
                    let names = tracer.expand_names(item, Extent::Tree);
                    for name in names.unwrap_or_else(|| vec![UNKNOWN.to_owned()]) {
                        self.start(tracer, self.filled(&name));
                    }
                }
            } else if holds(self.placeholder) {
                for item in items {
                    self.start(tracer, self.filled(item));
                }
            } else if items.is_empty() {
                // With no items at all, it still runs once.
                self.start(tracer, self.words.to_vec());
            } else {
                for batch in items.chunks(self.batch.max(1)) {
                    let added = batch.iter().map(|item| self.spelled(item));
                    self.start(tracer, self.words.iter().cloned().chain(added).collect());
                }
            }
        });
    }

    fn filled(&self, item: &str) -> Vec<String> {
        let fill = |word: &String| {
            let mut word = word.clone();
            for sign in PARTS.into_iter().filter(|sign| {
                self.placeholder == "{}" && self.words.iter().any(|word| word.contains(sign))
            }) {
                word = word.replace(sign, &self.spelled(&part_of(item, sign)));
            }
            word.replace(self.placeholder, &self.spelled(item))
        };
        self.words.iter().map(fill).collect()
    }

    fn spelled(&self, item: &str) -> String {
        match self.start {
            Start::ThroughShell if !self.words.is_empty() => quoted(&[item.to_owned()]),
            _ => item.to_owned(),
        }
    }

    fn start(&self, tracer: &mut Tracer, words: Vec<String>) {
        match self.start {
            Start::Directly => tracer.exec(&words),
            Start::ThroughShell => run_text(tracer, &words.join(" ")),
        }
    }
}

fn part_of(item: &str, sign: &str) -> String {
    if !is_known(item) {
        return derived(item);
    }
    let (folder, name) = item.rsplit_once('/').unwrap_or((".", item));
    let extension = name
        .rfind('.')
        .filter(|at| *at > 0)
        .map_or(0, |at| name.len() - at);

    match sign {
        "{//}" => folder,
        "{/}" => name,
        "{/.}" => &name[..name.len() - extension],
        _ => &item[..item.len() - extension],
    }
    .to_owned()
}

/// The input, or the content of the file that `-a` names.
fn input(tracer: &mut Tracer, options: &Args) -> String {
    let input = match options.value("-a --arg-file") {
        Some(file) => tracer.read(file),
        None => tracer.stdin.as_deref().unwrap_or(UNKNOWN).to_owned(),
    };
    tracer.filled_in(&input)
}

fn lines(text: &str) -> Vec<String> {
    text.split(['\n', '\0'])
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

pub fn xargs(tracer: &mut Tracer, _: &str, words: &[String]) {
    let valued = "-I -J -n -L -P -s -d -a -E --max-args --max-procs --delimiter --arg-file";
    let (options, command) = Args::leading(words, valued);
    let implied = if options.has("-i --replace") {
        "{}"
    } else {
        ""
    };
    let placeholder = options.value("-I -J --replace").unwrap_or(implied);

    let input = input(tracer, &options);
    let by_line = !placeholder.is_empty() || options.has("-0 -d --null --delimiter");
    let items = match options.value("-d --delimiter").map(shell::unescape) {
        Some(delimiter) if !delimiter.is_empty() => lines(&input.replace(&delimiter, "\n")),
        _ if by_line => lines(&input),
        _ if input.contains(['"', '\'', '\\'])
            && let Some(words) = shlex::split(&input) =>
        {
            words
        }
        _ => lines(&input.replace(char::is_whitespace, "\n")),
    };

    let echo = ["echo".to_owned()];
    let batch = options
        .value("-n -L --max-args")
        .and_then(|count| count.parse().ok());
    let template = Template {
        words: if command.is_empty() { &echo } else { command },
        placeholder,
        batch: batch.unwrap_or(usize::MAX),
        start: Start::Directly,
    };
    // With a placeholder, items that have no place to go are dropped.
    if !placeholder.is_empty() && !command.iter().any(|word| word.contains(placeholder)) {
        return template.run(tracer, &[]);
    }
    template.run(tracer, &items);
}

pub fn parallel(tracer: &mut Tracer, _: &str, words: &[String]) {
    let valued = "-I -n -N -L -P -d -a -j --max-args --max-procs --delimiter --arg-file --jobs --joblog \
        --halt --timeout --delay --retries";
    let (options, rest) = Args::leading(words, valued);
    if options.has("--dry-run --dryrun") {
        return;
    }
    let is_separator = |word: &String| among(word, "::: :::+ :::: ::::+");
    let (command, mut lists) =
        rest.split_at(rest.iter().position(is_separator).unwrap_or(rest.len()));

    let mut sources = Vec::new();
    while let [separator, after @ ..] = lists {
        let own;
        (own, lists) = after.split_at(after.iter().position(is_separator).unwrap_or(after.len()));
        if separator.starts_with("::::") {
            let content: String = own.iter().map(|file| tracer.read(file) + "\n").collect();
            sources.push(lines(&tracer.filled_in(&content)));
        } else {
            sources.push(own.to_vec());
        }
    }
    if sources.is_empty() {
        sources.push(lines(&input(tracer, &options)));
    }

    let is_shell_text = !options.has("-q --quote")
        && shell::parse(&command.join(" "), shell::Dialect::Bash).is_ok();
    let template = Template {
        placeholder: options.value("-I").unwrap_or("{}"),
        start: if is_shell_text {
            Start::ThroughShell
        } else {
            Start::Directly
        },
        ..Template::of(command)
    };
    run_combinations(tracer, &template, sources);
}

/// Each run takes one item from each source, so one hole stands for each.
fn run_combinations(tracer: &mut Tracer, template: &Template, mut sources: Vec<Vec<String>>) {
    let is_numbered = template
        .words
        .iter()
        .any(|word| word.contains("{1}") || word.contains("{2}"));
    if sources.len() == 1 && !is_numbered {
        return template.run(tracer, &sources.remove(0));
    }

    let items: Vec<String> = sources
        .into_iter()
        .map(|items| tracer.one_of(items))
        .collect();
    let mut words = template.words.to_vec();
    for word in &mut words {
        for (number, item) in (1..).zip(&items) {
            *word = word.replace(&format!("{{{number}}}"), &template.spelled(item));
        }
        let all: Vec<String> = items.iter().map(|item| template.spelled(item)).collect();
        *word = word.replace(template.placeholder, &all.join(" "));
    }

    let added = if words == template.words {
        &items[..]
    } else {
        &[]
    };
    Template {
        words: &words,
        batch: usize::MAX,
        ..*template
    }
    .run(tracer, added);
}

/// zsh's `zargs -- items -- command`.
pub fn zargs(tracer: &mut Tracer, _: &str, words: &[String]) {
    let mut parts = words.rsplitn(3, |word| word == "--");
    if let (Some(command), Some(items)) = (parts.next(), parts.next()) {
        Template {
            batch: usize::MAX,
            ..Template::of(command)
        }
        .run(tracer, items);
    }
}
