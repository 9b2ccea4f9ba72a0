//! Tokens to statements.

use super::tokens::Token;
use crate::state::Ending;

pub type Tokens<'a> = &'a [Token];

pub enum Statement<'a> {
    /// Each condition with its body, and the body of `else`.
    If(Vec<(Tokens<'a>, Tokens<'a>)>, Tokens<'a>),
    Switch {
        subject: Tokens<'a>,
        cases: Tokens<'a>,
    },
    /// `for` and `while`, with their header.
    Loop {
        header: Tokens<'a>,
        body: Tokens<'a>,
    },
    Do {
        body: Tokens<'a>,
        condition: Tokens<'a>,
    },
    Foreach {
        variable: &'a str,
        items: Tokens<'a>,
        body: Tokens<'a>,
    },
    Try {
        body: Tokens<'a>,
        handlers: Vec<Tokens<'a>>,
        cleanup: Tokens<'a>,
    },
    Function {
        name: &'a str,
        parameters: Tokens<'a>,
        body: Tokens<'a>,
    },
    /// `param(...)`
    Parameters(Tokens<'a>),
    /// `begin`, `process` or `end` in a function.
    Section(Tokens<'a>),
    /// `break` and its like, with the value that it gives.
    Leave(Ending, Tokens<'a>),
    Assign {
        variable: &'a str,
        adds: bool,
        value: Box<Statement<'a>>,
    },
    /// Pipelines, with `&&` or `||` between them.
    Chain(Tokens<'a>),
}

pub fn statements(mut rest: Tokens<'_>) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    loop {
        rest = after_line_ends(rest);
        if rest.is_empty() {
            return statements;
        }
        statements.push(statement(&mut rest));
    }
}

fn statement<'a>(rest: &mut Tokens<'a>) -> Statement<'a> {
    let Some((variable, adds, value)) = assignment(rest) else {
        return unassigned(rest);
    };
    *rest = after_line_ends(value);
    Statement::Assign {
        variable,
        adds,
        value: Box::new(unassigned(rest)),
    }
}

/// The variable's name, whether the sign is `+=`, and the tokens after it. A type may come first.
fn assignment(tokens: Tokens<'_>) -> Option<(&str, bool, Tokens<'_>)> {
    let [Token::Word(target), Token::Word(sign), value @ ..] = tokens else {
        return None;
    };
    let (target, sign, value) = match (target.strip_suffix('='), target.starts_with('[')) {
        (Some(typed), true) => (typed, "=", &tokens[1..]),
        _ => (target.as_str(), sign.as_str(), value),
    };

    let (_, name) = target
        .split_once('$')
        .filter(|_| target.starts_with(['[', '$']))?;
    let adds = sign == "+=" || name.ends_with('+');
    matches!(sign, "=" | "+=").then(|| (name.trim_end_matches('+'), adds, value))
}

fn unassigned<'a>(rest: &mut Tokens<'a>) -> Statement<'a> {
    let start = *rest;
    if let Some(statement) = with_keyword(rest) {
        return statement;
    }

    *rest = start;
    Statement::Chain(line(rest))
}

/// `None` if no keyword starts the tokens, or what follows does not fit it.
fn with_keyword<'a>(rest: &mut Tokens<'a>) -> Option<Statement<'a>> {
    let Token::Word(first) = rest.split_off_first()? else {
        return None;
    };
    Some(match first.to_lowercase().as_str() {
        "if" => conditional(rest)?,
        "switch" => {
            skip_words(rest);
            Statement::Switch {
                subject: group(rest)?,
                cases: block(rest)?,
            }
        }
        "for" | "while" => Statement::Loop {
            header: group(rest)?,
            body: block(rest)?,
        },
        "do" => {
            let body = block(rest)?;
            (keyword(rest, "while") || keyword(rest, "until")).then_some(())?;
            Statement::Do {
                body,
                condition: group(rest)?,
            }
        }
        "foreach" => match group(rest)? {
            [Token::Word(name), _, items @ ..] => Statement::Foreach {
                variable: name.trim_start_matches('$'),
                items,
                body: block(rest)?,
            },
            _ => return None,
        },
        "try" => try_statement(rest)?,
        "function" | "filter" => match rest.split_off_first()? {
            Token::Word(name) => Statement::Function {
                name,
                parameters: group(rest).unwrap_or(&[]),
                body: block(rest)?,
            },
            _ => return None,
        },
        "param" => Statement::Parameters(group(rest)?),
        "[cmdletbinding" => {
            group(rest)?;
            rest.split_off_first();
            Statement::Section(&[])
        }
        "begin" | "process" | "end" => Statement::Section(block(rest)?),
        "continue" => Statement::Leave(Ending::LeavesTurn, line(rest)),
        "break" => Statement::Leave(Ending::LeavesLoop, line(rest)),
        "return" => Statement::Leave(Ending::LeavesFunction, line(rest)),
        "exit" | "throw" => Statement::Leave(Ending::Exits, line(rest)),
        _ => return None,
    })
}

fn conditional<'a>(rest: &mut Tokens<'a>) -> Option<Statement<'a>> {
    let mut clauses = vec![(group(rest)?, block(rest)?)];
    while keyword(rest, "elseif") {
        clauses.push((group(rest)?, block(rest)?));
    }

    let otherwise = if keyword(rest, "else") {
        block(rest)?
    } else {
        &[]
    };
    Some(Statement::If(clauses, otherwise))
}

fn try_statement<'a>(rest: &mut Tokens<'a>) -> Option<Statement<'a>> {
    let body = block(rest)?;
    let mut handlers = Vec::new();
    while keyword(rest, "catch") {
        skip_words(rest);
        handlers.push(block(rest)?);
    }

    let cleanup = if keyword(rest, "finally") {
        block(rest)?
    } else {
        &[]
    };
    Some(Statement::Try {
        body,
        handlers,
        cleanup,
    })
}

fn after_line_ends(tokens: Tokens<'_>) -> Tokens<'_> {
    &tokens[tokens
        .iter()
        .take_while(|token| **token == Token::End)
        .count()..]
}

/// Takes the tokens up to the end of the line.
fn line<'a>(rest: &mut Tokens<'a>) -> Tokens<'a> {
    let length = rest.iter().position(|token| *token == Token::End);
    let (line, after) = rest.split_at(length.unwrap_or(rest.len()));
    *rest = after;
    line
}

fn skip_words(rest: &mut Tokens) {
    while let [Token::Word(_), after @ ..] = *rest {
        *rest = after;
    }
}

// Each of these takes its token if it is the next, on this line or a later one.

fn keyword(rest: &mut Tokens, name: &str) -> bool {
    match after_line_ends(rest) {
        [Token::Word(word), after @ ..] if word.eq_ignore_ascii_case(name) => *rest = after,
        _ => return false,
    }
    true
}

fn group<'a>(rest: &mut Tokens<'a>) -> Option<Tokens<'a>> {
    let [Token::Group(inner), after @ ..] = after_line_ends(rest) else {
        return None;
    };
    *rest = after;
    Some(inner)
}

fn block<'a>(rest: &mut Tokens<'a>) -> Option<Tokens<'a>> {
    let [Token::Block(inner), after @ ..] = after_line_ends(rest) else {
        return None;
    };
    *rest = after;
    Some(inner)
}
