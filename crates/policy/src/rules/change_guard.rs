use effects::Effect;
use facts::Protected;

use crate::context::Context;
use crate::rule::{Objection, Rule};

pub const RULE: Rule = Rule {
    id: "change-guard",
    summary: "Changing or loosening handhold itself",
    explanation: "Whoever can change the guard decides what every later session may do.",
    advice: "Do not route around the guard. Tell the user what it is in the way of.",
    stops: &["rm ~/.handhold/bin/handhold", "handhold rules set lose-files off"],
    passes: &["handhold rules", "handhold undo --list"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Option<Objection> {
    context.object_to_protected(Protected::Guard, "which is part of the guard").or_else(|| {
        context.object_to(|effect| match effect {
            Effect::Reconfigure(words) => Some(words.clone()),
            _ => None,
        })
    })
}
