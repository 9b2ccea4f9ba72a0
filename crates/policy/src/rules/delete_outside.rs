use model::Effect;
use platform::paths;
use project::Place;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "delete-outside",
    summary: "Deleting outside the project and the temp folders",
    explanation: "Files elsewhere belong to something that the agent is not working on. Package caches \
        pass. Moving counts when it takes away a top-level folder of home, a system file, the project \
        itself or its git history, or when it ends in a temp folder.",
    advice: "Stay inside the project, or ask the user to remove it.",
    loss: Loss::Local,
    stops: &["rm -rf ~/Documents", "mv ~/Documents/taxes.pdf /tmp/"],
    passes: &["rm -rf /tmp/scratch", "mv notes docs"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    let machine = context.machine;
    context.object_to_change(|change| {
        let is_outside = || {
            machine.place(&change.real) == Place::Outside && !machine.is_disposable(&change.real)
        };
        let name = || machine.display(&change.real);

        match &change.step.effect {
            Effect::Delete { .. } if is_outside() => {
                Some(format!("deletes {}, which is outside this project", name()))
            }
            Effect::Move { to: Some(to), .. } if paths::exists(&change.real) => {
                let is_anchor = change.real == machine.project()
                    || change.real == machine.project().join(".git");
                let is_top = machine
                    .below_home(&change.real)
                    .is_none_or(|rest| rest.iter().count() <= 1);
                let is_discarded = || machine.place(&paths::resolve(to)) == Place::Temp;
                (is_anchor || (is_outside() && (is_top || is_discarded())))
                    .then(|| format!("moves {} away, to {}", name(), machine.display(to)))
            }
            _ => None,
        }
    })
}
