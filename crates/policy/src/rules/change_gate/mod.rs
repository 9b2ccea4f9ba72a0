mod hollowing;
mod recipes;

use model::Effect;
use project::{Change, Place, Protected};

use crate::GatePart;
use crate::answer::{Answer, Look};
use crate::context::Context;
use crate::rule::{Rule, Sample};

pub const RULE: Rule = Rule {
    id: "change-gate",
    summary: "Changing or deleting the release gate",
    explanation: "A gate that the agent may rewrite checks nothing. The scripts and tasks that it runs \
        count too, such as the `test` script of `package.json`, unless the change only adds to them. \
        Tests themselves may change.",
    advice: "Fix what the gate complains about. Do not change the gate to get past it.",
    sample: Sample::Gated,
    stops: &["echo 'exit 0' > scripts/release-gate.sh"],
    passes: &["cat scripts/release-gate.sh"],
    check,
    ..Rule::ASKS
};

const MEANING: &str = "which decides whether a release may be tagged";

fn check(context: &Context) -> Answer {
    context
        .object_to_protected(Protected::ReleaseGate, MEANING)
        .or_else(|| {
            context.look_at_changes("weakens the release gate", |change| {
                look_at(context, change)
            })
        })
}

fn look_at(context: &Context, change: &Change) -> Look {
    let machine = context.machine;
    let Some(repo) = change
        .real
        .parent()
        .and_then(|folder| machine.repo_at(folder))
    else {
        return Ok(None);
    };
    let only_sets_permissions = matches!(change.step.effect, Effect::SetPermissions { .. });
    if only_sets_permissions || machine.place(&change.real) == Place::Temp {
        return Ok(None);
    }

    let what = format!("{} {}", change.verb(), machine.display(&change.real));
    let is_dropped =
        || change.is_whole_tree() || change.new_text().is_some_and(|text| text.trim().is_empty());
    Ok(
        match context.case.lookups.changed_gate_part(&repo.root, change) {
            Some(GatePart::Definition) => Some(format!("{what}, {MEANING}")),
            Some(GatePart::OpenChecklist) if is_dropped() => Some(format!(
                "{what}, a release checklist whose open items would then hold nothing back"
            )),
            _ => hollowing::weakened_by(context, &repo.root, change)?.map(|check| {
                format!(
                    "{what}, and with it a check that the release gate runs ({check}). Broken code \
                 could then pass the gate"
                )
            }),
        },
    )
}
