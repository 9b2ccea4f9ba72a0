//! A tag that a forge makes on the server, where none of git's hooks runs.

use model::{Forge, Step, Tag};
use platform::paths;
use project::git::{GitError, Repo, USUAL_DEFAULT_BRANCHES};

use super::certain::Before;
use super::making::moves_head;
use super::servers::Server;
use super::site::Site;
use super::{Call, Stop, UNKNOWN_REPOSITORY, in_words, unchecked};
use crate::{Age, Refusal};

const SAFE_WAY: &str =
    "Make the tag here, push it by its name, and add `--verify-tag` to `gh release create`.";

/// Holds the commit that the forge would tag to the gate. Asks if that may be in another repository.
pub(super) fn examine(call: &Call, tag: &Tag, forge: &Forge, earlier: &[Step]) -> Result<(), Stop> {
    if forge.needs_existing_tag {
        return Ok(());
    }

    let machine = call.context.machine;
    let name = tag.name.as_deref();
    let Some(folder) = &tag.folder else {
        return Err(unchecked(name, UNKNOWN_REPOSITORY));
    };
    let Some(repo) = machine.repo_at(&paths::resolve(folder)) else {
        return match &forge.repo {
            Some(other) => Err(unchecked(name, &format!("in {other}"))),
            None => Ok(()),
        };
    };

    let named_remote = match &forge.repo {
        Some(named) => repo.remote_known_as(named)?,
        None => None,
    };
    let remote = match (named_remote, &forge.repo) {
        (Some(remote), _) => remote,
        (None, Some(other)) if !repo.forge_remotes()?.is_empty() => {
            let place = format!("in {other}, which is not this repository");
            return Err(unchecked(name, &place));
        }
        (None, _) => default_remote(repo.config()?),
    };

    let site = Site::new(call, &repo)?;
    if !site.may_have_gate() {
        return site.without_gate();
    }
    let before = Before {
        repo: &repo,
        remote,
        forge,
        steps: earlier,
    };
    judge(&site, tag, &before)?;

    // With no remote on a forge, only the folder's name says that this is the repository that was named.
    if let Some(other) = &forge.repo
        && named_remote.is_none()
    {
        let last_part = other.rsplit('/').next().unwrap_or(other);
        if !last_part.eq_ignore_ascii_case(paths::name(&machine.main_checkout())) {
            let place = format!("in {other}, which may not be this repository");
            return Err(unchecked(name, &place));
        }
    }
    Ok(())
}

fn judge(site: &Site, tag: &Tag, before: &Before) -> Result<(), Stop> {
    let repo = site.repo;
    let name = tag.name.as_deref();
    let server = site.context.servers.server(repo, before.remote);
    if let Some(name) = name
        && (server.listing.tags.contains_key(name) || before.has_pushed_tag(name)?)
    {
        return Ok(());
    }

    let target = match &tag.target {
        Some(target) => target.to_string(),
        None => default_branch(repo, before.remote, &server)?,
    };
    let branch = target.trim_start_matches("refs/heads/");
    // A push of the tool's own tag has been warned of.
    let hides_bump = site.has_unchecked_bump() && !before.has_pushed_tags();
    if !hides_bump && before.has_pushed_tagged_commit(branch) {
        return Ok(());
    }

    if site.has_left_tag_to_git() {
        return Err(Stop::Refuse(format!(
            "This could publish {} even if the release gate refuses it, since the code host makes any \
             tag that it lacks. {SAFE_WAY}",
            in_words(name)
        )));
    }
    if site.has_unchecked_bump() || before.steps.iter().any(|step| moves_head(repo, step)) {
        return Err(Stop::Refuse(
            "This changes the code and then has the code host tag it, so the release gate would check \
             something other than what is tagged. The release has to be a step of its own, once \
             everything is committed and pushed."
                .to_owned(),
        ));
    }
    judge_branch(site, name, before, &server, branch)
}

/// Judges each commit that the server's branch may be at.
fn judge_branch(
    site: &Site,
    name: Option<&str>,
    before: &Before,
    server: &Server,
    branch: &str,
) -> Result<(), Stop> {
    let mut commits = Vec::new();
    let mut is_replaced = false;
    for (at, pushed) in before.pushes_to(branch) {
        commits.push(site.repo.commit(&pushed.source)?);
        is_replaced |= pushed.destination == branch && before.forge.relies_on.contains(&at);
    }

    let advice = if commits.is_empty() {
        let has_it_here = name.is_some_and(|name| {
            matches!(site.repo.commit(&format!("refs/tags/{name}")), Ok(Some(_)))
        });
        if has_it_here {
            "That tag is only on this computer so far. Push it by its name first.".to_owned()
        } else {
            format!("Push, merge or pull first, so that the two are the same. Or else: {SAFE_WAY}")
        }
    } else {
        "That happens if the push fails. Join the two with `&&` and no pipe, or release in a call of its own."
            .to_owned()
    };

    // A push that may fail unnoticed may leave the branch where it is.
    if !is_replaced {
        commits.push(commit_on_server(site.repo, before.remote, server, branch)?);
    }

    for commit in commits {
        if commit.is_none() && site.keeper.head().is_some() {
            return Err(unchecked(
                name,
                "on another commit, which is only known once it runs",
            ));
        }
        match site.standing(name, commit.as_deref(), Age::New) {
            Ok(standing) => site.settle(standing, name)?,
            Err(Refusal::NeverChecked | Refusal::FailedEarlier) => {
                return Err(Stop::Refuse(format!(
                    "This could release code that has not passed the release gate. The code host would \
                     put {} on another commit than the one checked out here: its own copy of {branch}. \
                     {advice}",
                    in_words(name)
                )));
            }
            Err(refusal) => return Err(Stop::Refuse(refusal.explain(&in_words(name)))),
        }
    }
    Ok(())
}

/// The remote that `gh repo set-default` chose, or else `origin`, or else the first.
fn default_remote(settings: &[(String, String)]) -> &str {
    let with = |setting: &'static str| {
        settings
            .iter()
            .filter_map(move |(key, _)| key.strip_prefix("remote.")?.strip_suffix(setting))
    };
    let chosen = with(".gh-resolved")
        .next()
        .or_else(|| with(".url").find(|remote| *remote == "origin"));
    chosen.or_else(|| with(".url").next()).unwrap_or("origin")
}

fn default_branch(repo: &Repo, remote: &str, server: &Server) -> Result<String, GitError> {
    if let Some(branch) = server
        .listing
        .default_branch
        .clone()
        .or(repo.cloned_default_branch(remote)?)
    {
        return Ok(branch);
    }
    for name in USUAL_DEFAULT_BRANCHES {
        if repo
            .commit(&format!("refs/remotes/{remote}/{name}"))?
            .is_some()
        {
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
    if server.has_answered
        && let Some(commit) = server.listing.branches.get(branch)
    {
        return Ok(Some(commit.clone()));
    }

    match repo.commit(&format!("refs/remotes/{remote}/{branch}"))? {
        Some(commit) if branch != "HEAD" => Ok(Some(commit)),
        _ => repo.commit(branch),
    }
}
