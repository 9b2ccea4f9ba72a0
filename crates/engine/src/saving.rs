//! Saves what a call would lose.

use policy::{Judgement, Loss};
use store::log::Record;
use undo::{Request, Snapshots};

use crate::before::Attempt;

impl Attempt<'_> {
    /// Takes a snapshot, and says truthfully what can be undone. Empty if the call loses nothing.
    pub(crate) fn save(&self, judgement: &Judgement, record: &mut Record) -> String {
        let losses = || judgement.findings.iter().map(|finding| finding.rule.loss);
        if !judgement.saves_anyway && losses().all(|loss| loss == Loss::None) {
            return String::new();
        }

        let (machine, config) = (self.machine, &self.config);
        let targets = undo::targets(machine, &judgement.steps);
        let is_partial =
            undo::is_beyond_reach(&judgement.steps) || losses().any(|loss| loss == Loss::Final);
        if targets.is_empty() {
            return if is_partial {
                "This cannot be undone.".to_owned()
            } else {
                String::new()
            };
        }

        (self.hook.wait)(config.undo.snapshot_seconds);
        let request = Request {
            machine,
            before: &record.input,
            targets: &targets,
            limits: Some(&config.undo),
        };
        let saved = match Snapshots::of(machine).save_what_fits(&request) {
            Ok(saved) => saved,
            Err(error) => return format!("This cannot be undone, because {error}."),
        };
        record.snapshot = saved.header.id;

        if let Some((first, error)) = saved.left_out.first() {
            let paths: Vec<_> = saved.left_out.iter().map(|(path, _)| path).collect();
            let which = match paths.len() {
                1 => "that".to_owned(),
                _ => machine.display(first),
            };
            let rest = if is_partial {
                "Of the rest, only the files and git work known now were saved"
            } else {
                "The rest has been saved"
            };
            return format!(
                "The loss of {} cannot be undone: {which} was left out because {error}. {rest} for \
                 `handhold undo`.",
                machine.name_files(&paths)
            );
        }

        let words = if is_partial {
            "Only the files and git work known now were saved for `handhold undo`. The rest cannot \
             be undone."
        } else {
            "A copy has been saved, so you can get it back with `handhold undo`."
        };
        words.to_owned()
    }
}
