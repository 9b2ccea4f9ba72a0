//! `test`, `[` and `[[`. The answer is `None` unless it is certain.

use platform::paths;

use super::Shell;
use crate::holes::is_known;

impl Shell<'_, '_> {
    pub(super) fn test(&self, words: &[String]) -> Option<bool> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if words.contains(&"(") {
            return None;
        }
        let alternatives = words.split(|word| matches!(*word, "||" | "-o"));
        let all_of = |words: &[&str]| {
            let terms = words.split(|word| matches!(*word, "&&" | "-a"));
            not(any(terms.map(|term| not(self.term(term)))))
        };
        any(alternatives.map(all_of))
    }

    fn term(&self, words: &[&str]) -> Option<bool> {
        match *words {
            ["!", ref rest @ ..] if rest.len() < 4 => self.term(rest).map(|holds| !holds),
            // A missing file may yet be made by a program earlier in the call, so absence settles nothing.
            ["-e" | "-r", path] => self.tracer.is_folder(path).map(|_| true),
            ["-f", path] => self.tracer.is_folder(path).map(|is_folder| !is_folder),
            ["-d", path] => self.tracer.is_folder(path),
            ["-s", path] => self
                .tracer
                .locate(path)?
                .metadata()
                .ok()
                .filter(|file| file.len() > 0)
                .and(self.tracer.is_folder(path))
                .map(|_| true),
            _ if !words.iter().all(|word| is_known(word)) => None,
            ["-n", text] | [text] => Some(!text.is_empty()),
            ["-z", text] => Some(text.is_empty()),
            // Whether the right side is a pattern depends on its quoting, which is gone by now.
            [left, operator @ ("=" | "==" | "!="), right]
                if !right.contains('(') && (left == right) == paths::text_matches(right, left) =>
            {
                Some((left == right) != (operator == "!="))
            }
            [left, operator, right] => {
                let order = left.parse::<i64>().ok()?.cmp(&right.parse().ok()?);
                let outcomes = [
                    ("-eq", order.is_eq()),
                    ("-ne", order.is_ne()),
                    ("-lt", order.is_lt()),
                    ("-le", order.is_le()),
                    ("-gt", order.is_gt()),
                    ("-ge", order.is_ge()),
                ];
                outcomes
                    .into_iter()
                    .find(|(name, _)| *name == operator)
                    .map(|(_, holds)| holds)
            }
            _ => None,
        }
    }
}

fn not(answer: Option<bool>) -> Option<bool> {
    answer.map(|holds| !holds)
}

fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return Some(true),
            Some(false) => {}
            None => result = None,
        }
    }
    result
}
