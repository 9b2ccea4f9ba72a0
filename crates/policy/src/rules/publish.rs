use model::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "publish",
    summary: "Publishing a package",
    explanation: "A published version cannot really be taken back.",
    advice: "Use the dry run to show the user what would be published.",
    loss: Loss::Final,
    stops: &["npm publish"],
    passes: &["npm publish --dry-run"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::Publish(command) => Some(format!(
            "publishes a package for others to install (`{command}`)"
        )),
        _ => None,
    })
}
