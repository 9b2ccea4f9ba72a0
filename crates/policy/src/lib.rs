//! Steps and facts to findings. Each rule is one file in [`rules`].
//!
//! Rules read the disk and ask git. Whatever else they need comes through [`Lookups`].

mod answer;
mod context;
mod ignoring;
mod judgement;
mod lookups;
mod rule;
pub mod rules;

use std::collections::BTreeMap;

use answer::{Answer, Objection};
use context::Context;
pub use judgement::{Finding, Judgement, Outcome};
pub use lookups::{GatePart, Lookups};
use model::{Level, OwnRules, Step, ToolCall, Verdict};
use project::Machine;
pub use rule::{Cost, Loss, Rule, Sample};
pub use rules::fetched_host;

/// A call, and all that it is judged by.
pub struct Case<'a> {
    /// Where it would run.
    pub machine: &'a Machine,
    /// The call itself.
    pub call: &'a ToolCall,
    /// The conversation, within which some questions are asked once.
    pub session: &'a str,
    /// What the user has set rules to, by id.
    pub levels: &'a BTreeMap<String, Level>,
    /// Patterns for the hosts that may be fetched from without a question.
    pub trusted_hosts: &'a [String],
    /// The user's permission rules in an agent's own settings.
    pub own_rules: &'a [Box<dyn OwnRules>],
    /// The ids of rules that the person has set aside for this call.
    pub waived: &'a [String],
    /// All that rules may not find out for themselves.
    pub lookups: &'a dyn Lookups,
}

/// Puts the call's steps to every rule.
pub fn judge(case: &Case, steps: Vec<Step>) -> Judgement {
    let context = Context::new(case, &steps);
    let mut findings: Vec<Finding> = Vec::new();
    let mut outcomes = Vec::with_capacity(rules::ALL.len());
    for rule in rules::ALL {
        let level = case.levels.get(rule.id).copied();
        let is_denied = findings
            .iter()
            .any(|finding| finding.verdict == Verdict::Deny);
        let (outcome, objection) = if level == Some(Level::Off) {
            (Outcome::Off, None)
        } else if case.waived.iter().any(|id| id == rule.id) {
            (Outcome::Waived, None)
        } else if rule.cost == Cost::Slow && is_denied {
            (Outcome::Skipped, None)
        } else {
            match (rule.check)(&context) {
                Answer::Clear => (Outcome::Clear, None),
                Answer::Objects(objection) => (Outcome::Objects, Some(objection)),
                Answer::CannotTell(doubt) => (Outcome::CannotTell, Some(doubt.with(Verdict::Ask))),
            }
        };

        outcomes.push((rule, outcome));
        if let Some(objection) = objection {
            findings.push(finding(rule, level, objection));
        }
    }

    findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict));
    let notices = context.notices.take();
    let saves_anyway = context.saves_anyway.get();
    Judgement {
        findings,
        outcomes,
        notices,
        saves_anyway,
        steps,
    }
}

fn finding(rule: &'static Rule, level: Option<Level>, objection: Objection) -> Finding {
    let verdict = match level {
        Some(Level::Deny) => Verdict::Deny,
        Some(_) => Verdict::Ask,
        None => objection.verdict.unwrap_or(rule.verdict),
    };
    Finding {
        rule,
        verdict,
        reason: objection.reason,
        via: objection.via,
        remember: objection.remember,
    }
}
