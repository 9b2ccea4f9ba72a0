//! Names and their scopes. The values are the tracer's, so that they follow its branches.

use super::Walker;
use super::value::Value;
use crate::state::{Key, Tracer};

/// The script's own scope, and one for each function that is running.
pub(super) struct Scopes<'a>(Vec<Scope<'a>>);

struct Scope<'a> {
    number: usize,
    /// The names that Python's `global` or `nonlocal` has handed to an outer scope.
    shared: Vec<&'a str>,
}

impl Scopes<'_> {
    pub fn new(tracer: &mut Tracer) -> Self {
        let mut scopes = Self(Vec::new());
        scopes.enter(tracer);
        scopes
    }

    pub fn enter(&mut self, tracer: &mut Tracer) {
        self.0.push(Scope {
            number: tracer.fresh_number(),
            shared: Vec::new(),
        });
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }
}

impl<'a> Walker<'a, '_, '_> {
    /// The value in the innermost scope that has the name.
    pub(super) fn variable(&mut self, name: &str) -> Option<Value> {
        let mut keys = self
            .scopes
            .0
            .iter()
            .rev()
            .map(|scope| Key::Code(scope.number, name.into()));
        keys.find_map(|key| self.tracer.variables.usable_value(&key))
            .map(Value::from)
    }

    /// Makes a name in the innermost scope.
    pub(super) fn define(&mut self, name: &str, value: Value) {
        match self.scopes.0.last() {
            Some(scope) if !scope.shared.contains(&name) => self.set_in(scope.number, name, value),
            _ => self.assign(name, value),
        }
    }

    /// Changes a name in whichever scope has it, or else makes it in the script's own.
    pub(super) fn assign(&mut self, name: &str, value: Value) {
        let has_name = |scope: &&Scope| {
            self.tracer
                .variables
                .has(&Key::Code(scope.number, name.into()))
        };
        let scope = self
            .scopes
            .0
            .iter()
            .rfind(has_name)
            .unwrap_or(&self.scopes.0[0]);
        self.set_in(scope.number, name, value);
    }

    pub(super) fn share(&mut self, name: &'a str) {
        if let Some(scope) = self.scopes.0.last_mut() {
            scope.shared.push(name);
        }
    }

    /// A field of `self` or `this`. All objects share them, and with the script's own names.
    pub(super) fn own_field(&mut self, name: &str) -> Option<Value> {
        let key = Key::Code(self.scopes.0[0].number, name.into());
        self.tracer.variables.usable_value(&key).map(Value::from)
    }

    pub(super) fn set_own_field(&mut self, name: &str, value: Value) {
        self.set_in(self.scopes.0[0].number, name, value);
    }

    fn set_in(&mut self, scope: usize, name: &str, value: Value) {
        self.tracer
            .variables
            .set_value(Key::Code(scope, name.into()), value.into());
    }
}
