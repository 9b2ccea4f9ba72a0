//! The rule for every tag: it is made, or leaves this machine, only if its commit has passed the gate.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::PathBuf;

use model::wording;
use project::Machine;
use project::git::{Filters, GitError, Repo};
use store::{Mark, Store};

use crate::{Failure, Gate, find};

/// A line of a passing gate's output that starts like this is passed on.
const WARNING: &str = "Release gate warning: ";
const MOST_WARNINGS: usize = 5;

/// A new tag runs the gate afresh, while an existing one may rest on an earlier pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    /// The tag is about to be made.
    New,
    /// The tag exists, and is about to be pushed.
    Existing,
}

/// Where a commit stands, if that does not refuse its tag.
#[must_use]
pub enum Standing {
    /// The gate said yes to this commit when it last ran.
    Passed,
    /// The commit is checked out with nothing changed, so this gate can decide now.
    Due(Gate),
    /// Neither the commit nor the working tree has a gate.
    NoGate,
}

/// Why a tag cannot go ahead.
pub enum Refusal {
    /// There may be a gate, and it cannot be put to work.
    Gate(Failure),
    /// These tracked files differ from the commit. Holds their names, in words.
    Uncommitted(String),
    /// The commit is not checked out, and the gate has never judged it.
    NeverChecked,
    /// The commit is not checked out, and the gate said no to it.
    FailedEarlier,
}

/// A run of the gate that succeeded.
pub struct Pass {
    /// All that the gate printed. It may hold secrets.
    pub output: String,
    /// Whole sentences, with secrets masked.
    pub warnings: Vec<String>,
}

/// Keeps one repository's gate, for as long as nothing in the repository changes.
pub struct Keeper<'a> {
    machine: &'a Machine,
    repo: &'a Repo,
    filters: Filters,
    /// `None` before the first commit.
    head: Option<String>,
    /// Worktrees share it, and so share their passes.
    git_folder: PathBuf,
    gate: OnceCell<Result<Option<Gate>, Failure>>,
    uncommitted: OnceCell<Result<Vec<PathBuf>, GitError>>,
}

impl<'a> Keeper<'a> {
    /// `filters` says whether git may run the repository's filters to find changes. Fails if git cannot tell
    /// what is checked out.
    pub fn new(machine: &'a Machine, repo: &'a Repo, filters: Filters) -> Result<Self, GitError> {
        Ok(Self {
            machine,
            repo,
            filters,
            head: repo.commit("HEAD")?,
            git_folder: repo.common_dir(),
            gate: OnceCell::new(),
            uncommitted: OnceCell::new(),
        })
    }

    /// The checked-out commit, or `None` before the first one.
    pub(crate) fn head(&self) -> Option<&str> {
        self.head.as_deref()
    }

    /// The checked-out gate, or `None` if neither the working tree nor the commit has one.
    pub(crate) fn gate(&self) -> Result<Option<&Gate>, Failure> {
        match self.gate.get_or_init(|| self.find_gate()) {
            Ok(gate) => Ok(gate.as_ref()),
            Err(failure) => Err(failure.clone()),
        }
    }

    /// Fails if an uncommitted change removes or replaces a gate that the commit has, or may have.
    fn find_gate(&self) -> Result<Option<Gate>, Failure> {
        let gate = Gate::find(&self.repo.root)?;
        let Some(head) = self.head() else {
            return Ok(gate);
        };

        let cause = match (&gate, Gate::find_at_head(self.repo, head)) {
            (None, Ok(Some(_))) => {
                "it has been removed, but the last commit still has it. Bring it back, or commit its removal"
            }
            (Some(gate), Ok(Some(committed))) if *gate != committed => {
                "another gate, which is not committed, has taken its place. Remove that one, or commit it"
            }
            (_, Err(_)) => {
                "the last commit has a Taskfile that cannot be read, and may hold a gate. Commit its repair"
            }
            _ => return Ok(gate),
        };
        Err(Failure::CannotRun(cause.to_owned()))
    }

    /// Those of these commits whose tags need a pass: all of them if a gate is checked out, and otherwise
    /// those that have a gate of their own.
    pub(crate) fn gated<'c>(&self, commits: &[&'c str]) -> HashSet<&'c str> {
        match self.gate() {
            Ok(None) => find::gated_commits(self.repo, commits),
            _ => commits.iter().copied().collect(),
        }
    }

    /// Whether the gate passed when it last ran on this commit.
    pub(crate) fn has_passed(&self, commit: &str) -> bool {
        self.outcome(commit) == Some(true)
    }

    /// Decides about a tag on this commit. `None` is the checked-out one.
    pub fn standing(&self, commit: Option<&str>, age: Age) -> Result<Standing, Refusal> {
        if let Some(commit) = commit
            && Some(commit) != self.head()
        {
            return match self.outcome(commit) {
                Some(true) => Ok(Standing::Passed),
                _ if self.gated(&[commit]).is_empty() => Ok(Standing::NoGate),
                Some(false) => Err(Refusal::FailedEarlier),
                None => Err(Refusal::NeverChecked),
            };
        }
        if age == Age::Existing && self.head().is_some_and(|head| self.has_passed(head)) {
            return Ok(Standing::Passed);
        }

        let Some(gate) = self.gate().map_err(Refusal::Gate)? else {
            return Ok(Standing::NoGate);
        };
        let uncommitted = self
            .uncommitted
            .get_or_init(|| self.repo.uncommitted(self.filters));
        match uncommitted.as_deref() {
            Ok([]) => Ok(Standing::Due(gate.clone())),
            Ok(files) => Err(Refusal::Uncommitted(self.machine.name_files(files))),
            Err(error) => Err(Refusal::Gate(error.clone().into())),
        }
    }

    /// Runs the gate. Its answer is recorded against the commit only if that is what it saw.
    pub fn run(&self, gate: &Gate, tag: Option<&str>, seconds: u64) -> Result<Pass, Failure> {
        let is_committed = matches!(self.standing(None, Age::New), Ok(Standing::Due(_)));
        let untracked = self.repo.untracked()?;
        let key = match self.head() {
            Some(head) if is_committed => Some(self.key(head)),
            _ => None,
        };

        let store = Store::of(self.machine);
        if let Some(key) = &key {
            store.take::<bool>(Mark::GatePassed, key);
        }

        let result = gate.run(self.repo, tag, seconds);
        if self.repo.commit("HEAD")? != self.head {
            return Err(Failure::CannotRun(
                "the checked-out commit changed while it ran".to_owned(),
            ));
        }
        if let (Some(key), Ok(_) | Err(Failure::Failed(_))) = (&key, &result) {
            // If this cannot be noted, the gate runs once more.
            _ = store.put(Mark::GatePassed, key, &result.is_ok());
        }

        let output = result?;
        let mut warnings = own_warnings(&output);
        if is_committed {
            warnings.extend(self.differences_from_commit(&untracked)?);
        } else {
            let words = "This pass does not count for a tag, because not everything is committed.";
            warnings.push(words.to_owned());
        }
        Ok(Pass { output, warnings })
    }

    /// Warns of the files that a passing gate saw or changed, and that a tag will not hold.
    fn differences_from_commit(&self, untracked: &[PathBuf]) -> Result<Vec<String>, GitError> {
        let mut warnings = Vec::new();
        if !untracked.is_empty() {
            warnings.push(format!(
"The release gate passed, but it also saw {}, which git does not track. A tag holds only what is committed.",
self.machine.name_files(untracked)
));
        }

        let changed = self.repo.uncommitted(self.filters)?;
        if !changed.is_empty() {
            warnings.push(format!(
"The release gate passed, but it changed {}. A tag will not hold those changes unless they are \
 committed first.",
self.machine.name_files(&changed)
));
        }
        Ok(warnings)
    }

    fn outcome(&self, commit: &str) -> Option<bool> {
        Store::of(self.machine).get(Mark::GatePassed, &self.key(commit))
    }

    fn key(&self, commit: &str) -> String {
        format!("{} {commit}", self.git_folder.display())
    }
}

fn own_warnings(output: &str) -> Vec<String> {
    output
        .lines()
        .filter(|line| line.starts_with(WARNING))
        .take(MOST_WARNINGS)
        .map(|line| wording::shorten(&secrets::redact(line), 400))
        .collect()
}

impl Refusal {
    /// Whole sentences, with the cure. `tag` is such as "the tag v1".
    pub fn explain(&self, tag: &str) -> String {
        const CURE: &str = "Leave that tag out, or check its commit out and try again from there.";
        match self {
            Self::Gate(failure) => failure.to_string(),
            Self::Uncommitted(files) => format!(
                "There are uncommitted changes to {files}, so the release gate would check something \
                 other than {tag}. Commit first, and then tag."
            ),
            Self::NeverChecked => format!(
                "This makes or publishes {tag} on another commit than the checked-out one, and that \
                 commit has not passed the release gate. {CURE}"
            ),
            Self::FailedEarlier => format!(
                "This makes or publishes {tag} on another commit than the checked-out one, and the \
                 release gate said no to that commit. {CURE}"
            ),
        }
    }
}
