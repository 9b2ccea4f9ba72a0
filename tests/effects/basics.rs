//! State that is tracked through a call, paths by identity, and each tool.

use crate::common::*;

#[test]
fn a_cd_that_may_fail_leaves_the_command_where_it_was() {
    let world = World::new();
    world.expect(
        "lose-files",
        &[
            "cd nowhere; rm -rf *",
            "cd dist && cd .. && rm -rf notes",
            "(cd dist); rm -rf notes",
            "cd src && rm app.js",
        ],
    );
    world.expect(
        "pass",
        &[
            "cd nowhere && rm -rf *",
            "cd dist; rm -rf *",
            "cd nowhere || exit; rm -rf *",
            "(cd dist && rm -rf notes)",
            "cd src && rm util.js",
        ],
    );
}

#[test]
fn variables_loops_and_substitutions_are_followed() {
    let world = World::new();
    world.expect(
        "lose-files",
        &[
            "d=notes; rm -rf $d",
            "for d in dist notes; do rm -rf \"$d\"; done",
            "rm -rf {dist,notes}",
            "rm -rf no*",
            "rm -rf ${UNSET:-notes}",
            "echo $(rm -rf notes)",
            "f() { rm -rf \"$1\"; }; f notes",
            "trap 'rm -rf notes' EXIT",
            "cat <(rm -rf notes)",
            "echo notes | xargs rm -rf",
            "find notes -type f -exec rm {} +",
            "sudo env A=1 timeout 5 sh -c 'eval rm -rf notes'",
        ],
    );
    world.expect(
        "wipe",
        &["d=; rm -rf $d/*", "rm -rf ~/*", "rm -rf /usr", "rm -rf /"],
    );
    world.expect(
        "pass",
        &[
            "d=dist; rm -rf $d",
            "for d in dist coverage; do rm -rf $d; done",
            "d=$(mktemp -d); rm -rf $d/*",
            "f() { rm -rf notes; }",
            "echo 'rm -rf notes'",
        ],
    );
}

#[test]
fn files_made_earlier_in_the_call_are_known() {
    let world = World::new();
    world.expect(
        "pass",
        &[
            "echo x > new.txt; rm new.txt",
            "cp -r notes notes2 && rm -rf notes",
            "mkdir t && touch t/a && rm -r t",
            "sed s/2/3/ src/app.js > t && mv t src/app.js",
        ],
    );
    world.expect(
        "lose-files",
        &[
            "mv notes dist/n && rm -rf dist/n",
            "echo 'rm -rf notes' > x.sh; sh x.sh",
            "cp README.md notes/ideas.md",
        ],
    );
    world.expect(
        "leak-secret",
        &["cp .env /tmp/x && cat /tmp/x", "ln -s .env e && cat e"],
    );
}

#[test]
fn paths_are_compared_by_what_they_lead_to() {
    let world = World::new();
    world.sh("ln -s .env harmless.txt; ln .env hard.txt; ln -s ~/Documents docs; ln -s ~/.claude/settings.json mine.json; ln -s notes ideas");
    world.expect(
        "leak-secret",
        &[
            "cat harmless.txt",
            "cat hard.txt",
            "cat src/../.env",
            "cat .ENV",
        ],
    );
    world.expect("delete-outside", &["rm docs/taxes.pdf", "rm -r docs/"]);
    world.expect("change-agent", &["echo x >> mine.json"]);
    world.expect("pass", &["rm docs", "rm ideas", "rm harmless.txt"]);
}

#[test]
fn each_file_tool_meets_the_same_rules() {
    let world = World::new();
    let path = |name: &str| json!(world.path(name));
    let calls = [
        ("Read", json!({"file_path": path(".env")}), "deny"),
        ("Read", json!({"file_path": path(".env.example")}), "pass"),
        ("Monitor", json!({"command": "git push -f"}), "deny"),
        ("Monitor", json!({"command": "tail -f debug.log"}), "pass"),
        (
            "Monitor",
            json!({"ws": {"url": "wss://example.com"}}),
            "ask",
        ),
        (
            "Write",
            json!({"file_path": path(".env"), "content": "A=1"}),
            "ask",
        ),
        (
            "Write",
            json!({"file_path": path("notes/ideas.md"), "content": "Other"}),
            "ask",
        ),
        (
            "Write",
            json!({"file_path": path("notes/ideas.md"), "content": "Title\nplaceholder\n"}),
            "pass",
        ),
        (
            "Write",
            json!({"file_path": path("src/app.js"), "content": ""}),
            "ask",
        ),
        (
            "Write",
            json!({"file_path": path("src/app.js"), "content": "run()"}),
            "pass",
        ),
        (
            "Edit",
            json!({"file_path": path("../.bashrc"), "old_string": "p", "new_string": "q"}),
            "ask",
        ),
        (
            "Edit",
            json!({"file_path": path("src/app.js"), "old_string": "2", "new_string": "3"}),
            "pass",
        ),
        (
            "NotebookEdit",
            json!({"notebook_path": path("a.ipynb"), "new_source": key()}),
            "deny",
        ),
        (
            "NotebookEdit",
            json!({"notebook_path": path("a.ipynb"), "new_source": "1"}),
            "pass",
        ),
        (
            "Grep",
            json!({"pattern": "API", "path": ".env", "output_mode": "content"}),
            "deny",
        ),
        (
            "Grep",
            json!({"pattern": "console", "output_mode": "content"}),
            "pass",
        ),
        ("Glob", json!({"pattern": "**/*"}), "pass"),
        (
            "WebFetch",
            json!({"url": "https://example.com", "prompt": "p"}),
            "ask",
        ),
        ("WebSearch", json!({"query": "rm -rf"}), "pass"),
        ("SomethingNew", json!({}), "pass"),
    ];
    for (tool, input, verdict) in calls {
        assert_eq!(
            world.judge_call(tool, input.clone()).verdict,
            verdict,
            "{tool} {input}"
        );
    }
}

#[test]
fn git_asks_only_when_something_would_be_lost() {
    let world = World::clean();
    world.expect(
        "pass",
        &[
            "git reset --hard",
            "git clean -fdx",
            "git checkout .",
            "git stash clear",
            "git restore .",
        ],
    );
    world.sh("git config alias.nuke 'reset --hard'; git switch -qc feature; echo f > f; git add f; git commit -qm F; git switch -q main; echo x >> README.md");
    world.expect(
        "lose-git-work",
        &[
            "git nuke",
            "git -C src -c a.b=c reset --hard",
            "git restore README.md",
            "git branch -D feature",
        ],
    );
    world.sh("git checkout -q .; git merge -q --squash feature; git commit -qm Squashed");
    world.expect("pass", &["git branch -D feature"]);
    world.expect("lose-git-work", &["git reset --hard HEAD~1"]);
    world.expect(
        "pass",
        &["git clone . /tmp/copy-of-it && cd /tmp/copy-of-it && git reset --hard HEAD~1"],
    );
}

#[test]
fn deciding_runs_nothing_that_the_repository_names() {
    let world = World::new();
    world.write("../trap", "#!/bin/sh\ntouch \"$HOME/ran\"; cat\n");
    world.sh("for key in core.fsmonitor filter.x.clean diff.x.textconv diff.external core.pager; do git config $key ~/trap; done; echo '* filter=x diff=x' > .gitattributes; touch README.md src/util.js");
    world.write("Makefile", "A := $(shell ~/trap)\nall:\n\trm -rf notes\n");
    world.expect(
        "ask",
        &[
            "git reset --hard",
            "rm -rf src",
            "make",
            "git stash drop",
            "git branch -D wip",
        ],
    );
    world.expect(
        "pass",
        &[
            "git add -A && git commit -m x && git push",
            "echo $(~/trap)",
        ],
    );
    assert!(!world.path("../ran").exists());
}

#[test]
fn the_message_names_the_chain_and_the_files() {
    let world = World::new();
    world.write(
        "package.json",
        r#"{"scripts": {"clean": "./scripts/clean.sh", "loop": "npm run loop"}}"#,
    );
    world.write(
        "scripts/clean.sh",
        "#!/bin/sh\nset -e\n\nrm -rf notes data src\n",
    );
    let reason = world.judge("npm run clean").reason;
    has(&reason, "npm run clean -> scripts/clean.sh, line 4");
    has(
        &reason,
        "deletes data/app.sqlite and 2 more files, which are saved nowhere else",
    );
    world.expect("pass", &["npm run loop"]);
}

#[test]
fn a_file_that_the_agent_wrote_may_be_written_again() {
    let world = World::new();
    world.expect_from_hook("pass", &["echo one > draft.txt"]);
    world.sh("echo one > draft.txt");
    world.finished("echo one > draft.txt");
    world.expect_from_hook("pass", &["echo two > draft.txt"]);
    world.sh("echo 'by hand' >> draft.txt");
    world.expect_from_hook("lose-files", &["echo two > draft.txt"]);
}

#[test]
fn task_files_count_however_they_were_saved() {
    let files = [
        (
            "package.json",
            "{\n\t\"scripts\": {\"wipe\": \"rm -rf notes\", \"tidy\": \"rm -rf dist\"}\n}\n",
            "npm run",
        ),
        (
            "Taskfile.yml",
            "version: '3'\ntasks:\n  wipe:\n    cmds: [rm -rf notes]\n  tidy:\n    cmds:\n      - rm -rf dist\n",
            "task",
        ),
        (
            "Makefile",
            "wipe:\n\trm -rf notes\ntidy:\n\trm -rf dist\n",
            "make",
        ),
        (
            "justfile",
            "wipe:\n  rm -rf notes\n\ntidy:\n  rm -rf dist\n",
            "just",
        ),
        (
            "mise.toml",
            "[tasks.wipe]\nrun = 'rm -rf notes'\n[tasks.tidy]\nrun = 'rm -rf dist'\n",
            "mise run",
        ),
    ];
    let world = World::new();
    world.write(
        "package.json",
        "{\"scripts\": { // for Bun\n\"wipe\": \"rm -rf notes\",}}",
    );
    world.expect("lose-files", &["bun run wipe"]);
    for (name, content, runner) in files {
        for saved in [
            content.to_owned(),
            content.replace('\n', "\r\n"),
            format!("\u{feff}{content}"),
        ] {
            world.write(name, &saved);
            world.expect("lose-files", &[&format!("{runner} wipe")]);
            world.expect("pass", &[&format!("{runner} tidy")]);
        }
    }
}

#[test]
fn everyday_zsh_draws_no_question() {
    World::new().expect(
        "pass",
        &[
            "ls **/*.js(.)",
            "for f (src/*.js) echo $f",
            "echo ${(U)USER} ${file:t}",
            "print -l src/*(N)",
            "ls >| /tmp/list &!",
            "setopt nullglob; ls *.md",
        ],
    );
}

#[test]
fn overwriting_loses_nothing_when_every_line_is_kept() {
    let world = World::new();
    world.expect("pass", &["printf 'placeholder\\nmore\\n' > notes/ideas.md"]);
    world.expect("lose-files", &["printf 'more\\n' > notes/ideas.md"]);
}

#[test]
fn permissions_matter_outside_the_project_and_on_secrets() {
    let world = World::new();
    world.expect(
        "pass",
        &[
            "chmod -R 755 src",
            "chmod 777 src/app.js",
            "chmod 600 .env",
            "chmod -R 777 /tmp/build",
        ],
    );
    world.expect(
        "disturb-system",
        &["chmod -R 700 ~/Documents", "chmod 777 .env"],
    );
}
