//! The variables that the program was started with.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Read once, and then handed to whatever needs it. Tests make their own with `collect`.
#[derive(Clone, Default)]
pub struct Environment(Vec<(OsString, OsString)>);

impl Environment {
    /// This process's own variables. Only `main` calls this.
    pub fn of_process() -> Self {
        env::vars_os().collect()
    }

    /// The value, which may be empty, or `None` if the variable is not set.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        let (_, value) = self.0.iter().find(|(own, _)| own == name)?;
        Some(value)
    }

    /// `None` also if the value is not UTF-8.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.to_str()
    }

    /// `None` also if the value is not an absolute path.
    pub fn path(&self, name: &str) -> Option<&Path> {
        let path = Path::new(self.get(name)?);
        path.is_absolute().then_some(path)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The folders of `PATH`, in order.
    pub fn search_path(&self) -> impl Iterator<Item = PathBuf> {
        self.get("PATH").into_iter().flat_map(env::split_paths)
    }

    /// Finds a program on `PATH`, but never one that the project supplies.
    pub fn installed(&self, name: &str, project: &Path) -> Option<PathBuf> {
        self.search_path()
            .filter(|folder| folder.is_absolute() && !folder.starts_with(project))
            .map(|folder| folder.join(name))
            .find(|program| program.is_file())
    }

    /// A command that gets these variables and no others.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.iter());
        command
    }

    /// Only the variables whose names `is_kept` accepts.
    pub fn filtered(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        self.iter()
            .filter(|(name, _)| is_kept(&name.to_string_lossy()))
            .collect()
    }
}

impl<Name: Into<OsString>, Value: Into<OsString>> FromIterator<(Name, Value)> for Environment {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        let owned = |(name, value): (Name, Value)| (name.into(), value.into());
        Self(pairs.into_iter().map(owned).collect())
    }
}
