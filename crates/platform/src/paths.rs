//! Paths compared by what they lead to, and never by spelling alone.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

pub use file_id::FileId;
use gix_glob::wildmatch::Mode;

use crate::system;
pub use crate::system::from_bytes;
pub use crate::walk::{Unseen, Visit, walk};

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
    let parts_backwards = |path: &Path| -> Vec<PathBuf> {
        let parts = path.components().rev();
        parts.map(|part| part.as_os_str().into()).collect()
    };

    let mut pending = parts_backwards(path);
    let mut resolved = base.to_path_buf();
    let mut links = 0;
    let mut exists = true;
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
                pending.extend(parts_backwards(&target));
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

/// [`identity`], in a form that can be stored.
pub fn identity_text(path: &Path) -> Option<String> {
    Some(match identity(path)? {
        FileId::Inode {
            device_id,
            inode_number,
        } => format!("{device_id}:{inode_number}"),
        FileId::LowRes {
            volume_serial_number,
            file_index,
        } => format!("{volume_serial_number}:{file_index}"),
        FileId::HighRes {
            volume_serial_number,
            file_id,
        } => format!("{volume_serial_number}:{file_id}"),
    })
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
