//! The agents other than Claude Code, by payloads in each one's own shape.

mod common;

use common::*;

fn objection(world: &World, name: &str, tool: &str, input: Value) -> Option<String> {
    let agent = hosts::named(name).unwrap();
    let mut payload = agent.sample_payload(&world.project, "");
    let [name, arguments] = if name == "copilot" {
        ["toolName", "toolArgs"]
    } else {
        ["tool_name", "tool_input"]
    };
    (payload[name], payload[arguments]) = (json!(tool), input);

    let ran = world.feed(
        &["hook", "--agent", agent.name()],
        payload.to_string().as_bytes(),
    );
    let reply = serde_json::from_str(&ran.ok().out).ok()?;
    agent.objection(&reply).map(str::to_owned)
}

#[test]
fn each_agents_tools_are_translated() {
    let world = World::new();
    let patch = |body: &str| format!("*** Begin Patch\n{body}\n*** End Patch\n");
    let pairs = [
        (
            "codex",
            "apply_patch",
            json!({"command": patch("*** Delete File: notes/ideas.md")}),
            json!({"command": patch("*** Delete File: README.md")}),
        ),
        (
            "codex",
            "apply_patch",
            json!({"command": patch("*** Update File: README.md\n*** Move to: notes/ideas.md")}),
            json!({"command": patch("*** Update File: README.md\n*** Move to: b.md")}),
        ),
        (
            "gemini",
            "run_shell_command",
            json!({"command": "rm app.js", "dir_path": "src"}),
            json!({"command": "rm app.js", "dir_path": "dist"}),
        ),
        (
            "gemini",
            "read_many_files",
            json!({"include": [".env"]}),
            json!({"include": ["src/*.js"]}),
        ),
        (
            "copilot",
            "view",
            json!({"path": ".env"}),
            json!(r#"{"path": "README.md"}"#),
        ),
        (
            "copilot",
            "apply_patch",
            json!(patch(&format!("*** Add File: a.js\n+{}", key()))),
            json!(patch("*** Add File: a.js\n+x")),
        ),
        (
            "copilot",
            "db-execute_sql",
            json!({"sql": "DROP TABLE t"}),
            json!({"sql": "SELECT 1"}),
        ),
        (
            "opencode",
            "edit",
            json!({"filePath": "a.js", "oldString": "a", "newString": key()}),
            json!({"filePath": "a.js", "oldString": key(), "newString": "a"}),
        ),
        (
            "opencode",
            "bash",
            json!({"command": "rm *", "workdir": "notes"}),
            json!({"command": "rm *", "workdir": "dist"}),
        ),
        (
            "pi",
            "read",
            json!({"path": "@.env"}),
            json!({"path": "@README.md"}),
        ),
        (
            "pi",
            "edit",
            json!({"path": "a.js", "edits": [{"oldText": "a", "newText": key()}]}),
            json!({"path": "a.js", "edits": [{"oldText": "a", "newText": "b"}]}),
        ),
        (
            "crush",
            "bash",
            json!({"command": "rm *", "working_dir": "notes"}),
            json!({"command": "ls"}),
        ),
        (
            "crush",
            "mcp_db_execute_sql",
            json!({"sql": "DROP TABLE t"}),
            json!({"sql": "SELECT 1"}),
        ),
        (
            "crush",
            "view",
            json!({"file_path": ".env"}),
            json!({"file_path": "README.md"}),
        ),
        (
            "cursor",
            "Delete",
            json!({"file_path": "notes/ideas.md"}),
            json!({"file_path": "README.md"}),
        ),
        (
            "cursor",
            "MCP:execute_sql",
            json!(r#"{"sql": "DROP TABLE t"}"#),
            json!({"sql": "SELECT 1"}),
        ),
    ];
    for (agent, tool, harmful, harmless) in pairs {
        assert!(
            objection(&world, agent, tool, harmful.clone())
                .is_some_and(|reason| reason.contains("(rule: ")),
            "{tool} {harmful}"
        );
        assert_eq!(objection(&world, agent, tool, harmless), None);
    }
    has(
        &objection(
            &world,
            "gemini",
            "web_fetch",
            json!({"prompt": "Sum up https://example.com/a for me"}),
        )
        .unwrap(),
        "contacts example.com",
    );
}

#[test]
fn where_nobody_can_be_asked_a_question_becomes_a_refusal_with_a_code() {
    for agent in ["codex", "gemini", "opencode", "pi", "crush", "cursor"] {
        let world = World::new();
        let delete = || objection(&world, agent, "bash", json!({"command": "rm -rf notes"}));
        let refusal = delete().unwrap();
        world
            .at_terminal(
                &[
                    "allow",
                    &refusal.split_once("handhold allow ").unwrap().1[..6],
                ],
                "",
            )
            .ok();
        assert_eq!((delete(), delete().is_some()), (None, true));
        world.sh("rm -rf notes; $HH undo --yes; test -s notes/ideas.md");
        assert_eq!(world.log(&[])[0]["agent"], agent);
    }
}

#[test]
fn claude_code_gets_a_refusal_where_it_would_drop_the_question() {
    let world = World::new();
    let verdicts = |command: &str| {
        ["default", "bypassPermissions"].map(|mode| {
            world
                .event(
                    "PreToolUse",
                    json!({"permission_mode": mode, "tool_name": "Bash", "tool_input": {"command": command}}),
                )
                .answer()
                .verdict
        })
    };
    for command in [
        "echo x >> ~/.bashrc",
        "rm -rf .git",
        "mkdir .idea; rm -rf notes",
        "touch a.; git reset --hard",
        "env &",
    ] {
        assert_eq!(verdicts(command), ["ask", "deny"], "{command}");
    }
    for command in [
        "git reset --hard && rm -rf ./notes",
        "rm .env",
        "curl 'https://example.com/?a&b' 2>&1",
    ] {
        assert_eq!(verdicts(command), ["ask", "ask"], "{command}");
    }
}

#[test]
fn crush_and_cursor_get_replies_in_their_own_shape() {
    let world = World::new();
    let send = |arguments: &[&str], payload: &Value| {
        world.feed(arguments, payload.to_string().as_bytes()).ok()
    };
    let crush = |command: &str| json!({"event": "PreToolUse", "session_id": "s", "cwd": world.project, "tool_name": "bash", "tool_input": {"command": command}});
    assert_eq!(
        send(&["hook", "--agent", "crush"], &crush("git push -f")).json()["decision"],
        "deny"
    );
    assert_eq!(send(&["hook", "--agent", "crush"], &crush("ls")).out, "");
    let cursor = |command: &str| json!({"conversation_id": "c", "hook_event_name": "preToolUse", "cursor_version": "3.0", "workspace_roots": [world.project], "cwd": "", "tool_name": "Shell", "tool_input": {"command": command}});
    // Cursor also runs the hook in Claude Code's settings.
    let both = |command: &str| {
        [&["hook"][..], &["hook", "--agent", "cursor"]]
            .map(|entry| send(entry, &cursor(command)).json())
    };
    assert_eq!(
        both("ls"),
        [
            json!({"permission": "allow"}),
            json!({"permission": "allow"})
        ]
    );
    let [refusal, _] = both("rm -rf notes");
    assert_eq!(refusal["user_message"], refusal["agent_message"]);
    world
        .at_terminal(
            &[
                "allow",
                &refusal["user_message"]
                    .as_str()
                    .unwrap()
                    .split_once("handhold allow ")
                    .unwrap()
                    .1[..6],
            ],
            "",
        )
        .ok();
    assert_eq!(
        [both("rm -rf notes"), both("rm -rf notes")]
            .map(|replies| replies.map(|reply| reply["permission"].clone())),
        [["allow"; 2], ["deny"; 2]]
    );
}

#[test]
fn install_finds_each_agent_doctor_reports_on_it_and_uninstall_reverses_it() {
    let world = World::named("a b");
    world.sh("cd ~; mkdir -p .claude .codex .gemini .copilot .config/opencode .pi/agent .config/crush .cursor
        printf 'Mine' > .codex/AGENTS.md; printf '{\\n  // mine\\n  \"theme\": \"dark\"\\n}' > .gemini/settings.json");
    let files = || {
        world.sh(
            "cd ~; find . -path ./.handhold -prune -o -type f -exec cksum {} + -o -print | sort",
        )
    };
    let before = files();
    has(&world.run(&["install", "--yes"]).ok().out, "untrusted");
    assert!(
        world
            .read("../.codex/AGENTS.md")
            .starts_with("Mine\n<!-- handhold")
    );
    let checks = world.run(&["doctor", "--json"]).json()["checks"]
        .as_array()
        .unwrap()
        .clone();
    for agent in hosts::ALL {
        assert!(checks.iter().any(|check| check["subject"] == agent.title()
            && check["status"] == "ok"
            && check["text"].as_str().unwrap().contains("stops a harmful")));
    }
    assert_eq!(
        checks
            .iter()
            .filter(|check| check["status"] == "waiting" || check["status"] == "failed")
            .map(|check| &check["subject"])
            .collect::<Vec<_>>(),
        ["Codex"]
    );
    world.expect_from_hook(
        "change-agent",
        &[
            "rm ~/.copilot/hooks/handhold.json",
            "echo x >> ~/.codex/config.toml",
            "mkdir .gemini; echo x > .gemini/settings.json",
            "echo x > .crushrc",
        ],
    );

    world.write(
        ".gemini/settings.json",
        r#"{"hooksConfig": {"disabled": ["handhold"]}}"#,
    );
    world.write("../.config/opencode/plugins/handhold.js", "syntax error");
    let shown = world.run(&["doctor"]).out;
    for part in ["FAIL  Gemini CLI", "FAIL  OpenCode"] {
        has(&shown, part);
    }
    world.sh("rm -r .gemini");
    world.run(&["uninstall", "--yes"]).ok();
    assert_eq!(files(), before);
}

#[test]
fn a_missing_binary_blocks_on_agents_that_have_no_setting_for_that() {
    let world = World::empty();
    for agent in ["gemini", "crush", "codex"] {
        let ran = world.try_sh(&hosts::named(agent).unwrap().command(&world.path("missing")));
        assert!(
            ran.status == 2 && ran.err.contains("handhold doctor"),
            "{ran:?}"
        );
    }
}
