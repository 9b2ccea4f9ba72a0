//! The tool `ExitWorktree`, as the git commands that do the same.

use model::Action;
use platform::paths;
use project::Machine;
use serde_json::Value;

use crate::registration::quoted;

/// What leaving the session's worktree does. The tool names no folder: it is the one that the call runs in.
pub(super) fn exit(input: &Value, machine: &Machine) -> Vec<Action> {
    let repo = machine.repo_at(&paths::resolve(&machine.cwd));
    let worktree = repo.filter(|repo| repo.own_dir() != repo.common_dir());
    let Some(worktree) = worktree.filter(|_| input["action"] == "remove") else {
        return Vec::new();
    };

    // Without leave to discard, the tool refuses changes and commits just as git does.
    let folder = quoted(&worktree.root);
    if matches!(input["discard_changes"], Value::Null | Value::Bool(false)) {
        return vec![Action::Shell(format!("git worktree remove {folder}"))];
    }

    // The branch that goes is the one that `EnterWorktree` made, whichever is checked out by now.
    let branch = quoted(format!("worktree-{}", paths::name(&worktree.root)).as_ref());
    let main = quoted(&worktree.common_dir());
    vec![Action::Shell(format!(
        "git -C {main} branch -D {branch}; git worktree remove --force {folder}"
    ))]
}
