//! A tag that is made in a repository on this machine.

use model::{Effect, GitChange, Route, Step, Tag, TagKind};
use platform::paths;
use project::git::Repo;

use super::site::Site;
use super::{Call, Stop, UNKNOWN_REPOSITORY, unchecked};

/// Holds the tag's commit to the gate, or leaves that to git's hooks if an earlier step decides which it is.
pub(super) fn examine(call: &Call, tag: &Tag, earlier: &[Step]) -> Result<(), Stop> {
    let name = tag.name.as_deref();
    let Some(folder) = &tag.folder else {
        return Err(unchecked(name, UNKNOWN_REPOSITORY));
    };
    let Some(repo) = call.context.machine.repo_at(&paths::resolve(folder)) else {
        return Ok(());
    };
    let site = Site::new(call, &repo)?;

    let commit = match tag.target.as_deref() {
        Some(target) => repo.commit(target)?,
        None => None,
    };
    let is_unresolved = tag.target.is_some() && commit.is_none();
    let is_moved = earlier.iter().any(|step| moves_head(&repo, step));
    let is_edited = || earlier.iter().any(|step| changes_tracked_file(&repo, step));
    if !is_moved && !is_unresolved && !is_edited() {
        site.judge_new(name, commit.as_deref().or(site.keeper.head()))?;
        if tag.kind == TagKind::ByTool {
            site.note_bump(&tag.route);
        }
        return Ok(());
    }

    // What will be tagged cannot be looked at yet.
    if !site.may_have_gate() {
        site.without_gate()
    } else if tag.route == Route::Hooked && site.has_hooks() && (is_moved || is_unresolved) {
        site.leave_to_git()
    } else if is_moved || is_edited() {
        Err(site.refuse_changed_code())
    } else {
        Err(unchecked(
            name,
            "on another commit, which is only known once it runs",
        ))
    }
}

/// Whether the step may leave another commit checked out, or other files.
pub(crate) fn moves_head(repo: &Repo, step: &Step) -> bool {
    let Effect::Git { repo: root, change } = &step.effect else {
        return false;
    };
    *root == repo.root
        && matches!(
            change,
            GitChange::Commit | GitChange::Advance | GitChange::Discard(_)
        )
}

fn changes_tracked_file(repo: &Repo, step: &Step) -> bool {
    let (Effect::Write { path, .. }
    | Effect::Delete { path, .. }
    | Effect::Move { from: path, .. }) = &step.effect
    else {
        return false;
    };
    let real = paths::resolve(path);
    if !paths::is_within(&real, &repo.root) {
        return false;
    }

    // A name that is only known at run time may be that of any file.
    if !path.is_known() {
        !matches!(repo.is_ignored(&real), Ok(true))
    } else {
        !matches!(repo.is_tracked(&real), Ok(false))
    }
}
