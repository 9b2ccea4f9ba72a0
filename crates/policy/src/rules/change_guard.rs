use model::{Effect, WriteMode};
use project::addendum::Addendum;
use project::{Change, Machine, Protected};

use crate::answer::{Answer, Look};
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
    let by_level = || {
        context.look_at_changes("lowers this project's security level", |change| {
            lowers_level(context.machine, change)
        })
    };

    context
        .object_to_protected(Protected::Guard, "which is part of the guard")
        .or_else(by_command)
        .or_else(by_level)
}

/// The level decides whether shipping needs a review.
fn lowers_level(machine: &Machine, change: &Change) -> Look {
    let is_instructions = machine
        .instruction_files()
        .any(|name| change.real.ends_with(name));
    if !is_instructions || matches!(change.step.effect, Effect::SetPermissions { .. }) {
        return Ok(None);
    }

    let old = Addendum::try_read(&change.real)?.and_then(|addendum| addendum.level());
    Ok(match old {
        Some(old) if old > 1 && !keeps_level(change, old) => Some(format!(
            "may lower this project's security level from {old}, which would turn off the review \
             before it ships"
        )),
        _ => None,
    })
}

/// False if the new text is not known.
fn keeps_level(change: &Change, old: u8) -> bool {
    // `sed -i` has its script for content.
    if let Effect::Write {
        mode: WriteMode::Modify,
        content,
        ..
    } = &change.step.effect
    {
        return !content.to_lowercase().contains("level") && !content.contains("ASVS");
    }

    let new = change
        .new_text()
        .and_then(|text| Addendum::parse(&change.real, &text));
    new.is_some_and(|new| new.is_filled() && new.level() >= Some(old))
}
