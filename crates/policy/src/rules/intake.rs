use model::{Approval, Effect};
use platform::paths;
use project::{Place, regenerable};

use crate::answer::{Answer, Objection};
use crate::context::Context;
use crate::rule::{Rule, Sample};

pub const RULE: Rule = Rule {
    id: "intake",
    summary: "The first write in a project that has had no security intake",
    explanation: "The intake decides how carefully a project must be built. One yes, or a finished \
        `intake-scout`, quiets the question for the conversation. A filled-in addendum quiets it \
        for good. The project's instructions file, build output and anything outside the project are \
        exempt.",
    advice: "Run the intake first: the intake-scout subagent or `handhold intake --json`, then \
        record the answers with `handhold intake --write`.",
    sample: Sample::New,
    stops: &["echo \"print(1)\" > app.py"],
    passes: &[
        "echo \"# Notes\" > CLAUDE.md",
        "echo \"print(1)\" > /tmp/try.py",
    ],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    let machine = context.machine;
    let change = context.changes().find(|change| {
        let is_instructions = machine
            .instruction_files()
            .any(|name| paths::name(change.path).eq_ignore_ascii_case(name));
        matches!(change.step.effect, Effect::Write { .. })
            && !is_instructions
            && machine.place(&change.real) == Place::Project
            && change.path.is_known()
            && !paths::below(&change.real, machine.project())
                .is_some_and(regenerable::is_named_like_output)
    });
    let Some(change) = change else {
        return Answer::Clear;
    };
    // An addendum that cannot be read is none, so the question comes.
    if machine.addendum().is_some() {
        return Answer::Clear;
    }

    let reason = format!(
        "This writes {}, and this project has had no security intake: a few questions about who uses it \
         and what data it holds. It is best to ask the agent for the intake first. Going ahead skips it \
         for this conversation.",
        machine.display(&change.real)
    );
    let approval = Approval::Intake {
        project: machine.main_checkout(),
        session: context.case.session.to_owned(),
    };
    context.once(approval, Objection::new(reason, &change.step.via))
}
