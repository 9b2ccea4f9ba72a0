//! Setting variables and their members.

use super::{Session, tables, variable_key};
use crate::state::{Branching, Key, Position, Value};

/// So many names are remembered, which keeps a long script linear.
const MOST_NAMES: usize = 64;

impl Session<'_, '_> {
    /// What a variable, or one member of it, holds. Empty if that is not known.
    pub(super) fn held_by(&mut self, target: &str) -> String {
        let (variable, member) = tables::split_member(target);
        let whole = self
            .tracer
            .variables
            .get(variable_key(variable))
            .unwrap_or_default();
        match member {
            Some(key) => tables::entry(&whole, key).unwrap_or_default(),
            None => whole.to_string(),
        }
    }

    /// `target` is a variable, or one member of it.
    pub(super) fn set(&mut self, target: &str, value: Value) {
        let (variable, member) = tables::split_member(target);
        let (key, scope) = (variable_key(variable), variable.to_lowercase());
        if scope.starts_with("script:") || scope.starts_with("global:") {
            self.share(&key);
        }

        if let Some(member) = member {
            return self.set_member(variable, member, &value);
        }
        if is_container(&value.text()) {
            remember(&mut self.containers, &key);
        }
        self.tracer.variables.set_value(key.clone(), value);
        self.tracer.variables.export(key);
    }

    pub(super) fn note_assigned(&mut self, target: &str) {
        remember(&mut self.assigned, &variable_key(target));
    }

    /// A table is one object under all its names, also those outside the running function.
    fn set_member(&mut self, variable: &str, member: &str, value: &Value) {
        let key = variable_key(variable);
        // What is not known may be any object, whose other members must not be taken for this one.
        if !self.tracer.variables.has(&key) {
            return;
        }

        let text = match value {
            Value::Switch(position) => (*position == Position::On).to_string(),
            other => other.text().to_string(),
        };
        let old = self.held_by(variable);
        let new = Value::from(tables::with_member(&old, member, &text).as_str());
        self.tracer.spend(old.len());

        // Another name with the same content may be the same table.
        for other in self
            .containers
            .clone()
            .into_iter()
            .filter(|other| *other != key)
        {
            if self
                .tracer
                .variables
                .alternatives(&other)
                .iter()
                .any(|held| *held.text() == old)
            {
                self.share_unless_assigned(&other);
                self.maybe(|session| session.tracer.variables.set_value(other, new.clone()));
            }
        }
        self.share_unless_assigned(&key);
        self.tracer.variables.set_value(key, new);
    }

    fn share_unless_assigned(&mut self, key: &Key<'static>) {
        if !self.assigned.contains(key) {
            self.share(key);
        }
    }

    fn share(&mut self, key: &Key<'static>) {
        if !self.shared.contains(key) {
            self.shared.push(key.clone());
        }
    }
}

fn is_container(text: &str) -> bool {
    text.starts_with('-') || text.contains('\n')
}

fn remember(names: &mut Vec<Key<'static>>, key: &Key<'static>) {
    if !names.contains(key) {
        names.insert(0, key.clone());
        names.truncate(MOST_NAMES);
    }
}
