//! What every rule consists of.

use model::Verdict;

use crate::answer::Answer;
use crate::context::Context;

pub struct Rule {
    pub id: &'static str,
    pub verdict: Verdict,
    /// What it stops, in one line.
    pub summary: &'static str,
    /// Why, and where it draws the line.
    pub explanation: &'static str,
    /// Tells the model what to do instead.
    pub advice: &'static str,
    pub loss: Loss,
    pub cost: Cost,
    /// Where the examples are judged. They feed the tests, the rule reference and `doctor`.
    pub sample: Sample,
    /// `{key}` stands for a real-looking key.
    pub stops: &'static [&'static str],
    pub passes: &'static [&'static str],
    pub(crate) check: fn(&Context) -> Answer,
}

impl Rule {
    /// What most rules have in common.
    pub(crate) const ASKS: Self = Self {
        id: "",
        verdict: Verdict::Ask,
        summary: "",
        explanation: "",
        advice: "",
        loss: Loss::None,
        cost: Cost::Fast,
        sample: Sample::Everyday,
        stops: &[],
        passes: &[],
        check: |_| Answer::Clear,
    };
    pub(crate) const DENIES: Self = Self {
        verdict: Verdict::Deny,
        ..Self::ASKS
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    None,
    /// What goes is on this machine, and can be saved first.
    Local,
    /// What goes is out of a snapshot's reach.
    Final,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    Fast,
    /// It may run the gate or use the network, so it is skipped once the call is denied anyway.
    Slow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    /// A level 1 project with uncommitted work, a stash, secrets, rules of its own and no gate.
    Everyday,
    /// An empty project with no addendum.
    New,
    /// A level 2 project, with neither review nor threat model.
    Public,
    /// A project whose gate fails.
    Gated,
    /// A project whose repository git cannot read.
    Damaged,
}
