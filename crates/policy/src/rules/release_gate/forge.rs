//! A tag that a forge makes on the server, where none of git's hooks runs.

use std::cell::RefCell;
use std::path::PathBuf;

use effects::{Effect, Forge, GitChange, Step, Tag, TagChoice, TagKind};
use facts::git::{GitError, Repo, USUAL_DEFAULT_BRANCHES};
use gate::{Age, Refusal};
use platform::paths;

use super::making::moves_head;
use super::site::{Progress, Site};
use super::{Stop, UNKNOWN_REPOSITORY, in_words, unchecked};
use crate::context::Context;
use crate::waiting::{Server, carried};

const SAFE_WAY: &str =
    "Make the tag here, push it by its name, and add `--verify-tag` to `gh release create`.";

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
    if is_pushed_first(&repo, name, forge, earlier)? {
        return Ok(());
    }
    if progress.borrow().left_to_git.contains(&repo.root) {
        return Err(Stop::Refuse(format!(
            "This has the code host make {} even if the release gate refuses it here. {SAFE_WAY}",
            in_words(name)
        )));
    }
    if !site.may_have_gate() {
        return site.without_gate();
    }
    judge(&site, tag, forge, remote, earlier)?;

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

fn judge(site: &Site, tag: &Tag, forge: &Forge, remote: &str, earlier: &[Step]) -> Result<(), Stop> {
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
    let branch = target.trim_start_matches("refs/heads/");
    let mut commits = Vec::new();
    let mut is_replaced = false;
    for (at, source) in pushes_to(repo, branch, earlier) {
        commits.push(repo.commit(source)?);
        is_replaced |= forge.relies_on.contains(&at);
    }
    let advice = if commits.is_empty() {
        format!("Push, merge or pull first, so that the two are the same. Or else: {SAFE_WAY}")
    } else {
        "That happens if the push fails. Join the two with `&&` and no pipe, or release in a call of its own."
            .to_owned()
    };
    // A push that may fail unnoticed may leave the branch where it is.
    if !is_replaced {
        commits.push(commit_on_server(repo, remote, &server, branch)?);
    }

    for commit in commits {
        if commit.is_none() && site.keeper.head().is_some() {
            return Err(unchecked(name, "on another commit, which is only known once it runs"));
        }
        match site.judge(name, commit.as_deref(), Age::New) {
            Ok(result) => result?,
            Err(Refusal::NeverChecked | Refusal::FailedEarlier) => {
                return Err(Stop::Refuse(format!(
                    "This can have the code host put {} on another commit than the checked-out one: its own {target}, \
                     which has not passed the release gate. {advice}",
                    in_words(name)
                )));
            }
            Err(refusal) => return Err(Stop::Refuse(refusal.explain(&in_words(name)))),
        }
    }
    Ok(())
}

/// Whether the server certainly has the tag by the time the forge would make it. The push that brought it
/// there has been judged by itself.
fn is_pushed_first(
    repo: &Repo,
    name: Option<&str>,
    forge: &Forge,
    earlier: &[Step],
) -> Result<bool, GitError> {
    let is_here = |folder: &Option<PathBuf>| {
        folder.as_ref().is_some_and(|folder| paths::resolve(folder).starts_with(&repo.root))
    };
    let mut made: Vec<&Tag> = Vec::new();
    for at in &forge.relies_on {
        match earlier.get(*at).map(|step| &step.effect) {
            // A name that is computed, or that a tool picks, is taken to be the one that is released.
            Some(Effect::Tag(tag))
                if is_here(&tag.folder)
                    && (tag.name.is_none() || name.is_none() || tag.name.as_deref() == name) =>
            {
                made.push(tag);
            }
            Some(Effect::PushTags(push)) if is_here(&push.folder) => {
                let takes_new_tag = match &push.choice {
                    // A push by name fails if there is no such tag.
                    TagChoice::Matching(pattern) if pattern != "*" => {
                        name.is_none_or(|name| paths::text_matches(pattern, name))
                    }
                    TagChoice::Matching(_) => !made.is_empty(),
                    TagChoice::Following(_) => {
                        made.iter().any(|tag| tag.kind != TagKind::Lightweight && tag.target.is_none())
                            && pushes_head(repo, earlier.get(at + 1))?
                    }
                };
                if takes_new_tag || carried(repo, push)?.iter().any(|tag| Some(tag.name.as_str()) == name) {
                    return Ok(true);
                }
            }
            _ => {}
        }
    }
    Ok(false)
}

/// Whether the step pushes the checked-out branch.
fn pushes_head(repo: &Repo, step: Option<&Step>) -> Result<bool, GitError> {
    let Some(Effect::Git { change: GitChange::Push(branches), .. }) = step.map(|step| &step.effect) else {
        return Ok(false);
    };
    let branch = repo.branch()?;
    Ok(branches.iter().any(|(source, _)| source == "HEAD" || Some(source) == branch.as_ref()))
}

/// The position and source of each push to this branch.
fn pushes_to<'a>(
    repo: &'a Repo,
    branch: &'a str,
    steps: &'a [Step],
) -> impl Iterator<Item = (usize, &'a str)> {
    steps.iter().enumerate().filter_map(move |(at, step)| match &step.effect {
        Effect::Git { repo: root, change: GitChange::Push(branches) } if *root == repo.root => branches
            .iter()
            .find(|(_, destination)| destination == branch)
            .map(|(source, _)| (at, source.as_str())),
        _ => None,
    })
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

/// What a branch or revision names there now: by the server's word, or as it was last fetched.
fn commit_on_server(
    repo: &Repo,
    remote: &str,
    server: &Server,
    branch: &str,
) -> Result<Option<String>, GitError> {
    if let Some(commit) = server.listing.branches.get(branch).filter(|_| server.has_answered) {
        return Ok(Some(commit.clone()));
    }
    match repo.commit(&format!("refs/remotes/{remote}/{branch}"))? {
        Some(commit) if branch != "HEAD" => Ok(Some(commit)),
        _ => repo.commit(branch),
    }
}
