//! What `.gitignore` files would say about a path, for contents that are not on disk yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gix_glob::pattern::Case;
use gix_ignore::Search;
use gix_ignore::search::Ignore;
use platform::paths;

/// The list that any folder of a working tree may have.
pub const IGNORE_FILE: &str = ".gitignore";

/// Gives the content of one `.gitignore`, or `None` if it has none that git could read.
type Read<'a> = Box<dyn Fn(&Path) -> Option<String> + 'a>;

/// The `.gitignore` files of one working tree. Each is read and parsed once, when it is first needed.
pub struct Lists<'a> {
    root: &'a Path,
    read: Read<'a>,
    by_folder: HashMap<PathBuf, Search>,
}

impl<'a> Lists<'a> {
    /// `read` gives the content of the list at a path. `None` counts as an empty one, as it does for git.
    pub fn new(root: &'a Path, read: impl Fn(&Path) -> Option<String> + 'a) -> Self {
        Self {
            root,
            read: Box::new(read),
            by_folder: HashMap::new(),
        }
    }

    /// Whether the lists exclude the file, or `None` if no line speaks of it.
    pub fn excludes(&mut self, file: &Path) -> Option<bool> {
        let mut folders = vec![self.root.to_path_buf()];
        let mut relative = String::new();
        let mut names = paths::below(file, self.root)?.iter().peekable();
        while let Some(name) = names.next() {
            relative += &name.to_string_lossy();
            let is_folder = names.peek().is_some();

            // The deepest list that speaks of it decides.
            let is_excluded = folders.iter().rev().find_map(|folder| {
                let line = self.list_in(folder).pattern_matching_relative_path(
                    relative.as_str().into(),
                    Some(is_folder),
                    Case::Sensitive,
                )?;
                Some(!line.pattern.is_negative())
            });
            // Nothing below an excluded folder can be included again.
            if !is_folder || is_excluded == Some(true) {
                return is_excluded;
            }

            folders.push(folders.last()?.join(name));
            relative.push('/');
        }
        None
    }

    fn list_in(&mut self, folder: &Path) -> &Search {
        self.by_folder
            .entry(folder.to_path_buf())
            .or_insert_with(|| {
                let mut search = Search::default();
                let list = folder.join(IGNORE_FILE);
                if let Some(content) = (self.read)(&list) {
                    // This only fails for a path that git could not spell, and then the list excludes nothing.
                    _ = search.add_patterns_buffer(
                        content.as_bytes(),
                        list,
                        Some(self.root),
                        Ignore::default(),
                    );
                }
                search
            })
    }
}
