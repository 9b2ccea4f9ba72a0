//! What the latest look at the tree found. It is read on every look, so it is binary and decoded by folder.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufWriter, Write};

use platform::files;
use serde::{Deserialize, Serialize};

use super::state::State;
use super::{Checkpoints, VERSION};

/// Stands for a status that has to be looked into again.
pub const NO_STAMP: u64 = 0;

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub struct Folder<'a> {
    /// As it is stored. The root's is empty.
    #[serde(with = "serde_bytes")]
    pub path: &'a [u8],
    /// While the folder has this, it has the same names in it.
    pub stamp: u64,
    /// Whether it is a cache or cannot be read, so that its entries are not known.
    pub is_skipped: bool,
    /// Encoded, and sorted by name.
    #[serde(with = "serde_bytes")]
    pub entries: &'a [u8],
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Entry<'a> {
    #[serde(borrow, with = "serde_bytes")]
    pub name: std::borrow::Cow<'a, [u8]>,
    /// While a file or link has this, it has the same state.
    pub stamp: u64,
    pub state: State,
}

impl Entry<'_> {
    /// Whether it is a file whose content has not been saved.
    pub fn is_unsaved(&self) -> bool {
        matches!(&self.state, State::File(file) if file.id.is_none())
    }
}

impl<'a> Folder<'a> {
    /// `None` if they are damaged.
    pub fn entries(&self) -> Option<Vec<Entry<'a>>> {
        postcard::from_bytes(self.entries).ok()
    }
}

pub fn encode(entries: &[Entry]) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(entries).map_err(io::Error::other)
}

/// The folders of an index, by path.
#[derive(Default)]
pub struct Index<'a>(pub HashMap<&'a [u8], Folder<'a>>);

impl<'a> Index<'a> {
    /// One that is damaged is empty, and the next look starts afresh.
    pub fn parse(bytes: &'a [u8]) -> Self {
        match postcard::from_bytes::<(u32, Vec<Folder>)>(bytes) {
            Ok((VERSION, folders)) => Self(
                folders
                    .into_iter()
                    .map(|folder| (folder.path, folder))
                    .collect(),
            ),
            _ => Self::default(),
        }
    }
}

impl Checkpoints<'_> {
    /// Whether the tree has been looked at.
    pub(super) fn has_index(&self) -> bool {
        self.dir.join("index").exists()
    }

    /// Empty before the first look.
    pub(super) fn read_index(&self) -> io::Result<Vec<u8>> {
        match fs::read(self.dir.join("index")) {
            Err(error) if files::is_absent(&error) => Ok(Vec::new()),
            result => result,
        }
    }

    pub(super) fn write_index(&self, folders: &[Folder]) -> io::Result<()> {
        super::put(&self.dir.join("index"), |file| {
            let output = BufWriter::with_capacity(256 << 10, file);
            postcard::to_io(&(VERSION, folders), output)
                .map_err(io::Error::other)?
                .flush()
        })
    }
}
