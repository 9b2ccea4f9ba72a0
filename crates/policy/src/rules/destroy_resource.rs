use effects::Effect;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "destroy-resource",
    summary: "Destroying cloud resources, volumes, or files on a server",
    explanation: "Each tool is read by its own verbs, so subcommands that nobody listed are covered. \
        Plans, dry runs and help pass. MCP tools are read by the verb in their name.",
    advice: "Show the user a plan or dry run first, and say what would go.",
    loss: Loss::Final,
    stops: &[
        "terraform destroy",
        "docker compose down -v",
        "aws s3 rb s3://photos --force",
    ],
    passes: &["terraform plan -destroy", "docker compose down"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::Destroy(words) => Some(words.clone()),
        _ => None,
    })
}
