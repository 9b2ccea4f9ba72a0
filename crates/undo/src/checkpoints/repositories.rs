//! The steps of a plan that are inside a `.git` folder, which must stay a sound repository.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use super::Author;
use super::commits::Dropped;
use super::git_folder::{self, Part};
use super::held::Blobs;
use super::plan::{Plan, Step, Way};
use super::state::{Change, State, as_file, is_folder};

impl Plan<'_> {
    /// A `.git` folder that goes takes along what has gathered in it, unless that is a branch or a tag.
    pub(super) fn add_rest_of_repositories(&mut self) -> io::Result<()> {
        let is_going = |(path, step): &(&PathBuf, &Step)| {
            path.ends_with(".git") && is_folder(&step.now) && step.wanted.is_none()
        };
        let mut pending: Vec<PathBuf> = self
            .steps
            .iter()
            .filter(is_going)
            .map(|(path, _)| path.clone())
            .collect();

        while let Some(folder) = pending.pop() {
            for entry in std::fs::read_dir(self.checkpoints.root.join(&folder))? {
                let path = folder.join(entry?.file_name());
                let now = self.state_now(&path)?;
                let is_newer_work =
                    !is_folder(&now) && matches!(git_folder::part_of(&path), Some((_, Part::Ref)));
                if is_folder(&now) {
                    pending.push(path.clone());
                }

                let step = self.steps.entry(path).or_insert(Step {
                    now,
                    wanted: None,
                    way: if is_newer_work {
                        Way::KeptAsNewer
                    } else {
                        Way::Plain
                    },
                });
                if !is_newer_work && step.way == Way::KeptAsNewer {
                    (step.wanted, step.way) = (None, Way::Plain);
                }
            }
        }
        Ok(())
    }

    /// Branches and the index go back together or not at all. Objects only go with their whole repository.
    pub(super) fn keep_repositories_whole(&mut self) {
        let (mut moved_on, mut removed) = (BTreeSet::new(), BTreeSet::new());
        for (path, step) in &self.steps {
            match git_folder::part_of(path) {
                Some((git, Part::Ref | Part::Index))
                    if matches!(step.way, Way::KeptAsNewer | Way::NeverSaved) =>
                {
                    _ = moved_on.insert(git)
                }
                Some((git, _)) if git == *path && step.wanted.is_none() => _ = removed.insert(git),
                _ => {}
            }
        }

        for (path, step) in &mut self.steps {
            let Some((git, part)) = git_folder::part_of(path) else {
                continue;
            };
            let is_lasting = matches!(part, Part::Objects | Part::Remote);
            self.has_pushed |= part == Part::Remote && step.acts() && as_file(&step.now).is_some();

            let is_unimportant = step.way == Way::KeptAsNewer && part != Part::Config;
            let stays = is_lasting
                && step.now.is_some()
                && !removed.contains(&git)
                && !is_folder(&step.wanted);
            if moved_on.contains(&git) && !(is_lasting && step.now.is_none()) {
                step.keep(Way::KeptAsNewer);
            } else if is_unimportant || stays {
                step.keep(Way::Plain);
            }
        }
    }

    /// Where git's branches stay as they are, the commits that they have lost get branches of their own.
    pub(super) fn name_dropped_commits(
        &mut self,
        by_path: &BTreeMap<PathBuf, Vec<Change>>,
        blobs: &mut Blobs,
    ) -> io::Result<()> {
        let is_kept = |path: &PathBuf| self.steps[path].way == Way::KeptAsNewer;
        let kept = by_path
            .iter()
            .filter(|(path, _)| is_kept(path) && !matches!(self.author, Author::Redo { .. }));
        let dropped: Vec<Dropped> = kept
            .flat_map(|(_, changes)| self.checkpoints.dropped_by(&changes[0], blobs))
            .collect();

        for Dropped {
            git, name, commit, ..
        } in dropped
        {
            let content = format!("{commit}\n").into_bytes();
            let path = git.join(format!(
                "refs/heads/{}-recovered-{}",
                name.replace('/', "-"),
                &commit.to_string()[..7]
            ));
            let wanted = self.new_file(content, 0o644);
            if self.state_now(&path)?.is_none() {
                self.steps.insert(
                    path,
                    Step {
                        now: None,
                        wanted: Some(State::File(wanted)),
                        way: Way::Plain,
                    },
                );
            }
        }
        Ok(())
    }
}
