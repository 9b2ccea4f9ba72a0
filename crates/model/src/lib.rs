//! The words that all other crates share: calls, effects, text with holes, packages and verdicts.
//! Nothing here reads a file or starts a program.

mod approval;
mod call;
mod effect;
pub mod file_set;
mod own_rules;
mod package;
mod release;
mod tag;
mod text;
pub mod url;
mod verdict;
pub mod wording;

pub use approval::Approval;
pub use call::{Action, Edit, Shell, ToolCall};
pub use effect::*;
pub use file_set::{Access, FileSet};
pub use own_rules::{FileUse, OwnRules, Strength};
pub use package::{Concern, Ecosystem, Package};
pub use release::{Recipe, Recipes, ReleaseCheck, ReleaseStop};
pub use tag::*;
pub use text::{FilePath, Text};
pub use verdict::{Level, Verdict};
