//! Snapshots of what a call that is asked about would lose, and [`checkpoints`] of all that calls really change.
//!
//! Content lives once in `objects/`, named by its hash. A snapshot is a JSON Lines manifest: a header,
//! then one line for each item. The manifest is renamed into place last, so a snapshot that can be
//! seen is whole.

pub mod checkpoints;
mod git;
mod losses;
mod manifest;
mod objects;
mod prune;
mod restore;
mod restore_git;
mod save;
mod scratch;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use platform::files;
use project::Machine;
use store::Store;

pub use losses::{is_beyond_reach, targets};
use manifest::VERSION;
pub use manifest::{Header, Item, SavedPath};
pub use restore::Restored;
pub use save::{Request, SaveError, Saved, Target};

/// The snapshots in a user's store.
pub struct Snapshots {
    store: Store,
}

impl Snapshots {
    /// Opens nothing yet.
    pub fn of(machine: &Machine) -> Self {
        Self {
            store: Store::of(machine),
        }
    }

    fn snapshots_dir(&self) -> PathBuf {
        self.store.dir.join("snapshots")
    }

    fn manifest_path(&self, id: &str) -> PathBuf {
        self.snapshots_dir().join(format!("{id}.jsonl"))
    }

    fn manifest_lines(&self, id: &str) -> io::Result<io::Lines<BufReader<File>>> {
        Ok(BufReader::new(File::open(self.manifest_path(id))?).lines())
    }

    /// Fails unless all could be listed, since pruning takes the content of any other for unused.
    fn snapshot_ids(&self) -> io::Result<Vec<String>> {
        let mut ids = Vec::new();
        for entry in fs::read_dir(self.snapshots_dir())? {
            if let Some(id) = entry?.file_name().to_string_lossy().strip_suffix(".jsonl") {
                ids.push(id.to_owned());
            }
        }
        Ok(ids)
    }

    /// Newest first. Snapshots that cannot be listed or read are left out.
    pub fn list(&self) -> Vec<Header> {
        let header = |id: &String| {
            serde_json::from_str::<Header>(&self.manifest_lines(id).ok()?.next()?.ok()?).ok()
        };

        let ids = self.snapshot_ids().unwrap_or_default();
        let mut headers: Vec<Header> = ids.iter().filter_map(header).collect();
        headers.sort_by_key(|header| std::cmp::Reverse(header.time));
        headers
    }

    /// All that a snapshot holds. Fails if its manifest is damaged, cut short or from a newer version.
    pub fn items(&self, header: &Header) -> io::Result<Vec<Item>> {
        if header.version > VERSION {
            return Err(io::Error::other(
                "the snapshot is from a newer handhold, so update handhold",
            ));
        }

        let items = self
            .manifest_lines(&header.id)?
            .skip(1)
            .map(|line| Ok(serde_json::from_str(&line?)?))
            .collect::<io::Result<Vec<Item>>>()?;
        if items.len() == header.items {
            Ok(items)
        } else {
            Err(io::Error::other("the snapshot's list of files is damaged"))
        }
    }

    /// Notes that the snapshot's call went ahead, so that it is among the last to be pruned.
    pub fn confirm(&self, id: &str) -> io::Result<()> {
        files::open_to_append(&self.manifest_path(id).with_extension("ran")).map(drop)
    }

    /// Whether [`Self::confirm`] was called for it. False if that cannot be told.
    pub fn is_confirmed(&self, id: &str) -> bool {
        self.manifest_path(id).with_extension("ran").exists()
    }
}
