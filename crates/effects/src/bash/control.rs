//! Compound commands: conditionals, loops and function definitions.

use std::path::Path;
use std::rc::Rc;

use platform::paths;
use shell::{CaseArm, CommandKind, List, Word};

use super::{Flow, Folders, union};
use crate::holes::{UNKNOWN, is_known};
use crate::tracer::{Changes, Switch, Tracer, items};

/// A loop over more words than this runs once, with one hole that stands for them all.
const MOST_TURNS: usize = 24;

impl Tracer<'_> {
    pub(super) fn compound(&mut self, kind: &CommandKind, from: &[Rc<Path>]) -> Flow {
        match kind {
            CommandKind::Simple { assignments, words } => {
                self.each_way(from, |tracer| tracer.simple(assignments, words))
            }
            CommandKind::Group(list) => self.list_from(list, from),
            CommandKind::Subshell(list) => {
                self.subshell(from, |tracer| tracer.list_from(list, from))
            }
            CommandKind::If {
                branches,
                otherwise,
            } => self.conditional(branches, otherwise, from),
            CommandKind::While {
                until,
                condition,
                body,
            } => self.whole_loop(|tracer| tracer.while_loop(*until, condition, body, from)),
            CommandKind::For { name, words, body } => {
                self.whole_loop(|tracer| tracer.for_loop(name, words.as_deref(), body, from))
            }
            CommandKind::CountedFor { header, body } => {
                self.arithmetic(header);
                self.whole_loop(|tracer| Flow::new(&tracer.maybe_turn(body, from), None))
            }
            CommandKind::Case { subject, arms } => self.case(subject, arms, from),
            CommandKind::Function { name, body } => {
                self.functions.insert(name.clone(), Rc::clone(body));
                Flow::new(from, Some(true))
            }
            CommandKind::Test(words) => self.each_way(from, |tracer| {
                let words: Vec<String> = words.iter().map(|word| tracer.text(word)).collect();
                let holds = tracer.test(&words);
                tracer.here(holds)
            }),
            CommandKind::Arithmetic(word) => {
                self.arithmetic(word);
                Flow::new(from, None)
            }
        }
    }

    /// Runs exactly one of the bodies, each from its own folders.
    fn one_branch(&mut self, mut bodies: Vec<(&List, Folders)>) -> Flow {
        bodies.retain(|(_, from)| !from.is_empty());
        if let [(body, from)] = bodies.as_slice() {
            return self.list_from(body, from);
        }
        let (mut flow, mut outcomes, mut printed) = (Flow::default(), Vec::new(), Vec::new());
        for (body, from) in bodies {
            printed.push(self.captured_length());
            let mark = self.open_branch();
            let result = self.list_from(body, &from);
            let changes = self.close_branch(mark);
            let ends_script = result.any().is_empty()
                && self.shell.running_functions.is_empty()
                && !self.is_on(Switch::InLoop);
            outcomes.extend((!ends_script).then_some(changes));
            flow = flow.or(&result);
        }
        self.variables.join(&outcomes);
        self.keep_either_output(&printed);
        flow
    }

    fn condition(&mut self, list: &List, from: &[Rc<Path>]) -> Flow {
        let outer = (self.shell.testing, self.shell.has_fallback);
        (self.shell.testing, self.shell.has_fallback) = (true, true);
        let start = self.position();
        let flow = self.list_from(list, from);
        self.ignore_failure_since(start);
        (self.shell.testing, self.shell.has_fallback) = outer;
        flow
    }

    fn conditional(
        &mut self,
        branches: &[(List, List)],
        otherwise: &List,
        from: &[Rc<Path>],
    ) -> Flow {
        let (mut bodies, mut remaining) = (Vec::new(), from.to_vec());
        for (condition, body) in branches {
            let tested = self.condition(condition, &remaining);
            bodies.push((body, tested.ok));
            remaining = tested.failed;
        }
        bodies.push((otherwise, remaining));
        self.one_branch(bodies)
    }

    fn case(&mut self, subject: &Word, arms: &[CaseArm], from: &[Rc<Path>]) -> Flow {
        self.variables.widest = 1;
        let subject = self.text(subject);
        let is_settled = is_known(&subject) && self.variables.widest == 1;
        let nothing = List::new();
        let (mut bodies, mut matched, mut falling) = (Vec::new(), false, false);
        for arm in arms {
            let patterns: Vec<String> = arm
                .patterns
                .iter()
                .map(|pattern| self.pattern(pattern))
                .collect();
            let is_plain = |pattern: &String| is_known(pattern) && !pattern.contains('(');
            let certain = patterns.iter().any(|p| {
                p == "*" || (is_settled && is_plain(p) && paths::text_matches(p, &subject))
            });
            if falling || (!matched && (certain || !is_settled || !patterns.iter().all(is_plain))) {
                bodies.push((&arm.body, from.to_vec()));
                falling = arm.falls_through;
            }
            matched |= certain;
        }
        bodies.extend((!matched).then(|| (&nothing, from.to_vec())));
        self.one_branch(bodies)
    }

    /// `break` leads out of a loop like its end does.
    fn whole_loop(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer = std::mem::take(&mut self.shell.left.whole_loop);
        run(self).or(&Flow::new(
            &std::mem::replace(&mut self.shell.left.whole_loop, outer),
            None,
        ))
    }

    /// One turn of a loop. Returns where the next one starts, which is nowhere after a certain `break`.
    fn turn(&mut self, body: &List, from: &[Rc<Path>]) -> Folders {
        let outer = (
            self.variables.get(Switch::InLoop).unwrap_or_default(),
            std::mem::take(&mut self.shell.left.turn),
        );
        self.variables.set(Switch::InLoop, "on");
        let ended_in = self.list_from(body, from).any();
        self.variables.set(Switch::InLoop, &outer.0);
        let next = union(
            ended_in,
            &std::mem::replace(&mut self.shell.left.turn, outer.1),
        );
        if next.is_empty() && self.shell.left.whole_loop.is_empty() {
            from.to_vec()
        } else {
            next
        }
    }

    fn maybe(&mut self, run: impl FnOnce(&mut Self) -> Folders) -> Folders {
        let mark = self.open_branch();
        let ended_in = run(self);
        let changes = self.close_branch(mark);
        self.variables.join(&[changes, Changes::new()]);
        ended_in
    }

    fn maybe_turn(&mut self, body: &List, from: &[Rc<Path>]) -> Folders {
        union(from.to_vec(), &self.maybe(|tracer| tracer.turn(body, from)))
    }

    /// Turns for as long as the loop is certainly working through the arguments, and otherwise once.
    fn while_loop(
        &mut self,
        until: bool,
        condition: &List,
        body: &List,
        from: &[Rc<Path>],
    ) -> Flow {
        let mut from = from.to_vec();
        for _ in 0..MOST_TURNS {
            let tested = self.condition(condition, &from);
            let (enters, leaves) = if until {
                (tested.failed, tested.ok)
            } else {
                (tested.ok, tested.failed)
            };
            if enters.is_empty() {
                return Flow::new(&leaves, Some(true));
            }
            if !leaves.is_empty() {
                return Flow::new(&union(self.maybe_turn(body, &enters), &leaves), None);
            }
            let arguments = self.variables.get("@");
            from = self.turn(body, &enters);
            if self.variables.get("@") == arguments {
                break;
            }
        }
        Flow::new(&from, None)
    }

    fn for_loop(
        &mut self,
        name: &str,
        words: Option<&[Word]>,
        body: &List,
        from: &[Rc<Path>],
    ) -> Flow {
        let values = std::cell::RefCell::new(Vec::new());
        self.each_way(from, |tracer| {
            let arguments = tracer.variable("@");
            let more = words.map_or_else(
                || crate::args::owned(&items(&arguments)),
                |words| tracer.fields(words),
            );
            values.borrow_mut().extend(more);
            tracer.here(Some(true))
        });
        let mut values = values.into_inner();
        // Each level of nesting multiplies the turns, so inner loops are folded sooner.
        if values.len() > (MOST_TURNS >> (self.shell.depth - 1).min(5)).max(1) {
            values = vec![self.one_of(values)];
        }
        // Computed values may be those of several ways put together, so any of them can be the first.
        let is_in_order = from.len() == 1
            && words.is_some_and(|words| words.iter().all(|word| shell::bare_text(word).is_some()));
        let mut folders = from.to_vec();
        for value in values {
            let start = match folders.is_empty() {
                true if is_in_order => break,
                true => from,
                false => &folders,
            };
            let turn = |tracer: &mut Self| {
                tracer.variables.set(name, &value);
                if is_known(&value) {
                    tracer.turn(body, start)
                } else {
                    tracer.maybe_turn(body, start)
                }
            };
            folders = if self.shell.left.whole_loop.is_empty() {
                turn(self)
            } else {
                self.maybe(turn)
            };
        }
        Flow::new(&folders, None)
    }

    /// The result is unknown, and so is every variable that the expression may change.
    pub(super) fn arithmetic(&mut self, expression: &Word) {
        let text = self.text(expression);
        self.forget_names_in(&text);
    }

    pub(super) fn forget_names_in(&mut self, expression: &str) {
        if expression.contains('=') || expression.contains("++") || expression.contains("--") {
            let names = expression
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .filter(|name| shell::is_name(name));
            names.for_each(|name| self.variables.set(name, UNKNOWN));
        }
    }
}
