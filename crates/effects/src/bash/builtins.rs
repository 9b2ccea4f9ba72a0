//! Builtins that change the shell itself.

use std::rc::Rc;

use shell::Assignment;

use super::{Flow, Folders, Left, union};
use crate::args::{Args, owned};
use crate::holes::{ENVIRONMENT, Source, UNKNOWN, derived, is_known};
use crate::tracer::{Key, Switch, Tracer, items};

impl Tracer<'_> {
    /// `None` if the name is not such a builtin.
    pub(super) fn builtin(&mut self, name: &str, words: &[String]) -> Option<Flow> {
        match name {
            "cd" | "pushd" | "popd" | "chdir" => return Some(self.change_folder(name, words)),
            "true" | ":" => {}
            "false" => return Some(self.here(Some(false))),
            "test" | "[" => {
                let holds = self.test(words.strip_suffix(&["]".to_owned()]).unwrap_or(words));
                return Some(self.here(holds));
            }
            "exit" => return Some(self.leave(|left| &mut left.shell)),
            "return" => {
                self.leave(|left| &mut left.function);
                if self.spend(
                    self.variables
                        .mark()
                        .saturating_sub(self.shell.function_mark)
                        / 4,
                ) {
                    self.shell
                        .left
                        .returned
                        .push(self.variables.changed_since(self.shell.function_mark));
                }
                // Out of place, `return` and `break` only complain, and the script goes on.
                return Some(if self.shell.running_functions.is_empty() {
                    self.here(None)
                } else {
                    Flow::default()
                });
            }
            "break" if self.is_on(Switch::InLoop) => {
                return Some(self.leave(|left| &mut left.whole_loop));
            }
            "continue" if self.is_on(Switch::InLoop) => {
                return Some(self.leave(|left| &mut left.turn));
            }
            "eval" => return Some(self.deeper(|tracer| tracer.eval(&words.join(" ")))),
            "source" | "." => return Some(self.source(words)),
            "builtin" | "noglob" | "nocorrect" => {
                return Some(self.deeper(|tracer| tracer.call(words)));
            }
            "command" if words.first().is_some_and(|word| word == "cd") => {
                return self.builtin("cd", &words[1..]);
            }
            "trap" => self
                .shell
                .traps
                .extend(Args::leading(words, "").1.first().cloned()),
            "set" => self.set_options(words),
            "shopt" | "setopt" | "unsetopt" => {
                let state = if name == "unsetopt" || Args::parse(words, "").has("-u") {
                    ""
                } else {
                    "on"
                };
                for word in words {
                    match word.replace('_', "").to_ascii_lowercase().as_str() {
                        "dotglob" | "globdots" => self.variables.set(Switch::DotGlob, state),
                        "extendedglob" => self.variables.set(Switch::ExtendedGlob, state),
                        _ => {}
                    }
                }
                return Some(self.here(None));
            }
            "unset" => Args::parse(words, "")
                .operands
                .iter()
                .for_each(|name| self.variables.unset(name)),
            "shift" => {
                let arguments = self.variable("@");
                let count = words.first().map_or(1, |count| count.parse().unwrap_or(1));
                self.variables.set_items(
                    "@",
                    &owned(items(&arguments).get(count..).unwrap_or_default()),
                );
            }
            "alias" => words
                .iter()
                .filter_map(|word| word.split_once('='))
                .for_each(|(name, text)| self.variables.set(Key::Alias(name.into()), text)),
            "let" => self.forget_names_in(&words.join(" ")),
            "read" | "mapfile" | "readarray" | "getopts" => {
                return Some(self.read_line(name, words));
            }
            "printf" if words.first().is_some_and(|word| word == "-v") => {
                let printed = self
                    .capture(|tracer| {
                        tracer.exec(
                            &[&["printf".to_owned()], words.get(2..).unwrap_or_default()].concat(),
                        )
                    })
                    .1;
                self.variables.set(words.get(1)?, &printed);
            }
            _ => return None,
        }
        Some(self.here(Some(true)))
    }

    fn leave(&mut self, what: fn(&mut Left) -> &mut Folders) -> Flow {
        let folders = what(&mut self.shell.left);
        *folders = union(std::mem::take(folders), &[Rc::clone(&self.cwd)]);
        Flow::default()
    }

    fn change_folder(&mut self, name: &str, words: &[String]) -> Flow {
        let stack = self.variables.get(Key::Folders).unwrap_or_default();
        let mut stack = owned(&items(&stack));
        let current = self.cwd.to_string_lossy().into_owned();
        let target = match (name, Args::parse(words, "").operands.first().copied()) {
            ("popd", _) => stack.pop().unwrap_or_else(|| current.clone()),
            (_, Some("-")) => self.variable("OLDPWD"),
            (_, Some(target)) => target.to_owned(),
            (_, None) => self.variable("HOME"),
        };
        stack.extend((name == "pushd").then(|| current.clone()));
        self.variables.set_items(Key::Folders, &stack);
        self.variables.set("OLDPWD", &current);
        let mut flow = Flow::default();
        for target in self.candidates(&target) {
            // Several lines are the outputs of several ways, of which the shell takes one.
            let target = if target.contains('\n') && self.is_folder(&target).is_none() {
                UNKNOWN.to_owned()
            } else {
                target
            };
            // A folder that is not there may be made first by a program that is not followed.
            let certain = self.is_folder(&target) == Some(true) || target.is_empty();
            let stays = self.here(Some(false));
            let folder = if self.site == crate::tracer::Site::Here {
                self.locate(&format!("{target}/."))
            } else {
                None
            };
            let is_anywhere = target.starts_with(crate::holes::is_hole);
            let folder = if is_anywhere {
                self.absolute(&format!("/{target}"))
            } else {
                folder.unwrap_or_else(|| self.absolute(&target))
            };
            flow = flow.or(&Flow::new(
                &[if target.is_empty() {
                    Rc::clone(&self.cwd)
                } else {
                    folder.into()
                }],
                Some(true),
            ));
            if !certain {
                flow = flow.or(&stays);
            }
        }
        flow
    }

    fn eval(&mut self, text: &str) -> Flow {
        self.load_secrets_in(text);
        let text = self.filled_in(text);
        self.evaluate(&text, false)
    }

    fn source(&mut self, words: &[String]) -> Flow {
        let mut flow = self.here(None);
        let Some((file, arguments)) = words.split_first() else {
            return flow;
        };
        let path = self.absolute(file);
        if self.machine.is_named_secret(&path) {
            let content = self.read(file);
            self.load_secrets_in(&content);
            // A traced shell prints each assignment.
            if self.is_on(Switch::Trace) {
                self.disclose(&content, &model::Audience::Model);
            }
        } else if let Some(text) = self.script_text(file) {
            let outer = (
                self.variable("@"),
                self.variable("BASH_SOURCE"),
                std::mem::take(&mut self.shell.left.function),
            );
            if !arguments.is_empty() {
                self.variables.set_items("@", arguments);
            }
            self.variables.set("BASH_SOURCE", file);
            self.follow(
                self.machine.display(&path),
                path.display().to_string(),
                |tracer| flow = tracer.evaluate(&text, true),
            );
            self.variables.set("@", &outer.0);
            self.variables.set("BASH_SOURCE", &outer.1);
            flow = flow.or(&Flow::new(
                &std::mem::replace(&mut self.shell.left.function, outer.2),
                None,
            ));
        }
        flow
    }

    /// Defines the variables of each environment file whose content is in the text. Secrets stay holes.
    pub fn load_secrets_in(&mut self, text: &str) {
        let files = self.holes.sources(text).filter_map(|source| {
            if let Source::Content(files) = source {
                Some(files.root.clone())
            } else {
                None
            }
        });
        for file in files
            .filter(|file| self.machine.is_named_secret(file))
            .collect::<Vec<_>>()
        {
            for (name, value) in
                secrets::env_file::variables(&platform::text::read(&file).unwrap_or_default())
            {
                let is_secret = secrets::redact(value) != value
                    || (secrets::is_secret_name(name) && !value.contains("://"));
                let shown = if is_secret {
                    self.hole(Source::SecretVariable(name.to_owned()))
                } else {
                    value.to_owned()
                };
                self.variables.set_exported(name, &shown);
                self.variables.set_exported(Key::Loaded(name.into()), value);
            }
        }
    }

    fn set_options(&mut self, words: &[String]) {
        if words.is_empty() {
            self.print(ENVIRONMENT);
        }
        let mut rest = words;
        while let Some(word) = rest.split_off_first() {
            let state = if word.starts_with('-') { "on" } else { "" };
            if word == "--" || !word.starts_with(['-', '+']) {
                return self.variables.set_items(
                    "@",
                    &words[words.len() - rest.len() - usize::from(word != "--")..],
                );
            }
            let named = if word.ends_with('o') {
                rest.split_off_first().map(String::as_str)
            } else {
                None
            };
            if named == Some("pipefail") {
                self.variables.set(Switch::Pipefail, state);
            }
            for (letter, long, switch) in [
                ('e', "errexit", Switch::ExitOnError),
                ('a', "allexport", Switch::ExportAll),
                ('x', "xtrace", Switch::Trace),
            ] {
                if word.contains(letter) || named == Some(long) {
                    self.variables.set(switch, state);
                }
            }
        }
    }

    fn read_line(&mut self, name: &str, words: &[String]) -> Flow {
        let args = Args::parse(
            words,
            if name == "read" {
                "-d -n -N -p -t -u -i"
            } else {
                "-d -n -O -s -u"
            },
        );
        let input = self.input();
        let splits_at_equals = self.variables.get("IFS").as_deref() == Some("=");
        let lines: Vec<String> = input
            .split(['\n', '\0'])
            .filter(|line| !line.is_empty())
            .map(str::to_owned)
            .collect();
        let line = match args.operands.len() {
            _ if name == "getopts" || lines.is_empty() => UNKNOWN.to_owned(),
            1 if args.has("-a -A") && is_known(&input) => {
                let separators = self.separators();
                let words = lines
                    .iter()
                    .flat_map(|line| line.split(|c| separators.contains(c)));
                let words = words.filter(|word| !word.is_empty());
                match lines.len() {
                    1 => words.flat_map(|word| [word, "\0"]).collect(),
                    _ => self.one_of(words.map(str::to_owned).collect()),
                }
            }
            0 | 1 if is_known(&input) => self.one_of(lines),
            0 | 1 if lines.len() == 1 => lines[0].clone(),
            _ => derived(&input),
        };
        for (index, variable) in args.operands.iter().chain(&["REPLY", "OPTARG"]).enumerate() {
            let is_key = splits_at_equals && index == 0 && args.operands.len() > 1;
            self.variables
                .set(*variable, if is_key { UNKNOWN } else { &line });
        }
        self.here(None)
    }

    pub(super) fn declare(&mut self, arguments: &[String], assignments: &[Assignment]) -> Flow {
        let args = Args::parse(&arguments[1..], "");
        let exports = arguments[0] == "export" || args.has("-x");
        let is_local = !matches!(arguments[0].as_str(), "export" | "readonly")
            && !self.shell.running_functions.is_empty()
            && !args.has("-g");
        if is_local {
            for name in assignments
                .iter()
                .map(|assignment| assignment.name.as_str())
                .chain(args.operands.iter().copied())
            {
                let outer = self.variable(name);
                self.shell.locals.push((name.to_owned(), outer));
            }
        }
        for assignment in assignments {
            self.assign(assignment, exports);
            // Here, unlike in a plain assignment, braces expand, and the last word wins.
            if let [shell::Part::Bare(text)] = &assignment.value[..]
                && text.contains('{')
            {
                let last = self
                    .fields(std::slice::from_ref(&assignment.value))
                    .pop()
                    .unwrap_or_default();
                self.variables.set(&assignment.name, &last);
            }
        }
        for operand in &args.operands {
            self.load_secrets_in(operand);
            match operand.split_once('=') {
                Some((name, value)) if exports => self.variables.set_exported(name, value),
                Some((name, value)) => self.variables.set(name, value),
                None if args.has("-p") => {
                    let value = self.variable(operand);
                    self.print(&value);
                }
                None if exports => self.variables.export(operand),
                None if is_local && !args.has("-r") => self.variables.set(*operand, ""),
                None => {}
            }
        }
        if assignments.is_empty()
            && args.operands.is_empty()
            && !args.has("-f -F")
            && arguments[0] != "local"
        {
            self.record_run(&arguments[0], &arguments[1..]);
            self.print(ENVIRONMENT);
        }
        self.here(Some(true))
    }
}
