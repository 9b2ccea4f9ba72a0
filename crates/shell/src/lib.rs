//! Shell text to syntax tree, with no I/O and no knowledge of programs.
//!
//! The grammar is bash's, plus the zsh forms that turn up in everyday commands. Every word is fully
//! structured, so a command nested anywhere inside one is part of the tree.

mod ast;
mod braces;
mod escapes;
mod parser;

pub use ast::*;
pub use braces::expand_braces;
pub use escapes::unescape;
pub use parser::{MAX_DEPTH, ParseError, is_name, parse, without_heredocs};
