//! Plans and turns in words.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use model::wording::{name_some, shorten};
use project::Machine;

use super::databases::database_of;
use super::git_folder::{self, Part};
use super::plan::{Plan, Step, Way};
use super::state::is_folder;
use super::{Author, Checkpoints, TurnSummary};

const MOST_TURNS_SHOWN: usize = 8;

impl Checkpoints<'_> {
    /// A stored path as a person would say it.
    pub(super) fn shown(&self, path: &Path) -> String {
        if path.is_absolute() || self.root != self.machine.project() {
            self.machine.display(&self.root.join(path))
        } else {
            path.display().to_string()
        }
    }
}

/// "notes/ideas.md and 2 more files, the git branch login"
pub fn name_losses(machine: &Machine, losses: &[PathBuf]) -> String {
    const MOST_OF_GIT: usize = 4;
    let (mut files, mut of_git) = (Vec::new(), BTreeSet::new());
    for path in losses {
        let Some((git, _)) = git_folder::part_of(path) else {
            files.push(path);
            continue;
        };
        of_git.insert(match path.strip_prefix(git.join("refs/heads")) {
            Ok(branch) => format!("the git branch {}", branch.display()),
            Err(_) if *path == git.join("refs/stash") => "git's stash".to_owned(),
            Err(_) => format!("git history in {}", machine.display(&git)),
        });
    }

    let files = (!files.is_empty()).then(|| machine.name_files(&files));
    files
        .into_iter()
        .chain(of_git.into_iter().take(MOST_OF_GIT))
        .collect::<Vec<String>>()
        .join(", ")
}

/// A time as the clock on this computer would show it, to the minute.
pub fn local_time(time: Timestamp) -> String {
    TimeZone::system()
        .to_datetime(time)
        .strftime("%F %R")
        .to_string()
}

/// The user's words, or else what the agent ran.
fn title(words: &str, call: &str) -> String {
    let one_line = |text: &str| {
        shorten(
            &text.split_whitespace().collect::<Vec<&str>>().join(" "),
            100,
        )
    };
    if words.is_empty() {
        format!("(the agent's call: {})", one_line(call))
    } else {
        format!("\"{}\"", one_line(words))
    }
}

impl TurnSummary {
    /// A line with its id, time and words, and one for each kind of change.
    pub fn lines(&self) -> Vec<String> {
        let undone = if self.is_undone { "  (undone)" } else { "" };
        let mut lines = vec![format!(
            "{}  {}  {}{undone}",
            self.id,
            local_time(self.time),
            title(&self.words, &self.first_call)
        )];
        for (verb, files) in [
            ("added", &self.added),
            ("changed", &self.changed),
            ("deleted", &self.deleted),
        ] {
            if !files.is_empty() {
                lines.push(format!(
                    "        {verb} {}",
                    name_some(files.iter().cloned(), "files")
                ));
            }
        }
        if self.changed_git {
            lines.push("        changed git's history or settings".to_owned());
        }
        lines
    }
}

impl Plan<'_> {
    /// What it takes back, and what that does. All that touches newer work is named, and of the rest `most`.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let mut lines = self.heading();
        let (mut plain, mut notable) = (Vec::new(), Vec::new());
        let mut said = HashSet::new();
        for (path, step) in &self.steps {
            let list = if step.way == Way::Plain {
                &mut plain
            } else {
                &mut notable
            };
            if let Some(line) = self.describe(path, step)
                && said.insert(line.clone())
            {
                list.push(line);
            }
        }

        for checkout in &self.kept_checkouts {
            notable.push(format!(
                "keep {} as it is, because it is a git checkout that may be in use",
                self.checkpoints.shown(checkout)
            ));
        }

        for worktree in &self.lost_worktrees {
            let name = self.checkpoints.shown(worktree);
            notable.push(format!(
                "not bring back the worktree {name}; its branch is in git, \
                 and `git worktree add` makes it again"
            ));
        }

        if plain.is_empty() && notable.is_empty() {
            plain.push("change no file: there are only folders to put back, or nothing".to_owned());
        }
        lines.push("It will:".to_owned());
        for (list, most) in [(notable, 4 * most), (plain, most)] {
            lines.extend(list.iter().take(most).map(|line| format!("  {line}")));
            if list.len() > most {
                lines.push(format!("  and {} more like that", list.len() - most));
            }
        }
        lines.extend(self.remarks().into_iter().map(str::to_owned));
        lines
    }

    fn heading(&self) -> Vec<String> {
        let is_part = self.author.is_partial_undo();
        let mut lines: Vec<String> = Vec::new();
        let mut turns: Vec<&str> = Vec::new();
        for record in &self.records {
            let time = local_time(record.time);
            lines.push(match &record.author {
                Author::Call { summary, .. } if is_part => format!(
                    "From the copy saved {time} before: {}",
                    shorten(&summary.replace('\n', " "), 100)
                ),
                Author::Call { turn, .. } if turns.contains(&turn.id.as_str()) => continue,
                Author::Call { turn, summary, .. } => {
                    turns.push(&turn.id);
                    format!(
                        "This takes back the turn {} of {}: {}",
                        turn.id,
                        local_time(turn.time),
                        title(&turn.words, summary)
                    )
                }
                Author::Outside => format!("From the copy that was saved before {time}."),
                Author::Undo { .. } | Author::Redo { .. } => {
                    format!("This takes back the undo of {time}.")
                }
            });
        }

        if lines.len() > MOST_TURNS_SHOWN {
            let more = lines.split_off(MOST_TURNS_SHOWN).len();
            lines.push(format!("It takes back {more} more after those."));
        }
        lines
    }

    /// `None` for a step that goes without saying.
    fn describe(&self, path: &Path, step: &Step) -> Option<String> {
        if let Some((git, part)) = git_folder::part_of(path) {
            return self.describe_in_git(path, &git, part, step);
        }
        let is_of_folder = [&step.now, &step.wanted]
            .iter()
            .all(|state| state.is_none() || is_folder(state));
        let database = database_of(path).filter(|database| self.steps.contains_key(database));
        let name = self.checkpoints.shown(database.as_deref().unwrap_or(path));

        Some(match step.way {
            _ if is_of_folder
                && (step.way == Way::Plain
                    || (database.is_some() && step.way != Way::NeverSaved)) =>
            {
                return None;
            }
            Way::KeptAsNewer => format!("keep {name} as it is, because it has been changed since"),
            Way::NeverSaved if step.now.is_none() => {
                format!("not bring back {name}, because no copy of it could be saved")
            }
            Way::NeverSaved => {
                format!("leave {name} as it is, because no copy of it could be saved")
            }
            _ if !step.acts() => return None,
            Way::Merged => format!("change {name} back, and keep the edits made to it since"),
            Way::OverNewer if step.now.is_some() => {
                format!("replace {name}, which has been changed since")
            }
            _ if database.is_some() => format!("change {name} back"),
            _ if step.wanted.is_none() => format!("remove {name}"),
            _ if step.now.is_none() => format!("bring back {name}"),
            _ => format!("change {name} back"),
        })
    }

    fn describe_in_git(&self, path: &Path, git: &Path, part: Part, step: &Step) -> Option<String> {
        let folder = self.checkpoints.shown(git);
        let is_whole = self
            .steps
            .get(git)
            .is_some_and(|whole| whole.acts() && (whole.now.is_none() || whole.wanted.is_none()));
        let branch = path
            .strip_prefix(git.join("refs/heads"))
            .ok()
            .map(Path::display);

        Some(match (part, branch) {
            (Part::Config, _) if step.way == Way::KeptAsNewer => {
                "keep git's settings as they are".to_owned()
            }
            _ if step.way == Way::KeptAsNewer => {
                "keep git's history as it is, because newer work may depend on it".to_owned()
            }
            _ if !step.acts() => return None,
            _ if path == git && !is_folder(&step.now) && !is_folder(&step.wanted) => return None,
            _ if path == git && step.now.is_none() => {
                format!("bring back {folder}, with git's history")
            }
            _ if path == git && step.wanted.is_none() => {
                format!("remove {folder}, with git's history")
            }
            _ if is_whole || is_folder(&step.now) || is_folder(&step.wanted) => return None,
            (Part::Ref, Some(branch)) if step.now.is_none() => {
                format!("bring back old commits as the git branch {branch}")
            }
            (Part::Ref, Some(branch)) if step.wanted.is_none() => {
                format!("remove the git branch {branch}")
            }
            (Part::Ref, Some(branch)) => format!("put the git branch {branch} back where it was"),
            (Part::Ref, None) => {
                "put git's current branch, tags and stash back as they were".to_owned()
            }
            (Part::Config, _) => "change git's settings back".to_owned(),
            _ => return None,
        })
    }

    fn remarks(&self) -> Vec<&'static str> {
        let mut remarks = Vec::new();
        if self
            .records
            .iter()
            .any(|record| record.is_unfinished && record.turn().is_some())
        {
            remarks.push("Some of these changes were made while a call was running or waiting, so they may be your own.");
        }
        if self.has_pushed {
            remarks.push("Anything that was pushed stays on the server.");
        }

        let is_database =
            |path: &Path| database_of(path).and_then(|database| self.steps.get(&database));
        if self.steps.iter().any(|(path, step)| {
            is_database(path).is_some_and(|database| database.acts() || step.acts())
        }) {
            remarks.push("A database changes, so afterwards restart any program that has it open.");
        }
        remarks
    }
}
