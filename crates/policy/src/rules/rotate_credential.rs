use model::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "rotate-credential",
    summary: "Replacing or revoking a key or password",
    explanation: "Everything that still uses the old one stops working.",
    advice: "Tell the user what uses this credential before changing it.",
    loss: Loss::Final,
    stops: &["aws secretsmanager rotate-secret --secret-id prod"],
    passes: &["aws secretsmanager list-secrets"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::RotateCredential(words) => {
            Some(format!("{words}. Whatever uses the old one stops working"))
        }
        _ => None,
    })
}
