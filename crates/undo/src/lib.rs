//! Copies of what a call would lose.
//!
//! Content lives once in `objects/`, named by its hash. A snapshot is a JSON Lines manifest: a header,
//! then one line for each item. The manifest is renamed into place last, so a snapshot that can be
//! seen is whole.

mod git;
mod losses;
mod objects;
mod prune;
mod restore;
mod save;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
pub use losses::{is_beyond_reach, targets};
use platform::files;
use project::Machine;
use serde::{Deserialize, Serialize};
use store::Store;

pub use restore::Restored;
pub use save::{Request, SaveError, Target};

const VERSION: u32 = 1;

/// The first line of a manifest, which is all that a list of snapshots needs.
#[derive(Clone, Deserialize, Serialize)]
pub struct Header {
    /// Of the manifest's format. A newer one is not restored.
    pub version: u32,
    /// Eight hex digits, by which a person names the snapshot.
    pub id: String,
    /// When it was taken.
    pub time: Timestamp,
    /// The root of the project that the call was made in.
    pub project: String,
    /// The call that it was taken for.
    pub before: String,
    /// How many lines follow, so that a manifest that was cut short shows.
    pub items: usize,
    /// The size of its content, whether or not other snapshots share it.
    pub bytes: u64,
}

/// A path in a manifest: text if it is UTF-8, and otherwise its bytes.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub struct SavedPath(pub PathBuf);

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<Spelling> for SavedPath {
    fn from(spelling: Spelling) -> Self {
        Self(match spelling {
            Spelling::Text(text) => text.into(),
            Spelling::Bytes(bytes) => platform::paths::from_bytes(&bytes).into_owned(),
        })
    }
}

impl From<SavedPath> for Spelling {
    fn from(path: SavedPath) -> Self {
        path.0
            .into_os_string()
            .into_string()
            .map_or_else(|bytes| Self::Bytes(bytes.into_encoded_bytes()), Self::Text)
    }
}

/// One thing that was saved. Paths are absolute and resolved.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Item {
    /// A regular file.
    File {
        /// Where it was.
        path: SavedPath,
        /// The hash of its content.
        object: String,
        /// Its permission bits.
        mode: u32,
        /// In bytes.
        size: u64,
        /// In seconds since 1970.
        modified: i64,
    },
    /// A folder. What was in it has items of its own.
    Folder {
        /// Where it was.
        path: SavedPath,
        /// Its permission bits.
        mode: u32,
    },
    /// A symlink itself, and not what it leads to.
    Symlink {
        /// Where it was.
        path: SavedPath,
        /// As the link spelled it.
        target: SavedPath,
    },
    /// Nothing was here, so restoring removes what is.
    Absent {
        /// Where nothing was.
        path: SavedPath,
    },
    /// A file's content in git's index.
    Staged {
        /// The top of the working tree.
        repo: SavedPath,
        /// The file.
        path: SavedPath,
        /// The hash of its content.
        object: String,
        /// As git spells it, such as `100644`.
        mode: String,
        /// Git's id for that content.
        blob: String,
    },
    /// A branch, or another ref.
    Ref {
        /// The top of the working tree.
        repo: SavedPath,
        /// In full, such as `refs/heads/main`.
        name: String,
        /// Where it pointed.
        commit: String,
        /// The hash of a pack of the commits that nothing else kept.
        object: String,
    },
    /// One entry of `git stash list`.
    Stash {
        /// The top of the working tree.
        repo: SavedPath,
        /// As that list shows it.
        message: String,
        /// The stash's own commit.
        commit: String,
        /// The hash of a pack that holds it.
        object: String,
    },
}

impl Item {
    /// Where it belongs. For a ref or a stash, that is the repository.
    pub fn path(&self) -> &Path {
        match self {
            Self::File { path, .. }
            | Self::Folder { path, .. }
            | Self::Symlink { path, .. }
            | Self::Absent { path }
            | Self::Staged { path, .. } => &path.0,
            Self::Ref { repo, .. } | Self::Stash { repo, .. } => &repo.0,
        }
    }

    fn object(&self) -> Option<&str> {
        match self {
            Self::File { object, .. }
            | Self::Staged { object, .. }
            | Self::Ref { object, .. }
            | Self::Stash { object, .. } => Some(object),
            _ => None,
        }
    }
}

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

    fn snapshot_ids(&self) -> Vec<String> {
        let names = fs::read_dir(self.snapshots_dir())
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        names
            .filter_map(|name| name.strip_suffix(".jsonl").map(str::to_owned))
            .collect()
    }

    /// Newest first. Snapshots that cannot be listed or read are left out.
    pub fn list(&self) -> Vec<Header> {
        let header = |id: &String| {
            serde_json::from_str::<Header>(&self.manifest_lines(id).ok()?.next()?.ok()?).ok()
        };
        let mut headers: Vec<Header> = self.snapshot_ids().iter().filter_map(header).collect();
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
