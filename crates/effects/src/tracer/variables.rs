//! Shell variables. Every change is journalled, so a branch or subshell costs only what it changes.
//!
//! Shell options and other state that a subshell must not leak are kept here too, under keys of
//! their own.

use std::collections::BTreeMap;
use std::rc::Rc;

use platform::Environment;

use super::{Key, Site, Tracer};
use crate::holes::{self, Source, UNKNOWN, is_known};

/// How many different values a variable may hold after branches have joined.
const MOST_ALTERNATIVES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Each is one value that it may have, or `None` for unset. An array's items each end in NUL.
    alternatives: Vec<Option<Rc<str>>>,
    reach: Reach,
}

/// Which shell processes see a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reach {
    Exported,
    Only(usize),
    /// One branch exported it and another did not, so only this process is sure to see it.
    AtLeast(usize),
}

pub type Changes = BTreeMap<Key<'static>, Variable>;

pub struct Variables<'m> {
    /// What the agent's shell shares with this process. `None` on another machine.
    inherited: Option<&'m Environment>,
    current: BTreeMap<Key<'static>, Variable>,
    journal: Vec<(Key<'static>, Option<Variable>)>,
    /// How many shell processes deep the current command is.
    pub process: usize,
    /// Which alternative a look-up takes, and the most that any look-up had to choose from.
    pub choice: usize,
    pub widest: usize,
}

/// The items of an array, or of a plain value.
pub fn items(value: &str) -> Vec<&str> {
    value.split_terminator('\0').collect()
}

impl<'m> Variables<'m> {
    pub fn new(inherited: Option<&'m Environment>) -> Self {
        Self {
            inherited,
            current: BTreeMap::new(),
            journal: Vec::new(),
            process: 0,
            choice: 0,
            widest: 0,
        }
    }

    fn is_inherited(&self, key: &Key) -> bool {
        key.name()
            .is_some_and(|name| self.inherited(name).is_some())
    }

    fn inherited(&self, name: &str) -> Option<String> {
        Some(holes::blanked(self.inherited?.text(name)?).into_owned())
    }

    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    fn put(&mut self, key: Key, variable: Variable) {
        let key = key.into_owned();
        let old = self.current.insert(key.clone(), variable);
        self.journal.push((key, old));
    }

    pub fn set<'a>(&mut self, key: impl Into<Key<'a>>, value: &str) {
        let key = key.into();
        let reach = self.reach(&key);
        self.put(
            key,
            Variable {
                alternatives: vec![Some(value.into())],
                reach,
            },
        );
    }

    fn reach(&self, key: &Key) -> Reach {
        match self.current.get(key).map(|variable| variable.reach) {
            Some(Reach::Exported) => Reach::Exported,
            Some(Reach::AtLeast(_)) => Reach::AtLeast(self.process),
            None if self.is_inherited(key) => Reach::Exported,
            _ => Reach::Only(self.process),
        }
    }

    pub fn set_items<'a>(&mut self, key: impl Into<Key<'a>>, items: &[String]) {
        self.set(
            key,
            &items
                .iter()
                .flat_map(|item| [item, "\0"])
                .collect::<String>(),
        );
    }

    pub fn unset(&mut self, name: &str) {
        // A child shell must not fall back on the inherited value. Otherwise the export ends here.
        let reach = if self.is_inherited(&name.into()) {
            Reach::Exported
        } else {
            Reach::Only(self.process)
        };
        self.put(
            name.into(),
            Variable {
                alternatives: vec![Some("".into())],
                reach,
            },
        );
    }

    pub fn export(&mut self, name: &str) {
        if let Some(variable) = self.current.get(&name.into()).cloned() {
            self.put(
                name.into(),
                Variable {
                    reach: Reach::Exported,
                    ..variable
                },
            );
        }
    }

    pub fn set_exported<'a>(&mut self, key: impl Into<Key<'a>>, value: &str) {
        self.put(
            key.into(),
            Variable {
                alternatives: vec![Some(value.into())],
                reach: Reach::Exported,
            },
        );
    }

    /// The value that this call gave the variable.
    pub fn get<'a>(&mut self, key: impl Into<Key<'a>>) -> Option<Rc<str>> {
        let variable = self.current.get(&key.into())?;
        let may_be_unseen = match variable.reach {
            Reach::Only(owner) if owner != self.process => return None,
            Reach::AtLeast(owner) => owner != self.process,
            _ => false,
        };
        let ways = variable.alternatives.len() + usize::from(may_be_unseen);
        self.widest = self.widest.max(ways);
        variable.alternatives.get(self.choice % ways)?.clone()
    }

    /// What the script's own variables that changed since the mark now hold.
    pub fn changed_since(&self, mark: usize) -> Changes {
        let names = self
            .journal
            .iter()
            .skip(mark)
            .map(|(name, _)| name)
            .filter(|key| key.name().is_some());
        names
            .filter_map(|name| Some((name.clone(), self.current.get(name)?.clone())))
            .collect()
    }

    /// Undoes everything since the mark, and returns what the changed variables had become.
    pub fn take_back(&mut self, mark: usize) -> Changes {
        let mut changes = Changes::new();
        for (name, old) in self.journal.split_off(mark).into_iter().rev() {
            let newer = match old {
                Some(old) => self.current.insert(name.clone(), old),
                None => self.current.remove(&name),
            };
            if let Some(newer) = newer {
                changes.entry(name).or_insert(newer);
            }
        }
        changes
    }

    /// Continues after one of several branches, without knowing which.
    pub fn join(&mut self, branches: &[Changes]) {
        let mut changed_by: BTreeMap<&Key, Vec<&Variable>> = BTreeMap::new();
        branches
            .iter()
            .flatten()
            .for_each(|(name, variable)| changed_by.entry(name).or_default().push(variable));
        for (name, changed) in changed_by {
            let before = self
                .current
                .get(name)
                .map_or_else(|| vec![None], |old| old.alternatives.clone());
            let unchanged = if changed.len() < branches.len() {
                before
            } else {
                Vec::new()
            };
            let mut alternatives = Vec::new();
            for value in changed
                .iter()
                .flat_map(|variable| &variable.alternatives)
                .chain(&unchanged)
            {
                if alternatives.len() <= MOST_ALTERNATIVES && !alternatives.contains(value) {
                    alternatives.push(value.clone());
                }
            }
            if alternatives.len() > MOST_ALTERNATIVES {
                alternatives[MOST_ALTERNATIVES] = Some(UNKNOWN.into());
            }
            let kept = unchanged
                .iter()
                .any(Option::is_some)
                .then(|| self.reach(name));
            let first = changed[0].reach;
            let agree = changed
                .iter()
                .map(|variable| variable.reach)
                .chain(kept)
                .all(|reach| reach == first);
            let reach = if agree {
                first
            } else {
                Reach::AtLeast(self.process)
            };
            self.put(
                name.clone(),
                Variable {
                    alternatives,
                    reach,
                },
            );
        }
    }

    /// The exported variables that this call set.
    fn exported(&self) -> impl Iterator<Item = (&str, &Rc<str>)> {
        let exported = self
            .current
            .iter()
            .filter(|(_, variable)| !matches!(variable.reach, Reach::Only(_)));
        exported
            .filter_map(|(key, variable)| Some((key.name()?, variable)))
            .flat_map(|(name, variable)| {
                variable
                    .alternatives
                    .iter()
                    .flatten()
                    .map(move |value| (name, value))
            })
    }
}

impl Tracer<'_> {
    /// A variable's value: this call's, or else the one that the agent's shell shares with this process.
    pub fn variable(&mut self, name: &str) -> String {
        if let Some(value) = self.variables.get(name) {
            self.spend(value.len());
            return value.to_string();
        }
        let inherited = self.variables.inherited(name);
        match name {
            "PWD" => self.cwd.to_string_lossy().into_owned(),
            "HOME" if self.site == Site::Here => self.machine.home.to_string_lossy().into_owned(),
            "HOME" => "~".to_owned(),
            "$" => "4194305".to_owned(),
            "?" | "!" | "-" | "_" | "0" | "RANDOM" | "SECONDS" | "LINENO" | "UID" | "EUID"
            | "PPID" | "OLDPWD" | "OSTYPE" => UNKNOWN.to_owned(),
            _ if holds_secret(name, inherited.as_deref()) => {
                self.hole(Source::SecretVariable(name.to_owned()))
            }
            _ => inherited.unwrap_or_else(|| self.hole(Source::Unset)),
        }
    }

    /// The value of a setting that a program would read from its environment, if there is one.
    pub fn setting(&mut self, name: &str) -> Option<String> {
        let own = self.variables.get(name).map(|value| value.to_string());
        let loaded = self
            .variables
            .get(Key::Loaded(name.into()))
            .filter(|_| own.as_deref().is_some_and(|own| !is_known(own)));
        loaded
            .map(|value| value.to_string())
            .or(own)
            .or_else(|| self.variables.inherited(name))
            .filter(|value| !value.is_empty())
    }

    /// The names of the environment's secrets, as far as they can be seen from here.
    pub fn secret_variables(&self) -> Vec<String> {
        let is_marked = |value: &str| {
            self.holes
                .sources(value)
                .any(|source| matches!(source, Source::SecretVariable(_) | Source::Credential(_)))
        };
        let own = self
            .variables
            .exported()
            .filter(|(_, value)| is_marked(value))
            .map(|(name, _)| name.to_owned());
        let inherited = self
            .variables
            .inherited
            .into_iter()
            .flat_map(Environment::iter)
            .filter_map(|(name, value)| Some((name.to_str()?, value.to_str()?)));
        own.chain(
            inherited
                .filter(|(name, value)| holds_secret(name, Some(value)))
                .map(|(name, _)| name.to_owned()),
        )
        .collect()
    }
}

pub fn holds_secret(name: &str, value: Option<&str>) -> bool {
    let is_named_secret =
        || !name.bytes().any(|byte| byte.is_ascii_lowercase()) && secrets::is_secret_name(name);
    match value {
        None => is_named_secret(),
        Some(address) if address.contains("://") => secrets::redact(address) != address,
        Some(value) => {
            (!value.is_empty() && is_named_secret()) || !secrets::find(value.as_bytes()).is_empty()
        }
    }
}
