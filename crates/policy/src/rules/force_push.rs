use model::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "force-push",
    summary: "Overwriting a remote branch's history",
    explanation: "A force-push throws away commits on the server, including other people's. `--force`, \
        `-f`, `+branch` and `--mirror` all count, also behind an alias.",
    advice: "Pull or rebase and push normally. If history really must change, use \
        --force-with-lease, which asks the user.",
    loss: Loss::Final,
    stops: &["git push -f", "git push origin +main"],
    passes: &[
        "git push origin main",
        "git commit --allow-empty -m \"Never git push --force\"",
    ],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::ForcePush { with_lease: false } => {
            Some("overwrites history on the server, which can erase other people's work".to_owned())
        }
        _ => None,
    })
}
