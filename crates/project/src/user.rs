//! What stays the same from one call to the next: home, the environment, and where agents keep their files.

use std::path::{Path, PathBuf};

use platform::Environment;

/// The person whose calls are judged.
pub struct User {
    /// An absolute path, as the environment spells it.
    pub home: PathBuf,
    /// The variables that the agent shares with its hook.
    pub environment: Environment,
    /// One for each agent that is supported, whether or not it is installed.
    pub agents: Vec<&'static AgentFiles>,
}

/// Where one agent keeps its files. Paths are relative, with `/` between their parts.
pub struct AgentFiles {
    /// Its own folder, below home. One that starts with `.config/` follows `XDG_CONFIG_HOME`.
    pub folder: &'static str,
    /// The variable that moves that folder, if there is one.
    pub moved_by: Option<&'static str>,
    /// The files and folders that decide what it may do: below home, or absolute.
    pub settings: &'static [&'static str],
    /// The same in any project, in lower case.
    pub project_settings: &'static [&'static str],
    /// Where it keeps logins, below home and in lower case.
    pub credentials: &'static [&'static str],
    /// The files of a project that it loads as instructions.
    pub instructions: &'static [&'static str],
    /// The files of a project that it rewrites as it works, which is no change to the project.
    pub rewritten: &'static [&'static str],
}

impl AgentFiles {
    /// No files at all, to fill in the fields that an agent has no use for.
    pub const NONE: Self = Self {
        folder: "",
        moved_by: None,
        settings: &[],
        project_settings: &[],
        credentials: &[],
        instructions: &[],
        rewritten: &[],
    };
}

impl User {
    /// One kind of file, of all agents together.
    pub(crate) fn agent_files(
        &self,
        kind: fn(&AgentFiles) -> &'static [&'static str],
    ) -> impl Iterator<Item = &'static str> {
        self.agents
            .iter()
            .flat_map(move |agent| kind(agent))
            .copied()
    }

    /// `~/.config`, or wherever `XDG_CONFIG_HOME` has moved it.
    pub(crate) fn config_folder(&self) -> PathBuf {
        match self.environment.path("XDG_CONFIG_HOME") {
            Some(moved) => moved.to_path_buf(),
            None => self.home.join(".config"),
        }
    }

    /// Whether an agent rewrites this file by itself, in whichever project it lies.
    pub(crate) fn is_rewritten_by_agent(&self, file: &Path) -> bool {
        // Comparing bytes first keeps this cheap for every file of a large project.
        self.agent_files(|agent| agent.rewritten).any(|name| {
            platform::paths::bytes(file).ends_with(name.as_bytes()) && file.ends_with(name)
        })
    }
}
