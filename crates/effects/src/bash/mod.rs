//! Plays a shell syntax tree through.
//!
//! A command may succeed or fail, and a `cd` that fails leaves the folder unchanged. So control flow
//! is a pair of sets: the folders that the shell may be in after success, and after failure.

mod builtins;
mod conditions;
mod control;
mod expand;
mod glob;
mod parameters;
mod simple;

use std::path::Path;
use std::rc::Rc;

use model::{Audience, Effect, WriteMode};
use shell::{Chain, Command, Connector, List, ParseError, Pipeline, Redirect, RedirectKind};

use crate::Limit;
use crate::holes::{self, Source};
use crate::tracer::{Changes, Switch, Tracer};

const MOST_FOLDERS: usize = 4;
/// Scripts, functions and `eval` can stack trees that are each within the parser's limit.
const DEEPEST_LIST: usize = 3 * shell::MAX_DEPTH;

type Folders = Vec<Rc<Path>>;

#[derive(Clone, Default)]
pub struct Flow {
    ok: Folders,
    failed: Folders,
}

/// What one shell process keeps besides variables.
#[derive(Default)]
pub struct State {
    /// Whether line numbers in the current tree are those of the file being followed.
    counts_lines: bool,
    /// Inside a condition, where `set -e` does not apply.
    testing: bool,
    /// Whether something else runs if the current command fails.
    has_fallback: bool,
    /// How many commands that can fail were taken to succeed.
    trusted: usize,
    in_background: bool,
    depth: usize,
    left: Left,
    traps: Vec<String>,
    running_functions: Vec<String>,
    /// Where in the journal of variables the running function started.
    function_mark: usize,
    /// The variables that the running function has made local, with their outer values.
    locals: Vec<(String, String)>,
}

/// The folders from which `exit`, `return`, `break` and `continue` left.
#[derive(Default)]
struct Left {
    shell: Folders,
    function: Folders,
    whole_loop: Folders,
    turn: Folders,
    /// What the running function had set by each `return`.
    returned: Vec<Changes>,
}

fn union(mut folders: Folders, more: &[Rc<Path>]) -> Folders {
    for folder in more {
        if !folders.contains(folder) {
            folders.push(Rc::clone(folder));
        }
    }
    if folders.len() > MOST_FOLDERS {
        folders.splice(
            1..folders.len() + 2 - MOST_FOLDERS,
            [holes::anywhere().into()],
        );
    }
    folders
}

impl Flow {
    /// `succeeds` is `None` if it may go either way.
    fn new(folders: &[Rc<Path>], succeeds: Option<bool>) -> Self {
        let unless = |excluded: bool| {
            if succeeds == Some(excluded) {
                Folders::new()
            } else {
                folders.to_vec()
            }
        };
        Self {
            ok: unless(false),
            failed: unless(true),
        }
    }

    fn any(&self) -> Folders {
        union(self.ok.clone(), &self.failed)
    }

    fn or(self, other: &Self) -> Self {
        Self {
            ok: union(self.ok, &other.ok),
            failed: union(self.failed, &other.failed),
        }
    }

    fn succeeds(&self) -> Option<bool> {
        (self.ok.is_empty() != self.failed.is_empty()).then_some(self.failed.is_empty())
    }
}

impl Tracer<'_> {
    fn here(&self, succeeds: Option<bool>) -> Flow {
        Flow::new(&[Rc::clone(&self.cwd)], succeeds)
    }

    fn is_on(&mut self, option: Switch) -> bool {
        self.variables
            .get(option)
            .is_some_and(|state| !state.is_empty())
    }

    /// Runs shell text in the current shell, as `eval` does.
    fn evaluate(&mut self, text: &str, counts_lines: bool) -> Flow {
        if !self.spend(4 * text.len()) {
            return Flow::default();
        }
        self.note_recipe(|| text.to_owned());
        match shell::parse(text) {
            Ok(list) => {
                let outer = std::mem::replace(&mut self.shell.counts_lines, counts_lines);
                let flow = self.list_from(&list, &[Rc::clone(&self.cwd)]);
                self.shell.counts_lines = outer;
                return flow;
            }
            Err(ParseError::TooDeep) => self.give_up(Limit::TooDeep),
            Err(error) => self.emit(Effect::Unparsed(error.to_string())),
        }
        self.here(None)
    }

    /// Runs text in a shell of its own.
    pub fn run_text(&mut self, text: &str) {
        self.run_shell(text, None, &[], false);
    }

    /// Starts a shell. `script` is the file that the text is from, if its lines are to be counted.
    pub fn run_shell(
        &mut self,
        text: &str,
        script: Option<&str>,
        arguments: &[String],
        exits_on_error: bool,
    ) {
        let fresh = State {
            depth: self.shell.depth,
            ..State::default()
        };
        let outer = (
            std::mem::replace(&mut self.shell, fresh),
            std::mem::take(&mut self.functions),
        );
        self.variables.process += 1;
        self.isolated(|tracer| {
            tracer.variables.set_items("@", arguments);
            tracer
                .variables
                .set(Switch::ExitOnError, if exits_on_error { "on" } else { "" });
            if tracer.is_on(Switch::Pipefail) {
                tracer.variables.set(Switch::Pipefail, "");
            }
            script
                .into_iter()
                .for_each(|script| tracer.set_script_name(script));
            let flow = tracer.evaluate(text, script.is_some());
            tracer.run_traps(&flow);
        });
        self.variables.process -= 1;
        (self.shell, self.functions) = outer;
    }

    /// Runs what a shell or subshell has set to run when it ends.
    fn run_traps(&mut self, ending: &Flow) {
        let traps = std::mem::take(&mut self.shell.traps);
        if traps.is_empty() {
            return;
        }
        let mut ended_in = union(ending.any(), &self.shell.left.shell);
        if ended_in.is_empty() {
            ended_in.push(Rc::clone(&self.cwd));
        }
        for trap in traps {
            for folder in &ended_in {
                self.cwd = Rc::clone(folder);
                self.evaluate(&trap, false);
            }
        }
    }

    fn set_script_name(&mut self, script: &str) {
        self.variables.set("0", script);
        self.variables.set("BASH_SOURCE", script);
    }

    fn list_from(&mut self, list: &List, from: &[Rc<Path>]) -> Flow {
        if self.shell.depth > DEEPEST_LIST {
            self.give_up(Limit::TooDeep);
        }
        self.shell.depth += 1;
        let mut flow = Flow::new(from, Some(true));
        let has_fallback = self.shell.has_fallback;
        let mut start = self.position();
        for (index, chain) in list.iter().enumerate() {
            let from = flow.any();
            if from.is_empty() || !self.spend(1) {
                break;
            }
            if !flow.failed.is_empty() {
                self.ignore_failure_since(start);
            }
            start = self.position();
            self.shell.has_fallback = has_fallback && index + 1 == list.len();
            flow = if chain.background {
                let outer = std::mem::replace(&mut self.shell.in_background, true);
                self.subshell(&from, |tracer| tracer.chain(chain, &from));
                self.shell.in_background = outer;
                self.ignore_failure_since(start);
                Flow::new(&from, Some(true))
            } else {
                self.chain(chain, &from)
            };
            let may_end_script = chain.rest.is_empty()
                && !chain.first.negated
                && !self.shell.testing
                && !flow.ok.is_empty();
            if may_end_script && self.is_on(Switch::ExitOnError) {
                flow.failed.clear();
            }
        }
        self.shell.has_fallback = has_fallback;
        self.shell.depth -= 1;
        flow
    }

    /// Whatever happens inside, the shell outside stays where it was.
    fn subshell(&mut self, from: &[Rc<Path>], run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = std::mem::take(&mut self.shell.left);
        let outer_traps = std::mem::take(&mut self.shell.traps);
        let flow = self.isolated(|tracer| {
            let flow = run(tracer);
            tracer.run_traps(&flow);
            flow
        });
        self.shell.traps = outer_traps;
        let left = std::mem::replace(&mut self.shell.left, outer);
        let left_early = !left.shell.is_empty() || !left.function.is_empty();
        Flow::new(from, flow.succeeds().filter(|_| !left_early))
    }

    fn chain(&mut self, chain: &Chain, from: &[Rc<Path>]) -> Flow {
        let (outer_testing, trusted) = (self.shell.testing, self.shell.trusted);
        self.shell.testing |= !chain.rest.is_empty();
        let mut fallbacks = chain
            .rest
            .iter()
            .filter(|(connector, _)| *connector == Connector::Or)
            .count();
        let (start, printed) = (self.position(), self.captured_length());
        let mut flow = self.pipeline(&chain.first, from, fallbacks > 0);
        for run in chain.rest.chunk_by(|a, b| a.0 == b.0) {
            let mut branch = None;
            for (connector, pipeline) in run {
                let (taken, skipped) = match connector {
                    Connector::And => (
                        flow.ok,
                        Flow {
                            ok: Folders::new(),
                            failed: flow.failed,
                        },
                    ),
                    Connector::Or => (
                        flow.failed,
                        Flow {
                            ok: flow.ok,
                            failed: Folders::new(),
                        },
                    ),
                };
                fallbacks -= usize::from(*connector == Connector::Or);
                if branch.is_none() && !skipped.any().is_empty() {
                    branch = Some(self.open_branch());
                }
                flow = if taken.is_empty() {
                    skipped
                } else {
                    let relied_on = (*connector == Connector::Or).then(|| self.reliance.clone());
                    if relied_on.is_some() {
                        self.ignore_failure_since(start);
                    }
                    let printed_so_far = self.captured_length();
                    let result = self.pipeline(pipeline, &taken, fallbacks > 0);
                    if *connector == Connector::Or && !skipped.ok.is_empty() {
                        self.keep_either_output(&[printed, printed_so_far]);
                    }
                    // A fallback that ends the script ignores nothing.
                    match relied_on {
                        Some(relied_on) if result.any().is_empty() => self.reliance = relied_on,
                        Some(_) => self.ignore_failure_since(start),
                        None => {}
                    }
                    result.or(&skipped)
                };
            }
            if let Some(mark) = branch {
                let changes = self.close_branch(mark);
                self.variables.join(&[changes, Changes::new()]);
            }
        }
        self.shell.testing = outer_testing;
        // What follows `cat file && exit` is its fallback.
        if !chain.rest.is_empty() && self.shell.trusted != trusted && flow.any().is_empty() {
            return Flow::new(from, Some(false));
        }
        flow
    }

    fn pipeline(&mut self, pipeline: &Pipeline, from: &[Rc<Path>], has_fallback: bool) -> Flow {
        let (outer, first_step) = (self.shell.has_fallback, self.position());
        self.shell.has_fallback |= has_fallback || pipeline.negated;
        let flow = match pipeline.commands.as_slice() {
            [] => Flow::new(from, Some(true)),
            [only] => self.command(only, from),
            [earlier @ .., last] => {
                let mut piped = self.stdin.as_deref().map(str::to_owned);
                let stage = |tracer: &mut Self, command: &Command, input: Option<&str>| {
                    tracer.with_input(input, |tracer| {
                        tracer.subshell(from, |tracer| tracer.command(command, from))
                    })
                };
                for command in earlier {
                    piped = Some(
                        self.capture(|tracer| stage(tracer, command, piped.as_deref()))
                            .1,
                    );
                }
                if !self.is_on(Switch::Pipefail) {
                    self.ignore_failure_since(first_step);
                }
                stage(self, last, piped.as_deref());
                Flow::new(from, None)
            }
        };
        self.shell.has_fallback = outer;
        if !pipeline.negated {
            return flow;
        }
        self.ignore_failure_since(first_step);
        Flow {
            ok: flow.failed,
            failed: flow.ok,
        }
    }

    fn command(&mut self, command: &Command, from: &[Rc<Path>]) -> Flow {
        if self.shell.counts_lines {
            self.set_line(command.line);
        }
        if command.redirects.is_empty() {
            return self.compound(&command.kind, from);
        }
        self.each_way(from, |tracer| {
            let here = [Rc::clone(&tracer.cwd)];
            tracer.redirected(&command.redirects, |tracer| {
                tracer.compound(&command.kind, &here)
            })
        })
    }

    /// Runs once for each folder that the shell may be in, and for each value that the variables it
    /// looks at may have.
    fn each_way(&mut self, from: &[Rc<Path>], run: impl Fn(&mut Self) -> Flow) -> Flow {
        let outer = (self.variables.choice, self.variables.widest);
        let (mut flow, mut outcomes, mut outputs) = (Flow::default(), Vec::new(), Vec::new());
        let is_captured = self.captured_length().is_some();
        for folder in from {
            (self.variables.choice, self.variables.widest) = (0, 1);
            while self.variables.choice < self.variables.widest && self.spend(1) {
                self.cwd = Rc::clone(folder);
                let mark = self.variables.mark();
                if is_captured {
                    let (result, output) = self.capture(&run);
                    flow = flow.or(&result);
                    outputs.push(output);
                } else {
                    flow = flow.or(&run(self));
                }
                if from.len() > 1 || self.variables.widest > 1 {
                    outcomes.push(self.variables.take_back(mark));
                }
                self.variables.choice += 1;
            }
        }
        self.variables.join(&outcomes);
        (self.variables.choice, self.variables.widest) = outer;
        if is_captured {
            self.print_either(outputs);
        }
        flow
    }

    fn redirected(&mut self, redirects: &[Redirect], run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mut input = self.stdin.as_deref().map(str::to_owned);
        let mut outputs: Vec<(String, WriteMode)> = Vec::new();
        for Redirect { descriptor, kind } in redirects {
            let is_stdout = descriptor.is_none_or(|descriptor| descriptor == 1);
            match kind {
                RedirectKind::Input(word) => {
                    input = Some(
                        self.fields(std::slice::from_ref(word))
                            .iter()
                            .map(|file| self.read(file))
                            .collect(),
                    )
                }
                RedirectKind::HereString(word) => input = Some(self.text(word) + "\n"),
                RedirectKind::Heredoc(body) => input = body.get().map(|body| self.text(body)),
                RedirectKind::Output { target, .. }
                | RedirectKind::Duplicate {
                    target,
                    output: true,
                } => {
                    let append = matches!(kind, RedirectKind::Output { append: true, .. });
                    for target in self.fields(std::slice::from_ref(target)) {
                        let names_descriptor = matches!(kind, RedirectKind::Duplicate { .. })
                            && (target == "-" || target.parse::<u8>().is_ok());
                        let target = if names_descriptor {
                            format!("/dev/fd/{target}")
                        } else {
                            target
                        };
                        let mode = if append {
                            WriteMode::Modify
                        } else {
                            WriteMode::Replace
                        };
                        if is_stdout {
                            outputs.push((target, mode))
                        } else {
                            self.write(&target, mode, "")
                        }
                    }
                }
                RedirectKind::Duplicate { target, .. } => drop(self.text(target)),
            }
        }
        let cwd = Rc::clone(&self.cwd);
        if outputs.is_empty() {
            return self.with_input(input.as_deref(), run);
        }
        let (flow, output) = self.capture(|tracer| tracer.with_input(input.as_deref(), run));
        self.cwd = cwd;
        for (target, mode) in outputs {
            // A descriptor that `exec` opened earlier may lead anywhere, the model included.
            if target
                .strip_prefix("/dev/fd/")
                .is_some_and(|number| number.parse::<u8>().is_ok_and(|number| number > 2))
            {
                self.disclose(&output, &Audience::Model);
            }
            self.write(&target, mode, &output);
        }
        flow
    }

    /// One hole that stands for any of these values.
    pub fn one_of(&mut self, mut values: Vec<String>) -> String {
        values.dedup();
        self.hole(Source::OneOf(values))
    }
}
