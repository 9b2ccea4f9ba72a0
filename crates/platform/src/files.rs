//! Opening, replacing and protecting files.
//!
//! A mode is Unix's permission bits. Windows keeps only whether the owner may write.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

pub use crate::system::{is_shared, may_have_other_names, mode_of, set_mode, symlink};
use crate::{paths, system};

/// The mode of a file that only its owner may read or write.
pub const PRIVATE: u32 = 0o600;

/// Whether the error says that nothing is at the path. Any other error means "could not look".
pub fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// Opens a regular file and gives its size. A pipe or device is an error, and never a wait.
pub fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let file = system::without_waiting(OpenOptions::new().read(true)).open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        Ok((file, metadata.len()))
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// Whether the owner may start the file as a program.
pub fn has_run_bit(metadata: &Metadata) -> bool {
    mode_of(metadata) & 0o100 != 0
}

/// Whether the file has its run bit. False also if it is missing or cannot be reached.
pub fn is_runnable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| has_run_bit(&metadata))
}

/// Options by which a missing file is made, and is private.
pub fn creating_private() -> OpenOptions {
    let mut options = OpenOptions::new();
    system::privately(options.create(true));
    options
}

/// Makes a folder, and any above it, that only the user can open.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    system::private_folders(DirBuilder::new().recursive(true)).create(path)
}

/// Opens a private file for appending, making it and its folder if need be.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    let open = || creating_private().append(true).open(path);
    open().or_else(|_| {
        create_private_dir(path.parent().unwrap_or(path))?;
        open()
    })
}

/// Replaces a file in one step, through any symlink. An existing file keeps its mode, and a new one gets
/// `mode`.
pub fn replace(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let path = paths::resolve(path);
    let folder = path.parent().unwrap_or(&path);
    if mode & 0o077 == 0 {
        create_private_dir(folder)?
    } else {
        fs::create_dir_all(folder)?
    }

    let mut file = tempfile::Builder::new()
        .prefix(".handhold-")
        .tempfile_in(folder)?;
    file.write_all(content)?;
    let kept_mode = fs::metadata(&path).map_or(mode, |old| mode_of(&old));
    set_mode(file.path(), kept_mode)?;
    file.as_file().sync_all()?;

    // A program cannot be started while it is still open for writing.
    file.into_temp_path().persist(&path)?;
    Ok(())
}
