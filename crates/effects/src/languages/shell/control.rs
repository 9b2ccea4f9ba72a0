//! Compound commands: conditionals, loops and function definitions.

use std::path::Path;
use std::rc::Rc;

use model::Unfollowed;
use platform::paths;
use shell::{CaseArm, CommandKind, List, Repeats, Word};

use super::Shell;
use super::flow::{Flow, Folders, union};
use crate::holes::{UNKNOWN, is_known};
use crate::state::{Branching, Ending, Key, Value};

/// A loop plays this many words one by one. Once work runs short, one hole stands for all further ones.
const MOST_TURNS: usize = 24;

impl Shell<'_, '_> {
    pub(super) fn compound(&mut self, kind: &CommandKind, from: &[Rc<Path>]) -> Flow {
        match kind {
            CommandKind::Simple { assignments, words } => {
                self.in_each_way(from, |shell| shell.simple(assignments, words))
            }
            CommandKind::Group(list) => self.list(list, from),
            CommandKind::Subshell(list) => self.subshell(from, |shell| shell.list(list, from)),
            CommandKind::Always { body, cleanup } => self.with_cleanup(body, cleanup, from),
            CommandKind::If {
                branches,
                otherwise,
            } => self.conditional(branches, otherwise, from),
            CommandKind::While {
                repeats,
                condition,
                body,
            } => self.whole_loop(|shell| shell.while_loop(*repeats, condition, body, from)),
            CommandKind::For { names, words, body } => {
                self.whole_loop(|shell| shell.for_loop(names, words.as_deref(), body, from))
            }
            CommandKind::CountedFor { header, body } => {
                self.whole_loop(|shell| shell.counted_loop(header, body, from))
            }
            CommandKind::Case { subject, arms } => self.case(subject, arms, from),
            CommandKind::Function { name, body } => {
                let function = Value::other(Rc::clone(body));
                self.tracer
                    .variables
                    .set_value(Key::Function(name.into()), function);
                Flow::new(from, Some(true))
            }
            CommandKind::Anonymous { body, arguments } => self.in_each_way(from, |shell| {
                let arguments = shell.fields(arguments);
                shell.run_function("", body, arguments)
            }),
            CommandKind::Test(words) => self.in_each_way(from, |shell| {
                let words: Vec<String> = words.iter().map(|word| shell.text(word)).collect();
                shell.here(shell.test(&words))
            }),
            CommandKind::Arithmetic(word) => {
                self.arithmetic(word);
                Flow::new(from, None)
            }
        }
    }

    fn with_cleanup(&mut self, body: &List, cleanup: &List, from: &[Rc<Path>]) -> Flow {
        let flow = self.list(body, from);
        let ended_in = flow.any();
        if ended_in.is_empty() {
            self.list(cleanup, from);
            return flow;
        }
        Flow::new(&self.list(cleanup, &ended_in).any(), flow.succeeds())
    }

    /// Runs exactly one of the bodies, each from its own folders.
    fn one_branch(&mut self, mut bodies: Vec<(&List, Folders)>) -> Flow {
        bodies.retain(|(_, from)| !from.is_empty());
        let mut flow = Flow::default();
        self.either(bodies, |shell, (body, from)| {
            let result = shell.list(body, &from);
            let ends_script =
                result.any().is_empty() && shell.running_functions.is_empty() && shell.loops == 0;
            flow = std::mem::take(&mut flow).or(&result);
            // A trap runs after an exit, and a script that is read with `source` may only have returned.
            if ends_script && shell.traps.is_empty() && shell.left.function.is_empty() {
                Ending::Exits
            } else {
                Ending::GoesOn
            }
        });
        flow
    }

    fn condition(&mut self, list: &List, from: &[Rc<Path>]) -> Flow {
        let outer = (self.is_testing, self.has_fallback);
        (self.is_testing, self.has_fallback) = (true, true);
        let start = self.tracer.position();

        let flow = self.list(list, from);

        self.tracer.ignore_failure_since(start);
        (self.is_testing, self.has_fallback) = outer;
        flow
    }

    fn conditional(
        &mut self,
        branches: &[(List, List)],
        otherwise: &List,
        from: &[Rc<Path>],
    ) -> Flow {
        let mut bodies = Vec::new();
        let mut remaining = from.to_vec();
        for (condition, body) in branches {
            let tested = self.condition(condition, &remaining);
            bodies.push((body, tested.ok));
            remaining = tested.failed;
        }

        bodies.push((otherwise, remaining));
        self.one_branch(bodies)
    }

    fn case(&mut self, subject: &Word, arms: &[CaseArm], from: &[Rc<Path>]) -> Flow {
        // The position past the last arm stands for no match.
        let mut is_taken = vec![false; arms.len() + 1];
        self.each_way(from, |shell| {
            let subject = shell.text(subject);
            let (mut is_matched, mut is_falling) = (false, false);
            for (arm, is_taken) in arms.iter().zip(&mut is_taken) {
                let matches = shell.arm_matches(arm, &subject);
                if is_falling || (!is_matched && matches != Some(false)) {
                    *is_taken = true;
                    is_falling = arm.falls_through;
                }
                is_matched |= matches == Some(true);
            }
            is_taken[arms.len()] |= !is_matched;
        });

        let nothing = List::new();
        let bodies = arms
            .iter()
            .map(|arm| &arm.body)
            .chain([&nothing])
            .zip(is_taken);
        let taken = bodies.filter(|(_, is_taken)| *is_taken);
        self.one_branch(taken.map(|(body, _)| (body, from.to_vec())).collect())
    }

    /// `None` unless it is certain.
    fn arm_matches(&mut self, arm: &CaseArm, subject: &str) -> Option<bool> {
        let mut answer = Some(false);
        for pattern in &arm.patterns {
            let pattern = self.pattern(pattern);
            let is_settled =
                is_known(subject) && is_known(&pattern) && !pattern.contains(['(', '<']);
            if pattern == "*" || (is_settled && paths::text_matches(&pattern, subject)) {
                return Some(true);
            }
            if !is_settled {
                answer = None;
            }
        }
        answer
    }

    /// `break` leads out of a loop like its end does.
    fn whole_loop(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = std::mem::take(&mut self.left.whole_loop);
        let flow = self.block(Ending::LeavesLoop, run);
        let broken_from = std::mem::replace(&mut self.left.whole_loop, outer);
        flow.or(&Flow::new(&broken_from, None))
    }

    /// One turn of a loop. Returns where the next one starts, which is nowhere after a certain `break`.
    fn turn(&mut self, body: &List, from: &[Rc<Path>]) -> Folders {
        let outer = std::mem::take(&mut self.left.turn);
        self.loops += 1;
        let ended_in = self
            .block(Ending::LeavesTurn, |shell| shell.list(body, from))
            .any();
        self.loops -= 1;

        let next = union(ended_in, &std::mem::replace(&mut self.left.turn, outer));
        if next.is_empty() && self.left.whole_loop.is_empty() {
            from.to_vec()
        } else {
            next
        }
    }

    fn counted_loop(&mut self, header: &Word, body: &List, from: &[Rc<Path>]) -> Flow {
        self.arithmetic(header);
        let count = shell::bare_text(header).and_then(|count| count.parse().ok());
        let Some(count) = count.filter(|count| *count <= self.most_turns()) else {
            return Flow::new(&self.some_turns(body, from), None);
        };

        let ended_in = (0..count).fold(from.to_vec(), |folders, _| self.turn(body, &folders));
        Flow::new(&ended_in, None)
    }

    /// Each level of nesting multiplies the turns, so inner loops are folded sooner.
    fn most_turns(&self) -> usize {
        (MOST_TURNS >> (self.tracer.nesting - 1).min(5)).max(1)
    }

    /// Any number of turns, or none.
    fn some_turns(&mut self, body: &List, from: &[Rc<Path>]) -> Folders {
        let mut ended_in = from.to_vec();
        self.repeatedly(|shell| {
            ended_in = union(std::mem::take(&mut ended_in), &shell.turn(body, from))
        });
        ended_in
    }

    /// Turns for as long as the loop is certainly working through the arguments, and then any number of times.
    fn while_loop(
        &mut self,
        repeats: Repeats,
        condition: &List,
        body: &List,
        from: &[Rc<Path>],
    ) -> Flow {
        let mut from = from.to_vec();
        for _ in 0..MOST_TURNS {
            self.read_into.clear();
            let tested = self.condition(condition, &from);
            let (enters, leaves) = match repeats {
                Repeats::OnSuccess => (tested.ok, tested.failed),
                Repeats::OnFailure => (tested.failed, tested.ok),
            };
            if enters.is_empty() {
                return Flow::new(&leaves, Some(true));
            }
            if !leaves.is_empty() {
                let read_into = std::mem::take(&mut self.read_into);
                let ended_in = self.some_turns(body, &enters);
                // The `read` that ends the loop finds nothing.
                self.maybe(|shell| {
                    for name in &read_into {
                        shell.tracer.variables.set(name, "");
                    }
                });
                return Flow::new(&union(ended_in, &leaves), None);
            }

            let arguments = self.tracer.variables.alternatives(&Key::Arguments);
            let mark = self.tracer.variables.mark();
            from = self.turn(body, &enters);
            if self.tracer.variables.alternatives(&Key::Arguments) == arguments {
                if self.tracer.variables.has_gained_values(mark) {
                    from = self.some_turns(body, &from);
                }
                return Flow::new(&from, None);
            }
        }

        // There are more arguments than turns, and any of the rest may come next.
        self.tracer
            .not_followed(Unfollowed::Limit("each turn of a long loop"));
        let rest = self.arguments();
        let any = self.tracer.one_of(rest);
        self.tracer
            .variables
            .set_value(Key::Arguments, vec![any; 2].into());
        Flow::new(&self.some_turns(body, &from), None)
    }

    fn for_loop(
        &mut self,
        names: &[String],
        words: Option<&[Word]>,
        body: &List,
        from: &[Rc<Path>],
    ) -> Flow {
        let turns = self.turns(names.len(), words, from);
        // Computed values may be those of several ways put together, so any of them can be the first.
        let is_in_order = from.len() == 1
            && words.is_some_and(|words| words.iter().all(|word| shell::bare_text(word).is_some()));

        let mut folders = from.to_vec();
        let mut played = 0;
        while played < turns.len() && !(folders.is_empty() && is_in_order) {
            let rest = &turns[played..];
            let is_folded =
                played >= self.most_turns() && rest.len() > 1 && !self.tracer.has_work_to_spare();
            let values = if is_folded {
                self.folded(rest)
            } else {
                rest[0].clone()
            };
            played += if is_folded { rest.len() } else { 1 };

            let start = if folders.is_empty() { from } else { &folders };
            let turn = |shell: &mut Self| {
                for (name, value) in names.iter().zip(&values) {
                    shell.tracer.variables.set(name, value);
                }
                if is_known(&values[0]) {
                    shell.turn(body, start)
                } else {
                    shell.some_turns(body, start)
                }
            };
            folders = if self.left.whole_loop.is_empty() {
                turn(self)
            } else {
                self.maybe(turn)
            };
        }
        Flow::new(&folders, None)
    }

    /// The values of a loop's `width` variables at each turn.
    fn turns(
        &mut self,
        width: usize,
        words: Option<&[Word]>,
        from: &[Rc<Path>],
    ) -> Vec<Vec<String>> {
        let mut turns: Vec<Vec<String>> = Vec::new();
        self.each_way(from, |shell| {
            let mut values = match words {
                Some(words) => shell.fields(words),
                None => shell.arguments(),
            };
            // A part that is not known may be any number of words, and then any value may go to any variable.
            if width > 1 && !values.iter().all(|value| is_known(value)) {
                values.push(String::new());
                values = vec![shell.tracer.one_of(values); width];
            }
            values.resize(values.len().next_multiple_of(width), String::new());
            turns.extend(values.chunks(width).map(<[String]>::to_vec));
        });

        turns
    }

    /// One turn that stands for all of these.
    fn folded(&mut self, turns: &[Vec<String>]) -> Vec<String> {
        self.tracer
            .not_followed(Unfollowed::Limit("each turn of a long loop"));
        let column = |at: usize| turns.iter().map(|values| values[at].clone()).collect();
        (0..turns[0].len())
            .map(|at| self.tracer.one_of(column(at)))
            .collect()
    }

    /// The result is unknown, and so is every variable that the expression may change.
    pub(super) fn arithmetic(&mut self, expression: &Word) {
        let text = self.text(expression);
        self.forget_names_in(&text);
    }

    pub(super) fn forget_names_in(&mut self, expression: &str) {
        if !["=", "++", "--"]
            .iter()
            .any(|sign| expression.contains(sign))
        {
            return;
        }
        for name in expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            if shell::is_name(name) {
                self.tracer.variables.set(name, UNKNOWN);
            }
        }
    }
}
