//! Saving before a question, and `undo`. The destructive commands here really run, in the test's own folder.

mod common;

use common::*;

/// Every path with its kind, mode and content, and all that git holds.
fn state(world: &World) -> String {
    world.sh("find . -name .git -prune -o -printf '%p %y %m %l\\n' | sort; find . -name .git -prune -o -type f -exec cksum {} + | sort
        git ls-files -s; git for-each-ref refs/heads; git log -g --format='%H %gs' refs/stash -- 2>/dev/null | sort")
}

#[track_caller]
fn lose(world: &World, command: &str) {
    let before = state(world);
    let answer = world.bash(command);
    assert!(
        answer.verdict == "ask" && answer.reason.contains("get it back with `handhold undo`"),
        "{command}: {answer:?}"
    );
    assert_eq!(
        state(world),
        before,
        "saving for `{command}` changed something"
    );
    world.sh(command);
    world.finished(command);
    assert_ne!(state(world), before, "{command}");
}

fn grow(world: &World, random: &mut fastrand::Rng, folder: &str, depth: usize) {
    use std::os::unix::fs::{PermissionsExt, symlink};
    std::fs::create_dir_all(world.path(folder)).unwrap();
    for index in 0..random.usize(2..5) {
        let name = format!(
            "{folder}/{}{}",
            random
                .choice(["a b", "ü", "-x", "q'\"", "new\nline", "*"])
                .unwrap(),
            random.u32(..)
        );
        match random.usize(..5) {
            0 if index > 0 && depth > 0 => grow(world, random, &name, depth - 1),
            1 if index > 0 => symlink("../elsewhere", world.path(&name)).unwrap(),
            _ => {
                std::fs::write(
                    world.path(&name),
                    (0..random.usize(1..3000))
                        .map(|_| random.u8(..))
                        .collect::<Vec<u8>>(),
                )
                .unwrap();
                std::fs::set_permissions(
                    world.path(&name),
                    PermissionsExt::from_mode(random.choice([0o644, 0o755]).unwrap()),
                )
                .unwrap();
            }
        }
    }
}

#[test]
fn a_random_tree_comes_back_identical() {
    let commands = [
        "rm -rf loose data",
        "rm -rf tracked",
        "echo gone > loose/keep",
        "mv README.md loose/keep",
        "cp README.md src/app.js",
        "git reset -q --hard",
        "git checkout -q -- .",
        "git checkout -q HEAD -- src",
        "git clean -qfdx",
        "git stash drop -q",
        "git stash clear",
        "git branch -qD feature",
    ];
    for (seed, command) in (0..2 * commands.len() as u64).zip(commands.iter().cycle()) {
        let (world, mut random) = (World::clean(), fastrand::Rng::with_seed(seed));
        grow(&world, &mut random, "tracked", 2);
        world.sh("git add -A; git commit -qm Tree; git switch -qc feature; echo f > f; git add f; git commit -qm F; git switch -q main
            for n in 1 2; do echo $n >> README.md; git stash -q; done
            find tracked -type f -exec sh -c 'echo more >> \"$1\"' - {} \\; ; echo staged >> src/app.js; echo new > src/new.js; git add src; echo unstaged >> src/app.js");
        for folder in ["loose", "data", "tracked"] {
            grow(&world, &mut random, folder, 2);
        }
        world.sh("echo keep > loose/keep; chmod 640 loose/keep; mkdir -m 700 loose/empty");
        let before = state(&world);
        lose(&world, command);
        // Git must not be what brings it back.
        world.sh("git -c gc.reflogExpire=never prune --expire=now");
        world.run(&["undo", "--yes"]).ok();
        assert_eq!(state(&world), before, "seed {seed}: {command}");
    }
}

#[test]
fn commits_that_a_reset_dropped_come_back() {
    let world = World::clean();
    world.sh("echo x > x; git add x; git commit -qm X; echo y >> README.md");
    let before = state(&world);
    lose(&world, "git reset -q --hard HEAD~1");
    world.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    world.run(&["undo", "--yes"]).ok();
    assert_eq!(state(&world), before);
}

#[test]
fn it_shows_first_restores_single_paths_and_can_be_undone() {
    let world = World::new();
    lose(&world, "rm -rf notes data");
    has(&world.run(&["undo"]).out, "bring back notes/ideas.md");
    assert!(!world.path("notes").exists());
    world.at_terminal(&["undo", "data"], "y\n").ok();
    assert!(world.path("data/app.sqlite").exists() && !world.path("notes").exists());
    world.write("notes/ideas.md", "newer\n");
    let done = world.run(&["undo", "--yes"]).ok().out;
    assert_eq!(world.read("notes/ideas.md"), "placeholder\n");
    world
        .run(&[
            "undo",
            &done.rsplit_once("handhold undo ").unwrap().1[..8],
            "--yes",
        ])
        .ok();
    assert_eq!(world.read("notes/ideas.md"), "newer\n");
    assert_eq!(
        world
            .run(&["undo", "--list", "--json"])
            .json()
            .as_array()
            .unwrap()
            .len(),
        3
    );
    has(&world.run(&["undo", "nonsense"]).err, "No saved copy");
}

#[test]
fn files_outside_the_project_and_a_database_with_its_journal_are_saved() {
    let world = World::new();
    world.write("data/app.sqlite-wal", "journal");
    world.expect_from_hook(
        "ask",
        &["sqlite3 data/app.sqlite 'DROP TABLE t'; rm -r ~/Documents"],
    );
    world.sh("echo emptied > data/app.sqlite; rm -r data/app.sqlite-wal ~/Documents; echo later > data/app.sqlite-journal");
    world.run(&["undo", "--yes"]).ok();
    assert_eq!(
        world.sh("cat data/* ~/Documents/*"),
        "placeholder\njournalplaceholder\n"
    );
}

#[test]
fn a_call_let_through_by_a_code_is_saved_first() {
    let world = World::new();
    world.run(&["rules", "set", "lose-files", "deny"]).ok();
    world
        .at_terminal(&["allow", world.bash("rm -rf notes").code()], "")
        .ok();
    world.expect_from_hook("pass", &["rm -rf notes"]);
    world.sh("rm -rf notes; $HH undo --yes; test -s notes/ideas.md");
}

#[test]
fn the_question_is_truthful_about_what_cannot_be_undone() {
    let world = World::new();
    for command in [
        "terraform destroy",
        "aws secretsmanager rotate-secret --secret-id prod",
        "psql -h localhost -c 'DELETE FROM t'",
        "rm -rf $(./pick)",
        "rm -rf notes; docker volume rm db",
    ] {
        let reason = world.bash(command).reason;
        has(&reason, "cannot be undone");
        lacks(&reason, "get it back");
    }
    lacks(&world.bash("curl https://example.com").reason, "undo");
    world.config("[undo]\nsnapshot_megabytes = 1\n");
    world.write("big.bin", &"x".repeat(2_000_000));
    has(
        &world.bash("rm big.bin").reason,
        "cannot be undone, because it is more than the 1 MB",
    );
}

#[test]
fn it_never_writes_through_a_symlink_that_has_appeared() {
    let world = World::new();
    lose(&world, "rm -rf notes/ideas.md data/app.sqlite");
    world.sh("rmdir notes; ln -s ~/Documents notes; ln -s ~/.bashrc data/app.sqlite");
    has(&world.run(&["undo", "--yes"]).out, "symbolic link");
    assert!(
        !world.path("../Documents/ideas.md").exists()
            && !world.path("data/app.sqlite").is_symlink()
    );
}

#[test]
fn content_is_stored_once_and_kept_from_the_agent() {
    let world = World::new();
    world.expect_from_hook("ask", &["rm -rf notes data", "rm -r notes"]);
    assert_eq!(
        world
            .sh("find ~/.handhold/snapshots/objects -type f | wc -l; find ~/.handhold -maxdepth 2 -perm -o+r")
            .trim(),
        "1"
    );
    world.expect_from_hook(
        "leak-secret",
        &[
            "cat ~/.handhold/snapshots/*.jsonl",
            "grep -r place ~/.handhold",
        ],
    );
}

#[test]
fn what_was_saved_for_a_refused_call_is_pruned_first() {
    let world = World::clean();
    world.config("[undo]\ntotal_megabytes = 2\n");
    for name in ["approved", "refused", "newest"] {
        world.write(name, &name.repeat(800_000 / name.len()));
        world.expect_from_hook("ask", &[&format!("rm {name}")]);
        if name == "approved" {
            world.finished("rm approved");
        }
    }
    let list = world.run(&["undo", "--list"]).out;
    assert!(
        list.contains("approved") && list.contains("newest") && !list.contains("refused"),
        "{list}"
    );
    world.sh("sed -i '1s/\"time\":\"20../\"time\":\"2001/' ~/.handhold/snapshots/*.jsonl");
    world.event("SessionStart", json!({}));
    assert_eq!(
        world.sh("find ~/.handhold/snapshots -name checkpoints -prune -o -type f -size +0 -print"),
        ""
    );
}

#[test]
fn a_kill_while_saving_or_restoring_loses_nothing() {
    let world = World::clean();
    (0..1500)
        .for_each(|index| world.write(&format!("many/{}/{index}", index % 20), &index.to_string()));
    world.write(
        "../call.json",
        &world
            .payload(
                "PreToolUse",
                json!({"tool_name": "Bash", "tool_input": {"command": "rm -rf many"}}),
            )
            .to_string(),
    );
    let before = state(&world);
    let kill_often = |command: &str| {
        world.sh(&format!("for wait in 01 03 05 08 12; do {command} > /dev/null & sleep 0.$wait; kill -9 $! 2>/dev/null || true; wait; done"))
    };
    kill_often("$HH hook < ~/call.json");
    world.expect_from_hook("ask", &["rm -rf many"]);
    assert!(
        world
            .run(&["undo", "--list", "--json"])
            .json()
            .as_array()
            .unwrap()
            .iter()
            .all(|header| header["items"] == 1521)
    );
    world.sh("rm -rf many");
    kill_often("$HH undo --yes");
    world.run(&["undo", "--yes"]);
    assert_eq!(state(&world), before);
}

#[test]
fn a_folder_is_not_build_output_by_its_name_alone() {
    let world = World::new();
    for name in [
        "notes/out/essay.md",
        "../Documents/build/house.txt",
        "web/package.json",
        "web/build/a.js",
    ] {
        world.write(name, "{}");
    }
    world.expect_from_hook("ask", &["rm -rf notes/out"]);
    world.expect_from_hook("pass", &["rm -rf web/build"]);
    lose(&world, "rm -rf notes ~/Documents");
    world.sh("$HH undo --yes; test -s notes/out/essay.md; test -s ~/Documents/build/house.txt");
}

#[test]
fn stashing_and_dropping_saves_untracked_files_too() {
    let world = World::new();
    let before = state(&world);
    lose(&world, "git stash -q -u && git stash drop -q");
    world.run(&["undo", "--yes"]).ok();
    assert_eq!(state(&world), before);
}

#[test]
fn a_question_that_led_nowhere_is_not_what_undo_picks() {
    let world = World::new();
    lose(&world, "rm -rf notes");
    world.expect_from_hook("ask", &["rm src/app.js"]);
    world.sh(
        "echo newer > src/app.js; $HH undo --yes; test -s notes/ideas.md; grep -q newer src/app.js",
    );
}

#[test]
fn the_agents_own_scratch_file_goes_without_a_question_and_is_saved_anyway() {
    let world = World::new();
    for name in ["a.js", "b.js", "c.js", "d.js", "app/e.js"] {
        let write = format!("mkdir -p app; echo x > {name}");
        world.expect_from_hook("pass", &[&write]);
        world.sh(&write);
        world.finished(&write);
    }
    world.expect_from_hook(
        "lose-files",
        &["rm *.js", "rm -r app", "rm a.js notes/ideas.md"],
    );
    world.expect_from_hook(
        "pass",
        &[
            "git add -A && git commit -m x && rm -r notes",
            "rm a.js b.js",
        ],
    );
    world.sh("rm a.js b.js; $HH undo --yes; test -s a.js; touch -t 200101010000 a.js");
    world.expect_from_hook("lose-files", &["rm a.js", "git add -A && rm -r data"]);
}

#[test]
fn temp_files_caches_and_build_output_are_not_saved() {
    let world = World::new();
    let scratch = tempfile::NamedTempFile::new().unwrap();
    world.expect_from_hook(
        "ask",
        &[&format!(
            "rm -rf notes/ideas.md node_modules dist missing {}",
            scratch.path().display()
        )],
    );
    assert_eq!(
        world.run(&["undo", "--list", "--json"]).json()[0]["items"],
        1
    );
}
