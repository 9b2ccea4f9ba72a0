//! MCP tools that make a git tag or a release.

use model::{Forge, Route, TagKind, Text};

use super::tool::{DESTROYING, Tool};
use crate::programs::forges::tag_on_forge;
use crate::programs::git::tag_here;
use crate::state::{Player, Tracer, with_home};
use crate::words::among;

/// A name that ends in one of these needs no other sign.
const PLAIN_NAMES: [&str; 6] = [
    "tag create",
    "create tag",
    "release create",
    "create release",
    "tbd ship",
    "create git tag",
];
const MAKING: &str = "create new add make cut publish push";
/// With one of these in its name, a tool's "tag" or "release" is about something else.
const NOT_A_RELEASE: &str =
    "note notes asset assets attachment link evidence comment protection issue";
const TAG_REFS: &str = "refs/tags/";

/// By its name, as `create_tag`, or by its name and action, as `tag_write` with the method `create`.
pub fn makes_tag(tool: &Tool) -> bool {
    let says = |list: &str| tool.name_or_action_says(list);
    let draft = tool.switches("draft is_draft isDraft");
    if draft.contains(&true) || tool.only_reads() || says(DESTROYING) {
        return false;
    }

    let spoken = tool.spoken();
    if PLAIN_NAMES.iter().any(|ending| spoken.ends_with(ending)) {
        return true;
    }

    let names_tag_ref = tool
        .all("ref ref_name")
        .iter()
        .any(|name| name.starts_with(TAG_REFS));
    let is_about_tags =
        says("tag tags release releases") || (says("ref refs reference") && names_tag_ref);
    if !is_about_git(tool) || !is_about_tags || says(NOT_A_RELEASE) {
        return false;
    }

    let only_writes = tool.says("write") && tool.action.is_empty();
    let publishes_draft = says("edit update") && draft.contains(&false);
    let is_git_tag =
        tool.words == ["git", "tag"] && tool.action.is_empty() && tool.has("tag_name tag name");
    says(MAKING) || only_writes || publishes_draft || is_git_tag
}

/// Notes, tickets and cloud resources have tags too.
fn is_about_git(tool: &Tool) -> bool {
    tool.server.contains("git")
        || among(&tool.server, "gh glab forgejo codeberg")
        || tool.says("git")
        || tool.has("repo repository repo_path tag_name")
}

/// Adds the tag of a tool for which [`makes_tag`] holds.
pub fn note_tag(tracer: &mut Tracer, tool: &Tool) {
    let reference = tool
        .one("ref ref_name")
        .and_then(|name| name.strip_prefix(TAG_REFS));
    let name = tool
        .one("tag_name tag args")
        .or(reference)
        .or(tool.one("name"));
    let target = ["target", "target_commitish", "sha", "commit", "ref"]
        .into_iter()
        .flat_map(|key| tool.all(key))
        .find(|target| !target.is_empty() && !target.starts_with(TAG_REFS));

    if tool.is_git() && !tool.is_remote() {
        let folder = tool
            .one("repo_path path")
            .map(|folder| with_home(tracer.machine, folder));
        return tracer.in_folder(folder.as_deref(), |tracer| {
            tag_here(
                tracer,
                name.map(str::to_owned),
                target.map(Text::from),
                TagKind::Lightweight,
                Route::Unhooked,
            )
        });
    }

    let target = match target {
        // `tbd_ship` merges the work at hand before it tags.
        None if tool.says("ship") => Some("HEAD"),
        given => given,
    };
    tag_on_forge(tracer, name, target, Forge::of(repository(tool)));
}

/// `None` if the call names none, or only by a number.
fn repository(tool: &Tool) -> Option<String> {
    match (tool.one("owner"), tool.one("repo repository")) {
        (Some(owner), Some(repo)) => Some(format!("{owner}/{repo}")),
        (None, Some(repo)) => Some(repo.to_owned()),
        (_, None) => tool
            .one("project_id")
            .filter(|id| id.contains(['/', '%']))
            .map(|id| id.replace("%2F", "/")),
    }
}
