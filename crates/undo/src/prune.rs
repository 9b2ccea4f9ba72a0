//! Keeps snapshots within their age and total size.

use std::collections::HashSet;
use std::{fs, io};

use jiff::Timestamp;
use platform::files;
use store::config::Undo;

use crate::{Header, Snapshots};

/// How the last change to the snapshots ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LastSave {
    Finished,
    /// It may have left content that no manifest names.
    Interrupted,
}

impl Snapshots {
    /// Leaves a note that outlives a kill. An earlier one that is still there tells of one.
    pub(crate) fn begin_saving(&self) -> io::Result<LastSave> {
        let note = self.snapshots_dir().join("saving");
        let last_save = if note.exists() {
            LastSave::Interrupted
        } else {
            LastSave::Finished
        };
        files::open_to_append(&note)?;
        Ok(last_save)
    }

    pub(crate) fn end_saving(&self) -> io::Result<()> {
        fs::remove_file(self.snapshots_dir().join("saving"))
    }

    /// Removes snapshots beyond the limits, and content that none needs. While any snapshot cannot be read,
    /// all content stays.
    pub fn prune(&self, limits: &Undo) -> io::Result<()> {
        if !self.objects_dir().exists() {
            return Ok(());
        }
        let _lock = self.store.lock("snapshots")?;
        self.prune_locked(limits, self.begin_saving()?)?;
        self.end_saving()
    }

    pub(crate) fn prune_locked(&self, limits: &Undo, last_save: LastSave) -> io::Result<()> {
        let mut headers = self.list();
        let is_old = |header: &Header| {
            let hours = Timestamp::now().duration_since(header.time).as_hours();
            hours.unsigned_abs() / 24 >= limits.keep_days.max(1)
        };
        let most_bytes = limits.total_megabytes.saturating_mul(1_000_000);
        let all_bytes: u64 = headers.iter().map(|header| header.bytes).sum();
        if last_save == LastSave::Finished && !headers.iter().any(is_old) && all_bytes <= most_bytes
        {
            return Ok(());
        }

        // The newest may still be waiting for its answer. After it, what a refused call left goes first.
        if let Some(rest) = headers.get_mut(1..) {
            rest.sort_by_key(|header| !self.is_confirmed(&header.id));
        }

        // A snapshot that cannot be read may need any object.
        let mut all_understood = headers.len() == self.snapshot_ids()?.len();
        let mut kept = HashSet::<String>::new();
        let mut bytes = 0;
        for (index, header) in headers.iter().enumerate() {
            let items = self.items(header);
            let needed: HashSet<&str> = items
                .iter()
                .flatten()
                .filter_map(|item| item.object())
                .filter(|object| !kept.contains(*object))
                .collect();
            let more: u64 = needed
                .iter()
                .filter_map(|object| fs::metadata(self.object_path(object)).ok())
                .map(|file| file.len())
                .sum();

            if is_old(header) || (index > 0 && bytes + more > most_bytes) {
                let manifest = self.manifest_path(&header.id);
                fs::remove_file(&manifest)?;
                // Only a confirmed snapshot has one.
                _ = fs::remove_file(manifest.with_extension("ran"));
            } else {
                all_understood &= items.is_ok();
                bytes += more;
                kept.extend(needed.into_iter().map(str::to_owned));
            }
        }

        if all_understood {
            self.remove_objects_except(&kept)?;
        }
        Ok(())
    }

    /// An entry that cannot be listed stays until the next time.
    fn remove_objects_except(&self, kept: &HashSet<String>) -> io::Result<()> {
        for entry in fs::read_dir(self.objects_dir())?.flatten() {
            if !kept.contains(entry.file_name().to_string_lossy().as_ref()) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
