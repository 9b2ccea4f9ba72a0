//! How the agent's hook finds, runs and reports the gate.

use crate::*;

const TAGGING: &[&str] = &[
    "git tag -a v1.0.0 -m x",
    "git tag v1",
    "git -C ~/project tag -a v1 -m x",
    "git push origin v1.2.3",
    "git push --tags",
    "git push --follow-tags",
    "git push origin refs/tags/v1.2.3",
    "git push origin tag v1.2.3",
    "git push origin HEAD:refs/tags/v2",
    "git tag -sf v1",
    "git mark v1",
    "git -c push.followTags=true push",
    "git update-ref refs/tags/v1 HEAD",
    "cd src && git tag v1 && git push origin v1",
    "sh -c 'git tag v1'",
    "gh release create v1",
    "glab release create v1",
    "tea release create --tag v1",
    "gh api repos/{owner}/{repo}/git/refs -f ref=refs/tags/v1 -f sha=HEAD",
    "npm version patch",
    "npx semantic-release",
    "cargo release patch --execute",
];
const MCP_TOOLS: [&str; 5] = [
    "mcp__gitea__tag_create",
    "mcp__git-mcp__tbd_ship",
    "mcp__plugin_x_forge__release_create",
    "mcp__github__create_tag",
    "mcp__a__create_release",
];

#[test]
fn every_route_to_a_tag_is_denied_with_the_gates_output() {
    let world = with_gate(GATE, FAILING);
    let answers = TAGGING
        .iter()
        .map(|command| (*command, world.bash(command)))
        .chain(MCP_TOOLS.map(|tool| {
            (
                tool,
                world.call(tool, json!({"repo": "project", "tag": "v1"})),
            )
        }));
    for (route, answer) in answers {
        assert!(
            answer.verdict == "deny" && answer.reason.contains("G2 does not hold"),
            "{route}: {answer:?}"
        );
    }
}

#[test]
fn with_the_rule_removed_none_of_them_is_denied() {
    let world = with_gate(GATE, FAILING);
    world.run(&["rules", "set", "release-gate", "off"]).ok();
    for command in TAGGING {
        assert_ne!(world.bash(command).verdict, "deny", "{command}");
    }
    for tool in MCP_TOOLS {
        assert_eq!(world.call(tool, json!({"repo": "project"})).verdict, "pass");
    }
}

#[test]
fn a_passing_gate_lets_the_tag_through_even_without_its_run_bit() {
    let world = with_gate(GATE, COUNTING);
    world.sh(&format!("chmod -x {GATE}; git commit -qam Mode"));
    let answer = world.bash("git tag -a v1.0.0 -m x && git push origin v1.0.0");
    assert_eq!(
        (
            answer.verdict.as_str(),
            answer.notice.as_str(),
            runs(&world)
        ),
        ("pass", "", 1)
    );
}

#[test]
fn looking_at_tags_does_not_run_the_gate() {
    let world = with_gate(GATE, &format!("{COUNTING}exit 1\n"));
    world.expect_from_hook(
        "pass",
        &[
            "git tag",
            "git tag -l",
            "git tag --list 'v*'",
            "git tag --sort=-v:refname",
            "git tag -n5",
            "git tag --contains HEAD",
            "git tag -v v1.2.3",
            "git push --tags --dry-run",
            "git push origin v9.9.9",
            "git push",
            "git describe --tags",
            "git fetch --tags",
            "gh release list",
            "npm version",
            "npm version patch --no-git-tag-version",
            "echo 'git tag v1'",
        ],
    );
    assert_eq!(
        (
            world
                .call("mcp__gitea__tag_list", json!({}))
                .verdict
                .as_str(),
            runs(&world)
        ),
        ("pass", 0)
    );
}

#[test]
fn no_gate_warns_in_one_line_unless_configured_otherwise() {
    let world = World::clean();
    let answer = world.bash("git tag v1 && git push --tags");
    assert_eq!(
        (answer.verdict.as_str(), answer.notice.lines().count()),
        ("pass", 1)
    );
    has(&answer.notice, "no release gate");
    has(&answer.context, "no release gate");
    for verdict in ["ask", "deny"] {
        world.config(&format!("[release]\nwithout_gate = '{verdict}'\n"));
        world.expect_from_hook(verdict, &["git tag v1"]);
    }
}

#[test]
fn a_gate_that_hangs_is_killed_with_its_children() {
    let world = with_gate(
        GATE,
        "#!/bin/sh\nsleep 300 &\necho $! >> \"$HOME/children\"\ntimeout 300 sleep 300 &\necho $! >> \
         \"$HOME/children\"\nwait\n",
    );
    world.config("[release]\ntimeout_seconds = 1\n");
    let answer = world.bash("git tag v1");
    assert_eq!(answer.verdict, "deny");
    has(&answer.reason, "did not finish in time (1 s)");
    has(&answer.reason, "`timeout_seconds` under `[release]`");
    assert_eq!(
        world.sh(
            "sleep 0.3; for id in $(cat ~/children); do grep -hs '^State' /proc/$id/status | grep -v \
             zombie || true; done"
        ),
        ""
    );
    const { assert!(hosts::registration::TIMEOUT_SECONDS > store::config::LONGEST_GATE_SECONDS + 200) };
}

#[test]
fn the_output_is_its_end_bounded_and_redacted() {
    let world = with_gate(
        GATE,
        "#!/bin/sh\nseq 100000\ncat \"$HOME/token\" >&2\necho 'the last line'\nexit 3\n",
    );
    world.write("../token", &format!("{}\n", key()));
    let reason = world.bash("git tag v1").reason;
    assert!(
        reason.contains("the last line") && reason.len() < 3000 && !reason.contains(&key()),
        "{reason}"
    );
}

#[test]
fn a_gate_that_cannot_run_denies() {
    for (name, content, cause) in [
        ("Taskfile.yml", "tasks: [unclosed", "not valid YAML"),
        (GATE, "#!/no/such/shell\n", "did not start"),
        (GATE, "#!/bin/sh\r\nexit 0\r\n", "CRLF"),
    ] {
        let answer = with_gate(name, content).bash("git tag v1");
        assert!(
            answer.verdict == "deny" && answer.reason.contains(cause),
            "{answer:?}"
        );
    }
    let mut world = with_gate(
        "Taskfile.yml",
        "version: '3'\ntasks:\n  release:gate: 'true'\n",
    );
    world.env = vec![("PATH".into(), "/nowhere".into())];
    has(&world.bash("git tag v1").reason, "is not installed");
}

#[test]
fn the_repository_is_the_one_that_the_command_targets() {
    let world = with_gate(GATE, COUNTING);
    world.write("../other/scripts/release-gate.sh", FAILING);
    world.sh("git -C ~/other init -q; git worktree add -q ~/tree; git remote set-url origin git@forge.example:me/app.git
        git config url.$HOME/origin.git.insteadOf git@forge.example:me/app.git");
    world.write("../tree/scripts/release-gate.sh", FAILING);
    world.expect_from_hook(
        "deny",
        &[
            "git -C ../other tag v1",
            "cd ~/other && git tag v1",
            "cd ../tree; git tag v1",
        ],
    );
    world.expect_from_hook("pass", &["git tag v1", "gh release create v1 -R me/app"]);
    world.expect_from_hook(
        "ask",
        &[
            "gh release create v1 -R you/app",
            "git -C \"$(./where)\" tag v1",
        ],
    );
    assert_eq!(
        ["me", "you"].map(|owner| world
            .call(
                MCP_TOOLS[0],
                json!({"owner": owner, "repo": "app", "tag": "v1"})
            )
            .verdict),
        ["pass", "ask"]
    );
}

#[test]
fn the_gate_must_vouch_for_what_is_tagged() {
    let world = with_gate(GATE, COUNTING);
    for command in [
        "git commit --allow-empty -m x && git tag v1",
        "echo x >> README.md; git tag v1",
        "git switch v9.9.9 && git tag v1",
        "git pull && git tag v1",
    ] {
        let answer = world.bash(command);
        assert!(
            answer.verdict == "deny" && answer.reason.contains("step of its own"),
            "{command}: {answer:?}"
        );
    }
    assert_eq!(runs(&world), 0);
    world.expect_from_hook(
        "pass",
        &[
            "git status > out.log; git tag v1 && git commit --allow-empty -m next",
            "git tag v1 main",
        ],
    );
    world.expect_from_hook("deny", &["git tag v1 HEAD~1"]);
    world.expect_from_hook("ask", &["git tag v1 \"$(./commit)\""]);

    world.sh("git commit -q --allow-empty -m Later");
    world.expect_from_hook(
        "pass",
        &[
            "git push origin v1.2.3",
            "git push --tags",
            "gh release create v2",
        ],
    );

    world.sh("rm -r ~/.handhold/state");
    world.expect_from_hook("ask", &["git push origin v1.2.3", "git push --tags"]);
    says(
        &world,
        "gh release create v2",
        "deny",
        "merge or pull first",
    );
}

#[test]
fn running_the_gate_is_no_way_round_the_guard() {
    let world = with_gate(GATE, &format!("{COUNTING}rm -f \"$HOME/precious\"\n"));
    world.write("../precious", "x");
    has(&world.bash("git tag v1").reason, "precious");
    world.expect_from_hook("delete-outside", &["handhold gate run"]);
    assert_eq!(runs(&world), 0);
    world.run(&["gate", "run"]).ok();
    world.expect_from_hook("pass", &["git tag v1"]);
    assert_eq!(runs(&world), 1);
}

#[test]
fn the_gate_cannot_be_swapped_or_sidestepped_through_git() {
    let world = with_gate(GATE, FAILING);
    let patch = |file: &str| {
        format!("git apply <<'EOF'\n--- a/{file}\n+++ b/{file}\n@@ -1 +1 @@\n-a\n+b\nEOF")
    };
    world.expect_from_hook(
        "change-gate",
        &[
            "git checkout v9.9.9 -- scripts",
            "git restore --source=HEAD~1 scripts/release-gate.sh",
            &patch(GATE),
        ],
    );
    world.expect_from_hook(
        "pass",
        &[
            "git checkout v9.9.9 -- README.md",
            "git checkout -- scripts",
            &patch("README.md"),
            "git push origin \"$(git branch --show-current)\"",
        ],
    );
    world.expect_from_hook("ask", &["handhold gate uninstall"]);
    world.expect_from_hook(
        "deny",
        &[
            "git push origin \"v$(./version)\"",
            "git push origin $(git describe --tags)",
            "git push origin \"$TAG\"",
            "git tag -l | xargs git push origin",
        ],
    );

    world.sh("git switch -q --detach HEAD~1");
    world.expect_from_hook(
        "deny",
        &["git tag v2 main", "git switch main && git tag v2"],
    );

    let world = published(GATE, COUNTING);
    world.sh("git commit -q --allow-empty -m Later");
    world.expect_from_hook(
        "pass",
        &[
            "git checkout main && git tag v2 \"$(git rev-parse HEAD)\"",
            "npm version patch && git push --follow-tags",
        ],
    );
}

#[test]
fn code_that_only_arrives_during_the_call_is_not_vouched_for() {
    let world = with_gate(GATE, COUNTING);
    world.expect_from_hook(
        "ask",
        &[
            "git worktree add --detach ../second && cd ../second && git tag v1 && git push origin v1",
            "git worktree add -b fix .trees/fix HEAD~1 && git -C .trees/fix tag v1",
            "git clone ~/origin.git /tmp/fresh-copy && cd /tmp/fresh-copy && npm version patch",
        ],
    );
    world.expect_from_hook(
        "deny",
        &[
            "git fetch && git tag v1 origin/main",
            "git fetch origin main; git tag v1 FETCH_HEAD",
            "gh pr checkout 1 && git tag v1",
            "gh pr merge 1 --squash && gh release create v1",
        ],
    );
    world.expect_from_hook(
        "pass",
        &[
            "git worktree add --detach ../second && git tag v1",
            "git fetch && git tag v1 main && git push origin v1.2.3",
            "git tag v1 origin/main",
            "mkdir /tmp/fresh-trial && cd /tmp/fresh-trial && git init && git tag v1",
        ],
    );
}

#[test]
fn pushing_several_tags_asks_about_one_that_waits_on_another_commit() {
    let world = with_gate(GATE, COUNTING);
    world.sh(
        "git commit -q --allow-empty -m A; git push -q --tags origin main; git commit -q --allow-empty -m B",
    );
    world.expect_from_hook(
        "pass",
        &[
            "git push --follow-tags",
            "git tag -a v2 -m x && git push --tags",
            "git push && gh release create v2",
            "git tag v2 && git push origin main v2 && gh release create v2 --target main",
        ],
    );
    world.expect_from_hook("deny", &["git push origin v9.9.9 && gh release create v2"]);

    world.sh("git commit -q --allow-empty -m C; git tag light; git commit -q --allow-empty -m D; git tag -a v3 -m x");
    has(
        &world.bash("git push --tags").reason,
        "the tag light on another commit",
    );
    world.expect_from_hook("pass", &["git push --follow-tags"]);

    world.sh(
        "git commit -q --allow-empty -m E; git tag -a v4 -m x; git commit -q --allow-empty -m F",
    );
    says(
        &world,
        "git tag -a v5 -m x && git push --follow-tags",
        "ask",
        "the tag v4 on",
    );
}

#[test]
fn a_gate_is_gone_only_once_its_removal_is_committed() {
    for (name, content) in [
        (GATE, FAILING),
        ("Taskfile.yml", "tasks:\n  release:gate: 'false'\n"),
    ] {
        let world = with_gate(name, content);
        world.install();
        world.sh(&format!("$HH gate install; rm {name}"));
        has(
            &world.bash("git tag v1").reason,
            "the last commit still has it",
        );
        has(
            &world.try_sh("git tag v1").err,
            "the last commit still has it",
        );
        world.sh("git commit -qam Remove; git tag v1");
        world.expect_from_hook("pass", &["git tag v2"]);
    }
    with_gate("Taskfile.yml", "# To do: release:gate\ntasks: {}\n")
        .expect_from_hook("pass", &["git tag v1"]);
}
