//! Names for all that a shell keeps, and that a subshell or a branch must not leak.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    /// A shell or environment variable, `@` or `0`.
    Variable(Cow<'a, str>),
    /// The value that a secret file gives a variable, while the variable itself holds only a mark.
    Loaded(Cow<'a, str>),
    Alias(Cow<'a, str>),
    Switch(Switch),
    /// The stack of `pushd`.
    Folders,
    /// In lower case.
    PowerShellVariable(Cow<'a, str>),
    /// The stack of `Push-Location`.
    PowerShellFolders,
}

/// Something that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    /// `set -e`
    ExitOnError,
    /// `set -a`
    ExportAll,
    /// `set -x`
    Trace,
    Pipefail,
    DotGlob,
    ExtendedGlob,
    InLoop,
}

impl Key<'_> {
    pub fn into_owned(self) -> Key<'static> {
        let owned = |name: Cow<str>| Cow::Owned(name.into_owned());
        match self {
            Self::Variable(name) => Key::Variable(owned(name)),
            Self::Loaded(name) => Key::Loaded(owned(name)),
            Self::Alias(name) => Key::Alias(owned(name)),
            Self::PowerShellVariable(name) => Key::PowerShellVariable(owned(name)),
            Self::Switch(switch) => Key::Switch(switch),
            Self::Folders => Key::Folders,
            Self::PowerShellFolders => Key::PowerShellFolders,
        }
    }

    /// The name, if this is a variable that a script can set by it.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Variable(name) if shell::is_name(name) => Some(name),
            _ => None,
        }
    }
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(name: &'a str) -> Self {
        Self::Variable(name.into())
    }
}

impl<'a> From<&'a String> for Key<'a> {
    fn from(name: &'a String) -> Self {
        Self::Variable(name.into())
    }
}

impl From<Switch> for Key<'_> {
    fn from(switch: Switch) -> Self {
        Self::Switch(switch)
    }
}
