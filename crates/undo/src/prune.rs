//! Keeps snapshots within their age and total size.

use std::collections::HashSet;
use std::{fs, io};

use jiff::Timestamp;
use platform::files;
use store::config::Undo;

use crate::{Header, Snapshots};

impl Snapshots {
    /// Leaves a note that outlives a kill. Returns whether an earlier one was still there.
    pub(crate) fn begin_saving(&self) -> io::Result<bool> {
        let note = self.snapshots_dir().join("saving");
        let was_interrupted = note.exists();
        files::open_to_append(&note).map(|_| was_interrupted)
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

    pub(crate) fn prune_locked(&self, limits: &Undo, has_leftovers: bool) -> io::Result<()> {
        let mut headers = self.list();
        let is_old = |header: &Header| {
            Timestamp::now()
                .duration_since(header.time)
                .as_hours()
                .unsigned_abs()
                / 24
                >= limits.keep_days.max(1)
        };
        let most_bytes = limits.total_megabytes.saturating_mul(1_000_000);
        if !has_leftovers
            && !headers.iter().any(is_old)
            && headers.iter().map(|header| header.bytes).sum::<u64>() <= most_bytes
        {
            return Ok(());
        }
        // The newest may still be waiting for its answer. After it, what a refused call left goes first.
        if let Some(rest) = headers.get_mut(1..) {
            rest.sort_by_key(|header| !self.is_confirmed(&header.id));
        }
        let (mut kept, mut bytes) = (HashSet::<String>::new(), 0);
        // A snapshot that cannot be read may need any object.
        let mut all_understood = headers.len() == self.snapshot_ids().len();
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
                fs::remove_file(self.manifest_path(&header.id))?;
                fs::remove_file(self.manifest_path(&header.id).with_extension("ran")).ok();
            } else {
                all_understood &= items.is_ok();
                bytes += more;
                kept.extend(needed.into_iter().map(str::to_owned));
            }
        }
        for entry in fs::read_dir(self.objects_dir())?
            .flatten()
            .filter(|_| all_understood)
        {
            if !kept.contains(entry.file_name().to_string_lossy().as_ref()) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
