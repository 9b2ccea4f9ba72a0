//! Plays bash and zsh through.
//!
//! A command may succeed or fail, and a `cd` that fails leaves the folder unchanged. So each command gives a
//! [`Flow`]: the folders that the shell may be in after success, and after failure.

mod assigning;
mod builtins;
mod conditions;
mod control;
mod expand;
mod flow;
mod lists;
mod operators;
mod options;
mod parameters;
mod redirects;
mod simple;
mod wildcards;
mod zsh_flags;

use std::rc::Rc;

use model::Effect;
use shell::{Dialect, ParseError};

use crate::state::{Key, Limit, Player, Position, Saved, Switch, Tracer};
use flow::{Flow, Left, union};
pub use options::switch_named;

/// Shell text, and how it is started.
pub struct Script<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    /// Whether it is read as bash only for want of knowing the shell.
    pub may_be_zsh: bool,
    /// The file that the text is from, if its lines are to be counted.
    pub file: Option<&'a str>,
    pub arguments: &'a [String],
    /// The options that it starts with.
    pub switches: &'a [Switch],
}

impl<'a> Script<'a> {
    /// As `sh -c` would run it.
    pub fn of(text: &'a str) -> Self {
        Self {
            text,
            dialect: Dialect::Bash,
            may_be_zsh: false,
            file: None,
            arguments: &[],
            switches: &[],
        }
    }
}

/// One shell process: what it keeps besides variables.
struct Shell<'t, 'm> {
    tracer: &'t mut Tracer<'m>,
    dialect: Dialect,
    may_be_zsh: bool,
    lines: Lines,
    /// Inside a condition, where `set -e` does not apply.
    is_testing: bool,
    /// Whether something else runs if the current command fails.
    has_fallback: bool,
    /// Whether that only notes the failure, as `|| true` does.
    shrugs_off_failure: bool,
    /// Whether the caller of the running function goes another way if that fails.
    is_failure_handled: bool,
    is_in_background: bool,
    /// How many commands that can fail were taken to succeed.
    trusted: usize,
    /// How many loops the current command is in.
    loops: usize,
    left: Left,
    traps: Vec<String>,
    /// The variables that the latest `read` has set.
    read_into: Vec<String>,
    running_functions: Vec<String>,
    /// The variables that the running function has made local, as they were outside.
    locals: Vec<Saved>,
}

/// Whether the line numbers in the current tree are those of the file being followed.
#[derive(Clone, Copy, PartialEq)]
enum Lines {
    Counted,
    Uncounted,
}

impl<'m> Player<'m> for Shell<'_, 'm> {
    fn tracer(&mut self) -> &mut Tracer<'m> {
        self.tracer
    }
}

/// Runs text in a shell of its own, as `sh -c` does.
pub fn run_text(tracer: &mut Tracer, text: &str) {
    run(tracer, &Script::of(text));
}

/// Starts a shell, which sees only what has been exported.
pub fn run(tracer: &mut Tracer, script: &Script) {
    tracer.variables.process += 1;
    tracer.isolated(|tracer| {
        tracer
            .variables
            .set_value(Key::Arguments, script.arguments.to_vec().into());
        for switch in script.switches {
            tracer.variables.turn(*switch, Position::On);
        }
        if let Some(file) = script.file {
            tracer.variables.set("0", file);
            tracer.variables.set("BASH_SOURCE", file);
        }

        let mut shell = Shell::new(tracer, script);
        let lines = if script.file.is_some() {
            Lines::Counted
        } else {
            Lines::Uncounted
        };
        let flow = shell.evaluate(script.text, lines);
        shell.run_traps(&flow);
    });
    tracer.variables.process -= 1;
}

impl<'t, 'm> Shell<'t, 'm> {
    fn new(tracer: &'t mut Tracer<'m>, script: &Script) -> Self {
        Self {
            tracer,
            dialect: script.dialect,
            may_be_zsh: script.may_be_zsh,
            lines: Lines::Uncounted,
            is_testing: false,
            has_fallback: false,
            shrugs_off_failure: false,
            is_failure_handled: false,
            is_in_background: false,
            trusted: 0,
            loops: 0,
            left: Left::default(),
            traps: Vec::new(),
            read_into: Vec::new(),
            running_functions: Vec::new(),
            locals: Vec::new(),
        }
    }

    /// Only to be asked where the answer makes a difference, since it may cost a second trace.
    fn is_zsh(&mut self) -> bool {
        self.tracer.dialect_matters |= self.may_be_zsh;
        self.dialect == Dialect::Zsh
    }

    fn is_on(&mut self, switch: Switch) -> bool {
        self.tracer.variables.is_on(switch)
    }

    /// The flow of a command that leaves the folder as it is. `succeeds` is `None` if it may go either way.
    fn here(&self, succeeds: Option<bool>) -> Flow {
        Flow::new(&[Rc::clone(&self.tracer.cwd)], succeeds)
    }

    /// Runs shell text in the current shell, as `eval` does.
    fn evaluate(&mut self, text: &str, lines: Lines) -> Flow {
        if !self.tracer.spend(4 * text.len()) {
            return Flow::default();
        }
        self.tracer.note_recipe(|| text.to_owned());

        let parsed = shell::parse(text, self.dialect);
        if self.may_be_zsh && !self.tracer.dialect_matters {
            self.tracer.dialect_matters = parsed != shell::parse(text, Dialect::Zsh);
        }
        match parsed {
            Ok(list) => {
                let outer = std::mem::replace(&mut self.lines, lines);
                let flow = self.list(&list, &[Rc::clone(&self.tracer.cwd)]);
                self.lines = outer;
                return flow;
            }
            Err(ParseError::TooDeep) => self.tracer.give_up(Limit::TooDeep),
            Err(error) => self.tracer.emit(Effect::Unparsed(error.to_string())),
        }
        self.here(None)
    }

    /// Runs what a shell or subshell has set to run when it ends.
    fn run_traps(&mut self, ending: &Flow) {
        let traps = std::mem::take(&mut self.traps);
        if traps.is_empty() {
            return;
        }

        let mut ended_in = union(ending.any(), &self.left.shell);
        if ended_in.is_empty() {
            ended_in.push(Rc::clone(&self.tracer.cwd));
        }
        for trap in traps {
            for folder in &ended_in {
                self.tracer.cwd = Rc::clone(folder);
                self.evaluate(&trap, Lines::Uncounted);
            }
        }
    }
}
