//! SQLite databases, which only make sense together with their journals.

use std::path::{Path, PathBuf};

use super::plan::{Plan, Way};
use crate::save::companions::{JOURNALS, is_sqlite, with_ending};

impl Plan<'_> {
    /// An old database with a newer journal, or the other way round, would be corrupt.
    pub(super) fn keep_databases_whole(&mut self) {
        let journals: Vec<(PathBuf, PathBuf)> = self
            .steps
            .keys()
            .filter_map(|path| Some((database_of(path)?, path.clone())))
            .collect();

        // The second round reaches a journal whose database was kept for its other one.
        for (database, journal) in journals.iter().chain(&journals) {
            let pair = [database, journal];
            let mut ways = pair
                .iter()
                .filter_map(|path| Some(self.steps.get(*path)?.way));
            if let Some(way) = ways.find(|way| matches!(way, Way::KeptAsNewer | Way::NeverSaved)) {
                for path in pair {
                    self.steps
                        .entry(path.clone())
                        .and_modify(|step| step.keep(way));
                }
            }
        }
    }
}

/// The SQLite database that a file would be the journal of.
pub fn database_of(path: &Path) -> Option<PathBuf> {
    let text = path.to_str()?;
    JOURNALS
        .iter()
        .find_map(|ending| text.strip_suffix(ending))
        .map(PathBuf::from)
}

/// If a stored path is a SQLite database or a journal, the paths of the database and of its journals.
pub fn database_files(root: &Path, path: &Path) -> Vec<PathBuf> {
    let database = database_of(path).unwrap_or_else(|| path.to_path_buf());
    let is_named_so = database.extension().is_some_and(|extension| {
        ["db", "sqlite", "sqlite3", "db3"]
            .iter()
            .any(|own| extension == *own)
    });
    if !(is_named_so || (database != path && is_sqlite(&root.join(&database)))) {
        return Vec::new();
    }

    let journals = JOURNALS.map(|ending| with_ending(&database, ending));
    journals.into_iter().chain([database]).collect()
}
