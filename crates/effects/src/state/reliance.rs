//! Follows which commits, tags and pushes must have succeeded for a call to get this far.

use super::{Moment, Tracer};

/// The steps whose failure would have ended the call by now, each with its moment.
#[derive(Clone, Default)]
pub struct Reliance(Vec<(usize, Moment)>);

impl Tracer<'_> {
    /// The position of the next step.
    pub fn position(&self) -> usize {
        self.steps.len()
    }

    /// Notes that the command of the next step fails if that step does.
    pub fn rely_on_next_step(&mut self) {
        self.reliance.0.push((self.position(), self.now()));
    }

    /// Notes that the call carries on even if the steps from this position on have failed.
    pub fn ignore_failure_since(&mut self, position: usize) {
        let kept = self
            .reliance
            .0
            .partition_point(|(step, _)| *step < position);
        self.reliance.0.truncate(kept);
    }

    /// The positions of the commits, tags and pushes that have certainly succeeded.
    pub fn succeeded_steps(&mut self) -> Vec<usize> {
        self.spend(self.reliance.0.len());
        self.reliance
            .0
            .iter()
            .filter(|(_, moment)| self.is_certain(*moment))
            .map(|(step, _)| *step)
            .collect()
    }
}
