//! Effects and facts to a verdict. Each rule is one file in [`rules`].

mod answer;
mod change;
mod context;
mod ignoring;
mod judgement;
mod losses;
mod rule;
pub mod rules;
mod waiting;

use effects::{Limit, ToolCall};
use facts::Machine;
use facts::settings::Unreadable;
use store::config::{Config, Level};

use answer::Answer;
use context::Context;
pub use judgement::{Finding, Judgement, Outcome, Verdict};
pub use losses::{is_beyond_undo, losses};
pub use rule::{Cost, Loss, Rule, Sample};

pub struct Case<'a> {
    pub machine: &'a Machine,
    pub config: &'a Config,
    pub call: &'a ToolCall,
    /// The conversation, within which some questions are asked once.
    pub session: &'a str,
    /// Rules that the person has set aside for this call.
    pub waived: &'a [String],
    /// Is told how many seconds a gate or a look-up may take. With `None`, neither is started.
    pub wait: Option<&'a dyn Fn(u64)>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

/// Whether one of the deny rules that the install gave Claude Code also covers the call. The client
/// applies those by itself, so no code lifts them.
pub fn is_denied_natively(machine: &Machine, judgement: &Judgement) -> bool {
    let lists = facts::permissions::load(machine).unwrap_or_default();
    let mut commands = judgement.steps.iter().filter_map(|step| {
        if let effects::Effect::Run(command) = &step.effect {
            Some(command)
        } else {
            None
        }
    });
    commands.any(|command| {
        let names_file = |list: &facts::permissions::RuleList| {
            command.arguments.iter().any(|word| {
                list.for_path(machine, "Read", &machine.cwd.join(word))
                    .is_some()
            })
        };
        lists.iter().any(|list| {
            list.denies && (list.for_command(&command.line()).is_some() || names_file(list))
        })
    })
}

/// Fails if the call is too big to follow, or the user's own rules cannot be read.
pub fn judge(case: &Case) -> Result<Judgement, Error> {
    let context = Context::new(case, effects::trace(case.machine, case.call)?)?;

    let mut findings: Vec<Finding> = Vec::new();
    let mut outcomes = Vec::with_capacity(rules::ALL.len());
    for rule in rules::ALL {
        let level = case.config.rules.get(rule.id).copied();
        let is_denied = || {
            findings
                .iter()
                .any(|finding| finding.verdict == Verdict::Deny)
        };
        let (outcome, objection) = if level == Some(Level::Off) {
            (Outcome::Off, None)
        } else if case.waived.iter().any(|id| id == rule.id) {
            (Outcome::Waived, None)
        } else if rule.cost == Cost::Slow && is_denied() {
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
            let verdict = match level {
                Some(Level::Deny) => Verdict::Deny,
                Some(_) => Verdict::Ask,
                None => objection.verdict.unwrap_or(rule.verdict),
            };
            findings.push(Finding {
                rule,
                verdict,
                reason: objection.reason,
                via: objection.via,
                remember: objection.remember,
            });
        }
    }

    findings.sort_by_key(|finding| std::cmp::Reverse(finding.verdict));
    Ok(Judgement {
        findings,
        outcomes,
        notices: context.notices.take(),
        saves_anyway: context.saves_anyway.get(),
        steps: context.steps,
    })
}
