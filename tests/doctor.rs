//! `doctor` passes a sound install, and fails each kind of broken one with what to do.

mod common;

use common::*;

const SETTINGS: &str = "../.claude/settings.json";
const PROGRAM: &str = "../.handhold/bin/handhold";

#[track_caller]
fn fails_with(expected: &str, damage: impl FnOnce(&World)) {
    let world = World::empty();
    world.install();
    damage(&world);
    let ran = world.run(&["doctor"]);
    assert_eq!(ran.status, 1, "{ran:?}");
    let line = ran
        .out
        .lines()
        .find(|line| line.starts_with("FAIL") && line.contains(expected))
        .unwrap_or_else(|| panic!("{}", ran.out));
    assert!(
        line.contains("handhold install") || line.contains("Remove") || line.contains("correct"),
        "{line}"
    );
}

#[test]
fn a_sound_install_passes_and_leaves_no_trace() {
    let world = World::empty();
    assert_eq!(world.run(&["doctor"]).status, 1);
    world.install();
    assert_eq!(world.run(&["doctor", "--json"]).ok().json()["ok"], true);
    assert!(world.log(&[]).is_empty());
}

#[test]
fn a_missing_binary() {
    fails_with("is missing", |world| {
        std::fs::remove_file(world.path(PROGRAM)).unwrap()
    });
}

#[test]
fn a_truncated_binary() {
    fails_with("cut short", |world| {
        _ = world.sh(&format!("head -c 5000 $HH > {PROGRAM}"))
    });
}

#[test]
fn an_error_page_for_a_binary() {
    fails_with("404: Not Found", |world| {
        world.write(PROGRAM, "404: Not Found")
    });
}

#[test]
fn a_narrowed_matcher() {
    fails_with("narrowed matcher", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["hooks"]["PreToolUse"][0]["matcher"] = json!("Bash")
        })
    });
}

#[test]
fn an_unregistered_hook() {
    fails_with("not registered for SubagentStop", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["hooks"]["SubagentStop"] = json!([])
        })
    });
}

#[test]
fn a_hook_that_no_longer_blocks_on_failure() {
    fails_with("onFailure", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"] = Value::Null
        })
    });
}

#[test]
fn missing_native_rules() {
    fails_with("Read(.env)", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["permissions"]["deny"] = json!([])
        })
    });
}

#[test]
fn hooks_disabled_by_the_user_or_the_project() {
    fails_with("disableAllHooks", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["disableAllHooks"] = json!(true)
        })
    });
    fails_with("disableAllHooks", |world| {
        world.write(
            ".claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
        )
    });
}

#[test]
fn a_guard_that_blocks_everything() {
    let deny = json!({"hookSpecificOutput": {"permissionDecision": "deny"}});
    fails_with("stops the harmless", |world| {
        world.write(PROGRAM, &format!("#!/bin/sh\necho '{deny}'\n"))
    });
    fails_with("config.toml", |world| world.config("nonsense"));
}

#[test]
fn a_guard_that_blocks_nothing() {
    fails_with("does not stop", |world| world.write(PROGRAM, "#!/bin/sh\n"));
}

#[test]
fn a_guard_that_ignores_the_other_events() {
    fails_with("The receipt", |world| {
        world.write(
            PROGRAM,
            &format!("#!/bin/sh\ngrep -v SubagentStop | {BINARY} \"$@\" 2>/dev/null; true\n"),
        )
    });
}

#[test]
fn missing_instructions_or_a_subagent_that_skips_prompts() {
    fails_with("handhold.md", |world| {
        world.write("../.claude/rules/handhold.md", "")
    });
    let agent = "../.claude/agents/intake-scout.md";
    fails_with("permissionMode", |world| {
        world.write(
            agent,
            &world
                .read(agent)
                .replace("tools:", "permissionMode: dontAsk\ntools:"),
        )
    });
}

#[test]
fn a_value_that_makes_the_client_drop_the_whole_file() {
    fails_with("line", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["permissions"]["defaultMode"] = json!("bypass")
        })
    });
    fails_with("line", |world| {
        world.edit_json(SETTINGS, |settings| {
            settings["cleanupPeriodDays"] = json!(0)
        })
    });
}

#[test]
fn settings_that_could_turn_hooks_off_must_be_readable() {
    let world = World::empty();
    world.run(&["install", "--yes", "--agent", "copilot"]).ok();

    for file in ["../.copilot/settings.json", ".github/copilot/settings.json"] {
        world.write(file, r#"{"disableAllHooks": true"#);
        let ran = world.run(&["doctor"]);
        assert_eq!(ran.status, 1, "{ran:?}");
        has(&ran.out, "settings.json cannot be read");

        world.write(file, "{}");
        world.run(&["doctor"]).ok();
    }
}
