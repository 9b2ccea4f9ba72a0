//! The turns that changed something, and which records a wish to undo is about.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;

use super::databases::database_of;
use super::git_folder::{self, Part};
use super::plan::{Newer, Plan};
use super::record::Record;
use super::state::{Change, as_file, is_same};
use super::{Author, Checkpoints, Turn};
use crate::SavedPath;

/// What a person wants taken back.
pub enum Wish {
    /// The latest turn that changed something.
    LatestTurn,
    /// The turn with this id.
    Turn(String),
    /// All turns after the one with this id.
    To(String),
    /// That turn too.
    Before(String),
    /// The latest loss that drew no question.
    Loss,
    /// The latest change at or below these resolved paths.
    Paths(Vec<PathBuf>),
    /// The latest undo.
    Redo,
}

/// One turn, with its net changes. Paths are relative to the project where they are in it.
#[derive(Serialize)]
pub struct TurnSummary {
    /// By which a person names it.
    pub id: String,
    /// When it began.
    pub time: Timestamp,
    /// The start of the prompt, redacted. Empty where the agent does not tell.
    pub words: String,
    /// Its first call that changed something.
    pub first_call: String,
    /// The files that it made.
    pub added: Vec<String>,
    /// The files that it altered.
    pub changed: Vec<String>,
    /// The files that it removed.
    pub deleted: Vec<String>,
    /// Whether it changed git's branches, tags, stash or settings.
    pub changed_git: bool,
    /// Whether it has been taken back.
    pub is_undone: bool,
}

/// A project's records, as they were when it was read.
pub struct History<'a> {
    checkpoints: &'a Checkpoints<'a>,
    /// Oldest first.
    records: Vec<Record>,
}

impl<'a> Checkpoints<'a> {
    /// Fails if the records cannot be listed, or are from a newer version.
    pub fn history(&'a self) -> io::Result<History<'a>> {
        Ok(History {
            checkpoints: self,
            records: self.records()?,
        })
    }
}

impl<'a> History<'a> {
    /// The turns that changed something, newest first.
    pub fn turns(&self) -> impl Iterator<Item = io::Result<TurnSummary>> {
        let turns = self.all_turns().into_iter().rev();
        turns.filter_map(|turn| self.summary(turn).transpose())
    }

    /// Whether a turn has this id.
    pub fn has_turn(&self, id: &str) -> bool {
        self.all_turns().iter().any(|turn| turn.id == id)
    }

    /// `None` if there is nothing of that kind to take back.
    pub fn plan(&self, wish: &Wish) -> io::Result<Option<Plan<'a>>> {
        let turns = self.all_turns();
        let from = |id: &str| {
            turns
                .iter()
                .skip_while(|turn| turn.id != id)
                .map(|turn| turn.id.clone())
                .collect::<Vec<String>>()
        };
        let ids = match wish {
            Wish::Loss => return self.plan_loss(),
            Wish::Paths(paths) => return self.plan_paths(paths),
            Wish::Redo => return self.plan_redo(),
            Wish::Turn(id) => vec![id.clone()],
            Wish::To(id) => from(id).into_iter().skip(1).collect(),
            Wish::Before(id) => from(id),
            Wish::LatestTurn => {
                let standing = self
                    .turns()
                    .find(|turn| !turn.as_ref().is_ok_and(|turn| turn.is_undone));
                Vec::from_iter(standing.transpose()?.map(|turn| turn.id))
            }
        };

        let undone = self.undone();
        let is_wanted = |record: &&Record| {
            record.turn().is_some_and(|turn| ids.contains(&turn.id))
                && !undone.contains(&record.name())
        };
        let records: Vec<&Record> = self.records.iter().filter(is_wanted).collect();
        if records.is_empty() {
            return Ok(None);
        }

        let author = Author::Undo {
            of: records.iter().map(|record| record.name()).collect(),
            only: Vec::new(),
        };
        let changes = self.changes(&records)?;
        Plan::new(self.checkpoints, &records, changes, author, Newer::Kept).map(Some)
    }

    /// In the order of their first changes.
    fn all_turns(&self) -> Vec<&Turn> {
        let mut seen = HashSet::new();
        self.records
            .iter()
            .filter_map(Record::turn)
            .filter(|turn| seen.insert(&turn.id))
            .collect()
    }

    fn changes(&self, records: &[&Record]) -> io::Result<Vec<Change>> {
        let mut changes = Vec::new();
        for record in records {
            changes.extend(self.checkpoints.changes_of(record)?);
        }
        Ok(changes)
    }

    /// The undos that no redo has taken back, oldest first.
    fn standing_undos(&self) -> Vec<&Record> {
        let mut undos: Vec<&Record> = Vec::new();
        for record in &self.records {
            match &record.author {
                Author::Undo { .. } => undos.push(record),
                Author::Redo { of } if !record.is_unfinished => {
                    undos.retain(|undo| undo.name() != *of)
                }
                _ => {}
            }
        }
        undos
    }

    /// What the undos that ran to their end were about: records, and the paths that they were limited to.
    fn finished_undos(&self) -> Vec<(&[String], &[SavedPath])> {
        let finished = self
            .standing_undos()
            .into_iter()
            .filter(|undo| !undo.is_unfinished);
        let parts = finished.filter_map(|undo| match &undo.author {
            Author::Undo { of, only } => Some((&of[..], &only[..])),
            _ => None,
        });
        parts.collect()
    }

    /// The names of the records that have been taken back in full.
    fn undone(&self) -> HashSet<&String> {
        self.finished_undos()
            .into_iter()
            .filter(|(_, only)| only.is_empty())
            .flat_map(|(of, _)| of)
            .collect()
    }

    /// A record's changes, without those that have been taken back.
    fn standing_changes(&self, record: &Record) -> io::Result<Vec<Change>> {
        let mut changes = self.checkpoints.changes_of(record)?;
        for (_, only) in self
            .finished_undos()
            .into_iter()
            .filter(|(of, _)| of.contains(&record.name()))
        {
            let only: HashSet<&PathBuf> = only.iter().map(|path| &path.0).collect();
            changes.retain(|change| !only.is_empty() && !only.contains(&change.path.0));
        }
        Ok(changes)
    }

    /// `None` if the turn left all as it was.
    fn summary(&self, turn: &Turn) -> io::Result<Option<TurnSummary>> {
        let records: Vec<&Record> = self
            .records
            .iter()
            .filter(|record| record.turn().is_some_and(|own| own.id == turn.id))
            .collect();
        let mut net: BTreeMap<PathBuf, Change> = BTreeMap::new();
        for change in self.changes(&records)? {
            let after = change.after.clone();
            net.entry(change.path.0.clone()).or_insert(change).after = after;
        }
        net.retain(|_, change| !is_same(&change.before, &change.after));

        let undone = self.undone();
        let mut summary = TurnSummary {
            id: turn.id.clone(),
            time: turn.time,
            words: turn.words.clone(),
            first_call: match &records[0].author {
                Author::Call { summary, .. } => summary.clone(),
                _ => String::new(),
            },
            added: Vec::new(),
            changed: Vec::new(),
            deleted: Vec::new(),
            changed_git: false,
            is_undone: records.iter().all(|record| undone.contains(&record.name())),
        };

        let has_files = net.values().any(|change| !change.is_of_folder());
        for (path, change) in net {
            let list = match (git_folder::part_of(&path), &change.before, &change.after) {
                (Some((_, part)), ..) => {
                    summary.changed_git |= matches!(part, Part::Ref | Part::Config);
                    continue;
                }
                _ if has_files && change.is_of_folder() => continue,
                (_, None, _) => &mut summary.added,
                (_, _, None) => &mut summary.deleted,
                _ => &mut summary.changed,
            };
            list.push(self.checkpoints.shown(&path));
        }

        let is_empty =
            summary.added.is_empty() && summary.changed.is_empty() && summary.deleted.is_empty();
        Ok((summary.changed_git || !is_empty).then_some(summary))
    }

    /// Brings back all that the call deleted, since half a folder is of little use.
    fn plan_loss(&self) -> io::Result<Option<Plan<'a>>> {
        for record in self.records.iter().rev().filter(|record| record.losses > 0) {
            let changes = self.standing_changes(record)?;
            let lost: HashSet<PathBuf> = changes
                .iter()
                .filter(|change| change.is_loss)
                .map(|change| {
                    git_folder::part_of(&change.path.0).map_or_else(PathBuf::new, |(git, _)| git)
                })
                .collect();
            let is_wanted = |change: &Change| match git_folder::part_of(&change.path.0) {
                Some((git, _)) => lost.contains(&git),
                None => change.is_loss || change.after.is_none(),
            };

            if !lost.is_empty()
                && let Some(plan) = self.plan_part(record, &changes, is_wanted)?
            {
                return Ok(Some(plan));
            }
        }
        Ok(None)
    }

    fn plan_paths(&self, paths: &[PathBuf]) -> io::Result<Option<Plan<'a>>> {
        for record in self.records.iter().rev() {
            let is_wanted = |change: &Change| match record.author {
                _ if !self.is_among(change, paths) || is_same(&change.before, &change.after) => {
                    false
                }
                Author::Call { .. } | Author::Redo { .. } => {
                    change.before.is_some() || database_of(&change.path.0).is_some()
                }
                // The user's own edits are not what they want back, but what has vanished may be.
                Author::Outside => change.after.is_none() && database_of(&change.path.0).is_none(),
                _ => false,
            };

            if let Some(plan) =
                self.plan_part(record, &self.standing_changes(record)?, is_wanted)?
            {
                return Ok(Some(plan));
            }
        }
        Ok(None)
    }

    /// Whether the call that this snapshot was taken for is on record as changing any of these resolved paths.
    pub fn covers(&self, snapshot: &str, paths: &[PathBuf]) -> bool {
        let is_its = |record: &&Record| matches!(&record.author, Author::Call { snapshot: own, .. } if own == snapshot);
        let mut changes = self
            .records
            .iter()
            .filter(is_its)
            .flat_map(|record| self.checkpoints.changes_of(record).unwrap_or_default());
        changes.any(|change| {
            self.is_among(&change, paths)
                && !change.is_of_folder()
                && as_file(&change.before).is_none_or(|file| file.id.is_some())
        })
    }

    fn is_among(&self, change: &Change, paths: &[PathBuf]) -> bool {
        let place = self.checkpoints.root.join(&change.path.0);
        paths
            .iter()
            .any(|named| place.starts_with(named) || database_of(&place).as_ref() == Some(named))
    }

    /// A database takes its journals along. `None` if all is as it was before the wanted changes.
    fn plan_part(
        &self,
        record: &Record,
        changes: &[Change],
        is_wanted: impl Fn(&Change) -> bool,
    ) -> io::Result<Option<Plan<'a>>> {
        let whole =
            |change: &Change| database_of(&change.path.0).unwrap_or_else(|| change.path.0.clone());
        let wanted: HashSet<PathBuf> = changes
            .iter()
            .filter(|change| is_wanted(change))
            .map(whole)
            .collect();
        let changes: Vec<Change> = changes
            .iter()
            .filter(|change| wanted.contains(&whole(change)))
            .cloned()
            .collect();

        let only = changes.iter().map(|change| change.path.clone()).collect();
        let author = Author::Undo {
            of: vec![record.name()],
            only,
        };
        let plan = Plan::new(
            self.checkpoints,
            &[record],
            changes,
            author,
            Newer::Replaced,
        )?;
        Ok(Some(plan).filter(|plan| !plan.is_empty()))
    }

    fn plan_redo(&self) -> io::Result<Option<Plan<'a>>> {
        let Some(undo) = self.standing_undos().pop() else {
            return Ok(None);
        };
        let changes = self.checkpoints.changes_of(undo)?;

        // What went back whatever had become of it comes forward in the same way.
        let is_of_paths = undo.author.is_partial_undo();
        let newer = if is_of_paths {
            Newer::Replaced
        } else {
            Newer::Kept
        };
        Plan::new(
            self.checkpoints,
            &[undo],
            changes,
            Author::Redo { of: undo.name() },
            newer,
        )
        .map(Some)
    }
}
