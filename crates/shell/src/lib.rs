//! Shell text to syntax tree, with no I/O and no knowledge of programs.
//!
//! It reads bash and zsh. Every word is fully
//! structured, so a command nested anywhere inside one is part of the tree.

mod ast;
mod braces;
mod escapes;
mod parser;

pub use ast::*;
pub use braces::expand_braces;
pub use escapes::{UNASSIGNED, unescape};
pub use parser::{Dialect, MAX_DEPTH, ParseError, is_name, parse, without_heredocs};
