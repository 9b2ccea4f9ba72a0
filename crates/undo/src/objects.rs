//! File content, stored once under its hash.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use platform::files;

use crate::Snapshots;

/// Below this size, reading and writing is faster than asking for a reflink.
const SMALL_BYTES: u64 = 256 << 10;

pub(crate) fn hash_of(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new()
        .update_reader(files::open_regular(path)?.0)?
        .finalize()
        .to_hex()
        .to_string())
}

impl Snapshots {
    pub(crate) fn objects_dir(&self) -> PathBuf {
        self.snapshots_dir().join("objects")
    }

    pub(crate) fn object_path(&self, hash: &str) -> PathBuf {
        self.objects_dir().join(hash)
    }

    pub(crate) fn scratch_path(&self) -> PathBuf {
        self.objects_dir()
            .join(format!("part-{:x}", fastrand::u128(..)))
    }

    /// Needs the snapshot lock. An object that is damaged, or that a kill cut short, is written again.
    pub(crate) fn store_bytes(&self, content: &[u8]) -> io::Result<String> {
        let hash = blake3::hash(content).to_hex().to_string();
        let path = self.object_path(&hash);
        let mut file = files::creating_private()
            .read(true)
            .write(true)
            .truncate(false)
            .open(path)?;

        let mut stored = Vec::new();
        file.read_to_end(&mut stored)?;
        if stored != content {
            // Another thread may be storing the same content, so the file is never emptied.
            file.rewind()?;
            file.write_all(content)?;
            file.set_len(content.len() as u64)?;
        }
        Ok(hash)
    }

    /// Gives the hash of the copy. `size` only picks the faster way to make it.
    pub(crate) fn store_file(&self, path: &Path, size: u64) -> io::Result<String> {
        if size <= SMALL_BYTES {
            let mut content = Vec::with_capacity(size as usize + 1);
            File::open(path)?.take(u64::MAX).read_to_end(&mut content)?;
            return self.store_bytes(&content);
        }

        // The copy is hashed, since the original may change meanwhile.
        let copy = self.scratch_path();
        // Half a copy would take the room that other files need.
        reflink_copy::reflink_or_copy(path, &copy).inspect_err(|_| drop(fs::remove_file(&copy)))?;
        self.adopt(&copy)
    }

    /// Moves a file from [`Self::scratch_path`] to its place, and gives its hash.
    pub(crate) fn adopt(&self, scratch: &Path) -> io::Result<String> {
        files::set_mode(scratch, files::PRIVATE)?;
        let hash = hash_of(scratch)?;
        fs::rename(scratch, self.object_path(&hash))?;
        Ok(hash)
    }

    /// The object's path, once its content has been checked.
    pub(crate) fn verified_object(&self, hash: &str) -> io::Result<PathBuf> {
        let path = self.object_path(hash);
        if hash_of(&path).is_ok_and(|actual| actual == hash) {
            Ok(path)
        } else {
            Err(io::Error::other("its saved copy is damaged"))
        }
    }
}
