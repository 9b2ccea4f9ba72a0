//! Make: variables, conditionals, includes, and a target's recipe after those of its prerequisites.

use std::collections::{BTreeMap, BTreeSet};

use crate::args::Args;
use crate::holes::{Source, UNKNOWN, is_known};
use crate::languages::shell::run_text;
use crate::programs::tasks::follow_task;
use crate::state::{Player, Tracer};

const DEEPEST_EXPANSION: usize = 32;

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
    tracer.in_folder(args.value("-C --directory"), |tracer| {
        let names = args
            .value("-f --file --makefile")
            .map_or(vec!["GNUmakefile", "makefile", "Makefile"], |name| {
                vec![name]
            });
        let Some(text) = names.iter().find_map(|name| tracer.source_of(name)) else {
            return;
        };
        let mut makefile = Makefile::default();
        if args.has("-i --ignore-errors") {
            makefile.rules.insert(".IGNORE".to_owned(), Rule::default());
        }
        let (settings, goals): (Vec<&str>, Vec<&str>) = args
            .operands
            .iter()
            .partition(|operand| operand.contains('='));
        for (name, value) in settings
            .iter()
            .filter_map(|setting| setting.split_once('='))
        {
            makefile.overrides.insert(name.to_owned(), value.to_owned());
            tracer.variables.set_exported(name, value);
        }
        for (name, value) in [
            ("MAKE", "make"),
            ("RM", "rm -f"),
            ("CC", "cc"),
            ("CURDIR", &tracer.cwd.to_string_lossy()),
        ] {
            makefile.variables.insert(name.to_owned(), value.to_owned());
        }
        let identity = format!(
            "a run of make {} in {}",
            words.join(" "),
            tracer.cwd.display()
        );
        tracer.follow(String::new(), identity, |tracer| {
            makefile.read(tracer, &text, 0);
            // A name from an included `.env` has no value here, and is left to be looked up there.
            makefile
                .exported
                .retain(|name| makefile.variables.contains_key(name));
            for name in std::mem::take(&mut makefile.exported) {
                let value = makefile.reference(tracer, &name, 0);
                tracer.variables.set_exported(&name, &value);
            }
            let default = makefile
                .variables
                .get(".DEFAULT_GOAL")
                .cloned()
                .or(makefile.first_target.clone());
            let goals: Vec<&str> = goals
                .into_iter()
                .filter(|goal| goal.parse::<u32>().is_err())
                .collect();
            for goal in if goals.is_empty() {
                default.as_deref().into_iter().collect()
            } else {
                goals
            } {
                makefile.build(tracer, goal);
            }
        });
    });
}

impl Makefile {
    fn read(&mut self, tracer: &mut Tracer, text: &str, depth: usize) {
        let joined = text.replace("\\\n", " ");
        let mut lines = joined.lines();
        let mut targets: Vec<String> = Vec::new();
        // For each open conditional: whether its current branch is taken, if that can be told, and
        // whether an earlier one certainly was.
        let mut conditions: Vec<(Option<bool>, bool)> = Vec::new();
        while let Some(line) = lines.next() {
            let code = line.split('#').next().unwrap_or_default().trim();
            let (keyword, rest) = code
                .split_once([' ', '\t'])
                .map_or((code, ""), |(keyword, rest)| (keyword, rest.trim()));
            let is_skipped = conditions.iter().any(|(taken, _)| *taken == Some(false));
            match keyword {
                _ if line.starts_with('\t') && !targets.is_empty() => {
                    targets.iter().filter(|_| !is_skipped).for_each(|target| {
                        self.rules
                            .entry(target.clone())
                            .or_default()
                            .recipe
                            .push(line.to_owned())
                    });
                }
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    conditions.push((self.condition(tracer, keyword, rest), false))
                }
                "else" => conditions
                    .last_mut()
                    .into_iter()
                    .for_each(|(taken, is_settled)| {
                        *is_settled |= *taken == Some(true);
                        *taken = match rest.split_once([' ', '\t']) {
                            _ if *is_settled => Some(false),
                            Some((keyword, text)) => self.condition(tracer, keyword, text.trim()),
                            None => None,
                        }
                    }),
                "endif" => drop(conditions.pop()),
                "define" => {
                    let body: Vec<&str> = lines
                        .by_ref()
                        .take_while(|line| line.trim() != "endef")
                        .collect();
                    self.variables.insert(
                        rest.trim_end_matches([' ', '=', ':']).to_owned(),
                        body.join("\n"),
                    );
                }
                _ if is_skipped || code.is_empty() => {}
                "include" | "-include" | "sinclude" if depth < 8 => {
                    for file in self.expand(tracer, rest, 0).split_whitespace() {
                        let text = if tracer.machine.is_named_secret(&tracer.absolute(file)) {
                            self.includes_secrets = true;
                            None
                        } else {
                            tracer.source_of(file)
                        };
                        self.read(tracer, &text.unwrap_or_default(), depth + 1);
                    }
                }
                _ => {
                    targets = self.statement(
                        tracer,
                        code.trim_start_matches("export ")
                            .trim_start_matches("override "),
                    );
                    if keyword == "export" {
                        let names = rest
                            .split([':', '?', '+', '!', '='])
                            .next()
                            .unwrap_or_default();
                        self.exported
                            .extend(names.split_whitespace().map(str::to_owned));
                    }
                }
            }
        }
    }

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
            rule.recipe
                .extend((!inline.trim().is_empty()).then(|| inline.to_owned()));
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
            None => match (
                self.overrides
                    .get(&reference)
                    .or(self.variables.get(&reference))
                    .cloned(),
                reference.split_once('='),
            ) {
                (Some(value), _) => self.expand(tracer, &value, depth),
                (None, Some((_, replacement))) => {
                    format!("{UNKNOWN}{}", replacement.replace('%', UNKNOWN))
                }
                (None, None) if shell::is_name(&reference) => tracer.variable(&reference),
                (None, None) => UNKNOWN.to_owned(),
            },
        }
    }

    fn build(&mut self, tracer: &mut Tracer, target: &str) {
        let by_pattern = || {
            self.rules.iter().find(|(pattern, _)| {
                pattern.len() > 1
                    && pattern.ends_with('%')
                    && target.starts_with(&pattern[..pattern.len() - 1])
            })
        };
        let Some((pattern, rule)) = self.rules.get_key_value(target).or_else(by_pattern) else {
            return;
        };
        let stem = pattern
            .strip_suffix('%')
            .and_then(|start| target.strip_prefix(start))
            .unwrap_or(UNKNOWN);
        let rule = rule.clone();
        if !self.built.insert(target.to_owned()) {
            return;
        }
        let folder = tracer.cwd.to_path_buf();
        follow_task(tracer, format!("make {target}"), &folder, |tracer| {
            rule.prerequisites
                .iter()
                .for_each(|prerequisite| self.build(tracer, prerequisite));
            // A target that is a file is made again from its sources, so writing it loses nothing.
            if !rule.prerequisites.is_empty() && !rule.recipe.is_empty() {
                tracer.declare_output(target);
            }
            let first = rule.prerequisites.first().cloned().unwrap_or_default();
            self.variables.extend([
                ("@".to_owned(), target.to_owned()),
                (
                    "@D".to_owned(),
                    target
                        .rsplit_once('/')
                        .map_or(".", |(folder, _)| folder)
                        .to_owned(),
                ),
                ("*".to_owned(), stem.to_owned()),
                ("<".to_owned(), first),
                ("^".to_owned(), rule.prerequisites.join(" ")),
            ]);
            let expanded: Vec<String> = rule
                .recipe
                .iter()
                .map(|line| self.expand(tracer, line, 0))
                .collect();
            if !self.rules.contains_key(".IGNORE") {
                expanded
                    .iter()
                    .for_each(|line| super::note_failure_handling(tracer, line));
            }
            let lines = expanded
                .iter()
                .flat_map(|line| line.lines())
                .map(|line| line.trim_start_matches(['\t', ' ', '@', '-', '+']));
            if self.rules.contains_key(".ONESHELL") {
                run_text(tracer, &lines.collect::<Vec<&str>>().join("\n"));
            } else {
                for line in expanded.iter().flat_map(|line| line.lines()) {
                    let start = tracer.position();
                    super::run_recipe_line(tracer, line);
                    if self.rules.contains_key(".IGNORE") {
                        tracer.ignore_failure_since(start);
                    }
                }
            }
        });
    }
}
