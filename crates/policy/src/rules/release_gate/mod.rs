//! No tag is made, or leaves this machine, unless its commit has passed the release gate.
//!
//! This binds only the routes that the guard recognises. A compiled program meets git's own hooks, which can
//! in turn be skipped, so CI on tag push is the last layer. The gate proves only what it checks. Without
//! git's hooks, a tool that bumps the version and tags in one step is checked before the bump.

mod certain;
mod forge;
mod making;
mod pushing;
mod site;

use std::cell::RefCell;

use effects::{Effect, Route, Step};
use facts::git::GitError;
use store::Approval;

use crate::Verdict;
use crate::answer::{Answer, Objection};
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

/// What is held against one step.
enum Stop {
    Refuse(String),
    /// A yes is remembered as these approvals.
    Ask(String, Vec<Approval>),
    CannotTell(GitError),
}

impl From<GitError> for Stop {
    fn from(error: GitError) -> Self {
        Self::CannotTell(error)
    }
}

fn check(context: &Context) -> Answer {
    let progress = RefCell::default();
    let mut question: Option<Objection> = None;
    let mut doubt = Answer::Clear;
    for (at, step) in context.steps.iter().enumerate() {
        let earlier = &context.steps[..at];
        let result = match &step.effect {
            Effect::Tag(tag) => match &tag.route {
                Route::Forge(forge) => forge::examine(context, &progress, tag, forge, earlier),
                Route::Hooked | Route::Unhooked => {
                    making::examine(context, &progress, tag, earlier)
                }
            },
            // The question about the tag itself has said this.
            Effect::PushTags(push)
                if push.folder.is_none() && earlier.iter().any(is_tag_in_unknown_folder) =>
            {
                continue;
            }
            Effect::PushTags(push) => pushing::examine(context, &progress, push),
            _ => continue,
        };
        match result {
            Ok(()) => {}
            Err(Stop::Refuse(reason)) => return Answer::Objects(Objection::new(reason, &step.via)),
            Err(Stop::CannotTell(error)) => {
                doubt = Answer::cannot_tell(
                    &error.into(),
                    "releases code that the gate has not passed",
                    &step.via,
                )
            }
            // One yes covers the whole call, so the question names all that it covers.
            Err(Stop::Ask(reason, keys)) => {
                let question = question.get_or_insert_with(|| {
                    Objection::new(reason.clone(), &step.via).with(Verdict::Ask)
                });
                if !question.reason.contains(&reason) {
                    question.reason += &format!(" {reason}");
                }
                question.remember.extend(keys);
            }
        }
    }
    question.map_or(doubt, Answer::Objects)
}

fn is_tag_in_unknown_folder(step: &Step) -> bool {
    matches!(&step.effect, Effect::Tag(tag) if tag.folder.is_none() && tag.route.is_local())
}

/// "the tag v1", or "a release tag" where a tool picks the name.
fn in_words(name: Option<&str>) -> String {
    name.map_or("a release tag".to_owned(), |name| format!("the tag {name}"))
}

/// Asks about a tag whose commit cannot be looked at. `place` says where it is made.
fn unchecked(name: Option<&str>, place: &str) -> Stop {
    let reason = format!(
        "This makes or publishes {} {place}. The release gate has not checked that code.",
        in_words(name)
    );
    Stop::Ask(reason, Vec::new())
}

const UNKNOWN_REPOSITORY: &str = "in a repository that is only known once it runs";
