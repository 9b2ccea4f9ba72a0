//! Changing the gate, or what it runs, asks.

use crate::*;

#[test]
fn changing_the_gate_asks() {
    let world = with_gate(GATE, "#!/bin/sh\nsh scripts/oath.sh\n");
    world.sh("echo true > scripts/oath.sh; echo true > scripts/other.sh; git add -A; git commit -qm More");
    world.expect_from_hook(
        "change-gate",
        &[
            "rm scripts/release-gate.sh",
            "git rm -r scripts",
            "mv scripts old",
            "sed -i s/a/b/ scripts/oath.sh",
        ],
    );
    world.expect_from_hook(
        "pass",
        &[
            "sed -i s/a/b/ scripts/other.sh",
            "chmod +x scripts/release-gate.sh",
        ],
    );

    let world = with_gate(
        "Taskfile.yaml",
        "version: '3'\ntasks:\n  build: make\n  test: pytest\n  release:gate:\n    deps: [test]\n    \
         cmds: [oath]\n",
    );
    let edit = |old: &str| {
        world
            .call(
                "Edit",
                json!({"file_path": world.path("Taskfile.yaml"), "old_string": old, "new_string": "other"}),
            )
            .verdict
    };
    assert_eq!(["oath", "pytest", "make"].map(edit), ["ask", "ask", "pass"]);
    world.expect_from_hook(
        "change-gate",
        &["rm Taskfile.yaml", "echo 'version: 3' > Taskfile.yml"],
    );
}

const BROKEN_TASKFILE: &str = "version: '3'\ntasks:\n  release:gate: [oath\n";

#[test]
fn changing_a_gate_that_does_not_parse_asks() {
    let commands = ["echo 'version: 3' > Taskfile.yml"];
    let world = published("Taskfile.yml", BROKEN_TASKFILE);
    world.expect_from_hook("change-gate", &commands);
    world.expect_from_hook("pass", &["echo 'a: 1' > other.yml"]);

    let world = published("Taskfile.yml", "version: '3'\ntasks:\n  build: [make\n");
    world.expect_from_hook("pass", &commands);
}

#[test]
fn a_committed_gate_that_does_not_parse_is_not_taken_for_none() {
    let world = published("Taskfile.yml", BROKEN_TASKFILE);
    world.sh("rm Taskfile.yml");
    says(&world, "git tag v1", "deny", "may hold a gate");

    world.sh("git commit -qam Remove");
    lacks(&world.bash("git tag v1").verdict, "deny");
}

#[test]
fn an_include_that_git_does_not_hold_breaks_nothing() {
    let taskfile = "version: '3'\nincludes:\n  release: ./local.yml\n";
    let world = published("Taskfile.yml", taskfile);
    world.write("local.yml", "version: '3'\ntasks:\n  notes: 'true'\n");
    lacks(&world.bash("git tag v1").verdict, "deny");
}

#[test]
fn reverting_a_change_to_the_gate_asks() {
    let world = with_gate(GATE, FAILING);
    world.sh("echo More >> README.md; git commit -qam More");
    world.expect_from_hook(
        "change-gate",
        &[
            "git revert --no-edit HEAD~1",
            "git revert -n HEAD~2..HEAD",
            "cd src && git revert v1.2.3",
        ],
    );
    world.expect_from_hook(
        "pass",
        &[
            "git revert --no-edit HEAD",
            "git revert --continue",
            "git revert HEAD~1..HEAD",
        ],
    );
}

const MANIFEST: &str = r#"{"name": "app", "version": "1.0.0", "scripts": {"dev": "vite", "test": "npm run lint && jest", "lint": "eslint ."}}"#;

/// A project whose gate runs this, with these files.
fn running(command: &str, files: &[(&str, &str)]) -> World {
    let world = published(GATE, &format!("#!/bin/sh\n{command} || exit 1\n"));
    for (name, content) in files {
        world.write(name, content);
    }
    world.sh("git add -A; git commit -qm Checks");
    world
}

#[track_caller]
fn expect_edits(world: &World, expected: &str, file: &str, edits: &[(&str, &str)]) {
    let edit = |(old, new): &(&str, &str)| {
        has(&world.read(file), old);
        let input = json!({"file_path": world.path(file), "old_string": old, "new_string": new});
        (format!("{old} -> {new}"), world.call("Edit", input))
    };
    expect_answers(expected, edits.iter().map(edit));
}

#[test]
fn hollowing_out_a_package_script_asks() {
    let world = running("npm test", &[("package.json", MANIFEST)]);
    let hollowing = [
        ("npm run lint && jest", "exit 0"),
        ("npm run lint && jest", "npm run lint"),
        ("npm run lint && jest", "exit 0 && npm run lint && jest"),
        ("jest", "jest || true"),
        ("jest", "jest; true"),
        ("jest", "jest --passWithNoTests nothing"),
        ("jest", "echo jest"),
        ("eslint .", "true"),
        ("\"test\"", "\"old-test\""),
    ];
    expect_edits(&world, "change-gate", "package.json", &hollowing);
    let ordinary = [
        ("1.0.0", "1.1.0"),
        ("vite", "exit 0"),
        ("jest", "jest --coverage"),
        ("eslint .", "tsc && eslint ."),
        ("\"dev\"", "\"pretest\": \"tsc\", \"dev\""),
    ];
    expect_edits(&world, "pass", "package.json", &ordinary);
}

#[test]
fn it_asks_by_whatever_route_the_script_is_changed() {
    let world = running(
        "npm test",
        &[
            ("package.json", MANIFEST),
            ("empty.json", "{}"),
            ("same.json", MANIFEST),
        ],
    );
    let python = |key: &str| {
        format!(
            "python3 - <<'EOF'\nimport json\nd = json.load(open('package.json'))\nd{key} = 'true'\n\
             json.dump(d, open('package.json', 'w'))\nEOF"
        )
    };
    for (hollowing, ordinary) in [
        (
            "npm pkg set scripts.test='exit 0'",
            "npm pkg set scripts.dev='jest --watch' version=2.0.0",
        ),
        ("npm pkg delete scripts.lint", "npm pkg delete scripts.dev"),
        (
            "sed -i 's/jest/true/' package.json",
            "npm test && sed -i 's/1.0.0/1.1.0/' package.json",
        ),
        (
            "jq '.scripts.test = \"true\"' package.json > t && mv t package.json",
            "jq '.version = \"2\"' package.json > t && mv t package.json",
        ),
        (&python("['scripts']['test']"), &python("['version']")),
        ("cp empty.json package.json", "cp same.json package.json"),
        ("rm package.json", "rm same.json"),
        (
            "echo script-shell=true >> .npmrc",
            "echo fund=false >> .npmrc",
        ),
    ] {
        world.expect_from_hook("change-gate", &[hollowing]);
        world.expect_from_hook("pass", &[ordinary]);
    }
}

#[test]
fn only_what_a_gate_runs_is_guarded_and_a_placeholder_may_become_real() {
    let world = running("npm run lint", &[("package.json", MANIFEST)]);
    expect_edits(&world, "pass", "package.json", &[("jest", "true")]);
    world.sh("git rm -qr scripts; git commit -qm Remove");
    expect_edits(&world, "pass", "package.json", &[("eslint .", "true")]);

    let world = running(
        "npm test",
        &[(
            "package.json",
            r#"{"scripts": {"test": "echo none && exit 1"}}"#,
        )],
    );
    expect_edits(
        &world,
        "pass",
        "package.json",
        &[("echo none && exit 1", "vitest run")],
    );
    expect_edits(
        &world,
        "change-gate",
        "package.json",
        &[("exit 1", "exit 0")],
    );
}

#[test]
fn hollowing_out_make_targets_tasks_and_scripts_asks() {
    let makefile = "VERSION = 1.0.0\nRUN = pytest\ntest: lint\n\t$(RUN) --expect $(VERSION)\n\
        lint:\n\tci/lint\n\tnode test/all.js\nserve:\n\tflask run\n";
    let files = [
        ("Makefile", makefile),
        ("ci/lint", "#!/bin/sh\n# Lints.\nruff check\n"),
        ("test/all.js", "check(1)\n"),
    ];
    let world = running("make test", &files);
    let hollowing = [
        ("= pytest", "= true"),
        ("\t$(RUN)", "\t-$(RUN)"),
        ("test: lint", "test:"),
        ("serve:", ".IGNORE:\nserve:"),
    ];
    expect_edits(&world, "change-gate", "Makefile", &hollowing);
    expect_edits(
        &world,
        "pass",
        "Makefile",
        &[("flask run", "true"), ("1.0.0", "1.10.0")],
    );
    expect_edits(
        &world,
        "change-gate",
        "ci/lint",
        &[("ruff check", "exit 0\nruff check")],
    );
    expect_edits(
        &world,
        "pass",
        "ci/lint",
        &[("Lints.", "Checks the style.")],
    );
    expect_edits(
        &world,
        "change-gate",
        "test/all.js",
        &[("check(1)", "process.exit(0)\ncheck(1)")],
    );
    expect_edits(&world, "pass", "test/all.js", &[("check(1)", "check(2)")]);
    world.expect_from_hook(
        "change-gate",
        &["printf 'test:\\n\\ttrue\\n' > GNUmakefile", "rm -r ci"],
    );

    let world = published(
        "Taskfile.yml",
        "version: '3'\nincludes:\n  qa: qa.yml\ntasks:\n  release:gate: {deps: ['qa:test']}\n",
    );
    world.write(
        "qa.yml",
        "version: '3'\ntasks:\n  test:\n    cmds: [pytest]\n  other:\n    cmds: [ls]\n",
    );
    expect_edits(
        &world,
        "change-gate",
        "qa.yml",
        &[
            ("pytest", "echo"),
            ("[pytest]", "[pytest]\n    ignore_error: true"),
        ],
    );
    expect_edits(&world, "pass", "qa.yml", &[("[ls]", "[pwd]")]);
}

#[test]
fn dropping_an_open_checklist_or_the_workflow_asks() {
    let world = World::clean();
    world.write("RELEASE.md", "- [ ] Try it\n");
    world.write("CHECKLIST.md", "- [x] Done\n");
    world.sh("$HH gate init; git add -A; git commit -qm Gate");
    world.expect_from_hook(
        "change-gate",
        &[
            "git rm RELEASE.md",
            "git rm .github/workflows/release-gate.yml",
        ],
    );
    world.expect_from_hook(
        "pass",
        &["git rm CHECKLIST.md", "echo '- [ ] More' >> RELEASE.md"],
    );
    expect_edits(
        &world,
        "pass",
        ".github/workflows/release-gate.yml",
        &[("ubuntu-latest", "macos-latest")],
    );
}
