use model::Strength;

use super::own_rules;
use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "your-deny-rule",
    summary: "Anything that a `permissions.deny` rule of yours names, on any route",
    explanation: "Claude Code matches these rules against the text of a call. handhold also matches \
        them against its effects, so `Edit(~/notes/**)` stops `cp` and `Bash(make deploy*)` stops `sh \
        -c 'make deploy'`.",
    advice: "The user has ruled this out. Do not look for another way to do it.",
    stops: &["sh -c 'make deploy'"],
    passes: &["make build"],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    own_rules::check(context, Strength::Deny)
}
