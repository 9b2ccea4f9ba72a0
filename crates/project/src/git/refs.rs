//! Commits, branches and stashes.

use std::io::{Seek, Write};
use std::path::Path;

use model::PushedBranch;
use platform::{paths, text};

use super::{GitError, Repo, output};

/// What is taken for the default branch where no remote has named one.
pub const USUAL_DEFAULT_BRANCHES: [&str; 3] = ["main", "master", "trunk"];

impl Repo {
    /// The commit that a revision names, or `None` if it names none.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, GitError> {
        self.text_if_any(&[
            "rev-parse",
            "-q",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    /// The checked-out branch, or `None` on a detached head.
    pub fn branch(&self) -> Result<Option<String>, GitError> {
        self.text_if_any(&["symbolic-ref", "-q", "--short", "HEAD"])
    }

    /// The branch that a remote named as its default when it was cloned, if it did.
    pub fn cloned_default_branch(&self, remote: &str) -> Result<Option<String>, GitError> {
        let fetched = format!("refs/remotes/{remote}/");
        let head = self.text_if_any(&["symbolic-ref", "-q", &format!("{fetched}HEAD")])?;
        Ok(head.and_then(|head| Some(head.strip_prefix(&fetched)?.to_owned())))
    }

    /// The branch that others build on: the remote's own choice, or else a usual name.
    pub fn default_branches(&self) -> Result<Vec<String>, GitError> {
        Ok(match self.cloned_default_branch("origin")? {
            Some(default) => vec![default],
            None => USUAL_DEFAULT_BRANCHES.map(str::to_owned).to_vec(),
        })
    }

    /// The remotes that are on a forge, each with its address.
    pub fn forge_remotes(&self) -> Result<Vec<(&str, &str)>, GitError> {
        let remotes = self.config()?.iter().filter_map(|(key, address)| {
            let (remote, setting) = key.strip_prefix("remote.")?.rsplit_once('.')?;
            let is_forge =
                setting.ends_with("url") && address.contains(':') && !address.starts_with("file:");
            is_forge.then_some((remote, address.as_str()))
        });
        Ok(remotes.collect())
    }

    /// The remote that is this `owner/name` on a forge, or this bare name.
    pub fn remote_known_as(&self, name: &str) -> Result<Option<&str>, GitError> {
        let ending = |address: &str| {
            let bare = address.trim_end_matches('/').trim_end_matches(".git");
            format!("/{}", bare.replace(':', "/").to_lowercase())
        };
        let wanted = ending(name.rsplit("://").next().unwrap_or(name));

        let mut remotes = self.forge_remotes()?.into_iter();
        Ok(remotes
            .find(|(_, address)| ending(address).replace('@', "/").ends_with(&wanted))
            .map(|(remote, _)| remote))
    }

    /// The subjects of the commits that only these refs keep alive, given that `kept` stay too.
    pub fn commits_only_on(
        &self,
        refs: &[String],
        kept: &[String],
    ) -> Result<Vec<String>, GitError> {
        let excluded: Vec<String> = refs
            .iter()
            .map(|name| format!("--exclude={name}"))
            .collect();
        let kept = kept.iter().filter(|revision| !revision.starts_with('-'));

        let mut arguments = vec!["log", "--format=%s", "--ignore-missing", "-1000"];
        arguments.extend(refs.iter().map(String::as_str));
        arguments.push("--not");
        arguments.extend(kept.chain(&excluded).map(String::as_str));
        arguments.extend(["--exclude=refs/stash", "--glob=refs/*", "--"]);
        self.lines(&arguments)
    }

    /// Whether merging the branch would change nothing, as after a squash merge: every file that it
    /// touched already has the same content in `HEAD`.
    /// False also if git cannot compare the two, as when they share no history.
    pub fn is_squashed_into_head(&self, branch: &str) -> bool {
        let changed = |range: &str| {
            self.lines(&[
                "diff",
                "--name-only",
                "--no-ext-diff",
                "--no-renames",
                range,
                "--",
            ])
        };

        let (Ok(touched), Ok(different)) = (
            changed(&format!("HEAD...{branch}")),
            changed(&format!("HEAD..{branch}")),
        ) else {
            return false;
        };

        let different: std::collections::HashSet<String> = different.into_iter().collect();
        !touched.is_empty() && !touched.iter().any(|file| different.contains(file))
    }

    /// For each `REVISION:PATH`, whether the repository has it.
    pub fn has_files(&self, names: &[String]) -> Result<Vec<bool>, GitError> {
        let mut input = tempfile::tempfile()?;
        input.write_all((names.join("\n") + "\n").as_bytes())?;
        input.rewind()?;

        let answers = output(
            self.command()
                .args(["cat-file", "--batch-check=found"])
                .stdin(input),
        )?;
        Ok(answers
            .split(|byte| *byte == b'\n')
            .take(names.len())
            .map(|line| line == b"found")
            .collect())
    }

    /// A file as a commit has it, read like [`text::read`]. `None` if the commit lacks it, and also if git
    /// fails. Where that could let a call pass, use [`Self::try_read_at`].
    pub fn read_at(&self, commit: &str, file: &Path) -> Option<String> {
        self.blob(commit, file.strip_prefix(&self.root).ok()?).ok()
    }

    /// Like [`Self::read_at`], but `None` only means that the commit has nothing at that path.
    pub fn try_read_at(&self, commit: &str, file: &Path) -> Result<Option<String>, GitError> {
        let Ok(relative) = file.strip_prefix(&self.root) else {
            return Ok(None);
        };

        // `cat-file` fails in the same way for a file that is absent and for one that is damaged.
        let mut git = self.command();
        git.args(["--literal-pathspecs", "ls-tree", "--end-of-options", commit])
            .arg(relative);
        if output(&mut git)?.is_empty() {
            return Ok(None);
        }
        self.blob(commit, relative).map(Some)
    }

    fn blob(&self, commit: &str, relative: &Path) -> Result<String, GitError> {
        let name = format!("{commit}:{}", relative.display());
        let content = output(self.command().args(["cat-file", "blob", &name]))?;
        Ok(text::decode(&content))
    }

    /// Each stash's commit and message, newest first.
    pub fn stashes(&self) -> Result<Vec<(String, String)>, GitError> {
        let lines = self.lines(&[
            "log",
            "-g",
            "--ignore-missing",
            "--format=%H %gs",
            "refs/stash",
            "--",
        ])?;
        let stashes = lines
            .iter()
            .map(|line| line.split_once(' ').unwrap_or((line, "")));
        Ok(stashes.map(|(id, text)| (id.into(), text.into())).collect())
    }
}

/// Whether a push can go to this branch, given its wildcards and the parts only known at run time.
pub fn may_go_to(pushed: &PushedBranch, branch: &str) -> bool {
    paths::text_matches(&pushed.destination.as_pattern(), branch)
}
