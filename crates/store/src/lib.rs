//! Everything that handhold keeps in `~/.handhold`. Each format carries a version.

mod approvals;
pub mod codes;
pub mod config;
pub mod log;
mod marks;
mod receipts;

use std::path::PathBuf;

use project::Machine;

pub use marks::Mark;

/// One user's store. Many hooks may use it at once.
pub struct Store {
    /// It is made by the first write.
    pub dir: PathBuf,
}

impl Store {
    /// Opens nothing yet.
    pub fn of(machine: &Machine) -> Self {
        Self {
            dir: machine.guard_dir(),
        }
    }
}

/// A short name for any text, safe to use as a file name.
pub fn digest(text: impl AsRef<[u8]>) -> String {
    blake3::hash(text.as_ref()).to_hex()[..32].to_owned()
}
