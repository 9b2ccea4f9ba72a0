//! The content of files, compressed and stored once.
//!
//! A small file is one object. A larger one is a list of chunks, so that a change to a part of a database
//! costs only that part.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use platform::files;
use platform::status::{self, Kind};
use sha1::Digest;

use super::Checkpoints;
use super::held::Blobs;
use super::room::{Room, Unsaved};
use super::state::{FileState, Id, State};

const CHUNK_BYTES: u64 = 64 << 10;
/// How often a file is read that changes while it is being read.
const MOST_TRIES: usize = 3;

/// The objects of one project. Unlike [`Checkpoints`], threads can share it.
pub struct Contents {
    dir: PathBuf,
}

impl Checkpoints<'_> {
    pub(super) fn contents(&self) -> Contents {
        Contents {
            dir: self.dir.join("objects"),
        }
    }
}

impl Contents {
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    fn path(&self, id: Id) -> PathBuf {
        self.dir.join(id.to_string())
    }

    pub fn has(&self, id: Id) -> bool {
        self.path(id).exists()
    }

    /// Stores a regular file, and gives its state as it was read.
    pub fn save(&self, path: &Path, room: &Room) -> Result<FileState, Unsaved> {
        for _ in 1..MOST_TRIES {
            let state = self.save_once(path, room)?;
            let now = status::of(path)?;
            if state.id.is_some() && (now.size, now.modified) == (state.size, state.modified) {
                return Ok(state);
            }
        }

        let state = self.save_once(path, room)?;
        state
            .id
            .map(|_| state)
            .ok_or_else(|| io::Error::other("it keeps changing").into())
    }

    /// The id is `None` if the file has shrunk meanwhile.
    fn save_once(&self, path: &Path, room: &Room) -> Result<FileState, Unsaved> {
        let mut state = file_state(&status::of(path)?);
        room.check_file(state.size)?;

        let mut chunks = Vec::new();
        let mut last = Vec::new();
        state.id = read_chunks(path, state.size, |chunk| {
            if state.size <= CHUNK_BYTES {
                last = chunk.to_vec();
                return Ok(());
            }
            let mut id = Id([0; 20]);
            blake3::Hasher::new()
                .update(chunk)
                .finalize_xof()
                .fill(&mut id.0);
            chunks.extend(id.0);
            room.check_time()?;
            self.put(id, chunk, room)
        })?;

        if let Some(id) = state.id {
            self.put(id, if chunks.is_empty() { &last } else { &chunks }, room)?;
        }
        Ok(state)
    }

    fn put(&self, id: Id, content: &[u8], room: &Room) -> Result<(), Unsaved> {
        if self.has(id) {
            return Ok(());
        }
        let compressed = lz4_flex::block::compress_prepend_size(content);
        room.take(compressed.len() as u64)?;

        Ok(super::put(&self.path(id), |file| {
            file.write_all(&compressed)
        })?)
    }

    fn get(&self, id: Id) -> io::Result<Vec<u8>> {
        lz4_flex::block::decompress_size_prepended(&fs::read(self.path(id))?).map_err(|_| damaged())
    }

    /// The objects that hold a file's content, in order. Fails if its list of chunks cannot be read.
    pub fn pieces(&self, id: Id, size: u64) -> io::Result<Vec<Id>> {
        if size <= CHUNK_BYTES {
            return Ok(vec![id]);
        }
        Ok(self
            .get(id)?
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(Id)
            .collect())
    }

    /// Writes out a file's content, from here or from git's objects. Fails unless it is what was saved.
    pub fn write_to(
        &self,
        file: &FileState,
        blobs: &mut Blobs,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let id = file
            .id
            .ok_or_else(|| io::Error::other("no copy of it could be saved"))?;
        let mut hasher = Id::hasher(file.size);
        let mut take = |piece: &[u8]| {
            hasher.update(piece);
            output.write_all(piece)
        };

        if self.has(id) {
            for piece in self.pieces(id, file.size)? {
                take(&self.get(piece)?)?;
            }
        } else {
            blobs.read(id, take)?;
        }
        if Id::from_hasher(hasher) == id {
            Ok(())
        } else {
            Err(damaged())
        }
    }

    /// Like [`Self::write_to`], into memory.
    pub fn read(&self, file: &FileState, blobs: &mut Blobs) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.write_to(file, blobs, &mut content)?;
        Ok(content)
    }
}

fn damaged() -> io::Error {
    io::Error::other("its saved copy is damaged")
}

/// The id of a file's first `size` bytes, or `None` if it has fewer.
fn read_chunks<E: From<io::Error>>(
    path: &Path,
    size: u64,
    mut take: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<Option<Id>, E> {
    let file: File = files::open_regular(path)?.0;
    let mut hasher = Id::hasher(size);
    let mut chunk = Vec::with_capacity(size.min(CHUNK_BYTES) as usize);
    for start in (0..size).step_by(CHUNK_BYTES as usize) {
        let length = CHUNK_BYTES.min(size - start);
        chunk.clear();
        if (&file).take(length).read_to_end(&mut chunk)? as u64 != length {
            return Ok(None);
        }
        hasher.update(&chunk);
        take(&chunk)?;
    }
    Ok(Some(Id::from_hasher(hasher)))
}

/// The id of the file's content, which is not stored. `None` if it cannot be read.
pub fn identify(path: &Path, size: u64) -> Option<Id> {
    read_chunks::<io::Error>(path, size, |_| Ok(())).ok()?
}

fn file_state(status: &status::Status) -> FileState {
    FileState {
        id: None,
        size: status.size,
        mode: status.mode,
        modified: status.modified,
    }
}

/// What a status says, which for a file is all but its id. `path` is only needed for a link.
pub fn state_of(
    status: &status::Status,
    path: impl FnOnce() -> PathBuf,
) -> io::Result<Option<State>> {
    Ok(match status.kind {
        Kind::File => Some(State::File(file_state(status))),
        Kind::Folder => Some(State::Folder { mode: status.mode }),
        Kind::Link => Some(State::Link {
            target: fs::read_link(path())?.into_os_string().into_encoded_bytes(),
        }),
        Kind::Other => None,
    })
}
