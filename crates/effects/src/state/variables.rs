//! The variables of every language. Each change is journalled, so a branch or a child process costs only
//! what it changes.

use std::collections::BTreeMap;
use std::rc::Rc;

use platform::Environment;

use super::choice::Choice;
use super::{Key, Position, Switch, Value};
use crate::holes;

/// How many different values a variable keeps after branches have joined. One more stands for the rest.
const MOST_ALTERNATIVES: usize = 8;

#[derive(Clone)]
pub struct Variable {
    /// Each is one value that it may have, or `None` for unset.
    alternatives: Vec<Option<Value>>,
    reach: Reach,
}

/// Which shell processes see a variable.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Exported,
    Only(usize),
    /// One branch exported it and another did not, so only this process is sure to see it.
    AtLeast(usize),
}

/// What the variables that one way has changed hold at its end.
pub type Changes = BTreeMap<Key<'static>, Variable>;

/// A variable as it was, to be put back by [`Variables::restore`].
pub struct Saved(Key<'static>, Option<Variable>);

pub struct Variables<'m> {
    /// What the agent's shell shares with this process. `None` on another machine.
    inherited: Option<&'m Environment>,
    current: BTreeMap<Key<'static>, Variable>,
    journal: Vec<Saved>,
    /// How many shell processes deep the current command is.
    pub process: usize,
    pub(super) choice: Choice,
}

impl<'m> Variables<'m> {
    pub fn new(inherited: Option<&'m Environment>) -> Self {
        Self {
            inherited,
            current: BTreeMap::new(),
            journal: Vec::new(),
            process: 0,
            choice: Choice::default(),
        }
    }

    /// The value that this call gave the variable, for the current turn of [`Choice`].
    pub fn value<'a>(&mut self, key: impl Into<Key<'a>>) -> Option<Value> {
        let key = key.into();
        let variable = self.current.get(&key)?;
        let may_be_unseen = match variable.reach {
            Reach::Only(owner) if owner != self.process => return None,
            Reach::AtLeast(owner) => owner != self.process,
            _ => false,
        };

        let turn = self.choice.among(
            &key,
            variable.alternatives.len() + usize::from(may_be_unseen),
        );
        variable.alternatives.get(turn)?.clone()
    }

    /// Like [`Self::value`], as text.
    pub fn get<'a>(&mut self, key: impl Into<Key<'a>>) -> Option<Rc<str>> {
        Some(self.value(key)?.text())
    }

    /// Like [`Self::value`], for a language in which using a variable that holds nothing is an error. The ways
    /// in which it does are passed over, unless there is no other.
    pub fn usable_value(&mut self, key: &Key) -> Option<Value> {
        let mut values = self.alternatives(key);
        let first = values.first()?.clone();
        values.retain(|value| *value != Value::Nothing);
        if values.is_empty() {
            return Some(first);
        }
        Some(values.swap_remove(self.choice.among(key, values.len())))
    }

    /// Every value that the variable may have, in whichever process it was set.
    pub fn alternatives(&self, key: &Key) -> Vec<Value> {
        match self.current.get(key) {
            Some(variable) => variable.alternatives.iter().flatten().cloned().collect(),
            None => Vec::new(),
        }
    }

    /// Whether this call has set it, on any way.
    pub fn has(&self, key: &Key) -> bool {
        self.current.contains_key(key)
    }

    pub fn is_on(&mut self, switch: Switch) -> bool {
        self.value(switch) == Some(Value::Switch(Position::On))
    }

    pub(super) fn inherited(&self, name: &str) -> Option<String> {
        Some(holes::blanked(self.inherited?.text(name)?).into_owned())
    }

    pub(super) fn all_inherited(&self) -> impl Iterator<Item = (&str, &str)> {
        let variables = self.inherited.into_iter().flat_map(Environment::iter);
        variables.filter_map(|(name, value)| Some((name.to_str()?, value.to_str()?)))
    }

    /// The exported variables that this call set, once for each value.
    pub(super) fn exported(&self) -> Vec<(&str, Rc<str>)> {
        let mut exported = Vec::new();
        for (key, variable) in &self.current {
            if let (Some(name), Reach::Exported | Reach::AtLeast(_)) = (key.name(), variable.reach)
            {
                exported.extend(
                    variable
                        .alternatives
                        .iter()
                        .flatten()
                        .map(|value| (name, value.text())),
                );
            }
        }
        exported
    }

    /// It stays exported if it was.
    pub fn set_value<'a>(&mut self, key: impl Into<Key<'a>>, value: Value) {
        let key = key.into();
        let reach = self.reach(&key);
        self.put(
            key,
            Variable {
                alternatives: vec![Some(value)],
                reach,
            },
        );
    }

    pub fn set<'a>(&mut self, key: impl Into<Key<'a>>, text: &str) {
        self.set_value(key, text.into());
    }

    pub fn set_exported<'a>(&mut self, key: impl Into<Key<'a>>, text: &str) {
        let alternatives = vec![Some(text.into())];
        self.put(
            key.into(),
            Variable {
                alternatives,
                reach: Reach::Exported,
            },
        );
    }

    pub fn turn(&mut self, switch: Switch, position: Position) {
        self.set_value(switch, Value::Switch(position));
    }

    /// It is empty from now on.
    pub fn unset<'a>(&mut self, key: impl Into<Key<'a>>) {
        // A child shell must not fall back on the inherited value. Otherwise the export ends here.
        let key = key.into();
        let reach = if self.is_inherited(&key) {
            Reach::Exported
        } else {
            Reach::Only(self.process)
        };
        self.put(
            key,
            Variable {
                alternatives: vec![Some(Value::Nothing)],
                reach,
            },
        );
    }

    /// Does nothing if this call has not set it.
    pub fn export<'a>(&mut self, key: impl Into<Key<'a>>) {
        let key = key.into();
        if let Some(variable) = self.current.get(&key).cloned() {
            self.put(
                key,
                Variable {
                    reach: Reach::Exported,
                    ..variable
                },
            );
        }
    }

    pub fn save<'a>(&self, key: impl Into<Key<'a>>) -> Saved {
        let key = key.into();
        let variable = self.current.get(&key).cloned();
        Saved(key.into_owned(), variable)
    }

    pub fn restore(&mut self, Saved(key, variable): Saved) {
        // An entry stays, since a branch's changes can only say what a variable has become.
        let unset = || Variable {
            alternatives: vec![None],
            reach: self.first_reach(&key),
        };
        let variable = variable.unwrap_or_else(unset);
        self.put(key, variable);
    }

    /// The present point in the journal.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    /// What the variables that changed since the mark now hold.
    pub(super) fn changed_since(&self, mark: usize) -> Changes {
        let keys = self.journal[mark..].iter().map(|Saved(key, _)| key);
        keys.filter_map(|key| Some((key.clone(), self.current.get(key)?.clone())))
            .collect()
    }

    /// Whether a script's variable that was set before the mark may now hold a known value that it could not then,
    /// or is a counter that has moved on.
    pub fn has_gained_values(&self, mark: usize) -> bool {
        let is_known = |value: &Value| {
            !matches!(value, Value::Other(_))
                && value.items().iter().all(|item| holes::is_known(item))
        };
        self.journal[mark..].iter().any(|Saved(key, old)| {
            let is_scripts = matches!(
                key,
                Key::Variable(_) | Key::PowerShellVariable(_) | Key::Code(..)
            ) && key.name() != Some("OLDPWD");
            let is_new = |value: &Value| {
                old.as_ref()
                    .is_some_and(|old| !old.alternatives.contains(&Some(value.clone())))
            };
            let mut old_values = old.iter().flat_map(|old| old.alternatives.iter().flatten());
            let was_number = old_values.any(|value| value.text().parse::<i64>().is_ok());
            is_scripts
                && self
                    .alternatives(key)
                    .iter()
                    .any(|value| (was_number || is_known(value)) && is_new(value))
        })
    }

    /// Undoes everything since the mark, and returns what the changed variables had become.
    pub fn take_back(&mut self, mark: usize) -> Changes {
        let mut changes = Changes::new();
        for Saved(key, old) in self.journal.split_off(mark).into_iter().rev() {
            let newer = match old {
                Some(old) => self.current.insert(key.clone(), old),
                None => self.current.remove(&key),
            };
            if let Some(newer) = newer {
                changes.entry(key).or_insert(newer);
            }
        }
        changes
    }

    /// Gives each variable the values that any of these ways left in it. Returns those that found no room.
    pub(super) fn join(&mut self, ways: &[Changes]) -> Vec<(Key<'static>, Vec<Value>)> {
        let mut by_key: BTreeMap<&Key, Vec<Variable>> = BTreeMap::new();
        for (key, variable) in ways.iter().flatten() {
            by_key.entry(key).or_default().push(variable.clone());
        }

        let mut overflow = Vec::new();
        for (key, mut outcomes) in by_key {
            if outcomes.len() < ways.len() {
                let unset = Variable {
                    alternatives: vec![None],
                    reach: outcomes[0].reach,
                };
                let unchanged = self.current.get(key).map(|old| Variable {
                    reach: self.reach(key),
                    ..old.clone()
                });
                outcomes.push(unchanged.unwrap_or(unset));
            }

            let (variable, dropped) = self.merged(outcomes);
            self.put(key.clone(), variable);
            if !dropped.is_empty() {
                overflow.push((key.clone(), dropped));
            }
        }
        overflow
    }

    /// For a variable that [`Self::join`] has just set.
    pub(super) fn add_alternative(&mut self, key: Key<'static>, value: Value) {
        if let Some(variable) = self.current.get_mut(&key) {
            variable
                .alternatives
                .insert(MOST_ALTERNATIVES / 2, Some(value));
        }
    }

    fn merged(&self, outcomes: Vec<Variable>) -> (Variable, Vec<Value>) {
        let first = outcomes[0].reach;
        let do_agree = outcomes.iter().all(|variable| variable.reach == first);
        let reach = if do_agree {
            first
        } else {
            Reach::AtLeast(self.process)
        };

        let mut alternatives = Vec::new();
        for value in outcomes
            .into_iter()
            .flat_map(|variable| variable.alternatives)
        {
            // Looking only at the latest few keeps this linear for a `case` with very many arms.
            if !alternatives
                .iter()
                .rev()
                .take(4 * MOST_ALTERNATIVES)
                .any(|seen| *seen == value)
            {
                alternatives.push(value);
            }
        }

        // The first has come through every branch that sets it, and the last through none.
        let kept = MOST_ALTERNATIVES / 2;
        let mut dropped = Vec::new();
        if alternatives.len() > MOST_ALTERNATIVES {
            dropped.extend(
                alternatives
                    .drain(kept..alternatives.len() - kept)
                    .flatten(),
            );
        }
        (
            Variable {
                alternatives,
                reach,
            },
            dropped,
        )
    }

    fn put(&mut self, key: Key, variable: Variable) {
        let key = key.into_owned();
        let old = self.current.insert(key.clone(), variable);
        self.journal.push(Saved(key, old));
    }

    fn reach(&self, key: &Key) -> Reach {
        match self.current.get(key).map(|variable| variable.reach) {
            Some(Reach::Exported) => Reach::Exported,
            Some(Reach::AtLeast(_)) => Reach::AtLeast(self.process),
            Some(Reach::Only(_)) => Reach::Only(self.process),
            None => self.first_reach(key),
        }
    }

    fn first_reach(&self, key: &Key) -> Reach {
        if self.is_inherited(key) {
            Reach::Exported
        } else {
            Reach::Only(self.process)
        }
    }

    fn is_inherited(&self, key: &Key) -> bool {
        let name_and_environment = key.name().zip(self.inherited);
        name_and_environment.is_some_and(|(name, environment)| environment.get(name).is_some())
    }
}
