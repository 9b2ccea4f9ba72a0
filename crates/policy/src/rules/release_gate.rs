use model::{ReleaseCheck, ReleaseStop, Verdict};

use crate::answer::{Answer, Doubt, Objection};
use crate::context::Context;
use crate::rule::{Cost, Rule, Sample};

pub const RULE: Rule = Rule {
    id: "release-gate",
    summary: "Making or pushing a tag whose commit has not passed the repository's gate",
    explanation: "The gate is `scripts/release-gate.sh`, or else the task `release:gate`. It also \
        refuses when the gate hangs or cannot run, and while changes are not committed. It asks once \
        about older tags that the gate has never judged, and asks when the commit or repository cannot \
        be told. With no gate, `[release] without_gate` decides.",
    advice: "Put right what is reported above, and never change the gate to get past it. `handhold gate \
        run` shows its full output. Then commit, tag in a call of its own, and push the tag by its name.",
    cost: Cost::Slow,
    sample: Sample::Gated,
    stops: &[
        "git tag -a v1.0.0 -m \"First release\"",
        "gh release create v1.0.0",
    ],
    passes: &["git tag --list", "git push --follow-tags origin main"],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    let ReleaseCheck { stop, via, notices } = context.case.lookups.check_release(context.steps);
    for notice in notices {
        context.notice(notice);
    }

    match stop {
        None => Answer::Clear,
        Some(ReleaseStop::Refuse(reason)) => Answer::Objects(Objection::new(reason, &via)),
        Some(ReleaseStop::Ask(reason, remember)) => Answer::Objects(Objection {
            remember,
            ..Objection::new(reason, &via).with(Verdict::Ask)
        }),
        Some(ReleaseStop::CannotTell(cause)) => Answer::cannot_tell(
            &Doubt(cause),
            "releases code that the gate has not passed",
            &via,
        ),
    }
}
