//! The permission rules that a user has written in an agent's own settings.

use std::path::Path;

/// What a list does to the calls that it names.
#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    /// The user is asked.
    Ask,
    /// They are refused.
    Deny,
}

/// What a rule about files is for.
#[derive(Clone, Copy, PartialEq)]
pub enum FileUse {
    /// Looking at a file, or at the names in a folder.
    Read,
    /// Changing or deleting one.
    Edit,
}

/// One list of rules, matched as its agent would match it. Each `for_` method gives the rule that applies,
/// as the user wrote it.
pub trait OwnRules {
    /// Whether the list asks or denies.
    fn strength(&self) -> Strength;

    /// The settings file that holds it.
    fn file(&self) -> &Path;

    /// For any use of the tool with this name.
    fn for_tool(&self, tool: &str) -> Option<&str>;

    /// For a program and its arguments, with spaces between them.
    fn for_command(&self, command: &str) -> Option<&str>;

    /// For a fetch from this host.
    fn for_host(&self, host: &str) -> Option<&str>;

    /// False if [`Self::for_path`] would never give a rule, so that no folder has to be searched.
    fn mentions(&self, usage: FileUse) -> bool;

    /// For this spelling of an absolute path, or a folder that it is in.
    fn for_path(&self, usage: FileUse, path: &Path) -> Option<&str>;
}
