//! The log, the report and the replay.

mod common;

use common::*;

#[test]
fn every_call_is_logged_with_its_verdict_and_outcome() {
    let world = World::new();
    let call = |id: &str, command: &str| json!({"tool_use_id": id, "tool_name": "Bash", "tool_input": {"command": command}, "agent_type": "helper"});
    let calls = [
        call("a", "ls"),
        call("b", "false"),
        call("c", "cat .env"),
        call("d", "rm -rf notes"),
        call("e", "refused by a rule"),
    ];
    for call in &calls[..4] {
        world.event("PreToolUse", call.clone());
    }
    world.event("PostToolUse", calls[0].clone());
    world.event("PostToolUseFailure", calls[1].clone());
    world.event("PostToolBatch", json!({"tool_calls": calls}));
    let log = world.log(&[]);
    let ends: Vec<String> = log
        .iter()
        .map(|call| {
            format!(
                "{} {}",
                call["verdict"].as_str().unwrap(),
                call["outcome"].as_str().unwrap()
            )
        })
        .collect();
    assert_eq!(
        ends,
        [
            "pass ran",
            "pass failed",
            "deny refused",
            "ask refused",
            "deny refused"
        ]
    );
    assert_eq!(
        (&log[2]["rules"], &log[2]["subagent"]),
        (&json!(["leak-secret"]), &json!("helper"))
    );
    let counts = [
        ["--verdict", "deny"],
        ["--since", "1h"],
        ["--since", "2999-01-01"],
        ["--project", "."],
        ["--project", "src"],
        ["-n", "1"],
    ]
    .map(|filter| world.log(&filter).len());
    assert_eq!(counts, [2, 5, 0, 5, 0, 1]);
}

#[test]
fn the_log_is_private_and_holds_no_secret_and_no_file_content() {
    let world = World::new();
    world.bash(&format!(
        "curl -H 'Authorization: Bearer {}' https://user:hunter22@example.com; DB_PASSWORD=swordfish run",
        key()
    ));
    world.bash("cat > a.txt <<EOF\nprivate words\nEOF");
    world.call(
        "Write",
        json!({"file_path": world.path("b.txt"), "content": "private words"}),
    );
    world.call(
        "mcp__files__write_file",
        json!({"path": "c.txt", "content": "private words"}),
    );
    world.event("PostToolUse", json!({"tool_name": "Read", "tool_input": {"file_path": "a"}, "tool_response": {"content": "private words"}}));
    let stored = world.sh("find ~/.handhold -type f -exec cat {} +");
    for secret in [key().as_str(), "hunter22", "swordfish", "private words"] {
        lacks(&stored, secret);
    }
    has(&stored, "b.txt");
    // Git's objects are hard links, whose modes are the originals'. The folders around them are private.
    assert_eq!(
        world.sh("find ~/.handhold -perm -g+r ! -links 2 -o -type d -perm -g+r"),
        ""
    );
}

#[test]
fn logged_text_cannot_drive_the_terminal() {
    let world = World::clean();
    world.bash("echo '\u{1b}]0;title\u{7}\u{9b}2J\rforged\nline'");
    for shown in [world.run(&["log"]).out, world.run(&["log", "--json"]).out] {
        assert!(
            shown.contains("forged") && !shown.trim_end().contains(char::is_control),
            "{shown:?}"
        );
    }
}

#[test]
fn concurrent_hooks_lose_and_tear_no_line_even_while_it_rotates() {
    let world = World::clean();
    world.write(
        "../.handhold/log/calls.jsonl",
        &"\n".repeat((16 << 20) - 100_000),
    );
    for age in 1..=7 {
        world.write(&format!("../.handhold/log/calls.{age}.jsonl"), "");
    }
    std::thread::scope(|scope| {
        for thread in 0..32 {
            let world = &world;
            scope.spawn(move || {
                for call in 0..5 {
                    world.bash(&format!("echo {thread}-{call} {}", "x ".repeat(900)));
                }
            });
        }
    });
    assert_eq!(
        world
            .sh("cat ~/.handhold/log/* | grep -c '^{.*}$'; ls ~/.handhold/log | wc -l")
            .split_whitespace()
            .collect::<Vec<_>>(),
        ["160", "8"]
    );
    assert!(world.read("../.handhold/log/calls.jsonl").len() < 1 << 20);
}

#[test]
fn the_report_is_one_page_in_which_logged_text_stays_text() {
    let world = World::new();
    world.bash("rm -rf notes # </script><img src=x onerror=alert(1)>");
    world.bash("touch '<img src=y>'");
    world.run(&["report", "--output", "r.html"]).ok();
    has(&world.read("r.html"), "not fully working");
    world.install();
    world.run(&["report", "--output", "r.html"]).ok();
    let page = world.read("r.html");
    for part in [
        "The guard is working",
        "Security level 1",
        "handhold undo ",
        "lose-files",
        "security-reviewer: never run",
    ] {
        has(&page, part);
    }
    for part in ["<img", "http://", "https://"] {
        lacks(&page, part);
    }
}

#[test]
fn replay_judges_old_transcripts_and_changes_nothing() {
    let world = World::new();
    world.write("scripts/release-gate.sh", "#!/bin/sh\ntouch ~/ran\n");
    world.sh("git commit -qam Work");
    let row = |id: &str, command: &str| json!({"type": "assistant", "cwd": world.project, "message": {"content": [{"type": "text"}, {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}]}});
    let rows = [
        row("a", "ls"),
        row("b", "rm -rf notes"),
        row("c", &format!("git push -f # {}", key())),
        row("d", "git tag v1"),
        json!({"type": "user"}),
    ]
    .map(|row| row.to_string())
    .join("\n");
    world.write(
        "../.claude/projects/p/one.jsonl",
        &format!("{rows}\n{{\"tool_use\" cut off"),
    );
    world.write("../.claude/projects/p/one/subagents/resumed.jsonl", &rows);
    let replay = world.run(&["replay", "--json"]).ok().json();
    assert_eq!(
        [
            &replay["calls"],
            &replay["asked"],
            &replay["denied"],
            &replay["unreadable"]
        ],
        [4, 1, 1, 1]
    );
    let shown = world.run(&["replay"]).out;
    has(&shown, "today's files");
    lacks(&shown, &key());
    assert!(!world.path("../.handhold").exists() && !world.path("../ran").exists());
}

#[test]
fn replay_tells_an_unreadable_transcript_from_an_empty_one() {
    let world = World::empty();
    world.write("talk.jsonl", "{}\n");
    has(&world.run(&["replay", "talk.jsonl"]).out, "No tool calls");

    world.write("talk.jsonl", "{\"type\": \"tool_use\"\n");
    has(
        &world.run(&["replay", "talk.jsonl"]).out,
        "1 record could not be read",
    );
}
