//! Which script files are read, and which count as installed programs.

use std::path::Path;

use model::Unfollowed;
use platform::paths;
use project::regenerable;

use super::Tracer;
use crate::holes::{is_known, shown};

/// Where people keep their own scripts, below the home folder.
pub const USERS_SCRIPTS: [&str; 2] = [".local/bin", "bin"];

impl Tracer<'_> {
    /// The text of a script that is about to run, unless it is an installed program's own code.
    pub fn script_text(&mut self, file: &str) -> Option<String> {
        let path = self.locate(file)?;
        let is_installed = ["/bin", "/sbin", "/usr", "/opt", "/etc", "/nix"]
            .iter()
            .any(|system| path.starts_with(system))
            && !path.starts_with(self.machine.project());
        // Installers put links to their own folders among the user's scripts.
        let is_hidden = |path: &Path| {
            self.machine.below_home(path).is_some_and(|rest| {
                let agents = self.machine.user.agents.iter().map(|agent| agent.folder);
                let is_users = agents
                    .chain(USERS_SCRIPTS)
                    .any(|folder| rest.starts_with(folder));
                rest.to_string_lossy().starts_with('.')
                    && !is_users
                    && !rest.starts_with(".dotfiles")
            })
        };
        let in_toolchain = !path.starts_with(self.machine.project())
            && (is_hidden(&path) || is_hidden(&paths::resolve(&path)));
        let in_cache = regenerable::is_in_cache(path.strip_prefix(&self.cwd).unwrap_or(&path));
        if !self.has_written(&path) && (is_installed || in_toolchain || in_cache || !is_known(file))
        {
            self.not_followed(Unfollowed::Program(shown(paths::name(&path))));
            return None;
        }
        let text = self.source_of(file)?;
        if !path.exists() || self.has_written(&path) {
            self.check_origin(&text);
        }
        Some(
            text.replace(crate::holes::DOWNLOADED, "")
                .replace(crate::holes::DECODED, ""),
        )
    }
}
