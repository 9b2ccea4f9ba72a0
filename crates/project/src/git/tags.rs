//! The tags that a repository holds.

use std::collections::HashSet;

use super::{GitError, Repo};

/// A tag in this clone, which a server may or may not have.
pub struct LocalTag {
    /// Without `refs/tags/`.
    pub name: String,
    /// What it leads to, through any annotation.
    pub commit: String,
    /// Only these go along with `--follow-tags`.
    pub is_annotated: bool,
}

impl Repo {
    /// Every tag, newest first.
    pub fn tags(&self) -> Result<Vec<LocalTag>, GitError> {
        let format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
        let lines = self.lines(&[
            "for-each-ref",
            "--sort=-v:refname",
            "--sort=-creatordate",
            format,
            "refs/tags",
        ])?;

        let tags = lines.iter().map(|line| {
            let fields: Vec<&str> = line.split_ascii_whitespace().collect();
            Some(LocalTag {
                name: (*fields.first()?).to_owned(),
                commit: (*fields.last()?).to_owned(),
                is_annotated: fields.len() > 2,
            })
        });
        tags.collect::<Option<Vec<LocalTag>>>()
            .ok_or_else(GitError::garbled)
    }

    /// The commits that only tags keep, once these revisions have joined what `remote` already has.
    pub fn commits_left_behind(
        &self,
        remote: &str,
        revisions: &[String],
    ) -> Result<HashSet<String>, GitError> {
        let is_named = self.setting(&format!("remote.{remote}.url"))?.is_some();
        let fetched = if is_named {
            format!("--remotes={remote}")
        } else {
            "--remotes".to_owned()
        };

        let mut arguments = vec!["rev-list", "--ignore-missing", "--tags", "--not", &fetched];
        arguments.extend(
            revisions
                .iter()
                .map(String::as_str)
                .filter(|revision| !revision.starts_with('-')),
        );
        arguments.push("--");
        Ok(self.lines(&arguments)?.into_iter().collect())
    }
}
