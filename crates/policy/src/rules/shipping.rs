//! Whether a call ships a project whose reviews matter, found once for both rules that ask.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use effects::{Effect, GitChange, PushedBranch, Step};
use facts::addendum::Addendum;
use facts::git::{Fingerprint, GitError, Repo, USUAL_DEFAULT_BRANCHES};
use facts::{Machine, git};
use store::Approval;
use store::receipts::{self, Receipt};

use crate::answer::{Answer, Objection};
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
    pub objection: Option<receipts::Objection>,
    via: String,
    state: OnceCell<Option<Fingerprint>>,
}

impl Shipment {
    fn of(context: &Context, folder: &Path, via: &str) -> Self {
        let here = context.machine;
        let is_here = folder == here.launch_dir
            || here
                .repo_at(folder)
                .is_some_and(|repo| repo.root == here.project());
        let machine = if is_here {
            Machine::new(here.home.clone(), here.cwd.clone(), here.launch_dir.clone())
        } else {
            here.at(folder)
        };
        let addendum = machine.addendum();
        let level = addendum
            .as_ref()
            .and_then(Addendum::level)
            .filter(|level| *level >= 2);
        let receipts = context.store().receipts(&machine.main_checkout());

        let mut shipment = Self {
            machine,
            addendum,
            level,
            receipts,
            objection: None,
            via: via.to_owned(),
            state: OnceCell::new(),
        };
        shipment.objection = receipts::Objection::among(&shipment.receipts, || shipment.state());
        shipment
    }

    fn matters(&self) -> bool {
        self.level.is_some() || self.objection.is_some()
    }

    fn enclosing(&self, context: &Context) -> Option<Self> {
        let outer = receipts::enclosing(&self.machine, context.machine.project())?;
        Some(Self::of(context, &outer, &self.via))
    }

    /// The fingerprint of the code. Taking it reads every file.
    pub fn state(&self) -> Option<&Fingerprint> {
        self.state
            .get_or_init(|| git::fingerprint(&self.machine, self.machine.project()).ok())
            .as_ref()
    }

    /// Objects once for each state of the code. `approval` is given the project and that state.
    pub fn object_once(
        &self,
        context: &Context,
        reason: String,
        approval: impl FnOnce(PathBuf, Option<String>) -> Approval,
    ) -> Answer {
        let state = self.state().map(|state| state.code.clone());
        context.once(
            approval(self.machine.project().to_path_buf(), state),
            Objection::new(reason, &self.via),
        )
    }
}

pub fn find<'a>(context: &'a Context) -> Option<&'a Shipment> {
    context.shipment.get_or_init(|| search(context)).as_ref()
}

fn search(context: &Context) -> Option<Shipment> {
    // What goes out from a folder that cannot be looked at is taken to be the conversation's project.
    let here = &context.machine.launch_dir;
    context.steps.iter().find_map(|step| {
        let folder = match &step.effect {
            Effect::Git {
                repo,
                change: GitChange::Push { .. },
            } => repo,
            Effect::Tag(tag) => tag.folder.as_ref().unwrap_or(here),
            Effect::PushTags(push) => push.folder.as_ref().unwrap_or(here),
            Effect::Publish(_) | Effect::Deploy(_) | Effect::PushElsewhere(_) => here,
            _ => return None,
        };
        let own = Shipment::of(context, folder, &step.via);
        let shipment = if own.matters() {
            own
        } else {
            own.enclosing(context).filter(Shipment::matters)?
        };
        ships(context, folder, step).then_some(shipment)
    })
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
            .waiting(&repo, push, |_| true)
            .map_or(true, |waiting| !waiting.tags.is_empty()),
        (Effect::PushTags(push), _) => push.folder.is_none(),
        _ => true,
    }
}

fn goes_live(repo: Option<&Repo>, branches: &[PushedBranch]) -> Result<bool, GitError> {
    let is_pushed = |name: &str| branches.iter().any(|branch| branch.may_go_to(name));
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
