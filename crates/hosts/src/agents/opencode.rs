//! OpenCode. It has no hooks, so a plugin in `shims/` calls ours.

use model::Shell;
use platform::Environment;
use project::{AgentFiles, Machine};

use crate::agent::users_shell;
use crate::registration::{Registration, WITHOUT_SUBAGENTS, binary, shim};
use crate::{Agent, tools};

const FILES: AgentFiles = AgentFiles {
    folder: ".config/opencode",
    settings: &[".config/opencode"],
    project_settings: &[
        ".opencode/plugin",
        ".opencode/plugins",
        "opencode.json",
        "opencode.jsonc",
    ],
    credentials: &[".local/share/opencode/auth.json"],
    ..AgentFiles::NONE
};

pub(crate) struct OpenCode;

impl Agent for OpenCode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn files(&self) -> &'static AgentFiles {
        &FILES
    }

    fn shell(&self, environment: &Environment) -> Shell {
        users_shell(environment, &["SHELL"])
    }

    fn mcp_name(&self, tool: &str) -> Option<String> {
        tools::bare_mcp_name(tool, '_', &["plan_enter", "plan_exit", "web_search"])
    }

    fn registration(&self, machine: &Machine) -> Registration {
        Registration::Own {
            file: self.folder(machine).join("plugins/handhold.js"),
            content: shim(include_str!("../../shims/opencode.js"), &binary(machine)),
        }
    }

    fn closing_instructions(&self) -> String {
        // It stops falling back on that file once it has one of its own.
        format!("{WITHOUT_SUBAGENTS}\nIf `~/.claude/CLAUDE.md` exists, read and follow it too.\n")
    }

    fn startup_code(&self) -> &'static [&'static str] {
        &[".opencode/plugin", ".opencode/plugins"]
    }
}
