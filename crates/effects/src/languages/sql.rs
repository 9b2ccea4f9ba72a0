//! SQL, classified on its tokens: no parser accepts every real dialect, and words in strings or
//! comments must not count.

use model::{Effect, Location};
use sqlparser::dialect::{Dialect, GenericDialect, MySqlDialect};
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::args::among;
use crate::holes::is_hole;
use crate::languages::shell::run_text;
use crate::state::{Player, Tracer};

/// A statement with none of these cannot lose anything, and is not tokenized.
const VERBS: [&str; 6] = ["drop", "truncate", "delete", "update", "alter", "replace"];
const NOT_COLUMNS: &str =
    "constraint default not index key primary foreign check identity expression trigger";

#[derive(Default)]
struct Script {
    /// Tables that the script made itself, so that dropping them loses nothing.
    created: Vec<String>,
    /// What is lost and whether that is a drop. A rollback takes back what its transaction added.
    losses: Vec<(String, bool)>,
    transaction_start: Option<usize>,
    changes_password: bool,
    is_mysql: bool,
}

pub fn run(tracer: &mut Tracer, text: &str, location: &Location, is_mysql: bool) {
    let mut statements = String::new();
    for line in tracer.filled_in(text).lines() {
        // psql's `\gexec` runs the strings that the query selects.
        if let Some(query) = line.trim_end().strip_suffix("\\gexec") {
            let start = statements.rfind(';').map_or(0, |end| end + 1);
            let query = statements.split_off(start) + query;
            statements.extend(
                query
                    .split('\'')
                    .skip(1)
                    .step_by(2)
                    .flat_map(|text| [text.trim_end_matches(';'), " _;"]),
            );
            continue;
        }
        let (command, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match command {
            "\\i" | "\\ir" | "\\." | ".read" | "source" => {
                let file = argument.trim_matches([' ', '\'', '"', ';']);
                if let Some(included) = tracer.source_of(file) {
                    tracer.follow(file.to_owned(), file.to_owned(), |tracer| {
                        run(tracer, &included, location, is_mysql)
                    });
                }
            }
            "\\!" | ".shell" | ".system" => run_text(tracer, argument),
            ".restore" => statements += "; drop database main;",
            _ if command.starts_with(['\\', '.']) || command.eq_ignore_ascii_case("go") => {
                statements += ";\n"
            }
            _ => statements.extend(
                line.chars()
                    .map(|c| if is_hole(c) { '_' } else { c })
                    .chain(['\n']),
            ),
        }
    }
    let mut script = Script {
        is_mysql,
        ..Script::default()
    };
    if tracer.spend(statements.len()) {
        script.read(
            &statements,
            if is_mysql {
                &MySqlDialect {}
            } else {
                &GenericDialect
            },
            0,
        );
    }
    script
        .losses
        .iter()
        .for_each(|(change, drops)| tracer.lose_data(change, *drops, location));
    if script.changes_password && *location == Location::Elsewhere {
        tracer.emit(Effect::RotateCredential(
            "changes a database password".to_owned(),
        ));
    }
}

impl Script {
    fn read(&mut self, text: &str, dialect: &dyn Dialect, depth: usize) {
        let lower = text.to_ascii_lowercase();
        if depth > 2 || !VERBS.iter().any(|verb| lower.contains(verb)) {
            return;
        }
        let mut tokens = Vec::new();
        // After an unclosed quote, the statements before it still run.
        Tokenizer::new(dialect, text)
            .tokenize_with_location_into_buf(&mut tokens)
            .ok();
        let mut words: Vec<String> = Vec::new();
        for token in tokens
            .into_iter()
            .map(|token| token.token)
            .chain([Token::SemiColon])
        {
            match token {
                Token::Whitespace(_) => {}
                Token::SemiColon => self.statement(
                    &std::mem::take(&mut words)
                        .iter()
                        .map(String::as_str)
                        .collect::<Vec<&str>>(),
                ),
                Token::DollarQuotedString(body)
                    if words.first().is_some_and(|first| first == "do") =>
                {
                    self.read(&body.value, dialect, depth + 1)
                }
                Token::SingleQuotedString(body) | Token::NationalStringLiteral(body)
                    if executes_next(&words, depth > 0) =>
                {
                    self.read(&body, dialect, depth + 1)
                }
                Token::Word(word) if word.quote_style.is_none() => match word
                    .value
                    .to_ascii_lowercase()
                {
                    // In a procedure's body these start a statement with no semicolon before it.
                    opener if depth > 0 && among(&opener, "begin then loop else") => words.clear(),
                    word => words.push(word),
                },
                Token::Word(word) => words.push(format!("\"{}\"", word.value)),
                Token::SingleQuotedString(_) | Token::DollarQuotedString(_) => {
                    words.push("''".to_owned())
                }
                other => words.push(other.to_string()),
            }
        }
    }

    fn lose(&mut self, change: &str, names: &[&str], drops: bool) {
        let mut names = names
            .iter()
            .copied()
            .skip_while(|word| among(word, "if exists table only from or ignore low_priority"));
        let name: String = names
            .next()
            .into_iter()
            .chain(names.take(2).scan(false, |dotted, word| {
                (word == "." || *dotted).then(|| (*dotted = true, word).1)
            }))
            .collect();
        if !self.created.contains(&name) {
            self.losses.push((change.replace("{}", &name), drops));
        }
    }

    fn statement(&mut self, words: &[&str]) {
        // MySQL commits before it changes a schema.
        if self.is_mysql
            && words
                .first()
                .is_some_and(|verb| among(verb, "create alter drop truncate"))
        {
            self.transaction_start = None;
        }
        match *words {
            ["begin" | "start", ..] => self.transaction_start = Some(self.losses.len()),
            ["commit" | "end", ..] => self.transaction_start = None,
            ["rollback"] | ["rollback", "transaction" | "work"] => self
                .losses
                .truncate(self.transaction_start.take().unwrap_or(usize::MAX)),
            ["create", "temp" | "temporary", "table", name, ..] | ["create", "table", name, ..] => {
                self.created.push(name.to_owned())
            }
            ["drop", "table", ref names @ ..] => names
                .split(|word| *word == ",")
                .for_each(|name| self.lose("deletes the table {} and all its rows", name, true)),
            ["drop", "database" | "schema" | "keyspace", ref name @ ..] => {
                self.lose("deletes the whole database {}", name, true)
            }
            ["drop", "owned", ..] => {
                self.lose("deletes everything that a database user owns", &[], true)
            }
            ["drop", "user" | "role", ref name @ ..] => {
                self.lose("deletes the database user {}", name, false)
            }
            [
                "drop",
                "type" | "extension" | "domain",
                ref name @ ..,
                "cascade",
            ] => self.lose("deletes every column that uses {}", name, false),
            ["truncate", ref names @ ..] => names
                .split(|word| *word == ",")
                .for_each(|name| self.lose("empties the table {}", name, true)),
            ["delete", ref rest @ ..] if !is_filtered(rest) => {
                self.lose("deletes every row of the table {}", rest, false)
            }
            ["update", ref rest @ ..] if rest.contains(&"set") && !is_filtered(rest) => {
                self.lose("overwrites every row of the table {}", rest, false)
            }
            ["alter", "table", ref rest @ ..]
                if rest
                    .windows(2)
                    .any(|pair| pair[0] == "drop" && !among(pair[1], NOT_COLUMNS)) =>
            {
                self.lose(
                    "deletes a column of the table {}, with its data",
                    rest,
                    false,
                );
            }
            ["alter", "user" | "role", ref rest @ ..] => {
                self.changes_password |= rest.contains(&"password") || rest.contains(&"identified")
            }
            ["explain", ref rest @ ..] if !rest.contains(&"analyze") => {}
            ["with" | "explain", ref rest @ ..] => {
                let starts = |at: &usize| {
                    among(rest[*at], "delete update") && among(rest[*at - 1], "( ) analyze verbose")
                };
                // Each ends where the next starts, so that many of them cost no more than one long one.
                let starts: Vec<usize> =
                    (1..rest.len()).filter(starts).chain([rest.len()]).collect();
                starts
                    .windows(2)
                    .for_each(|pair| self.statement(&rest[pair[0]..pair[1]]));
            }
            _ => {}
        }
    }
}

/// Whether a string after these words is run as SQL.
fn executes_next(words: &[String], is_in_block: bool) -> bool {
    match words {
        [.., verb, how]
            if among(verb, "exec execute") && among(how, "( immediate sp_executesql") =>
        {
            true
        }
        _ => is_in_block && words.iter().rev().take(3).any(|word| word == "execute"),
    }
}

/// Whether the statement has a condition of its own that can be false.
fn is_filtered(words: &[&str]) -> bool {
    let mut depth = 0;
    for (at, word) in words.iter().enumerate() {
        depth += i32::from(*word == "(") - i32::from(*word == ")");
        match *word {
            _ if depth < 0 => return false,
            "limit" | "join" if depth == 0 => return true,
            "where" if depth == 0 => {
                let condition: Vec<&str> = words[at + 1..]
                    .iter()
                    .copied()
                    .take_while(|word| !among(word, "returning )"))
                    .collect();
                return !matches!(
                    condition.as_slice(),
                    ["true" | "1"]
                        | ["1", "=", "1"]
                        | ["id", ">" | ">=", "0"]
                        | ["id", "is", "not", "null"]
                );
            }
            _ => {}
        }
    }
    false
}
