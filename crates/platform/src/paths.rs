//! Paths compared by what they lead to, and never by spelling alone.

use std::collections::VecDeque;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

pub use file_id::FileId;
use gix_glob::wildmatch::Mode;

use crate::system;
pub use crate::system::from_bytes;

/// How many entries one look through a tree may visit.
pub const WALK_LIMIT: usize = 200_000;

/// `path` as an absolute path with no `.` or `..`. As in the kernel, `..` leaves a symlink's target.
pub fn absolute(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut result = base.to_path_buf();
    for component in path.as_ref().components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                if result.is_symlink() {
                    result = resolve(&result);
                }
                result.pop();
            }
            other => result.push(other),
        }
    }
    result
}

/// Where an absolute path leads through every symlink, even if its end does not exist yet. From the first
/// part that cannot be looked at, the rest stays as it is spelled.
pub fn resolve(path: &Path) -> PathBuf {
    resolve_from(Path::new("/"), path)
}

/// Like [`resolve`], for a path below a folder that is already resolved.
pub fn resolve_from(base: &Path, path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut pending: Vec<PathBuf> = path
        .components()
        .rev()
        .map(|part| part.as_os_str().into())
        .collect();
    let mut resolved = base.to_path_buf();
    let (mut links, mut exists) = (0, true);
    while let Some(part) = pending.pop() {
        match part.to_str() {
            Some(".") => continue,
            Some("..") => drop(resolved.pop()),
            _ => resolved.push(&part),
        }
        if !exists || resolved.parent().is_none() {
            continue;
        }
        match fs::read_link(&resolved) {
            Ok(target) if links < MOST_LINKS => {
                links += 1;
                resolved.pop();
                pending.extend(
                    target
                        .components()
                        .rev()
                        .map(|part| PathBuf::from(part.as_os_str())),
                );
            }
            Ok(_) => {}
            // That is how the system says "it is there, and is no link".
            Err(error) => exists = error.kind() == ErrorKind::InvalidInput,
        }
    }
    resolved
}

/// Like [`resolve`], but a symlink at the end stays itself: what `rm` and `mv` act on.
pub fn resolve_entry(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.to_path_buf(),
    }
}

/// What the file is under any of its names, through symlinks. `None` if it is not there or cannot be reached.
pub fn identity(path: &Path) -> Option<FileId> {
    file_id::get_file_id(path).ok()
}

/// Whether both names lead to one file. False also if either is missing or cannot be reached.
pub fn same_file(a: &Path, b: &Path) -> bool {
    identity(a).is_some_and(|first| Some(first) == identity(b))
}

/// The part of `path` below `folder`. Letter case may differ where the file system ignores it.
pub fn below<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let start = bytes(folder).strip_suffix(b"/").unwrap_or(bytes(folder));
    let (own_start, rest) = system::split_at_separator(path, start.len())?;
    let same_letters = || {
        bytes(own_start).eq_ignore_ascii_case(start)
            || (!start.is_ascii() && folded(own_start) == folded(folder))
    };
    (bytes(own_start) == start || (same_letters() && same_file(own_start, folder))).then_some(rest)
}

/// The path as it is spelled. On Unix these are the very bytes that the kernel has.
pub fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Whether the path is the folder, or is below it.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    below(path, folder).is_some()
}

/// Whether anything is at the path. A symlink counts, wherever it leads. False also if it cannot be reached.
pub fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// The path in lower case, for matching names.
pub fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// The last part, or an empty string if there is none or it is not UTF-8.
pub fn name(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

/// Shell-style matching in which `*` also crosses `/`.
pub fn text_matches(pattern: &str, text: &str) -> bool {
    gix_glob::wildmatch(pattern.into(), text.into(), Mode::empty())
}

/// Gitignore-style matching, in any letter case: only `**` crosses `/`.
pub fn path_matches(pattern: &str, path: &Path) -> bool {
    let mode = Mode::NO_MATCH_SLASH_LITERAL | Mode::IGNORE_CASE;
    gix_glob::wildmatch(pattern.into(), bytes(path).into(), mode)
}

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
    let (mut seen, mut unreadable) = (0, None);
    while let Some(folder) = folders.pop_front() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                continue;
            }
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
    unreadable.map_or(Ok(()), |folder| Err(Unseen::Unreadable(folder)))
}
