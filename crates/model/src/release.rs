//! What the release gate runs, and what it makes of a call.

use std::path::PathBuf;

use crate::Approval;

/// The gate's answer to the tags that a call makes or pushes.
#[derive(Default)]
#[must_use]
pub struct ReleaseCheck {
    /// `None` if they may all go ahead.
    pub stop: Option<ReleaseStop>,
    /// The scripts that lead to the step that is stopped.
    pub via: String,
    /// Warnings that stop nothing.
    pub notices: Vec<String>,
}

/// What is held against a tag.
pub enum ReleaseStop {
    /// Holds the reason, in whole sentences.
    Refuse(String),
    /// Holds the question, and the approvals by which a yes is remembered.
    Ask(String, Vec<Approval>),
    /// Holds why the repository could not be looked at, as a clause.
    CannotTell(String),
}

/// The text of one script or task, or of one line of a task.
#[derive(PartialEq)]
pub struct Recipe {
    /// What it belongs to, such as "npm run test".
    pub owner: String,
    /// As its file spells it, comments included.
    pub text: String,
}

/// All that a gate runs, as far as it can be followed.
#[derive(Default)]
pub struct Recipes {
    /// Several may have the same owner.
    pub all: Vec<Recipe>,
    /// The scripts and manifests that were read to find them.
    pub files: Vec<PathBuf>,
}
