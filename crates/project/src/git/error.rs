//! Runs git, and tells "no" from "could not look".

use std::io;
use std::process::{Command, Output, Stdio};

use model::wording;

/// Git could not answer. Holds its own words.
#[derive(Clone, Debug, thiserror::Error)]
#[error("git could not read the repository ({0})")]
pub struct GitError(String);

impl GitError {
    /// Git printed something that it should not have.
    pub(super) fn garbled() -> Self {
        Self("its answer made no sense".to_owned())
    }

    /// One of the repository's own files, which git would read too, cannot be read.
    pub(super) fn unreadable(name: &str, error: &io::Error) -> Self {
        Self(format!("{name} cannot be read: {error}"))
    }

    /// Takes git's complaint from what it printed.
    pub(super) fn from_complaint(errors: &[u8]) -> Self {
        let errors = String::from_utf8_lossy(errors);
        let fatal = errors.lines().find_map(|line| line.strip_prefix("fatal: "));
        let cause = fatal
            .or(errors.lines().next())
            .unwrap_or("it gave no reason");
        Self(wording::shorten(cause, 200))
    }
}

impl From<io::Error> for GitError {
    fn from(error: io::Error) -> Self {
        Self(format!("it could not be run: {error}"))
    }
}

impl From<GitError> for io::Error {
    fn from(error: GitError) -> Self {
        Self::other(error)
    }
}

/// Both streams of a command that must succeed.
pub(super) fn streams(command: &mut Command) -> Result<Output, GitError> {
    let output = command.stderr(Stdio::piped()).output()?;
    if output.status.success() {
        Ok(output)
    } else {
        Err(GitError::from_complaint(&output.stderr))
    }
}

/// The output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<Vec<u8>, GitError> {
    Ok(streams(command)?.stdout)
}

/// The output of a command that answers a question. `None` is its "no", which is status 1.
pub fn answer(command: &mut Command) -> Result<Option<Vec<u8>>, GitError> {
    let output = command.stderr(Stdio::piped()).output()?;
    match output.status.code() {
        Some(0) => Ok(Some(output.stdout)),
        Some(1) => Ok(None),
        _ => Err(GitError::from_complaint(&output.stderr)),
    }
}
