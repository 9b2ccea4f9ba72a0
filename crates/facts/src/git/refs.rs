//! Commits, branches and stashes.

use super::Repo;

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

    /// Whether a remote is this `owner/name`, or this bare name. `None` if no remote is on a forge.
    pub fn is_known_as(&self, name: &str) -> Option<bool> {
        let ending = |address: &str| {
            format!(
                "/{}",
                address.trim_end_matches('/').trim_end_matches(".git").replace(':', "/").to_lowercase()
            )
        };
        let remotes = self.config().iter().filter(|(key, url)| {
            key.starts_with("remote.")
                && key.ends_with("url")
                && url.contains(':')
                && !url.starts_with("file:")
        });
        let wanted = ending(name.rsplit("://").next().unwrap_or(name));
        remotes.map(|(_, url)| ending(url).replace('@', "/").ends_with(&wanted)).reduce(|a, b| a || b)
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

    pub fn has_file(&self, revision: &str, name: &str) -> bool {
        self.text(&["rev-parse", "-q", "--verify", "--end-of-options", &format!("{revision}:{name}")])
            .is_some()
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
