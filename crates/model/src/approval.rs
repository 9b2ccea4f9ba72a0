//! The questions that one yes settles.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A project is named by its root. `state` is the fingerprint of its code, if that could be taken.
#[derive(Clone, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub enum Approval {
    /// Writing without an intake, for one conversation.
    Intake { project: PathBuf, session: String },
    WithoutReview {
        project: PathBuf,
        state: Option<String>,
    },
    WithoutThreatModel {
        project: PathBuf,
        state: Option<String>,
    },
    /// Shipping against the review that ended at this time.
    AgainstReview {
        project: PathBuf,
        state: Option<String>,
        review: Timestamp,
    },
    /// Publishing a tag whose commit the gate has not judged.
    Tag {
        git_folder: PathBuf,
        name: String,
        commit: String,
    },
}
