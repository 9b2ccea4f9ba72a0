//! Whether a call ships a project that is at ASVS level 2 or 3.

use effects::{Effect, GitChange};
use facts::Machine;
use facts::addendum::Addendum;
use store::receipts::Receipt;

use crate::context::Context;
use crate::rule::Objection;

pub struct Shipment<'a> {
    /// In the project that is shipped.
    pub machine: Machine,
    pub addendum: Addendum,
    pub receipts: Vec<Receipt>,
    level: u8,
    via: &'a str,
}

impl Shipment<'_> {
    pub fn objection(&self, lack: &str) -> Objection {
        Objection::new(
            format!("This ships a project at security level {}, and {lack}.", self.level),
            self.via,
        )
    }
}

pub fn find<'a>(context: &'a Context) -> Option<Shipment<'a>> {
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
        Some(Shipment { machine, addendum, receipts, level, via: &step.via })
    })
}
