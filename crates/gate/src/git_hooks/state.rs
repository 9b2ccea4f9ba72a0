//! Whether git still runs the gate's hooks.

use std::path::Path;

use platform::{files, text};
use project::Machine;
use project::git::{GitError, Repo};

use super::{
    FOLDER_SETTING, HOOKS, SWITCH, block, forwarders, handed_on_to, hooks_folder, is_huskys, is_run,
};

/// Whether git runs the gate in one worktree.
#[derive(PartialEq)]
pub enum State {
    /// `handhold gate install` has not been run here, or has been taken back.
    NotAskedFor,
    /// Both hooks lead to the installed program.
    InForce,
    /// It was asked for, and no longer runs. Holds whole sentences that give the cause and the cure.
    Lapsed(String),
}

/// Reads the settings and the hooks, and runs none. Fails if git cannot read the repository's settings.
pub fn state(machine: &Machine, repo: &Repo) -> Result<State, GitError> {
    let folder = hooks_folder(machine, repo)?;
    let chosen = repo.setting(FOLDER_SETTING)?;
    let lapsed = |cause: &str, first: &str| {
        State::Lapsed(format!(
            "Git has stopped running the release gate in {}, because {cause}. Tags that you or a script \
             make there may go unchecked. To turn it on again, run {first}`handhold gate install` \
             there. To do without it, run `handhold gate uninstall`.",
            machine.at(&machine.home).display(&repo.root)
        ))
    };

    let is_installed = || files::is_runnable(&machine.guard_dir().join("bin/handhold"));
    Ok(match repo.setting(SWITCH)? {
        None if chosen != Some(forwarders::FOLDER) && !was_installed(repo, &folder) => {
            State::NotAskedFor
        }
        Some("on") if !is_installed() => {
            lapsed("handhold is not installed", "`handhold install` and then ")
        }
        Some("on") => match HOOKS.iter().find(|hook| !reaches_gate(&folder, hook)) {
            Some(hook) => lapsed(&cause(chosen, &folder, hook), ""),
            None => State::InForce,
        },
        _ => lapsed(&format!("the git setting {SWITCH} is no longer on"), ""),
    })
}

/// Looks only where nothing is committed, since a fresh clone has asked for nothing.
fn was_installed(repo: &Repo, folder: &Path) -> bool {
    block::is_in(&repo.common_dir().join("hooks").join(HOOKS[0]))
        || (is_huskys(folder) && block::is_in(&folder.join(HOOKS[0])))
}

fn reaches_gate(folder: &Path, hook: &str) -> bool {
    let script = folder.join(hook);
    let is_handed_on = || {
        handed_on_to(folder, hook).is_some_and(|next| block::is_in(&next) && is_run(folder, &next))
    };
    files::is_runnable(&script) && (block::is_in(&script) || is_handed_on())
}

/// `chosen` is the hooks folder that the settings name, if any.
fn cause(chosen: Option<&str>, folder: &Path, hook: &str) -> String {
    let script = folder.join(hook);
    let is_by =
        |manager: &&str| text::read(&script).is_some_and(|script| script.contains(*manager));
    if block::is_in(&script) {
        format!("its {hook} hook is no longer allowed to run")
    } else if is_huskys(folder) && !folder.exists() {
        "husky's hooks folder is not copied to a new worktree, or has been deleted".to_owned()
    } else if is_huskys(folder) {
        "husky has taken over the hooks".to_owned()
    } else if let Some(manager) = ["lefthook", "pre-commit"].into_iter().find(is_by) {
        format!("{manager} has replaced the {hook} hook")
    } else if chosen.is_some() && !HOOKS.iter().any(|hook| reaches_gate(folder, hook)) {
        format!("the git setting {FOLDER_SETTING} leads to other hooks")
    } else {
        format!("its {hook} hook has been removed or replaced")
    }
}
