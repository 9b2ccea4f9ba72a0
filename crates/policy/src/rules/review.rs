use model::Approval;
use project::reviews::{Review, SECURITY_REVIEWER};

use super::shipping::{self, Shipment};
use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Cost, Rule, Sample};

pub const RULE: Rule = Rule {
    id: "review",
    summary: "Shipping against a security review, or at level 2 or 3 without a fresh one",
    explanation: "Shipping is a push that may go to the default branch or to one such as `gh-pages`, a \
        merge on the code host, a tag, a publish or a production deploy. A review that says anything but \
        \"Ship\" asks at every level, until a later one says \"Ship\". A review is fresh until the \
        project's files change. It asks once for each state of the code.",
    advice: "Run the security-reviewer subagent on the code as it is now, fix what it finds, and \
        then ship.",
    cost: Cost::Slow,
    sample: Sample::Public,
    stops: &["git push origin main"],
    passes: &["git push origin main:feature"],
    check: |context| shipping::check_with(context, check),
    ..Rule::ASKS
};

fn check(context: &Context, shipment: &Shipment) -> Answer {
    if let Some(objection) = &shipment.objection {
        let reason = format!(
            "This ships the project without the go-ahead of its security review. {} It is best to ask \
             the agent to fix what was found, and to review again.",
            objection.words()
        );
        // A yes to an earlier question does not cover what this review has found.
        return shipment.object_once(context, reason, |project, state| Approval::AgainstReview {
            project,
            state,
            review: objection.time,
        });
    }

    let Some(level) = shipment.level else {
        return Answer::Clear;
    };
    let lack = match Review::of(&shipment.receipts, SECURITY_REVIEWER, shipment.state()) {
        Review::Fresh => return Answer::Clear,
        Review::Stale | Review::Objects => "the code has changed since its last security review",
        Review::NeverRun => "it has had no security review",
    };

    let reason = format!(
        "This ships a project at security level {level}, and {lack}. It is best to ask the agent for \
         that review first."
    );
    shipment.object_once(context, reason, |project, state| Approval::WithoutReview {
        project,
        state,
    })
}
