//! Finds the work that has been put in a folder with the name of build output.
//!
//! The name only says where to look. Each file is judged by its kind, by whether git ignores the folder, by
//! whether a build has left anything there, and by whether the sources hold its original.

use std::cell::OnceCell;
use std::fs::FileType;
use std::path::{Path, PathBuf};

use platform::paths::{self, Unseen, Visit, name};

use crate::Machine;
use crate::file_kinds::{self, Kind, is_among, kind_of};
use crate::git::{FileState, Repo};
use crate::loss::{Listed, holds_work};
use crate::regenerable::{is_cache_folder, is_output_folder};

/// Ignored folders where any kind of file may be a tool's.
const SCRATCH: &str = "tmp temp .tmp cache logs log gen generated __generated__ vendor deps";
/// Folders that one tool fills by itself, with its own databases and settings.
const TOOL_OWNED: &str = ".terraform .serverless .yarn .vercel .netlify .nx .bundle .build";
const PACKAGE_FOLDERS: &str = "vendor deps";
/// What an installer leaves in or above a package that it has downloaded.
const INSTALL_MARKS: &str =
    "autoload.php modules.txt .cargo-checksum.json hex_metadata.config specifications";

/// A folder that is named and placed like output.
pub(crate) struct OutputFolder<'a> {
    machine: &'a Machine,
    root: &'a Path,
    listed: Listed,
    has_products: OnceCell<bool>,
}

impl<'a> OutputFolder<'a> {
    /// `listed` is what git says of the folder, or of one above it.
    pub(crate) fn new(machine: &'a Machine, root: &'a Path, listed: Listed) -> Self {
        // An ignored folder may lie in an untracked one.
        let is_ignored = |repo: &Repo| {
            repo.status().is_ok_and(|status| {
                status
                    .touching(root)
                    .any(|entry| entry == (root, FileState::Ignored))
            })
        };
        let repo = root.parent().and_then(|parent| machine.repo_at(parent));
        let listed = match repo {
            Some(repo) if is_ignored(&repo) => Listed::AsIgnored,
            _ => listed,
        };

        Self {
            machine,
            root,
            listed,
            has_products: OnceCell::new(),
        }
    }

    /// Adds what no build would bring back, at or below a path in the folder.
    pub(crate) fn collect(&self, path: &Path, kind: FileType, unsaved: &mut Vec<PathBuf>) {
        let mut above = path.ancestors().skip(1);
        let is_deep_in_cache = above.nth(1).is_some_and(|folder| {
            let mut inside = folder
                .ancestors()
                .take_while(|up| up.starts_with(self.root));
            inside.any(is_marked_as_cache)
        });
        if is_deep_in_cache || self.visit(path, kind, unsaved) != Visit::Continue || !kind.is_dir()
        {
            return;
        }

        match paths::walk(path, |entry, kind| self.visit(entry, kind, unsaved)) {
            Ok(()) => {}
            // The top was seen first, and a build that the project ignores may well be this large.
            Err(Unseen::TooMany(_)) if self.listed == Listed::AsIgnored && self.has_products() => {}
            Err(Unseen::TooMany(folder) | Unseen::Unreadable(folder)) => unsaved.push(folder),
        }
    }

    fn visit(&self, entry: &Path, kind: FileType, unsaved: &mut Vec<PathBuf>) -> Visit {
        if !kind.is_dir() {
            if kind.is_file() && self.is_work(entry) && holds_work(entry, self.listed) {
                unsaved.push(entry.to_path_buf());
            }
            return Visit::Continue;
        }

        // In a folder that marks itself as a cache, only the files at the top may be somebody's.
        let is_in_cache = entry != self.root && entry.parent().is_some_and(is_marked_as_cache);
        if is_in_cache || is_cache_folder(name(entry)) {
            return Visit::SkipFolder;
        }

        if entry.join(".git").is_dir()
            && let Some(repo) = self.machine.repo_at(entry)
        {
            self.machine.unsaved_in_clone(&repo, unsaved);
            return Visit::SkipFolder;
        }
        Visit::Continue
    }

    fn is_work(&self, file: &Path) -> bool {
        let beside = self.root.parent().unwrap_or(self.root);
        let relative = file.strip_prefix(beside).unwrap_or(file);
        let kind = kind_of(relative);
        if kind == Kind::Product || is_among(name(self.root), TOOL_OWNED) {
            return false;
        }

        let hides_database = kind == Kind::Other
            && file
                .extension()
                .is_none_or(|end| end == "dat" || end == "data")
            && file_kinds::may_be_sqlite(file);
        let is_in_doubt =
            if kind == Kind::Data || hides_database || self.machine.is_named_secret(file) {
                !self.is_installed(file)
            } else {
                !self.is_explained(file, relative, kind)
            };

        is_in_doubt && !(self.machine.originals_for(self.root)).has_copy_of(file, self.root)
    }

    /// Whether a file that is neither data nor a secret is likely to be the build's.
    fn is_explained(&self, file: &Path, relative: &Path, kind: Kind) -> bool {
        let is_ignored = self.listed == Listed::AsIgnored;
        if is_ignored && (kind == Kind::Other || is_among(name(self.root), SCRATCH)) {
            return true;
        }
        if file.parent().is_some_and(is_marked_as_cache) && kind == Kind::Other {
            return true;
        }

        // With this much evidence, even pictures and tables are taken for the build's.
        let is_declared = (is_ignored && is_output_folder(name(self.root)))
            || self.root.join("CMakeCache.txt").exists();
        let is_usual = is_declared || kind == Kind::Other || file_kinds::is_tool_asset(relative);
        if is_usual && self.has_products() {
            return true;
        }

        let originals = self.machine.originals_for(self.root);
        let is_made_from = |original: &&Path| match kind {
            // A copy from before the last edit.
            Kind::Code => original.file_name() == file.file_name(),
            Kind::Document => is_ignored && original.file_name() == file.file_name(),
            // Shrunk, converted or typeset.
            Kind::Media => {
                let source = kind_of(Path::new(name(original)));
                (is_ignored && source == Kind::Media) || source == Kind::Document
            }
            _ => false,
        };
        originals
            .namesakes(file, self.root)
            .iter()
            .any(is_made_from)
    }

    /// Whether the file came with a package, as the keys and databases of its tests do.
    fn is_installed(&self, file: &Path) -> bool {
        let is_marked = |folder: &Path| {
            let mut marks = INSTALL_MARKS.split(' ');
            marks.any(|mark| folder.join(mark).exists())
        };
        let folders = file.ancestors().skip(1);

        is_among(name(self.root), PACKAGE_FOLDERS)
            && file.parent() != Some(self.root)
            && folders
                .take_while(|folder| folder.starts_with(self.root))
                .any(is_marked)
    }

    /// Whether a build has left anything in the folder. What cannot be seen is no evidence.
    fn has_products(&self) -> bool {
        *self.has_products.get_or_init(|| {
            let mut is_found = false;
            _ = paths::walk(self.root, |entry, kind| {
                is_found = kind.is_file()
                    && (kind_of(Path::new(name(entry))) == Kind::Product
                        || (entry.extension().is_none() && file_kinds::is_compiled(entry)));
                if is_found {
                    Visit::Stop
                } else {
                    Visit::Continue
                }
            });
            is_found
        })
    }
}

pub(crate) fn is_marked_as_cache(folder: &Path) -> bool {
    crate::regenerable::CACHE_MARKERS
        .iter()
        .any(|marker| folder.join(marker).exists())
}
