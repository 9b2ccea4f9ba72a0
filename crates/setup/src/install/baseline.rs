//! The instructions, skills and subagents in `baseline/`.

use std::path::PathBuf;

use hosts::{Agent, Instructions};
use project::Machine;

macro_rules! embed {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../../baseline/", $path)))),*] };
}

/// Each with its path below Claude Code's folder.
pub(crate) const SUBAGENTS: [(&str, &str); 5] = embed!(
    "agents/intake-scout.md",
    "agents/threat-modeller.md",
    "agents/security-reviewer.md",
    "agents/dependency-checker.md",
    "agents/untrusted-reader.md"
);
pub(crate) const SKILLS: [(&str, &str); 5] = embed!(
    "skills/handhold-intake/SKILL.md",
    "skills/handhold-threat-model/SKILL.md",
    "skills/handhold-secure-code/SKILL.md",
    "skills/handhold-release/SKILL.md",
    "skills/handhold-undo/SKILL.md"
);

/// All that the agent is to load into every conversation.
pub(crate) fn instructions(agent: &dyn Agent) -> String {
    let common = include_str!("../../../../baseline/instructions.md");
    format!("{common}\n{}", agent.closing_instructions())
}

/// The whole files that an agent gets. One that does not load them by itself reads them from handhold's folder.
pub(crate) fn files(agent: &dyn Agent, machine: &Machine) -> Vec<(PathBuf, String)> {
    let shared = machine.guard_dir().join("baseline");
    let (folder, own_file) = match agent.instructions(machine) {
        Instructions::OwnFile(file) => (agent.folder(machine), Some(file)),
        Instructions::Block(_) => (shared, None),
        Instructions::Pasted => (shared.clone(), Some(shared.join("instructions.md"))),
    };

    let definitions = SUBAGENTS.iter().chain(&SKILLS);
    let mut files: Vec<(PathBuf, String)> = definitions
        .map(|(path, text)| (folder.join(path), (*text).to_owned()))
        .collect();
    files.extend(own_file.map(|file| (file, instructions(agent))));
    files
}
