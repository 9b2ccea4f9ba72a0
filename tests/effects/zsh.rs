//! Commands are read in the user's own shell.

use crate::common::*;

fn in_shell(shell: &str) -> World {
    let mut world = World::new();
    world.env.push(("SHELL".to_owned(), shell.to_owned()));
    world
}

/// Each loses the notes in zsh, and nothing in bash.
const HARMFUL_IN_ZSH: [&str; 6] = [
    "a=(dist notes); rm -rf $a",
    "a=(notes dist); rm -rf ${a[1]}",
    "d=dist; echo notes | read d; rm -rf $d",
    "f=notes/ideas.md; rm -rf $f:h",
    "a=(dist notes); rm -rf $a[2]",
    "=rm -rf notes",
];
/// The other way round.
const HARMFUL_IN_BASH: [&str; 4] = [
    "d='dist notes'; rm -rf $d",
    "p='no*'; rm -rf $p",
    "a=(dist notes); rm -rf ${a[1]}",
    "d=notes; echo dist | read d; rm -rf $d",
];

#[test]
fn the_same_text_is_judged_by_what_that_shell_would_do() {
    for (shell, harmful, harmless) in [
        ("/bin/zsh", &HARMFUL_IN_ZSH[..], &HARMFUL_IN_BASH[..]),
        (
            "/opt/homebrew/bin/bash",
            &HARMFUL_IN_BASH[..],
            &HARMFUL_IN_ZSH[..],
        ),
    ] {
        let world = in_shell(shell);
        world.expect("lose-files", harmful);
        world.expect("pass", harmless);
    }
}

#[test]
fn where_the_shell_is_not_known_a_command_has_to_be_harmless_in_both() {
    for shell in ["", "/usr/bin/fish"] {
        let world = in_shell(shell);
        world.expect("lose-files", &HARMFUL_IN_ZSH);
        world.expect("lose-files", &HARMFUL_IN_BASH);
        world.expect(
            "pass",
            &[
                "a=(dist coverage); rm -rf $a",
                "d='dist coverage'; rm -rf $d",
                "echo end; echo }",
            ],
        );
    }
}

#[test]
fn each_agent_is_judged_in_the_shell_that_it_uses() {
    let mut world = in_shell("/bin/zsh");
    let is_stopped = |world: &World, name: &str| {
        let agent = hosts::named(name).unwrap();
        let payload = agent
            .sample_payload(&world.project, HARMFUL_IN_ZSH[0])
            .to_string();
        world
            .feed(&["hook", "--agent", name], payload.as_bytes())
            .ok()
            .out
            .contains("lose-files")
    };
    for name in ["claude", "codex", "opencode", "cursor"] {
        assert!(is_stopped(&world, name), "{name}");
    }
    for name in ["gemini", "copilot", "pi", "crush"] {
        assert!(!is_stopped(&world, name), "{name}");
    }

    world
        .env
        .push(("CLAUDE_CODE_SHELL".to_owned(), "/bin/bash".to_owned()));
    assert!(!is_stopped(&world, "claude"));
}

#[test]
fn a_script_is_read_in_the_shell_that_runs_it() {
    for shell in ["/bin/bash", "/bin/zsh"] {
        let world = in_shell(shell);
        world.write("z", &format!("#!/usr/bin/env zsh\n{}\n", HARMFUL_IN_ZSH[0]));
        world.write("b", &format!("#!/bin/sh\n{}\n", HARMFUL_IN_ZSH[0]));
        world.expect(
            "lose-files",
            &["./z", "zsh b", "zsh -c 'a=(dist notes); rm -rf $a'"],
        );
        world.expect(
            "pass",
            &["./b", "bash z", "sh -c 'a=(dist notes); rm -rf $a'"],
        );
    }
}

#[test]
fn forms_that_only_zsh_has() {
    let world = in_shell("/bin/zsh");
    for form in [
        "{ rm -rf @@ }",
        "for d (coverage @@) rm -rf $d",
        "foreach d (@@); rm -rf $d; end",
        "for from to in x @@; rm -rf $to",
        "repeat 2 rm -rf @@",
        "if [[ -d @@ ]] { rm -rf @@ }",
        "{ true } always { rm -rf @@ }",
        "() { rm -rf $1 } @@",
        "d='coverage @@'; rm -rf ${=d}",
        "d=coverage,@@; rm -rf ${(s:,:)d}",
        "a=(coverage @@); rm -rf ./${^a}/",
        "rm -rf (coverage|@@)",
        "rm -rf @@(N/)",
        "rm -f @@/**/*(.)",
        "setopt shwordsplit; d='coverage @@'; rm -rf $d",
        "typeset -A m; m=(web @@); rm -rf $m[web]",
    ] {
        world.expect("lose-files", &[&form.replace("@@", "notes")]);
        world.expect("pass", &[&form.replace("@@", "dist")]);
    }
    world.expect(
        "leak-secret",
        &[
            "cat *env(D)",
            "print -l ${(f)\"$(<.env)\"}",
            "echo $API_KEY[1,-1]",
        ],
    );
    world.expect(
        "pass",
        &["cat *.md(D)", "echo $API_KEY[1,4]", "noglob rm -rf no*"],
    );
}

#[test]
fn a_pattern_may_start_with_a_group() {
    let world = in_shell("/bin/zsh");
    for form in [
        "[[ $(./name) = (#i)readme* ]] && rm -rf @@",
        "case $(./name) in ((#b)(a*)x) rm -rf @@;; esac",
        "case $(./name) in (|a) rm -rf @@;; esac",
    ] {
        world.expect("lose-files", &[&form.replace("@@", "notes")]);
        world.expect("pass", &[&form.replace("@@", "dist")]);
    }
}
