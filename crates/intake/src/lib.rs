//! The project intake: what the repository tells, what is left to ask, and the level that follows.

mod addendum;
mod detect;
mod level;
mod questions;

use std::collections::BTreeMap;

use model::wording;
use project::Machine;
use project::addendum::{Addendum, is_answer};

pub use detect::{Detected, detect};
pub use level::Scope;
pub use questions::{Choice, QUESTIONS, Question};

#[derive(Debug, thiserror::Error)]
pub enum BadAnswer {
    #[error("there is no question called \"{0}\". The questions are: {1}")]
    UnknownQuestion(String, String),
    #[error("the answer to \"{0}\" must be one of: {1}")]
    UnknownChoice(&'static str, String),
}

pub struct Intake {
    pub detected: Detected,
    /// By question id, in the words that the addendum holds.
    pub answers: BTreeMap<&'static str, String>,
    /// In place of the derived level.
    pub chosen_level: Option<u8>,
    /// The level in the addendum, which stands until an answer that bears on it changes.
    recorded_level: Option<u8>,
}

/// Whether a free-text answer says anything but "none".
pub fn is_affirmative(answer: &str) -> bool {
    let first_word = answer
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    !["no", "none", "nothing", "n"].contains(&first_word.to_lowercase().as_str())
}

impl Intake {
    /// Starts from what the repository tells and what an earlier intake recorded.
    pub fn begin(machine: &Machine, earlier: Option<&Addendum>) -> Self {
        let detected = detect(machine);
        let mut answers = BTreeMap::new();
        if !detected.model_sdks.is_empty() {
            answers.insert(
                "models",
                format!("through {}", detected.model_sdks.join(", ")),
            );
        }
        for (label, answer) in earlier
            .iter()
            .flat_map(|addendum| &addendum.entries)
            .filter(|(_, answer)| is_answer(answer))
        {
            answers.extend(
                QUESTIONS
                    .iter()
                    .find(|question| question.label.eq_ignore_ascii_case(label))
                    .map(|question| (question.id, answer.clone())),
            );
        }
        Self {
            detected,
            answers,
            chosen_level: None,
            recorded_level: earlier.and_then(Addendum::level),
        }
    }

    /// For a question with choices, the answer is a choice's key or number.
    pub fn answer(&mut self, id: &str, answer: &str) -> Result<(), BadAnswer> {
        let ids = || {
            QUESTIONS
                .iter()
                .map(|question| question.id)
                .collect::<Vec<&str>>()
                .join(", ")
        };
        let question = QUESTIONS
            .iter()
            .find(|question| question.id == id)
            .ok_or_else(|| BadAnswer::UnknownQuestion(id.to_owned(), ids()))?;
        // An answer stays one line of text, so that it cannot add headings or bullets of its own.
        let answer =
            wording::printable(&answer.split_whitespace().collect::<Vec<&str>>().join(" "));
        let mut choices = question.choices.iter().zip(1..);
        let words = match choices.find(|(choice, number): &(&Choice, usize)| {
            choice.key.eq_ignore_ascii_case(&answer) || number.to_string() == answer
        }) {
            Some((choice, _)) => choice.words.to_owned(),
            None if question.choices.is_empty() => answer,
            None => {
                return Err(BadAnswer::UnknownChoice(
                    question.id,
                    question
                        .choices
                        .iter()
                        .map(|choice| choice.key)
                        .collect::<Vec<&str>>()
                        .join(", "),
                ));
            }
        };
        if !words.is_empty()
            && self.answers.insert(question.id, words.clone()) != Some(words)
            && !question.choices.is_empty()
        {
            self.recorded_level = None;
        }
        Ok(())
    }

    /// The questions that apply, given the answers so far.
    pub fn questions(&self) -> impl Iterator<Item = &'static Question> {
        QUESTIONS.iter().filter(|question| (question.applies)(self))
    }

    pub fn open_questions(&self) -> Vec<&'static Question> {
        self.questions()
            .filter(|question| !self.answers.contains_key(question.id))
            .collect()
    }

    fn has(&self, id: &str) -> bool {
        self.answers
            .get(id)
            .is_some_and(|answer| is_affirmative(answer))
    }

    /// Claude Code permission rules for the commands that were named as destructive.
    pub fn deny_rules(&self) -> Vec<String> {
        let named = self
            .answers
            .get("destructive")
            .filter(|_| self.has("destructive"));
        let commands = named
            .into_iter()
            .flat_map(|list| list.split([',', ';']))
            .map(|command| command.trim_matches([' ', '`']));
        let rule = |command: &str| match command.starts_with(char::is_uppercase)
            && command.ends_with(')')
            || command.starts_with("mcp__")
        {
            true => command.to_owned(),
            false => format!("Bash({}*)", command.trim_end_matches(['*', ' '])),
        };
        commands
            .filter(|command| command.chars().any(char::is_alphanumeric))
            .map(rule)
            .collect()
    }
}
