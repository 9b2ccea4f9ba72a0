//! Whether a call ships a project that is at ASVS level 2 or 3, found once for both rules that ask.

use std::cell::OnceCell;

use effects::{Effect, GitChange};
use facts::addendum::Addendum;
use facts::{Machine, git};
use store::receipts::Receipt;

use crate::context::Context;
use crate::rule::Objection;

pub struct Shipment {
    /// In the project that is shipped.
    pub machine: Machine,
    pub addendum: Addendum,
    pub receipts: Vec<Receipt>,
    level: u8,
    via: String,
    state: OnceCell<Option<String>>,
}

impl Shipment {
    /// The fingerprint of the code. Taking it reads every file.
    pub fn state(&self) -> Option<&str> {
        self.state.get_or_init(|| git::fingerprint(&self.machine, self.machine.project()).ok()).as_deref()
    }

    /// Objects once for each rule and state of the code.
    pub fn object_once(&self, context: &Context, rule: &str, lack: &str) -> Option<Objection> {
        let reason = format!("This ships a project at security level {}, and {lack}.", self.level);
        let key = format!("{rule} {} {:?}", self.machine.project().display(), self.state());
        context.once(key, Objection::new(reason, &self.via))
    }
}

pub fn find<'a>(context: &'a Context) -> Option<&'a Shipment> {
    context.shipment.get_or_init(|| search(context)).as_ref()
}

fn search(context: &Context) -> Option<Shipment> {
    let here = context.machine;
    context.steps.iter().find_map(|step| {
        let folder = match &step.effect {
            Effect::Git { repo, change: GitChange::Push(_) } => repo,
            Effect::Tag(tag) => tag.folder.as_ref()?,
            Effect::Publish(_) | Effect::Deploy(_) => &here.launch_dir,
            _ => return None,
        };
        let is_here = here.repo_at(folder).is_some_and(|repo| repo.root == here.project());
        let machine = if is_here {
            Machine::new(here.home.clone(), here.cwd.clone(), here.launch_dir.clone())
        } else {
            here.at(folder)
        };
        let addendum = machine.addendum()?;
        let level = addendum.level().filter(|level| *level >= 2)?;
        if let Effect::Git { change: GitChange::Push(branches), .. } = &step.effect {
            let repo = here.repo_at(folder)?;
            branches
                .iter()
                .find(|(_, branch)| repo.is_default_branch(branch.trim_start_matches("refs/heads/")))?;
        }
        let receipts = context.store().receipts(&machine.main_checkout());
        Some(Shipment { machine, addendum, receipts, level, via: step.via.clone(), state: OnceCell::new() })
    })
}
