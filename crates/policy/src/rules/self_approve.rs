use model::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "self-approve",
    summary: "The agent answering a question that is meant for you",
    explanation: "`handhold allow` and `handhold hook` record approvals and reviews. They mean nothing \
        if the agent can run them.",
    advice: "Only the user may do this. Give them the command to run in their own terminal.",
    stops: &["handhold allow ABC234"],
    passes: &["handhold status"],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::SelfApprove => Some("would let the agent approve its own request".to_owned()),
        _ => None,
    })
}
