//! What `.gitignore` files would say about a path, for contents that are not on disk yet.

use std::path::Path;

use gix_glob::pattern::Case;
use gix_ignore::Search;
use gix_ignore::search::Ignore;
use platform::paths;

/// The list that any folder of a working tree may have.
pub const IGNORE_FILE: &str = ".gitignore";

/// Whether the `.gitignore` files from `root` down to `file` exclude it, or `None` if no line speaks of it.
/// `read` gives the content of one of them.
pub fn is_listed(root: &Path, file: &Path, read: impl Fn(&Path) -> Option<String>) -> Option<bool> {
    let mut lists = Search::default();
    let mut folder = root.to_path_buf();
    let mut relative = String::new();
    let mut names = paths::below(file, root)?.iter().peekable();
    while let Some(name) = names.next() {
        let list = folder.join(IGNORE_FILE);
        if let Some(content) = read(&list) {
            lists
                .add_patterns_buffer(content.as_bytes(), list, Some(root), Ignore::default())
                .ok()?;
        }

        relative += &name.to_string_lossy();
        let is_folder = names.peek().is_some();
        let line = lists.pattern_matching_relative_path(
            relative.as_str().into(),
            Some(is_folder),
            Case::Sensitive,
        );
        let is_excluded = line.map(|line| !line.pattern.is_negative());
        // Nothing below an excluded folder can be included again.
        if !is_folder || is_excluded == Some(true) {
            return is_excluded;
        }
        folder.push(name);
        relative.push('/');
    }
    None
}
