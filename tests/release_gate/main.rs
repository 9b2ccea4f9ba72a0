//! No tag while the repository's gate says no. The repositories, remotes and release tools are real.

#[path = "../common/mod.rs"]
mod common;

mod agent;
mod changes;
mod git_hooks;
mod passes;
mod starter;
mod taskfile;
mod tools;

use common::*;

const GATE: &str = "scripts/release-gate.sh";
const FAILING: &str = "#!/bin/sh\necho 'G2 does not hold'\nexit 1\n";
const COUNTING: &str = "#!/bin/sh\necho run >> \"$HOME/runs\"\n";
/// Fails while the checklist has an unticked box.
const CHECKING: &str = "#!/bin/sh\necho run >> \"$HOME/runs\"\n! grep -F '[ ]' RELEASE.md\n";

/// Everything is pushed, and there are no tags.
fn published(gate: &str, content: &str) -> World {
    let world = World::clean();
    world.write(gate, content);
    world.write("RELEASE.md", "- [x] Done\n");
    world.sh(
        "git add -A; git commit -qm Gate; git init -q --bare ~/origin.git; git remote add origin \
         ~/origin.git; git push -qu origin main",
    );
    world
}

/// The tag `v1.2.3` waits on the checked-out commit.
fn with_gate(name: &str, content: &str) -> World {
    let world = published(name, content);
    world.write("../bin/npm", "#!/bin/sh\nexit 1\n");
    world.sh("git tag -a v1.2.3 -m x; git branch v9.9.9; git config alias.mark tag");
    world
}

fn with_hooks(world: World) -> World {
    world.install();
    world.sh("$HH gate install");
    world
}

/// Commits a checklist that is open or done.
fn set_checklist(world: &World, mark: char) {
    world.sh(&format!(
        "echo '- [{mark}] Step' >> ~/steps; tail -n 1 ~/steps > RELEASE.md; git commit -q --allow-empty \
         -am Checklist"
    ));
}

fn tags_on_server(world: &World) -> String {
    world
        .sh("git -C ~/origin.git tag | xargs")
        .trim()
        .to_owned()
}

/// Requires that the agent's hook gives this verdict, with these words.
#[track_caller]
fn says(world: &World, command: &str, verdict: &str, words: &str) {
    let answer = world.bash(command);
    assert!(
        answer.verdict == verdict && answer.reason.contains(words),
        "{command}: {answer:?}"
    );
}

/// Runs a command that the agent's hook lets through, as the agent would.
#[track_caller]
fn run_as_agent(world: &World, command: &str) -> Ran {
    says(world, command, "pass", "");
    let ran = world.try_sh(command);
    world.finished(command);
    ran
}

fn runs(world: &World) -> usize {
    std::fs::read_to_string(world.path("../runs"))
        .unwrap_or_default()
        .lines()
        .count()
}
