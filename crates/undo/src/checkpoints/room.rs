//! The time and space that one look may use.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use store::config::Undo;

/// Why a file was not saved. Each reads as a clause.
#[derive(Debug, thiserror::Error)]
pub enum Unsaved {
    #[error("handhold saves no file of more than {} MB", .0 / 1_000_000)]
    TooBig(u64),
    #[error("there is no room left for saved copies")]
    NoRoom,
    #[error("saving takes too long; later calls will save more")]
    NoTime,
    #[error("saving failed: {0}")]
    Failed(#[from] io::Error),
}

pub struct Room {
    started: Instant,
    time: Duration,
    largest_file: u64,
    bytes: u64,
    used: AtomicU64,
}

impl Room {
    /// `free` is how many more bytes may be stored.
    pub fn new(limits: &Undo, free: u64) -> Self {
        Self {
            time: Duration::from_secs(limits.snapshot_seconds),
            largest_file: limits.snapshot_megabytes.saturating_mul(1_000_000),
            bytes: free,
            ..Self::unlimited()
        }
    }

    pub fn unlimited() -> Self {
        Self {
            started: Instant::now(),
            time: Duration::MAX,
            largest_file: u64::MAX,
            bytes: u64::MAX,
            used: AtomicU64::new(0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn check_time(&self) -> Result<(), Unsaved> {
        if self.elapsed() > self.time {
            Err(Unsaved::NoTime)
        } else {
            Ok(())
        }
    }

    /// Whether a file of this size may be started on. Most of it may turn out to be stored already.
    pub fn check_file(&self, size: u64) -> Result<(), Unsaved> {
        if size > self.largest_file {
            return Err(Unsaved::TooBig(self.largest_file));
        }
        self.check_time()
    }

    pub fn fits(&self, bytes: u64) -> bool {
        self.used().saturating_add(bytes) <= self.bytes
    }

    /// Sets space aside for a file in the store, which takes whole blocks of the disk.
    pub fn take(&self, bytes: u64) -> Result<(), Unsaved> {
        if !self.fits(on_disk(bytes)) {
            return Err(Unsaved::NoRoom);
        }
        self.used.fetch_add(on_disk(bytes), Ordering::Relaxed);
        Ok(())
    }

    pub fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }
}

pub fn on_disk(bytes: u64) -> u64 {
    bytes.next_multiple_of(4096)
}
