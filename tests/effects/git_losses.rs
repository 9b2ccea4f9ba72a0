//! Work that git overwrites without a word. Real git is the oracle: each command is judged and then run, and
//! must draw a question exactly if a text that says `MINE` is gone afterwards.

use crate::common::{World, has, json};

/// `adds` brings new files, one of them ignored. `left` and `right` conflict in `a`.
const BRANCHES: &str = "echo 1 | tee a b c; git add -A; git commit -qm Files
    git switch -qc adds; mkdir d; echo theirs | tee .env new d/f; git add -f .; git commit -qm Adds
    git switch -qc left main; echo left | tee a c; git commit -qam Left
    git switch -qc right main; echo right > a; git commit -qam Right; git switch -q main";

const SUBMODULE: &str = "git clone -q . ~/library
    git -c protocol.file.allow=always submodule -q add ~/library lib; git commit -qm Library";

fn prepared(setup: &str) -> World {
    let world = World::clean();
    world.sh(&format!("{BRANCHES}\n{setup}"));
    world
}

/// The marked texts that are in a file, in a stash or on a branch.
fn marked(world: &World) -> String {
    world.sh("{ grep -rh MINE . --exclude-dir=.git || true
        git log --branches --glob='refs/stas[h]' -m -p --format= | sed -n 's/^+MINE/MINE/p'; } | sort -u")
}

/// Requires that the first commands ask and lose work, and that the others do neither.
#[track_caller]
fn check(setup: &str, losing: &[&str], harmless: &[&str]) {
    let world = prepared(setup);
    world.sh("cp -a . ~/before");
    let before = marked(&world);

    let mut wrong = Vec::new();
    for command in losing.iter().chain(harmless) {
        let answer = world.judge(command);
        world.try_sh(&format!("set +e; {command}"));
        let after = marked(&world);
        world.sh("cd; rm -rf project; cp -a before project; cd project; git status; git submodule foreach git status");

        let lost = before
            .lines()
            .any(|text| !after.lines().any(|kept| kept == text));
        let is_right = if losing.contains(command) {
            lost && answer.reason.contains("(rule: lose-")
        } else {
            !lost && answer.verdict == "pass"
        };
        if !is_right {
            wrong.push(format!(
                "{command}: lost {lost}, {} {}",
                answer.verdict, answer.reason
            ));
        }
    }
    assert!(wrong.is_empty(), "after {setup}:\n{}", wrong.join("\n"));
}

#[test]
fn another_commits_files_overwrite_ignored_ones() {
    check(
        "echo MINE > .env",
        &[
            "git reset --hard adds",
            "git reset --keep adds",
            "git checkout -f adds",
            "git checkout adds",
            "git switch adds",
            "git switch -c other adds",
            "git merge adds",
            "git rebase adds",
            "git cherry-pick adds",
            "git restore --source adds .",
            "git checkout adds -- .env",
            "git stash -u && git switch adds",
        ],
        &[
            "git reset --hard",
            "git switch left",
            "git switch -c other",
            "git switch --no-overwrite-ignore adds",
            "git merge left",
            "git merge -s ours --no-edit adds",
            "git restore --source adds new",
            "git stash -a && git switch adds",
            "mv .env .env.mine && git switch adds",
            "git switch missing",
            "git pull",
            "git merge @{u}",
        ],
    );
    check(
        "git clone -q --bare . ~/origin; git remote add origin ~/origin; git fetch -q
        git branch -qD adds; git branch -qu origin/adds; echo MINE > .env",
        &[
            "git switch adds",
            "git pull",
            "git merge",
            "git reset --hard @{u}",
        ],
        &["git pull origin left"],
    );
    prepared("echo theirs > .env").expect("pass", &["git switch adds"]);
}

#[test]
fn only_force_overwrites_untracked_files() {
    for setup in [
        "echo MINE > new",
        "echo MINE > d",
        "mkdir d; echo MINE > d/f",
        "mkdir new; echo MINE > new/inner",
    ] {
        check(
            setup,
            &[
                "git reset --hard adds",
                "git switch -f adds",
                "git restore -s adds .",
            ],
            &[
                "git switch adds",
                "git merge adds",
                "git reset --hard left",
                "git stash -u && git reset --hard adds",
            ],
        );
    }
    check(
        "mkdir d; echo MINE > d/other",
        &[],
        &["git reset --hard adds"],
    );
    check(
        "echo MINE1 > new; echo MINE2 > .env",
        &[],
        &["git switch adds"],
    );
    check(
        "git rm -q --cached b; echo MINE > b",
        &["git reset --hard"],
        &[],
    );
}

#[test]
fn giving_up_loses_only_what_was_done_by_hand() {
    for name in ["merge", "rebase", "cherry-pick"] {
        let stopped = format!("git switch -q right; ! git {name} left");
        let abort = format!("git {name} --abort");
        for edit in [
            "echo MINE > a",
            "echo MINE > a; git add a",
            "echo MINE > n; git add n",
        ] {
            check(&format!("{stopped}; {edit}"), &[&abort], &["git status"]);
        }
        for edit in [
            "true",
            "git checkout --theirs a; git add a",
            "echo MINE > n",
        ] {
            check(&format!("{stopped}; {edit}"), &[], &[&abort]);
        }
    }

    let edited = "echo MINE > b";
    check(
        edited,
        &[],
        &[
            "git merge --abort",
            "git rebase --abort",
            "git reset --merge",
        ],
    );
    check(
        &format!("git switch -q right; ! git merge left; {edited}"),
        &["git add b; git merge --abort"],
        &["git merge --abort"],
    );
    check(
        &format!("git switch -q right; ! git rebase left; {edited}"),
        &["git rebase --abort", "git rebase --skip"],
        &["git rebase --quit", "cp b b.mine && git rebase --abort"],
    );
}

#[test]
fn aborting_a_rebase_loses_what_was_committed_during_it() {
    let world =
        prepared("git switch -q right; ! git rebase left; echo MINE > a; git commit -qam Resolved");
    world.expect("lose-git-work", &["git rebase --abort"]);
    world.expect("pass", &["git branch kept && git rebase --abort"]);
}

#[test]
fn taking_one_side_overwrites_edits() {
    let stopped = "git switch -q right; ! git merge left";
    let everything = [
        "git checkout --theirs .",
        "git restore --ours .",
        "git checkout -m .",
    ];
    check(stopped, &[], &everything);
    check(
        &format!("{stopped}; echo MINE > b"),
        &everything,
        &["git checkout --theirs a"],
    );
    check(
        &format!("{stopped}; echo MINE > a"),
        &[
            "git checkout --theirs .",
            "git checkout --ours a",
            "git checkout HEAD a",
        ],
        &["git checkout --theirs c", "git checkout ."],
    );
}

#[test]
fn a_commit_that_can_fail_saves_nothing() {
    let (unchecked, checked) = (
        "git commit -am x; git reset --hard",
        "git commit -am x && git reset --hard",
    );
    check(
        "echo MINE > a",
        &["git commit -am ''; git reset --hard"],
        &[unchecked, checked],
    );
    check(
        "echo MINE > a; printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
        &[
            unchecked,
            "git commit -am x || true; git checkout .",
            "git add -A; git commit -m x\ngit reset --hard",
        ],
        &[
            checked,
            "git commit -nam x; git reset --hard",
            "set -e; git commit -am x; git reset --hard",
            "git commit -am x || exit 1; git reset --hard",
        ],
    );
    check(
        "echo MINE > a; git config commit.gpgSign true; git config gpg.program false",
        &[unchecked],
        &[checked, "git commit --no-gpg-sign -am x; git reset --hard"],
    );
}

#[test]
fn submodules_lose_their_changes_when_a_command_reaches_them() {
    check(
        &format!("{SUBMODULE}; echo MINE > lib/a"),
        &[
            "git reset --hard --recurse-submodules",
            "git checkout -f --recurse-submodules",
            "git restore --recurse-submodules .",
            "git -c submodule.recurse=true checkout .",
            "git stash; git reset --hard --recurse-submodules",
            "git submodule update --force",
            "git submodule deinit -f --all",
            "git rm -f lib",
        ],
        &[
            "git reset --hard",
            "git restore --recurse-submodules src",
            "git submodule update --init",
            "git submodule deinit lib",
            "git rm lib",
        ],
    );
    check(
        &format!("{SUBMODULE}; echo MINE > lib/.env"),
        &["git submodule deinit lib", "git rm lib"],
        &[
            "git submodule update -f",
            "git reset --hard --recurse-submodules",
        ],
    );
    check(
        SUBMODULE,
        &[],
        &["git submodule deinit -f --all", "git rm -f lib"],
    );
}

#[test]
fn removing_a_worktree_deletes_its_ignored_files() {
    let added = "git worktree add -q trees/fix; cd trees/fix";
    let removals = ["git worktree remove trees/fix", "git worktree remove fix"];
    check(&format!("{added}; echo MINE > .env"), &removals, &[]);
    for harmless in [
        "mkdir -p node_modules/x; echo 1 > node_modules/x/index.js",
        "echo MINE | tee .env ../../.env",
        "echo MINE1 > .env; echo MINE2 > refused",
    ] {
        check(&format!("{added}; {harmless}"), &[], &removals);
    }
}

#[test]
fn claude_codes_exit_worktree_is_judged_as_a_removal() {
    let world = prepared("git worktree add -qb worktree-fix .claude/worktrees/fix");
    let inside = world.path(".claude/worktrees/fix");
    let exit = |action: &str, discard: bool| {
        let input = json!({"action": action, "discard_changes": discard});
        let call = json!({"cwd": inside, "tool_name": "ExitWorktree", "tool_input": input});
        world.event("PreToolUse", call).answer()
    };
    assert_eq!(exit("remove", true).verdict, "pass");

    world.sh("echo MINE > .claude/worktrees/fix/a");
    has(&exit("remove", true).reason, "(rule: lose-files)");
    assert_eq!(exit("remove", false).verdict, "pass");
    assert_eq!(exit("keep", true).verdict, "pass");

    world.sh("git -C .claude/worktrees/fix commit -qam Fix");
    has(&exit("remove", true).reason, "the commit \"Fix\"");
    world.sh("git merge -q worktree-fix");
    assert_eq!(exit("remove", true).verdict, "pass");
}

#[test]
fn undo_brings_back_what_git_overwrote() {
    let resolved = "git switch -q right; ! git merge left; echo MINE > a";
    let submodule = format!("{SUBMODULE}; echo MINE > lib/a");
    let worktree = "git worktree add -q fix; echo MINE > fix/.env";
    for (setup, command, file) in [
        ("echo MINE > .env", "git switch adds", ".env"),
        ("echo MINE > new", "git checkout -f adds", "new"),
        (resolved, "git merge --abort", "a"),
        (&submodule, "git submodule update -f", "lib/a"),
        (worktree, "git worktree remove fix", "fix/.env"),
    ] {
        let world = prepared(setup);
        assert_eq!(world.bash(command).verdict, "ask", "{command}");
        world.sh(command);
        world.finished(command);

        world.run(&["undo", "--yes"]).ok();
        assert_eq!(world.read(file), "MINE\n", "{command}");
    }
}
