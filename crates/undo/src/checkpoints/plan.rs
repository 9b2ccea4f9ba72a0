//! What has to be done to the disk to take changes back, while keeping what others have done since.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use project::git::output;

use super::contents::identify;
use super::git_folder::{self, Part};
use super::held::Blobs;
use super::record::Record;
use super::state::{Change, FileState, Id, State, as_file, is_same};
use super::{Author, Checkpoints};

/// Larger files are not merged.
const MOST_MERGED_BYTES: u64 = 4 << 20;

/// What becomes of a file that somebody has changed since.
#[derive(Clone, Copy, PartialEq)]
pub enum Newer {
    /// The two changes are merged, and if they clash the newer one stays.
    Kept,
    /// The old version was asked for, so it takes the newer one's place.
    Replaced,
}

/// How a path gets to its old state, or why it does not.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Plain,
    Merged,
    OverNewer,
    KeptAsNewer,
    NeverSaved,
}

pub struct Step {
    pub now: Option<State>,
    pub wanted: Option<State>,
    pub way: Way,
}

impl Step {
    /// Whether it changes the disk.
    pub fn acts(&self) -> bool {
        !is_same(&self.now, &self.wanted)
    }

    pub(super) fn keep(&mut self, way: Way) {
        (self.wanted, self.way) = (self.now.clone(), way);
    }
}

/// What an undo or a redo would do. Making one changes nothing in the project.
pub struct Plan<'a> {
    pub(super) checkpoints: &'a Checkpoints<'a>,
    /// The records that it takes back, oldest first.
    pub(super) records: Vec<Record>,
    pub(super) author: Author,
    /// By stored path.
    pub(super) steps: BTreeMap<PathBuf, Step>,
    /// The content that merges, and branches for dropped commits, have made.
    pub(super) merged: HashMap<Id, Vec<u8>>,
    /// Whether the changes told a server something.
    pub(super) has_pushed: bool,
    /// The worktrees and submodules that the changes made, and that stay.
    pub(super) kept_checkouts: Vec<PathBuf>,
    /// The worktrees that the changes removed, and whose files are not on record.
    pub(super) lost_worktrees: Vec<PathBuf>,
}

impl<'a> Plan<'a> {
    /// `changes` are oldest first.
    pub(super) fn new(
        checkpoints: &'a Checkpoints<'a>,
        records: &[&Record],
        changes: Vec<Change>,
        author: Author,
        newer: Newer,
    ) -> io::Result<Self> {
        let mut plan = Self {
            checkpoints,
            records: records.iter().copied().cloned().collect(),
            author,
            steps: BTreeMap::new(),
            merged: HashMap::new(),
            has_pushed: false,
            kept_checkouts: Vec::new(),
            lost_worktrees: Vec::new(),
        };

        let mut blobs = checkpoints.blobs();
        let by_path = joined(changes);
        for (path, changes) in &by_path {
            // Newer commits are never replaced.
            let newer = if git_folder::part_of(path).is_some() {
                Newer::Kept
            } else {
                newer
            };
            let step = plan.step(path, changes, newer, &mut blobs)?;
            plan.steps.insert(path.clone(), step);
        }

        plan.keep_only_copies(&by_path);
        plan.keep_databases_whole();
        plan.add_rest_of_repositories()?;
        plan.keep_checkouts_in_use();
        plan.keep_repositories_whole();
        plan.keep_checkouts_of_kept_repositories();
        plan.name_dropped_commits(&by_path, &mut blobs)?;
        Ok(plan)
    }

    /// Whether it would change nothing, and has nothing to say.
    pub fn is_empty(&self) -> bool {
        self.steps
            .values()
            .all(|step| !step.acts() && step.way == Way::Plain)
    }

    /// When the latest of its changes was recorded.
    pub fn time(&self) -> Timestamp {
        self.records
            .last()
            .map_or(Timestamp::MIN, |record| record.time)
    }

    /// The ids of the snapshots that were taken for, or restored by, what it takes back in full.
    pub fn snapshots(&self) -> Vec<String> {
        let is_partial = self.author.is_partial_undo();
        let ids = self.records.iter().flat_map(|record| match &record.author {
            Author::Call { snapshot, .. } => std::slice::from_ref(snapshot),
            Author::Undo { of, .. } => of,
            _ => &[],
        });
        ids.filter(|id| !id.is_empty() && !is_partial)
            .cloned()
            .collect()
    }

    fn step(
        &mut self,
        path: &Path,
        changes: &[Change],
        newer: Newer,
        blobs: &mut Blobs,
    ) -> io::Result<Step> {
        let now = self.state_now(path)?;
        let mut step = Step {
            wanted: now.clone(),
            now,
            way: Way::Plain,
        };
        for change in changes.iter().rev() {
            if is_same(&step.now, &changes[0].before) {
                break;
            } else if is_same(&step.wanted, &change.after)
                || self.stages_the_same(path, &step.wanted, &change.after, blobs)
            {
                step.wanted = change.before.clone();
            } else if newer == Newer::Replaced {
                (step.wanted, step.way) = (change.before.clone(), Way::OverNewer);
            } else if let Some(merged) = self.merge(path, &step, change, blobs) {
                (step.wanted, step.way) = (Some(State::File(merged)), Way::Merged);
            } else if !is_same(&step.wanted, &change.before) {
                step.keep(Way::KeptAsNewer);
                break;
            }
        }

        if step.acts() && as_file(&step.wanted).is_some_and(|file| file.id.is_none()) {
            step.keep(Way::NeverSaved);
        }
        Ok(step)
    }

    /// Content that is in a merge, on the disk or in the store.
    fn content(&self, path: &Path, file: &FileState, blobs: &mut Blobs) -> Option<Vec<u8>> {
        if let Some(merged) = self.merged.get(&file.id?) {
            return Some(merged.clone());
        }
        let on_disk = platform::text::head(&self.checkpoints.root.join(path), file.size).ok();
        let on_disk = on_disk.filter(|content| Some(Id::of(content)) == file.id);
        on_disk.or_else(|| self.checkpoints.contents().read(file, blobs).ok())
    }

    /// The file without this change, and with all that others have done to it since. `None` if they clash.
    fn merge(
        &mut self,
        path: &Path,
        step: &Step,
        change: &Change,
        blobs: &mut Blobs,
    ) -> Option<FileState> {
        let (current, after, before) = (
            as_file(&step.wanted)?,
            as_file(&change.after)?,
            as_file(&change.before)?,
        );
        if git_folder::part_of(path).is_some_and(|(_, part)| part != Part::Config) {
            return None;
        }

        let mode = if current.mode == after.mode {
            before.mode
        } else {
            current.mode
        };
        if current.has_same_content(after) {
            return Some(FileState { mode, ..*before });
        }
        if before.has_same_content(after) && before.mode != after.mode {
            return Some(FileState { mode, ..*current });
        }

        let mut text = |file: &FileState| {
            let content =
                (file.size <= MOST_MERGED_BYTES).then(|| self.content(path, file, blobs))?;
            content.filter(|content| !content.contains(&0))
        };
        let content = diffy::merge_bytes(&text(after)?, &text(current)?, &text(before)?).ok()?;
        Some(self.new_file(content, mode))
    }

    /// A file that the plan makes up, and whose content it therefore holds itself.
    pub(super) fn new_file(&mut self, content: Vec<u8>, mode: u32) -> FileState {
        let (id, size) = (Id::of(&content), content.len() as u64);
        self.merged.insert(id, content);
        FileState {
            id: Some(id),
            size,
            mode,
            modified: Timestamp::now().as_nanosecond() as i64,
        }
    }

    /// Git writes its index anew whenever it is asked for a status, with the same files staged.
    fn stages_the_same(
        &self,
        path: &Path,
        a: &Option<State>,
        b: &Option<State>,
        blobs: &mut Blobs,
    ) -> bool {
        let mut staged = |state: &Option<State>| {
            let mut index = tempfile::NamedTempFile::new().ok()?;
            index
                .write_all(&self.content(path, as_file(state)?, blobs)?)
                .ok()?;
            let mut git = self.checkpoints.held_repo().ok()?.command();
            output(
                git.env("GIT_INDEX_FILE", index.path())
                    .args(["ls-files", "--stage", "-z"]),
            )
            .ok()
        };
        matches!(git_folder::part_of(path), Some((_, Part::Index)))
            && staged(a).is_some_and(|a| Some(a) == staged(b))
    }

    /// A file that has never been saved stays, and so does one that may be such a file under a new name.
    fn keep_only_copies(&mut self, by_path: &BTreeMap<PathBuf, Vec<Change>>) {
        let states = by_path
            .values()
            .flatten()
            .flat_map(|change| [&change.before, &change.after]);
        let unsaved = states.filter_map(as_file).filter(|file| file.id.is_none());
        let unsaved: BTreeSet<(u64, i64)> =
            unsaved.map(|file| (file.size, file.modified)).collect();

        for step in self.steps.values_mut().filter(|step| step.acts()) {
            if as_file(&step.now).is_some_and(|file| unsaved.contains(&(file.size, file.modified)))
            {
                step.keep(Way::NeverSaved);
            }
        }
    }

    /// What is at a stored path, with a file's id.
    pub(super) fn state_now(&self, path: &Path) -> io::Result<Option<State>> {
        let mut now = self.checkpoints.state_at(path)?;
        if let Some(State::File(file)) = &mut now {
            file.id = identify(&self.checkpoints.root.join(path), file.size);
        }
        Ok(now)
    }
}

/// Each path's changes, oldest first. Those that follow on one another become one.
fn joined(changes: Vec<Change>) -> BTreeMap<PathBuf, Vec<Change>> {
    let mut by_path: BTreeMap<PathBuf, Vec<Change>> = BTreeMap::new();
    for change in changes {
        let earlier = by_path.entry(change.path.0.clone()).or_default();
        match earlier.last_mut() {
            Some(last) if is_same(&last.after, &change.before) => last.after = change.after,
            _ => earlier.push(change),
        }
    }
    by_path
}
