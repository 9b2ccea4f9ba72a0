//! Saves what a call would lose.

use policy::{Judgement, Loss};
use store::log::Record;
use undo::{Request, Snapshots};

use crate::before::Attempt;

impl Attempt<'_> {
    /// Takes a snapshot, and says truthfully what can be undone. Empty if the call loses nothing.
    pub(crate) fn save(&self, judgement: &Judgement, record: &mut Record) -> String {
        if !judgement.saves_anyway
            && judgement
                .findings
                .iter()
                .all(|finding| finding.rule.loss == Loss::None)
        {
            return String::new();
        }
        let (machine, config) = (self.machine, &self.config);
        let targets = undo::targets(machine, &judgement.steps);
        let is_partial = undo::is_beyond_reach(&judgement.steps)
            || judgement
                .findings
                .iter()
                .any(|finding| finding.rule.loss == Loss::Final);
        if targets.is_empty() {
            return if is_partial {
                "This cannot be undone.".to_owned()
            } else {
                String::new()
            };
        }
        (self.hook.wait)(config.undo.snapshot_seconds);
        match Snapshots::of(machine).save(&Request {
            machine,
            before: &record.input,
            targets: &targets,
            limits: Some(&config.undo),
        }) {
            Err(error) => format!("This cannot be undone, because {error}."),
            Ok(header) => {
                record.snapshot = header.id;
                match is_partial {
                    true => "Only the files and git work known now were saved for `handhold undo`. The rest cannot be undone.".to_owned(),
                    false => "A copy has been saved, so you can get it back with `handhold undo`.".to_owned(),
                }
            }
        }
    }
}
