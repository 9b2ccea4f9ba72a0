//! Proof that a review subagent ran, on which state of the code, and what it said.

mod standing;
mod verdict;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
pub use standing::{Objection, ReceiptsOf, Review, Standing, enclosing};
pub use verdict::Verdict;

/// The subagent whose verdict can hold back shipping.
pub const SECURITY_REVIEWER: &str = "security-reviewer";

/// The five subagents that handhold installs.
pub const REVIEWERS: [&str; 5] = [
    "intake-scout",
    "threat-modeller",
    SECURITY_REVIEWER,
    "dependency-checker",
    "untrusted-reader",
];

/// Of the [`Receipt`] format.
pub const VERSION: u32 = 1;

/// One finished run of a subagent, as it is stored.
#[derive(Clone, Deserialize, Serialize)]
pub struct Receipt {
    /// The [`VERSION`] that wrote it.
    pub version: u32,
    /// When the run ended.
    pub time: Timestamp,
    /// One of the [`REVIEWERS`].
    pub agent: String,
    /// The root of the main checkout.
    pub project: String,
    /// What was checked out. `None` without git, or before the first commit.
    pub commit: Option<String>,
    /// `None` if the agent did not say.
    pub model: Option<String>,
    /// Of the files as they were when the run ended.
    pub fingerprint: String,
    /// Redacted, and without its middle if it was very long.
    pub answer: String,
}

impl Receipt {
    /// A threat model that is only headings and placeholders is none.
    pub fn has_substance(&self) -> bool {
        self.agent != "threat-modeller" || crate::threat_model::has_content(&self.answer)
    }
}
