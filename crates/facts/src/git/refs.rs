//! Commits, branches and stashes.

use std::io::{Seek, Write};
use std::path::Path;

use super::{Repo, output};
use crate::text;

impl Repo {
    /// The commit that a revision names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        self.text(&["rev-parse", "-q", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// The checked-out branch, or `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        self.text(&["symbolic-ref", "-q", "--short", "HEAD"])
    }

    /// The branch that others build on: the remote's own choice, or else `main` or `master`.
    pub fn is_default_branch(&self, name: &str) -> bool {
        let remote_head = self.text(&["symbolic-ref", "-q", "refs/remotes/origin/HEAD"]);
        match remote_head.as_deref().and_then(|head| head.strip_prefix("refs/remotes/origin/")) {
            Some(default) => name == default,
            None => matches!(name, "main" | "master" | "trunk"),
        }
    }

    /// The remotes that are on a forge, each with its address.
    pub fn forge_remotes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.config().iter().filter_map(|(key, address)| {
            let (remote, setting) = key.strip_prefix("remote.")?.rsplit_once('.')?;
            let is_forge = setting.ends_with("url") && address.contains(':') && !address.starts_with("file:");
            is_forge.then_some((remote, address.as_str()))
        })
    }

    /// The remote that is this `owner/name` on a forge, or this bare name.
    pub fn remote_known_as(&self, name: &str) -> Option<&str> {
        let ending = |address: &str| {
            format!(
                "/{}",
                address.trim_end_matches('/').trim_end_matches(".git").replace(':', "/").to_lowercase()
            )
        };
        let wanted = ending(name.rsplit("://").next().unwrap_or(name));
        let mut remotes = self.forge_remotes();
        Some(remotes.find(|(_, address)| ending(address).replace('@', "/").ends_with(&wanted))?.0)
    }

    /// The subjects of the commits that only these refs keep alive, given that `kept` stay too.
    pub fn commits_only_on(&self, refs: &[String], kept: &[String]) -> Option<Vec<String>> {
        let mut arguments =
            vec!["log".to_owned(), "--format=%s".into(), "--ignore-missing".into(), "-1000".into()];
        arguments.extend(refs.iter().cloned());
        arguments.push("--not".into());
        arguments.extend(kept.iter().filter(|revision| !revision.starts_with('-')).cloned());
        arguments.extend(refs.iter().map(|name| format!("--exclude={name}")));
        arguments.extend(["--exclude=refs/stash".into(), "--glob=refs/*".into(), "--".into()]);
        self.lines(&arguments.iter().map(String::as_str).collect::<Vec<&str>>())
    }

    /// Whether merging the branch would change nothing, as after a squash merge: every file that it
    /// touched already has the same content in `HEAD`.
    pub fn is_squashed_into_head(&self, branch: &str) -> bool {
        let changed =
            |range: &str| self.lines(&["diff", "--name-only", "--no-ext-diff", "--no-renames", range, "--"]);
        let (Some(touched), Some(different)) =
            (changed(&format!("HEAD...{branch}")), changed(&format!("HEAD..{branch}")))
        else {
            return false;
        };
        let different: std::collections::HashSet<String> = different.into_iter().collect();
        !touched.is_empty() && !touched.iter().any(|file| different.contains(file))
    }

    /// For each `REVISION:PATH`, whether the repository has it. `None` if git cannot tell.
    pub fn has_files(&self, names: &[String]) -> Option<Vec<bool>> {
        let mut input = tempfile::tempfile().ok()?;
        input.write_all((names.join("\n") + "\n").as_bytes()).ok()?;
        input.rewind().ok()?;

        let answers = output(self.command().args(["cat-file", "--batch-check=found"]).stdin(input))?;
        Some(answers.split(|byte| *byte == b'\n').take(names.len()).map(|line| line == b"found").collect())
    }

    /// A file as a commit has it, read like [`text::read`]. `None` if no file is there.
    pub fn read_at(&self, commit: &str, file: &Path) -> Option<String> {
        let name = format!("{commit}:{}", file.strip_prefix(&self.root).ok()?.display());
        Some(text::decode(&output(self.command().args(["cat-file", "blob", &name]))?))
    }

    /// Each stash's commit and message, newest first.
    pub fn stashes(&self) -> Option<Vec<(String, String)>> {
        let lines = self.lines(&["log", "-g", "--ignore-missing", "--format=%H %gs", "refs/stash", "--"])?;
        Some(
            lines
                .iter()
                .filter_map(|line| line.split_once(' '))
                .map(|(id, text)| (id.into(), text.into()))
                .collect(),
        )
    }
}
