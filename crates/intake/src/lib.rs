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

/// Why an answer was not taken.
#[derive(Debug, thiserror::Error)]
pub enum BadAnswer {
    /// Holds the id that was given, and those that exist.
    #[error("there is no question called \"{0}\". The questions are: {1}")]
    UnknownQuestion(String, String),
    /// Holds the question's id, and the keys that it takes.
    #[error("the answer to \"{0}\" must be one of: {1}")]
    UnknownChoice(&'static str, String),
}

/// An intake in progress. It writes nothing itself.
pub struct Intake {
    /// What the repository told when it began.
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
            let question = QUESTIONS
                .iter()
                .find(|question| question.label.eq_ignore_ascii_case(label));
            if let Some(question) = question {
                answers.insert(question.id, answer.clone());
            }
        }

        Self {
            detected,
            answers,
            chosen_level: None,
            recorded_level: earlier.and_then(Addendum::level),
        }
    }

    /// For a question with choices, the answer is a choice's key or number. Blank text changes nothing.
    pub fn answer(&mut self, id: &str, answer: &str) -> Result<(), BadAnswer> {
        let Some(question) = QUESTIONS.iter().find(|question| question.id == id) else {
            let ids: Vec<&str> = QUESTIONS.iter().map(|question| question.id).collect();
            return Err(BadAnswer::UnknownQuestion(id.to_owned(), ids.join(", ")));
        };

        // An answer stays one line of text, so that it cannot add headings or bullets of its own.
        let answer =
            wording::printable(&answer.split_whitespace().collect::<Vec<&str>>().join(" "));
        if question.choices.is_empty() {
            if !answer.is_empty() {
                self.answers.insert(question.id, answer);
            }
            return Ok(());
        }

        let Some(choice) = question.choice(&answer) else {
            return Err(BadAnswer::UnknownChoice(
                question.id,
                question.keys().join(", "),
            ));
        };
        let before = self.answers.insert(question.id, choice.words.to_owned());
        if before.as_deref() != Some(choice.words) {
            self.recorded_level = None;
        }
        Ok(())
    }

    /// The questions that apply, given the answers so far.
    pub fn questions(&self) -> impl Iterator<Item = &'static Question> {
        QUESTIONS.iter().filter(|question| (question.applies)(self))
    }

    /// Those that apply and have no answer yet.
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

    /// The commands that an agent must never run here, as the owner typed them.
    pub fn destructive_commands(&self) -> Vec<&str> {
        let list = match self.answers.get("destructive") {
            Some(list) if is_affirmative(list) => list,
            _ => return Vec::new(),
        };

        list.split([',', ';'])
            .map(|command| command.trim_matches([' ', '`']))
            .filter(|command| command.chars().any(char::is_alphanumeric))
            .collect()
    }
}
