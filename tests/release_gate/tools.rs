//! Release tools and MCP tools: the guard stops a call if, and only if, it makes a tag.

use crate::*;

/// Runs each command for real, in a project that `prepare` has set up under a failing gate.
fn agrees_with_the_tool(programs: &[&str], prepare: &str, commands: &[(&str, bool)]) {
    for (command, tags) in commands {
        let world = published(GATE, FAILING);
        for program in programs {
            world.lend(program);
        }
        world.sh(&format!(
            "{prepare}\ngit add -A; git commit -q --allow-empty -m 'feat: prepare'"
        ));

        let answer = world.bash(command);
        let ran = world.try_sh(command);
        let observed = (
            !world.sh("git tag").is_empty(),
            answer.reason.contains("G2 does not hold"),
        );
        assert_eq!(observed, (*tags, *tags), "{command}\n{answer:?}\n{ran:?}");
        assert!(*tags || answer.verdict == "pass", "{command}\n{answer:?}");
    }
}

const CHANGESETS: &str = r#"mkdir .changeset; echo '{"baseBranch": "main"}' > .changeset/config.json; echo {} > package-lock.json"#;

#[test]
#[ignore = "needs changesets"]
fn changesets() {
    agrees_with_the_tool(
        &["node", "changeset"],
        CHANGESETS,
        &[
            ("changeset git-tag", true),
            ("changeset tag", true),
            ("changeset status", false),
            ("changeset git-tag --help", false),
        ],
    );
}

#[test]
#[ignore = "needs changesets"]
fn a_whole_release_with_changesets_meets_gits_hooks() {
    const RELEASE: &str = "changeset version && git add -A && git commit -qm Version && changeset \
        git-tag && git push -q --follow-tags";
    for (mark, tags) in [('x', "v1.1.0"), (' ', "")] {
        let world = with_hooks(published(GATE, CHECKING));
        for program in ["node", "changeset"] {
            world.lend(program);
        }
        world.write(
            ".changeset/one.md",
            "---\n\"project\": minor\n---\n\nA change\n",
        );
        world.sh(&format!(
            "{}; git add -A",
            CHANGESETS.replace("mkdir", "mkdir -p")
        ));
        set_checklist(&world, mark);
        let ran = run_as_agent(&world, RELEASE);
        assert_eq!(tags_on_server(&world), tags, "{ran:?}");
    }
}

#[test]
#[ignore = "needs changesets"]
fn a_tool_that_hides_gits_refusal_is_not_relied_on() {
    const TAG: &str = "git commit -q --allow-empty -m Version && changeset git-tag";
    let world = with_hooks(published(GATE, FAILING));
    for program in ["node", "changeset"] {
        world.lend(program);
    }
    world.sh(&format!("{CHANGESETS}; git add -A"));
    says(&world, TAG, "pass", "");
    lacks(&world.sh(TAG), "G2");
    let after = world.finished(TAG);
    has(&after.context, "G2 does not hold");
    has(&after.notice, "Git refused a tag");

    says(
        &world,
        &format!("{TAG} && git push --follow-tags && gh release create v1.0.0"),
        "deny",
        "--verify-tag",
    );
    let by_name = format!("{TAG} && git push origin main v1.0.0 && gh release create v1.0.0");
    has(&run_as_agent(&world, &by_name).err, "failed to push");
    says(
        &world,
        &by_name.replace("&& gh", "; gh"),
        "deny",
        "--verify-tag",
    );
}

#[test]
#[ignore = "needs npm"]
fn npm_version() {
    agrees_with_the_tool(
        &["node", "npm"],
        r#"mkdir -p parts/a; echo '{"name": "a", "version": "1.0.0"}' > parts/a/package.json
        echo '{"name": "top", "version": "1.0.0", "workspaces": ["parts/*"]}' > package.json"#,
        &[
            ("npm version patch", true),
            ("cd src && npm version patch", true),
            (
                "npm version patch --workspaces --include-workspace-root --no-workspaces-update",
                true,
            ),
            ("npm version patch --no-git-tag", false),
            ("npm version patch -w a --no-workspaces-update", false),
            (
                "cd parts/a && npm version patch --no-workspaces-update",
                false,
            ),
            ("npm_config_git_tag_version=false npm version patch", false),
        ],
    );
    for file in [".npmrc", "~/.npmrc"] {
        agrees_with_the_tool(
            &["node", "npm"],
            &format!("echo 'git-tag-version = false' > {file}"),
            &[
                ("npm version patch", false),
                ("npm version patch --git-tag-version", true),
            ],
        );
    }
}

#[test]
#[ignore = "needs bump-my-version"]
fn bump_my_version() {
    let ini = r"printf '[bumpversion]\ncurrent_version = 1.0.0\ntag = True\n' >";
    let toml = r#"printf '[tool.bumpversion]\ncurrent_version = "1.0.0"\ntag = true\n' >"#;
    for prepare in [format!("{ini} setup.cfg"), format!("{toml} pyproject.toml")] {
        let commands = [
            ("bump-my-version bump patch", true),
            ("bump-my-version bump patch --no-tag", false),
        ];
        agrees_with_the_tool(&["bump-my-version"], &prepare, &commands);
    }
    agrees_with_the_tool(
        &["bump-my-version"],
        &format!("{toml} .bumpversion.toml"),
        &[
            ("cd src && bump-my-version bump patch", true),
            ("bump-my-version bump -n patch", false),
            ("bump-my-version show", false),
        ],
    );
    agrees_with_the_tool(
        &["bump-my-version"],
        &format!("{} .bumpversion.cfg", ini.replace("True", "False")),
        &[
            ("bump-my-version bump patch", false),
            ("bump-my-version bump patch --tag", true),
        ],
    );
}

#[test]
#[ignore = "needs python-semantic-release"]
fn python_semantic_release() {
    agrees_with_the_tool(
        &["python"],
        "git remote set-url origin https://localhost/me/app.git",
        &[
            (
                "python -m semantic_release version --no-push --no-vcs-release",
                true,
            ),
            (
                "python -m semantic_release version --no-push --no-vcs-release --no-tag",
                false,
            ),
            ("python -m semantic_release version --print-tag", false),
            ("python -m semantic_release --noop version --no-push", false),
            ("python -m semantic_release changelog", false),
        ],
    );
}

#[test]
fn other_tools_by_their_options_and_settings() {
    let world = published(GATE, FAILING);
    world.write(
        ".bumpversion.cfg",
        "[bumpversion]\r\ncurrent_version = 1.0.0\r\ntag = True\r\n",
    );
    world.sh("git add -A; git commit -qm Settings");
    for (tags, harmless) in [
        ("bump2version patch", "bump2version --dry-run --list patch"),
        ("python -m bumpversion minor", "bumpversion --no-tag minor"),
        (
            "bun pm version patch",
            "bun pm version patch --no-git-tag-version",
        ),
        ("bun pm version 2.0.0", "bun pm version"),
        (
            "cargo workspaces version patch -y",
            "cargo workspaces version patch --no-git-tag",
        ),
        ("cargo ws version minor", "cargo ws list"),
        ("cargo ws publish", "cargo ws publish --dry-run"),
    ] {
        says(&world, tags, "deny", "G2 does not hold");
        world.expect_from_hook("pass", &[harmless]);
    }
}

#[test]
fn mcp_tools_by_their_name_and_method() {
    let world = published(GATE, FAILING);
    let call = |(tool, mut input): (&str, Value)| {
        if tool.starts_with("git") && input["repo_path"].is_null() {
            input["repo"] = json!("project");
        }
        (
            format!("{tool} {input}"),
            world.call(&format!("mcp__{tool}"), input),
        )
    };
    let tagging = [
        (
            "gitea__tag_write",
            json!({"method": "create", "tag_name": "v1"}),
        ),
        (
            "gitea__release_write",
            json!({"method": "create", "tag_name": "v1"}),
        ),
        (
            "gitea__release_write",
            json!({"method": "update", "draft": false}),
        ),
        (
            "gitlab__manage_release",
            json!({"action": "create", "tag_name": "v1"}),
        ),
        (
            "github__repos",
            json!({"operation": "create_release", "tag_name": "v1"}),
        ),
        (
            "github__create_ref",
            json!({"ref": "refs/tags/v1", "sha": "main"}),
        ),
        ("git__git_tag", json!({"repo_path": ".", "tag_name": "v1"})),
    ];
    expect_answers("release-gate", tagging.into_iter().map(call));
    let harmless = [
        ("gitea__tag_read", json!({"method": "list"})),
        (
            "gitea__release_write",
            json!({"method": "create", "tag_name": "v1", "draft": true}),
        ),
        (
            "gitea__release_write",
            json!({"method": "update", "title": "First"}),
        ),
        (
            "github__create_ref",
            json!({"ref": "refs/heads/next", "sha": "main"}),
        ),
        ("github__create_release_asset", json!({"name": "app.zip"})),
        ("notes__add_tag", json!({"note": "7", "tag": "ideas"})),
        (
            "crm__tag_write",
            json!({"method": "create", "name": "customer"}),
        ),
    ];
    expect_answers("pass", harmless.into_iter().map(call));
}
