use effects::Effect;
use facts::{Place, Protected};

use crate::context::Context;
use crate::rule::{Objection, Rule, Sample};

pub const RULE: Rule = Rule {
    id: "change-gate",
    summary: "Changing or deleting the release gate",
    explanation: "A gate that the agent may rewrite checks nothing. Scripts that the gate names count, \
        and so do the parts of a Taskfile that `release:gate` reaches.",
    advice: "Fix what the gate complains about. Do not change the gate to get past it.",
    sample: Sample::Gated,
    stops: &["echo 'exit 0' > scripts/release-gate.sh"],
    passes: &["cat scripts/release-gate.sh"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Option<Objection> {
    const MEANING: &str = "which decides whether a release may be tagged";
    let machine = context.machine;
    context.object_to_protected(Protected::ReleaseGate, MEANING).or_else(|| {
        context.object_to_change(|change| {
            let repo = machine.repo_at(change.real.parent()?)?;
            let is_content = !matches!(change.step.effect, Effect::SetPermissions { .. });
            (is_content
                && machine.place(change.real) != Place::Temp
                && gate::is_changed_by(&repo.root, change.real, || change.new_text()))
            .then(|| format!("{} {}, {MEANING}", change.verb(), machine.display(change.real)))
        })
    })
}
