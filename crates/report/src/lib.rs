//! What the agents did: a page made from the log, and a replay of conversations from before the install.

mod page;
mod replay;

pub use page::page;
pub use replay::Replay;
