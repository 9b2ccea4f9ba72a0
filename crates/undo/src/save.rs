//! Takes a snapshot.

pub(crate) mod companions;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use platform::{files, parallel, paths};
use project::{Machine, regenerable};
use store::config::Undo;

use self::companions::{database_files, database_of, worktree_record};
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

/// A snapshot that may hold only some of what was asked for.
pub struct Saved {
    /// Names the snapshot.
    pub header: Header,
    /// The files, folders and repositories that it lacks, each with the reason.
    pub left_out: Vec<(PathBuf, SaveError)>,
}

/// What to do about a target that cannot be saved.
#[derive(Clone, Copy, PartialEq)]
enum Gaps {
    Fail,
    LeaveOut,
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

/// What is on the disk, listed before anything is copied so that what is too big is never read.
struct Listing<'a> {
    machine: &'a Machine,
    budget: Budget,
    items: Vec<Item>,
    seen: BTreeSet<OsString>,
    left_out: Vec<(PathBuf, SaveError)>,
}

impl Listing<'_> {
    /// Adds one entry, without its content so far. Returns whether it is a folder that is new to the list.
    fn add(&mut self, path: &Path) -> bool {
        self.try_add(path).unwrap_or_else(|error| {
            self.left_out.push((path.to_path_buf(), error.into()));
            false
        })
    }

    fn try_add(&mut self, path: &Path) -> io::Result<bool> {
        if !self.seen.insert(path.as_os_str().to_owned()) {
            return Ok(false);
        }

        let saved = SavedPath(path.to_path_buf());
        let item = match fs::symlink_metadata(path) {
            Err(error) if files::is_absent(&error) => Item::Absent { path: saved },
            Err(error) => return Err(error),
            Ok(found) if found.is_symlink() => Item::Symlink {
                path: saved,
                target: SavedPath(fs::read_link(path)?),
            },
            Ok(found) if found.is_dir() => Item::Folder {
                path: saved,
                mode: files::mode_of(&found),
            },
            Ok(found) if found.is_file() => Item::File {
                path: saved,
                object: String::new(),
                mode: files::mode_of(&found),
                size: found.len(),
                modified: Timestamp::try_from(found.modified()?).map_or(0, Timestamp::as_second),
            },
            Ok(_) => return Ok(false),
        };

        let is_folder = matches!(item, Item::Folder { .. });
        self.items.push(item);
        Ok(is_folder)
    }

    /// Fails only when the time is up.
    fn add_tree(&mut self, root: &Path) -> Result<(), SaveError> {
        if !paths::exists(root) {
            return Ok(());
        }

        for file in database_files(root) {
            self.add(&file);
        }

        let mut pending = vec![root.to_path_buf()];
        while let Some(path) = pending.pop() {
            self.budget.check(0)?;
            if path != root && self.is_only_output(&path) {
                continue;
            }

            pending.extend(worktree_record(&path, &path).filter(|record| record.is_dir()));
            if self.add(&path) {
                let listed = fs::read_dir(&path).and_then(|mut entries| {
                    entries.try_for_each(|entry| entry.map(|entry| pending.push(entry.path())))
                });
                if let Err(error) = listed {
                    self.left_out.push((path, error.into()));
                }
            }
        }
        Ok(())
    }

    /// Leaves out the largest files until the rest fit. A database counts as one with its journals.
    fn fit_to_budget(&mut self) {
        let mut sizes = BTreeMap::<&Path, u64>::new();
        for item in &self.items {
            if let Item::File { path, size, .. } = item {
                *sizes.entry(database_of(&path.0)).or_default() += size;
            }
        }
        let mut sizes = Vec::from_iter(sizes);
        sizes.sort_by_key(|(_, size)| *size);

        let mut bytes = 0;
        for (path, size) in sizes {
            bytes += size;
            if let Err(error) = self.budget.check(bytes) {
                self.left_out.push((path.to_path_buf(), error));
            }
        }
        self.drop_left_out();
    }

    /// Drops the files that were left out, and their journals or databases: half of one would come back damaged.
    fn drop_left_out(&mut self) {
        let missing = self.left_out.iter().map(|(path, _)| database_of(path));
        let missing: BTreeSet<&Path> = missing.collect();
        self.items.retain(|item| {
            !matches!(item, Item::File { path, .. } if missing.contains(database_of(&path.0)))
        });
    }

    /// Fails with the first reason, if there are gaps and they are not allowed or nothing else is left.
    fn check_gaps(&mut self, gaps: Gaps) -> Result<(), SaveError> {
        let is_empty = |item: &Item| matches!(item, Item::Folder { .. } | Item::Absent { .. });
        if !self.left_out.is_empty() && (gaps == Gaps::Fail || self.items.iter().all(is_empty)) {
            return Err(self.left_out.swap_remove(0).1);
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
        Ok(self.save_with(request, Gaps::Fail)?.header)
    }

    /// Like [`Self::save`], but leaves out what is too big or cannot be read. Fails if that is everything.
    pub fn save_what_fits(&self, request: &Request) -> Result<Saved, SaveError> {
        self.save_with(request, Gaps::LeaveOut)
    }

    fn save_with(&self, request: &Request, gaps: Gaps) -> Result<Saved, SaveError> {
        let budget = Budget::starting_now(request.limits);
        let mut listing = Listing {
            machine: request.machine,
            budget,
            items: Vec::new(),
            seen: BTreeSet::new(),
            left_out: Vec::new(),
        };
        for target in request.targets {
            match target {
                Target::Tree(path) => listing.add_tree(path)?,
                Target::Entry(path) => _ = listing.add(path),
                Target::Staged { .. } | Target::Ref { .. } | Target::Stash { .. } => {}
            }
        }
        listing.fit_to_budget();

        files::create_private_dir(&self.objects_dir())?;
        let _lock = self.store.lock("snapshots")?;
        let last_save = self.begin_saving()?;
        self.copy_from_git(request, &mut listing);
        self.copy_contents(&mut listing);
        listing.check_gaps(gaps)?;

        let Listing {
            items, left_out, ..
        } = listing;
        let size = |item: &Item| match item {
            Item::File { size, .. } => Some(*size),
            _ => Some(fs::metadata(self.object_path(item.object()?)).ok()?.len()),
        };
        let header = Header {
            version: VERSION,
            id: format!("{:08x}", fastrand::u32(..)),
            time: Timestamp::now(),
            project: request.machine.project().display().to_string(),
            before: store::log::safe_text(request.before),
            items: items.len(),
            bytes: items.iter().filter_map(size).sum(),
        };
        self.write_manifest(&header, &items)?;

        if let Some(limits) = request.limits {
            self.prune_locked(limits, last_save)?;
        }
        self.end_saving()?;
        Ok(Saved { header, left_out })
    }

    fn copy_from_git(&self, request: &Request, listing: &mut Listing) {
        for target in request.targets {
            let (Target::Staged { repo, .. }
            | Target::Ref { repo, .. }
            | Target::Stash { repo, .. }) = target
            else {
                continue;
            };
            match self.save_git(request.machine, target, listing.budget) {
                Ok(items) => listing.items.extend(items),
                Err(error) => listing.left_out.push((repo.join(".git"), error)),
            }
        }
    }

    fn copy_contents(&self, listing: &mut Listing) {
        let (items, budget) = (&mut listing.items, listing.budget);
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
            if let Item::File { path, object, .. } = item {
                match stored {
                    Ok(hash) => *object = hash,
                    Err(error) => listing.left_out.push((path.0.clone(), error)),
                }
            }
        }
        listing.drop_left_out();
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
