//! Which files are a project's own, with or without git.

use std::io;
use std::path::{Path, PathBuf};

use platform::paths::{self, Visit};

use crate::{Machine, regenerable};

impl Machine {
    /// A project's own files, sorted: what git tracks or would track. A nested repository is one entry.
    pub fn source_files(&self, root: &Path) -> io::Result<Vec<PathBuf>> {
        let repo = self.repo_at(root).filter(|repo| repo.root == root);
        let mut files = match repo {
            Some(repo) => repo.files(&["ls-files", "-z", "-c", "-o", "--exclude-standard"])?,
            None => files_without_git(root)?,
        };

        files.retain(|file| !self.user.is_rewritten_by_agent(file));
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        Ok(files)
    }
}

fn files_without_git(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walked = paths::walk(root, |path, kind| {
        let name = paths::name(path);
        if name == ".git"
            || regenerable::is_cache_folder(name)
            || (kind.is_dir() && regenerable::is_output_folder(name))
        {
            return Visit::SkipFolder;
        }

        if !kind.is_dir() {
            files.push(path.to_path_buf());
        }
        Visit::Continue
    });
    walked.map_err(io::Error::other)?;
    Ok(files)
}
