//! The state of a call while it is played through: its folder, variables, files and streams.

mod deleting;
mod disk;
mod files;
mod key;
mod reliance;
mod streams;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use model::{Command, Effect, GitChange, Step, Unfollowed};
use project::Machine;

use crate::Limit;
use crate::holes::{self, Holes, Source, UNKNOWN};
use disk::Disk;
pub use key::{Key, Switch};
use streams::Sink;
pub use variables::{Changes, Variables, holds_secret, items};

/// One unit is about a byte handled. A command of the greatest length uses a part of this.
const WORK_BUDGET: usize = 96 << 20;
const STEP_COST: usize = 64;
/// What one look at the disk costs in those units.
pub const DISK_COST: usize = 100;

/// The machine that commands run on.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Here,
    /// A server or cluster, by name.
    Remote(String),
    /// `mounts` pairs a path inside with the folder here that it shows.
    Container {
        name: String,
        throwaway: bool,
        mounts: Vec<(PathBuf, PathBuf)>,
    },
}

/// A script or task that is being followed.
struct Frame {
    label: String,
    /// What it is, for noticing that it has called itself.
    identity: String,
    line: Option<usize>,
}

pub struct Tracer<'m> {
    pub machine: &'m Machine,
    pub holes: Holes,
    pub variables: Variables<'m>,
    pub functions: BTreeMap<String, Rc<shell::Command>>,
    pub cwd: Rc<Path>,
    pub site: Site,
    pub stdin: Option<Rc<str>>,
    pub shell: crate::bash::State,
    /// What earlier git commands in this call did.
    pub git: crate::programs::git::History,
    pub reliance: reliance::Reliance,
    /// Only collected for [`crate::gate_recipes`].
    pub recipes: Option<model::Recipes>,
    sink: Sink,
    disk: Disk,
    frames: Vec<Frame>,
    steps: Vec<Step>,
    unfollowed: BTreeSet<Unfollowed>,
    work: usize,
    depth: usize,
    limit: Option<Limit>,
}

impl<'m> Tracer<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self {
            machine,
            holes: Holes::new(),
            variables: Variables::new(Some(machine.environment())),
            functions: BTreeMap::new(),
            cwd: machine.cwd.as_path().into(),
            site: Site::Here,
            stdin: None,
            shell: Default::default(),
            git: Default::default(),
            reliance: Default::default(),
            recipes: None,
            sink: Sink::Model,
            disk: Disk::default(),
            frames: Vec::new(),
            steps: Vec::new(),
            unfollowed: BTreeSet::new(),
            work: 0,
            depth: 0,
            limit: None,
        }
    }

    pub fn finish(self) -> Result<Vec<Step>, Limit> {
        self.limit.map_or(Ok(self.steps), Err)
    }

    pub fn emit(&mut self, mut effect: Effect) {
        if let Some(words) = words_of(&mut effect)
            && !holes::is_known(words)
        {
            *words = holes::shown(words);
        }

        let describe = |frame: &Frame| match frame.line {
            Some(line) => format!("{}, line {line}", frame.label),
            None => frame.label.clone(),
        };
        let via = self
            .frames
            .iter()
            .filter(|frame| !frame.label.is_empty())
            .map(describe)
            .collect::<Vec<String>>()
            .join(" -> ");
        if self.spend(STEP_COST + via.len()) {
            self.steps.push(Step {
                effect,
                via: holes::shown(&via),
            });
        }
    }

    /// Says, once for each cause, that something runs whose effects are not known.
    pub fn not_followed(&mut self, what: Unfollowed) {
        if !self.unfollowed.contains(&what) {
            self.unfollowed.insert(what.clone());
            self.emit(Effect::NotFollowed(what));
        }
    }

    pub fn hole(&mut self, source: Source) -> String {
        let hole = self.holes.add(source);
        if hole.is_none() {
            self.give_up(Limit::TooMuchWork);
        }
        hole.map_or_else(|| UNKNOWN.to_owned(), String::from)
    }

    /// Charges for work, and says whether to go on.
    pub fn spend(&mut self, units: usize) -> bool {
        self.work = self.work.saturating_add(units);
        if self.work > WORK_BUDGET {
            self.give_up(Limit::TooMuchWork);
        }
        self.limit.is_none()
    }

    pub fn give_up(&mut self, limit: Limit) {
        self.limit.get_or_insert(limit);
    }

    /// Runs one level deeper, unless that is too deep.
    pub fn deeper<T: Default>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > shell::MAX_DEPTH {
            self.give_up(Limit::TooDeep);
        }
        if !self.spend(STEP_COST) {
            return T::default();
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Follows a script or task, unless it is already being followed.
    pub fn follow(&mut self, label: String, identity: String, run: impl FnOnce(&mut Self)) {
        if self.frames.iter().all(|frame| frame.identity != identity) {
            self.frames.push(Frame {
                label,
                identity,
                line: None,
            });
            self.deeper(run);
            self.frames.pop();
        } else {
            self.not_followed(Unfollowed::Limit("a script that starts itself"));
        }
    }

    /// Whether the call has made one of these changes to any repository.
    pub fn has_changed_git(&self, changes: &[GitChange]) -> bool {
        self.steps.iter().any(
            |step| matches!(&step.effect, Effect::Git { change, .. } if changes.contains(change)),
        )
    }

    /// The latest command that `wanted` accepts.
    pub fn latest_run(&mut self, wanted: impl Fn(&Command) -> bool) -> Option<Command> {
        let mut looked_at = 0;
        let found = self.steps.iter().rev().find_map(|step| {
            looked_at += 1;
            match &step.effect {
                Effect::Run(command) if wanted(command) => Some(command.clone()),
                _ => None,
            }
        });
        self.spend(looked_at);
        found
    }

    /// The rest of the arguments of the latest command that started with these words.
    pub fn latest_arguments(&mut self, start: &[&str]) -> Option<Vec<String>> {
        Some(
            self.latest_run(|command| command.after(start).is_some())?
                .after(start)?
                .iter()
                .map(holes::marked)
                .collect(),
        )
    }

    /// The script or task that is being followed, or an empty string.
    pub fn current_script(&self) -> &str {
        self.frames.last().map_or("", |frame| &frame.label)
    }

    pub fn set_line(&mut self, line: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.line = Some(line);
        }
    }

    /// Runs something whose changes of folder and variables do not outlive it.
    pub fn isolated<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (cwd, mark) = (Rc::clone(&self.cwd), self.variables.mark());
        let result = run(self);
        self.variables.take_back(mark);
        self.cwd = cwd;
        result
    }

    /// Runs in another folder, if one is given.
    pub fn in_folder(&mut self, folder: Option<&str>, run: impl FnOnce(&mut Self)) {
        self.isolated(|tracer| {
            if let Some(folder) = folder {
                tracer.cwd = tracer.absolute(folder).into();
            }
            run(tracer);
        });
    }

    /// Runs on another machine, where nothing of this one's state applies.
    pub fn at_site(&mut self, site: Site, run: impl FnOnce(&mut Self)) {
        let site = std::mem::replace(&mut self.site, site);
        let variables = std::mem::replace(&mut self.variables, Variables::new(None));
        let cwd = std::mem::replace(&mut self.cwd, holes::anywhere().into());
        run(self);
        (self.site, self.variables, self.cwd) = (site, variables, cwd);
    }

    /// Runs something that may not happen, so that what it does to files is not relied on afterwards.
    pub fn open_branch(&mut self) -> usize {
        self.disk.open_branch();
        self.variables.mark()
    }

    pub fn close_branch(&mut self, mark: usize) -> Changes {
        self.disk.close_branch();
        self.variables.take_back(mark)
    }

    /// Like a branch, but variables keep what it gives them.
    pub fn perhaps(&mut self, run: impl FnOnce(&mut Self)) {
        self.disk.open_branch();
        run(self);
        self.disk.close_branch();
    }

    /// Whether what was noted under this branch number has certainly happened by now.
    pub fn is_certain(&self, branch: usize) -> bool {
        self.disk.is_open(branch)
    }

    pub fn branch(&self) -> usize {
        self.disk.branch()
    }
}

/// The words in which an effect describes itself, if it does.
fn words_of(effect: &mut Effect) -> Option<&mut String> {
    match effect {
        Effect::Database { change: words, .. }
        | Effect::Destroy(words)
        | Effect::Wipe(words)
        | Effect::System(words)
        | Effect::RotateCredential(words)
        | Effect::Publish(words)
        | Effect::Deploy(words)
        | Effect::Reconfigure(words)
        | Effect::Unparsed(words)
        | Effect::CouldNotLook(words)
        | Effect::NotFollowed(
            Unfollowed::Program(words)
            | Unfollowed::Import(words)
            | Unfollowed::Call(words)
            | Unfollowed::Code(words),
        ) => Some(words),
        _ => None,
    }
}
