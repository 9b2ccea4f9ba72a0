//! What the files in a `.git` folder are, going by their paths.

use std::path::{Path, PathBuf};

use platform::paths::name;

/// What a file is to git.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A loose object or a pack, or a folder of them.
    Objects,
    /// What is staged.
    Index,
    /// `HEAD`, a branch, a tag or the stash.
    Ref,
    /// What a server was last known to hold.
    Remote,
    Config,
    /// Logs, hooks and notes of work in progress.
    Other,
}

/// The `.git` folder that holds a path or is that path, and the path's part in it.
pub fn part_of(path: &Path) -> Option<(PathBuf, Part)> {
    let folder = path.ancestors().find(|above| name(above) == ".git")?;
    let inside = path.strip_prefix(folder).ok()?;
    let is_in = |wanted: &str| inside.iter().any(|part| part == wanted);

    let part = match name(inside) {
        _ if is_in("refs") && is_in("remotes") => Part::Remote,
        _ if is_in("logs") && !inside.starts_with("refs") => Part::Other,
        _ if is_in("refs") => Part::Ref,
        _ if is_in("objects") => Part::Objects,
        "HEAD" | "packed-refs" => Part::Ref,
        _ if is_in("reftable") => Part::Ref,
        "index" => Part::Index,
        "config" => Part::Config,
        _ => Part::Other,
    };
    Some((folder.to_path_buf(), part))
}

/// Whether the folder holds loose objects or packs.
pub fn holds_objects(folder: &Path) -> bool {
    let is_shard = name(folder).len() == 2 || name(folder) == "pack";
    is_shard
        && folder
            .parent()
            .is_some_and(|above| name(above) == "objects")
        && matches!(part_of(folder), Some((_, Part::Objects)))
}

/// Whether a file in such a folder is named after its content.
pub fn is_object(name: &[u8]) -> bool {
    name.starts_with(b"pack-") || (name.len() >= 38 && name.iter().all(u8::is_ascii_hexdigit))
}

/// Whether git only has a file of this name while it works.
pub fn is_passing(name: &[u8]) -> bool {
    name.ends_with(b".lock") || name.starts_with(b"tmp_") || name.starts_with(b".tmp-")
}
