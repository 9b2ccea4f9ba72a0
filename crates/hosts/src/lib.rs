//! Translates between each coding agent and the guard: payload in, reply out, and registration.

mod agent;
mod patch;
mod payload;
pub mod probe;
mod questions;
pub mod registration;
mod reply;
mod tools;
pub mod transcript;

pub use agent::Agent;
pub use payload::{BadPayload, Event, MAX_PAYLOAD_BYTES, Payload, RawCall};
pub use reply::{Decision, Reply};
