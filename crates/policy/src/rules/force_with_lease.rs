use model::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "force-with-lease",
    summary: "Rewriting a remote branch with `--force-with-lease`",
    explanation: "It is safer than a plain force-push, and still replaces commits on the server.",
    advice: "Explain to the user why this branch's history has to change.",
    loss: Loss::Final,
    stops: &["git push --force-with-lease"],
    passes: &["git push --force-with-lease --dry-run"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::ForcePush { with_lease: true } => {
            Some("replaces commits on the server with rewritten ones".to_owned())
        }
        _ => None,
    })
}
