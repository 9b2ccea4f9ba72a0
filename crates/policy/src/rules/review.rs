use store::receipts::Review;

use super::shipping;

use crate::context::Context;
use crate::rule::{Cost, Objection, Rule, Sample};

pub const RULE: Rule = Rule {
    id: "review",
    summary: "Shipping a level 2 or 3 project without a fresh security review",
    explanation: "Shipping is a push to the default branch, a tag, a publish or a production deploy. A \
        review is fresh until the project's files change. It asks once for each state of the code.",
    advice: "Run the security-reviewer subagent on the code as it is now, fix what it finds, and \
        then ship.",
    cost: Cost::Slow,
    sample: Sample::Public,
    stops: &["git push origin main"],
    passes: &["git push origin main:feature"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Option<Objection> {
    let shipment = shipping::find(context)?;
    let lack = match Review::of(&shipment.receipts, "security-reviewer", shipment.state()) {
        Review::Fresh => return None,
        Review::Stale => "the code has changed since its last security review",
        Review::NeverRun => "it has had no security review",
    };
    shipment.object_once(
        context,
        RULE.id,
        &format!("{lack}. It is best to ask the agent for that review first"),
    )
}
