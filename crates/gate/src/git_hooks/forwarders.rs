//! Hooks for a repository that uses a shared hooks folder, as with a global `core.hooksPath`.
//!
//! Git knows only one folder. So the repository is pointed to one of handhold's, in which each script
//! hands on to the hook that git would have run.

use std::io;
use std::path::{Path, PathBuf};

use platform::files;
use project::Machine;
use project::git::Repo;

use super::{FOLDER_SETTING, HOOKS, block, configure};

/// As git's settings spell it, so that it holds when the repository is moved.
pub(super) const FOLDER: &str = "~/.handhold/git-hooks";
/// These change nothing just by being there. Any other is handed on only if the shared folder has it.
const USUAL: &str = "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit \
    prepare-commit-msg commit-msg post-commit pre-rebase post-checkout post-merge pre-push pre-receive \
    update post-receive post-update reference-transaction pre-auto-gc post-rewrite sendemail-validate";
const UNUSUAL: &str = "post-index-change push-to-checkout proc-receive p4-changelist p4-prepare-changelist \
    p4-post-changelist p4-pre-submit";
const HAND_ON: &str = r#"folder=$(git config --type=path --get-all core.hooksPath | grep -v '/\.handhold/git-hooks$' | tail -n 1)
hook=${folder:-$(git rev-parse --git-common-dir)/hooks}/${0##*/}
if [ -x "$hook" ]; then exec "$hook" "$@"; fi
"#;

/// Returns the folder that git uses from now on.
pub(super) fn install(machine: &Machine, repo: &Repo, shared: &Path) -> io::Result<PathBuf> {
    let folder = machine.guard_dir().join("git-hooks");
    let unusual = UNUSUAL
        .split_whitespace()
        .filter(|hook| shared.join(hook).exists());
    for hook in USUAL.split_whitespace().chain(unusual) {
        let gate = if HOOKS.contains(&hook) {
            block::block(hook, "")
        } else {
            String::new()
        };
        let script = folder.join(hook);
        // A script that has lost its run bit would otherwise keep that mode.
        if script.exists() && !files::is_runnable(&script) {
            std::fs::remove_file(&script)?;
        }
        files::replace(
            &script,
            format!("#!/bin/sh\n{gate}{HAND_ON}").as_bytes(),
            0o700,
        )?;
    }

    if repo.setting(FOLDER_SETTING)? != Some(FOLDER) {
        // The last value wins, and the one before it says where to hand on to.
        configure(repo, &["--add", FOLDER_SETTING, FOLDER])?;
    }
    Ok(folder)
}

/// The scripts stay, since other repositories may use them.
pub(super) fn uninstall(repo: &Repo) {
    // This fails only if the value is not there.
    _ = configure(
        repo,
        &["--unset-all", FOLDER_SETTING, "/\\.handhold/git-hooks$"],
    );
}
