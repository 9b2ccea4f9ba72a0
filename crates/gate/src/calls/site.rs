//! The gate of the repository that a step concerns, as the agent's hook runs it.

use std::cell::RefCell;
use std::path::PathBuf;

use model::Route;
use project::git::{Filters, GitError, Repo};
use store::config::WithoutGate;

use super::{Call, Context, Stop, in_words};
use crate::git_hooks::{self, State};
use crate::{Age, Gate, Keeper, Refusal, Standing};

/// What the earlier steps of the call have settled.
#[derive(Default)]
pub(crate) struct Progress {
    /// The repositories whose gate has passed, each with the tag that it was told of.
    passes: Vec<(PathBuf, Option<String>)>,
    /// The repositories in which a tag has been left to git's hooks.
    left_to_git: Vec<PathBuf>,
    /// The repositories in which a tool may have committed after the gate passed, with no hook to check that.
    bumped_unchecked: Vec<PathBuf>,
    /// Warnings that stop nothing.
    pub notices: Vec<String>,
}

/// One repository, as a step of the call finds it.
pub(crate) struct Site<'a> {
    pub context: &'a Context<'a>,
    pub repo: &'a Repo,
    pub keeper: Keeper<'a>,
    progress: &'a RefCell<Progress>,
    hooks: State,
}

impl<'a> Site<'a> {
    pub(crate) fn new(call: &'a Call<'a>, repo: &'a Repo) -> Result<Self, GitError> {
        let Call { context, progress } = call;
        let filters = if context.wait.is_some() {
            Filters::MayRun
        } else {
            Filters::Disarmed
        };
        let keeper = Keeper::new(context.machine, repo, filters)?;
        Ok(Self {
            context,
            repo,
            keeper,
            progress,
            hooks: git_hooks::state(context.machine, repo)?,
        })
    }

    /// Whether git itself would run the gate here.
    pub(crate) fn has_hooks(&self) -> bool {
        self.hooks == State::InForce
    }

    /// Like [`Keeper::standing`], but a pass earlier in this call counts. [`Self::settle`] acts on the answer.
    pub(crate) fn standing(
        &self,
        name: Option<&str>,
        commit: Option<&str>,
        age: Age,
    ) -> Result<Standing, Refusal> {
        if commit == self.keeper.head() && self.has_passed_in_this_call(name) {
            return Ok(Standing::Passed);
        }
        self.keeper.standing(commit, age)
    }

    /// Lets the tag go ahead or not, and runs the gate if that is due.
    pub(crate) fn settle(&self, standing: Standing, name: Option<&str>) -> Result<(), Stop> {
        match standing {
            Standing::Passed => Ok(()),
            Standing::NoGate => self.without_gate(),
            Standing::Due(gate) => self.run(&gate, name),
        }
    }

    /// Decides about a tag that is about to be made, with each refusal in its usual words.
    pub(crate) fn judge_new(&self, name: Option<&str>, commit: Option<&str>) -> Result<(), Stop> {
        match self.standing(name, commit, Age::New) {
            Ok(standing) => self.settle(standing, name),
            Err(refusal) => Err(Stop::Refuse(refusal.explain(&in_words(name)))),
        }
    }

    /// Whether a gate may apply to whatever is checked out later in the call.
    pub(crate) fn may_have_gate(&self) -> bool {
        if !matches!(self.keeper.gate(), Ok(None)) {
            return true;
        }

        let listing = [
            "for-each-ref",
            "--format=%(objectname)",
            "refs/heads",
            "refs/remotes",
        ];
        let Ok(tips) = self.repo.lines(&listing) else {
            return true;
        };
        let tips: Vec<&str> = tips.iter().map(String::as_str).collect();
        !self.keeper.gated(&tips).is_empty()
    }

    /// Asks, refuses or warns, as the user has chosen for a repository that has no gate.
    pub(crate) fn without_gate(&self) -> Result<(), Stop> {
        match self.context.settings.without_gate {
            WithoutGate::Ask => return Err(Stop::Ask(crate::NO_GATE.to_owned(), Vec::new())),
            WithoutGate::Deny => return Err(Stop::Refuse(crate::NO_GATE.to_owned())),
            WithoutGate::Warn => self.notice(crate::NO_GATE.to_owned()),
        }
        Ok(())
    }

    /// Lets a tag go ahead whose commit git's own hooks will put to the gate.
    pub(crate) fn leave_to_git(&self) -> Result<(), Stop> {
        self.progress
            .borrow_mut()
            .left_to_git
            .push(self.repo.root.clone());
        match self.harm_in_gate() {
            Some(reason) if !self.head_has_passed() => Err(Stop::Refuse(reason)),
            _ => Ok(()),
        }
    }

    /// Whether an earlier step made a tag that git's hooks may yet refuse.
    pub(crate) fn has_left_tag_to_git(&self) -> bool {
        self.progress.borrow().left_to_git.contains(&self.repo.root)
    }

    /// Why the gate cannot vouch for a tag that comes after a change in the same call.
    pub(crate) fn refuse_changed_code(&self) -> Stop {
        let other_way = match &self.hooks {
            State::NotAskedFor => {
                " A script can do both once `handhold gate install` has made git itself run the gate."
            }
            State::Lapsed(words) => &format!(" {words}"),
            State::InForce => "",
        };
        Stop::Refuse(format!(
            "This changes the code and then tags it, so the release gate would check something other \
             than what is tagged. The tag has to be a step of its own, once everything is \
             committed.{other_way}"
        ))
    }

    /// After a tool has picked a name and bumped the version, the gate cannot be told of that name beforehand.
    fn has_passed_in_this_call(&self, name: Option<&str>) -> bool {
        let progress = self.progress.borrow();
        let mut passes = progress
            .passes
            .iter()
            .filter(|(root, _)| *root == self.repo.root);
        passes.any(|(_, told)| told.is_none() || name.is_none() || told.as_deref() == name)
    }

    /// Notes that a tool, which the gate has let start, may commit before it tags.
    pub(crate) fn note_bump(&self, route: &Route) {
        let mut progress = self.progress.borrow_mut();
        match self.keeper.gate() {
            Ok(None) => {}
            _ if *route == Route::Hooked && self.has_hooks() => {
                progress.left_to_git.push(self.repo.root.clone())
            }
            _ => progress.bumped_unchecked.push(self.repo.root.clone()),
        }
    }

    /// Whether a tool has bumped the version since the gate passed, and nothing checks the result.
    pub(crate) fn has_unchecked_bump(&self) -> bool {
        self.progress
            .borrow()
            .bumped_unchecked
            .contains(&self.repo.root)
    }

    pub(crate) fn warn_of_unchecked_bump(&self) {
        if self.has_unchecked_bump() {
            let words = "The release gate passed before the version was bumped, and does not see the \
                bump. After `handhold gate install`, git runs it on the bumped code too.";
            self.notice(words.to_owned());
        }
    }

    fn head_has_passed(&self) -> bool {
        self.keeper
            .head()
            .is_some_and(|head| self.keeper.has_passed(head))
    }

    fn run(&self, gate: &Gate, name: Option<&str>) -> Result<(), Stop> {
        let context = self.context;
        if let State::Lapsed(words) = &self.hooks {
            self.notice(words.clone());
        }

        match (self.harm_in_gate(), context.wait) {
            (Some(_), _) if self.head_has_passed() => {}
            (Some(reason), _) => return Err(Stop::Refuse(reason)),
            (None, None) => self.notice(format!(
                "The release gate ({}) would run now and decide.",
                gate.name()
            )),
            (None, Some(wait)) => {
                let seconds = context.settings.timeout_seconds;
                wait(seconds);
                let pass = self
                    .keeper
                    .run(gate, name, seconds)
                    .map_err(|failure| Stop::Refuse(failure.to_string()))?;
                for warning in pass.warnings {
                    self.notice(warning);
                }
            }
        }

        let pass = (self.repo.root.clone(), name.map(str::to_owned));
        self.progress.borrow_mut().passes.push(pass);
        Ok(())
    }

    fn harm_in_gate(&self) -> Option<String> {
        (self.context.harm_in_gate)(self.repo)
    }

    fn notice(&self, text: String) {
        self.progress.borrow_mut().notices.push(text);
    }
}
