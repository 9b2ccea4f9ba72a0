//! What the file system says of a path, read as quickly as it allows.

use std::io;
use std::path::Path;

pub use crate::system::{Folder, free_bytes};

/// What is at a path. A link is never followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A directory.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, a socket or a device.
    Other,
}

/// Times are in nanoseconds since 1970.
#[derive(Clone, Copy)]
pub struct Status {
    /// What is there.
    pub kind: Kind,
    /// The permission bits.
    pub mode: u32,
    /// In bytes.
    pub size: u64,
    /// When the content last changed, which a program can set.
    pub modified: i64,
    /// When anything last changed, which on Unix no program can set.
    pub changed: i64,
    /// Differs when another file takes the place of this one.
    pub number: u64,
}

/// For many names in one folder, [`Folder`] is quicker.
pub fn of(path: &Path) -> io::Result<Status> {
    crate::system::status(path)
}
