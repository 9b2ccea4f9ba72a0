//! Which items only make sense when they are restored together.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use platform::paths;

use crate::save::companions::{
    JOURNAL_INDEX, JOURNALS, database_of, is_sqlite, with_ending, worktree_record,
};
use crate::{Header, Item, SavedPath, Snapshots};

impl Snapshots {
    /// A database that was asked for by its path may differ in its journal alone.
    pub(super) fn add_saved_journals(&self, header: &Header, items: &mut Vec<Item>) {
        if items.len() == header.items {
            return;
        }

        // If the snapshot cannot be read, restoring it fails and says so.
        let mut journals = self.items(header).unwrap_or_default();
        let wanted: HashSet<&Path> = items.iter().map(Item::path).collect();
        let databases: HashSet<&Path> = items
            .iter()
            .filter(|item| {
                item.object()
                    .is_some_and(|object| is_sqlite(&self.object_path(object)))
            })
            .map(Item::path)
            .collect();
        journals.retain(|item| {
            !wanted.contains(item.path()) && databases.contains(database_of(item.path()))
        });
        items.extend(journals);
    }

    /// The wanted items, and what they need from `all` of their snapshot or need to have removed.
    pub(super) fn with_companions(
        &self,
        header: &Header,
        wanted: &[Item],
        all: &[Item],
    ) -> Vec<Item> {
        let touched: HashSet<&Path> = wanted.iter().map(|item| database_of(item.path())).collect();

        let mut companions = Vec::new();
        for item in all.iter().filter(|item| touched.contains(item.path())) {
            let Item::File { path, object, .. } = item else {
                continue;
            };
            let content = self.object_path(object);

            if is_sqlite(&content) {
                companions.push(item.clone());
                companions.extend(journals(header, &path.0, all));
            } else if let Some(record) = worktree_record(&path.0, &content) {
                let is_missing =
                    |item: &&Item| item.path().starts_with(&record) && !paths::exists(item.path());
                companions.extend(all.iter().filter(is_missing).cloned());
            }
        }

        let on_disk = wanted.iter().filter(|item| !is_in_git(item));
        let mut seen: HashSet<PathBuf> = on_disk.map(|item| item.path().to_path_buf()).collect();
        companions.retain(|item| seen.insert(item.path().to_path_buf()));
        [wanted, &companions].concat()
    }
}

/// Whether the item lives inside a repository, and not at a path of its own.
pub(super) fn is_in_git(item: &Item) -> bool {
    matches!(
        item,
        Item::Staged { .. } | Item::Ref { .. } | Item::Stash { .. }
    )
}

/// The database's saved journals, and the removal of any other, which SQLite would apply to it.
fn journals(header: &Header, database: &Path, all: &[Item]) -> Vec<Item> {
    let is_older = |time| Timestamp::try_from(time).is_ok_and(|time| time < header.time);
    // Earlier versions did not save the journal of a deleted database, so the one left behind is its own.
    let is_left_behind = |journal: &Path| {
        let written = fs::metadata(journal).and_then(|found| found.modified());
        !paths::exists(database) && written.is_ok_and(is_older)
    };

    let mut items = Vec::new();
    for ending in JOURNALS.into_iter().chain([JOURNAL_INDEX]) {
        let journal = with_ending(database, ending);
        let saved = all
            .iter()
            .find(|item| matches!(item, Item::File { path, .. } if path.0 == journal));

        if let Some(saved) = saved {
            items.push(saved.clone());
        } else if paths::exists(&journal) && (ending == JOURNAL_INDEX || !is_left_behind(&journal))
        {
            items.push(Item::Absent {
                path: SavedPath(journal),
            });
        }
    }
    items
}

/// Drops the files of git's record of a worktree that are there now. They have followed any newer commits.
pub(super) fn keep_live_worktrees(items: &mut Vec<Item>) {
    let records: BTreeSet<PathBuf> = items
        .iter()
        .filter(|item| item.path().ends_with("gitdir"))
        .filter_map(|item| item.path().parent())
        .filter(|record| {
            record
                .parent()
                .is_some_and(|all| all.ends_with("worktrees"))
        })
        .map(Path::to_path_buf)
        .collect();

    items.retain(|item| {
        let is_in_record = records.iter().any(|record| item.path().starts_with(record));
        !(is_in_record && matches!(item, Item::File { .. }) && paths::exists(item.path()))
    });
}
