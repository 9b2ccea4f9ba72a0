//! Where a file is put together before it takes its place.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use platform::files;

/// One name for each folder, so that the next run clears what a killed one left.
pub(crate) const NAME: &str = ".handhold-restoring";
const PART: &str = "part";

/// A folder that git ignores, so that a kill leaves no secret where `git add` would find it. It is removed
/// when dropped.
pub(crate) struct Scratch {
    /// The folder that it lies in.
    pub(crate) parent: PathBuf,
}

impl Scratch {
    /// Makes it in a folder that exists.
    pub(crate) fn create(parent: &Path) -> io::Result<Self> {
        let scratch = Self {
            parent: parent.to_path_buf(),
        };
        files::create_private_dir(&parent.join(NAME))?;
        fs::write(parent.join(NAME).join(".gitignore"), "*\n")?;
        Ok(scratch)
    }

    /// The path for the file that is being made.
    pub(crate) fn part(&self) -> PathBuf {
        self.parent.join(NAME).join(PART)
    }

    /// Removes the one in this folder, if there is one and it can.
    pub(crate) fn clear(parent: &Path) {
        let folder = parent.join(NAME);
        if !fs::symlink_metadata(&folder).is_ok_and(|found| found.is_dir()) {
            // Earlier versions left a file of this name.
            _ = fs::remove_file(&folder);
            return;
        }

        // The content goes before the list that hides it.
        if fs::remove_file(folder.join(PART))
            .map_or_else(|error| files::is_absent(&error), |()| true)
        {
            _ = fs::remove_file(folder.join(".gitignore"));
            _ = fs::remove_dir(&folder);
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        Self::clear(&self.parent);
    }
}
