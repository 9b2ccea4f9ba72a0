//! Whether a call ships a project whose reviews matter, found once for both rules that ask.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use model::{Approval, Effect, GitChange, PushedBranch, Step};
use project::Machine;
use project::addendum::Addendum;
use project::git::{self, Fingerprint, GitError, Repo, USUAL_DEFAULT_BRANCHES};
use project::reviews::{self, Receipt};

use crate::answer::{Answer, Doubt, Objection};
use crate::context::Context;

/// Branches that hosting services serve to the public.
const HOSTED_BRANCHES: [&str; 4] = ["gh-pages", "production", "prod", "live"];

pub struct Shipment {
    /// In the project that is shipped.
    pub machine: Machine,
    pub addendum: Option<Addendum>,
    /// The ASVS level, if it is one that calls for reviews.
    pub level: Option<u8>,
    pub receipts: Vec<Receipt>,
    pub objection: Option<reviews::Objection>,
    via: String,
    state: OnceCell<Result<Fingerprint, std::io::Error>>,
}

impl Shipment {
    /// Fails if the addendum, the receipts, or the code that a review objects to cannot be read.
    fn of(context: &Context, folder: &Path) -> Result<Self, Doubt> {
        let here = context.machine;
        let is_here = folder == here.launch_dir
            || here
                .repo_at(folder)
                .is_some_and(|repo| repo.root == here.project());
        let machine = if is_here {
            here.with_cwd(here.cwd.clone())
        } else {
            here.at(folder)
        };

        let addendum = machine.try_addendum()?;
        let level = addendum
            .as_ref()
            .and_then(Addendum::level)
            .filter(|level| *level >= 2);
        let receipts = context
            .case
            .lookups
            .receipts(&machine.main_checkout())
            .map_err(Doubt)?;

        let mut shipment = Self {
            machine,
            addendum,
            level,
            receipts,
            objection: None,
            via: String::new(),
            state: OnceCell::new(),
        };
        shipment.objection = reviews::Objection::among(&shipment.receipts, || shipment.state());

        // The state is only taken if some review objects. Without it, that review may be of this very code.
        if shipment.objection.is_none()
            && let Some(Err(error)) = shipment.state.get()
        {
            return Err(Doubt(format!(
                "the project's files cannot be read ({error})"
            )));
        }
        Ok(shipment)
    }

    /// The project in this folder if its reviews matter, or else the one around it if that one's do.
    fn that_matters(context: &Context, folder: &Path) -> Result<Option<Self>, Doubt> {
        let own = Self::of(context, folder)?;
        if own.matters() {
            Ok(Some(own))
        } else {
            own.enclosing(context)
        }
    }

    fn matters(&self) -> bool {
        self.level.is_some() || self.objection.is_some()
    }

    /// The project around this one, if its reviews cover this one and matter.
    fn enclosing(&self, context: &Context) -> Result<Option<Self>, Doubt> {
        let receipts_of = |project: &Path| context.case.lookups.receipts(project);
        let Some(outer) =
            reviews::enclosing(&self.machine, context.machine.project(), &receipts_of)
                .map_err(Doubt)?
        else {
            return Ok(None);
        };
        Ok(Some(Self::of(context, &outer)?).filter(Self::matters))
    }

    /// The fingerprint of the code, or `None` if it cannot be taken. Taking it reads every file.
    pub fn state(&self) -> Option<&Fingerprint> {
        let take = || git::fingerprint(&self.machine, self.machine.project());
        self.state.get_or_init(take).as_ref().ok()
    }

    /// Objects once for each state of the code. `approval` is given the project and that state.
    pub fn object_once(
        &self,
        context: &Context,
        reason: String,
        approval: impl FnOnce(PathBuf, Option<String>) -> Approval,
    ) -> Answer {
        let objection = Objection::new(reason, &self.via);
        let Some(state) = self.state() else {
            // A yes to code that cannot be told from any other would cover all later changes.
            return Answer::Objects(objection);
        };

        let project = self.machine.project().to_path_buf();
        context.once(approval(project, Some(state.code.clone())), objection)
    }
}

/// Lets `check` answer for the first step that ships a project whose reviews matter, if there is one.
pub fn check_with(context: &Context, check: fn(&Context, &Shipment) -> Answer) -> Answer {
    match context.shipment.get_or_init(|| search(context)) {
        Ok(None) => Answer::Clear,
        Ok(Some(shipment)) => check(context, shipment),
        Err(doubt) => Answer::cannot_tell(doubt, "ships code that has not been reviewed", ""),
    }
}

fn search(context: &Context) -> Result<Option<Shipment>, Doubt> {
    // What goes out from a folder that cannot be looked at is taken to be the conversation's project.
    let here = &context.machine.launch_dir;
    // Each folder is looked at once, however many steps push from it.
    let mut by_folder = BTreeMap::new();
    for step in context.steps {
        let folder = match &step.effect {
            Effect::Git {
                repo,
                change: GitChange::Push { .. },
            } => repo,
            Effect::Tag(tag) => tag.folder.as_ref().unwrap_or(here),
            Effect::PushTags(push) => push.folder.as_ref().unwrap_or(here),
            Effect::Publish(_) | Effect::Deploy(_) | Effect::PushElsewhere(_) => here,
            _ => continue,
        };

        let found = by_folder
            .entry(folder)
            .or_insert_with(|| Shipment::that_matters(context, folder));
        if matches!(found, Ok(None)) || !ships(context, folder, step) {
            continue;
        }

        let via = step.via.clone();
        let shipment = std::mem::replace(found, Ok(None))?;
        return Ok(shipment.map(|shipment| Shipment { via, ..shipment }));
    }
    Ok(None)
}

/// A push ships if it may go to the default branch, or carries a tag that the server lacks. One that
/// git cannot tell about counts.
fn ships(context: &Context, folder: &Path, step: &Step) -> bool {
    match (&step.effect, context.machine.repo_at(folder)) {
        (
            Effect::Git {
                change: GitChange::Push { branches, .. },
                ..
            }
            | Effect::PushElsewhere(branches),
            repo,
        ) => !branches.is_empty() && goes_live(repo.as_deref(), branches).unwrap_or(true),
        (Effect::PushTags(push), Some(repo)) if push.folder.is_some() => context
            .case
            .lookups
            .publishes_tags(&repo, push)
            .unwrap_or(true),
        (Effect::PushTags(push), _) => push.folder.is_none(),
        _ => true,
    }
}

fn goes_live(repo: Option<&Repo>, branches: &[PushedBranch]) -> Result<bool, GitError> {
    let is_pushed = |name: &str| branches.iter().any(|branch| git::may_go_to(branch, name));
    if HOSTED_BRANCHES.into_iter().any(is_pushed) {
        return Ok(true);
    }
    let Some(repo) = repo else {
        return Ok(USUAL_DEFAULT_BRANCHES.into_iter().any(is_pushed));
    };

    let defaults = repo.default_branches()?;
    if defaults.iter().any(|name| is_pushed(name)) {
        return Ok(true);
    }

    let mut exists = false;
    for name in &defaults {
        exists |= repo.commit(name)?.is_some() || repo.commit(&format!("origin/{name}"))?.is_some();
    }
    // Where no branch has a usual name, any may be the default one.
    Ok(!exists)
}
