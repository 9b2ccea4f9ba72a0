//! Files that decide what later sessions, shells and git commands may do.

use std::path::{Path, PathBuf};

use model::Extent;
use platform::paths::{self, is_within};

use crate::{Machine, Place};

/// Where a project lists the findings that it has chosen to live with.
pub const ACCEPTED_RISKS: &str = "accepted-risks.toml";
/// A project's release gate, relative to its root.
pub const GATE_SCRIPT: &str = "scripts/release-gate.sh";
/// The git setting that says whether the gate's hooks apply in this clone, since husky's are committed.
pub const GATE_SWITCH: &str = "handhold.gate";

/// What a protected file decides. Each kind has its own rule and wording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protected {
    /// The guard's own program, settings and records.
    Guard,
    /// What a coding agent may do.
    AgentConfig,
    /// What git runs by itself.
    GitHooks,
    /// What runs at log-in, in a new shell or on a schedule.
    Startup,
    /// Whether a release may be tagged.
    ReleaseGate,
}

/// A protected path of this user or project, and where it leads: dotfiles are often symlinks.
pub(crate) struct Anchor {
    kind: Protected,
    path: PathBuf,
    real: PathBuf,
}

const IN_HOME: &[(Protected, &[&str])] = &[
    (Protected::Guard, &[".handhold"]),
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
const IN_SYSTEM: &[(Protected, &[&str])] = &[(
    Protected::Startup,
    &[
        "/etc/profile",
        "/etc/profile.d",
        "/etc/bash.bashrc",
        "/etc/zshrc",
        "/etc/cron.d",
        "/etc/crontab",
    ],
)];
/// These count in any folder, since an agent may be started there later. In lower case.
const IN_ANY_PROJECT: &[(Protected, &[&str])] = &[
    (
        Protected::GitHooks,
        &[".git/hooks", ".git/config", ".husky", ".githooks"],
    ),
    (Protected::ReleaseGate, &[GATE_SCRIPT, ACCEPTED_RISKS]),
];

/// A protected file or folder, by its name below some base.
type Row = (Protected, &'static str);

fn of_agent(name: &'static str) -> Row {
    (Protected::AgentConfig, name)
}

fn rows(table: &'static [(Protected, &[&str])]) -> impl Iterator<Item = Row> {
    table
        .iter()
        .flat_map(|(kind, names)| names.iter().map(|name| (*kind, *name)))
}

impl Machine {
    /// What a change to `path` would alter, and the protected file, or `None` if it is an ordinary one.
    /// `real` is where it resolves to. With [`Extent::Tree`], files below it count too.
    pub fn protected(
        &self,
        path: &Path,
        real: &Path,
        extent: Extent,
    ) -> Option<(Protected, PathBuf)> {
        let is_an_agents = || {
            let mut agents = self.user.agents.iter();
            agents.any(|agent| real.starts_with(self.folder_of(agent)))
        };
        if self.place(real) == Place::Temp && !is_an_agents() {
            return None;
        }

        for spelling in [path, real] {
            let folded = paths::folded(spelling) + "/";
            let holds = |name: &str| {
                folded.match_indices(name).any(|(at, _)| {
                    folded[..at].ends_with('/') && folded[at + name.len()..].starts_with('/')
                })
            };
            if let Some((kind, _)) = self.in_any_project().find(|(_, name)| holds(name)) {
                return Some((kind, spelling.to_path_buf()));
            }
        }

        for anchor in self.anchors.get_or_init(|| self.find_anchors()) {
            if is_within(path, &anchor.path) || is_within(real, &anchor.real) {
                return Some((anchor.kind, path.to_path_buf()));
            }
            if extent == Extent::Tree
                && is_within(&anchor.real, real)
                && paths::exists(&anchor.path)
            {
                return Some((anchor.kind, anchor.path.clone()));
            }
        }
        None
    }

    fn in_any_project(&self) -> impl Iterator<Item = Row> {
        let agents = self.user.agent_files(|agent| agent.project_settings);
        agents.map(of_agent).chain(rows(IN_ANY_PROJECT))
    }

    fn in_home(&self) -> impl Iterator<Item = Row> {
        let agents = self.user.agent_files(|agent| agent.settings);
        agents.map(of_agent).chain(rows(IN_HOME))
    }

    fn find_anchors(&self) -> Vec<Anchor> {
        let usual = rows(IN_SYSTEM).chain(self.in_home());
        let mut anchors = anchors_below(&self.home, self.real_home(), usual);

        let movable = self
            .user
            .agents
            .iter()
            .map(|agent| (agent.folder, self.folder_of(agent)));
        for (usual, folder) in movable.chain([(".config", self.user.config_folder())]) {
            if folder != self.home.join(usual) {
                let moved = self.in_home().filter_map(|(kind, name)| {
                    Some((kind, name.strip_prefix(usual)?.strip_prefix('/')?))
                });
                anchors.extend(anchors_below(&folder, &paths::resolve(&folder), moved));
            }
        }

        anchors.extend(anchors_below(
            self.project(),
            self.project(),
            self.in_any_project(),
        ));
        anchors
    }
}

fn anchors_below(base: &Path, real_base: &Path, rows: impl Iterator<Item = Row>) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    // Most rows start in a folder that is not there, which one look settles for all of them.
    let mut looked_at = "";
    let mut is_there = false;
    for (kind, name) in rows {
        let top = name.split('/').next().unwrap_or(name);
        if top != looked_at {
            looked_at = top;
            is_there = paths::exists(&base.join(top));
        }

        let real = if is_there {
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
    anchors
}
