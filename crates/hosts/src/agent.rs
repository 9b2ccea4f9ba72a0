//! The supported agents, and where each keeps its configuration.

use std::env;
use std::path::PathBuf;

use facts::Machine;
use platform::process;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    OpenCode,
    Pi,
    Crush,
    Cursor,
}

impl Agent {
    pub const ALL: [Self; 8] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Copilot,
        Self::OpenCode,
        Self::Pi,
        Self::Crush,
        Self::Cursor,
    ];

    /// As given to `--agent`. It is also the name of the agent's program.
    pub fn name(self) -> &'static str {
        [
            "claude", "codex", "gemini", "copilot", "opencode", "pi", "crush", "cursor",
        ][self as usize]
    }

    pub fn title(self) -> &'static str {
        [
            "Claude Code",
            "Codex",
            "Gemini CLI",
            "Copilot CLI",
            "OpenCode",
            "Pi",
            "Crush",
            "Cursor",
        ][self as usize]
    }

    /// Whether a note for its model can only be added to a call's result.
    pub fn hears_only_after_a_call(self) -> bool {
        matches!(self, Self::Gemini | Self::Pi)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.name() == name)
    }

    pub fn folder(self, machine: &Machine) -> PathBuf {
        let moved = |variable: &str, usual: &str| {
            env::var_os(variable)
                .map(PathBuf::from)
                .filter(|folder| folder.is_absolute())
                .unwrap_or_else(|| machine.home.join(usual))
        };
        match self {
            Self::Claude => machine.claude_dir.clone(),
            Self::Codex => moved("CODEX_HOME", ".codex"),
            Self::Gemini => machine.home.join(".gemini"),
            Self::Copilot => moved("COPILOT_HOME", ".copilot"),
            Self::OpenCode | Self::Crush => moved("XDG_CONFIG_HOME", ".config").join(self.name()),
            Self::Pi => machine.home.join(".pi/agent"),
            Self::Cursor => machine.home.join(".cursor"),
        }
    }

    /// The file that the agent loads into every conversation. Cursor keeps its own in the application.
    pub fn instructions_file(self, machine: &Machine) -> Option<PathBuf> {
        let folder = self.folder(machine);
        Some(match self {
            Self::Claude => folder.join("rules/handhold.md"),
            Self::Codex | Self::OpenCode | Self::Pi => folder.join("AGENTS.md"),
            Self::Gemini => folder.join("GEMINI.md"),
            Self::Copilot => folder.join("copilot-instructions.md"),
            Self::Crush => folder.with_file_name("AGENTS.md"),
            Self::Cursor => return None,
        })
    }

    pub fn is_present(self, machine: &Machine) -> bool {
        self.folder(machine).is_dir()
            || process::installed(self.name(), &machine.guard_dir()).is_some()
    }
}
