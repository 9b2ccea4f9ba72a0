//! Task (taskfile.dev).

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use project::taskfile::{self, NAMES};
use project::yaml::{self, list};
use shell::Args;
use yaml_rust2::Yaml;

use super::fill;
use crate::holes::UNKNOWN;
use crate::languages::shell::{Script, run as run_shell, run_text};
use crate::programs::tasks::{follow_task, nearest, note_unparsed};
use crate::state::{Player, Switch, Tracer};
use crate::words::{owned, quoted};

type Variables = BTreeMap<String, String>;

struct Taskfile {
    folder: PathBuf,
    document: Yaml,
}

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, "-d -t -C --dir --taskfile --concurrency");
    if args.has("-l -a -n -h --list --list-all --dry --summary --status --init") {
        return;
    }

    let (own, passed) = args
        .operands
        .split_at(args.separator.unwrap_or(args.operands.len()));
    let (settings, names): (Vec<&str>, Vec<&str>) =
        own.iter().partition(|operand| operand.contains('='));
    let mut given: Variables = settings
        .iter()
        .filter_map(|setting| setting.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    given.insert("CLI_ARGS".to_owned(), quoted(&owned(passed)));

    tracer.in_folder(args.value("-d --dir"), |tracer| {
        let named = args.value("-t --taskfile");
        let files = named.as_ref().map_or(&NAMES[..], std::slice::from_ref);
        let Some(found) = nearest(tracer, files) else {
            return;
        };
        let Some(file) = Taskfile::parse(tracer, &found.path, &found.text) else {
            return;
        };

        given.extend(
            ["ROOT_DIR", "TASKFILE_DIR"]
                .map(|name| (name.to_owned(), file.folder.display().to_string())),
        );
        if names.is_empty() {
            file.run(tracer, "default", &given);
        }
        for name in names {
            file.run(tracer, name, &given);
        }
    });
}

fn render(template: &str, variables: &Variables) -> String {
    fill(template, |expression| {
        let (name, filter) = expression.split_once('|').unwrap_or((expression, ""));
        let default = filter
            .trim()
            .strip_prefix("default ")
            .map(|default| default.trim_matches('"'));
        let value = name
            .trim()
            .strip_prefix('.')
            .and_then(|name| variables.get(name))
            .map(String::as_str);

        let is_control = ["if ", "else", "end", "range "]
            .iter()
            .any(|keyword| expression.starts_with(keyword));
        value
            .or(default)
            .unwrap_or(if is_control { "" } else { UNKNOWN })
            .to_owned()
    })
}

/// Whether Task may go on although this task or command has failed, or has not run.
fn may_be_passed_over(step: &Yaml) -> bool {
    ["ignore_error", "if", "platforms", "status", "sources"]
        .iter()
        .any(|key| !step[*key].is_badvalue())
}

/// Each command or call of a task, with its checks first. A deferred one is taken where it stands.
fn steps_of(task: &Yaml) -> Vec<&Yaml> {
    let parts = if task.as_hash().is_some() {
        ["status", "preconditions", "cmd", "cmds"]
            .map(|key| &task[key])
            .to_vec()
    } else {
        vec![task]
    };

    parts
        .into_iter()
        .flat_map(list)
        .map(|step| match &step["defer"] {
            Yaml::BadValue => step,
            deferred => deferred,
        })
        .collect()
}

impl Taskfile {
    /// `None` if the text does not parse, which is noted.
    fn parse(tracer: &mut Tracer, path: &Path, text: &str) -> Option<Self> {
        let Ok(document) = yaml::parse(text) else {
            note_unparsed(tracer, path);
            return None;
        };
        let folder = path.parent()?.to_path_buf();
        Some(Self { folder, document })
    }

    /// Adds the `definitions` to the variables, except those that are `given`.
    fn define(
        tracer: &mut Tracer,
        definitions: &Yaml,
        variables: &mut Variables,
        given: &Variables,
    ) {
        for (name, value) in definitions
            .as_hash()
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name.as_str()?, value)))
        {
            let value = match (value.as_str(), value["sh"].as_str()) {
                (Some(text), _) => render(text, variables),
                (_, Some(command)) => tracer
                    .capture(|tracer| run_text(tracer, &render(command, variables)))
                    .1
                    .trim()
                    .to_owned(),
                _ => UNKNOWN.to_owned(),
            };
            if tracer.spend(value.len()) && !given.contains_key(name) {
                variables.insert(name.to_owned(), value);
            }
        }
    }

    fn run(&self, tracer: &mut Tracer, name: &str, given: &Variables) {
        let name = name.trim_start_matches(':');
        let Some(task) = taskfile::task(&self.document, name) else {
            return self.run_included(tracer, name, given);
        };

        follow_task(tracer, format!("task {name}"), &self.folder, |tracer| {
            // These decide whether the task runs, and whether its failure counts.
            for step in list(&task["cmds"]).iter().chain([task]) {
                let settings = ["if", "platforms", "ignore_error"].map(|key| &step[key]);
                let command = step.as_str().or(step["cmd"].as_str());
                tracer.note_recipe(|| format!("{command:?} {settings:?}"));
            }

            let variables = self.variables_of(tracer, task, given);
            for dependency in list(&task["deps"]) {
                self.call(tracer, dependency, &variables, given);
            }

            let folder = task["dir"].as_str().map(|dir| render(dir, &variables));
            tracer.in_folder(folder.as_deref(), |tracer| {
                for step in steps_of(task) {
                    let start = tracer.position();
                    self.run_step(tracer, step, &variables, given);
                    if may_be_passed_over(step) || may_be_passed_over(task) {
                        tracer.ignore_failure_since(start);
                    }
                }
            });
        });
    }

    /// What the caller gives wins over the file's variables, and the task's own win over that. Those under
    /// `env` are also exported.
    fn variables_of(&self, tracer: &mut Tracer, task: &Yaml, given: &Variables) -> Variables {
        let mut variables = given.clone();
        for (scope, fixed) in [(&self.document, given), (task, &Variables::new())] {
            Self::define(tracer, &scope["vars"], &mut variables, fixed);
            Self::define(tracer, &scope["env"], &mut variables, given);

            for (name, _) in scope["env"].as_hash().into_iter().flatten() {
                if let Some(name) = name.as_str()
                    && let Some(value) = variables.get(name)
                {
                    tracer.variables.set_exported(name, value);
                }
            }
        }
        variables
    }

    fn run_step(&self, tracer: &mut Tracer, step: &Yaml, variables: &Variables, given: &Variables) {
        let command = step.as_str().or(step["cmd"].as_str());
        let Some(command) = command.or(step["sh"].as_str()) else {
            return self.call(tracer, step, variables, given);
        };

        let text = render(command, variables);
        let script = Script {
            switches: &[Switch::ExitOnError],
            ..Script::of(&text)
        };
        run_shell(tracer, &script);
    }

    fn call(&self, tracer: &mut Tracer, call: &Yaml, variables: &Variables, given: &Variables) {
        let Some(name) = call.as_str().or(call["task"].as_str()) else {
            return;
        };

        let mut all = variables.clone();
        Self::define(tracer, &call["vars"], &mut all, &Variables::new());
        all.retain(|name, _| {
            given.contains_key(name) || !call["vars"][name.as_str()].is_badvalue()
        });
        self.run(tracer, &render(name, variables), &all);
    }

    fn run_included(&self, tracer: &mut Tracer, name: &str, given: &Variables) {
        for include in taskfile::includes_for(&self.document, &self.folder, name) {
            // An include names a file, or a folder that holds one.
            let inside = NAMES.map(|name| include.path.join(name));
            let mut candidates = [&include.path].into_iter().chain(&inside);
            let found = candidates.find_map(|path| {
                let text = tracer.source_of(&path.to_string_lossy())?;
                Self::parse(tracer, path, &text)
            });
            let Some(mut included) = found else { continue };

            // An included task runs in the including file's folder, unless it says otherwise.
            included.folder.clone_from(&self.folder);
            let identity = format!("{} in {}", include.task, include.path.display());
            tracer.follow(String::new(), identity, |tracer| {
                included.run(tracer, include.task, given)
            });
        }
    }
}
