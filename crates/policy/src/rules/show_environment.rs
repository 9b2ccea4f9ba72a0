use model::{Audience, Data, Effect};

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "show-environment",
    summary: "Printing every environment variable",
    explanation: "Keys are often among them. If one is known to be, `leak-secret` refuses the call.",
    advice: "Print only the variable that you need, or only the names.",
    stops: &["env"],
    passes: &["printenv PATH", "env NODE_ENV=test node src/app.js"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::Disclose {
            data: Data::Environment { secret: None },
            to: Audience::Model,
        } => Some(
            "shows the AI every environment variable, which may include passwords and keys"
                .to_owned(),
        ),
        _ => None,
    })
}
