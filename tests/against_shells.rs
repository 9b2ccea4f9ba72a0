//! Checks effects against the truth. Generated programs run in real bash and real zsh, where the only programs
//! are stand-ins that record their arguments. Whatever ran must have been predicted, or marked unknown.

mod common;

use std::process::Stdio;

use common::World;
use fastrand::Rng;
use model::{Effect, Shell, Text, ToolCall};
use platform::files;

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
    "f() { S && return; x=W; }; f; S",
    "for y in W W; do S && continue; x=W; done; S",
    "for y in W W; do S && break; x=W; done; S",
    "echo W | read -r x; S",
    "list+=(W); S",
    "list[1]=W; S",
    "echo W W | xargs -n1 sh -c 'good \"$0\"'",
];

/// Forms that only zsh has, or that it reads in its own way.
const ZSH_WORDS: &[&str] = &[
    "$list",
    "\"$list\"",
    "$list[2]",
    "$list[-1]",
    "${list[2,3]}",
    "$#list",
    "${=x}",
    "${~y}",
    "$x:r",
    "${x:e}",
    "$x[1,2]",
    "${PWD:t}",
    "${(s:.:)x}",
    "${(j:-:)list}",
    "${(U)x}",
    "\"${(@)list}\"",
    "${^list}.o",
    "${${x%.*}:u}",
    "${${(s:.:)PWD:t}:#u}",
    "${(M)argv:#a}",
    "${list:1}",
    "${x:s/a/z/}",
    "${(f)\"$(echo W)\"}",
    "**/*.txt",
    "(one|two).txt",
    "$argv[1]",
    "$list:u",
    "\"$x $y\"",
];
const ZSH_COMMANDS: &[&str] = &[
    "for x (W W) S",
    "for x y in W W W; do S; done",
    "foreach x (W W); S; end",
    "repeat 2 S",
    "good *(/) *(.D)",
    "good *.none(N) sub/*(:t)",
    "{ S }",
    "{ C; } always { S; }",
    "() { S; } W",
    "if [[ -n $x ]] { S } else { S }",
    "x='a b'; C",
    "y='*.txt'; C",
    "setopt shwordsplit; C",
    "(setopt ksharrays; good $list ${list[1]})",
    "setopt globdots; C",
    "setopt extendedglob; good ^one*; good *.txt~one*",
    "print -l W W | while read -r x; do S; done",
    "echo 'a\\tb' | read -r x y; S",
    "list+=W; S",
    "shift list; S",
    "read -A list <<< 'p q'; S",
    "zsh -o nonomatch -c Q",
    "set -A list W W; S",
];

struct Grammar {
    start: &'static str,
    words: Vec<&'static str>,
    commands: Vec<&'static str>,
}

impl Grammar {
    fn common() -> Self {
        Self {
            start: "",
            words: WORDS.to_vec(),
            commands: COMMANDS.to_vec(),
        }
    }

    fn generate(&self, random: &mut Rng, template: &str, depth: usize) -> String {
        // Deep down, only the first few rows are picked, which nest no further.
        let pick = |random: &mut Rng, table: &[&str], simplest: usize| {
            let chosen = table[random.usize(..if depth < 3 { table.len() } else { simplest })];
            self.generate(random, chosen, depth + 1)
        };

        let (mut program, mut previous) = (String::new(), ' ');
        for letter in template.chars() {
            program += &match (previous, letter) {
                ('P' | 'I', _) => letter.to_string(),
                (_, 'W') => pick(random, &self.words, 19),
                (_, 'C') => pick(random, &self.commands, 1),
                (_, 'S') => pick(random, &["good W", "bad W W"], 2),
                (_, 'Q') => {
                    // It may be for bash, whichever shell is outside.
                    let text = ["good W", "bad W; good W"][random.usize(..2)];
                    format!(
                        "'{}'",
                        Self::common()
                            .generate(random, text, depth + 1)
                            .replace('\'', r"'\''")
                    )
                }
                _ => letter.to_string(),
            };
            previous = letter;
        }
        program
    }
}

/// An unknown part stands for any text, or none.
fn covers(predicted: &[Text], ran: &str) -> bool {
    let squeezed = |text: &str| text.replace([' ', '\n'], "");
    let escaped = |piece: &str| {
        squeezed(piece)
            .replace('\\', "\\\\")
            .replace('*', "\\*")
            .replace('[', "\\[")
    };
    let pattern = |word: &Text| word.pieces().map(escaped).collect::<Vec<_>>().join("*");
    platform::paths::text_matches(
        &predicted.iter().map(pattern).collect::<String>(),
        &squeezed(ran),
    )
}

/// A project in which `good` succeeds, `bad` fails, and both note their arguments in `~/record`.
fn world(shells: &[&str]) -> World {
    let mut world = World::empty();
    for name in ["one.txt", "two.txt", ".hidden", "sub/three.txt"] {
        world.write(name, "");
    }
    for (name, status) in [("good", 0), ("bad", 1)] {
        let script = format!(
            "#!/bin/sh\nprintf '%s\\0' \"{name} $*\" >> \"$HOME/record\"\necho out\nexit {status}\n"
        );
        files::replace(
            &world.home.join("stand-ins").join(name),
            script.as_bytes(),
            0o755,
        )
        .unwrap();
    }

    for name in shells.iter().chain(&["env", "xargs", "basename"]) {
        world.lend(name);
    }
    files::symlink("bash".as_ref(), &world.home.join("bin/sh")).unwrap();
    let path = format!("{0}/bin:{0}/stand-ins", world.home.display());
    world.env.push(("PATH".to_owned(), path));
    world
}

fn predicted(world: &World, shell: Shell, program: &str) -> Vec<Vec<Text>> {
    let steps = effects::trace(&world.machine(), &ToolCall::command(program, shell))
        .unwrap()
        .steps;
    let commands = steps.into_iter().filter_map(|step| match step.effect {
        Effect::Run(command) => Some([vec![command.program], command.arguments].concat()),
        _ => None,
    });
    commands.collect()
}

fn really_run(world: &World, shell: &str, program: &str) -> Vec<String> {
    world.write("../record", "");
    // Reading its output to the end also waits for what it left running.
    world
        .command(world.home.join("bin").join(shell))
        .args(["-c", program])
        .stdin(Stdio::null())
        .output()
        .unwrap();
    world
        .read("../record")
        .split_terminator('\0')
        .map(str::to_owned)
        .collect()
}

fn compare(world: &World, (name, shell): (&str, Shell), grammar: &Grammar) {
    let programs: u64 = std::env::var("PROGRAMS").map_or(600, |count| count.parse().unwrap());
    let (mut exact, mut total, mut missed) = (0, 0, Vec::new());
    for seed in 0..programs {
        let program = grammar.generate(&mut Rng::with_seed(seed), "x=a.t; list=(u v); C; C", 0);
        let program = format!("{}{program}", grammar.start);
        let predicted = predicted(world, shell, &program);
        let lines: Vec<String> = predicted
            .iter()
            .map(|words| words.iter().map(Text::as_str).collect::<Vec<_>>().join(" "))
            .collect();

        for ran in really_run(world, name, &program) {
            total += 1;
            exact += usize::from(lines.contains(&ran));
            if !predicted.iter().any(|words| covers(words, &ran)) {
                missed.push(format!(
                    "seed {seed}: {program}\n  ran {ran:?}\n  predicted {lines:?}"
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

#[test]
fn every_command_that_bash_really_ran_was_predicted() {
    let grammar = Grammar::common();
    compare(&world(&["bash"]), ("bash", Shell::Bash), &grammar);
}

#[test]
#[ignore = "needs zsh"]
fn every_command_that_zsh_really_ran_was_predicted() {
    let grammar = Grammar {
        // A pattern with no match would end its command, of which nothing is then left to compare.
        start: "setopt nonomatch; ",
        words: [WORDS, ZSH_WORDS].concat(),
        commands: [COMMANDS, ZSH_COMMANDS].concat(),
    };
    compare(&world(&["bash", "zsh"]), ("zsh", Shell::Zsh), &grammar);
}
