//! What a file is useless without: a database's journal, and a worktree's folder in `.git`.

use std::fs;
use std::path::{Path, PathBuf};

use platform::{paths, text};

/// SQLite keeps recent changes, or the way back from them, beside a database under these endings.
pub(crate) const JOURNALS: [&str; 2] = ["-wal", "-journal"];
/// The ending of the index to a `-wal` file, which SQLite makes again.
pub(crate) const JOURNAL_INDEX: &str = "-shm";

/// The path with more letters at the end of its name.
pub(crate) fn with_ending(file: &Path, ending: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The database that a journal belongs to. Any other path is given back as it is.
pub(crate) fn database_of(file: &Path) -> &Path {
    let mut endings = JOURNALS.iter().chain([&JOURNAL_INDEX]);
    endings
        .find_map(|ending| file.to_str()?.strip_suffix(ending))
        .map_or(file, Path::new)
}

/// Whether the file starts as a SQLite database does. One that cannot be read cannot be copied either.
pub(crate) fn is_sqlite(file: &Path) -> bool {
    text::head(file, 16).is_ok_and(|magic| magic == b"SQLite format 3\0")
}

/// The database and the journals that are there now, if the path is one of them.
pub(crate) fn database_files(file: &Path) -> Vec<PathBuf> {
    let database = database_of(file);
    if !is_sqlite(database) {
        return Vec::new();
    }

    let journals = JOURNALS.map(|ending| with_ending(database, ending));
    let journals = journals
        .into_iter()
        .filter(|journal| paths::exists(journal));
    [database.to_path_buf()]
        .into_iter()
        .chain(journals)
        .collect()
}

/// The folder that holds a worktree's `HEAD` and index. `content` is that of its `.git` file at `dot_git`.
pub(crate) fn worktree_record(dot_git: &Path, content: &Path) -> Option<PathBuf> {
    if !dot_git.ends_with(".git") || !fs::metadata(content).ok()?.is_file() {
        return None;
    }

    let pointer = text::read(content)?;
    let named = pointer.trim().strip_prefix("gitdir: ")?;
    let record = paths::resolve(&paths::absolute(dot_git.parent()?, named));
    record.parent()?.ends_with("worktrees").then_some(record)
}
