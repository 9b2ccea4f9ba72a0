use model::Concern;

use super::packages;
use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Cost, Rule};

pub const RULE: Rule = Rule {
    id: "bad-package",
    summary: "Adding a package that does not exist or is known malware",
    explanation: "Models invent package names, and attackers register them. The registry is asked \
        through your own package manager's settings, and OSV is asked about malware. Packages that are \
        already declared or installed cost no look-up.",
    advice: "Do not guess names. Have the dependency-checker subagent find the real package.",
    cost: Cost::Slow,
    stops: &["npm install no-such-package-anywhere"],
    passes: &["npm install"],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    packages::object_to(context, |concern| match concern {
        Concern::Bad(words) => Some(words),
        _ => None,
    })
}
