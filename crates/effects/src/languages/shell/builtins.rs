//! Builtins that change the shell itself.

use std::rc::Rc;

use model::Audience;
use shell::{Args, Dialect};

use super::flow::{Flow, union};
use super::{Lines, Shell};
use crate::holes::{UNKNOWN, is_hole, is_known};
use crate::state::{Branching, Ending, Key, Player, Site, Switch};

/// Those whose effect a subshell would keep to itself.
pub(super) const CHANGING: &str = "cd pushd popd chdir exit return break continue eval source . builtin trap set shopt \
    setopt unsetopt emulate unset shift alias let read mapfile readarray getopts";

impl Shell<'_, '_> {
    /// `None` if the name is not such a builtin.
    pub(super) fn builtin(&mut self, name: &str, words: &[String]) -> Option<Flow> {
        match (name, words) {
            ("cd" | "pushd" | "popd" | "chdir", _) => return Some(self.change_folder(name, words)),
            ("true" | ":", _) => {}
            ("false", _) => return Some(self.here(Some(false))),
            ("test" | "[", _) => {
                let words = words.strip_suffix(&["]".to_owned()]).unwrap_or(words);
                return Some(self.here(self.test(words)));
            }
            ("exit", _) => return Some(self.leave(Ending::Exits)),
            ("return", [status]) if self.is_failure_handled && status != "0" => {
                self.tracer.leave_failing();
                self.left.function = union(
                    std::mem::take(&mut self.left.function),
                    &[Rc::clone(&self.tracer.cwd)],
                );
                return Some(Flow::default());
            }
            ("return", _) => {
                let flow = self.leave(Ending::LeavesFunction);
                // Out of place, `return` and `break` only complain, and the script goes on.
                return Some(if self.running_functions.is_empty() {
                    self.here(None)
                } else {
                    flow
                });
            }
            ("break", _) if self.loops > 0 => return Some(self.leave(Ending::LeavesLoop)),
            ("continue", _) if self.loops > 0 => return Some(self.leave(Ending::LeavesTurn)),
            ("eval", _) => return Some(self.eval(&words.join(" "))),
            ("source" | ".", [file, arguments @ ..]) => return Some(self.source(file, arguments)),
            ("builtin" | "noglob" | "nocorrect", _) => {
                return Some(self.deeper(|shell| shell.call(words)));
            }
            ("command", [first, rest @ ..]) if first == "cd" => return self.builtin("cd", rest),
            ("trap", _) => self
                .traps
                .extend(Args::leading(words, "").1.first().cloned()),
            ("set", _) => self.set_options(words),
            ("shopt" | "setopt" | "unsetopt", _) => {
                self.named_options(name, words);
                return Some(self.here(None));
            }
            ("emulate", _) if self.is_zsh() => self.emulate(words),
            ("unset" | "unfunction", _) => self.unset(name, words),
            ("shift", _) => self.shift(words),
            ("alias", _) => {
                for (alias, text) in words.iter().filter_map(|word| word.split_once('=')) {
                    self.tracer.variables.set(Key::Alias(alias.into()), text);
                }
            }
            ("let", _) => self.forget_names_in(&words.join(" ")),
            ("read" | "mapfile" | "readarray" | "getopts", _) => {
                return Some(self.read_line(name, words));
            }
            ("printf", [option, variable, rest @ ..]) if option == "-v" => {
                let ((), printed) = self.tracer.capture(|tracer| tracer.exec_as("printf", rest));
                self.tracer.variables.set(variable, &printed);
            }
            _ => return None,
        }
        Some(self.here(Some(true)))
    }

    fn leave(&mut self, ending: Ending) -> Flow {
        let folders = match self.tracer.leave(ending) {
            Ending::LeavesTurn => &mut self.left.turn,
            Ending::LeavesLoop => &mut self.left.whole_loop,
            Ending::LeavesFunction => &mut self.left.function,
            Ending::GoesOn | Ending::Exits => &mut self.left.shell,
        };
        *folders = union(std::mem::take(folders), &[Rc::clone(&self.tracer.cwd)]);
        Flow::default()
    }

    fn unset(&mut self, builtin: &str, words: &[String]) {
        let args = Args::parse(words, "");
        for name in &args.operands {
            if builtin == "unfunction" || args.has("-f") {
                self.tracer.variables.unset(Key::Function((*name).into()));
            } else {
                self.tracer.variables.unset(*name);
            }
        }
    }

    /// zsh also shifts an array that is named.
    fn shift(&mut self, words: &[String]) {
        let count = words.iter().find_map(|word| word.parse().ok()).unwrap_or(1);
        let key = match words.last() {
            Some(name) if shell::is_name(name) && self.is_zsh() => Key::from(name),
            _ => Key::Arguments,
        };

        let items = self
            .tracer
            .variables
            .value(key.clone())
            .map_or_else(Vec::new, |list| list.items());
        self.tracer.spend(items.len());
        let rest: Vec<String> = items.into_iter().skip(count).collect();
        self.tracer.variables.set_value(key, rest.into());
    }

    fn change_folder(&mut self, builtin: &str, words: &[String]) -> Flow {
        let current = self.tracer.cwd.to_string_lossy().into_owned();
        let mut earlier = self
            .tracer
            .variables
            .value(Key::EarlierFolders)
            .map_or_else(Vec::new, |list| list.items());
        let target = match (builtin, &Args::parse(words, "").operands[..]) {
            ("popd", _) => earlier.pop().unwrap_or_else(|| current.clone()),
            (_, []) => self.tracer.variable("HOME"),
            (_, ["-", ..]) => self.tracer.variable("OLDPWD"),
            (_, [old, new]) if self.is_zsh() => current.replacen(old, new, 1),
            (_, [target, ..]) => (*target).to_owned(),
        };
        if builtin == "pushd" {
            earlier.push(current.clone());
        }
        self.tracer.spend(current.len() + earlier.len());
        self.tracer
            .variables
            .set_value(Key::EarlierFolders, earlier.into());
        self.tracer.variables.set("OLDPWD", &current);

        let mut flow = Flow::default();
        for target in self.tracer.candidates(&target) {
            flow = flow.or(&self.enter(&target));
        }
        flow
    }

    fn enter(&mut self, target: &str) -> Flow {
        let tracer = &*self.tracer;
        if target.is_empty() {
            return self.here(Some(true));
        }

        // Several lines are the outputs of several ways, of which the shell takes one.
        let is_several = target.contains('\n') && tracer.is_folder(target).is_none();
        let target = if is_several { UNKNOWN } else { target };
        let folder = match tracer.locate(&format!("{target}/.")) {
            _ if target.starts_with(is_hole) => tracer.absolute(&format!("/{target}")),
            Some(folder) if tracer.site == Site::Here => folder,
            _ => tracer.absolute(target),
        };

        // A folder that is not there may be made first by a program that is not followed.
        let entered = Flow::new(&[folder.into()], Some(true));
        if tracer.is_folder(target) == Some(true) {
            entered
        } else {
            entered.or(&self.here(Some(false)))
        }
    }

    pub(super) fn eval(&mut self, text: &str) -> Flow {
        self.deeper(|shell| {
            shell.tracer.load_secrets_in(text);
            let text = shell.tracer.filled_in(text);
            let text = with_quote_closed(text, shell.dialect);
            shell.evaluate(&text, Lines::Uncounted)
        })
    }

    fn source(&mut self, file: &str, arguments: &[String]) -> Flow {
        let path = self.tracer.absolute(file);
        if self.tracer.machine.is_named_secret(&path) {
            let content = self.tracer.read(file);
            self.tracer.load_secrets_in(&content);
            // A traced shell prints each assignment.
            if self.is_on(Switch::Trace) {
                self.tracer.disclose(&content, &Audience::Model);
            }
            return self.here(None);
        }
        let Some(text) = self.tracer.script_text(file) else {
            return self.here(None);
        };

        let mut outer = vec![self.tracer.variables.save("BASH_SOURCE")];
        self.tracer.variables.set("BASH_SOURCE", file);
        if self.is_zsh() {
            outer.push(self.tracer.variables.save("0"));
            self.tracer.variables.set("0", file);
        }
        if !arguments.is_empty() {
            outer.push(self.tracer.variables.save(Key::Arguments));
            self.tracer
                .variables
                .set_value(Key::Arguments, arguments.to_vec().into());
        }
        let outer_returns = std::mem::take(&mut self.left.function);

        let mut flow = self.here(None);
        let label = self.tracer.machine.display(&path);
        self.follow(label, path.display().to_string(), |shell| {
            flow = shell.block(Ending::LeavesFunction, |shell| {
                shell.evaluate(&text, Lines::Counted)
            });
        });

        for saved in outer {
            self.tracer.variables.restore(saved);
        }
        let returned_from = std::mem::replace(&mut self.left.function, outer_returns);
        flow.or(&Flow::new(&returned_from, None))
    }
}

/// A part that is not known may hold the quote that the rest leaves open, as in `eval "grep '$(escape)"`.
fn with_quote_closed(text: String, dialect: Dialect) -> String {
    const MOST_TRIES: usize = 8;
    if is_known(&text) || shell::parse(&text, dialect).is_ok() {
        return text;
    }

    let hole_ends = text
        .match_indices(is_hole)
        .map(|(at, hole)| at + hole.len());
    let closed = hole_ends
        .take(MOST_TRIES)
        .map(|end| format!("{}'{}", &text[..end], &text[end..]))
        .find(|closed| shell::parse(closed, dialect).is_ok());
    closed.unwrap_or(text)
}
