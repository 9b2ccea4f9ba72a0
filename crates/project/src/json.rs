//! JSON settings files, as people save them.

use std::path::{Path, PathBuf};

use platform::text;
use serde::de::DeserializeOwned;

/// A file of rules that exists and cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be read: {cause}", path.display())]
pub struct Unreadable {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it, as a clause.
    pub cause: String,
}

impl Unreadable {
    /// `cause` is any error or clause.
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self {
            path: path.to_path_buf(),
            cause: cause.to_string(),
        }
    }
}

/// Parses a JSON file. One that is missing or blank gives `None`.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Unreadable> {
    let content = text::read_exact(path)
        .map_err(|error| Unreadable::new(path, error))?
        .unwrap_or_default();
    parse(path, &content)
}

/// Like [`read`], for text at hand. `path` only names it in an error. A list at the top is refused, since
/// serde would take it for a struct's fields.
pub fn parse<T: DeserializeOwned>(path: &Path, content: &str) -> Result<Option<T>, Unreadable> {
    match text::without_mark(content) {
        list if list.trim_start().starts_with('[') => {
            Err(Unreadable::new(path, "expected an object at line 1"))
        }
        blank if blank.trim().is_empty() => Ok(None),
        json => serde_json::from_str(json)
            .map(Some)
            .map_err(|error| Unreadable::new(path, error)),
    }
}
