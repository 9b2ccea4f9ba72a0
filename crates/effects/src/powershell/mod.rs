//! PowerShell: statements, pipelines, variables and subexpressions. Cmdlets are in [`cmdlets`].

mod cmdlets;
mod tokens;

use model::{Effect, WriteMode};

use crate::Limit;
use crate::args::among;
use crate::holes::{Source, UNKNOWN, derived};
use crate::tracer::{Key, Tracer};
use tokens::Token;

pub fn run(tracer: &mut Tracer, text: &str) {
    if !tracer.spend(4 * text.len()) {
        return;
    }
    match tokens::read(text) {
        Ok(tokens) => block(tracer, &tokens),
        Err(tokens::Error::TooDeep) => tracer.give_up(Limit::TooDeep),
        Err(tokens::Error::Unclosed) => tracer.emit(Effect::Unparsed(
            "a quote or bracket is not closed".to_owned(),
        )),
    }
}

pub fn run_file(tracer: &mut Tracer, path: &std::path::Path, text: &str) {
    let key = variable_key("PSScriptRoot");
    let outer = tracer.variables.get(key.clone()).unwrap_or_default();
    tracer.variables.set(
        key.clone(),
        &path.parent().unwrap_or(path).to_string_lossy(),
    );
    run(tracer, text);
    tracer.variables.set(key, &outer);
}

fn block(tracer: &mut Tracer, tokens: &[Token]) {
    for tokens in tokens.split(|token| *token == Token::End) {
        let start = tracer.position();
        tracer.deeper(|tracer| statement(tracer, tokens));
        tracer.ignore_failure_since(start);
    }
}

fn variable_key(name: &str) -> Key<'static> {
    match name.to_lowercase().strip_prefix("env:") {
        Some(_) => Key::Variable(name[4..].to_uppercase().into()),
        None => Key::PowerShellVariable(name.to_lowercase().into()),
    }
}

fn statement(tracer: &mut Tracer, tokens: &[Token]) {
    tracer.not_followed(model::Unfollowed::Code(
        "PowerShell, of which only the dangerous uses are known".to_owned(),
    ));
    match tokens {
        // A table is kept as the parameters that it gives when it is splatted, one word to a line.
        [Token::Word(name), Token::Word(equals), Token::Block(table)]
            if name.starts_with('$') && equals == "=" =>
        {
            let mut words = String::new();
            for entry in table.split(|token| *token == Token::End) {
                match entry {
                    [Token::Word(key), Token::Word(equals), rest @ ..] if equals == "=" => {
                        let mut values = values(tracer, rest);
                        values.retain(|text| text != "true");
                        words.extend(
                            (values != ["false"])
                                .then(|| format!("-{key}\n{}\n", values.join("\n"))),
                        );
                    }
                    _ => statement(tracer, entry),
                }
            }
            tracer
                .variables
                .set_exported(variable_key(&name[1..]), &words.replace("\n\n", "\n"));
        }
        [Token::Word(name), Token::Word(equals), value @ ..]
            if name.starts_with('$') && equals == "=" =>
        {
            let output = tracer.capture(|tracer| statement(tracer, value)).1;
            tracer
                .variables
                .set_exported(variable_key(&name[1..]), output.trim_end());
        }
        [
            Token::Word(keyword),
            Token::Group(header),
            Token::Block(body),
            ..,
        ] if keyword.eq_ignore_ascii_case("foreach") => {
            if let [Token::Word(name), _, items @ ..] = header.as_slice() {
                let items = tracer.capture(|tracer| statement(tracer, items)).1;
                for_each(tracer, name.trim_start_matches('$'), &items, body);
            }
        }
        [Token::Word(keyword), rest @ ..]
            if among(
                &keyword.to_lowercase(),
                "if elseif else try catch finally while for do switch function",
            ) =>
        {
            for token in rest {
                match token {
                    Token::Group(condition) => {
                        drop(tracer.capture(|tracer| block(tracer, condition)))
                    }
                    Token::Block(body) => tracer.perhaps(|tracer| block(tracer, body)),
                    _ => {}
                }
            }
        }
        _ => {
            let mut piped: Option<String> = None;
            for stage in tokens.split(|token| *token == Token::Pipe) {
                piped = Some(
                    tracer
                        .capture(|tracer| {
                            tracer.with_input(piped.as_deref(), |tracer| redirected(tracer, stage))
                        })
                        .1,
                );
            }
            tracer.print(&piped.unwrap_or_default());
        }
    }
}

fn for_each(tracer: &mut Tracer, name: &str, items: &str, body: &[Token]) {
    for item in items.lines() {
        tracer.variables.set_exported(variable_key(name), item);
        block(tracer, body);
    }
}

fn redirected(tracer: &mut Tracer, tokens: &[Token]) {
    let at = tokens
        .iter()
        .position(|token| matches!(token, Token::Redirect { .. }));
    let Some((at, [Token::Redirect { append, stdout }, target, rest @ ..])) =
        at.map(|at| (at, &tokens[at..]))
    else {
        return command(tracer, tokens);
    };
    let output = tracer
        .capture(|tracer| {
            tracer.deeper(|tracer| redirected(tracer, &[&tokens[..at], rest].concat()))
        })
        .1;
    let target = value(tracer, target).concat();
    let target = cmdlets::path(tracer, &target);
    if !stdout {
        tracer.print(&output);
    }
    if !target.is_empty() {
        tracer.write(
            &target,
            if *append {
                WriteMode::Modify
            } else {
                WriteMode::Replace
            },
            if *stdout { &output } else { "" },
        );
    }
}

fn command(tracer: &mut Tracer, tokens: &[Token]) {
    let (called, tokens) = match tokens {
        [Token::Word(operator), rest @ ..] if among(operator, "& .") => (true, rest),
        _ => (false, tokens),
    };
    let body = tokens.iter().find_map(|token| {
        if let Token::Block(body) = token {
            Some(body)
        } else {
            None
        }
    });
    match (tokens.first(), body) {
        (Some(Token::Word(name)), Some(body))
            if among(&name.to_lowercase(), "foreach-object foreach %") =>
        {
            let items = tracer.input();
            return for_each(tracer, "_", &items, body);
        }
        (Some(Token::Word(name)), Some(body))
            if among(
                &name.to_lowercase(),
                "invoke-command start-job measure-command",
            ) =>
        {
            return block(tracer, body);
        }
        (Some(Token::Block(body)), _) => return block(tracer, body),
        _ => {}
    }
    let words = match tokens.first() {
        Some(Token::Word(name)) if name.starts_with('[') => {
            let arguments = values(tracer, &tokens[1..]);
            return cmdlets::static_call(tracer, &name.to_lowercase(), &arguments);
        }
        Some(Token::Word(name)) if !name.starts_with('$') => values(tracer, tokens),
        _ if called => values(tracer, tokens),
        _ => return expression(tracer, tokens),
    };
    cmdlets::run(tracer, &words);
}

/// Values with their members and operators, and no command.
fn expression(tracer: &mut Tracer, tokens: &[Token]) {
    let is_one_of = |token: &Token, list: &str| matches!(token, Token::Word(word) if among(&word.to_lowercase(), list));
    let is_download = |token: &Token| matches!(token, Token::Word(word) if word.to_lowercase().contains(".download"));
    if let Some(at) = tokens.iter().position(is_download)
        && let Some(Token::Group(arguments)) = tokens.get(at + 1)
    {
        values(tracer, &tokens[..at]);
        let mut words = [vec!["irm".to_owned()], values(tracer, arguments)].concat();
        if words.len() > 2 {
            words.insert(2, "-outfile".to_owned());
        }
        return cmdlets::run(tracer, &words);
    }
    let is_member = |token: &&Token| matches!(token, Token::Word(word) if word.starts_with('.'));
    let words: Vec<String> = tokens
        .iter()
        .filter(|token| !is_member(token))
        .flat_map(|token| value(tracer, token))
        .collect();
    // Comparing one value gives true or false. Comparing a file's lines gives those that match.
    let is_lines = matches!(tokens, [first @ Token::Group(_), ..] if !is_raw(first))
        && words
            .first()
            .is_some_and(|first| matches!(tracer.holes.sole(first), Some(Source::Content(_))));
    let hides = |token: &Token| {
        is_one_of(token, ".length .count .contains .startswith .endswith")
            || (!is_lines && is_one_of(token, "-eq -ne -match -like"))
    };
    if tokens.iter().any(hides) {
        tracer.print_unknown();
    } else {
        words
            .iter()
            .for_each(|word| tracer.print(&format!("{word}\n")));
    }
}

/// Whether a file is read as one string.
fn is_raw(token: &Token) -> bool {
    match token {
        Token::Group(inner) => inner.iter().any(is_raw),
        other => matches!(other, Token::Word(word) if word.eq_ignore_ascii_case("-raw")),
    }
}

fn values(tracer: &mut Tracer, tokens: &[Token]) -> Vec<String> {
    tokens
        .iter()
        .flat_map(|token| value(tracer, token))
        .collect()
}

fn value(tracer: &mut Tracer, token: &Token) -> Vec<String> {
    match token {
        Token::Literal(text) => vec![text.clone()],
        Token::Word(text) if text.starts_with('$') => interpolate(tracer, text, true)
            .lines()
            .map(str::to_owned)
            .collect(),
        Token::Word(text)
            if text.starts_with('@')
                && tracer.variables.get(variable_key(&text[1..])).is_some() =>
        {
            value(tracer, &Token::Word(text.replacen('@', "$", 1)))
        }
        Token::Word(text) | Token::Expandable(text) => vec![interpolate(tracer, text, false)],
        Token::Group(inner) => tracer
            .capture(|tracer| block(tracer, inner))
            .1
            .lines()
            .map(str::to_owned)
            .collect(),
        _ => Vec::new(),
    }
}

/// Only a variable that starts a bare word has properties.
fn interpolate(tracer: &mut Tracer, text: &str, has_properties: bool) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        result += before;
        if let Some((inner, after)) = after
            .strip_prefix('(')
            .and_then(|open| open.split_once(')'))
        {
            let inner = inner.to_owned() + &")".repeat(inner.matches('(').count());
            result += tracer
                .capture(|tracer| tracer.deeper(|tracer| run(tracer, &inner)))
                .1
                .trim_end();
            rest = after;
            continue;
        }
        let after = after.trim_start_matches('{');
        let (name, after) = after.split_at(
            after
                .find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')
                .unwrap_or(after.len()),
        );
        let value = match name.to_lowercase().as_str() {
            "home" | "env:userprofile" | "env:home" => tracer.variable("HOME"),
            "env:temp" | "env:tmp" => "/tmp".to_owned(),
            "pwd" => tracer.variable("PWD"),
            "profile" => tracer.variable("HOME") + "/.config/powershell/profile.ps1",
            "null" => String::new(),
            "true" | "false" => name.to_lowercase(),
            lower if lower.starts_with("env:") => tracer.variable(&name[4..].to_uppercase()),
            _ => tracer
                .variables
                .get(variable_key(name))
                .map_or_else(|| UNKNOWN.to_owned(), |value| value.to_string()),
        };
        let property = after
            .strip_prefix('.')
            .filter(|_| has_properties && !after.contains(['/', '\\']))
            .map(str::to_lowercase);
        match property.as_deref() {
            Some("length" | "count" | "name") => return result + UNKNOWN,
            Some("fullname" | "path") => return result + &value,
            Some(_) => return result + &derived(&value),
            None => result += &value,
        }
        rest = after.strip_prefix('}').unwrap_or(after);
    }
    result + rest
}
