use model::Concern;

use super::packages;
use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Cost, Rule};

pub const RULE: Rule = Rule {
    id: "risky-package",
    summary: "Adding a package that is a near-miss of a well-known name, very new, or seriously \
        vulnerable",
    explanation: "Very new means a package under 30 days or a version under 2 days old. Serious means \
        a CVSS score above 7. When a check cannot be made, a well-known or already locked package \
        passes with a warning and any other asks.",
    advice: "Have the dependency-checker subagent look at it, and prefer an established package \
        or an earlier, fixed version.",
    cost: Cost::Slow,
    stops: &["npm install expresss"],
    passes: &["npm install left-pad"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    packages::object_to(context, |concern| match concern {
        Concern::Risky(words) => Some(words),
        _ => None,
    })
}
