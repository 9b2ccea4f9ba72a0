//! The shell's own language decides what a command is given, and whether it runs at all.
//!
//! In the sample project `notes` is saved nowhere else and `dist` is build output. Nothing is known
//! about `./check` and `./pick`, so the first may go either way and the second may print anything.

use crate::common::*;

fn fill(world: &World, expected: &str, templates: &[&str], with: &str) {
    let commands: Vec<String> = templates
        .iter()
        .map(|template| template.replace("@@", with))
        .collect();
    world.expect(
        expected,
        &commands.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

/// Each command deletes the folder that stands in place of `@@`, and nothing else of value.
fn deletes(world: &World, templates: &[&str]) {
    fill(world, "lose-files", templates, "notes");
    fill(world, "pass", templates, "dist");
}

/// Whether each condition holds, or `None` if it may go either way.
fn holds(world: &World, outcome: Option<bool>, conditions: &[&str]) {
    for (connector, skipped) in [("&&", Some(false)), ("||", Some(true))] {
        let expected = if outcome == skipped {
            "pass"
        } else {
            "lose-files"
        };
        for condition in conditions {
            world.expect(
                expected,
                &[&format!("{condition} {connector} rm -rf notes")],
            );
        }
    }
}

#[test]
fn a_command_behind_a_certain_status_runs_or_does_not() {
    let world = World::new();
    holds(
        &world,
        Some(true),
        &["true", ":", "! false", "(true)", "x=1", "x=\"a b\""],
    );
    holds(&world, Some(false), &["false", "(false)"]);
    holds(
        &world,
        None,
        &[
            "(./check)",
            "x=$(./pick)",
            "x=\"$(./pick)\"",
            "x=$( (./pick) )",
        ],
    );
    world.expect("lose-files", &["(./check || exit 1; true) || rm -rf notes"]);
}

#[test]
fn tests_of_files_look_at_the_disk() {
    let world = World::new();
    world.write("empty.txt", "");
    holds(
        &world,
        Some(true),
        &[
            "[ -d src ]",
            "[ -s README.md ]",
            "test -f README.md",
            "[ ! -d README.md ]",
        ],
    );
    holds(&world, Some(false), &["[ -d README.md ]", "[ -f src ]"]);
    holds(
        &world,
        None,
        &["./build; [ -s empty.txt ]", "./build; [ -d made ]"],
    );
}

#[test]
fn tests_of_text_are_worked_out() {
    let world = World::new();
    holds(
        &world,
        Some(true),
        &[
            "[ -n a ]",
            "[ a ]",
            "[ -z \"\" ]",
            "[ ! a = b ]",
            "x=café; [ $x = café ]",
            "[ a != b ]",
        ],
    );
    holds(&world, Some(false), &["[ -n '' ]", "[ -z a ]"]);
    holds(
        &world,
        None,
        &["[ -n \"$(./pick)\" ]", "[ \"$(./pick)\" = a ]"],
    );
    world.expect("lose-files", &["[[ abc == a* ]] && rm -rf notes"]);
}

#[test]
fn tests_of_numbers_and_joined_tests_are_worked_out() {
    let world = World::new();
    holds(
        &world,
        Some(true),
        &[
            "[ 2 -eq 2 ]",
            "[ 2 -lt 10 ]",
            "[ 2 -ge 2 ]",
            "[ a = b -o a = a ]",
        ],
    );
    holds(
        &world,
        Some(false),
        &[
            "[ 2 -ne 2 ]",
            "[ 2 -gt 10 ]",
            "[ 3 -le 2 ]",
            "[[ a = a && a = b ]]",
        ],
    );
    holds(
        &world,
        None,
        &["[[ a = a && -n $(./pick) ]]", "[[ a = b || -n $(./pick) ]]"],
    );
}

#[test]
fn arithmetic_changes_the_variables_that_it_assigns() {
    let world = World::new();
    let changes = [
        "((n++))",
        "((n--))",
        "((n = 1))",
        "let n+=1",
        ": $((n += 1))",
    ];
    for change in changes {
        world.expect(
            "lose-files",
            &[&format!("n=0; {change}; [ $n -eq 0 ] || rm -rf notes")],
        );
    }
    world.expect(
        "lose-files",
        &[
            "my_count=0; ((my_count++)); [ $my_count -eq 0 ] || rm -rf notes",
            "i=0; for ((i = 0; i < 3; i++)); do [ $i -eq 0 ] || rm -rf notes; done",
        ],
    );
    holds(
        &world,
        Some(true),
        &[
            "n=0; echo $((n + 1)); [ $n -eq 0 ]",
            "n=0; ((other++)); [ $n -eq 0 ]",
        ],
    );
}

#[test]
fn a_variable_keeps_every_value_that_a_branch_may_have_left() {
    deletes(
        &World::new(),
        &[
            "d=@@; ./check && d=coverage; rm -rf $d",
            "d=coverage; ./check && d=@@; e=$d; rm -rf $e",
            "d=@@; ./check && d=coverage; e=$d; rm -rf $e",
            "d=coverage; if ./check; then d=@@; fi; rm -rf $d",
            "d=notes; if ./check; then d=@@; else d=coverage; fi; rm -rf $d",
            "d=@@; while ./check; do d=coverage; done; rm -rf $d",
            "d=notes; true && d=@@; rm -rf $d",
            "d=notes; t=$(mktemp -d) && d=@@; rm -rf $d",
            "d=coverage; ./check && d=@@; rm -rf \"$(echo $d)\"",
            "d='target coverage'; ./check && d='target @@'; rm -rf $(echo $d)",
        ],
    );
}

#[test]
fn a_branch_that_ends_the_script_leaves_nothing_behind() {
    let world = World::new();
    deletes(
        &world,
        &[
            "d=@@; if ./check; then d=notes; exit 1; fi; rm -rf $d",
            "d=coverage; f() { if ./check; then d=@@; return; fi; }; f; rm -rf $d",
            "d=coverage; for i in 1; do if ./check; then d=@@; break; fi; done; rm -rf $d",
            "d=@@; for i in 1; do :; done; if ./check; then d=notes; exit; fi; rm -rf $d",
        ],
    );
    world.expect(
        "pass",
        &[
            "die() { exit 1; }; die; rm -rf notes",
            "f() { return; rm -rf notes; }; f",
            "exit; case $(rm -rf notes) in *) ;; esac",
        ],
    );
}

#[test]
fn leaving_early_keeps_the_folder() {
    let world = World::new();
    world.expect(
        "lose-files",
        &[
            "f() { cd notes; return; }; f; rm ideas.md",
            "trap 'rm ideas.md' EXIT; cd notes; ./check || exit; cd ..",
            "./check && cd notes; here=$PWD; rm $here/ideas.md",
            "return; rm -rf notes",
            "break; rm -rf notes",
            "for i in 1; do :; done; continue; rm -rf notes",
        ],
    );
    world.expect(
        "pass",
        &["trap 'rm ideas.md' EXIT; cd notes; ./check; cd .."],
    );
}

#[test]
fn case_takes_the_first_arm_that_matches() {
    let world = World::new();
    deletes(
        &world,
        &[
            "case b in a) rm -rf notes;; b) rm -rf @@;; *) rm -rf notes;; esac",
            "d=notes; case abc in x|a*) d=@@;; esac; rm -rf $d",
            "d=@@; case b in a) d=coverage;; esac; rm -rf $d",
            "d=@@; case $(./pick) in a) d=coverage;; esac; rm -rf $d",
            "case $(./pick) in a) ;; b) rm -rf @@;; esac",
            "case a in $(./pick)) rm -rf @@;; esac",
            "case a in a) echo ;& b) rm -rf @@;; c) rm -rf notes;; esac",
            "m=a; ./check && m=b; case $m in a) rm -rf @@;; b) ;; esac",
            "m=a; ./check && m=b; case $m in a) ;; b) rm -rf @@;; esac",
            "shopt -s extglob\ncase a in @(a|b)) rm -rf @@;; esac",
        ],
    );
}

#[test]
fn loops_take_each_value_in_turn() {
    deletes(
        &World::new(),
        &[
            "for d in @@ src; do [ $d = src ] && continue; rm -rf $d; done",
            "for d in @@; do rm -rf $d; break; rm -rf notes; done",
            "for d in {1..18} @@ src; do [ $d = src ] || rm -rf $d; done",
            "for d in {1..50} @@; do rm -rf $d; done",
            "set -- coverage target @@; while [ $# -gt 0 ]; do rm -rf $1; shift; done",
            "set -- coverage @@; until [ -z \"$1\" ]; do rm -rf $1; shift; done",
            "set -- @@; for d; do rm -rf $d; done",
        ],
    );
}

#[test]
fn long_ordinary_scripts_are_within_the_limits() {
    let world = World::new();
    let nested = |depth: usize, words: &str| {
        format!(
            "{}rm -rf @@{}",
            format!("for i in {words}; do ").repeat(depth),
            "; done".repeat(depth)
        )
    };
    deletes(
        &world,
        &[
            &nested(4, "{1..200}"),
            &nested(6, "{1..20}"),
            &("{ echo; }; ".repeat(400) + "rm -rf @@"),
        ],
    );
}

#[test]
fn the_starting_folder_is_remembered_through_many_a_cd_that_may_fail() {
    let world = World::new();
    deletes(&world, &["cd a; cd b; rm -rf @@"]);
    world.expect(
        "lose-files",
        &[
            "cd a; cd b; cd c; rm -rf notes",
            "cd a; cd b; cd c; cd d; rm -rf notes",
        ],
    );
    let many: String = (0..30).map(|number| format!("cd part{number}; ")).collect();
    world.expect("pass", &["cd a; cd b; rm README.md", &format!("{many}ls")]);
}

#[test]
fn cd_is_followed_however_it_is_called() {
    let world = World::new();
    deletes(
        &world,
        &[
            "builtin cd @@; rm -rf *",
            "command cd @@; rm -rf *",
            "pushd @@; pushd ../src; popd; rm -rf *",
            "noglob rm -rf @@",
            "docker run --rm -v \"$PWD:/app\" alpine sh -c 'cd /app && rm -rf @@'",
        ],
    );
}

#[test]
fn exit_on_error_protects_only_where_the_shell_applies_it() {
    let world = World::new();
    world.expect(
        "pass",
        &[
            "set -e; cd nowhere; rm -rf *",
            "set -o errexit; cd nowhere; rm -rf *",
            "set -euo pipefail; cd nowhere; rm -rf *",
            "set -e; f() { cd nowhere; rm -rf *; }; f",
        ],
    );
    world.expect(
        "lose-files",
        &[
            "set -u; cd nowhere; rm -rf *",
            "set -o pipefail; cd nowhere; rm -rf *",
            "set -e; set +e; cd nowhere; rm -rf *",
            "set -e; cd nowhere && ls; rm -rf *",
            "set -e; ! cd nowhere; rm -rf *",
            "set -e; if cd nowhere; then ls; else rm -rf *; fi",
            "set -e; f() { cd nowhere; rm -rf *; }; f || true",
        ],
    );
}

#[test]
fn set_and_shift_choose_the_arguments() {
    deletes(
        &World::new(),
        &[
            "set -- @@ src; rm -rf $1",
            "set @@ src; rm -rf $1",
            "set -e -- src @@; rm -rf $2",
            "set -eu @@ src; rm -rf $1",
            "set -- src @@; shift; rm -rf \"$@\"",
            "set -- src src @@; shift 2; rm -rf \"$@\"",
            "f() { rm -rf \"${@:2}\"; }; f src @@",
            "f() { rm -rf \"${@:1}\"; }; f @@",
            "f() { rm -rf \"${@:3}\"; }; f src src @@ coverage",
            "f() { rm -rf \"$2\"; }; f \"\" @@",
        ],
    );
}

#[test]
fn arguments_and_items_are_counted_and_picked() {
    let world = World::new();
    holds(
        &world,
        Some(true),
        &["set -- a b; [ $# -eq 2 ]", "a=(x y z); [ ${#a[@]} -eq 3 ]"],
    );
    deletes(
        &world,
        &[
            "a=(@@ src); rm -rf ${a[0]}",
            "a=(coverage); a+=(@@); rm -rf \"${a[@]}\"",
        ],
    );
    world.expect(
        "pass",
        &[
            "f() { echo $#; }; f \"$API_KEY\"",
            "names=(API_KEY); echo ${!names[@]}",
        ],
    );
    world.expect(
        "ask",
        &[
            "set -- $(./pick); rm -rf $2",
            "f() { rm -rf \"${@:0}\"; }; f notes",
            "d=a/notes; rm -rf ${d:2}",
        ],
    );
}

#[test]
fn a_sourced_script_gets_its_own_arguments_or_else_the_callers() {
    let world = World::new();
    world.write("clean.sh", "rm -rf \"$1\"\n");
    deletes(
        &world,
        &[
            "set -- src; source clean.sh @@",
            "set -- @@; . ./clean.sh",
            "set -- @@; . ./clean.sh a; rm -rf $1",
        ],
    );
}

#[test]
fn only_exported_variables_reach_another_shell() {
    let world = World::new();
    let child = |setups: &[&str], expected: &str| {
        for setup in setups {
            world.expect(expected, &[&format!("{setup}; sh -c 'rm -rf $d/*'")]);
        }
    };
    child(
        &[
            "export d=dist",
            "declare -x d=dist",
            "export \"d=dist\"",
            "d=dist; export d",
            "set -a; d=dist",
            "set -o allexport; d=dist",
        ],
        "pass",
    );
    child(
        &[
            "d=dist",
            "declare d=dist",
            "declare \"d=dist\"",
            "d=dist; readonly d",
            "set -a; set +a; d=dist",
            "export d=dist; unset d",
        ],
        "wipe",
    );
    deletes(&world, &["d=@@; sh -c 'd=src'; rm -rf $d"]);
}

#[test]
fn local_variables_end_with_their_function() {
    let world = World::new();
    deletes(
        &world,
        &[
            "d=@@; f() { local d=src; }; f; rm -rf $d",
            "d=@@; f() { declare d=src; }; f; rm -rf $d",
            "d=src; f() { export d=@@; }; f; rm -rf $d",
            "d=src; f() { declare -g d=@@; }; f; rm -rf $d",
            "d=@@; readonly d; rm -rf $d",
            "d=@@; ./check && d=coverage; f() { local d=src; }; f; rm -rf $d",
            "d=coverage; ./check && d=@@; f() { local d=src; }; f; rm -rf $d",
            "inner() { rm -rf $1; }; outer() { inner $1; }; outer @@",
        ],
    );
    world.expect("wipe", &["d=dist; f() { local d; rm -rf $d/*; }; f"]);
    holds(
        &world,
        Some(true),
        &["d=a; f() { local d=b; }; f; [ $d = a ]"],
    );
}

#[test]
fn builtins_that_list_variables_show_them() {
    let world = World::new();
    world.expect(
        "show-environment",
        &["set", "export", "export -p", "declare", "typeset -x"],
    );
    world.expect(
        "leak-secret",
        &[
            "declare -p API_KEY",
            "set -x; source .env",
            "set -o xtrace; . ./.env",
        ],
    );
    world.expect(
        "pass",
        &[
            "declare -f",
            "declare -F",
            "declare -p PATH",
            "export API_KEY",
            "f() { local; }; f",
            "set -e; source .env",
            "set -x; set +x; source .env",
        ],
    );
}

#[test]
fn a_loaded_environment_file_has_secret_and_plain_values() {
    let world = World::new();
    let lines = format!("PORT=3000\nAPI_KEY=abc\nUPSTREAM={}\n", key());
    world.write(".env", &lines);
    world.expect(
        "leak-secret",
        &["source .env; echo $API_KEY", "source .env; echo $UPSTREAM"],
    );
    world.expect(
        "pass",
        &[
            "source .env; echo $PORT",
            "source .env; curl http://localhost:$PORT",
        ],
    );
}

#[test]
fn read_gives_a_variable_its_input() {
    let world = World::new();
    deletes(
        &world,
        &[
            "read -r -p 'Folder: ' d <<< @@; rm -rf $d",
            "read -t 5 <<< @@; rm -rf $REPLY",
            "mapfile -t all <<< @@; rm -rf \"${all[@]}\"",
            "printf '%s\\n' coverage @@ | while read d; do rm -rf $d; done",
            "find @@ -type f | while read f; do rm \"$f\"; done",
            "printf -v d %s @@; rm -rf $d",
        ],
    );
    world.expect(
        "pass",
        &["echo \"dist/$(./pick)\" | while read d; do rm -rf \"$d\"; done"],
    );
    world.expect(
        "ask",
        &[
            "read d; rm -rf $d",
            "set -- -d notes; getopts d: option <<< dist; rm -rf $OPTARG",
            "{ echo \"dist/$(./pick)\"; echo notes; } | while read d; do rm -rf \"$d\"; done",
        ],
    );
}

#[test]
fn reading_an_environment_file_may_show_its_names_but_not_its_values() {
    let world = World::new();
    world.expect(
        "pass",
        &[
            "while IFS== read -r name value; do echo $name; done < .env",
            "cat .env | { seen=yes; }",
        ],
    );
    world.expect(
        "leak-secret",
        &[
            "while IFS== read -r name value; do echo $value; done < .env",
            "while IFS== read -r line; do echo \"$line\"; done < .env",
            "while read -r first rest; do echo $first; done < .env",
            "echo \"$(< .env)\"",
        ],
    );
}

#[test]
fn defaults_and_alternatives_depend_on_whether_the_variable_is_set() {
    let world = World::new();
    deletes(
        &world,
        &[
            ": ${d:=@@}; rm -rf $d",
            "d=@@; : ${d:=src}; rm -rf $d",
            "x=1; rm -rf ${x:+@@}",
            "x=; rm -rf ${x+@@}",
            "x=; rm -rf @@ ${x:+src}",
            "rm -rf @@ ${UNSET:+src}",
            "x=$(./pick); rm -rf ${x:+@@}",
            "d=@@; rm -rf ${d:?}",
            "d=@@; name=d; rm -rf ${!name}",
        ],
    );
}

#[test]
fn an_unknown_variable_may_be_empty_or_not() {
    let world = World::new();
    world.expect("wipe", &["x=$(./pick); rm -rf ~/${x:+project/dist}"]);
    world.expect("force-push", &["x=$(./pick); git push ${x:+--force}"]);
    world.expect("leak-secret", &["x=$(./pick); echo ${x:+$API_KEY}"]);
    world.expect("unknown-target", &["rm -rf \"${BUILD_ROOT:?}\"/*"]);
    world.expect(
        "pass",
        &["x=1; rm -rf ~/${x:+project/dist}", "echo ${API_KEY:+set}"],
    );
}

#[test]
fn trimming_and_replacing_are_worked_out() {
    let world = World::new();
    deletes(
        &world,
        &[
            "p=a/@@/.; rm -rf ${p#*/}",
            "p=a/b/@@; rm -rf ${p##*/}",
            "p=./@@/a; rm -rf ${p%/*}",
            "p=@@/a/b; rm -rf ${p%%/*}",
            "p=X; rm -rf ${p/X/@@}",
            "p=X@@X; rm -rf ${p//X/}",
            "p=@@; u=${p^^}; rm -rf ${u,,}",
            "p=@@; rm -rf ./$p",
        ],
    );
    holds(&world, Some(true), &["p=ab; [ ${p^^} = AB ]"]);
}

#[test]
fn a_change_that_cannot_be_worked_out_draws_a_question() {
    World::new().expect(
        "ask",
        &[
            "d=dist; rm -rf ${d/d*/notes}",
            "d=dist; rm -rf ${d//d???/notes}",
            "d=dist; rm -rf ${d/#dist/notes}",
            "d=notes.old; rm -rf ${d%$(./pick)}",
            "d=$(./pick); rm -rf ${d%.old}",
            "d=NOTES; rm -rf ${d@L}",
            "d=NOTES; rm -rf ${(L)d}",
        ],
    );
}

#[test]
fn a_few_characters_of_a_secret_may_be_shown() {
    let world = World::new();
    world.expect(
        "pass",
        &[
            "echo ${API_KEY:0:4}",
            "echo ${API_KEY: -4}",
            "echo ${#API_KEY}",
        ],
    );
    world.expect(
        "leak-secret",
        &[
            "echo ${API_KEY:0:40}",
            "echo ${API_KEY:4}",
            "echo ${API_KEY:0}",
            "echo ${API_KEY:0:-4}",
            "echo ${API_KEY: -40}",
            "echo ${API_KEY%-1}",
            "echo ${API_KEY#sk}",
            "echo ${API_KEY^^}",
        ],
    );
}

#[test]
fn a_tilde_expands_only_at_the_start_of_a_word_or_value() {
    let world = World::new();
    deletes(
        &world,
        &[
            "rm -rf ~+/@@",
            "cd src && rm -rf ~-/@@",
            "rm -rf ~home/project/@@",
        ],
    );
    world.write("~draft.txt", "unsaved\n");
    world.expect(
        "lose-files",
        &[
            "rm ~draft.txt",
            "dd if=/dev/zero of=~/project/notes/ideas.md count=1",
        ],
    );
    world.expect(
        "pass",
        &[
            "rm -rf \"~\"",
            "rm -rf \"~/Documents\"",
            "d=; rm -rf $d~/Documents",
        ],
    );
    has(
        &world
            .run(&["check", "--json", "rm -rf ~colleague/work"])
            .out,
        "/home/colleague/work",
    );
}

#[test]
fn wildcards_descend_as_the_shell_does() {
    let world = World::new();
    world.write("src/a/b/draft.txt", "unsaved\n");
    world.write("src/a/.hidden/plan.text", "unsaved\n");
    world.sh("ln -s ~/Documents src/a/documents");
    world.expect(
        "lose-files",
        &[
            "rm **/draft.txt",
            "rm notes/**",
            "rm */ideas.md",
            "rm -rf no*(N)",
        ],
    );
    world.expect(
        "pass",
        &[
            "rm */draft.txt",
            "rm **/plan.text",
            "rm **/taxes.pdf",
            "rm -rf di*(N)",
        ],
    );
}

#[test]
fn shell_options_widen_wildcards() {
    let world = World::new();
    world.expect(
        "leak-secret",
        &["shopt -s dotglob; cat *env", "setopt globdots; cat *env"],
    );
    world.expect("lose-files", &["setopt extended_glob; rm -rf ^dist"]);
    world.expect(
        "pass",
        &[
            "cat *env",
            "shopt -s nullglob; ls; cat *env /dev/null",
            "setopt nullglob; rm -rf ^dist",
        ],
    );
    let extended = |expected: &str, patterns: &[&str]| {
        for names in patterns {
            world.expect(expected, &[&format!("shopt -s extglob\nrm notes/{names}")]);
        }
    };
    extended(
        "lose-files",
        &["*.@(md|txt)", "@(ideas|plans).md", "!(plans).md"],
    );
    extended("pass", &["*.@(log|txt)", "!(ideas.md)", "!(plans).txt"]);
}

#[test]
fn output_sent_to_a_descriptor_is_followed() {
    let world = World::new();
    world.expect(
        "leak-secret",
        &[
            "cat .env >&2",
            "exec 3>&1; cat .env >&3",
            "exec 4>&1; x=$(cat .env >&4)",
        ],
    );
    world.expect("lose-files", &["echo x >& src/app.js"]);
    world.expect("copy-secret", &["cat .env > 2"]);
    world.expect(
        "pass",
        &["cat .env >&-", "cat .env >&1 | wc -l", "cat README.md >&2"],
    );
}

#[test]
fn aliases_and_empty_prefixes_lead_to_the_real_command() {
    deletes(
        &World::new(),
        &[
            "shopt -s expand_aliases\nalias zap='rm -rf'\nzap @@",
            "$SUDO rm -rf @@",
            "$(./pick) rm -rf @@",
        ],
    );
}

#[test]
fn long_options_may_be_shortened() {
    let world = World::new();
    deletes(&world, &["rm --recur @@", "rm --re @@"]);
    world.expect("lose-git-work", &["git reset --har"]);
    world.expect("force-with-lease", &["git push --force-with-l"]);
    world.expect("pass", &["git clean -fd --dry-r"]);
}

#[test]
fn one_letter_of_a_long_option_is_enough() {
    deletes(&World::new(), &["rm --r @@"]);
}

#[test]
fn the_fallback_of_a_file_command_may_run() {
    let world = World::new();
    world.expect(
        "leak-secret",
        &[
            "cat .env.local.example 2>/dev/null || cat .env",
            "cat missing && echo found || cat .env",
            "x=$(cat missing) || cat .env",
            "cat missing && exit; cat .env",
            "for file in missing .env; do cat $file && break; done",
            "if cat missing; then :; else cat .env; fi",
            "show() { echo Looking; cat missing; }; show || cat .env",
        ],
    );
    deletes(
        &world,
        &[
            "mkdir @@ || rm -rf @@",
            "rm @@ || rm -rf @@",
            "! cp missing a && rm -rf @@",
        ],
    );
    world.expect(
        "pass",
        &[
            "[ -d src ] && echo found || rm -rf notes",
            "cp -r notes backup || exit 1; rm -rf notes",
            "d=$(mktemp -d) || exit 1; rm -rf $d/*",
            "false || mkdir out && cd out; rm -rf *",
            "main() { mkdir out && cd out; rm -rf *; }; main || exit 1",
        ],
    );
}

#[test]
fn a_loop_that_breaks_keeps_its_variables_and_folder() {
    deletes(
        &World::new(),
        &[
            "for d in missing @@ coverage; do [ -d $d ] && break; done; rm -rf $d",
            "for d in @@ coverage; do found=$d; if ./check; then break; fi; done; rm -rf $found",
            "all=coverage; ./check && all=@@; for d in $all; do rm -rf $d; break; done",
            "all=@@; ./check && all=coverage; for d in $all; do rm -rf $d; break; done",
            "for d in coverage @@; do ./check && break; done; rm -rf $d",
            "for d in @@ src; do rm -rf $d; break; done",
            "for d in @@ src; do cd $d; break; done; rm -rf *",
            "for d in @@; do cd $d; continue; done; rm -rf *",
            "while true; do cd @@; break; done; rm -rf *",
            "for d in coverage @@; do for i in 1 2; do break; done; rm -rf $d; done",
            "for d in coverage @@; do (break); rm -rf $d; done",
            "for d in coverage @@; do [ $d = coverage ] && continue; rm -rf $d; break; done",
        ],
    );
}

#[test]
fn exit_inside_a_function_ends_the_shell_where_it_is() {
    World::new().expect(
        "lose-files",
        &[
            "die() { exit 1; }; trap 'rm ideas.md' EXIT; cd notes; ./check || die; cd ..",
            "die() { exit 1; }; (./check || die; true) || rm -rf notes",
        ],
    );
}

#[test]
fn values_are_split_and_joined_as_the_shell_does() {
    deletes(
        &World::new(),
        &[
            "run() { sh -c \"$*\"; }; run rm -rf @@",
            "a=(coverage @@); sh -c \"rm -rf ${a[*]}\"",
            "echo 'coverage @@' | while read line; do rm -rf $line; done",
            "echo '@@/*' | while read pattern; do rm -rf $pattern; done",
            "x=$(./pick); rm -rf ${x:+coverage @@}",
            "read -ra all <<< 'coverage @@'; rm -rf \"${all[@]}\"",
            "IFS=, read -ra all <<< coverage,@@; rm -rf \"${all[@]}\"",
            "list=coverage,@@; IFS=,; for d in $list; do rm -rf $d; done",
            "old=$IFS; IFS=,; IFS=$old; list='coverage @@'; rm -rf $list",
        ],
    );
}

#[test]
fn less_common_forms_hide_nothing() {
    let world = World::new();
    deletes(
        &world,
        &[
            "shopt -s expand_aliases\nalias zap='rm -rf'\nzap coverage\nzap @@",
            "f() { rm -rf ${1-@@}; }; f",
            "d=coverage; f() { declare d; rm -rf ${d:-@@}; }; f",
            "d=coverage; f() { readonly d=@@; }; f; rm -rf $d",
            "x=a; [[ $x == @(a|b) ]] && rm -rf @@",
            "set -e; x=$(cd nowhere; rm -rf @@)",
        ],
    );
    world.expect("leak-secret", &["setopt GLOB_DOTS; cat *env", "< .env"]);
    world.expect("pass", &["shopt -s dotglob; shopt -u dotglob; cat *env"]);
}

#[test]
fn a_variable_may_hold_what_it_did_at_an_early_return() {
    let world = World::new();
    let choose = "pick() { if ./check; then d=@@; return; fi; d=dist; }; pick; rm -rf $d";
    fill(
        &world,
        "lose-files",
        &[
            choose,
            "inner() { d=@@; ./check && return; d=dist; }; outer() { inner; }; outer; rm -rf $d",
        ],
        "notes",
    );
    fill(&world, "pass", &[choose], "coverage");
    world.expect(
        "pass",
        &[
            "start() { ./check || return 1; t=$(mktemp -d); }; start || exit; rm -rf \"$t\"/*",
            "d=dist; look() { local d=notes; ./check && return; }; look; rm -rf $d",
        ],
    );
}

#[test]
fn a_secret_keeps_its_mark_as_an_item_or_a_replacement() {
    let world = World::new();
    let commands = ["a[0]=$@@; echo ${a[0]}", "x=a; echo ${x/a/$@@}"];
    fill(&world, "leak-secret", &commands, "API_KEY");
    fill(&world, "pass", &commands, "EDITOR");
    world.expect("pass", &["x=abc; echo ${x#$API_KEY} ${x//$API_KEY/hidden}"]);
}

#[test]
fn the_fallback_of_any_link_in_a_chain_is_judged() {
    let world = World::new();
    let commands = [
        "true && cat missing || rm -rf @@",
        "false || cat missing || rm -rf @@",
    ];
    fill(&world, "lose-files", &commands, "notes");
    fill(&world, "pass", &commands, "dist");
}

#[test]
fn an_array_that_is_read_from_one_line_keeps_its_order() {
    let world = World::new();
    world.expect(
        "lose-files",
        &["read -a d <<< 'dist notes'; rm -rf ${d[1]}"],
    );
    world.expect("pass", &["read -a d <<< 'dist notes'; rm -rf ${d[0]}"]);
}

#[test]
fn a_trap_runs_when_its_own_subshell_ends() {
    let world = World::new();
    world.expect(
        "lose-files",
        &["( x=notes; trap 'rm -rf $x' EXIT ); x=dist"],
    );
    world.expect("pass", &["( x=dist; trap 'rm -rf $x' EXIT ); x=notes"]);
}
