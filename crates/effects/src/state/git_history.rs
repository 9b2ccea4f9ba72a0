//! What a call has done to repositories so far, which a look at them now would not show.

use std::path::{Path, PathBuf};

use model::{Effect, GitChange, Unfollowed};

use super::{Moment, Tracer};

/// What earlier git commands in the same call did.
#[derive(Default)]
pub struct History {
    /// The repository, what happened in it, and when.
    pub events: Vec<(PathBuf, Event, Moment)>,
    pub settings: Vec<(String, String)>,
    /// The folders into which it cloned or checked out a repository, each with its branch.
    pub checkouts: Vec<(PathBuf, String)>,
    /// Whether it started a program of the project's that is no script.
    pub has_run_unread_program: bool,
    pub has_tagged: bool,
    pub has_made_repo: bool,
}

#[derive(Clone, PartialEq)]
pub enum Event {
    StagedAll {
        untracked: bool,
    },
    /// All changes were committed or stashed.
    Saved {
        untracked: bool,
        /// The position of a step that may fail, and then saves nothing.
        unless_failed: Option<usize>,
    },
    /// The working tree may hold changes that a look at it now would not show.
    Dirtied,
    Fetched,
    /// This branch was checked out. An empty name stands for a detached head.
    Switched(String),
    Unstaged,
    Stashed,
    /// A stash took the ignored files too.
    StashedIgnored,
    /// The stash at this position was applied, and is still there.
    Applied(usize),
    /// This revision was merged, pushed or given another name.
    Kept(String),
    Tagged {
        name: String,
        target: Option<String>,
        /// Its position among the steps.
        step: usize,
    },
    /// The tag that had this name is gone, or replaced by force.
    Untagged(String),
}

impl Tracer<'_> {
    /// Whether the call has changed no file and no repository so far, so that git will find them as they are.
    pub fn has_only_looked(&mut self) -> bool {
        self.spend(self.steps.len());
        self.steps.iter().all(|step| match &step.effect {
            // What git changes has steps of its own.
            Effect::NotFollowed(Unfollowed::Program(name)) => name == "git",
            effect => effect.only_reads(),
        })
    }

    /// Whether the call has staged any file so far.
    pub fn has_staged(&mut self) -> bool {
        self.spend(self.steps.len());
        self.steps.iter().any(|step| {
            matches!(
                step.effect,
                Effect::Git {
                    change: GitChange::Stage { .. },
                    ..
                }
            )
        })
    }

    /// Accounts for git overwriting a file. False if the call has moved, deleted or copied it before.
    pub fn loses_by_overwriting(&mut self, file: &Path) -> bool {
        self.give_up_content(file)
    }
}
