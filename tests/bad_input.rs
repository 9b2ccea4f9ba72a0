//! Bad payloads, broken files and broken machines. None may turn into a silent pass.

mod common;

use common::*;

#[test]
fn a_payload_that_cannot_be_read_is_refused_with_cause_and_cure() {
    let world = World::clean();
    let shaped = |fields: Value| world.payload("PreToolUse", fields).to_string();
    let payloads = [
        String::new(),
        "{".to_owned(),
        "[]".to_owned(),
        "null".to_owned(),
        "{}".to_owned(),
        "{\"hook_event_name\": 3}".to_owned(),
        shaped(json!({})),
        shaped(json!({"tool_name": "Bash", "tool_input": "ls"})),
        shaped(json!({"tool_name": "Bash", "tool_input": {"command": ["ls"]}})),
        shaped(json!({"tool_name": "Read", "tool_input": {}})),
    ];
    for payload in payloads {
        let answer = world.feed(&["hook"], payload.as_bytes()).answer();
        assert_eq!(answer.verdict, "deny", "{payload}");
        has(&answer.reason, "cannot read");
        has(&answer.reason, "handhold doctor");
    }
    assert_eq!(world.event("SomeFutureEvent", json!({})).ok().out, "");
}

#[test]
fn limits_refuse_and_what_is_below_them_is_judged() {
    let world = World::new();
    let nested = |depth: usize| {
        format!(
            "{}rm -rf notes{}",
            "echo $(".repeat(depth),
            ")".repeat(depth)
        )
    };
    has(&world.bash(&"a".repeat((1 << 20) + 1)).reason, "1 MiB");
    has(&world.bash(&nested(5000)).reason, "100 levels");
    has(
        &world.bash(&format!("{}ls", "sudo ".repeat(150))).reason,
        "100 levels",
    );
    has(
        &world.feed(&["hook"], &vec![b' '; (64 << 20) + 1]).err,
        "64 MiB",
    );
    world.expect_from_hook(
        "lose-files",
        &[
            &nested(40),
            &format!("{}rm -rf notes", "echo some words; ".repeat(50_000)),
        ],
    );
    world.expect_from_hook(
        "deny",
        &[
            &format!("a=x; {} rm -rf $a", "a=$a$a; ".repeat(60)),
            &format!("echo {}", "{a,b}".repeat(40)),
        ],
    );
}

#[test]
fn an_unreadable_config_refuses_and_names_the_line() {
    let world = World::clean();
    for (config, cause) in [
        ("[rules]\nfetch = 'maybe'\n", "line 2"),
        ("[relase]\n", "relase"),
        ("version = 99\n", "newer"),
        ("[release]\ntimeout_seconds = 0\n", "from 1 to"),
    ] {
        world.config(config);
        let answer = world.bash("ls");
        assert_eq!(answer.verdict, "deny");
        has(&answer.reason, "config.toml");
        has(&answer.reason, cause);
    }
    world.config("");
    world.expect_from_hook("pass", &["ls"]);
}

#[test]
fn unreadable_settings_refuse_everything_but_their_repair() {
    let world = World::clean();
    world.write(
        ".claude/settings.json",
        "{\n\"permissions\": {\"deny\": [\"Bash(ls)\",]}}",
    );
    has(&world.bash("pwd").reason, "line 2");
    assert_eq!(
        world
            .call(
                "Read",
                json!({"file_path": world.path(".claude/settings.json")})
            )
            .verdict,
        "ask"
    );
    for saved in [
        "\u{feff}{\r\n\t\"permissions\": {\"deny\": [\"Bash(ls)\"]}\r\n}\r\n",
        "{\"permissions\":{\"deny\":[\"Bash(ls)\"]},\"later\":1}",
    ] {
        world.write(".claude/settings.json", saved);
        world.expect_from_hook("your-deny-rule", &["ls"]);
        world.expect_from_hook("pass", &["pwd"]);
    }
}

#[test]
fn a_store_that_cannot_be_written_is_reported_and_changes_no_verdict() {
    let world = World::new();
    world.write("../.handhold", "a file where the folder should be");
    let (harmless, loss, leak) = (
        world.bash("ls"),
        world.bash("rm -rf notes"),
        world.bash("cat .env"),
    );
    assert_eq!(
        [&harmless.verdict, &loss.verdict, &leak.verdict],
        ["pass", "ask", "deny"]
    );
    has(&harmless.notice, "could not be written to the log");
    has(&loss.reason, "cannot be undone");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_and_changes_no_verdict() {
    let world = World::new();
    world.sh("mkdir -p ~/.handhold/log; ln -s /dev/full ~/.handhold/log/calls.jsonl");
    has(&world.bash("ls").notice, "No space left");
    world.expect_from_hook("pass", &["ls"]);
    world.expect_from_hook("deny", &["git push -f"]);
}

#[test]
fn without_git_or_a_working_directory_work_is_still_protected() {
    let mut world = World::new();
    world.sh("echo broken > .git/HEAD");
    world.expect_from_hook("ask", &["rm -rf src", "git reset --hard"]);
    world.sh("rm -rf .git");
    world.expect_from_hook("lose-files", &["rm README.md"]);
    world.expect_from_hook("pass", &["rm -rf node_modules dist"]);
    let gone = |command: &str| {
        world
            .event(
                "PreToolUse",
                json!({"cwd": world.path("gone"), "tool_name": "Bash", "tool_input": {"command": command}}),
            )
            .answer()
            .verdict
    };
    assert_eq!([gone("rm -rf ../notes"), gone("ls")], ["ask", "pass"]);
    world.env = vec![("HOME".into(), String::new())];
    has(&world.bash("ls").reason, "HOME");
}

#[test]
fn names_that_are_not_ascii_or_hold_control_characters_stay_text() {
    let world = World::new();
    world.write("Ünï cödé/日本\u{1b}[2J.md", "x");
    let reason = world.bash("rm -r 'Ünï cödé'").reason;
    has(&reason, "Ünï cödé/日本");
    lacks(&reason, "\u{1b}");
}

#[test]
fn project_files_saved_as_utf_16_mean_the_same() {
    let world = World::new();
    world.write(
        "../tasks",
        "version: '3'\ntasks:\n  clean: rm -rf notes\n  tidy: rm -rf dist\n",
    );
    world.sh("iconv -t UTF-16 ~/tasks > Taskfile.yml; git show HEAD:CLAUDE.md | iconv -t UTF-16 > CLAUDE.md");
    world.expect_from_hook("lose-files", &["task clean"]);
    world.expect_from_hook("pass", &["task tidy"]);
    has(&world.run(&["status"]).out, "recorded in CLAUDE.md");
}

#[test]
fn a_config_that_links_to_nothing_is_not_taken_for_the_defaults() {
    let world = World::clean();
    world.sh("mkdir ~/.handhold; ln -s ~/dotfiles.toml ~/.handhold/config.toml");
    has(&world.bash("ls").reason, "link to a file that is missing");
    world.write("../dotfiles.toml", "");
    world.expect_from_hook("pass", &["ls"]);
}
