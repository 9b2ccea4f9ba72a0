use model::Effect;

use crate::answer::{Answer, Doubt};
use crate::context::Context;
use crate::rule::{Rule, Sample};

pub const RULE: Rule = Rule {
    id: "could-not-look",
    summary: "A call whose effects depend on something that the guard could not read",
    explanation: "If git cannot read the repository, the guard does not know what a push or a checkout \
        would do. Commands that only read need no such look, and pass. Any other rule also asks when it \
        cannot look at what it needs.",
    advice: "Find out what is wrong first, for example with `git status`, and tell the user.",
    sample: Sample::Damaged,
    stops: &["git push origin main"],
    passes: &["git status"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.look_at("does harm", |effect| match effect {
        Effect::CouldNotLook(cause) => Err(Doubt(cause.clone())),
        _ => Ok(None),
    })
}
