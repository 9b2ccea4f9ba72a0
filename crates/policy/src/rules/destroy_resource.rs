use std::path::Path;

use model::{Effect, OtherMachine};
use project::regenerable;

use super::wipe;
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
    context.object_to_step(|step| match &step.effect {
        Effect::Destroy(words) => Some(words.clone()),
        // A project's own script knows which containers it has started.
        Effect::RemoveContainers if step.via.is_empty() => {
            Some("removes a whole list of containers, and any data kept inside them".to_owned())
        }
        Effect::DeleteElsewhere { target, path, on }
            if !wipe::is_everything(target) && !is_disposable(path, on) =>
        {
            Some(format!("deletes {target} on {}", on.name()))
        }
        _ => None,
    })
}

/// Goes by names alone, since nothing over there can be looked at.
fn is_disposable(path: &Path, on: &OtherMachine) -> bool {
    let is_temp =
        (path.starts_with("/tmp") || path.starts_with("/var/tmp")) && path.components().count() > 2;
    let is_output = match on {
        // On a server, `dist` is the live site and logs are the only record.
        OtherMachine::Server(_) => regenerable::is_in_cache(path),
        OtherMachine::Container(_) => regenerable::is_named_like_output(path),
    };
    is_temp || is_output
}
