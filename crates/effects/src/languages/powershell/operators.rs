//! The operators that make one text or list of others.

use regex_lite::RegexBuilder;

use super::Session;
use super::tokens::Token;
use crate::holes::{derived, is_known};
use crate::words::among;

/// Those that bind least come first.
const OPERATORS: [&str; 4] = [
    "?? ? :",
    "-split -isplit -csplit -replace -ireplace -creplace -join",
    "+",
    "-f",
];
/// Characters at which a piece of a path is joined to another.
const JOINTS: [char; 6] = ['/', '\\', '.', '-', '_', ' '];

impl Session<'_, '_> {
    /// The items of the result. `None` if there is no such operator among the tokens.
    pub(super) fn operation(&mut self, tokens: &[Token]) -> Option<Vec<String>> {
        let tokens: Vec<Token> = tokens.iter().flat_map(with_plus_apart).collect();
        let is_operator =
            |token: &Token| OPERATORS.iter().any(|level| sign(token, level).is_some());
        tokens
            .iter()
            .any(is_operator)
            .then(|| self.operated(&tokens, 0))
    }

    /// Works through the operators of one level from left to right.
    fn operated(&mut self, tokens: &[Token], level: usize) -> Vec<String> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand(tokens);
        };
        let signs = tokens.iter().filter_map(|token| sign(token, operators));
        let mut operands = tokens.split(|token| sign(token, operators).is_some());

        let first = operands.next().unwrap_or_default();
        let is_text = matches!(first, [Token::Literal(_) | Token::Expandable(_)]);
        let mut left = self.operated(first, level + 1);
        for (sign, operand) in signs.zip(operands) {
            let right = self.operated(operand, level + 1);
            if !self
                .tracer
                .spend(left.iter().chain(&right).map(|item| 64 + item.len()).sum())
            {
                break;
            }
            left = match (sign.as_str(), &left[..], &right[..]) {
                ("?", ..) => right,
                ("??" | ":", ..) => [left, right].concat(),
                ("+", [start], [end])
                    if is_text || start.ends_with(JOINTS) || end.starts_with(JOINTS) =>
                {
                    vec![format!("{start}{end}")]
                }
                // A list of one item looks like a text.
                ("+", [start], [end]) => vec![format!("{start}{end}"), start.clone(), end.clone()],
                ("+", ..) => [left, right].concat(),
                _ => on_text(&sign, &left, &right)
                    .unwrap_or_else(|| vec![derived(&[left, right].concat().concat())]),
            };
        }
        left
    }
}

/// `None` if the result is not known.
fn on_text(sign: &str, left: &[String], right: &[String]) -> Option<Vec<String>> {
    if sign == "-join" {
        return Some(vec![left.join(right.first()?)]);
    }
    if sign == "-f" {
        let filled = right
            .iter()
            .enumerate()
            .fold(left.concat(), |text, (at, value)| {
                text.replace(&format!("{{{at}}}"), value)
            });
        return (!filled.contains('{')).then(|| vec![filled]);
    }
    if left.is_empty() || !left.iter().chain(right).all(|item| is_known(item)) {
        return None;
    }

    let regex = RegexBuilder::new(right.first()?)
        .case_insensitive(!sign.starts_with("-c"))
        .build()
        .ok()?;
    let replacement = right.get(1).map_or("", String::as_str);
    Some(if sign.ends_with("split") {
        left.iter()
            .flat_map(|item| regex.split(item))
            .map(str::to_owned)
            .collect()
    } else {
        left.iter()
            .map(|item| regex.replace_all(item, replacement).into_owned())
            .collect()
    })
}

/// The token in lower case, if it is one of these operators.
fn sign(token: &Token, operators: &str) -> Option<String> {
    match token {
        Token::Word(word) => Some(word.to_lowercase()).filter(|word| among(word, operators)),
        _ => None,
    }
}

/// `$a+$b` is read as one word.
fn with_plus_apart(token: &Token) -> Vec<Token> {
    match token {
        Token::Word(word) if word.starts_with(['$', '+', '.']) && !word.contains("++") => {
            let pieces = word.split('+').flat_map(|piece| ["+", piece]).skip(1);
            pieces
                .filter(|piece| !piece.is_empty())
                .map(|piece| Token::Word(piece.to_owned()))
                .collect()
        }
        other => vec![other.clone()],
    }
}
