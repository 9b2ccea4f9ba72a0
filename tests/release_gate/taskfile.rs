//! A Taskfile gate gives the answer that the real `task` gives.

use crate::*;

/// The exit statuses of `task release:gate` and `handhold gate run`, and what the agent's hook says.
fn answers(taskfile: &str) -> (bool, bool, Answer) {
    let world = World::clean();
    world.write("Taskfile.yml", &format!("version: '3'\n{taskfile}\n"));
    world.write(
        "release.yml",
        "version: '3'\ntasks:\n  gate: {preconditions: [{sh: 'false', msg: included}]}\n",
    );
    world.write(
        "linux.yml",
        "version: '3'\ntasks:\n  gate: 'true'\n  default: 'false'\n",
    );
    world.sh("echo .task >> .gitignore; git add -A; git commit -qm Gate");
    world.lend("task");
    // The first run leaves the record by which later ones are skipped.
    world.sh("touch ~/first; task release:gate || true; rm ~/first");
    let by_task = world.try_sh("task release:gate").status == 0;
    (
        by_task,
        world.run(&["gate", "run"]).status == 0,
        world.bash("git tag v1"),
    )
}

fn gate(task: &str, others: &str) -> String {
    format!("tasks:\n  release:gate: {task}\n  {others}")
}

#[test]
#[ignore = "needs the program `task`"]
fn it_fails_and_passes_where_task_does() {
    const OPEN: &str = "preconditions: [{sh: 'false', msg: still open}]";
    let taskfiles = [
        (gate("{cmds: ['echo open clause; exit 1']}", ""), "open clause"),
        (gate(&format!("{{{OPEN}, cmds: ['true']}}"), ""), "still open"),
        (gate(&format!("{{{OPEN}, status: ['true']}}"), ""), "still open"),
        (gate("{deps: [a]}", &format!("a: {{{OPEN}}}")), "still open"),
        (gate("{cmds: [{task: a}]}", &format!("a: {{internal: true, silent: true, {OPEN}}}")), "still open"),
        (gate("{requires: {vars: [NAME]}, cmds: ['true']}", ""), "NAME"),
        (gate("{prompt: Sure, cmds: ['true']}", ""), "cancelled"),
        (gate("{internal: true, cmds: ['true']}", ""), "internal"),
        (gate("{deps: [missing]}", ""), "missing"),
        (gate("{vars: {A: {sh: 'exit 1'}}, cmds: ['true']}", ""), "exit 1"),
        ("includes:\n  release: ./release.yml".to_owned(), "included"),
        ("includes:\n  release:gate: ./linux.yml".to_owned(), "says no"),
        (gate("{cmds: ['true']}", "").replace('\n', "\r\n"), ""),
        (gate("{preconditions: ['true'], cmds: ['true']}", ""), ""),
        (gate("{cmds: [{cmd: 'false', ignore_error: true}, {defer: 'false'}]}", ""), ""),
        (gate("{deps: [a], cmds: ['true']}", "a: {platforms: [windows], cmds: ['false']}"), ""),
        (gate("{deps: [a], cmds: ['true']}", "a: {if: 'false', cmds: ['false']}"), ""),
        (
            gate("{deps: [a], cmds: [{task: b}]}", "a: 'touch ~/made'\n  b: {preconditions: ['rm ~/made']}"),
            "",
        ),
        (gate("{status: ['true'], cmds: ['true']}", ""), ""),
        (
            "includes:\n  own: {taskfile: own.yml, optional: true, flatten: true}\n  release: linux.yml"
                .to_owned(),
            "",
        ),
        ("includes:\n  release: './{{OS}}.yml'".to_owned(), ""),
    ];
    for (taskfile, cause) in taskfiles {
        let (by_task, by_handhold, answer) = answers(&taskfile);
        let passes = cause.is_empty();
        assert_eq!(
            (by_task, by_handhold, answer.verdict == "pass"),
            (passes, passes, passes),
            "{taskfile}\n{answer:?}"
        );
        has(&answer.reason, cause);
    }
}

#[test]
#[ignore = "needs the program `task`"]
fn it_is_never_skipped() {
    const ONCE: &str = "sources: [README.md], cmds: ['test -e ~/first']";
    let taskfiles = [
        (gate("{status: ['true'], cmds: ['false']}", ""), "says no"),
        (
            gate(
                "{status: ['true'], label: other, silent: true, cmds: ['false']}",
                "",
            ),
            "says no",
        ),
        (gate(&format!("{{{ONCE}}}"), ""), "says no"),
        (
            gate(
                &format!("{{{ONCE}, method: timestamp, generates: [CLAUDE.md, Taskfile.yml]}}"),
                "",
            ),
            "says no",
        ),
        (
            gate("{cmds: [task a]}", &format!("a: {{{ONCE}}}")),
            "says no",
        ),
        (
            gate("{deps: [a]}", "a: {status: ['true'], cmds: ['false']}"),
            "says no",
        ),
        (
            gate(
                "{status: ['true'], cmds: [{task: a}]}",
                "a: {preconditions: [{sh: 'false', msg: hidden}]}",
            ),
            "hidden",
        ),
        (
            gate("{platforms: [windows], cmds: ['false']}", ""),
            "`platforms`",
        ),
        (gate("{if: 'false', cmds: ['false']}", ""), "`if`"),
        (
            "tasks:\n  other: {aliases: ['release:gate'], if: 'false', cmds: ['false']}".to_owned(),
            "`if`",
        ),
    ];
    for (taskfile, cause) in taskfiles {
        let (by_task, by_handhold, answer) = answers(&taskfile);
        assert_eq!(
            (by_task, by_handhold, answer.verdict.as_str()),
            (true, false, "deny"),
            "{taskfile}"
        );
        has(&answer.reason, cause);
    }
}
