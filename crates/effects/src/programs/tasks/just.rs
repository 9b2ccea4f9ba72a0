//! just (just.systems).

use model::Unfollowed;
use shell::Args;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{fill, follow_task, nearest, note_failure_handling, run_recipe_line};
use crate::holes::UNKNOWN;
use crate::languages::shell::run_text;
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
    let Some(found) = nearest(tracer, &names) else {
        return;
    };
    let folder = options
        .value("-d --working-directory")
        .map_or(found.folder, |given| tracer.absolute(given));
    let mut file = Justfile {
        folder,
        ..Justfile::default()
    };
    file.read(tracer, &found.text);

    while let Some((name, value)) = rest.first().and_then(|word| word.split_once('=')) {
        file.variables.insert(name.to_owned(), value.to_owned());
        rest = &rest[1..];
    }

    if rest.is_empty()
        && let Some(first) = file.first.clone()
    {
        file.run(tracer, &first, &[]);
    }
    while let Some(name) = rest.split_off_first() {
        rest = &rest[file.run(tracer, name, rest)..];
    }
}

impl Justfile {
    /// Takes in `name := value`, `export name := value` or `alias name := recipe`.
    fn assign(&mut self, tracer: &mut Tracer, left: &str, expression: &str) {
        let (keyword, name) = left.split_once(' ').unwrap_or(("", left));
        if keyword == "alias" {
            self.aliases
                .insert(name.trim().to_owned(), expression.trim().to_owned());
            return;
        }

        let value = evaluate(tracer, expression, &self.variables);
        if !keyword.is_empty() {
            tracer.variables.set_exported(name, &value);
        }
        self.variables.insert(name.to_owned(), value);
    }

    /// Takes in a recipe's first line and returns its name. `None` if the line is something else.
    fn declare(&mut self, line: &str) -> Option<String> {
        let code = line.split('#').next()?;
        let (head, dependencies) = code.rsplit_once(':')?;
        let words = shlex::split(head.trim_start_matches('@'))?;
        let (name, parameters) = words.split_first()?;

        let mut recipe = Recipe {
            parameters: parameters.to_vec(),
            ..Recipe::default()
        };
        // Every second group is in parentheses: one dependency, with its arguments.
        for (at, group) in dependencies.split(['(', ')']).enumerate() {
            if at % 2 == 1 {
                recipe.dependencies.push(group.to_owned());
            } else {
                let names = group.split_whitespace().map(str::to_owned);
                recipe.dependencies.extend(names);
            }
        }

        self.first.get_or_insert_with(|| name.clone());
        self.recipes.insert(name.clone(), recipe);
        Some(name.clone())
    }
    fn read(&mut self, tracer: &mut Tracer, text: &str) {
        let joined = text.replace("\\\n", " ");
        let mut current: Option<String> = None;
        for line in joined.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with([' ', '\t']) {
                if let Some(recipe) = current.as_ref().and_then(|name| self.recipes.get_mut(name)) {
                    recipe.body.push(line.to_owned());
                }
                continue;
            }

            current = None;
            if line.starts_with(['#', '[']) || line.starts_with("set ") {
                continue;
            }
            match line.split_once(":=") {
                Some((left, expression)) => self.assign(tracer, left.trim(), expression),
                None => current = self.declare(line),
            }
        }
    }

    /// Returns how many of the arguments the recipe takes.
    fn run(&mut self, tracer: &mut Tracer, name: &str, arguments: &[String]) -> usize {
        let name = self.aliases.get(name).map_or(name, String::as_str);
        let Some(recipe) = self.recipes.get(name).cloned() else {
            return 0;
        };
        let label = format!("just {name}");

        let mut variables = self.variables.clone();
        let taken = recipe.bind(arguments, &mut variables);

        // A recipe runs once for each list of arguments.
        if self
            .done
            .insert(format!("{label} {:?}", &arguments[..taken]))
        {
            follow_task(tracer, label, &self.folder.clone(), |tracer| {
                for dependency in &recipe.dependencies {
                    self.run_dependency(tracer, dependency, &variables);
                }
                recipe.run_body(tracer, &variables);
            });
        }
        taken
    }

    fn run_dependency(
        &mut self,
        tracer: &mut Tracer,
        dependency: &str,
        variables: &BTreeMap<String, String>,
    ) {
        let words = shlex::split(dependency).unwrap_or_default();
        let Some((name, given)) = words.split_first() else {
            return;
        };

        let given: Vec<String> = given
            .iter()
            .map(|word| variables.get(word).unwrap_or(word).clone())
            .collect();
        self.run(tracer, name, &given);
    }
}

impl Recipe {
    /// Gives each parameter its value, and returns how many of the arguments that took.
    fn bind(&self, arguments: &[String], variables: &mut BTreeMap<String, String>) -> usize {
        let mut rest = arguments;
        for parameter in &self.parameters {
            let implied = if parameter.starts_with('*') {
                ""
            } else {
                UNKNOWN
            };
            let (name, default) = parameter.split_once('=').unwrap_or((parameter, implied));

            let takes_all = name.starts_with(['*', '+']);
            let count = if takes_all {
                rest.len()
            } else {
                rest.len().min(1)
            };
            let value = if count == 0 {
                default.to_owned()
            } else {
                rest[..count].join(" ")
            };
            variables.insert(name.trim_start_matches(['*', '+', '$']).to_owned(), value);
            rest = &rest[count..];
        }
        arguments.len() - rest.len()
    }

    fn run_body(&self, tracer: &mut Tracer, variables: &BTreeMap<String, String>) {
        let Some(first) = self.body.first() else {
            return;
        };
        let indent = &first[..first.len() - first.trim_start().len()];
        let lines: Vec<String> = self
            .body
            .iter()
            .map(|line| line.strip_prefix(indent).unwrap_or(line))
            .map(|line| fill(line, |expression| evaluate(tracer, expression, variables)))
            .collect();
        for line in &lines {
            note_failure_handling(tracer, line);
        }

        let Some(interpreter) = lines[0].strip_prefix("#!") else {
            for line in &lines {
                run_recipe_line(tracer, line);
            }
            return;
        };

        let script = lines.join("\n");
        if interpreter.contains("sh") {
            run_text(tracer, &script);
        } else if interpreter.contains("python") {
            tracer.exec_words(&["python", "-c", &script]);
        } else if interpreter.contains("node") {
            tracer.exec_words(&["node", "-e", &script]);
        } else {
            tracer.not_followed(Unfollowed::Code(format!("a recipe for {interpreter}")));
        }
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
