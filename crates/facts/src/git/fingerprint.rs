//! One hash over the content of a working tree.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::paths::{self, Visit};
use crate::{Machine, regenerable, text};

/// Covers tracked and untracked files, but not ignored ones. Staging or committing leaves it unchanged.
pub fn fingerprint(machine: &Machine, root: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    for file in machine.source_files(root)? {
        let Ok(metadata) = fs::symlink_metadata(&file) else { continue };
        let content = if metadata.is_symlink() {
            blake3::hash(fs::read_link(&file)?.as_os_str().as_bytes())
        } else if metadata.is_file() {
            blake3::Hasher::new().update_reader(text::open(&file)?.0)?.finalize()
        } else if metadata.is_dir() {
            blake3::hash(fingerprint(machine, &file)?.as_bytes())
        } else {
            continue;
        };
        hasher.update(file.strip_prefix(root).unwrap_or(&file).as_os_str().as_bytes());
        hasher.update(&[0, u8::from(metadata.permissions().mode() & 0o100 != 0)]).update(content.as_bytes());
    }
    Ok(hasher.finalize().to_hex().to_string())
}

impl Machine {
    /// A project's own files, sorted: what git tracks or would track. A nested repository is one entry.
    pub fn source_files(&self, root: &Path) -> io::Result<Vec<PathBuf>> {
        let repo = self.repo_at(root).filter(|repo| repo.root == root);
        let listed = repo.and_then(|repo| repo.files(&["ls-files", "-z", "-c", "-o", "--exclude-standard"]));
        let mut files = match listed {
            Some(files) => files,
            None => files_without_git(root)?,
        };
        // Approving a prompt rewrites this file, which is no change to the project.
        files.retain(|file| !file.ends_with(".claude/settings.local.json"));
        files.sort();
        files.dedup();
        Ok(files)
    }
}

fn files_without_git(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let complete = paths::walk(root, |path, kind| {
        let name = paths::name(path);
        if name == ".git"
            || regenerable::is_cache_folder(name)
            || (kind.is_dir() && regenerable::is_output_folder(name, false))
        {
            return Visit::SkipFolder;
        }
        files.extend((!kind.is_dir()).then(|| path.to_path_buf()));
        Visit::Continue
    });
    let too_many =
        || io::Error::other(format!("{} holds more than {} files", root.display(), paths::WALK_LIMIT));
    complete.then_some(files).ok_or_else(too_many)
}
