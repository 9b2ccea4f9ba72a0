//! Checks effects against the truth. Generated programs run in real bash, where the only programs are
//! stand-ins that record their arguments. Whatever ran must have been predicted, or marked unknown.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::sync::Arc;

use fastrand::Rng;
use model::{Effect, Shell, ToolCall};
use platform::Environment;
use project::Machine;

/// `W` is a word, `C` a command, `S` a simple command, and `Q` a command in single quotes.
const WORDS: &[&str] = &[
    "a",
    "'b c'",
    "\"d\"",
    "e\\ f",
    "$x",
    "\"$x\"",
    "${y:-g}",
    "${x%t}",
    "${x#*.}",
    "${x/a/z}",
    "${#x}",
    "\"${list[@]}\"",
    "${list[1]}",
    "$1",
    "\"$@\"",
    "{h,i}j",
    "{1..3}",
    "*.txt",
    "sub/*",
    "$'k\\x41'",
    "$((1 + 2))",
    "$(echo W)",
    "\"$(S)\"",
    "`echo l`",
    "\"m$(printf %s W)\"",
    "~/n",
    "$(basename sub/o)",
    "\"${x:+p}\"",
    "$PWD",
];
const COMMANDS: &[&str] = &[
    "S",
    "S",
    "C; C",
    "C && C",
    "C || C",
    "S | S",
    "! S",
    "( C )",
    "{ C; }",
    "x=W; C",
    "y=W; C",
    "x+=q; S",
    "list=(W W); C",
    "unset x; C",
    "set -- W W; C",
    "shift; S",
    "if C; then C; else C; fi",
    "if [ -n \"$x\" ]; then C; fi",
    "if [[ -e one.txt ]]; then C; else C; fi",
    "for x in W W; do C; done",
    "for ((i = 0; i < 2; i++)); do S; done",
    "case W in a*) C ;; *) C ;; esac",
    "f() { local x=W; S; }; f W; S",
    "echo W | while read -r x; do S; done",
    "read -r x y <<< W; S",
    "eval Q",
    "sh -c Q",
    "export x; bash -c Q - W",
    "trap Q EXIT",
    "echo W | xargs good",
    "env x=r S",
    "cd sub 2>/dev/null; S",
    "good < <(S)",
    "x=$(S); S",
    "true || S",
    "false && S",
    "command S",
];

fn generate(random: &mut Rng, template: &str, depth: usize) -> String {
    let pick = |random: &mut Rng, table: &[&str], simplest: usize| {
        let chosen = table[random.usize(..if depth < 3 { table.len() } else { simplest })];
        generate(random, chosen, depth + 1)
    };
    let mut previous = ' ';
    let expand = |letter: char| match (std::mem::replace(&mut previous, letter), letter) {
        ('P' | 'I', _) => letter.to_string(),
        (_, 'W') => pick(random, WORDS, 19),
        (_, 'C') => pick(random, COMMANDS, 1),
        (_, 'S') => pick(random, &["good W", "bad W W"], 2),
        (_, 'Q') => format!(
            "'{}'",
            pick(random, &["good W", "bad W; good W"], 2).replace('\'', r"'\''")
        ),
        _ => letter.to_string(),
    };
    template.chars().map(expand).collect()
}

/// An unknown part stands for any text, or none.
fn covers(predicted: &str, ran: &str) -> bool {
    let squeezed = |text: &str| text.replace([' ', '\n'], "");
    let pattern = squeezed(predicted)
        .replace('\\', "\\\\")
        .replace('*', "\\*")
        .replace('[', "\\[")
        .replace('…', "*");
    platform::paths::text_matches(&pattern, &squeezed(ran))
}

#[test]
fn every_command_that_really_ran_was_predicted() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().canonicalize().unwrap();
    let (bin, project, record) = (home.join("bin"), home.join("project"), home.join("record"));
    [&bin, &project.join("sub")]
        .iter()
        .for_each(|folder| std::fs::create_dir_all(folder).unwrap());
    ["one.txt", "two.txt", "sub/three.txt"]
        .iter()
        .for_each(|name| std::fs::write(project.join(name), "").unwrap());
    for (name, status) in [("good", 0), ("bad", 1)] {
        std::fs::write(
            bin.join(name),
            format!("#!/bin/sh\nprintf '%s\\0' \"{name} $*\" >> \"$HOME/record\"\necho out\nexit {status}\n"),
        )
        .unwrap();
        std::fs::set_permissions(bin.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    for (name, real) in [
        ("bash", "bash"),
        ("sh", "bash"),
        ("env", "env"),
        ("xargs", "xargs"),
        ("basename", "basename"),
    ] {
        symlink(
            Environment::of_process().installed(real, &home).unwrap(),
            bin.join(name),
        )
        .unwrap();
    }
    let programs: u64 = std::env::var("PROGRAMS").map_or(600, |count| count.parse().unwrap());
    let (mut exact, mut total, mut missed) = (0, 0, Vec::new());
    for seed in 0..programs {
        let program = generate(&mut Rng::with_seed(seed), "x=a.t; list=(u v); C; C", 0);
        let steps = effects::trace(
            &Machine::new(
                &Arc::new(hosts::user(home.clone(), Environment::default())),
                project.clone(),
                project.clone(),
            ),
            &ToolCall::command(&program, Shell::Bash),
        )
        .unwrap()
        .steps;
        let predicted: Vec<String> = steps
            .iter()
            .filter_map(|step| {
                if let Effect::Run(command) = &step.effect {
                    Some(command.line())
                } else {
                    None
                }
            })
            .collect();
        std::fs::write(&record, "").unwrap();
        // Reading its output to the end also waits for what it left running.
        Command::new(bin.join("bash"))
            .args(["-c", &program])
            .env_clear()
            .env("HOME", &home)
            .env("PATH", &bin)
            .current_dir(&project)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        for ran in std::fs::read_to_string(&record)
            .unwrap()
            .split_terminator('\0')
        {
            total += 1;
            exact += usize::from(predicted.iter().any(|line| *line == ran));
            if !predicted.iter().any(|line| covers(line, ran)) {
                missed.push(format!(
                    "seed {seed}: {program}\n  ran {ran:?}\n  predicted {predicted:?}"
                ));
            }
        }
    }
    missed.sort_by_key(String::len);
    assert!(
        missed.is_empty(),
        "{} of {total} missed:\n{}",
        missed.len(),
        missed[..missed.len().min(12)].join("\n")
    );
    // Calling everything unknown would pass the test above.
    assert!(
        2 * exact > total,
        "only {exact} of {total} were predicted exactly"
    );
    println!("{exact} of {total} predicted exactly");
}
