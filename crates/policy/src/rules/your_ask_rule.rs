use model::Strength;

use super::own_rules;
use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "your-ask-rule",
    summary: "Anything that a `permissions.ask` rule of yours names, on any route",
    explanation: "These are matched against effects in the same way as your deny rules.",
    advice: "The user wants to be asked about this. Say why it is needed.",
    stops: &["cp README.md docs/legal/terms.md"],
    passes: &["cp README.md docs/terms.md"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    own_rules::check(context, Strength::Ask)
}
