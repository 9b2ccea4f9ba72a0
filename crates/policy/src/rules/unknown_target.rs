use effects::Effect;
use facts::Place;
use platform::paths;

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
    let machine = context.machine;
    context.object_to(|effect| {
        let Effect::DeleteUnknown { target, candidates } = effect else {
            return None;
        };
        let is_losable = |path: &std::path::PathBuf| {
            let real = paths::resolve_entry(path);
            !machine.is_disposable(&real)
                && (machine.place(&real) == Place::Outside || !machine.unsaved(&real).is_empty())
        };
        let target = if target.chars().any(char::is_alphanumeric) {
            target
        } else {
            "files"
        };
        candidates
            .as_ref()
            .is_none_or(|candidates| candidates.iter().any(is_losable))
            .then(|| format!("deletes {target}, and exactly which is only known once it runs"))
    })
}
