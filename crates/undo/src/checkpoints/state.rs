//! What is at a path, and how that changed. These names and their order are a stored format.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha1::{Digest, Sha1};

use crate::SavedPath;

/// Names content as git does, so that git can be asked whether it holds the same.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Id(pub [u8; 20]);

impl Id {
    /// Takes the content of a file of this size, piece by piece.
    pub fn hasher(size: u64) -> Sha1 {
        Sha1::new_with_prefix(format!("blob {size}\0"))
    }

    pub fn from_hasher(hasher: Sha1) -> Self {
        Self(hasher.finalize().into())
    }

    pub fn of(content: &[u8]) -> Self {
        Self::from_hasher(Self::hasher(content.len() as u64).chain_update(content))
    }

    /// `None` unless it is forty hex digits.
    pub fn parse(hex: &[u8]) -> Option<Self> {
        const_hex::decode_to_array(hex).ok().map(Self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(const_hex::Buffer::<20>::new().format(&self.0))
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(Self);
        }
        Self::parse(String::deserialize(deserializer)?.as_bytes())
            .ok_or_else(|| de::Error::custom("not an id"))
    }
}

/// Pipes, sockets and devices have none.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    File(FileState),
    Folder {
        mode: u32,
    },
    Link {
        target: Vec<u8>,
    },
    /// One of git's files that never change, and that a hard link keeps.
    GitObject,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct FileState {
    /// `None` if the content could not be saved.
    pub id: Option<Id>,
    pub size: u64,
    pub mode: u32,
    /// In nanoseconds since 1970.
    pub modified: i64,
}

impl FileState {
    /// Where an id is missing, size and time have to tell.
    pub fn has_same_content(&self, other: &Self) -> bool {
        match (self.id, other.id) {
            (Some(own), Some(others)) => own == others,
            _ => (self.size, self.modified) == (other.size, other.modified),
        }
    }
}

/// Whether two states differ in nothing but time. `None` is that nothing is there.
pub fn is_same(a: &Option<State>, b: &Option<State>) -> bool {
    match (as_file(a), as_file(b)) {
        (Some(a), Some(b)) => a.mode == b.mode && a.has_same_content(b),
        _ => a == b,
    }
}

pub fn as_file(state: &Option<State>) -> Option<&FileState> {
    match state {
        Some(State::File(file)) => Some(file),
        _ => None,
    }
}

pub fn is_folder(state: &Option<State>) -> bool {
    matches!(state, Some(State::Folder { .. }))
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Change {
    /// Relative to the project's root, or absolute for what is outside it.
    pub path: SavedPath,
    pub before: Option<State>,
    pub after: Option<State>,
    /// Whether it took away work that was saved nowhere else, with no question.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_loss: bool,
}

impl Change {
    pub fn new(path: PathBuf, before: Option<State>, after: Option<State>) -> Self {
        Self {
            path: SavedPath(path),
            before,
            after,
            is_loss: false,
        }
    }

    /// Whether it is about a folder alone, which a person hardly counts as a change.
    pub fn is_of_folder(&self) -> bool {
        [&self.before, &self.after]
            .iter()
            .all(|state| state.is_none() || is_folder(state))
    }
}
