//! What is true of this machine, looked up only when someone asks: where a path really leads, what
//! git has saved, what the user's settings say. Nothing here decides anything.

pub mod addendum;
pub mod agents;
pub mod git;
mod loss;
mod machine;
pub mod native_rules;
pub mod permissions;
mod protected;
pub mod regenerable;
mod secret_files;
pub mod settings;
pub mod taskfile;
pub mod text;
pub mod threat_model;
pub mod yaml;

pub use machine::{Machine, Place};
pub use protected::{ACCEPTED_RISKS, GATE_SCRIPT, GATE_SWITCH, Protected};
