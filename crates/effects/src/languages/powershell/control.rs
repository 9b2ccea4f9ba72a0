//! Statements: assignments, conditions, loops and `try`.

use super::syntax::{Statement, Tokens, statements};
use super::tokens::Token;
use super::{Session, cmdlets, variable_key};
use crate::holes::{Source, is_known};
use crate::state::{Branching, Ending, Player, Position, Switch, Value};
use crate::words::among;

impl Session<'_, '_> {
    pub(super) fn run(&mut self, tokens: Tokens) -> Ending {
        for statement in statements(tokens) {
            let start = self.tracer.position();
            let ending = self.deeper(|session| session.run_one(&statement));
            // A command that fails does not end the script.
            self.tracer.ignore_failure_since(start);
            if ending != Ending::GoesOn {
                return ending;
            }
        }
        Ending::GoesOn
    }

    /// What the statements give, one value to a line.
    pub(super) fn output_of(&mut self, tokens: Tokens) -> String {
        self.capture(|session| session.run(tokens)).1
    }

    fn run_one(&mut self, statement: &Statement) -> Ending {
        match statement {
            Statement::If(clauses, otherwise) => return self.conditional(clauses, otherwise),
            Statement::Try {
                body,
                handlers,
                cleanup,
            } => {
                let ending = self.attempt(|session| session.run(body), handlers.clone(), Self::run);
                return ending.max(self.run(cleanup));
            }
            Statement::Section(body) => return self.run(body),
            Statement::Leave(ending, value) => {
                self.run(value);
                return self.tracer.leave(*ending);
            }
            Statement::Switch { subject, cases } => self.switch(subject, cases),
            Statement::Loop { header, body } => {
                self.output_of(header);
                self.block(Ending::LeavesLoop, |session| {
                    session.repeatedly(|session| session.turn(body))
                });
            }
            Statement::Do { body, condition } => {
                self.block(Ending::LeavesLoop, |session| {
                    let mark = session.tracer.variables.mark();
                    session.turn(body);
                    if session.tracer.variables.has_gained_values(mark) {
                        session.repeatedly(|session| session.turn(body));
                    }
                });
                self.output_of(condition);
            }
            Statement::Foreach {
                variable,
                items,
                body,
            } => {
                let items = self.output_of(items);
                self.for_each(variable, &items, body);
            }
            Statement::Function {
                name,
                parameters,
                body,
            } => self.define(name, parameters, body),
            Statement::Parameters(_) => {}
            Statement::Assign {
                variable,
                adds: false,
                value,
            } => self.assign(variable, value),
            Statement::Assign {
                variable,
                adds: true,
                value,
            } => self.add_to(variable, value),
            Statement::Chain(tokens) => self.chain(tokens),
        }
        Ending::GoesOn
    }

    fn chain(&mut self, tokens: Tokens) {
        let mut pipelines = tokens.split(|token| *token == Token::Connector);
        if let Some(first) = pipelines.next() {
            self.statement(|session| session.pipeline(first));
        }

        let later: Vec<Tokens> = pipelines.collect();
        let Some((last, middle)) = later.split_last() else {
            return;
        };
        self.maybe(|session| {
            // What follows one of these only runs if it has succeeded.
            let outer = session.tracer.variables.save(Switch::ExitOnError);
            session
                .tracer
                .variables
                .turn(Switch::ExitOnError, Position::On);
            for pipeline in middle {
                session.statement(|session| session.pipeline(pipeline));
            }
            session.tracer.variables.restore(outer);
            session.statement(|session| session.pipeline(last));
        });
    }

    fn assign(&mut self, variable: &str, value: &Statement) {
        self.note_assigned(variable);
        let Statement::Chain(tokens) = value else {
            let output = self.capture(|session| session.run_one(value)).1;
            return self.set(variable, output.trim_end().into());
        };

        self.statement(|session| {
            let value = match (tokens, session.certain(tokens)) {
                ([Token::Block(table)], _) => session.table(table).as_str().into(),
                (_, Some(holds)) => Value::Switch(holds.into()),
                (_, None) => session.output_in_one_way(tokens).trim_end().into(),
            };
            session.set(variable, value);
        });
    }

    /// A list gets one more item. A text gets longer, and is then taken for both.
    fn add_to(&mut self, variable: &str, value: &Statement) {
        let more = self.capture(|session| session.run_one(value)).1;
        self.statement(|session| {
            let old = session.held_by(variable);
            session.tracer.spend(old.len());
            let is_suffix = more.starts_with(['/', '\\', '.', ' '])
                && !more.starts_with("./")
                && !more.starts_with(".\\")
                && !old.contains('\n');
            let separator = if is_suffix || old.is_empty() {
                ""
            } else {
                "\n"
            };
            session.set(
                variable,
                format!("{old}{separator}{}", more.trim_end())
                    .as_str()
                    .into(),
            );
        });
    }

    fn output_in_one_way(&mut self, tokens: Tokens) -> String {
        if tokens.contains(&Token::Connector) {
            return self.output_of(tokens);
        }
        self.capture(|session| session.pipeline(tokens)).1
    }

    /// A table is kept as the parameters that it gives when it is splatted, one word to a line.
    fn table(&mut self, entries: Tokens) -> String {
        let mut words = Vec::new();
        for entry in entries.split(|token| *token == Token::End) {
            let Some((key, value)) = key_and_value(entry) else {
                self.output_of(entry);
                continue;
            };

            let values = self.values(&value);
            if values != ["false"] {
                words.push(format!("-{key}"));
                words.extend(values.into_iter().filter(|value| value != "true"));
            }
        }
        words.join("\n")
    }

    fn conditional(&mut self, clauses: &[(Tokens, Tokens)], otherwise: Tokens) -> Ending {
        let mut bodies = Vec::new();
        for (condition, body) in clauses {
            let mut answers = self.statement(|session| session.certain(condition));
            answers.dedup();
            match answers[..] {
                [Some(true)] => {
                    bodies.push(*body);
                    return self.either(bodies, Self::run);
                }
                [Some(false)] => {}
                _ => {
                    self.output_of(condition);
                    bodies.push(*body);
                }
            }
        }

        bodies.push(otherwise);
        self.either(bodies, Self::run)
    }

    /// The truth of a test that runs nothing. `None` unless it is certain.
    fn certain(&mut self, test: Tokens) -> Option<bool> {
        let is = |word: &str, list: &str| among(&word.to_lowercase(), list);
        let is_plain = |token: &Token| match token {
            Token::Word(text) | Token::Expandable(text) => !text.contains("$("),
            other => matches!(other, Token::Literal(_)),
        };

        match test {
            [Token::Group(inner)] => self.deeper(|session| session.certain(inner)),
            [Token::Word(not), rest @ ..] if is(not, "-not !") && rest.len() == 1 => {
                self.certain(rest).map(|holds| !holds)
            }
            [Token::Word(word)] if is(word, "$true $false") => Some(is(word, "$true")),
            [Token::Word(word)] => match self
                .tracer
                .variables
                .value(variable_key(word.strip_prefix('$')?))?
            {
                Value::Switch(position) => Some(position == Position::On),
                _ => None,
            },
            // A missing file may yet be made by a program earlier in the call, so absence settles nothing.
            [Token::Word(name), path] | [Token::Word(name), Token::Word(_), path]
                if is(name, "test-path") && is_plain(path) =>
            {
                let path = self.value(path).concat();
                self.tracer
                    .is_folder(&cmdlets::path(self.tracer, &path))
                    .map(|_| true)
                    .filter(|_| !path.is_empty())
            }
            [left, Token::Word(operator), right]
                if is(operator, "-eq -ne") && is_plain(left) && is_plain(right) =>
            {
                let (left, right) = (self.value(left), self.value(right));
                let is_text = |side: &[String]| matches!(side, [text] if is_known(text) && text.starts_with(char::is_alphabetic) && !is(text, "true false"));
                (is_text(&left) && is_text(&right))
                    .then(|| left[0].eq_ignore_ascii_case(&right[0]) == is(operator, "-eq"))
            }
            _ => None,
        }
    }

    fn switch(&mut self, subject: Tokens, cases: Tokens) {
        let subjects = self.output_of(subject);
        let subjects = if subjects.is_empty() { "\n" } else { &subjects };
        self.block(Ending::LeavesLoop, |session| {
            for subject in subjects.lines() {
                session.set("_", subject.into());
                let bodies = session.matching_cases(subject, cases);
                session.either(bodies, |session, bodies| {
                    for body in bodies {
                        session.turn(body);
                    }
                    Ending::GoesOn
                });
            }
        });
    }

    /// The bodies that run, on each way that a switch may go. Every case that matches runs.
    fn matching_cases<'a>(&mut self, subject: &str, cases: Tokens<'a>) -> Vec<Vec<Tokens<'a>>> {
        let tokens: Vec<&Token> = cases.iter().filter(|token| **token != Token::End).collect();
        let is_plain = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
        };

        let (mut certain, mut possible, mut default) = (Vec::new(), Vec::new(), Vec::new());
        for pair in tokens.windows(2) {
            match (pair[0], pair[1]) {
                (Token::Word(label), Token::Block(body))
                    if label.eq_ignore_ascii_case("default") =>
                {
                    default.push(&body[..])
                }
                (
                    Token::Word(label) | Token::Literal(label) | Token::Expandable(label),
                    Token::Block(body),
                ) if is_plain(label) && is_plain(subject) => {
                    // With `-Regex`, a part of the subject will do.
                    if label.eq_ignore_ascii_case(subject) {
                        certain.push(&body[..]);
                    } else if subject.to_lowercase().contains(&label.to_lowercase()) {
                        possible.push(&body[..]);
                    }
                }
                (_, Token::Block(body)) => possible.push(&body[..]),
                _ => {}
            }
        }

        let mut ways: Vec<Vec<Tokens>> = possible
            .into_iter()
            .map(|body| [&certain[..], &[body]].concat())
            .collect();
        ways.push(if certain.is_empty() { default } else { certain });
        ways
    }

    /// `items` holds one to a line.
    pub(super) fn for_each(&mut self, variable: &str, items: &str, body: Tokens) {
        let items: Vec<String> = items
            .lines()
            .flat_map(|item| self.listed_paths(item))
            .collect();
        self.block(Ending::LeavesLoop, |session| {
            for item in items.iter().map(String::as_str) {
                let is_there = is_known(item)
                    || matches!(
                        session.tracer.holes.sole(item),
                        Some(Source::OneOf(_) | Source::Names(_))
                    );
                let turn = |session: &mut Self| {
                    session.set(variable, item.into());
                    session.turn(body);
                };
                if is_there {
                    turn(session)
                } else {
                    session.maybe(turn)
                }
            }
        });
    }

    /// The files that an item stands for, if they are few enough to play one by one. Otherwise the item itself.
    fn listed_paths(&mut self, item: &str) -> Vec<String> {
        const MOST_FILES: usize = 500;
        let is_listing = matches!(self.tracer.holes.sole(item), Some(Source::Names(_)))
            && self.tracer.has_work_to_spare();
        let paths = is_listing
            .then(|| self.tracer.expand_names(item, model::Extent::Entry))
            .flatten();
        paths
            .filter(|paths| (1..=MOST_FILES).contains(&paths.len()))
            .unwrap_or_else(|| vec![item.to_owned()])
    }

    fn turn(&mut self, body: Tokens) {
        self.block(Ending::LeavesTurn, |session| session.run(body));
    }
}

/// One entry of a table, however it spaces its `=`.
fn key_and_value(entry: Tokens) -> Option<(String, Vec<Token>)> {
    let (first, rest) = match entry.split_first()? {
        (Token::Joined(parts), rest) => (parts.first()?, [&parts[1..], rest].concat()),
        (first, rest) => (first, rest.to_vec()),
    };

    match (first, &rest[..]) {
        (Token::Word(word), _) if let Some((key, attached)) = word.split_once('=') => {
            // The `@` of `Key=@(...)` belongs to the brackets.
            let attached = Some(attached).filter(|text| !matches!(*text, "" | "@" | "$"));
            let value = attached
                .map(|text| Token::Word(text.to_owned()))
                .into_iter()
                .chain(rest);
            Some((key.to_owned(), value.collect()))
        }
        (
            Token::Word(key) | Token::Literal(key) | Token::Expandable(key),
            [Token::Word(sign), value @ ..],
        ) if sign == "=" => Some((key.clone(), value.to_vec())),
        _ => None,
    }
}
