//! Simple commands: calls of functions, aliases, builtins and programs.

use std::rc::Rc;

use model::{Effect, Unfollowed};
use shell::{Assignment, Command, CommandKind, List, Part, Word, bare_text};

use super::assigning::Reach;
use super::{Flow, Lines, Shell, builtins};
use crate::holes::Source;
use crate::state::{Branching, Ending, Key, Limit, Player, Switch};
use crate::words::{among, quoted};

/// Programs whose failure is rare enough that the rest of a `&&` chain counts as certain.
const RELIABLE: &str = "echo printf mkdir touch cp mv rm ln mktemp pwd sleep chmod cat tee";
/// Those that are trusted even where the command provides for their failure.
const INFALLIBLE: &str = "echo printf mktemp pwd sleep";
const DECLARING: &str = "export declare typeset local readonly";

impl Shell<'_, '_> {
    pub(super) fn simple(&mut self, assignments: &[Assignment], words: &[Word]) -> Flow {
        let arguments = match words {
            [first, rest @ ..] if bare_text(first) == Some("noglob") => {
                self.fields_without_wildcards(rest)
            }
            _ => self.fields(words),
        };
        let Some(name) = arguments.first() else {
            // `$(< file)`, and in zsh `< file`, read a file without naming a program.
            if assignments.is_empty() && words.is_empty() {
                let input = self.tracer.input();
                self.tracer.print(&input);
            }
            return self.assign_all(assignments);
        };
        if among(name, DECLARING) {
            return self.declare(&arguments, assignments);
        }

        // What the command itself sets, as `IFS= read name` does, outlives the prefix.
        let outer: Vec<_> = assignments
            .iter()
            .map(|assignment| self.tracer.variables.save(&assignment.name))
            .collect();
        for assignment in assignments {
            self.assign(assignment, Reach::Exported);
        }
        let flow = self.call(&arguments);
        for saved in outer {
            self.tracer.variables.restore(saved);
        }
        flow
    }

    fn assign_all(&mut self, assignments: &[Assignment]) -> Flow {
        for assignment in assignments {
            self.assign(assignment, Reach::Unchanged);
        }
        let may_fail = assignments
            .iter()
            .any(|assignment| may_fail(&assignment.value, self.reliable()));
        self.here((!may_fail).then_some(true))
    }

    fn reliable(&self) -> &'static str {
        if self.has_fallback {
            INFALLIBLE
        } else {
            RELIABLE
        }
    }

    /// False if the command is a program, for which it makes no difference whether a subshell starts it.
    pub(super) fn may_change_shell(&self, command: &Command) -> bool {
        let CommandKind::Simple { words, .. } = &command.kind else {
            return true;
        };
        words
            .first()
            .and_then(|word| bare_text(word))
            .is_none_or(|name| {
                let is_function = self.tracer.variables.has(&Key::Function(name.into()));
                is_function || among(name, DECLARING) || among(name, builtins::CHANGING)
            })
    }

    pub(super) fn call(&mut self, arguments: &[String]) -> Flow {
        let Some((name, rest)) = arguments.split_first() else {
            return self.here(Some(true));
        };
        let repeats = arguments
            .iter()
            .take_while(|word| *word == name)
            .nth(shell::MAX_DEPTH)
            .is_some();
        if repeats && among(name, "eval command builtin exec sudo env nohup nice") {
            self.tracer.give_up(Limit::TooDeep);
        }

        let function = self.tracer.variables.value(Key::Function(name.into()));
        if let Some(body) = function.and_then(|function| function.as_other::<Command>()) {
            return self.deeper(|shell| shell.call_function(name, &body, rest));
        }
        if let Some(flow) = self.alias(name, rest).or_else(|| self.builtin(name, rest)) {
            return flow;
        }

        // A variable that is empty, as `$SUDO` often is, leaves the next word as the command.
        if matches!(
            self.tracer.holes.sole(name),
            Some(Source::Unset | Source::Unknown)
        ) && !rest.is_empty()
        {
            self.tracer.deeper(|tracer| tracer.exec(rest));
        }
        self.start_program(name, arguments)
    }

    fn start_program(&mut self, name: &str, arguments: &[String]) -> Flow {
        let has_escapes = name == "echo" && arguments.iter().any(|word| word.contains('\\'));
        if has_escapes && self.is_zsh() {
            self.tracer
                .exec_as("echo", &[&["-e".to_owned()], &arguments[1..]].concat());
        } else {
            self.tracer.exec(arguments);
        }

        let is_reliable = among(name, self.reliable());
        self.trusted += usize::from(is_reliable && !among(name, INFALLIBLE));
        self.here(is_reliable.then_some(true))
    }

    /// `None` if the name is no alias.
    fn alias(&mut self, name: &str, arguments: &[String]) -> Option<Flow> {
        let key = Key::Alias(name.into());
        let text = self
            .tracer
            .variables
            .get(key.clone())
            .filter(|text| !text.is_empty())?;

        // An alias is not expanded within itself.
        let saved = self.tracer.variables.save(key.clone());
        self.tracer.variables.unset(key);
        let line = format!("{text} {}", quoted(arguments));
        let flow = self.deeper(|shell| shell.evaluate(&line, Lines::Uncounted));
        self.tracer.variables.restore(saved);
        Some(flow)
    }

    fn call_function(&mut self, name: &str, body: &Command, arguments: &[String]) -> Flow {
        if !self.running_functions.iter().any(|running| running == name) {
            return self.run_function(name, body, arguments.to_vec());
        }

        self.tracer
            .not_followed(Unfollowed::Limit("a function that calls itself"));
        if self.is_in_background {
            let harm = "starts copies of itself without end, which freezes the computer";
            self.tracer.emit(Effect::System(harm.to_owned()));
        }
        self.here(None)
    }

    pub(super) fn run_function(
        &mut self,
        name: &str,
        body: &Command,
        arguments: Vec<String>,
    ) -> Flow {
        let outer_returns = std::mem::take(&mut self.left.function);
        let own_arguments = vec![self.tracer.variables.save(Key::Arguments)];
        let outer_locals = std::mem::replace(&mut self.locals, own_arguments);
        self.tracer
            .variables
            .set_value(Key::Arguments, arguments.into());
        self.running_functions.push(name.to_owned());
        let is_handled =
            !self.shrugs_off_failure && (self.is_testing || self.is_on(Switch::ExitOnError));
        let was_handled = std::mem::replace(&mut self.is_failure_handled, is_handled);

        let here = [Rc::clone(&self.tracer.cwd)];
        let flow = self.block(Ending::LeavesFunction, |shell| shell.command(body, &here));

        self.is_failure_handled = was_handled;
        self.running_functions.pop();
        // A name may have been made local more than once, and the first time knows its outer value.
        for saved in std::mem::replace(&mut self.locals, outer_locals)
            .into_iter()
            .rev()
        {
            self.tracer.variables.restore(saved);
        }
        let returned_from = std::mem::replace(&mut self.left.function, outer_returns);
        flow.or(&Flow::new(&returned_from, None))
    }

    /// The positional parameters.
    pub(super) fn arguments(&mut self) -> Vec<String> {
        let arguments = self
            .tracer
            .variables
            .value(Key::Arguments)
            .map_or_else(Vec::new, |list| list.items());
        self.tracer.spend(arguments.iter().map(String::len).sum());
        arguments
    }
}

/// Whether the word runs a program that may well fail.
fn may_fail(word: &Word, reliable: &str) -> bool {
    word.iter().any(|part| match part {
        Part::Substitution(list) => !last_program(list).is_some_and(|name| among(name, reliable)),
        Part::DoubleQuoted(parts) => may_fail(parts, reliable),
        _ => false,
    })
}

/// The program whose status the first pipeline has, if it is written out.
fn last_program(list: &List) -> Option<&str> {
    match &list.first()?.first.commands.last()?.kind {
        CommandKind::Simple { words, .. } => bare_text(words.first()?),
        _ => None,
    }
}
