//! Runs a part of a call in a setting of its own, and puts the outer one back afterwards.

use std::rc::Rc;

use model::Unfollowed;

use super::streams::Sink;
use super::{Frame, Limit, STEP_COST, Site, Tracer, Variables};
use crate::holes;

/// Whatever plays a call through: the tracer itself, or a language that holds it beside its own state.
pub trait Player<'m>: Sized {
    fn tracer(&mut self) -> &mut Tracer<'m>;

    /// Runs one level deeper, unless that is too deep.
    fn deeper<T: Default>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.tracer();
        if tracer.depth > shell::MAX_DEPTH {
            tracer.give_up(Limit::TooDeep);
        }
        if !tracer.spend(STEP_COST) {
            return T::default();
        }

        tracer.depth += 1;
        let result = run(self);
        self.tracer().depth -= 1;
        result
    }

    /// Follows a script or task, unless one of this `identity` is already being followed.
    fn follow(&mut self, label: String, identity: String, run: impl FnOnce(&mut Self)) {
        let tracer = self.tracer();
        if tracer.frames.iter().any(|frame| frame.identity == identity) {
            return tracer.not_followed(Unfollowed::Limit("a script that starts itself"));
        }

        tracer.frames.push(Frame {
            label,
            identity,
            line: None,
        });
        self.deeper(run);
        self.tracer().frames.pop();
    }

    /// Runs something like a process, whose changes of folder and variables do not outlive it.
    fn isolated<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.tracer();
        let cwd = Rc::clone(&tracer.cwd);
        let mark = tracer.variables.mark();
        let blocks = std::mem::take(&mut tracer.blocks);

        let result = run(self);

        let tracer = self.tracer();
        tracer.variables.take_back(mark);
        (tracer.cwd, tracer.blocks) = (cwd, blocks);
        result
    }

    /// Like [`Self::isolated`], in another folder if one is given.
    fn in_folder(&mut self, folder: Option<&str>, run: impl FnOnce(&mut Self)) {
        self.isolated(|player| {
            if let Some(folder) = folder {
                player.tracer().cwd = player.tracer().absolute(folder).into();
            }
            run(player);
        });
    }

    /// Runs on another machine, where nothing of this one's state applies.
    fn at_site(&mut self, site: Site, run: impl FnOnce(&mut Self)) {
        self.isolated(|player| {
            let tracer = player.tracer();
            let site = std::mem::replace(&mut tracer.site, site);
            let variables = std::mem::replace(&mut tracer.variables, Variables::new(None));
            tracer.cwd = holes::anywhere().into();

            run(player);

            let tracer = player.tracer();
            (tracer.site, tracer.variables) = (site, variables);
        });
    }

    /// Runs something and returns what it printed.
    fn capture<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, String) {
        let outer = std::mem::replace(&mut self.tracer().sink, Sink::Captured(String::new()));
        let result = run(self);
        match std::mem::replace(&mut self.tracer().sink, outer) {
            Sink::Captured(output) => (result, output),
            Sink::Model => (result, String::new()),
        }
    }

    /// With `None`, nothing is piped in.
    fn with_input<T>(&mut self, input: Option<&str>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.tracer().stdin, input.map(Rc::from));
        let result = run(self);
        self.tracer().stdin = outer;
        result
    }
}

impl<'m> Player<'m> for Tracer<'m> {
    fn tracer(&mut self) -> &mut Self {
        self
    }
}
