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

pub const VERSION: u32 = 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Receipt {
    pub version: u32,
    pub time: Timestamp,
    pub agent: String,
    pub project: String,
    pub commit: Option<String>,
    pub model: Option<String>,
    pub fingerprint: String,
    pub answer: String,
}

impl Receipt {
    /// A threat model that is only headings and placeholders is none.
    pub fn has_substance(&self) -> bool {
        self.agent != "threat-modeller" || crate::threat_model::has_content(&self.answer)
    }
}
