//! Shell text to syntax tree, and words to options. There is no I/O here, and no knowledge of any one program.
//!
//! It reads bash and zsh. Every word is fully structured, so a command nested anywhere inside one is part of
//! the tree.

mod args;
mod ast;
mod braces;
mod escapes;
mod parser;

pub use args::Args;
pub use ast::*;
pub use braces::expand_braces;
pub use escapes::{UNASSIGNED, unescape};
pub use parser::{Dialect, MAX_DEPTH, ParseError, is_name, parse, without_heredocs};
