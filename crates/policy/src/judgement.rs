//! The outcome of judging a call.

use std::fmt;

use model::{Approval, Step, Verdict, wording};

use crate::Rule;

/// One rule's objection or doubt. It is displayed redacted, and safe for a terminal.
pub struct Finding {
    /// The rule that it comes from.
    pub rule: &'static Rule,
    /// Never a pass. The user's level for the rule is already applied.
    pub verdict: Verdict,
    /// Whole sentences, not yet redacted.
    pub reason: String,
    /// The scripts that lead to it, if any.
    pub via: String,
    /// Once the person has said yes, these keep the question from coming again.
    pub remember: Vec<Approval>,
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // A gate's output is already bounded, and ends a line of its own.
        let reason = wording::printable(&secrets::redact(&wording::shorten(&self.reason, 4000)));
        let separator = if reason.contains('\n') { "\n" } else { " " };
        write!(formatter, "{reason}{separator}")?;

        if !self.via.is_empty() {
            let via = wording::printable(&wording::shorten(&self.via, 400));
            write!(formatter, "It comes from {via}. ")?;
        }
        write!(formatter, "(rule: {})", self.rule.id)
    }
}

/// What became of one rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// It looked, and found nothing.
    Clear,
    /// It found what it stops.
    Objects,
    /// It could not look at something that it needs.
    CannotTell,
    /// The user's settings keep it from running.
    Off,
    /// The person has set it aside for this call.
    Waived,
    /// It is slow, and the call was denied already.
    Skipped,
}

impl Outcome {
    /// As `handhold check` shows it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Clear => "clear",
            Self::Objects => "objects",
            Self::CannotTell => "cannot tell",
            Self::Off => "turned off",
            Self::Waived => "allowed this once",
            Self::Skipped => "not run, since the call is denied already",
        }
    }
}

/// What all the rules together make of a call.
pub struct Judgement {
    /// Every rule, in the order that they ran.
    pub outcomes: Vec<(&'static Rule, Outcome)>,
    /// Strictest first.
    pub findings: Vec<Finding>,
    /// Warnings that stop nothing.
    pub notices: Vec<String>,
    /// A snapshot is due even if the call passes.
    pub saves_anyway: bool,
    /// What was judged.
    pub steps: Vec<Step>,
}

impl Judgement {
    /// That of the strictest finding. With none, the call passes.
    pub fn verdict(&self) -> Verdict {
        self.findings
            .first()
            .map_or(Verdict::Pass, |finding| finding.verdict)
    }

    /// Whether all that the call does is known, and changes nothing.
    pub fn only_reads(&self) -> bool {
        self.steps.iter().all(|step| step.effect.only_reads())
    }

    /// Those of the findings, strictest first.
    pub fn rule_ids(&self) -> Vec<String> {
        self.findings
            .iter()
            .map(|finding| finding.rule.id.to_owned())
            .collect()
    }

    /// Every reason, one to a line: a yes covers them all.
    pub fn reasons(&self) -> String {
        self.findings
            .iter()
            .map(Finding::to_string)
            .collect::<Vec<String>>()
            .join("\n")
    }
}
