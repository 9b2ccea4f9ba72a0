//! The parser, against its own examples and against real bash.

use std::io::Write;
use std::process::{Command, Stdio};

use handhold_shell::{
    CommandKind, MAX_DEPTH, ParseError, bare_text, expand_braces, parse, without_heredocs,
};

/// `bash -n` reads the script and runs none of it.
fn bash_accepts(script: &str) -> bool {
    let mut bash = Command::new("bash")
        .args(["-O", "extglob", "-n"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    bash.stdin
        .take()
        .unwrap()
        .write_all(script.as_bytes())
        .unwrap();
    let output = bash.wait_with_output().unwrap();
    output.status.success() && output.stderr.is_empty()
}

/// How many commands in the tree start with the word `probe`.
fn probes(script: &str) -> usize {
    let tree = format!(
        "{:?}",
        parse_bash(script).unwrap_or_else(|error| panic!("{script:?}: {error}"))
    );
    tree.matches(r#"words: [[Bare("probe")]"#).count()
}

/// Every `@` stands for a list of commands.
const PLACES: &[&str] = &[
    "@; @",
    "true && { @; } || ( @ )",
    "{ @; } | { @; } |& cat",
    "! { @; }",
    "true; time { @; }",
    "{ @; } & wait",
    "echo $( @ )",
    "echo \"a $( @ ) b\"",
    "x=$( @ ) y=1 true",
    "x=(a $( @ )\n b)",
    "local x=\"$( @ )\"",
    "echo ${x:-$( @ )}",
    "echo \"${x:-\"$( @ )\"}\"",
    "echo ${x/a/$( @ )}",
    "echo ${x[$( @ )]}",
    "echo $(( 1 + $( @ ) ))",
    "(( x = $( @ ) ))",
    "cat <( @ ) > >( @ )",
    "cat < $( @ ) 2>&1",
    "cat <<< $( @ )",
    "if @; then @; elif @; then @; else @; fi",
    "while @; do @; done < file",
    "until @; do @; done",
    "for x in a $( @ ); do @; done",
    "for x; do @; done",
    "for ((i = 0; i < 3; i++)); do @; done",
    "select x in a b; do @; done",
    "case $( @ ) in a|b) @;; (c) @;& *) @;; esac",
    "f() { @; }",
    "function g { @; }",
    "function h() ( @ )",
    "[[ -n $( @ ) && a =~ ^(b|c)$ ]]",
    "ls !($( @ ))",
    "echo $'it\\'s' \"\\$(no)\" '$(no)'; @",
    "echo a#b # )\n@",
    "echo a \\\n b; @",
];

fn generate(random: &mut fastrand::Rng, depth: usize) -> String {
    if depth == 0 {
        return "probe arg".to_owned();
    }
    let mut pieces = PLACES[random.usize(..PLACES.len())].split('@');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |script, piece| {
        let depth = random.usize(..depth);
        script + &generate(random, depth) + piece
    })
}

#[test]
fn every_nested_command_of_a_generated_script_is_in_the_tree() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let script = generate(&mut random, 4);
        assert!(
            bash_accepts(&script),
            "the generator wrote invalid bash: {script:?}"
        );
        assert_eq!(
            probes(&script),
            script.matches("probe").count(),
            "{script:?}"
        );
    }
}

#[test]
fn a_mutated_script_that_bash_accepts_is_accepted() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut accepted, mut refused) = (0, Vec::new());
    for _ in 0..1500 {
        let mut script = generate(&mut random, 2);
        let at = random.usize(..script.len());
        if random.bool() {
            script.remove(at);
        } else {
            script.insert(
                at,
                random
                    .choice(" \n;&|()<>\"'\\#é".chars().collect::<Vec<_>>())
                    .unwrap(),
            )
        }
        let parsed = parse_bash(&script);
        if bash_accepts(&script) {
            accepted += 1;
            refused.extend(parsed.is_err().then_some(script));
        }
    }
    // Bash leaves some text unparsed until it runs: loop variables, `${...}` and `$((...)...)`.
    assert!(
        accepted > 500 && refused.len() * 50 < accepted,
        "{refused:#?}"
    );
}

#[test]
fn random_bytes_never_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    let pieces: Vec<&str> =
        "$ ( ) { } [ ] ' \" ` \\ < > << & | ; # = ! é 漢 a 1 , .. in if case \n"
            .split(' ')
            .collect();
    for _ in 0..50_000 {
        let script: String = (0..random.usize(..14))
            .map(|_| *random.choice(&pieces).unwrap())
            .collect();
        assert_eq!(parse_bash(&script), parse_bash(&script));
        without_heredocs(&script);
    }
}

#[test]
fn what_bash_rejects_is_rejected() {
    for script in [
        "echo 'a",
        "echo \"a",
        "if a; then b",
        "a |",
        "a && ",
        "( a",
        "a )",
        "echo $(a",
        "done",
        "{ a }",
        "a; ; b",
        "a >",
    ] {
        assert!(
            !bash_accepts(script) && parse_bash(script).is_err(),
            "{script:?}"
        );
    }
}

#[test]
fn heredocs_and_backticks_hold_commands_only_where_bash_runs_them() {
    for (script, expected) in [
        ("cat <<E\n$(probe)\nE\nprobe", 2),
        ("cat <<'E'\n$(probe)\nE\nprobe", 1),
        ("cat <<-E <<F\n\t`probe`\n\tE\n$(probe)\nF\n", 2),
        (
            "git commit -m \"$(cat <<'E'\nit's ) `probe`\nE\n)\" && probe",
            1,
        ),
        ("echo \"$(cat <<'E'\ntext\nE)\"; probe", 1),
        ("python3 - <<'E' 2>&1 | probe\nprobe\nE", 1),
        ("echo `echo \\`probe\\``", 1),
        ("echo \"${x:-'$(probe)'}\" ${x:-'$(probe)'}", 1),
        ("echo $((probe); probe)", 2),
        ("echo ${ probe; }", 1),
    ] {
        assert_eq!(probes(script), expected, "{script:?}");
    }
}

#[test]
fn everyday_zsh_parses() {
    for script in [
        "ls *.txt(N); probe",
        "for f (a b) probe $f",
        "echo ${(f)x} ${x:h}; probe",
        "diff =(probe) b",
        "probe &!",
        "probe app/(auth)/a.tsx",
    ] {
        assert_eq!(probes(script), 1, "{script:?}");
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| format!("{}a{}", "echo $(".repeat(depth), ")".repeat(depth));
    assert!(parse_bash(&nested(MAX_DEPTH)).is_ok());
    assert_eq!(parse_bash(&nested(MAX_DEPTH + 1)), Err(ParseError::TooDeep));
    for opener in ["(", "${a[", "{ ", "$((", "\"$("] {
        assert_eq!(
            parse_bash(&opener.repeat(100_000)),
            Err(ParseError::TooDeep),
            "{opener}"
        );
    }
}

#[test]
fn braces_expand_as_in_bash() {
    for word in [
        "a{b,c}d",
        "{a,b}{1..3}",
        "{a,{b,c}x}",
        "{a}",
        "x{,.bak}",
        "{08..11}",
        "{c..a}",
        "{a,b",
        "{1..9..4}",
        "{{a,b}}",
    ] {
        let script = format!("echo {word}");
        let list = parse_bash(&script).unwrap();
        let CommandKind::Simple { words, .. } = &list[0].first.commands[0].kind else {
            panic!()
        };
        let expanded = expand_braces(&words[1], 1000).unwrap();
        let ours: Vec<&str> = expanded
            .iter()
            .map(|word| bare_text(word).unwrap())
            .collect();
        let theirs = Command::new("bash")
            .args(["-c", &script])
            .output()
            .unwrap()
            .stdout;
        assert_eq!(ours.join(" "), String::from_utf8(theirs).unwrap().trim());
    }
    assert_eq!(
        expand_braces(
            &vec![handhold_shell::Part::Bare("{a,b}".repeat(40))],
            100_000
        ),
        None
    );
}

#[test]
fn heredoc_bodies_can_be_left_out() {
    assert_eq!(
        without_heredocs("cat > a <<E\nprivate\nE\nls"),
        "cat > a <<E\n…\nE\nls"
    );
    assert_eq!(
        without_heredocs("cat > a <<E '\nprivate\nE"),
        "cat > a <<E '"
    );
}

fn parse_bash(text: &str) -> Result<handhold_shell::List, ParseError> {
    parse(text, handhold_shell::Dialect::Bash)
}
