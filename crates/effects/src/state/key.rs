//! Names for all that a language keeps, and that a branch or a child process must not leak.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key<'a> {
    /// A shell or environment variable.
    Variable(Cow<'a, str>),
    /// The value that a secret file gives a variable, while the variable itself holds only a mark.
    Loaded(Cow<'a, str>),
    Alias(Cow<'a, str>),
    /// A shell's function.
    Function(Cow<'a, str>),
    /// A shell's positional parameters.
    Arguments,
    Switch(Switch),
    /// The working folder. See [`super::Branching::statement`].
    Folder,
    /// The stack of `pushd` or `Push-Location`.
    EarlierFolders,
    /// In lower case.
    PowerShellVariable(Cow<'a, str>),
    /// In lower case.
    PowerShellFunction(Cow<'a, str>),
    /// A name in Python or JavaScript, with the number of its scope.
    Code(usize, Cow<'a, str>),
}

/// A shell option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    /// `set -e`
    ExitOnError,
    /// `set -a`
    ExportAll,
    /// `set -x`
    Trace,
    Pipefail,
    /// Wildcards match hidden names.
    DotGlob,
    /// A wildcard that matches nothing is dropped.
    NullGlob,
    /// zsh's `^`, and its `~` between patterns.
    ExtendedGlob,
    /// The last stage of a pipeline runs in the shell itself. Always so in zsh.
    LastPipe,
    /// zsh splits the value of a variable into words, as bash always does.
    WordSplit,
    /// zsh expands wildcards in the value of a variable, as bash always does.
    GlobValues,
    /// zsh counts an array from 0 and takes its name for its first item, as bash always does.
    ZeroBasedArrays,
}

impl Key<'_> {
    pub fn into_owned(self) -> Key<'static> {
        let owned = |name: Cow<str>| Cow::Owned(name.into_owned());
        match self {
            Self::Variable(name) => Key::Variable(owned(name)),
            Self::Loaded(name) => Key::Loaded(owned(name)),
            Self::Alias(name) => Key::Alias(owned(name)),
            Self::Function(name) => Key::Function(owned(name)),
            Self::PowerShellVariable(name) => Key::PowerShellVariable(owned(name)),
            Self::PowerShellFunction(name) => Key::PowerShellFunction(owned(name)),
            Self::Code(scope, name) => Key::Code(scope, owned(name)),
            Self::Switch(switch) => Key::Switch(switch),
            Self::Arguments => Key::Arguments,
            Self::Folder => Key::Folder,
            Self::EarlierFolders => Key::EarlierFolders,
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
