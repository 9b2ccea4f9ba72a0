//! One file for each subcommand. Each `run` returns the exit status.

pub mod allow;
pub mod bom;
pub mod check;
pub mod doctor;
pub mod gate;
pub mod history;
pub mod inspect;
pub mod install;
pub mod intake;
pub mod log;
pub mod redo;
pub mod replay;
pub mod report;
pub mod rules;
pub mod scan;
pub mod secret;
pub mod status;
pub mod undo;
pub mod uninstall;
