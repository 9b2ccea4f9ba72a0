//! What is decided about a call.

use serde::Deserialize;

/// In order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// No objection. The agent's own permission rules still apply.
    Pass,
    /// The person decides.
    Ask,
    /// The call is refused.
    Deny,
}

impl Verdict {
    /// As the log and the command line spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// What the user has set a rule to, in place of its own verdict.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The rule is not run.
    Off,
    /// Its objections become questions.
    Ask,
    /// Its objections become refusals.
    Deny,
}
