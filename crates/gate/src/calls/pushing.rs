//! Existing tags that a push would publish.

use model::{Approval, Route, TagPush, wording};
use platform::paths;
use project::git::LocalTag;
use store::Store;

use super::site::Site;
use super::{Call, Stop, UNKNOWN_REPOSITORY, in_words, unchecked};
use crate::{Age, Refusal};

/// Holds each tag that is new to the server to the gate. Asks about those that it cannot judge from here.
pub(super) fn examine(call: &Call, push: &TagPush) -> Result<(), Stop> {
    let context = call.context;
    let Some(folder) = &push.folder else {
        return Err(unchecked(None, UNKNOWN_REPOSITORY));
    };
    let Some(repo) = context.machine.repo_at(&paths::resolve(folder)) else {
        return Ok(());
    };

    let site = Site::new(call, &repo)?;
    site.warn_of_unchecked_bump();
    let waiting = context
        .servers
        .waiting(&repo, push, |tag| !site.keeper.has_passed(&tag.commit))?;

    // The pre-push hook hears from the server itself which tags are new to it.
    let is_hooked = push.route == Route::Hooked && site.has_hooks();
    let commits: Vec<&str> = waiting.tags.iter().map(|tag| tag.commit.as_str()).collect();
    let gated = site.keeper.gated(&commits);
    let (tags, ungated): (Vec<&LocalTag>, Vec<&LocalTag>) = waiting
        .tags
        .iter()
        .partition(|tag| gated.contains(tag.commit.as_str()));
    if is_hooked && !waiting.is_certain && !tags.is_empty() {
        return site.leave_to_git();
    }

    let mut unjudged = Vec::new();
    for tag in tags {
        match site.standing(Some(&tag.name), Some(&tag.commit), Age::Existing) {
            Ok(standing) => site.settle(standing, Some(&tag.name))?,
            Err(Refusal::NeverChecked) if !is_hooked => unjudged.push(tag),
            Err(Refusal::Uncommitted(_)) if !waiting.is_certain => unjudged.push(tag),
            Err(refusal) => return Err(Stop::Refuse(refusal.explain(&in_words(Some(&tag.name))))),
        }
    }

    let git_folder = repo.common_dir();
    let key = |tag: &LocalTag| Approval::Tag {
        git_folder: git_folder.clone(),
        name: tag.name.clone(),
        commit: tag.commit.clone(),
    };
    unjudged.retain(|tag| !Store::of(context.machine).is_approved(&key(tag)));
    if !unjudged.is_empty() {
        let reason = if waiting.is_certain {
            unpublished(&unjudged)
        } else {
            perhaps_unpublished(&unjudged)
        };
        return Err(Stop::Ask(reason, unjudged.into_iter().map(key).collect()));
    }

    if ungated.is_empty() {
        Ok(())
    } else {
        site.without_gate()
    }
}

/// "the tag v1", or "the tags v1, v2 and 5 more"
fn named(tags: &[&LocalTag]) -> String {
    const MOST_NAMED: usize = 5;
    let names: Vec<String> = tags
        .iter()
        .take(MOST_NAMED)
        .map(|tag| wording::shorten(&tag.name, 60))
        .collect();

    match names.as_slice() {
        [only] => in_words(Some(only)),
        [first @ .., last] if tags.len() <= MOST_NAMED => {
            format!("the tags {} and {last}", first.join(", "))
        }
        _ => format!(
            "the tags {} and {} more",
            names.join(", "),
            tags.len() - MOST_NAMED
        ),
    }
}

fn unpublished(tags: &[&LocalTag]) -> String {
    format!(
        "This publishes {} on another commit than the checked-out one. The release gate has never \
         passed that code, so say no unless you mean to release it unchecked.",
        named(tags)
    )
}

fn perhaps_unpublished(tags: &[&LocalTag]) -> String {
    format!(
        "This may publish {}, whose code the release gate has never passed. The server could not be \
         asked what it has already. Say yes only if you have released that code before, or mean to \
         release it unchecked.",
        named(tags)
    )
}
