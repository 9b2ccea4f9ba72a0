//! Takes a snapshot.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use platform::{files, parallel, paths};
use project::{Machine, regenerable};
use store::config::Undo;

use crate::{Header, Item, SavedPath, Snapshots, VERSION};

/// Something to be saved. Paths are resolved.
#[derive(Debug, PartialEq)]
pub enum Target {
    /// A file, or a folder with all that is in it except caches and build output.
    Tree(PathBuf),
    /// Exactly what is at this path now, or that nothing is.
    Entry(PathBuf),
    /// What git's index holds and no commit does.
    Staged {
        /// The top of the working tree.
        repo: PathBuf,
        /// Files, or folders of them.
        files: Vec<PathBuf>,
    },
    /// A ref, with the commits that only it may keep.
    Ref {
        /// The top of the working tree.
        repo: PathBuf,
        /// In full, such as `refs/heads/main`.
        name: String,
    },
    /// Work that was set aside.
    Stash {
        /// The top of the working tree.
        repo: PathBuf,
        /// As in `stash@{0}`. `None` is all of them.
        position: Option<usize>,
    },
}

/// What one snapshot is to hold.
pub struct Request<'a> {
    /// Names the project, and tells build output from work.
    pub machine: &'a Machine,
    /// The call that it is taken for. It is redacted before it is stored.
    pub before: &'a str,
    /// They may overlap.
    pub targets: &'a [Target],
    /// `None` saves everything, however long it takes.
    pub limits: Option<&'a Undo>,
}

/// Why a snapshot cannot be relied on. Each reads as a clause.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Holds the limit, in megabytes.
    #[error("it is more than the {0} MB that handhold saves at once")]
    TooBig(u64),
    /// Holds the limit, in seconds.
    #[error("saving it would take more than {0} seconds")]
    TooSlow(u64),
    /// Something could not be read or written.
    #[error("saving it failed: {0}")]
    Failed(#[from] io::Error),
}

/// The limits of one snapshot, and when its time started.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    started: Instant,
    megabytes: u64,
    seconds: u64,
}

impl Budget {
    fn starting_now(limits: Option<&Undo>) -> Self {
        Self {
            started: Instant::now(),
            megabytes: limits.map_or(u64::MAX, |limits| limits.snapshot_megabytes),
            seconds: limits.map_or(u64::MAX, |limits| limits.snapshot_seconds),
        }
    }

    /// Fails if this many bytes are too many, or the time is up.
    pub(crate) fn check(self, bytes: u64) -> Result<(), SaveError> {
        if bytes / 1_000_000 >= self.megabytes {
            Err(SaveError::TooBig(self.megabytes))
        } else if self.started.elapsed() > Duration::from_secs(self.seconds) {
            Err(SaveError::TooSlow(self.seconds))
        } else {
            Ok(())
        }
    }
}

/// What is on the disk, listed before anything is copied so that a loss that is too big fails early.
struct Listing<'a> {
    machine: &'a Machine,
    budget: Budget,
    items: Vec<Item>,
    seen: BTreeSet<OsString>,
    bytes: u64,
}

impl Listing<'_> {
    /// Adds one entry, without its content so far. Returns whether it is a folder.
    fn add(&mut self, path: &Path) -> Result<bool, SaveError> {
        if !self.seen.insert(path.as_os_str().to_owned()) {
            return Ok(false);
        }

        let saved = SavedPath(path.to_path_buf());
        let item = match fs::symlink_metadata(path) {
            Err(error) if files::is_absent(&error) => Item::Absent { path: saved },
            Err(error) => return Err(error.into()),
            Ok(found) if found.is_symlink() => Item::Symlink {
                path: saved,
                target: SavedPath(fs::read_link(path)?),
            },
            Ok(found) if found.is_dir() => Item::Folder {
                path: saved,
                mode: files::mode_of(&found),
            },
            Ok(found) if found.is_file() => {
                self.bytes += found.len();
                Item::File {
                    path: saved,
                    object: String::new(),
                    mode: files::mode_of(&found),
                    size: found.len(),
                    modified: Timestamp::try_from(found.modified()?)
                        .map_or(0, Timestamp::as_second),
                }
            }
            Ok(_) => return Ok(false),
        };

        let is_folder = matches!(item, Item::Folder { .. });
        self.items.push(item);
        self.budget.check(self.bytes)?;
        Ok(is_folder)
    }

    fn add_tree(&mut self, root: &Path) -> Result<(), SaveError> {
        if !paths::exists(root) {
            return Ok(());
        }

        let mut pending = vec![root.to_path_buf()];
        while let Some(path) = pending.pop() {
            if path != root && self.is_only_output(&path) {
                continue;
            }
            if self.add(&path)? {
                for entry in fs::read_dir(&path)? {
                    pending.push(entry?.path());
                }
            }
        }
        Ok(())
    }

    /// Whether this is a folder of build output or a cache, with nothing else put there.
    fn is_only_output(&self, path: &Path) -> bool {
        let name = paths::name(path);
        (regenerable::is_cache_folder(name) || regenerable::is_output_folder(name))
            && path.is_dir()
            && !path.iter().any(|part| part == ".git")
            && (self.machine.repo_at(path).is_some() || self.machine.is_output(path))
            && self.machine.unsaved(path).is_empty()
    }
}

impl Snapshots {
    /// Saves all the targets or fails: no snapshot holds only some. With limits, it also prunes.
    pub fn save(&self, request: &Request) -> Result<Header, SaveError> {
        let budget = Budget::starting_now(request.limits);
        let mut listing = Listing {
            machine: request.machine,
            budget,
            items: Vec::new(),
            seen: BTreeSet::new(),
            bytes: 0,
        };
        for target in request.targets {
            match target {
                Target::Tree(path) => listing.add_tree(path)?,
                Target::Entry(path) => drop(listing.add(path)?),
                Target::Staged { .. } | Target::Ref { .. } | Target::Stash { .. } => {}
            }
        }

        files::create_private_dir(&self.objects_dir())?;
        let _lock = self.store.lock("snapshots")?;
        let last_save = self.begin_saving()?;
        let Listing {
            mut items, bytes, ..
        } = listing;
        self.copy_contents(&mut items, budget)?;
        for target in request.targets {
            items.extend(self.save_git(request.machine, target, budget)?);
        }

        let packed: u64 = items
            .iter()
            .filter(|item| !matches!(item, Item::File { .. }))
            .filter_map(|item| Some(fs::metadata(self.object_path(item.object()?)).ok()?.len()))
            .sum();
        let header = Header {
            version: VERSION,
            id: format!("{:08x}", fastrand::u32(..)),
            time: Timestamp::now(),
            project: request.machine.project().display().to_string(),
            before: store::log::safe_text(request.before),
            items: items.len(),
            bytes: bytes + packed,
        };
        self.write_manifest(&header, &items)?;

        if let Some(limits) = request.limits {
            self.prune_locked(limits, last_save)?;
        }
        self.end_saving()?;
        Ok(header)
    }

    fn copy_contents(&self, items: &mut [Item], budget: Budget) -> Result<(), SaveError> {
        let store = |item: &Item| -> Result<String, SaveError> {
            let Item::File { path, size, .. } = item else {
                return Ok(String::new());
            };
            budget.check(0)?;
            Ok(self.store_file(&path.0, *size)?)
        };
        let threads = parallel::cores().min(items.len() / 64);
        let objects = parallel::map(items, threads, store);

        for (item, stored) in items.iter_mut().zip(objects) {
            if let Item::File { object, .. } = item {
                *object = stored?;
            }
        }
        Ok(())
    }

    fn write_manifest(&self, header: &Header, items: &[Item]) -> io::Result<()> {
        let mut lines = serde_json::to_vec(header)?;
        for item in items {
            lines.push(b'\n');
            serde_json::to_writer(&mut lines, item)?;
        }
        lines.push(b'\n');

        let mut file = tempfile::Builder::new()
            .prefix("part-")
            .tempfile_in(self.objects_dir())?;
        file.write_all(&lines)?;
        file.persist_noclobber(self.manifest_path(&header.id))?;
        Ok(())
    }
}
