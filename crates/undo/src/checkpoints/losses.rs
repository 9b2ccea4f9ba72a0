//! Finds the changes that took work away with no question.

use std::collections::HashSet;
use std::path::Path;

use project::regenerable;

use super::calls::OpenCall;
use super::commits::{Dropped, Fate};
use super::databases::database_of;
use super::held::{self, Blobs};
use super::state::{Change, FileState, Id, as_file, is_folder};
use super::{Author, Checkpoints, git_folder};

/// Larger files are only compared by size.
const MOST_COMPARED_BYTES: u64 = 4 << 20;
/// A text with fewer different words than this is changed by almost any edit.
const FEWEST_WORDS: usize = 12;

impl Checkpoints<'_> {
    /// If git cannot say what it holds, a deletion counts as a loss. A file with no copy is none, since nothing
    /// could bring it back.
    pub(super) fn mark_losses(&self, call: &OpenCall, changes: &mut [Change]) {
        let Author::Call { summary, .. } = &call.author else {
            return;
        };
        // The rules have judged what git itself is told to do.
        let names_git = summary
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| word == "git" || word == "gh");
        let is_lost = |dropped: &Dropped| {
            dropped.fate == Fate::Erased || (dropped.fate == Fate::Deleted && !names_git)
        };
        let still_there: HashSet<Id> = changes
            .iter()
            .filter_map(|change| as_file(&change.after)?.id)
            .collect();

        let mut blobs = self.blobs();
        let mut suspects: Vec<(&mut Change, FileState)> = Vec::new();
        for change in changes
            .iter_mut()
            .filter(|change| !call.has_judged(&change.path.0))
        {
            let path = &change.path.0;
            if let Some((git, _)) = git_folder::part_of(path) {
                let is_gone = git == *path && is_folder(&change.before) && change.after.is_none();
                change.is_loss = is_gone || self.dropped_by(change, &mut blobs).iter().any(is_lost);
            } else if let Some(before) = as_file(&change.before).copied()
                && before.size > 0
                && before.id.is_some_and(|id| !still_there.contains(&id))
                && !is_passing(path)
                && as_file(&change.after)
                    .is_none_or(|after| self.is_replaced(&before, after, &mut blobs))
            {
                suspects.push((change, before));
            }
        }
        if suspects.is_empty() {
            return;
        }

        let repo = self.machine.at(&self.root).repo_at(&self.root);
        let in_git = repo.and_then(|repo| {
            held::sizes(&repo, suspects.iter().filter_map(|(_, before)| before.id)).ok()
        });
        let own_work = self.own_work(&call.author);
        for (at, (change, before)) in suspects.into_iter().enumerate() {
            let is_in_git = in_git
                .as_ref()
                .is_some_and(|sizes| sizes.get(at).is_some_and(Option::is_some));
            change.is_loss = !is_in_git && !before.id.is_some_and(|id| own_work.contains(&id));
        }
    }

    /// Whether hardly anything of the old content is left. Where either version cannot be read, size alone tells.
    fn is_replaced(&self, before: &FileState, after: &FileState, blobs: &mut Blobs) -> bool {
        let has_shrunk = after.size <= before.size / 10;
        if has_shrunk || before.size.max(after.size) > MOST_COMPARED_BYTES {
            return has_shrunk;
        }
        let (Ok(old), Ok(new)) = (
            self.contents().read(before, blobs),
            self.contents().read(after, blobs),
        ) else {
            return false;
        };

        // Words outlast a formatter, which lines do not.
        let (old, new) = (words(&old), words(&new));
        old.len() >= FEWEST_WORDS && old.intersection(&new).count() < old.len() / 10
    }

    /// The content that this turn has made from nothing, or that the same command has made before.
    fn own_work(&self, author: &Author) -> HashSet<Id> {
        let mut made = HashSet::new();
        let Author::Call { turn, summary, .. } = author else {
            return made;
        };

        for record in self.records().unwrap_or_default() {
            let Author::Call {
                turn: its_turn,
                summary: its_summary,
                ..
            } = &record.author
            else {
                continue;
            };
            if its_turn.id != turn.id && its_summary != summary {
                continue;
            }
            for change in self.changes_of(&record).unwrap_or_default() {
                let old = as_file(&change.before).and_then(|file| file.id);
                if change.before.is_none() || old.is_some_and(|old| made.contains(&old)) {
                    made.extend(as_file(&change.after).and_then(|file| file.id));
                }
            }
        }
        made
    }
}

/// Whether programs make and remove such a file in their ordinary course.
fn is_passing(path: &Path) -> bool {
    database_of(path).is_some() || regenerable::is_surely_output(path)
}

fn words(content: &[u8]) -> HashSet<&[u8]> {
    let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    content
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .collect()
}
