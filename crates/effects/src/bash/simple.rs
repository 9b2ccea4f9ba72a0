//! Simple commands: assignments, and calls of functions, builtins and programs.

use std::collections::BTreeMap;
use std::rc::Rc;

use model::Effect;
use shell::{Assignment, Command, CommandKind, List, Part, Word, bare_text};

use super::{Flow, union};
use crate::Limit;
use crate::args::among;
use crate::holes::Source;
use crate::tracer::{Changes, Key, Switch, Tracer};

/// Programs whose failure is rare enough that the rest of a `&&` chain counts as certain.
const RELIABLE: &str = "echo printf mkdir touch cp mv rm ln mktemp pwd sleep chmod cat tee";
/// Those that are trusted even where the command provides for their failure.
const INFALLIBLE: &str = "echo printf mktemp pwd sleep";

impl Tracer<'_> {
    pub(super) fn simple(&mut self, assignments: &[Assignment], words: &[Word]) -> Flow {
        let arguments = self.fields(words);
        let Some(name) = arguments.first() else {
            // `$(< file)`, and in zsh `< file`, read a file without naming a program.
            if assignments.is_empty() && words.is_empty() {
                let input = self.input();
                self.print(&input);
            }
            assignments
                .iter()
                .for_each(|assignment| self.assign(assignment, false));
            let may_fail = assignments
                .iter()
                .any(|assignment| has_substitution(&assignment.value, self.reliable()));
            return self.here((!may_fail).then_some(true));
        };
        if among(name, "export declare typeset local readonly") {
            return self.declare(&arguments, assignments);
        }
        if assignments.is_empty() {
            return self.call(&arguments);
        }
        let mark = self.variables.mark();
        assignments
            .iter()
            .for_each(|assignment| self.assign(assignment, true));
        let flow = self.call(&arguments);
        // What the command itself set, as `IFS= read name` does, outlives the prefix.
        let mut changes = self.variables.take_back(mark);
        assignments
            .iter()
            .for_each(|assignment| drop(changes.remove(&Key::from(&assignment.name).into_owned())));
        self.variables.join(&[changes]);
        flow
    }

    fn reliable(&self) -> &'static str {
        if self.shell.has_fallback {
            INFALLIBLE
        } else {
            RELIABLE
        }
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, export: bool) {
        let mut value = self.text(&assignment.value);
        let is_item = assignment
            .index
            .as_ref()
            .map(|index| self.text(index))
            .is_some();
        if is_item {
            let mut items = crate::args::owned(&crate::tracer::items(
                &self.variables.get(&assignment.name).unwrap_or_default(),
            ));
            items.push(value);
            value = self.one_of(items);
        } else if assignment.append {
            value = format!(
                "{}{value}",
                self.variables.get(&assignment.name).unwrap_or_default()
            );
            self.spend(value.len() / 16);
        }
        if export || self.is_on(Switch::ExportAll) {
            self.variables.set_exported(&assignment.name, &value);
        } else {
            self.variables.set(&assignment.name, &value);
        }
    }

    pub(super) fn call(&mut self, arguments: &[String]) -> Flow {
        let Some((name, rest)) = arguments.split_first() else {
            return self.here(Some(true));
        };
        if arguments
            .iter()
            .take_while(|word| *word == name)
            .nth(shell::MAX_DEPTH)
            .is_some()
            && among(name, "eval command builtin exec sudo env nohup nice")
        {
            self.give_up(Limit::TooDeep);
        }
        if let Some(body) = self.functions.get(name).cloned() {
            return self.deeper(|tracer| tracer.call_function(name, &body, rest));
        }
        if let Some(alias) = self
            .variables
            .get(Key::Alias(name.into()))
            .filter(|alias| !alias.is_empty())
        {
            self.variables.set(Key::Alias(name.into()), "");
            let flow = self.deeper(|tracer| {
                tracer.evaluate(&format!("{alias} {}", crate::programs::quoted(rest)), false)
            });
            self.variables.set(Key::Alias(name.into()), &alias);
            return flow;
        }
        if let Some(flow) = self.builtin(name, rest) {
            return flow;
        }
        // A variable that is empty, as `$SUDO` often is, leaves the next word as the command.
        if matches!(self.holes.sole(name), Some(Source::Unset | Source::Unknown))
            && !rest.is_empty()
        {
            self.deeper(|tracer| tracer.exec(rest));
        }
        self.exec(arguments);
        let is_reliable = among(name, self.reliable());
        self.shell.trusted += usize::from(is_reliable && !among(name, INFALLIBLE));
        self.here(is_reliable.then_some(true))
    }

    /// A variable keeps the value that it had at an early `return`, or the one at the end.
    fn function_body(&mut self, body: &Command) -> Flow {
        let mark = self.variables.mark();
        let outer = (
            std::mem::replace(&mut self.shell.function_mark, mark),
            std::mem::take(&mut self.shell.left.returned),
        );
        let flow = self.command(body, &[Rc::clone(&self.cwd)]);
        self.shell.function_mark = outer.0;
        let mut outcomes = std::mem::replace(&mut self.shell.left.returned, outer.1);
        outcomes.insert(0, Changes::new());
        self.variables.join(&outcomes);
        flow
    }

    fn call_function(&mut self, name: &str, body: &Command, arguments: &[String]) -> Flow {
        if self
            .shell
            .running_functions
            .iter()
            .any(|running| running == name)
        {
            self.not_followed(model::Unfollowed::Limit("a function that calls itself"));
            if self.shell.in_background {
                self.emit(Effect::System(
                    "starts copies of itself without end, which freezes the computer".to_owned(),
                ));
            }
            return self.here(None);
        }
        let outer_arguments = self.variable("@");
        let outer = (
            std::mem::take(&mut self.shell.left.function),
            std::mem::take(&mut self.shell.locals),
        );
        self.variables.set_items("@", arguments);
        self.shell.running_functions.push(name.to_owned());
        let flow = self.function_body(body);
        self.shell.running_functions.pop();
        self.variables.set("@", &outer_arguments);
        // A name is listed once for each value that it may have had outside.
        let mut saved: BTreeMap<String, Vec<String>> = BTreeMap::new();
        std::mem::replace(&mut self.shell.locals, outer.1)
            .into_iter()
            .for_each(|(name, value)| saved.entry(name).or_default().push(value));
        for (name, mut values) in saved {
            values.dedup();
            let value = if values.len() == 1 {
                values.remove(0)
            } else {
                self.one_of(values)
            };
            self.variables.set(&name, &value);
        }
        let returned_from = std::mem::replace(&mut self.shell.left.function, outer.0);
        Flow {
            ok: union(flow.ok, &returned_from),
            failed: union(flow.failed, &returned_from),
        }
    }
}

/// Whether the word runs a program that may well fail.
fn has_substitution(word: &Word, reliable: &str) -> bool {
    let is_reliable = |list: &List| match list
        .first()
        .and_then(|chain| chain.first.commands.last())
        .map(|command| &command.kind)
    {
        Some(CommandKind::Simple { words, .. }) => words
            .first()
            .and_then(|word| bare_text(word))
            .is_some_and(|name| among(name, reliable)),
        _ => false,
    };
    word.iter().any(|part| match part {
        Part::Substitution(list) => !is_reliable(list),
        Part::DoubleQuoted(parts) => has_substitution(parts, reliable),
        _ => false,
    })
}
