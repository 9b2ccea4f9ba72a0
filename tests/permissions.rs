//! The user's own permission rules, `config.toml`, `check`, `rules` and `allow`.

mod common;

use common::*;

fn with_rules(file: &str, permissions: Value) -> World {
    let world = World::new();
    world.write(file, &json!({"permissions": permissions}).to_string());
    world
}

#[test]
fn a_rule_holds_on_every_route_and_from_every_source() {
    for file in [
        "../.claude/settings.json",
        ".claude/settings.json",
        ".claude/settings.local.json",
    ] {
        let world = with_rules(
            file,
            json!({"deny": ["Edit(~/journal/**)", "Bash(make deploy*)", "Read(private/**)"], "ask": ["Bash(npm run e2e:*)"]}),
        );
        world.write("private/plan.txt", "the plan\n");
        world.write("../journal/day.md", "today\n");
        world.expect(
            "your-deny-rule",
            &[
                "cp README.md ~/journal/",
                "tar xf a.tar -C ~/journal",
                "git clone x ~/journal/x",
                "python3 -c \"open('../journal/a', 'w')\"",
                "sh -c 'make deploy'",
                "echo $(env A=1 /usr/bin/make deploy-prod)",
                "cat priv*/*",
                "grep -r plan .",
                "echo x >> private/plan.txt",
            ],
        );
        world.expect(
            "your-ask-rule",
            &["npm run e2e", "timeout 9 npm run e2e --headed"],
        );
        world.expect(
            "pass",
            &[
                "cp ~/journal/day.md /tmp/",
                "echo 'make deploy'",
                "make test",
                "grep -r console src",
                "npm run e2etools",
            ],
        );
    }
}

#[test]
fn patterns_are_anchored_as_the_client_anchors_them() {
    let world = with_rules(
        ".claude/settings.json",
        json!({"deny": ["Edit(/top.txt)", "Edit(*.lock)", "Edit(!free.lock)", "Write(open.txt)", "Edit(keep/inner/**)"]}),
    );
    world.write("keep/inner/a.log", "x");
    world.expect(
        "your-deny-rule",
        &["touch top.txt", "touch src/deep.LOCK", "mv keep kept"],
    );
    world.expect(
        "pass",
        &[
            "touch src/top.txt",
            "touch free.lock",
            "touch open.txt",
            "touch /tmp/a.lock",
        ],
    );
}

#[test]
fn a_rule_holds_through_a_symlink_in_either_direction() {
    let world = with_rules(
        "../.claude/settings.json",
        json!({"deny": ["Edit(~/journal/**)", "WebFetch(domain:*.bad.example)", "mcp__shop"]}),
    );
    world.sh("mkdir ~/real; ln -s real ~/journal; ln -s ~/journal shortcut");
    world.expect(
        "your-deny-rule",
        &[
            "touch ~/real/a",
            "touch shortcut/a",
            "curl https://x.bad.example",
        ],
    );
    assert_eq!(
        world.judge_call("mcp__shop__list", json!({})).verdict,
        "deny"
    );
    assert_eq!(
        world.judge_call("mcp__shopping__list", json!({})).verdict,
        "pass"
    );
}

#[test]
fn a_project_cannot_loosen_anything() {
    let mut world = with_rules(".claude/settings.json", json!({"allow": ["Bash", "Read"]}));
    world.write(".handhold/config.toml", "[rules]\nforce-push = 'off'\n");
    world.env = vec![
        ("GIT_DIR".into(), "/nowhere".into()),
        ("PATH".into(), "/nowhere".into()),
    ];
    world.expect("deny", &["git push -f", "cat .env"]);
    world.expect("lose-git-work", &["git reset --hard"]);
    world.expect("pass", &["rm README.md"]);
}

#[test]
fn rules_can_be_adjusted_and_comments_survive() {
    let world = World::new();
    world
        .config("\u{feff}# mine\r\n[web]\r\n\ttrusted_hosts = ['docs.example.com', '*.Trusted.example']\r\n");
    world.expect(
        "pass",
        &[
            "curl https://docs.example.com/a",
            "curl https://a.trusted.example",
        ],
    );
    world.expect(
        "fetch",
        &[
            "curl https://docs.example.com.evil.example",
            "curl https://docs.example.com@evil.example",
            "curl https://$X.trusted.example",
        ],
    );
    world.run(&["rules", "set", "lose-files", "deny"]).ok();
    world.run(&["rules", "set", "force-push", "ask"]).ok();
    world.expect("deny", &["rm -rf notes"]);
    world.expect("ask", &["git push -f"]);
    has(&world.read("../.handhold/config.toml"), "# mine");
    assert_eq!(
        world.run(&["rules", "force-push", "--json"]).json()[0]["level"],
        "ask"
    );
    has(
        &world.run(&["rules", "set", "nonsense", "off"]).err,
        "no rule called",
    );
}

#[test]
fn check_shows_effects_and_runs_nothing() {
    let world = World::new();
    assert_eq!(
        ["ls", "rm -rf notes", "cat .env"].map(|command| world.run(&["check", command]).status),
        [0, 1, 2]
    );
    has(&world.run(&["check", "rm -rf notes"]).out, "deletes notes");
    assert_eq!(
        world.run(&["check", "--json", "git push -f"]).json()["rules"],
        json!(["force-push"])
    );
    assert!(world.path("notes").exists() && !world.path("../.handhold").exists());
}

#[test]
fn a_code_lets_that_exact_call_through_once() {
    let world = World::new();
    let refusal = world.bash("git push -f");
    has(
        &world.run(&["allow", refusal.code()]).err,
        "Only a person at a terminal",
    );
    world.expect_from_hook(
        "self-approve",
        &[&format!(
            "script -qc '~/.handhold/bin/handhold allow {}'",
            refusal.code()
        )],
    );
    has(
        &world
            .at_terminal(&["allow", &refusal.code().to_lowercase()], "")
            .ok()
            .out,
        "git push -f",
    );
    world.expect_from_hook("deny", &["git push -f origin wip"]);
    world.expect_from_hook("pass", &["git push -f"]);
    world.expect_from_hook("deny", &["git push -f"]);
    has(
        &world.at_terminal(&["allow", refusal.code()], "").err,
        "already used",
    );
    assert_eq!(world.log(&["--verdict", "allowed"]).len(), 1);
}

#[test]
fn a_grant_lapses() {
    let world = World::new();
    world
        .at_terminal(&["allow", world.bash("cat .env").code()], "")
        .ok();
    world.sh("touch -t 200101010000 ~/.handhold/state/v1/Grant/*");
    world.expect_from_hook("deny", &["cat .env"]);
}
