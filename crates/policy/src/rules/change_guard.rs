use model::{Effect, WriteMode};
use project::addendum::Addendum;
use project::{Change, Machine, Protected};

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "change-guard",
    summary: "Changing or loosening handhold itself",
    explanation: "Whoever can change the guard decides what every later session may do. Lowering the \
        security level in a project's addendum counts too.",
    advice: "Do not route around the guard. Tell the user what it is in the way of.",
    stops: &[
        "rm ~/.handhold/bin/handhold",
        "handhold rules set lose-files off",
    ],
    passes: &["handhold rules", "handhold undo --list"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    let by_command = || {
        context.object_to(|effect| match effect {
            Effect::Reconfigure(words) => Some(words.clone()),
            _ => None,
        })
    };
    context
        .object_to_protected(Protected::Guard, "which is part of the guard")
        .or_else(by_command)
        .or_else(|| context.object_to_change(|change| lowers_level(context.machine, change)))
}

/// The level decides whether shipping needs a review.
fn lowers_level(machine: &Machine, change: &Change) -> Option<String> {
    machine
        .instruction_files()
        .find(|name| change.real.ends_with(name))?;
    let old = Addendum::read(&change.real)?
        .level()
        .filter(|level| *level > 1)?;
    let is_kept = match (&change.step.effect, change.new_text()) {
        // `sed -i` has its script for content.
        (
            Effect::Write {
                mode: WriteMode::Modify,
                content,
                ..
            },
            _,
        ) => !content.to_lowercase().contains("level") && !content.contains("ASVS"),
        (Effect::SetPermissions { .. }, _) => true,
        (_, new) => {
            new.and_then(|text| Addendum::parse(&change.real, &text))
                .filter(Addendum::is_filled)
                .and_then(|new| new.level())
                >= Some(old)
        }
    };
    (!is_kept).then(|| {
        format!(
            "may lower this project's security level from {old}, which would turn off \
        the review before it ships"
        )
    })
}
