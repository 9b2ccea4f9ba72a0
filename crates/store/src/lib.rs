//! Everything that handhold keeps in `~/.handhold`. Each format carries a version.

pub mod codes;
pub mod config;
pub mod log;
mod marks;
pub mod receipts;
pub mod snapshots;

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use facts::{Machine, paths};
pub use marks::Mark;

pub struct Store {
    pub dir: PathBuf,
}

impl Store {
    pub fn of(machine: &Machine) -> Self {
        Self { dir: machine.guard_dir() }
    }
}

/// Makes a folder, and any above it, that only the user can open.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a private file for appending, making its folder if need be.
fn open_to_append(path: &Path) -> io::Result<File> {
    let open = || OpenOptions::new().append(true).create(true).mode(0o600).open(path);
    open().or_else(|_| create_private_dir(path.parent().unwrap_or(path)).and_then(|()| open()))
}

/// Replaces a file in one step, through any symlink. An existing file keeps its mode, and a new one gets `mode`.
pub fn replace_file(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let path = paths::resolve(path);
    let folder = path.parent().unwrap_or(&path);
    if mode & 0o077 == 0 {
        create_private_dir(folder)?
    } else {
        fs::create_dir_all(folder)?
    }
    let mut file = tempfile::Builder::new().prefix(".handhold-").tempfile_in(folder)?;
    file.write_all(content)?;
    file.as_file()
        .set_permissions(fs::metadata(&path).map_or(Permissions::from_mode(mode), |old| old.permissions()))?;
    file.as_file().sync_all()?;
    // A program cannot be started while it is still open for writing.
    file.into_temp_path().persist(&path)?;
    Ok(())
}

/// A short name for any text, safe to use as a file name.
pub fn digest(text: impl AsRef<[u8]>) -> String {
    blake3::hash(text.as_ref()).to_hex()[..32].to_owned()
}
