//! Values that only their label gives away: `TOKEN=...`, `--password ...`, `Bearer ...`.

use std::ops::Range;

use crate::{is_secret_name, run_length};

/// Programs, and the short option that gives each one a password.
const SHORT_OPTIONS: &[(&str, &str)] = &[
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p"),
    ("sshpass", "-p"),
    ("login", "-p"),
    ("redis-cli", "-a"),
    ("curl", "-u"),
    ("curl", "--user"),
    ("sqlcmd", "-P"),
    ("gh", "--body"),
];

pub(crate) fn find(text: &str, hidden: &mut Vec<Range<usize>>) {
    let bytes = text.as_bytes();
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    let reads_password = [
        "-stdin",
        "--with-token",
        "secret set",
        "secret put",
        "env add",
        "sudo -S",
    ]
    .iter()
    .any(|sign| text.contains(sign));
    let mut password_options: Vec<&str> = Vec::new();
    let (mut at, mut previous) = (0, "");
    while at < bytes.len() {
        let length = run_length(&bytes[at..], is_name);
        if length == 0 {
            if b"\n;|".contains(&bytes[at]) {
                password_options.clear();
            }
            at += 1;
            continue;
        }
        let word = &text[at..at + length];
        let attached = password_options
            .iter()
            .find(|option| word.starts_with(**option))
            .map(|option| option.len());
        at += attached.unwrap_or(length);
        let gap = &bytes[at..at + run_length(&bytes[at..], |byte| b" \t\"'=:\\".contains(&byte))];
        let assigned = gap.iter().any(|byte| b"=:".contains(byte));
        let quoted = gap.len() > 1 && gap.ends_with(b"'");
        let is_scheme = |word: &str| {
            ["bearer", "basic", "token"]
                .iter()
                .any(|scheme| word.eq_ignore_ascii_case(scheme))
        };
        let labels = (reads_password && matches!(word, "echo" | "printf"))
            || attached.is_some_and(|_| word != "--body" || text.contains("secret set"))
            || word.eq_ignore_ascii_case("bearer")
            || (is_scheme(word) && previous.eq_ignore_ascii_case("authorization"))
            || (quoted
                && (word.eq_ignore_ascii_case("password")
                    || previous.eq_ignore_ascii_case("identified")))
            || ((assigned || word.starts_with("--") || previous == "set")
                && (word == "key" || is_secret_name(word)));
        password_options.extend(
            SHORT_OPTIONS
                .iter()
                .filter(|(program, _)| word.starts_with(program))
                .map(|row| row.1)
                .take(2),
        );
        password_options.truncate(SHORT_OPTIONS.len());
        previous = word;
        if labels {
            let start = at + gap.len();
            let length = match gap.last() {
                Some(quote @ (b'"' | b'\'')) => {
                    run_length(&bytes[start..], |byte| byte != *quote && byte != b'\n')
                }
                _ => run_length(&bytes[start..], |byte| {
                    !byte.is_ascii_whitespace() && !b"\"'".contains(&byte)
                }),
            };
            let value = &text[start..start + length];
            // "do not pass: npm test" and "Unexpected token: }" are sentences.
            let is_prose = gap == b": "
                && ["pass", "token", "key"]
                    .iter()
                    .any(|own| word.eq_ignore_ascii_case(own))
                && !(value.len() >= 8 && value.contains(|c: char| c.is_ascii_digit()));
            if !is_prose && !value.is_empty() && !value.starts_with(['$', '-']) && !is_scheme(value)
            {
                hidden.push(start..start + length);
                at = start + length;
            }
        }
    }
}
