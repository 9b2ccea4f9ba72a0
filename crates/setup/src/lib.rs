//! Puts the guard in place, and tells whether it is: `install`, `doctor`, `inspect`, and the check at the start
//! of a conversation.

pub mod doctor;
pub mod inspect;
pub mod install;
pub mod session;
