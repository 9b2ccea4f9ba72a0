//! Reads what git hands to a hook.

use std::path::Path;

use platform::paths;
use project::git::{GitError, Repo};

use crate::Age;

/// These write tags that already exist elsewhere.
const COPYING: [&str; 9] = [
    "fetch",
    "clone",
    "pull",
    "remote",
    "gc",
    "pack-refs",
    "maintenance",
    "submodule",
    "receive-pack",
];

/// A tag that git is about to make or publish.
pub struct Update<'a> {
    /// Without `refs/tags/`.
    pub name: &'a str,
    /// The id of a commit, or of an annotated tag that leads to one.
    pub object: &'a str,
    /// Whether this repository has the tag already.
    pub age: Age,
}

/// The tags that a hook's input makes or publishes. Deletions, and tags that a fetch copies, are left out.
pub fn new_tags<'a>(
    repo: &Repo,
    hook: &str,
    git_process: u32,
    input: &'a str,
) -> Result<Vec<Update<'a>>, GitError> {
    let is_push = hook == "pre-push";
    if !is_push && is_copying(git_process) {
        return Ok(Vec::new());
    }

    let mut updates = Vec::new();
    for line in input.lines() {
        let [_, object, reference, ..] = line.split(' ').collect::<Vec<&str>>()[..] else {
            continue;
        };
        let Some(name) = reference.strip_prefix("refs/tags/") else {
            continue;
        };
        let is_deletion = object.bytes().all(|digit| digit == b'0');
        if is_deletion {
            continue;
        }

        // A push can also make a tag that the server alone will have.
        let local = repo.text_if_any(&["rev-parse", "-q", "--verify", reference])?;
        let exists = local.as_deref() == Some(object);
        if is_push || !exists {
            updates.push(Update {
                name,
                object,
                age: if exists { Age::Existing } else { Age::New },
            });
        }
    }
    Ok(updates)
}

/// A fetch looks exactly like making a tag. Only the command line of the git process tells them apart.
fn is_copying(git_process: u32) -> bool {
    // What cannot be told from making a tag is checked like one.
    let Ok(words) = platform::process::command_line(git_process) else {
        return false;
    };

    let Some((program, arguments)) = words.split_first() else {
        return false;
    };

    let (_, rest) = shell::Args::leading(arguments, "-C -c --git-dir --work-tree");
    let own_name = paths::name(Path::new(program)).strip_prefix("git-");
    let subcommand = own_name.or(rest.first().map(String::as_str));

    let from_itself = words.iter().any(|word| word == ".")
        && words.iter().any(|word| word.contains(":refs/tags/"));
    subcommand.is_some_and(|subcommand| COPYING.contains(&subcommand)) && !from_itself
}
