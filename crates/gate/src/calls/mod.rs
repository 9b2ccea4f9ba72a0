//! The gate, as an agent's call meets it: no tag is made, or leaves this machine, unless its commit has
//! passed.
//!
//! This binds only the routes that the guard recognises. A compiled program meets git's own hooks, which can
//! in turn be skipped, so CI on tag push is the last layer. The gate proves only what it checks. Without
//! git's hooks, a tool that bumps the version and tags in one step is checked before the bump.

mod certain;
mod forge;
mod making;
mod pushing;
mod servers;
mod site;

use std::cell::RefCell;

use model::{Approval, Effect, ReleaseCheck, ReleaseStop, Route, Step};
use project::Machine;
use project::git::{GitError, Repo};
pub use servers::Servers;
use site::Progress;
use store::config::Release;

/// What a call's tags are judged by.
pub struct Context<'a> {
    /// Where the call would run.
    pub machine: &'a Machine,
    /// The user's settings.
    pub settings: &'a Release,
    /// Is told how many seconds a gate may take. With `None`, none is started.
    pub wait: Option<&'a dyn Fn(u64)>,
    /// What the remotes hold.
    pub servers: &'a Servers<'a>,
    /// Says why a repository's gate must not be started unasked, if it would itself do something that the
    /// guard stops.
    pub harm_in_gate: &'a dyn Fn(&Repo) -> Option<String>,
}

/// One call, while its steps are judged in order.
struct Call<'a> {
    context: &'a Context<'a>,
    progress: RefCell<Progress>,
}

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

/// Judges each tag that the steps make or push, and runs the gate where that is due. The first refusal
/// decides. One yes covers the whole call, so a question names all that it covers.
pub fn check(context: &Context, steps: &[Step]) -> ReleaseCheck {
    let call = Call {
        context,
        progress: RefCell::default(),
    };
    let mut check = ReleaseCheck::default();
    for (at, step) in steps.iter().enumerate() {
        let Err(stop) = examine(&call, step, &steps[..at]) else {
            continue;
        };

        let stop = match (stop, &mut check.stop) {
            (Stop::Ask(reason, approvals), Some(ReleaseStop::Ask(question, remember))) => {
                if !question.contains(&reason) {
                    *question += &format!(" {reason}");
                }
                remember.extend(approvals);
                continue;
            }
            // The person is asked about this call already.
            (Stop::CannotTell(_), Some(ReleaseStop::Ask(..))) => continue,
            (Stop::CannotTell(error), _) => ReleaseStop::CannotTell(error.to_string()),
            (Stop::Ask(reason, approvals), _) => ReleaseStop::Ask(reason, approvals),
            (Stop::Refuse(reason), _) => ReleaseStop::Refuse(reason),
        };
        check.via.clone_from(&step.via);
        if let ReleaseStop::Refuse(_) = check.stop.insert(stop) {
            break;
        }
    }

    check.notices = call.progress.into_inner().notices;
    check
}

fn examine(call: &Call, step: &Step, earlier: &[Step]) -> Result<(), Stop> {
    match &step.effect {
        Effect::Tag(tag) => match &tag.route {
            Route::Forge(forge) => forge::examine(call, tag, forge, earlier),
            Route::Hooked | Route::Unhooked => making::examine(call, tag, earlier),
        },
        // The question about the tag itself has said this.
        Effect::PushTags(push)
            if push.folder.is_none() && earlier.iter().any(is_tag_in_unknown_folder) =>
        {
            Ok(())
        }
        Effect::PushTags(push) => pushing::examine(call, push),
        _ => Ok(()),
    }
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
