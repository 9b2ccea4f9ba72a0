//! Make: variables, conditionals, includes, and a target's recipe after those of its prerequisites.

use model::Unfollowed;
use shell::Args;

use std::collections::{BTreeMap, BTreeSet};

use crate::holes::{Source, UNKNOWN, is_known};
use crate::languages::shell::run_text;
use crate::programs::tasks::{follow_task, note_failure_handling, run_recipe_line};
use crate::state::{Player, Tracer};

const DEEPEST_EXPANSION: usize = 32;
const DEEPEST_INCLUDE: usize = 8;

/// An `ifeq` or its like that has not met its `endif`.
struct Conditional {
    /// Whether the current branch is taken. `None` if that cannot be told, and then it is read.
    is_taken: Option<bool>,
    /// Whether an earlier branch certainly was.
    is_settled: bool,
}

#[derive(Clone, Default)]
struct Rule {
    prerequisites: Vec<String>,
    recipe: Vec<String>,
}

#[derive(Default)]
struct Makefile {
    variables: BTreeMap<String, String>,
    overrides: BTreeMap<String, String>,
    exported: BTreeSet<String>,
    /// Such a file is not read, so it may set any variable.
    includes_secrets: bool,
    rules: BTreeMap<String, Rule>,
    first_target: Option<String>,
    built: BTreeSet<String>,
}

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, "-C -f -I --directory --file --makefile");
    if args.has("-n -q -v -h --dry-run --just-print --recon --question") {
        return;
    }
    let names = match args.value("-f --file --makefile") {
        Some(name) => vec![name],
        None => vec!["GNUmakefile", "makefile", "Makefile"],
    };

    tracer.in_folder(args.value("-C --directory"), |tracer| {
        let Some(text) = names.iter().find_map(|name| tracer.source_of(name)) else {
            return;
        };
        let mut makefile = Makefile::new(tracer, &args);

        let identity = format!(
            "a run of make {} in {}",
            words.join(" "),
            tracer.cwd.display()
        );
        tracer.follow(String::new(), identity, |tracer| {
            makefile.read(tracer, &text, 0);
            makefile.export(tracer);
            for goal in makefile.goals(&args) {
                makefile.build(tracer, &goal);
            }
        });
    });
}

impl Makefile {
    /// What make knows before it reads a file: its own variables, and those on the command line.
    fn new(tracer: &mut Tracer, args: &Args) -> Self {
        let mut makefile = Self::default();
        if args.has("-i --ignore-errors") {
            makefile.rules.insert(".IGNORE".to_owned(), Rule::default());
        }

        for operand in &args.operands {
            if let Some((name, value)) = operand.split_once('=') {
                makefile.overrides.insert(name.to_owned(), value.to_owned());
                tracer.variables.set_exported(name, value);
            }
        }
        for (name, value) in [
            ("MAKE", "make"),
            ("RM", "rm -f"),
            ("CC", "cc"),
            ("CURDIR", &tracer.cwd.to_string_lossy()),
        ] {
            makefile.variables.insert(name.to_owned(), value.to_owned());
        }
        makefile
    }

    fn export(&mut self, tracer: &mut Tracer) {
        // A name from an included `.env` has no value here, and is left to be looked up there.
        self.exported
            .retain(|name| self.variables.contains_key(name));
        for name in std::mem::take(&mut self.exported) {
            let value = self.reference(tracer, &name, 0);
            tracer.variables.set_exported(&name, &value);
        }
    }

    fn goals(&self, args: &Args) -> Vec<String> {
        // A number belongs to `-j`.
        let is_goal = |operand: &&str| !operand.contains('=') && operand.parse::<u32>().is_err();
        let named: Vec<String> = args
            .operands
            .iter()
            .copied()
            .filter(is_goal)
            .map(str::to_owned)
            .collect();
        if !named.is_empty() {
            return named;
        }

        let default = self.variables.get(".DEFAULT_GOAL");
        Vec::from_iter(default.or(self.first_target.as_ref()).cloned())
    }

    /// `depth` counts the includes that led to this text.
    fn read(&mut self, tracer: &mut Tracer, text: &str, depth: usize) {
        let joined = text.replace("\\\n", " ");
        let mut lines = joined.lines();
        let mut targets: Vec<String> = Vec::new();
        let mut open: Vec<Conditional> = Vec::new();

        while let Some(line) = lines.next() {
            let is_skipped = open.iter().any(|inside| inside.is_taken == Some(false));
            if line.starts_with('\t') && !targets.is_empty() {
                if !is_skipped {
                    self.add_recipe_line(&targets, line);
                }
                continue;
            }

            let code = line.split('#').next().unwrap_or_default().trim();
            let (keyword, rest) = code.split_once([' ', '\t']).unwrap_or((code, ""));
            let rest = rest.trim();
            match keyword {
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => open.push(Conditional {
                    is_taken: self.condition(tracer, keyword, rest),
                    is_settled: false,
                }),
                "else" => {
                    if let Some(innermost) = open.last_mut() {
                        self.enter_else(tracer, innermost, rest);
                    }
                }
                "endif" => _ = open.pop(),
                "define" => {
                    let name = rest.trim_end_matches([' ', '=', ':']);
                    let body: Vec<&str> = lines
                        .by_ref()
                        .take_while(|line| line.trim() != "endef")
                        .collect();
                    self.variables.insert(name.to_owned(), body.join("\n"));
                }
                _ if is_skipped || code.is_empty() => {}
                "include" | "-include" | "sinclude" => self.include(tracer, rest, depth),
                _ => {
                    let bare = code
                        .trim_start_matches("export ")
                        .trim_start_matches("override ");
                    targets = self.statement(tracer, bare);
                    if keyword == "export" {
                        let names = rest.split([':', '?', '+', '!', '=']).next().unwrap_or(rest);
                        self.exported
                            .extend(names.split_whitespace().map(str::to_owned));
                    }
                }
            }
        }
    }

    fn add_recipe_line(&mut self, targets: &[String], line: &str) {
        for target in targets {
            let rule = self.rules.entry(target.clone()).or_default();
            rule.recipe.push(line.to_owned());
        }
    }

    /// `rest` is what follows `else`, which may be another condition.
    fn enter_else(&mut self, tracer: &mut Tracer, conditional: &mut Conditional, rest: &str) {
        conditional.is_settled |= conditional.is_taken == Some(true);
        conditional.is_taken = match rest.split_once([' ', '\t']) {
            _ if conditional.is_settled => Some(false),
            Some((keyword, text)) => self.condition(tracer, keyword, text.trim()),
            None => None,
        };
    }

    fn include(&mut self, tracer: &mut Tracer, files: &str, depth: usize) {
        if depth >= DEEPEST_INCLUDE {
            return tracer.not_followed(Unfollowed::Limit("makefiles included more than 8 deep"));
        }

        for file in self.expand(tracer, files, 0).split_whitespace() {
            if tracer.machine.is_named_secret(&tracer.absolute(file)) {
                self.includes_secrets = true;
            } else if let Some(text) = tracer.source_of(file) {
                self.read(tracer, &text, depth + 1);
            }
        }
    }

    /// Whether a conditional's branch is taken. `None` if that is only known at run time.
    fn condition(&mut self, tracer: &mut Tracer, keyword: &str, text: &str) -> Option<bool> {
        let mut known = |text: &str| {
            let value = self.expand(tracer, text, 0);
            let is_unset = |hole: char| {
                !self.includes_secrets && matches!(tracer.holes.source(hole), Some(Source::Unset))
            };
            Some(value.replace(is_unset, "")).filter(|value| is_known(value))
        };

        let holds = if keyword.ends_with("def") {
            !known(&format!("$({text})"))?.is_empty()
        } else {
            let both = known(text.strip_prefix('(')?.strip_suffix(')')?)?;
            both.split_once(',')
                .map(|(left, right)| left.trim() == right.trim())?
        };
        Some(holds != keyword.starts_with("ifn"))
    }

    /// Takes in an assignment or a rule, and returns the rule's targets.
    fn statement(&mut self, tracer: &mut Tracer, code: &str) -> Vec<String> {
        let mut open = 0;
        let outside_references = |character: char| {
            open += i32::from(matches!(character, '(' | '{'))
                - i32::from(matches!(character, ')' | '}'));
            open == 0 && matches!(character, ':' | '=')
        };
        let Some(at) = code.find(outside_references) else {
            return Vec::new();
        };

        let (left, right) = (&code[..at], code[at..].trim_start_matches(':'));
        if let Some(value) = right.strip_prefix('=').map(str::trim) {
            let name = left.trim_end_matches(['?', '+', '!']).trim().to_owned();
            let value = match (left.chars().last(), self.variables.get(&name)) {
                (Some('?'), Some(old)) => old.clone(),
                (Some('?'), None) => tracer
                    .setting(&name)
                    .map_or_else(|| value.to_owned(), |_| tracer.variable(&name)),
                (Some('+'), Some(old)) => format!("{old} {value}"),
                (Some('!'), _) => self.expand(tracer, &format!("$(shell {value})"), 0),
                _ if code[at..].starts_with(':') => self.expand(tracer, value, 0),
                _ => value.to_owned(),
            };
            tracer.spend(value.len());
            self.variables.insert(name, value);
            return Vec::new();
        }

        let (prerequisites, inline) = right.split_once(';').unwrap_or((right, ""));
        let prerequisites = if prerequisites.contains('=') {
            String::new()
        } else {
            self.expand(tracer, prerequisites, 0)
        };
        let targets: Vec<String> = self
            .expand(tracer, left, 0)
            .split_whitespace()
            .map(str::to_owned)
            .collect();
        for target in &targets {
            if self.first_target.is_none() && !target.starts_with('.') && !target.contains('%') {
                self.first_target = Some(target.clone());
            }
            let rule = self.rules.entry(target.clone()).or_default();
            rule.prerequisites
                .extend(prerequisites.split_whitespace().map(str::to_owned));
            if !inline.trim().is_empty() {
                rule.recipe.push(inline.to_owned());
            }
            tracer.spend(prerequisites.len());
        }
        targets
    }

    fn expand(&mut self, tracer: &mut Tracer, text: &str, depth: usize) -> String {
        if depth > DEEPEST_EXPANSION || !tracer.spend(8 + text.len()) {
            return UNKNOWN.to_owned();
        }

        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            expanded += before;
            let mut open = 0;
            let closes = |&(_, character): &(usize, char)| {
                open += i32::from(matches!(character, '(' | '{'))
                    - i32::from(matches!(character, ')' | '}'));
                open <= 0
            };
            let Some((end, last)) = after.char_indices().find(closes) else {
                return expanded;
            };

            let reference = if end == 0 {
                &after[..last.len_utf8()]
            } else {
                &after[1..end]
            };
            expanded += &if reference == "$" {
                "$".to_owned()
            } else {
                self.reference(tracer, reference, depth + 1)
            };
            rest = &after[end + last.len_utf8()..];
        }
        expanded + rest
    }

    fn reference(&mut self, tracer: &mut Tracer, reference: &str, depth: usize) -> String {
        let reference = self.expand(tracer, reference, depth);
        match reference.split_once(' ') {
            Some(("shell", command)) => tracer
                .capture(|tracer| run_text(tracer, command))
                .1
                .trim()
                .replace('\n', " "),
            Some(("wildcard" | "strip" | "sort" | "abspath" | "realpath", words)) => {
                words.to_owned()
            }
            Some(("info" | "warning" | "error", _)) => String::new(),
            Some(("call", call)) => {
                let (name, arguments) = call.split_once(',').unwrap_or((call, ""));
                self.variables.extend(
                    (1..)
                        .zip(arguments.split(','))
                        .map(|(number, value): (usize, &str)| {
                            (number.to_string(), value.to_owned())
                        }),
                );
                self.reference(tracer, name.trim(), depth + 1)
            }
            Some(("addprefix" | "addsuffix", arguments)) if arguments.contains(',') => {
                let (affix, words) = arguments.split_once(',').unwrap_or_default();
                let join = |word: &str| {
                    if reference.starts_with("addprefix") {
                        format!("{affix}{word} ")
                    } else {
                        format!("{word}{affix} ")
                    }
                };
                words.split_whitespace().map(join).collect()
            }
            Some(("patsubst", arguments)) => arguments
                .split(',')
                .nth(1)
                .unwrap_or("%")
                .replace('%', UNKNOWN),
            Some(_) => UNKNOWN.to_owned(),
            None => self.variable(tracer, &reference, depth),
        }
    }

    /// The command line wins over the file, and the file over the environment.
    fn variable(&mut self, tracer: &mut Tracer, name: &str, depth: usize) -> String {
        if let Some(value) = self.overrides.get(name).or(self.variables.get(name)) {
            return self.expand(tracer, &value.clone(), depth);
        }

        match name.split_once('=') {
            // `$(SOURCES:.c=.o)`
            Some((_, replacement)) => format!("{UNKNOWN}{}", replacement.replace('%', UNKNOWN)),
            None if shell::is_name(name) => tracer.variable(name),
            None => UNKNOWN.to_owned(),
        }
    }

    fn build(&mut self, tracer: &mut Tracer, target: &str) {
        let Some((rule, stem)) = self.rule_for(target) else {
            return;
        };
        if !self.built.insert(target.to_owned()) {
            return;
        }

        let folder = tracer.cwd.to_path_buf();
        follow_task(tracer, format!("make {target}"), &folder, |tracer| {
            for prerequisite in &rule.prerequisites {
                self.build(tracer, prerequisite);
            }
            // A target that is a file is made again from its sources, so writing it loses nothing.
            if !rule.prerequisites.is_empty() && !rule.recipe.is_empty() {
                tracer.declare_output(target);
            }

            let target_folder = target.rsplit_once('/').map_or(".", |(folder, _)| folder);
            let first = rule.prerequisites.first().map_or("", String::as_str);
            let automatic = [
                ("@", target),
                ("@D", target_folder),
                ("*", stem),
                ("<", first),
                ("^", &rule.prerequisites.join(" ")),
            ];
            for (name, value) in automatic {
                self.variables.insert(name.to_owned(), value.to_owned());
            }
            self.run_recipe(tracer, &rule.recipe);
        });
    }

    /// The target's own rule or else one like `deploy-%`, and what `%` stands for.
    fn rule_for<'a>(&self, target: &'a str) -> Option<(Rule, &'a str)> {
        if let Some(rule) = self.rules.get(target) {
            return Some((rule.clone(), UNKNOWN));
        }

        self.rules.iter().find_map(|(pattern, rule)| {
            let start = pattern
                .strip_suffix('%')
                .filter(|start| !start.is_empty())?;
            let stem = target.strip_prefix(start)?;
            Some((rule.clone(), stem))
        })
    }

    fn run_recipe(&mut self, tracer: &mut Tracer, recipe: &[String]) {
        let expanded: Vec<String> = recipe
            .iter()
            .map(|line| self.expand(tracer, line, 0))
            .collect();
        let ignores_errors = self.rules.contains_key(".IGNORE");
        if !ignores_errors {
            for line in &expanded {
                note_failure_handling(tracer, line);
            }
        }

        let lines = expanded.iter().flat_map(|line| line.lines());
        if self.rules.contains_key(".ONESHELL") {
            let commands: Vec<&str> = lines
                .map(|line| line.trim_start_matches(['\t', ' ', '@', '-', '+']))
                .collect();
            return run_text(tracer, &commands.join("\n"));
        }
        for line in lines {
            let start = tracer.position();
            run_recipe_line(tracer, line);
            if ignores_errors {
                tracer.ignore_failure_since(start);
            }
        }
    }
}
