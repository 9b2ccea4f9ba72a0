//! What `undo` leaves behind is right. The destructive commands here really run, in the test's own folder.

mod common;

use common::*;

/// Asks, runs the command, and gives the question.
#[track_caller]
fn lose(world: &World, command: &str) -> String {
    let answer = world.bash(command);
    assert_eq!(answer.verdict, "ask", "{command}: {answer:?}");
    world.sh(command);
    world.finished(command);
    answer.reason
}

#[track_caller]
fn undo(world: &World) -> String {
    world.run(&["undo", "--yes"]).ok().out
}

/// Runs the command that an undo has offered.
#[track_caller]
fn take_back(world: &World, said: &str) -> String {
    let id = &said.rsplit_once("handhold undo ").expect(said).1[..8];
    world.run(&["undo", id, "--yes"]).ok().out
}

/// Adds rows and exits without closing, so that they are only in the `-wal` file.
fn add_rows(world: &World, rows: usize) {
    world.sh(&format!(
        r#"python3 -c "
import os, sqlite3
db = sqlite3.connect('app.db')
db.executescript('pragma journal_mode=wal; create table if not exists t(a)')
db.executemany('insert into t values (?)', [(n,) for n in range({rows})])
db.commit()
os._exit(0)""#
    ));
}

/// Opening the database also moves the rows of its `-wal` file into it.
fn rows(world: &World) -> usize {
    let count = r#"python3 -c "
import sqlite3
db = sqlite3.connect('app.db')
print(db.execute('select count(*) from t').fetchone()[0])
db.close()""#;
    world.sh(count).trim().parse().unwrap()
}

/// Runs the program without root's power to read and write everything.
fn as_user(world: &World, arguments: &str) -> Ran {
    let drop_powers = "setpriv --bounding-set=-all --inh-caps=-all";
    world.try_sh(&format!(
        "[ $(id -u) != 0 ] || as='{drop_powers}'; $as $HH {arguments}"
    ))
}

#[test]
#[ignore = "needs python3"]
fn a_database_comes_back_with_the_rows_in_its_journal() {
    for command in ["rm app.db", "cp README.md app.db"] {
        let world = World::clean();
        add_rows(&world, 1000);
        lose(&world, command);
        world.sh("rm -f app.db*");
        add_rows(&world, 3);

        world.run(&["undo", "app.db", "--yes"]).ok();
        assert_eq!(rows(&world), 1000, "{command}");
        world.run(&["redo", "--yes"]).ok();
        assert_eq!(rows(&world), 3, "{command}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_later_journal_is_not_applied_to_a_restored_database() {
    let world = World::clean();
    add_rows(&world, 1000);
    assert_eq!(rows(&world), 1000);
    lose(&world, "rm app.db");
    add_rows(&world, 3);

    undo(&world);
    assert_eq!(rows(&world), 1000);
}

#[test]
fn a_file_that_is_no_database_has_no_journal() {
    let world = World::clean();
    world.write("travel", "plans\n");
    lose(&world, "rm travel");
    world.write("travel-journal", "day one\n");

    undo(&world);
    assert_eq!(world.read("travel-journal"), "day one\n");
}

#[test]
fn undoing_a_reset_leaves_newer_commits_on_the_branch() {
    let world = World::clean();
    world.sh("echo x > x; git add x; git commit -qm Dropped");
    lose(&world, "git reset -q --hard HEAD~1");
    world.sh("echo y > y; git add y; git commit -qm Newer");

    let said = undo(&world);
    has(&said, "main has newer commits");
    lacks(&said, "take this back");
    assert_eq!(world.sh("git log --format=%s"), "Newer\nStart\n");
    has(
        &world.sh("git log --format=%s --branches='main-recovered-*'"),
        "Dropped",
    );
    has(&world.run(&["undo", "--yes"]).out, "nothing to bring back");
}

#[test]
fn undoing_a_reset_can_be_taken_back() {
    let state = "git log --format=%s; git branch; git status --short; cat README.md";
    for (target, edit) in [
        ("HEAD~1", "true"),
        ("HEAD~1", "echo edit >> README.md"),
        ("other", "true"),
    ] {
        let world = World::clean();
        world.sh(
            "git switch -qc other; git commit -q --allow-empty -m Other; git switch -q main
            echo more >> README.md; git commit -qam Dropped",
        );
        world.sh(edit);
        let before = world.sh(state);
        lose(&world, &format!("git reset -q --hard {target}"));
        let after = world.sh(state);

        let said = undo(&world);
        assert_eq!(world.sh(state), before, "{target}, {edit}");
        let said = take_back(&world, &said);
        assert_eq!(world.sh(state), after, "{target}, {edit}");
        take_back(&world, &said);
        assert_eq!(world.sh(state), before, "{target}, {edit}");
    }
}

#[test]
fn a_restored_worktree_is_a_repository() {
    let state = "cd side; git branch --show-current; git status --short; git worktree list";
    for command in [
        "git worktree remove --force side",
        "rm -rf side; git worktree prune",
        "rm -rf side",
    ] {
        let world = World::clean();
        world.sh("git worktree add -q side; cd side; echo a > a; git add a; echo b >> README.md");
        let before = world.sh(state);
        lose(&world, command);

        undo(&world);
        assert_eq!(world.sh(state), before, "{command}");

        world.sh("cd side; git commit -qam Newer");
        world.run(&["undo", "--yes"]);
        assert_eq!(world.sh("git -C side status --short"), "", "{command}");
    }
}

#[test]
fn a_huge_file_does_not_stop_the_others_being_saved() {
    let world = World::new();
    world.config("[undo]\nsnapshot_megabytes = 1\n");
    world.write("notes/film.mov", &"x".repeat(2_000_000));

    let question = lose(&world, "rm -rf notes");
    has(&question, "The loss of notes/film.mov cannot be undone");
    lacks(&question, "get it back");
    undo(&world);
    assert_eq!(world.sh("ls notes"), "ideas.md\n");
}

#[test]
fn an_unreadable_file_does_not_stop_the_others_being_saved() {
    let world = World::new();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "rm -rf notes"}});
    world.write(
        "../call.json",
        &world.payload("PreToolUse", call).to_string(),
    );
    world.sh("echo x > notes/locked; chmod 0 notes/locked");

    let question = as_user(&world, "hook < ~/call.json").answer().reason;
    has(&question, "The loss of notes/locked cannot be undone");
    world.sh("rm -rf notes");
    undo(&world);
    assert_eq!(world.sh("ls notes"), "ideas.md\n");
}

#[test]
fn a_read_only_store_still_restores_what_replaces_nothing() {
    let world = World::new();
    lose(&world, "rm -rf notes src/app.js");
    world.write("src/app.js", "newer\n");

    world.sh("chmod -R a-w ~/.handhold");
    let ran = as_user(&world, "undo --yes");
    world.sh("chmod -R u+w ~/.handhold");

    has(&ran.out, "Could not bring back src/app.js");
    lacks(&ran.out, "take this back");
    assert_eq!(
        world.sh("cat notes/ideas.md src/app.js"),
        "placeholder\nnewer\n"
    );
}

#[test]
fn a_killed_restore_leaves_no_secret_for_git_to_add() {
    let world = World::clean();
    world.write("app/.gitignore", ".dev.vars\n");
    world.write("app/.dev.vars", &"TOKEN=placeholder\n".repeat(10_000));
    lose(&world, "rm -rf app");

    // The system kills a program that writes past this limit, which is in the middle of the secret.
    let killed = world.try_sh("ulimit -c 0 -f 64; $HH undo --yes");
    assert!(killed.status != 0 && !world.path("app/.dev.vars").exists());
    assert_eq!(world.sh("git add -An"), "add 'app/.gitignore'\n");

    undo(&world);
    assert_eq!(world.sh("ls -A app"), ".dev.vars\n.gitignore\n");
}
