//! The packages that a call adds, checked once for both rules that judge them.

use model::Concern;

use crate::answer::{Answer, Objection};
use crate::context::Context;

pub fn object_to(context: &Context, words: impl Fn(&Concern) -> Option<&String>) -> Answer {
    let concerns = context.concerns.get_or_init(|| check(context));
    let sentences: Vec<String> = concerns
        .iter()
        .filter_map(words)
        .map(|words| format!("This adds the package {words}."))
        .collect();
    if sentences.is_empty() {
        Answer::Clear
    } else {
        Answer::Objects(Objection::new(sentences.join(" "), ""))
    }
}

fn check(context: &Context) -> Vec<Concern> {
    let concerns = context.case.lookups.package_concerns(context.steps);
    for concern in &concerns {
        if let Concern::Unchecked(words) = concern {
            context.notice(format!("This adds the familiar package {words}."));
        }
    }
    concerns
}
