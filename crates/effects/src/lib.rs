//! What a tool call would do, as a list of effects. Nothing is ever run to find out.
//!
//! The [`tracer`] plays a call through against the real disk. [`bash`], [`powershell`] and [`code`]
//! each read one language, and [`programs`] knows what the programs they start would do.

mod args;
mod bash;
mod call;
mod code;
mod describe;
mod effect;
mod file_set;
mod holes;
mod mcp;
mod package;
mod powershell;
mod programs;
mod recipes;
mod sql;
mod tag;
mod tracer;
mod url;

pub use call::{Action, Edit, Limit, MAX_COMMAND_BYTES, ToolCall, trace};
pub use effect::*;
pub use file_set::{Access, FileSet};
pub use holes::GAP;
pub use recipes::{Recipe, Recipes, gate_recipes};
pub use tag::*;

pub fn is_local_address(address: &str) -> bool {
    !address.is_empty() && url::is_local(&url::host(address))
}
