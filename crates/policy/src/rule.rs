//! What every rule consists of.

use model::Verdict;

use crate::answer::Answer;
use crate::context::Context;

/// One kind of harm: how it is recognised, explained and tested.
pub struct Rule {
    /// Users' settings and the log name it by this, so it never changes.
    pub id: &'static str,
    /// The usual one. The user's level, or a single objection, may set another.
    pub verdict: Verdict,
    /// What it stops, in one line.
    pub summary: &'static str,
    /// Why, and where it draws the line.
    pub explanation: &'static str,
    /// Tells the model what to do instead.
    pub advice: &'static str,
    /// Decides whether a snapshot is taken, and what is said about undoing.
    pub loss: Loss,
    /// Decides whether it runs for a call that is denied already.
    pub cost: Cost,
    /// Where the examples are judged. They feed the tests, the rule reference and `doctor`.
    pub sample: Sample,
    /// Commands that it must stop. `{key}` stands for a real-looking key.
    pub stops: &'static [&'static str],
    /// Similar commands that it must let through.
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

/// What a call that the rule stops would destroy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// Nothing that a snapshot could be about.
    None,
    /// What goes is on this machine, and can be saved first.
    Local,
    /// What goes is out of a snapshot's reach.
    Final,
}

/// How long a rule may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    /// It only looks at the disk and asks git.
    Fast,
    /// It may run the gate or use the network, so it is skipped once the call is denied anyway.
    Slow,
}

/// The project in which a rule's examples are judged.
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
