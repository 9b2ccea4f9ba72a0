//! The gate that `gate init` writes.

use crate::*;

#[test]
fn the_starter_gate_checks_tests_tree_and_open_clauses() {
    let world = World::clean();
    assert_eq!(world.run(&["gate", "run"]).status, 1);

    world.write("package.json", r#"{"scripts": {"test": "node check.js"}}"#);
    world.write("../bin/npm", "#!/bin/sh\ntest ! -e \"$HOME/red\"\n");
    world.run(&["gate", "init"]).ok();
    has(&world.read(".github/workflows/release-gate.yml"), "tags:");
    assert_eq!(world.run(&["gate", "run"]).status, 1);
    let passes_with = |oath: &str| {
        world.write("OATH.md", oath);
        world.sh("git add -A; git commit -q --allow-empty -m Oath");
        world.run(&["gate", "run"]).status == 0
    };
    assert_eq!(
        [
            "- [ ] G1\n",
            "| Clause | Status |\n|---|---|\n| G2 | open |\n",
            "- [x] G1\n\n| G2 | holds |\n"
        ]
        .map(passes_with),
        [false, false, true]
    );
    world.expect_from_hook("pass", &["git tag v1"]);

    world.write("../red", "");
    has(&world.bash("git tag v1").reason, "tests do not pass");
    has(&world.run(&["gate", "init"]).out, "already has a gate");
}

#[test]
fn the_starter_gate_reads_checklists_as_people_write_them() {
    let world = World::clean();
    world.sh("$HH gate init; git add -A; git commit -qm Gate");
    for (name, content, encoding, is_open) in [
        ("RELEASE.md", "\u{feff}- [ ] a\r\n", "UTF-8", true),
        ("RELEASE.md", "- [ ] a\r\n", "UTF-16", true),
        ("RELEASE.md", "- [x] a\r\n", "UTF-16", false),
        ("RELEASE.md", "-\t[ ] a\n", "UTF-8", true),
        ("RELEASE.md", "> - [ ] a\n\nText\n", "UTF-8", true),
        (
            "RELEASE.md",
            "| a |\topen\t|\n| b | done |\n",
            "UTF-8",
            true,
        ),
        (
            "RELEASE.md",
            "| Item | Pass | Fail |\n|---|:-:|--|\n| a | x | |\n",
            "UTF-8",
            false,
        ),
        (
            "notes.md",
            "\u{feff}# Release checklist\n- [ ] a\n",
            "UTF-8",
            true,
        ),
        (
            "notes.md",
            "Release checklist\n---\n- [ ] a\n",
            "UTF-8",
            true,
        ),
        (
            "notes.md",
            "Release checklist\n---\n- [x] a\n\nIdeas\n---\n- [ ] b\n",
            "UTF-8",
            false,
        ),
        (
            "notes.md",
            "# Release checklist\n## Oath\n- [x] a\n## Other\n- [ ] b\n",
            "UTF-8",
            true,
        ),
        (
            "notes.md",
            "## Oath\n- [x] a\n## Other\n- [ ] b\n",
            "UTF-8",
            false,
        ),
        (
            ".github/pull_request_template.md",
            "# Release checklist\n- [ ] a\n",
            "UTF-8",
            false,
        ),
    ] {
        world.write("../draft", content);
        world.sh(&format!(
            "iconv -f UTF-8 -t {encoding} ~/draft > {name}; git add -A; git commit -qm List"
        ));
        let ran = world.run(&["gate", "run"]);
        assert_eq!(
            (ran.status, ran.out.contains("still open")),
            (is_open.into(), is_open),
            "{content}: {ran:?}"
        );
        world.sh("git reset -q --hard HEAD~1");
    }
}

/// A committed project with these files and a starter gate.
fn started(files: &[(&str, &str)], prepare: &str) -> World {
    let world = World::empty();
    for (name, content) in files {
        world.write(name, content);
    }
    world.sh(&format!(
        "git init -q; {prepare}\n$HH gate init; git add -A; git commit -qm Start"
    ));
    world
}

/// Requires that the gate passes twice, and fails once the file has this content.
#[track_caller]
fn passes_until(world: &World, file: &str, content: &str, cause: &str) {
    world.sh("$HH gate run; $HH gate run");
    world.write(file, content);
    world.sh("git add -A; git commit -qm Break");
    says(world, "git tag v1", "deny", cause);
}

#[test]
fn with_nothing_to_test_it_still_scans() {
    let world = started(&[("index.html", "<p>Shop</p>")], "");
    passes_until(
        &world,
        "app.js",
        &format!("const token = '{}'\n", key()),
        "handhold scan",
    );
}

#[test]
fn a_scan_that_cannot_look_everywhere_warns() {
    let world = started(&[("requirements.txt", "flask\n")], "");
    let answer = world.bash("git tag v1");
    assert_eq!(answer.verdict, "pass");
    has(&answer.context, "part of the project was not scanned");
}

#[test]
#[ignore = "needs npm"]
fn it_runs_the_test_script_or_else_the_build() {
    for (scripts, cause) in [
        (r#""test": "node app.js""#, "tests do not pass"),
        (
            r#""test:unit": "node app.js", "test": "jest --watch""#,
            "tests do not pass",
        ),
        (
            r#""test": "echo \"Error: no test specified\" && exit 1", "build": "node app.js && mkdir -p dist && date > dist/a""#,
            "build fails",
        ),
        (
            r#""test": "react-scripts test", "build": "node app.js""#,
            "build fails",
        ),
    ] {
        for folder in [".", "my shop's site"] {
            let manifest = format!(r#"{{"scripts": {{{scripts}}}}}"#);
            let app = format!("{folder}/app.js");
            let world = started(
                &[
                    (&format!("{folder}/package.json"), &manifest),
                    (&app, ""),
                    (&format!("{folder}/bun.lockb"), ""),
                ],
                "",
            );
            for program in ["node", "npm"] {
                world.lend(program);
            }
            passes_until(&world, &app, "throw 1", cause);
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn it_uses_the_projects_own_python_and_only_runners_that_it_has() {
    let python = platform::Environment::of_process()
        .installed("python3", std::path::Path::new("/nowhere"))
        .unwrap();
    let environment = format!(
        "echo env > .gitignore; {} -m venv --without-pip env; for folder in env/lib/*/site-packages; do \
         touch $folder/only_here.py; done",
        python.display()
    );
    let test = "import unittest, only_here\nclass Test(unittest.TestCase):\n    def test_one(self): pass\n";
    let world = started(
        &[("requirements.txt", ""), ("tests/test_app.py", test)],
        &environment,
    );
    passes_until(
        &world,
        "tests/test_app.py",
        &test.replace("pass", "self.fail()"),
        "tests do not pass",
    );

    let world = started(&[("app.py", "print(1)\n")], &environment);
    passes_until(&world, "app.py", "print(\n", "build fails");
}

#[test]
fn it_names_each_stacks_own_command() {
    let tested = r#"<Project><PackageReference Include="Microsoft.NET.Test.Sdk" /></Project>"#;
    let table: [(&[(&str, &str)], &str); 9] = [
        (&[("App.csproj", "<Project/>")], "dotnet build ./App.csproj"),
        (
            &[
                ("App.sln", ""),
                ("App.csproj", ""),
                ("Tests/Tests.csproj", tested),
            ],
            "dotnet test ./App.sln",
        ),
        (
            &[
                ("pyproject.toml", "pytest"),
                ("test_a.py", "def test_a(): pass"),
            ],
            "python3 -m pytest",
        ),
        (
            &[
                ("requirements.txt", ""),
                ("manage.py", ""),
                ("shop/tests.py", "def test_a"),
            ],
            "python3 manage.py test",
        ),
        (
            &[("Gemfile", "gem 'rspec'"), ("spec/a_spec.rb", "")],
            "bundle exec rspec",
        ),
        (&[("api/go.mod", "")], "(cd ./api && go test ./...)"),
        (&[("Makefile", "test:\n\ttrue\n")], "make test"),
        (
            &[
                ("Gemfile", ""),
                ("composer.json", "{}"),
                ("package.json", "{}"),
            ],
            "",
        ),
        (&[("examples/Cargo.toml", "")], ""),
    ];
    for (files, command) in table {
        let script = started(files, "").read(GATE);
        let checks = script
            .lines()
            .filter(|line| line.contains("The tests do not") || line.contains("The build"));
        let commands: Vec<&str> = checks
            .filter(|line| !line.starts_with('#'))
            .flat_map(|line| line.split(" || ").next())
            .collect();
        assert_eq!(commands.concat(), command);
    }
}
