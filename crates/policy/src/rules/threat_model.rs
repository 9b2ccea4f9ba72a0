use model::Approval;

use super::shipping::{self, Shipment};
use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Cost, Rule, Sample};

pub const RULE: Rule = Rule {
    id: "threat-model",
    summary: "Shipping a level 2 or 3 project whose addendum calls for a threat model that was \
        never made",
    explanation: "A finished `threat-modeller` subagent counts, and so does a `docs/threat-model.md` or \
        `THREAT_MODEL.md`, unless it is only headings and placeholders. It asks once for each state of \
        the code.",
    advice: "Run the threat-modeller subagent and save its answer as docs/threat-model.md.",
    cost: Cost::Slow,
    sample: Sample::Public,
    stops: &["git push origin main"],
    passes: &["git push origin main:feature"],
    check: |context| shipping::check_with(context, check),
    ..Rule::ASKS
};

fn check(context: &Context, shipment: &Shipment) -> Answer {
    let method = shipment
        .addendum
        .as_ref()
        .and_then(|addendum| addendum.answer("threat model"));
    let (Some(level), Some(method)) = (shipment.level, method.map(str::to_uppercase)) else {
        return Answer::Clear;
    };

    let names_method = ["STRIDE", "LINDDUN", "PHANTOM", "PASTA"]
        .iter()
        .any(|name| method.contains(name));
    if !names_method || method.starts_with("NO") {
        return Answer::Clear;
    }

    let has_run = shipment
        .receipts
        .iter()
        .any(|receipt| receipt.agent == "threat-modeller");
    if has_run || shipment.machine.has_written_threat_model() {
        return Answer::Clear;
    }

    let reason = format!(
        "This ships a project at security level {level}, and it has no threat model. It is best to ask \
         the agent to make one first."
    );
    shipment.object_once(context, reason, |project, state| {
        Approval::WithoutThreatModel { project, state }
    })
}
