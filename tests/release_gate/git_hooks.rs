//! Git's own hooks, alone and beside other hook managers.

use crate::*;

#[test]
fn gits_own_hooks_bind_everyone_and_leave_the_rest_working() {
    let world = with_gate(GATE, &format!("{COUNTING}test -e \"$HOME/green\"\n"));
    let own = "#!/bin/sh\ncat >> \"$HOME/pushed\"\n";
    world.write(".git/hooks/pre-push", own);
    world.install();
    world.run(&["gate", "install"]).ok();
    world.sh(
        "git clone -q ~/origin.git ~/theirs -b main; cd ~/theirs; git commit -q --allow-empty -m T; git \
         tag v0.9; git push -q origin main v0.9",
    );
    world.sh(
        "git pull -q --tags; git gc -q; git commit -q --allow-empty -m A; git push -q; git tag -d v0.9; \
         git fetch -q --tags; git rev-parse v0.9",
    );
    assert_eq!(runs(&world), 0);
    has(&world.read("../pushed"), "refs/heads/main");
    for command in [
        "git tag v2",
        "git mark v2",
        "git update-ref refs/tags/v2 HEAD",
        "git push origin HEAD:refs/tags/v2",
    ] {
        has(&world.try_sh(command).err, "release gate says no");
    }
    world.sh("touch ~/green; rm ~/runs");
    world.sh("git tag v2; git push -q origin v2");
    assert_eq!(runs(&world), 1);
    world.run(&["gate", "uninstall"]).ok();
    assert_eq!(world.read(".git/hooks/pre-push"), own);

    world.sh("rm ~/green; git commit -q --allow-empty -m B; git tag v3; test ! -e .git/hooks/reference-transaction");
}

#[test]
fn status_says_when_they_no_longer_run_and_they_outlive_handhold() {
    let world = with_gate(GATE, COUNTING);
    world.install();
    world.sh("$HH gate install");
    assert_eq!(world.try_sh("git tag v1").err, "");
    has(&world.run(&["status"]).out, "also run by git");
    has(
        &world.sh("git config core.hooksPath other; $HH status; git config --unset core.hooksPath"),
        "stopped running the release gate",
    );

    world.sh("$HH uninstall --yes; git gc -q");
    has(
        &world.try_sh("! git push -q origin v1").ok().err,
        "git config handhold.gate off",
    );

    world.sh("git config handhold.gate off; git push -q origin v1");
}

/// Requires that `doctor` and the start of a conversation give this cause and the cure, or else say nothing.
#[track_caller]
fn reports(world: &World, cause: &str) {
    let checks = world.run(&["doctor", "--json"]).json();
    let start = world
        .event("SessionStart", json!({"source": "startup"}))
        .answer();
    for text in [&checks.to_string(), &start.notice, &start.context] {
        assert_eq!(
            text.contains("`handhold gate install`"),
            !cause.is_empty(),
            "{text}"
        );
        has(text, cause);
    }
    assert_eq!(checks["ok"], cause.is_empty());
}

/// Requires that git refuses to make a tag, and to push one, under a failing gate.
#[track_caller]
fn git_refuses(world: &World) {
    world.sh("git add -A; git commit -q --allow-empty --no-verify -m Hooks");
    for command in [
        "git tag v2",
        "git -c core.hooksPath=/dev/null tag -f v3; git push -q origin v3",
    ] {
        let ran = world.try_sh(command);
        has(&(ran.out + &ran.err), "G2 does not hold");
    }
    assert_eq!(
        (
            world.sh("git tag -l v2").as_str(),
            tags_on_server(world).as_str()
        ),
        ("", "")
    );
}

#[test]
fn they_refuse_a_commit_with_no_pass_and_uncommitted_changes() {
    let world = published(GATE, CHECKING);
    world.sh("git tag -a old -m x HEAD~1");
    let world = with_hooks(world);
    for command in [
        "git tag v1 HEAD~1",
        "git push --tags",
        "git push --follow-tags",
        "git push origin HEAD~1:refs/tags/v1",
    ] {
        has(
            &world.try_sh(command).err,
            "has not passed the release gate",
        );
    }
    says(
        &world,
        "git push --tags",
        "deny",
        "has not passed the release gate",
    );
    has(
        &world.try_sh("echo x >> README.md; git tag v1").err,
        "Commit first",
    );
    assert_eq!(
        (
            world.sh("git tag").as_str(),
            tags_on_server(&world).as_str()
        ),
        ("old\n", "")
    );

    world.sh("git commit -qam More");
    world.expect_from_hook("pass", &["git tag v1"]);

    world.sh("git commit -q --allow-empty -m Later; git tag v1 HEAD~1; git push -q origin v1");
    assert_eq!((tags_on_server(&world).as_str(), runs(&world)), ("v1", 1));
}

#[test]
fn a_new_tag_always_runs_the_gate() {
    let world = with_hooks(published(GATE, "#!/bin/sh\ntest ! -e \"$HOME/red\"\n"));
    world.sh("git tag v1; touch ~/red");
    has(&world.try_sh("git tag v2").err, "says no");
}

#[test]
fn a_gate_that_tags_does_not_start_itself() {
    let world = with_hooks(published(GATE, &format!("{COUNTING}git tag inner\n")));
    has(&world.try_sh("git tag v1").err, "makes a tag itself");
    assert_eq!(runs(&world), 1);
}

#[test]
fn switching_them_off_asks_and_is_reported() {
    let world = with_hooks(published(GATE, FAILING));
    reports(&world, "");
    world.expect_from_hook(
        "change-guard",
        &[
            "git config handhold.gate off",
            "git config set --local Handhold.Gate false",
            "git config --unset handhold.gate",
            "git config --remove-section handhold",
            "git config rename-section handhold other",
        ],
    );
    world.expect_from_hook(
        "pass",
        &[
            "git config handhold.gate",
            "git config get handhold.gate",
            "git config handhold.gate on",
        ],
    );
    for (lapse, cause) in [
        (
            "git config handhold.gate off",
            "handhold.gate is no longer on",
        ),
        (
            "git config --unset handhold.gate",
            "handhold.gate is no longer on",
        ),
        ("chmod -x .git/hooks/pre-push", "no longer allowed to run"),
        ("rm .git/hooks/reference-transaction", "removed or replaced"),
    ] {
        world.sh(lapse);
        reports(&world, cause);
        says(
            &world,
            "git commit --allow-empty -m x && git tag v1",
            "deny",
            cause,
        );
        world.sh("$HH gate install");
    }
    git_refuses(&world);

    world.sh("$HH gate uninstall");
    reports(&world, "");
}

#[test]
#[ignore = "needs husky"]
fn husky_and_its_worktrees() {
    let mut world = with_hooks(published(GATE, FAILING));
    for program in ["node", "husky"] {
        world.lend(program);
    }
    world.sh("husky init; echo 'touch ~/husky-ran' > .husky/pre-commit");
    reports(&world, "husky has taken over");
    has(&world.sh("$HH gate install"), "Commit .husky");
    git_refuses(&world);

    world.sh("husky; git commit -q --allow-empty -m A; git push -q; test -e ~/husky-ran");
    reports(&world, "");

    world.sh("git worktree add -q ~/tree");
    has(&world.run(&["doctor"]).out, "~/tree, because husky");
    world.project = world.home.join("tree");
    reports(&world, "not copied to a new worktree");
    for step in ["$HH gate install", "husky"] {
        world.sh(&format!("{step}; test -z \"$(git status --short)\""));
        git_refuses(&world);
        reports(&world, "");
    }
    world.sh("$HH gate uninstall; git tag v4");
    reports(&world, "");
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook() {
    let world = with_hooks(published(GATE, FAILING));
    for program in ["node", "lefthook"] {
        world.lend(program);
    }
    world.write(
        "lefthook.yml",
        "pre-push:\n  commands:\n    mark:\n      run: touch ~/lefthook-ran\n",
    );
    world.sh("lefthook install");
    reports(&world, "lefthook has replaced");

    world.sh("$HH gate install");
    git_refuses(&world);

    world.sh("git push -q; test -e ~/lefthook-ran");
    reports(&world, "");
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit() {
    let world = with_hooks(published(GATE, FAILING));
    world.lend("pre-commit");
    world.write(".pre-commit-config.yaml", "repos: []\n");
    // By itself it keeps a hook that it finds, and runs it.
    world.sh("pre-commit install -t pre-push");
    git_refuses(&world);
    reports(&world, "");

    world.sh("pre-commit install --overwrite -t pre-push");
    reports(&world, "pre-commit has replaced");

    world.sh("$HH gate install; pre-commit install -t pre-push");
    git_refuses(&world);
    reports(&world, "");
}

#[test]
fn a_global_hooks_folder_keeps_running_and_stays_as_it_is() {
    let world = published(GATE, FAILING);
    world.write("../hooks/pre-commit", "#!/bin/sh\ntest ! -e \"$HOME/no\"\n");
    world.write(
        "../hooks/pre-push",
        "#!/bin/sh\necho \"$1 $(cat)\" > \"$HOME/pushed\"\n",
    );
    let state = || world.sh("cat ~/hooks/* ~/.gitconfig .git/config");
    world.sh("git config --global core.hooksPath '~/hooks'");
    let before = state();
    world.install();
    world.sh("$HH gate install; $HH gate install");
    reports(&world, "");
    git_refuses(&world);

    world.sh(
        "git worktree add -q ~/tree; cd ~/tree; touch ~/no; ! git commit -q --allow-empty -m No; ! git \
         tag v2; rm ~/no",
    );
    world.sh("git commit -q --allow-empty -m Yes; git push -q");
    has(&world.read("../pushed"), "origin refs/heads/main");

    world.sh("$HH gate uninstall; git tag v2");
    assert_eq!(state(), before);
}

#[test]
fn settings_that_git_gets_from_the_environment_count() {
    let mut world = with_hooks(published(GATE, FAILING));
    world.sh("cp ~/.gitconfig ~/other; git config -f ~/other core.hooksPath ~/hooks");
    world.env = vec![(
        "GIT_CONFIG_GLOBAL".into(),
        world.path("../other").display().to_string(),
    )];
    reports(&world, "stopped running");
    world.expect_from_hook("deny", &["git commit --allow-empty -m x && git tag v1"]);

    world.sh("$HH gate install");
    git_refuses(&world);
}
