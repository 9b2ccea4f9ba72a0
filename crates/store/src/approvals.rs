//! Remembers the questions that were answered with yes.

use std::io;

use model::Approval;

use crate::{Mark, Store};

impl Store {
    /// Notes a yes, which lasts for a year.
    pub fn approve(&self, approval: &Approval) -> io::Result<()> {
        self.put(Mark::Approved, &serde_json::to_string(approval)?, &true)
    }

    /// False also if the note cannot be read, so that the question comes again.
    pub fn is_approved(&self, approval: &Approval) -> bool {
        serde_json::to_string(approval)
            .is_ok_and(|key| self.get::<bool>(Mark::Approved, &key).is_some())
    }
}
