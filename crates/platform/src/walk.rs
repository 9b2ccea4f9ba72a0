//! A bounded look through a tree, which says so when it has not seen everything.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

/// How many entries one look through a tree may visit.
pub(crate) const WALK_LIMIT: usize = 200_000;

/// What a visitor wants after seeing an entry.
#[derive(PartialEq)]
pub enum Visit {
    /// Go on, and into this entry if it is a folder.
    Continue,
    /// Go on, but not into this entry.
    SkipFolder,
    /// End the walk.
    Stop,
}

/// Why a walk has not seen everything.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unseen {
    /// Holds the root. The walk ended at the limit.
    #[error("{} holds more than {WALK_LIMIT} files", .0.display())]
    TooMany(PathBuf),
    /// The first such folder. The walk went on without it.
    #[error("the folder {} cannot be opened", .0.display())]
    Unreadable(PathBuf),
}

/// Visits what is below `root`, shallowest first, without following symlinks. A root that is missing or
/// no folder has nothing below it. Stopping on the visitor's word is no error.
pub fn walk(
    root: &Path,
    mut visit: impl FnMut(&Path, fs::FileType) -> Visit,
) -> Result<(), Unseen> {
    let mut folders = VecDeque::from([root.to_path_buf()]);
    let mut seen = 0;
    let mut unreadable = None;

    while let Some(folder) = folders.pop_front() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) if crate::files::is_absent(&error) => continue,
            Err(_) => {
                unreadable.get_or_insert(folder);
                continue;
            }
        };

        for entry in entries {
            seen += 1;
            if seen > WALK_LIMIT {
                return Err(Unseen::TooMany(root.to_path_buf()));
            }

            let Ok((path, kind)) = entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))
            else {
                unreadable.get_or_insert_with(|| folder.clone());
                continue;
            };
            match visit(&path, kind) {
                Visit::Stop => return Ok(()),
                Visit::Continue if kind.is_dir() => folders.push_back(path),
                _ => {}
            }
        }
    }

    match unreadable {
        Some(folder) => Err(Unseen::Unreadable(folder)),
        None => Ok(()),
    }
}
