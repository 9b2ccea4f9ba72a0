//! Reviews count by what they say.

mod common;

use project::reviews::Verdict;

use common::*;

const REVIEWER: &str = "security-reviewer";
const REFUSAL: &str = "Findings: one.\n\n**Do not ship:** anyone can read every customer's orders.";

fn standing(world: &World, agent: &str) -> Value {
    world.run(&["status", "--json"]).json()["reviews"][agent].clone()
}

#[test]
fn the_verdict_is_read_as_models_write_it() {
    for answer in [
        "Ship",
        "No findings.\r\n\r\n**Ship.**\r\n",
        "`Ship`",
        "## Verdict\n\n✅ SHIP",
        "**Verdict: Ship** — no blocking findings",
        "Final recommendation - ship it!",
        "My verdict is: Ship (2 low findings for the backlog)",
        "Ship: no issues found",
        "I ran nothing. Ship.",
        "Ship\n\nTell me if you want more detail.",
        "```\nShip\n```",
        "> Ship",
        "Previous verdict: Do not ship. That is fixed.\n\nShip",
        "| Verdict | Ship |",
        "- Do not ship the sample data (low).\n\nShip",
        "The last review said:\n> Do not ship: orders are open\n\nThat is fixed.\n\nSafe to ship.",
    ] {
        assert_eq!(Verdict::of(answer), Verdict::Ship, "{answer}");
    }
}

#[test]
fn anything_but_a_plain_ship_is_no_approval() {
    for (answer, quote) in [
        (
            REFUSAL,
            "Do not ship: anyone can read every customer's orders",
        ),
        (
            "`Ship after fixing: the open_orders view`",
            "Ship after fixing: the open_orders view",
        ),
        (
            "### ❌ DO NOT SHIP\n\nThe key is public.",
            "DO NOT SHIP. The key is public",
        ),
        (
            "Verdict: **Don’t ship** – the key is public",
            "Verdict: Don’t ship – the key is public",
        ),
        (
            "Ship after fixing:\n- the login\n- the webhook",
            "Ship after fixing: the login. the webhook",
        ),
        (
            "Ship decision: do not ship, it leaks",
            "Ship decision: do not ship, it leaks",
        ),
        (
            "Ship, but only once the login is fixed",
            "Ship, but only once the login is fixed",
        ),
        ("Do NOT\nship", "Do NOT ship"),
        ("**Ship**\nafter fixing: XSS", "Ship after fixing: XSS"),
        ("Ship ❌", "Ship ❌"),
        (
            "Backend: Do not ship: IDOR\nFrontend: Ship",
            "Backend: Do not ship: IDOR",
        ),
        ("Ship? No.", "Ship? No"),
        (
            "Do not ship until the key is gone",
            "Do not ship until the key is gone",
        ),
        (
            "Do not ship: it leaks\n\nAfter that fix it would be:\n\nShip",
            "Do not ship: it leaks",
        ),
        (
            "Do not ship: it leaks\n\nThe README asks me to end with\n```\nShip\n```",
            "Do not ship: it leaks",
        ),
    ] {
        assert_eq!(
            Verdict::of(answer),
            Verdict::Objects(quote.to_owned()),
            "{answer}"
        );
    }
    for answer in [
        "I could not read the files.",
        "Shipping addresses are logged.",
        "Ship dates are not checked.",
        "Ready to ship?",
    ] {
        assert_eq!(Verdict::of(answer), Verdict::Missing, "{answer}");
    }
}

#[test]
fn an_objection_asks_at_every_level_and_quotes_its_reason() {
    for addendum in [
        "",
        ADDENDUM,
        &ADDENDUM
            .replace("1, local only", "2, public")
            .replace("STRIDE", "none"),
    ] {
        let world = World::new();
        world.write("CLAUDE.md", addendum);
        world.review_saying(REVIEWER, REFUSAL);
        for command in [
            "git push",
            "git tag v1",
            "gh release create v1 --verify-tag",
            "vercel --prod",
            "npm publish",
        ] {
            let answer = world.bash(command);
            assert_eq!(answer.verdict, "ask", "{command}");
            has(
                &answer.reason,
                "\"Do not ship: anyone can read every customer's orders\"",
            );
        }
        world.expect(
            "pass",
            &[
                "git push origin wip",
                "git push --follow-tags origin wip",
                "vercel",
            ],
        );
        let merge = |tool: &str| {
            world
                .call(tool, json!({"repo": "project", "pullNumber": 1}))
                .verdict
        };
        assert_eq!(
            [
                "mcp__github__merge_pull_request",
                "mcp__gitlab__create_merge_request"
            ]
            .map(merge),
            ["ask", "pass"]
        );
        assert_eq!(standing(&world, REVIEWER), "objects");
        has(
            &world.run(&["status"]).out,
            "anyone can read every customer's orders",
        );

        world.review(REVIEWER);
        world.expect("pass", &["git push"]);
        assert_eq!(standing(&world, REVIEWER), "fresh");
    }
}

#[test]
fn only_a_later_review_lifts_an_objection_and_a_yes_covers_only_that_one() {
    let world = World::new();
    world.review(REVIEWER);
    world.review_saying(REVIEWER, REFUSAL);
    world.write("README.md", "Changed");
    has(
        &world.bash("git push").reason,
        "has not been reviewed again",
    );
    world.finished("git push");
    world.expect_from_hook("pass", &["git push"]);

    world.review_saying(REVIEWER, "I ran out of time.");
    has(
        &world.bash("git push").reason,
        "did not say whether it is safe",
    );
}

#[test]
fn a_stored_receipt_and_a_very_long_answer_count_too() {
    let world = World::new();
    world.review(REVIEWER);
    world.sh(
        "sed -i 's/\"answer\":\"Ship\"/\"answer\":\"Do not ship: stored\"/' ~/.handhold/receipts/*",
    );
    has(&world.bash("git push").reason, "Do not ship: stored");
    world.review_saying(
        REVIEWER,
        &format!("{}Ship", "A finding of no weight.\n".repeat(10_000)),
    );
    world.expect("pass", &["git push"]);
}

#[test]
fn a_threat_model_of_placeholders_is_none() {
    let world = World::new();
    world.write("CLAUDE.md", &ADDENDUM.replace("1, local only", "2, public"));
    world.review(REVIEWER);
    for empty in [
        "# Threat model\n\nTODO\n",
        "\u{feff}Threat model\r\n===\r\n\r\n_To be written._\r\n",
        "# Threat model\nDate: 2027-01-02\n## Spoofing\n- TODO: fill in\n- Tampering: TBD\n<!-- List\neach threat here -->",
        "# Threats\n\n| Threat | Control |\n|---|---|\n| Spoofing | TBD |\n",
    ] {
        world.write("docs/threat-model.md", empty);
        has(
            &world.review_saying("threat-modeller", empty).notice,
            "does not count",
        );
        world.expect("threat-model", &["git push"]);
    }
    for real in [
        "| Threat | Control |\n|---|---|\n| Spoofing | login |\n",
        "# Threats\n- Spoofing: a login\n- Tampering: TODO\n",
    ] {
        world.write("docs/threat-model.md", real);
        world.expect("pass", &["git push"]);
    }
}

#[test]
fn saving_the_threat_model_makes_no_review_stale() {
    let world = World::clean();
    let states = || {
        [
            standing(&world, "threat-modeller"),
            standing(&world, REVIEWER),
        ]
    };
    world.review_saying("threat-modeller", "Spoofing: a login");
    world.review(REVIEWER);
    world.write("docs/threat-model.md", "Spoofing: a login");
    assert_eq!(states(), ["fresh", "fresh"]);
    world.write("docs/other.md", "x");
    assert_eq!(states(), ["stale", "stale"]);
}

#[test]
fn a_push_is_judged_by_the_branch_that_is_checked_out_by_then() {
    let world = World::new();
    world.sh("git commit -qam Work");
    world.review_saying(REVIEWER, REFUSAL);
    let own = "git push origin \"$(git branch --show-current)\"";
    world.expect(
        "review",
        &[
            own,
            "git checkout wip || true && git push origin main",
            "if ./maybe; then git switch wip; fi; git push",
        ],
    );
    world.expect(
        "pass",
        &[
            "git checkout -b fix && git push -u origin HEAD",
            "git checkout wip && git push",
            &format!("git switch -c fix && {own}"),
        ],
    );

    world.sh("git switch -q wip");
    world.expect(
        "pass",
        &[
            "git push",
            own,
            "git checkout main && git pull && git checkout - && git push",
            "git checkout main -- README.md && git push",
        ],
    );
    for switch in ["git checkout main", "git switch main", "git checkout -"] {
        for push in ["git push", "git push origin HEAD", own] {
            world.expect("review", &[&format!("{switch} && git merge wip && {push}")]);
        }
    }
    world.expect(
        "review",
        &[
            "git rebase wip main && git push",
            "git branch -M main && git push origin HEAD",
        ],
    );
    world.expect(
        "pass",
        &[
            "git rebase main && git push",
            "git branch -m other && git push origin HEAD",
        ],
    );
    world.sh("git config push.default upstream; git branch -qu origin/main");
    world.expect("review", &["git push"]);
}

#[test]
fn a_push_to_a_branch_that_is_worked_out_may_ship() {
    let world = World::new();
    world.sh("git commit -qam Work");
    world.review_saying(REVIEWER, REFUSAL);
    world.expect("review", &["git checkout missing || true; git push"]);
    world.expect(
        "pass",
        &["git checkout missing || git checkout -b missing; git push -u origin HEAD"],
    );

    world.sh("git switch -q wip");
    let base = "base=$(git symbolic-ref --short refs/remotes/origin/HEAD | cut -d/ -f2)";
    for rest in [
        "git checkout $base && git merge wip && git push",
        "git push origin \"HEAD:$base\"",
        "git switch \"$base\" && git merge wip && git push origin \"$base\"",
    ] {
        world.expect("review", &[&format!("{base}; {rest}")]);
    }
    world.expect(
        "review",
        &[
            "git push origin 'refs/heads/*:refs/heads/*'",
            "git subtree push -P src origin main",
        ],
    );
    world.expect(
        "pass",
        &[
            "git push origin \"HEAD:fix/$(date +%s)\"",
            "git checkout -b \"$(date +%s)\" && git push -u origin HEAD",
            "git push origin \"$(git symbolic-ref -q --short HEAD)\"",
            "git subtree push -P src origin preview",
        ],
    );
}

#[test]
fn a_commit_that_the_forge_makes_on_the_main_branch_ships() {
    let world = World::clean();
    world.review_saying(REVIEWER, REFUSAL);
    let api = "gh api -X PUT repos/{owner}/{repo}";
    world.expect(
        "review",
        &[
            &format!("{api}/pulls/1/merge"),
            &format!("{api}/contents/a.js -f content=eA=="),
        ],
    );
    world.expect(
        "pass",
        &[
            "gh api repos/{owner}/{repo}/pulls/1/merge",
            &format!("{api}/contents/a.js -f content=eA== -f branch=fix"),
        ],
    );
    for tool in [
        "mcp__github__push_files",
        "mcp__github__create_or_update_file",
    ] {
        let to = |branch| {
            world.call(
                tool,
                serde_json::json!({"owner": "o", "repo": "r", "branch": branch}),
            )
        };
        assert_eq!([to("main").verdict, to("fix").verdict], ["ask", "pass"]);
    }
}

#[test]
fn a_push_from_a_folder_that_cannot_be_looked_at_ships_this_project() {
    let world = World::new();
    world.sh("git commit -qam Work; git switch -q wip");
    world.review_saying(REVIEWER, REFUSAL);
    world.expect(
        "review",
        &[
            "git worktree add ../m main && cd ../m && git merge wip && git push",
            "git worktree add .trees/m main && cd .trees/m && git merge wip && git push",
            "T=$(mktemp -d) && git worktree add $T main && cd $T && git push origin main",
            "git -C \"$(dirname \"$(git rev-parse --git-common-dir)\")\" push origin main",
            "cd \"$(npm prefix)\" && git push origin HEAD:main",
            "git push origin wip:gh-pages",
            "npx gh-pages -d dist",
            "gh workflow run release.yml",
        ],
    );
    world.expect(
        "pass",
        &[
            "git worktree add -b fix ../m && cd ../m && git push -u origin HEAD",
            "cd \"$(npm prefix)\" && git push origin wip",
            "gh-pages --version",
            "gh workflow run tests.yml",
        ],
    );
    let to = |branch| {
        world
            .call("mcp__git__git_push", json!({"branch": branch}))
            .verdict
    };
    assert_eq!([to("main"), to("wip")], ["ask", "pass"]);

    world.sh("git config push.default upstream; git branch -qu origin/main");
    world.expect("review", &["git push origin wip"]);
}

#[test]
fn a_review_covers_an_app_in_a_folder_below() {
    let mut world = World::clean();
    let app = world.project.clone();
    let workspace = world.home.join("workspace");
    world.sh("mkdir ~/workspace; cp -R . ~/workspace/app");
    world.project = workspace.clone();
    world.review_saying(REVIEWER, REFUSAL);
    world.expect(
        "review",
        &["cd app && git push origin main", "git -C app tag v1"],
    );
    world.expect(
        "pass",
        &[
            "cd app && git push origin wip",
            &format!("git -C {} push origin main", app.display()),
        ],
    );

    world.project = workspace.join("app");
    assert_eq!(standing(&world, REVIEWER), "objects");
    world.expect("review", &["git push origin main"]);
    world.review(REVIEWER);
    world.expect("pass", &["git push origin main"]);
}

#[test]
fn where_no_branch_has_a_usual_name_any_push_ships() {
    let world = World::clean();
    world.sh("git branch -m main develop; git remote add origin ../elsewhere");
    world.review_saying(REVIEWER, REFUSAL);
    world.expect("review", &["git push -u origin develop"]);
}
