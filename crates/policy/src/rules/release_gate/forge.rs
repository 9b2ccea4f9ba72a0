//! A tag that a forge makes on the server, where none of git's hooks runs.

use std::cell::RefCell;

use effects::{Effect, Forge, GitChange, Step, Tag, TagChoice};
use facts::git::{GitError, Repo, USUAL_DEFAULT_BRANCHES};
use facts::paths;
use gate::{Age, Refusal};

use super::making::moves_head;
use super::site::{Progress, Site};
use super::{Stop, UNKNOWN_REPOSITORY, in_words, unchecked};
use crate::context::Context;
use crate::waiting::Server;

pub fn examine(
    context: &Context,
    progress: &RefCell<Progress>,
    tag: &Tag,
    forge: &Forge,
    earlier: &[Step],
) -> Result<(), Stop> {
    if forge.needs_existing_tag {
        return Ok(());
    }
    let name = tag.name.as_deref();
    let Some(folder) = &tag.folder else { return Err(unchecked(name, UNKNOWN_REPOSITORY)) };
    let Some(repo) = context.machine.repo_at(&paths::resolve(folder)) else {
        return forge.repo.as_ref().map_or(Ok(()), |other| Err(unchecked(name, &format!("in {other}"))));
    };
    let named_remote = forge.repo.as_deref().map(|named| repo.remote_known_as(named)).transpose()?.flatten();
    let remote = match (named_remote, &forge.repo) {
        (Some(remote), _) => remote,
        (None, Some(other)) if !repo.forge_remotes()?.is_empty() => {
            return Err(unchecked(name, &format!("in {other}, which is not this repository")));
        }
        (None, _) => default_remote(repo.config()?),
    };

    let site = Site::new(context, progress, &repo)?;
    let is_left_to_git = progress.borrow().left_to_git.contains(&repo.root);
    if is_pushed_first(&repo, name, earlier)? && (!is_left_to_git || forge.is_skipped_if_tagging_fails) {
        return Ok(());
    }
    if is_left_to_git {
        return Err(Stop::Refuse(format!(
            "This has the code host make {} even if the release gate refuses it here. Add `--verify-tag` to \
             `gh release create`, or push the tag by its name first and stop at any failure, as `set -e` does.",
            in_words(name)
        )));
    }
    if !site.may_have_gate() {
        return site.without_gate();
    }
    judge(&site, tag, remote, earlier)?;

    // With no remote on a forge, only the folder's name says that this is the repository that was named.
    let is_namesake = |named: &&String| {
        named
            .rsplit('/')
            .next()
            .is_some_and(|last| last.eq_ignore_ascii_case(paths::name(&context.machine.main_checkout())))
    };
    match forge.repo.as_ref().filter(|named| named_remote.is_none() && !is_namesake(named)) {
        Some(other) => Err(unchecked(name, &format!("in {other}, which may not be this repository"))),
        None => Ok(()),
    }
}

fn judge(site: &Site, tag: &Tag, remote: &str, earlier: &[Step]) -> Result<(), Stop> {
    let (repo, name) = (site.repo, tag.name.as_deref());
    let server = site.context.server(repo, remote);
    if name.is_some_and(|name| server.listing.tags.contains_key(name)) {
        return Ok(());
    }
    if earlier.iter().any(|step| moves_head(repo, step)) {
        return Err(Stop::Refuse(
            "This changes the code and then has the code host tag it, so the release gate would check something other \
             than what is tagged. The release has to be a step of its own, once everything is committed and pushed."
                .to_owned(),
        ));
    }

    let target = match &tag.target {
        Some(target) => target.clone(),
        None => default_branch(repo, remote, &server)?,
    };
    let commit = commit_on_server(repo, remote, &server, &target, earlier)?;
    if commit.is_none() && site.keeper.head().is_some() {
        return Err(unchecked(name, "on another commit, which is only known once it runs"));
    }
    match site.judge(name, commit.as_deref(), Age::New) {
        Ok(result) => result,
        Err(Refusal::NeverChecked | Refusal::FailedEarlier) => Err(Stop::Refuse(format!(
            "This has the code host put {} on another commit than the checked-out one: its own {target}, which has not \
             passed the release gate. Push or pull first, so that the two are the same.",
            in_words(name)
        ))),
        Err(refusal) => Err(Stop::Refuse(refusal.explain(&in_words(name)))),
    }
}

/// Whether the call pushes this tag before the forge would make it. That push has been judged by itself.
fn is_pushed_first(repo: &Repo, name: Option<&str>, earlier: &[Step]) -> Result<bool, GitError> {
    let is_here = |folder: &Option<std::path::PathBuf>| {
        folder.as_ref().is_some_and(|folder| paths::resolve(folder).starts_with(&repo.root))
    };
    let mut exists =
        name.map(|name| repo.commit(&format!("refs/tags/{name}"))).transpose()?.flatten().is_some();
    Ok(earlier.iter().any(|step| match &step.effect {
        Effect::Tag(made) if is_here(&made.folder) => {
            exists |= made.name.is_none() || name.is_none() || made.name.as_deref() == name;
            false
        }
        Effect::PushTags(push) if exists && is_here(&push.folder) => match (&push.choice, name) {
            (TagChoice::Matching(pattern), Some(name)) => paths::text_matches(pattern, name),
            _ => true,
        },
        _ => false,
    }))
}

/// The remote that `gh repo set-default` chose, or else `origin`, or else the first.
fn default_remote(settings: &[(String, String)]) -> &str {
    let with = |setting: &'static str| {
        settings.iter().filter_map(move |(key, _)| key.strip_prefix("remote.")?.strip_suffix(setting))
    };
    let chosen = with(".gh-resolved").next().or_else(|| with(".url").find(|remote| *remote == "origin"));
    chosen.or_else(|| with(".url").next()).unwrap_or("origin")
}

fn default_branch(repo: &Repo, remote: &str, server: &Server) -> Result<String, GitError> {
    if let Some(branch) = server.listing.default_branch.clone().or(repo.cloned_default_branch(remote)?) {
        return Ok(branch);
    }
    for name in USUAL_DEFAULT_BRANCHES {
        if repo.commit(&format!("refs/remotes/{remote}/{name}"))?.is_some() {
            return Ok(name.to_owned());
        }
    }
    Ok(repo.branch()?.unwrap_or("HEAD".to_owned()))
}

/// What the target names there: after this call's pushes, by the server's word, or as it was last fetched.
fn commit_on_server(
    repo: &Repo,
    remote: &str,
    server: &Server,
    target: &str,
    earlier: &[Step],
) -> Result<Option<String>, GitError> {
    let branch = target.trim_start_matches("refs/heads/");
    let pushed = earlier.iter().rev().find_map(|step| match &step.effect {
        Effect::Git { repo: root, change: GitChange::Push(branches) } if *root == repo.root => {
            branches.iter().find(|(_, destination)| destination == branch).map(|(source, _)| source)
        }
        _ => None,
    });
    if let Some(source) = pushed {
        return repo.commit(source);
    }
    if let Some(commit) = server.listing.branches.get(branch).filter(|_| server.has_answered) {
        return Ok(Some(commit.clone()));
    }
    match repo.commit(&format!("refs/remotes/{remote}/{branch}"))? {
        Some(commit) if branch != "HEAD" => Ok(Some(commit)),
        _ => repo.commit(target),
    }
}
