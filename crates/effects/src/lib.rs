//! What a tool call would do, as a list of effects. Nothing is ever run to find out.
//!
//! The [`tracer`] plays a call through against the real disk. [`bash`], [`powershell`] and [`code`]
//! each read one language, and [`programs`] knows what the programs they start would do.

mod args;
mod bash;
mod call;
mod code;
mod holes;
mod mcp;
mod powershell;
mod programs;
mod recipes;
mod sql;
mod tracer;

pub use call::{Limit, MAX_COMMAND_BYTES, Trace, summary, trace};
pub use recipes::gate_recipes;
