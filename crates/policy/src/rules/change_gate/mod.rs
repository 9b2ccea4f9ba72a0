mod hollowing;

use model::Effect;
use project::{Place, Protected};

use crate::GatePart;
use crate::answer::Answer;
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

fn check(context: &Context) -> Answer {
    const MEANING: &str = "which decides whether a release may be tagged";
    let machine = context.machine;
    context.object_to_protected(Protected::ReleaseGate, MEANING).or_else(|| {
        context.object_to_change(|change| {
            let repo = machine.repo_at(change.real.parent()?)?;
            if matches!(change.step.effect, Effect::SetPermissions { .. }) || machine.place(&change.real) == Place::Temp {
                return None;
            }
            let (verb, file) = (change.verb(), machine.display(&change.real));
            let part = context.case.lookups.changed_gate_part(&repo.root, change);
if part == Some(GatePart::Definition) {
                return Some(format!("{verb} {file}, {MEANING}"));
            }
            let is_dropped = || change.is_whole_tree() || change.new_text().is_some_and(|text| text.trim().is_empty());
            if part == Some(GatePart::OpenChecklist) && is_dropped() {
                return Some(format!("{verb} {file}, a release checklist whose open items would then hold \
                    nothing back"));
            }
            let weakened = hollowing::weakened_by(context, &repo.root, change)?;
            Some(format!(
                "{verb} {file}, and with it a check that the release gate runs ({weakened}). Broken code \
                 could then pass the gate"
            ))
        })
    })
}
