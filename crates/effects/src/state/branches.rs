//! The one engine for branches, under every language.
//!
//! Each way that a call may go is played from the same start. Afterwards a variable holds any of the values
//! that the ways gave it, and what only one way did to files is not relied on: a backup that may not have
//! been made saves nothing.

use std::path::Path;
use std::rc::Rc;

use model::Unfollowed;

use super::choice::Choice;
use super::timeline::Doubt;
use super::{Changes, Key, Moment, Player, Tracer, Value};
use crate::holes::{self, Source, is_known};

/// How often a loop is played whose number of turns is not known.
const MOST_OPEN_TURNS: usize = 3;

/// How a piece of code ends. Each leaves more behind than the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// What follows it may run.
    #[default]
    GoesOn,
    /// `continue`
    LeavesTurn,
    /// `break`
    LeavesLoop,
    /// `return`
    LeavesFunction,
    /// The program ends, or raises an error.
    Exits,
}

/// A turn, a loop or a function that is running, and that can be left early.
pub(super) struct Block {
    left_by: Ending,
    /// Where in the journal of variables it started.
    mark: usize,
    first_left: Option<Moment>,
    /// What it had set by each early exit.
    outcomes: Vec<Changes>,
    /// The same for the failures that its caller deals with.
    failures: Vec<Changes>,
}

/// The start of a way that may not be taken.
struct Fork {
    mark: usize,
    start: Moment,
}

/// The ways to branch, for anything that plays a call through.
pub trait Branching<'m>: Player<'m> {
    /// Plays each of several ways, of which exactly one is taken.
    fn either<Way>(
        &mut self,
        mut ways: Vec<Way>,
        mut run: impl FnMut(&mut Self, Way) -> Ending,
    ) -> Ending {
        if ways.len() <= 1 {
            return ways.pop().map_or(Ending::GoesOn, |only| run(self, only));
        }

        let mut ending = Ending::Exits;
        let (mut outcomes, mut doubts, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for way in ways {
            outputs.push(self.tracer().captured_length());
            let fork = self.tracer().fork();
            let own_ending = under_condition(self, |player| run(player, way));
            let (changes, doubt) = self.tracer().close(&fork);

            ending = ending.min(own_ending);
            if own_ending != Ending::Exits {
                outcomes.push(changes);
                doubts.push(doubt);
            }
        }

        let tracer = self.tracer();
        // Whatever runs from here on has come by the only way that gets here.
        if let Ok([only]) = <[Doubt; 1]>::try_from(doubts) {
            tracer.disk.timeline.lift(only);
        }
        tracer.join(&outcomes);
        tracer.keep_either_output(&outputs);
        ending
    }

    /// Plays something that may or may not happen.
    fn maybe<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let fork = self.tracer().fork();
        let result = under_condition(self, run);

        let (changes, _) = self.tracer().close(&fork);
        self.tracer().join(&[changes, Changes::new()]);
        result
    }

    /// Plays one more turn of a loop that may or may not go on, for as long as the turns give variables new values.
    fn repeatedly(&mut self, mut turn: impl FnMut(&mut Self)) {
        self.tracer().open_loops += 1;
        for _ in 0..MOST_OPEN_TURNS {
            let mark = self.tracer().variables.mark();
            self.maybe(&mut turn);

            // Each level of nesting multiplies the turns.
            let tracer = self.tracer();
            let can_afford_more = tracer.open_loops == 1 || tracer.has_work_to_spare();
            if !(can_afford_more && tracer.variables.has_gained_values(mark)) {
                break;
            }
        }
        self.tracer().open_loops -= 1;
    }

    /// Plays a body that may fail at any point, and then each of the handlers that catch such a failure.
    fn attempt<Handler>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Ending,
        handlers: Vec<Handler>,
        mut handle: impl FnMut(&mut Self, Handler) -> Ending,
    ) -> Ending {
        if handlers.is_empty() {
            return body(self);
        }
        let first_step = self.tracer().position();
        let fork = self.tracer().fork();
        let mut ending = body(self);
        let (completed, doubt) = self.tracer().close(&fork);

        let mut outcomes = Vec::new();
        for handler in handlers {
            let fork = self.tracer().fork();
            self.tracer().join(&[completed.clone(), Changes::new()]);
            let own_ending = handle(self, handler);
            let (changes, _) = self.tracer().close(&fork);

            ending = ending.min(own_ending);
            if own_ending != Ending::Exits {
                outcomes.push(changes);
            }
        }

        let tracer = self.tracer();
        if outcomes.is_empty() {
            tracer.disk.timeline.lift(doubt);
        } else {
            tracer.ignore_failure_since(first_step);
        }
        outcomes.insert(0, completed);
        tracer.join(&outcomes);
        ending
    }

    /// Plays a turn, a loop or a function, which [`Tracer::leave`] with `left_by` ends early.
    fn block<T>(&mut self, left_by: Ending, run: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.tracer();
        let mark = tracer.variables.mark();
        tracer.blocks.push(Block {
            left_by,
            mark,
            first_left: None,
            outcomes: Vec::new(),
            failures: Vec::new(),
        });

        let result = run(self);

        let tracer = self.tracer();
        if let Some(block) = tracer.blocks.pop() {
            tracer.finish_block(block);
        }
        result
    }

    /// Plays one command once for each folder that it may start in, and for each value that the variables it
    /// looks at may have.
    fn each_way(&mut self, from: &[Rc<Path>], mut run: impl FnMut(&mut Self)) {
        let outer = std::mem::take(&mut self.tracer().variables.choice);
        let is_captured = self.tracer().captured_length().is_some();
        let (mut outcomes, mut outputs) = (Vec::new(), Vec::new());
        for folder in from {
            self.tracer().variables.choice = Choice::default();
            while self.tracer().spend(1) {
                self.tracer().cwd = Rc::clone(folder);
                let fork = self.tracer().fork();
                if is_captured {
                    outputs.push(self.capture(&mut run).1);
                } else {
                    run(self);
                }

                let tracer = self.tracer();
                if tracer.variables.choice.has_alternatives() {
                    outcomes.push(tracer.close(&fork).0);
                } else if from.len() > 1 {
                    // Later commands meet these files only if they run in the same folder, so no doubt is due.
                    outcomes.push(tracer.variables.take_back(fork.mark));
                }
                if !tracer.variables.choice.advance() {
                    break;
                }
            }
        }

        let tracer = self.tracer();
        tracer.join(&outcomes);
        if std::mem::replace(&mut tracer.variables.choice, outer).is_partial() {
            tracer.not_followed(Unfollowed::Limit(
                "16 combinations of values in one command",
            ));
        }
        if is_captured {
            tracer.print_either(outputs);
        }
    }

    /// [`Self::each_way`] for a language in which a change of folder does not depend on an exit status, so that
    /// the folder can be kept like any variable. Returns each way's result.
    fn statement<T>(&mut self, mut run: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let folders = self.tracer().folders();
        let mut results = Vec::new();
        self.each_way(&folders, |player| {
            if folders.len() > 1 {
                let folder = Rc::clone(&player.tracer().cwd);
                player.tracer().change_folder(&folder);
            }
            results.push(run(player));
        });
        results
    }
}

impl<'m, Any: Player<'m>> Branching<'m> for Any {}

fn under_condition<'m, Own: Player<'m>, T>(player: &mut Own, run: impl FnOnce(&mut Own) -> T) -> T {
    player.tracer().conditions += 1;
    let result = run(player);
    player.tracer().conditions -= 1;
    result
}

impl Tracer<'_> {
    /// Whether the current command only runs if an earlier one has gone a certain way.
    pub fn is_under_condition(&self) -> bool {
        self.conditions > 0
    }

    /// Notes that the innermost [`Branching::block`] of this kind may end here. Returns its argument.
    pub fn leave(&mut self, left_by: Ending) -> Ending {
        let now = self.disk.timeline.advance();
        if let Some(block) = self
            .blocks
            .iter_mut()
            .rfind(|block| block.left_by == left_by)
        {
            let length = self.variables.mark() - block.mark;
            block.first_left.get_or_insert(now);
            block
                .outcomes
                .push(self.variables.changed_since(block.mark));
            self.spend(length);
        }
        left_by
    }

    /// Like [`Self::leave`], for a function that fails and whose caller then goes another way. What comes later
    /// in the function can still be relied on.
    pub fn leave_failing(&mut self) {
        if let Some(block) = self
            .blocks
            .iter_mut()
            .rfind(|block| block.left_by == Ending::LeavesFunction)
        {
            let length = self.variables.mark() - block.mark;
            block
                .failures
                .push(self.variables.changed_since(block.mark));
            self.spend(length);
        }
    }

    fn finish_block(&mut self, mut block: Block) {
        if let Some(moment) = block.first_left {
            self.disk.timeline.cast_doubt(moment);
            block
                .outcomes
                .insert(0, self.variables.take_back(block.mark));
            self.join(&block.outcomes);
        }
        if !block.failures.is_empty() {
            block.failures.insert(0, Changes::new());
            self.join(&block.failures);
        }
    }

    /// Moves to this folder, for [`Branching::statement`]. A program starts by moving to where it is.
    pub fn change_folder(&mut self, folder: &Path) {
        self.cwd = folder.into();
        self.variables.set(Key::Folder, &folder.to_string_lossy());
    }

    pub fn now(&self) -> Moment {
        self.disk.timeline.now()
    }

    /// Whether what was noted at this moment has certainly happened by now.
    pub fn is_certain(&self, moment: Moment) -> bool {
        self.disk.timeline.is_certain(moment)
    }

    fn folders(&mut self) -> Vec<Rc<Path>> {
        let values = self.variables.alternatives(&Key::Folder);
        if values.len() <= 1
            && values
                .first()
                .is_none_or(|only| *only.text() == *self.cwd.as_os_str())
        {
            return vec![Rc::clone(&self.cwd)];
        }

        let mut folders = Vec::new();
        for value in values {
            for folder in self.candidates(&value.text()) {
                let is_absolute = folder.starts_with('/');
                folders.push(if is_absolute {
                    Path::new(&folder).into()
                } else {
                    holes::anywhere().into()
                });
            }
        }
        folders
    }

    fn fork(&mut self) -> Fork {
        Fork {
            mark: self.variables.mark(),
            start: self.disk.timeline.advance(),
        }
    }

    fn close(&mut self, fork: &Fork) -> (Changes, Doubt) {
        (
            self.variables.take_back(fork.mark),
            self.disk.timeline.cast_doubt(fork.start),
        )
    }

    /// Goes on after one of several ways, without knowing which.
    pub fn join(&mut self, outcomes: &[Changes]) {
        self.spend(outcomes.iter().map(Changes::len).sum());
        for (key, dropped) in self.variables.join(outcomes) {
            match self.fold(&dropped) {
                Some(text) => self
                    .variables
                    .add_alternative(key, Value::from(text.as_str())),
                None => self.not_followed(Unfollowed::Limit("a variable with very many values")),
            }
        }
    }

    /// One text that stands for the values that a variable has no room for. `None` if they are no texts.
    fn fold(&mut self, values: &[Value]) -> Option<String> {
        const MOST_NAMES: usize = 64;
        let mut texts = Vec::new();
        for value in values {
            match (value, self.holes.sole(&value.text())) {
                (Value::Other(_), _) => return None,
                (Value::Text(_), Some(Source::OneOf(inner))) => texts.extend_from_slice(inner),
                (Value::List(items), _) => texts.extend_from_slice(items),
                _ => texts.push(value.text().to_string()),
            }
        }

        let is_name = |text: &String| is_known(text) && !text.contains(char::is_whitespace);
        if texts.len() <= MOST_NAMES && texts.iter().all(is_name) {
            return Some(self.one_of(texts));
        }
        self.not_followed(Unfollowed::Limit("a variable with very many values"));

        // A secret among them keeps its mark. A choice within a choice would multiply without end.
        let marks = holes::derived(&texts.concat());
        let is_choice = |hole: char| matches!(self.holes.source(hole), Some(Source::OneOf(_)));
        Some(marks.replace(is_choice, ""))
    }
}
