use std::path::Path;

use model::{Effect, Extent};
use platform::paths;
use project::{Machine, Place, regenerable};

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "unknown-target",
    summary: "Deleting something that is only known when the command runs",
    explanation: "If the path is computed and could name work that is saved nowhere else, nobody can \
        say beforehand what goes.",
    advice: "Work out the path first, then delete it by name in a separate call.",
    loss: Loss::Local,
    stops: &["rm -rf \"$(./pick-folder)\""],
    passes: &[
        "d=$(mktemp -d) && rm -rf \"$d\"",
        "rm -rf \"dist/$(./pick-folder)\"",
    ],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    context.object_to_step(|step| {
        let Effect::DeleteUnknown(target) = &step.effect else {
            return None;
        };

        // A project's own script that removes one computed file is routine, and cannot be judged.
        let is_routine = !step.via.is_empty() && target.extent == Extent::Entry;
        if is_routine || regenerable::is_named_like_output(target.path.known_end()) {
            return None;
        }
        if let Some(candidates) = &target.candidates
            && !candidates
                .iter()
                .any(|path| is_losable(context.machine, path))
        {
            return None;
        }

        let has_name = target.spelled.chars().any(char::is_alphanumeric);
        let name = if has_name { &target.spelled } else { "files" };
        Some(format!(
            "deletes {name}, and exactly which is only known once it runs"
        ))
    })
}

fn is_losable(machine: &Machine, path: &Path) -> bool {
    let real = paths::resolve_entry(path);
    !machine.is_disposable(&real)
        && (machine.place(&real) == Place::Outside || !machine.unsaved(&real).is_empty())
}
