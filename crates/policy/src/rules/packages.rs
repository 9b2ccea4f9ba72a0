//! The packages that a call adds, checked once for both rules that judge them.

use effects::{Effect, Package};
use facts::text;
use supply::{Concern, manifests};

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
    let packages = added(context);
    if packages.is_empty() {
        return Vec::new();
    }
    let settings = &context.case.config.supply;
    let settings = context
        .case
        .wait
        .map(|wait| wait(settings.timeout_seconds))
        .map(|()| settings);
    let concerns = supply::check(context.machine, settings, &packages);
    for concern in &concerns {
        if let Concern::Unchecked(words) = concern {
            context.notice(format!("This adds the familiar package {words}."));
        }
    }
    concerns
}

fn added(context: &Context) -> Vec<Package> {
    let named = context.steps.iter().filter_map(|step| match &step.effect {
        Effect::AddPackage(package) => Some(package.clone()),
        _ => None,
    });
    let mut packages: Vec<Package> = named.collect();
    for change in context
        .changes()
        .filter(|change| manifests::ecosystem_of(change.real).is_some())
    {
        let before = manifests::declared(change.real, &text::read(change.real).unwrap_or_default());
        let after = manifests::declared(change.real, &change.new_text().unwrap_or_default());
        packages.extend(
            after
                .into_iter()
                .filter(|package| !manifests::is_among(package, &before)),
        );
    }
    packages.dedup();
    packages
}
