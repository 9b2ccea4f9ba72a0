//! just (just.systems).

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::fill;
use crate::args::Args;
use crate::holes::UNKNOWN;
use crate::languages::shell::run_text;
use crate::programs::tasks::{follow_task, nearest};
use crate::state::{Player, Tracer};

#[derive(Clone, Default)]
struct Recipe {
    parameters: Vec<String>,
    /// Each is a name, with any arguments after it.
    dependencies: Vec<String>,
    body: Vec<String>,
}

#[derive(Default)]
struct Justfile {
    folder: PathBuf,
    variables: BTreeMap<String, String>,
    aliases: BTreeMap<String, String>,
    recipes: BTreeMap<String, Recipe>,
    first: Option<String>,
    done: BTreeSet<String>,
}

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let (options, mut rest) = Args::leading(words, "-f -d --justfile --working-directory");
    if options.has("-l -n -s -h --list --dry-run --show --summary --evaluate --dump --fmt --init") {
        return;
    }
    let names = options
        .value("-f --justfile")
        .map_or(vec!["justfile", "Justfile", ".justfile"], |name| vec![name]);
    let Some((folder, _, text)) = nearest(tracer, &names) else {
        return;
    };
    let folder = options
        .value("-d --working-directory")
        .map_or(folder, |given| tracer.absolute(given));
    let mut file = Justfile {
        folder,
        ..Justfile::default()
    };
    file.read(tracer, &text);
    while let Some((name, value)) = rest.first().and_then(|word| word.split_once('=')) {
        file.variables.insert(name.to_owned(), value.to_owned());
        rest = &rest[1..];
    }
    if let Some(first) = file.first.clone().filter(|_| rest.is_empty()) {
        file.run(tracer, &first, &[]);
    }
    while let Some(name) = rest.split_off_first() {
        rest = &rest[file.run(tracer, name, rest)..];
    }
}

impl Justfile {
    fn read(&mut self, tracer: &mut Tracer, text: &str) {
        let mut current: Option<String> = None;
        for line in text
            .replace("\\\n", " ")
            .lines()
            .filter(|line| !line.trim().is_empty())
        {
            if line.starts_with([' ', '\t']) {
                current.iter().for_each(|name| {
                    self.recipes
                        .entry(name.clone())
                        .or_default()
                        .body
                        .push(line.to_owned())
                });
                continue;
            }
            current = None;
            if line.starts_with(['#', '[']) || line.starts_with("set ") {
                continue;
            }
            if let Some((name, expression)) = line.split_once(":=") {
                match name.trim().split_once(' ') {
                    Some(("alias", alias)) => drop(
                        self.aliases
                            .insert(alias.trim().to_owned(), expression.trim().to_owned()),
                    ),
                    exported => {
                        let value = evaluate(tracer, expression, &self.variables);
                        exported
                            .into_iter()
                            .for_each(|(_, name)| tracer.variables.set_exported(name, &value));
                        self.variables.insert(
                            exported.map_or(name.trim(), |(_, name)| name).to_owned(),
                            value,
                        );
                    }
                }
            } else if let Some((head, dependencies)) = line
                .split('#')
                .next()
                .and_then(|code| code.rsplit_once(':'))
            {
                let mut words = shlex::split(head.trim_start_matches('@'))
                    .unwrap_or_default()
                    .into_iter();
                let Some(name) = words.next() else { continue };
                let groups = dependencies.split(['(', ')']).enumerate();
                let dependencies = groups
                    .flat_map(|(at, group)| {
                        if at % 2 == 1 {
                            vec![group]
                        } else {
                            group.split_whitespace().collect()
                        }
                    })
                    .map(str::to_owned)
                    .collect();
                self.first.get_or_insert_with(|| name.clone());
                self.recipes.insert(
                    name.clone(),
                    Recipe {
                        parameters: words.collect(),
                        dependencies,
                        body: Vec::new(),
                    },
                );
                current = Some(name);
            }
        }
    }

    /// Returns how many of the arguments the recipe takes.
    fn run(&mut self, tracer: &mut Tracer, name: &str, arguments: &[String]) -> usize {
        let name = self
            .aliases
            .get(name)
            .map_or(name, String::as_str)
            .to_owned();
        let Some(recipe) = self.recipes.get(&name).cloned() else {
            return 0;
        };
        let (mut variables, mut rest) = (self.variables.clone(), arguments);
        for parameter in &recipe.parameters {
            let (name, default) = parameter.split_once('=').unwrap_or((
                parameter,
                if parameter.starts_with('*') {
                    ""
                } else {
                    UNKNOWN
                },
            ));
            let taken = rest
                .split_off(
                    ..if name.starts_with(['*', '+']) {
                        rest.len()
                    } else {
                        rest.len().min(1)
                    },
                )
                .unwrap_or_default();
            variables.insert(
                name.trim_start_matches(['*', '+', '$']).to_owned(),
                if taken.is_empty() {
                    default.to_owned()
                } else {
                    taken.join(" ")
                },
            );
        }
        if self.done.insert(format!(
            "{name} {:?}",
            &arguments[..arguments.len() - rest.len()]
        )) {
            follow_task(
                tracer,
                format!("just {name}"),
                &self.folder.clone(),
                |tracer| {
                    for words in recipe
                        .dependencies
                        .iter()
                        .filter_map(|dependency| shlex::split(dependency))
                    {
                        let Some((name, given)) = words.split_first() else {
                            continue;
                        };
                        let given: Vec<String> = given
                            .iter()
                            .map(|word| variables.get(word).unwrap_or(word).clone())
                            .collect();
                        self.run(tracer, name, &given);
                    }
                    let indent = recipe
                        .body
                        .first()
                        .map_or("", |first| &first[..first.len() - first.trim_start().len()]);
                    let lines: Vec<String> = recipe
                        .body
                        .iter()
                        .map(|line| line.strip_prefix(indent).unwrap_or(line))
                        .map(|line| {
                            fill(line, |expression| evaluate(tracer, expression, &variables))
                        })
                        .collect();
                    lines
                        .iter()
                        .for_each(|line| super::note_failure_handling(tracer, line));
                    match lines.first().filter(|first| first.starts_with("#!")) {
                        Some(shebang) if shebang.contains("sh") => {
                            run_text(tracer, &lines.join("\n"))
                        }
                        Some(shebang) if shebang.contains("python") => {
                            tracer.exec_words(&["python", "-c", &lines.join("\n")])
                        }
                        Some(shebang) if shebang.contains("node") => {
                            tracer.exec_words(&["node", "-e", &lines.join("\n")])
                        }
                        Some(_) => {}
                        None => lines
                            .iter()
                            .for_each(|line| super::run_recipe_line(tracer, line)),
                    }
                },
            );
        }
        arguments.len() - rest.len()
    }
}

/// Strings, variables and backticks, joined by `+` or `/`.
fn evaluate(tracer: &mut Tracer, expression: &str, variables: &BTreeMap<String, String>) -> String {
    let expression = expression.trim();
    if let Some(command) = expression
        .strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'))
    {
        return tracer
            .capture(|tracer| run_text(tracer, command))
            .1
            .trim()
            .to_owned();
    }
    let term = |term: &str| match term {
        "+" => String::new(),
        "/" => "/".to_owned(),
        "justfile_directory()" => ".".to_owned(),
        _ if term.starts_with(['"', '\'']) => term.trim_matches(['"', '\'']).to_owned(),
        _ => variables
            .get(term)
            .map_or(UNKNOWN, String::as_str)
            .to_owned(),
    };
    let is_one_string = expression.starts_with(['"', '\''])
        && expression.matches(&expression[..1]).count() == 2
        && expression.ends_with(&expression[..1]);
    let value: String = if is_one_string {
        term(expression)
    } else {
        expression.split_whitespace().map(term).collect()
    };
    if tracer.spend(value.len()) {
        value
    } else {
        String::new()
    }
}
