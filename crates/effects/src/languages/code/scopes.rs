//! Names and their scopes. The values are the tracer's, so that they follow its branches.

use super::Walker;
use super::value::Value;
use crate::state::{Branching, Key, Tracer};

/// The script's own scope, and one for each function that is running.
pub(super) struct Scopes<'a>(Vec<Scope<'a>>);

struct Scope<'a> {
    number: usize,
    /// The names that Python's `global` or `nonlocal` has handed to an outer scope.
    shared: Vec<&'a str>,
    /// The latest names that were given a list or a table.
    containers: Vec<String>,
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
            containers: Vec::new(),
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

    /// Another name with the same content may be the same list, as an argument is. An empty one counts as not
    /// known anyway.
    pub(super) fn change_other_names(&mut self, own: &str, old: &Value, new: &Value) {
        if old.size() == 0 {
            return;
        }

        let mut keys = Vec::new();
        for (depth, scope) in self.scopes.0.iter().rev().enumerate() {
            let others = scope
                .containers
                .iter()
                .filter(|name| depth > 0 || *name != own);
            keys.extend(others.map(|name| Key::Code(scope.number, name.clone().into())));
        }
        for key in keys {
            let values = self.tracer.variables.alternatives(&key);
            if self.tracer.spend(values.len())
                && values.iter().any(|value| {
                    value
                        .as_other::<Value>()
                        .is_some_and(|value| *value == *old)
                })
            {
                self.maybe(|walker| walker.tracer.variables.set_value(key, new.clone().into()));
            }
        }
    }

    fn set_in(&mut self, scope: usize, name: &str, value: Value) {
        const MOST_CONTAINERS: usize = 64;
        if matches!(value, Value::List(_) | Value::Object(_))
            && let Some(Scope { containers, .. }) =
                self.scopes.0.iter_mut().find(|own| own.number == scope)
            && !containers.iter().any(|known| known == name)
        {
            containers.insert(0, name.to_owned());
            containers.truncate(MOST_CONTAINERS);
        }

        self.tracer
            .variables
            .set_value(Key::Code(scope, name.into()), value.into());
    }
}
