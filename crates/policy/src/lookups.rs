//! What rules need to know, and may not find out for themselves.

use std::path::Path;

use model::{Approval, Concern, Recipes, ReleaseCheck, Step, TagPush};
use project::git::{GitError, Repo};
use project::reviews::Receipt;
use project::{Change, Machine};

/// Answers that take the store, the gate, the network or a second trace. The engine provides them.
pub trait Lookups {
    /// Whether the person has said yes to this before. False if the note cannot be read.
    fn is_approved(&self, approval: &Approval) -> bool;

    /// Whether all that the file now holds was written by the agent. False if that cannot be told.
    fn is_made_by_agent(&self, file: &Path) -> bool;

    /// The receipts of the project with this root, oldest first. Fails with the cause, as a clause.
    fn receipts(&self, project: &Path) -> Result<Vec<Receipt>, String>;

    /// What speaks against the packages that these steps add. This may ask registries.
    fn package_concerns(&self, steps: &[Step]) -> Vec<Concern>;

    /// Puts the tags of these steps to the release gate. This may run it, and ask remotes.
    fn check_release(&self, steps: &[Step]) -> ReleaseCheck;

    /// Whether the push may carry a tag that the server lacks. This may ask the remote.
    fn publishes_tags(&self, repo: &Repo, push: &TagPush) -> Result<bool, GitError>;

    /// The part that a file plays in the gate of the repository at `root`, if the change alters that.
    fn changed_gate_part(&self, root: &Path, change: &Change) -> Option<GatePart>;

    /// Whether the repository at `root` has a gate. One that is broken counts.
    fn has_gate(&self, root: &Path) -> bool;

    /// What the gate of the machine's working folder runs, if the file in `changed` held that text.
    /// Fails with the cause if that is too much to follow.
    fn gate_recipes(
        &self,
        machine: &Machine,
        changed: Option<(&Path, &str)>,
    ) -> Result<Recipes, String>;
}

/// What a file is to a release gate.
#[derive(Clone, Copy, PartialEq)]
pub enum GatePart {
    /// The gate itself, or a helper that it names.
    Definition,
    /// A release checklist with an unticked box.
    OpenChecklist,
}
