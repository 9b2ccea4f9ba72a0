//! The instructions, skills and subagents in `baseline/`.

use std::path::PathBuf;

use facts::Machine;
use hosts::Agent;

macro_rules! embed {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../baseline/", $path)))),*] };
}

/// Each with its path below Claude Code's folder.
pub const SUBAGENTS: [(&str, &str); 5] = embed!(
    "agents/intake-scout.md",
    "agents/threat-modeller.md",
    "agents/security-reviewer.md",
    "agents/dependency-checker.md",
    "agents/untrusted-reader.md"
);
pub const SKILLS: [(&str, &str); 4] = embed!(
    "skills/handhold-intake/SKILL.md",
    "skills/handhold-threat-model/SKILL.md",
    "skills/handhold-secure-code/SKILL.md",
    "skills/handhold-release/SKILL.md"
);

pub fn instructions(agent: Agent) -> String {
    let own = match agent {
        Agent::Claude => include_str!("../../../baseline/for-claude.md"),
        _ => include_str!("../../../baseline/for-other-agents.md"),
    };
    // OpenCode stops falling back on that file once it has one of its own.
    let fallback = if agent == Agent::OpenCode {
        "\nIf `~/.claude/CLAUDE.md` exists, read and follow it too.\n"
    } else {
        ""
    };
    format!(
        "{}\n{own}{fallback}",
        include_str!("../../../baseline/instructions.md")
    )
}

/// The whole files that an agent gets. Other agents than Claude Code read theirs from handhold's folder.
pub fn files(agent: Agent, machine: &Machine) -> Vec<(PathBuf, String)> {
    let is_claude = agent == Agent::Claude;
    let folder = if is_claude {
        machine.claude_dir.clone()
    } else {
        machine.guard_dir().join("baseline")
    };
    let files = SUBAGENTS
        .iter()
        .chain(&SKILLS)
        .map(|(path, text)| (folder.join(path), (*text).to_owned()));
    let own_file = agent
        .instructions_file(machine)
        .map_or(Some(folder.join("instructions.md")), |file| {
            is_claude.then_some(file)
        });
    files
        .chain(own_file.map(|file| (file, instructions(agent))))
        .collect()
}
