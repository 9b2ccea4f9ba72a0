//! What the call has done to files so far, laid over the real disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::timeline::{Moment, Timeline};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// `replaced` is false if what the real disk holds is still part of it.
    File {
        content: String,
        replaced: bool,
    },
    Folder,
    Gone,
    /// `sole` once the original is gone, so that deleting this loses it.
    Copy {
        of: PathBuf,
        sole: bool,
    },
    Link(PathBuf),
}

impl Kind {
    /// A file that holds this and nothing else.
    pub fn file(content: &str) -> Self {
        Self::File {
            content: content.to_owned(),
            replaced: true,
        }
    }

    /// A file that holds this beside whatever the real disk has there.
    pub fn changed_file(content: &str) -> Self {
        Self::File {
            content: content.to_owned(),
            replaced: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    /// When it happened.
    pub moment: Moment,
}

/// What the call has done to a path, or to a folder that it is in.
#[derive(Clone, Copy)]
pub struct Covering<'a> {
    pub kind: &'a Kind,
    /// Whether that was done on every way that leads here.
    pub is_certain: bool,
    /// The part of the path below the entry.
    pub rest: &'a Path,
}

impl Covering<'_> {
    /// Whether the entry is for the path itself.
    pub fn is_exact(&self) -> bool {
        self.rest.as_os_str().is_empty()
    }
}

#[derive(Default)]
pub struct Disk {
    entries: BTreeMap<PathBuf, Entry>,
    /// Where each original was last copied to.
    copies: BTreeMap<PathBuf, PathBuf>,
    pub timeline: Timeline,
}

impl Disk {
    /// Whether the entry was made on every way that leads here.
    pub fn is_certain(&self, entry: &Entry) -> bool {
        self.timeline.is_certain(entry.moment)
    }

    pub fn put(&mut self, path: &Path, kind: Kind) {
        if let Kind::Copy { of, .. } = &kind {
            self.copies.insert(of.clone(), path.to_path_buf());
        }
        self.entries.insert(
            path.to_path_buf(),
            Entry {
                kind,
                moment: self.timeline.now(),
            },
        );
    }

    /// The entry at or nearest above a path. `None` if only the real disk says what is there.
    pub fn covering<'a>(&'a self, path: &'a Path) -> Option<Covering<'a>> {
        if self.entries.is_empty() {
            return None;
        }
        path.ancestors().find_map(|ancestor| {
            let entry = self.entries.get(ancestor)?;
            Some(Covering {
                kind: &entry.kind,
                is_certain: self.is_certain(entry),
                rest: path.strip_prefix(ancestor).ok()?,
            })
        })
    }

    /// The entries inside a folder, at any depth.
    pub fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
        let from_folder = self
            .entries
            .range(folder.to_path_buf()..)
            .skip_while(move |(path, _)| *path == folder);
        from_folder.take_while(move |(path, _)| path.starts_with(folder))
    }

    pub fn take_below(&mut self, folder: &Path) -> Vec<(PathBuf, Entry)> {
        let paths: Vec<PathBuf> = self.below(folder).map(|(path, _)| path.clone()).collect();
        paths
            .into_iter()
            .filter_map(|path| self.entries.remove_entry(&path))
            .collect()
    }

    /// The real paths inside a folder that have been copied somewhere.
    pub fn copied_from(&self, folder: &Path) -> Vec<PathBuf> {
        let originals = self
            .copies
            .range(folder.to_path_buf()..)
            .map(|(original, _)| original);
        originals
            .take_while(|original| original.starts_with(folder))
            .cloned()
            .collect()
    }

    /// If a copy of this real path certainly exists, makes it the only one and returns where it is.
    pub fn rely_on_copy(&mut self, original: &Path) -> Option<PathBuf> {
        let (source, copy) = original
            .ancestors()
            .find_map(|ancestor| self.copies.get_key_value(ancestor))?;
        let entry = self
            .entries
            .get(copy)
            .filter(|entry| self.is_certain(entry))?;
        if !matches!(&entry.kind, Kind::Copy { of, .. } if of == source) {
            return None;
        }
        let (source, copy) = (source.clone(), copy.clone());
        self.entries.get_mut(&copy)?.kind = Kind::Copy {
            of: source,
            sole: true,
        };
        Some(copy)
    }
}

/// `base` followed by `rest`, without the trailing slash that an empty `rest` would add.
pub fn extend(base: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() {
        base.to_path_buf()
    } else {
        base.join(rest)
    }
}
