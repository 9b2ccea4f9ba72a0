//! What the rules share while they judge one call.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;

use effects::{Effect, Step};
use facts::permissions::{self, RuleList};
use facts::settings::{Scope, Unreadable};
use facts::{Machine, Protected, native_rules};
use store::{Mark, Store};

use crate::Case;
use crate::change::Change;
use crate::rule::Objection;
use crate::rules::shipping::Shipment;
use crate::waiting::Servers;

pub struct Context<'a> {
    pub case: &'a Case<'a>,
    pub machine: &'a Machine,
    pub steps: Vec<Step>,
    /// The user's own permission rules.
    pub permissions: Vec<RuleList>,
    pub notices: RefCell<Vec<String>>,
    /// Something is lost that is not worth a question.
    pub saves_anyway: Cell<bool>,
    pub concerns: OnceCell<Vec<supply::Concern>>,
    pub shipment: OnceCell<Option<Shipment>>,
    pub servers: Servers,
    /// For each step that changes a file: its position, and where the path leads.
    resolved: Vec<(usize, PathBuf)>,
    protected: OnceCell<Vec<(Protected, usize, PathBuf)>>,
}

impl<'a> Context<'a> {
    pub fn new(case: &'a Case<'a>, steps: Vec<Step>) -> Result<Self, Unreadable> {
        let machine = case.machine;
        let mut permissions = permissions::load(machine)?;
        for list in permissions.iter_mut().filter(|list| list.scope != Scope::Project) {
            list.rules.retain(|rule| !native_rules::is_ours(machine, rule, list.denies));
        }
        permissions.retain(|list| !list.rules.is_empty());
        let resolved = steps
            .iter()
            .enumerate()
            .filter_map(|(at, step)| Some((at, Change::resolve(&step.effect)?)))
            .collect();
        let (notices, saves_anyway, concerns, shipment, servers, protected) = Default::default();
        Ok(Self {
            case,
            machine,
            steps,
            permissions,
            notices,
            saves_anyway,
            concerns,
            shipment,
            servers,
            resolved,
            protected,
        })
    }

    pub fn store(&self) -> Store {
        Store::of(self.machine)
    }

    /// Objects to the first effect that `describe` has words for, such as "deletes the bucket photos".
    pub fn object_to(&self, describe: impl Fn(&Effect) -> Option<String>) -> Option<Objection> {
        self.steps
            .iter()
            .find_map(|step| Some(Objection::new(format!("This {}.", describe(&step.effect)?), &step.via)))
    }

    /// Like [`Self::object_to`], for changes to files.
    pub fn object_to_change(&self, describe: impl Fn(&Change) -> Option<String>) -> Option<Objection> {
        self.changes().find_map(|change| {
            Some(Objection::new(format!("This {}.", describe(&change)?), &change.step.via))
        })
    }

    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.resolved.iter().map(|(at, real)| Change { step: &self.steps[*at], real })
    }

    /// Objects to the first change to a protected file of this kind. `meaning` follows the file's name.
    pub fn object_to_protected(&self, kind: Protected, meaning: &str) -> Option<Objection> {
        let protected = self.protected.get_or_init(|| {
            let found = self.changes().enumerate().filter_map(|(at, change)| {
                let (kind, path) =
                    self.machine.protected(change.path(), change.real, change.is_whole_tree())?;
                Some((kind, at, path))
            });
            found.collect()
        });
        let (_, at, path) = protected.iter().find(|(own, ..)| *own == kind)?;
        let change = self.changes().nth(*at)?;
        Some(Objection::new(
            format!("This {} {}, {meaning}.", change.verb(), self.machine.display(path)),
            &change.step.via,
        ))
    }

    /// Makes an objection one that a yes settles, or drops it if that yes has been given.
    pub fn once(&self, key: String, objection: Objection) -> Option<Objection> {
        (!self.is_approved(&key)).then_some(Objection { remember: vec![key], ..objection })
    }

    pub fn is_approved(&self, key: &str) -> bool {
        self.store().get::<bool>(Mark::Approved, key).is_some()
    }

    pub fn notice(&self, text: String) {
        let mut notices = self.notices.borrow_mut();
        if !notices.contains(&text) {
            notices.push(text);
        }
    }
}
