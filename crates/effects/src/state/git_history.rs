//! What a call has done to repositories so far, which a look at them now would not show.

use std::path::PathBuf;

use super::Moment;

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
    },
    /// The working tree may hold changes that a look at it now would not show.
    Dirtied,
    Fetched,
    /// This branch was checked out. An empty name stands for a detached head.
    Switched(String),
    Unstaged,
    Stashed,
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
