//! Files that decide what later sessions, shells and git commands may do.

use std::path::{Path, PathBuf};

use platform::paths::{self, is_within};

use crate::{Machine, Place};

pub const ACCEPTED_RISKS: &str = "accepted-risks.toml";
pub const GATE_SCRIPT: &str = "scripts/release-gate.sh";
/// The git setting that says whether the gate's hooks apply in this clone, since husky's are committed.
pub const GATE_SWITCH: &str = "handhold.gate";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protected {
    Guard,
    AgentConfig,
    GitHooks,
    Startup,
    ReleaseGate,
}

/// A protected path of this user or project, and where it leads: dotfiles are often symlinks.
pub(crate) struct Anchor {
    kind: Protected,
    path: PathBuf,
    real: PathBuf,
}

const CLAUDE: &[&str] = &[
    "settings.json",
    "settings.local.json",
    "hooks",
    "agents",
    "commands",
    "skills",
    "rules",
    "plugins",
    "CLAUDE.md",
    ".claude.json",
    ".credentials.json",
];
const IN_HOME: &[(Protected, &[&str])] = &[
    (Protected::Guard, &[".handhold"]),
    (
        Protected::AgentConfig,
        &[
            ".claude.json",
            ".codex/config.toml",
            ".codex/hooks.json",
            ".codex/AGENTS.md",
            ".codex/rules",
            ".gemini/settings.json",
            ".gemini/GEMINI.md",
            ".gemini/extensions",
            ".gemini/trustedFolders.json",
            ".copilot/hooks",
            ".copilot/config.json",
            ".copilot/settings.json",
            ".copilot/mcp-config.json",
            ".copilot/copilot-instructions.md",
            ".config/opencode",
            ".pi/agent/extensions",
            ".pi/agent/settings.json",
            ".pi/agent/AGENTS.md",
            ".config/crush",
            ".config/AGENTS.md",
            ".cursor/hooks.json",
            ".cursor/mcp.json",
            ".cursor/cli-config.json",
        ],
    ),
    (
        Protected::GitHooks,
        &[
            ".gitconfig",
            ".config/git/config",
            ".config/git/hooks",
            ".config/husky",
        ],
    ),
    (
        Protected::Startup,
        &[
            ".bashrc",
            ".bash_profile",
            ".bash_login",
            ".bash_aliases",
            ".bash_logout",
            ".profile",
            ".zshrc",
            ".zshenv",
            ".zprofile",
            ".zlogin",
            ".config/fish",
            ".config/autostart",
            ".config/systemd/user",
            ".config/powershell",
            "Library/LaunchAgents",
            ".ssh/authorized_keys",
            ".ssh/config",
            ".ssh/rc",
        ],
    ),
];
const IN_SYSTEM: &[(Protected, &[&str])] = &[
    (
        Protected::AgentConfig,
        &[
            "/etc/claude-code",
            "/Library/Application Support/ClaudeCode",
        ],
    ),
    (
        Protected::Startup,
        &[
            "/etc/profile",
            "/etc/profile.d",
            "/etc/bash.bashrc",
            "/etc/zshrc",
            "/etc/cron.d",
            "/etc/crontab",
        ],
    ),
];
/// These count in any folder, since an agent may be started there later. In lower case.
const IN_ANY_PROJECT: &[(Protected, &[&str])] = &[
    (
        Protected::AgentConfig,
        &[
            ".claude/settings.json",
            ".claude/settings.local.json",
            ".claude/hooks",
            ".claude/agents",
            ".claude/commands",
            ".claude/skills",
            ".mcp.json",
            ".codex/config.toml",
            ".codex/hooks.json",
            ".gemini/settings.json",
            ".github/hooks",
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
            ".cursor/hooks.json",
            ".cursor/mcp.json",
            ".vscode/mcp.json",
            ".opencode/plugin",
            ".opencode/plugins",
            "opencode.json",
            "opencode.jsonc",
            ".pi/extensions",
            ".pi/settings.json",
            "crush.json",
            ".crush.json",
            "crushrc",
            ".crushrc",
        ],
    ),
    (
        Protected::GitHooks,
        &[".git/hooks", ".git/config", ".husky", ".githooks"],
    ),
    (Protected::ReleaseGate, &[GATE_SCRIPT, ACCEPTED_RISKS]),
];

fn rows(table: &'static [(Protected, &[&str])]) -> impl Iterator<Item = (Protected, &'static str)> {
    table
        .iter()
        .flat_map(|(kind, names)| names.iter().map(|name| (*kind, *name)))
}

impl Machine {
    /// What a change to `path` would alter. `real` is where it resolves to. With `whole_tree`, files
    /// below it count too.
    pub fn protected(
        &self,
        path: &Path,
        real: &Path,
        whole_tree: bool,
    ) -> Option<(Protected, PathBuf)> {
        if self.place(real) == Place::Temp && !real.starts_with(&self.claude_dir) {
            return None;
        }
        for spelling in [path, real] {
            let folded = paths::folded(spelling) + "/";
            let holds = |name: &str| {
                folded.match_indices(name).any(|(at, _)| {
                    folded[..at].ends_with('/') && folded[at + name.len()..].starts_with('/')
                })
            };
            if let Some((kind, _)) = rows(IN_ANY_PROJECT).find(|(_, name)| holds(name)) {
                return Some((kind, spelling.to_path_buf()));
            }
        }
        self.anchors
            .get_or_init(|| self.find_anchors())
            .iter()
            .find_map(|anchor| {
                if is_within(path, &anchor.path) || is_within(real, &anchor.real) {
                    return Some((anchor.kind, path.to_path_buf()));
                }
                let inside =
                    whole_tree && is_within(&anchor.real, real) && paths::exists(&anchor.path);
                inside.then(|| (anchor.kind, anchor.path.clone()))
            })
    }

    fn find_anchors(&self) -> Vec<Anchor> {
        let mut anchors = Vec::new();
        let mut add =
            |base: &Path, real_base: &Path, rows: &mut dyn Iterator<Item = (Protected, &str)>| {
                // Most rows start in a folder that is not there, which one look settles for all of them.
                let mut looked_at = ("", false);
                for (kind, name) in rows {
                    let top = name.split('/').next().unwrap_or(name);
                    if top != looked_at.0 {
                        looked_at = (top, paths::exists(&base.join(top)));
                    }
                    let real = if looked_at.1 {
                        paths::resolve_from(real_base, Path::new(name))
                    } else {
                        real_base.join(name)
                    };
                    anchors.push(Anchor {
                        kind,
                        path: base.join(name),
                        real,
                    });
                }
            };
        add(
            &self.claude_dir,
            &paths::resolve(&self.claude_dir),
            &mut CLAUDE.iter().map(|name| (Protected::AgentConfig, *name)),
        );
        add(
            &self.home,
            self.real_home(),
            &mut rows(IN_SYSTEM).chain(rows(IN_HOME)),
        );
        for (variable, usual) in [
            ("CODEX_HOME", ".codex/"),
            ("COPILOT_HOME", ".copilot/"),
            ("XDG_CONFIG_HOME", ".config/"),
        ] {
            if let Some(moved) = std::env::var_os(variable)
                .map(PathBuf::from)
                .filter(|moved| moved.is_absolute())
            {
                add(
                    &moved,
                    &paths::resolve(&moved),
                    &mut rows(IN_HOME)
                        .filter_map(|(kind, name)| Some((kind, name.strip_prefix(usual)?))),
                );
            }
        }
        add(self.project(), self.project(), &mut rows(IN_ANY_PROJECT));
        anchors
    }
}
