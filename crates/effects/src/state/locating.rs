//! Which file an operand names, and what is there after the call's earlier steps.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use platform::paths;
use project::Machine;

use super::disk::{Kind, extend};
use super::{DISK_COST, Site, Tracer};
use crate::holes::{self, UNKNOWN};

impl Tracer<'_> {
    /// The path on whichever machine the command runs on.
    pub fn absolute(&self, text: &str) -> PathBuf {
        let text = holes::blanked(text);
        let path = paths::absolute(&self.cwd, &*text);

        // What is above a folder that may be anywhere may be anywhere too.
        let anywhere = format!("/{UNKNOWN}");
        let start = if text.starts_with('/') {
            text
        } else {
            self.cwd.to_string_lossy()
        };
        if start.starts_with(&anywhere) && !path.to_string_lossy().starts_with(&anywhere) {
            return paths::absolute(
                Path::new(&anywhere),
                path.strip_prefix("/").unwrap_or(&path),
            );
        }
        path
    }

    /// The path on this machine, if the operand names one. Links made earlier in the call are followed.
    pub fn locate(&self, text: &str) -> Option<PathBuf> {
        let path = match &self.site {
            Site::Here => self.absolute(text),
            Site::Remote(_) => return None,
            Site::Container { mounts, .. } => {
                let inside = self.absolute(text);
                mounts.iter().find_map(|(inner, outer)| {
                    Some(extend(outer, inside.strip_prefix(inner).ok()?))
                })?
            }
        };

        if let Some(covering) = self.disk.covering(&path)
            && let Kind::Link(target) = covering.kind
            && (!covering.is_exact() || text.ends_with('/'))
        {
            return Some(extend(target, covering.rest));
        }
        Some(path)
    }

    /// Where the content of a path really is, after this call's copies and links.
    pub(super) fn origin(&self, path: &Path) -> PathBuf {
        if let Some(covering) = self.disk.covering(path)
            && let Kind::Copy { of: original, .. } | Kind::Link(original) = covering.kind
        {
            return extend(original, covering.rest);
        }
        path.to_path_buf()
    }

    /// Whether the path is a folder, or `None` if nothing is known to be there.
    pub fn is_folder(&self, text: &str) -> Option<bool> {
        let path = self.locate(text)?;
        if let Some(covering) = self.disk.covering(&path) {
            match covering.kind {
                Kind::Gone => return None,
                Kind::Copy { .. } | Kind::Link(_) if !covering.is_certain => return None,
                Kind::Folder if covering.is_certain => return covering.is_exact().then_some(true),
                Kind::File { .. } if covering.is_certain && covering.is_exact() => {
                    return Some(false);
                }
                _ => {}
            }
        }

        let metadata = fs::metadata(self.origin(&path)).ok()?;
        Some(metadata.is_dir())
    }

    /// The names in a folder, sorted. One that cannot be read has none, as for the shell's wildcards.
    pub fn list(&mut self, text: &str) -> Vec<String> {
        let Some(folder) = self.locate(&format!("{text}/")) else {
            return Vec::new();
        };

        let mut names = BTreeSet::new();
        for entry in fs::read_dir(self.origin(&folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            names.insert(holes::blanked(&entry.file_name().to_string_lossy()).into_owned());
        }
        for (made, _) in self.disk.below(&folder) {
            let name = made.iter().nth(folder.iter().count());
            names.extend(name.map(|name| name.to_string_lossy().into_owned()));
        }

        names.retain(|name| !self.is_gone(&folder.join(name)));
        self.spend(DISK_COST * (1 + names.len()));
        names.into_iter().collect()
    }

    fn is_gone(&self, path: &Path) -> bool {
        self.disk
            .covering(path)
            .is_some_and(|covering| *covering.kind == Kind::Gone && covering.is_certain)
    }

    /// Whether this call has written the file.
    pub fn has_written(&self, path: &Path) -> bool {
        self.disk
            .covering(path)
            .is_some_and(|covering| matches!(covering.kind, Kind::File { .. }))
    }
}

/// The path with a leading `~` expanded, for tools and libraries that do that themselves.
pub fn with_home(machine: &Machine, path: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            format!("{}{rest}", machine.home.display())
        }
        _ => path.to_owned(),
    }
}
