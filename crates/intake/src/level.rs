//! The decision table: answers to an ASVS level and threat modelling methods.

use serde::Serialize;

use crate::{Choice, Intake, QUESTIONS};

/// How much security work a project calls for.
#[derive(Serialize)]
pub struct Scope {
    /// The ASVS level, from 1 to 3.
    pub level: u8,
    /// The answer that decides it, as a phrase.
    pub why: String,
    /// The threat modelling methods. STRIDE is always the first.
    pub methods: Vec<&'static str>,
}

impl Intake {
    pub(crate) fn chosen(&self, id: &str) -> Option<&'static Choice> {
        let answer = self.answers.get(id)?;
        QUESTIONS
            .iter()
            .find(|question| question.id == id)?
            .choices
            .iter()
            .find(|choice| choice.words.eq_ignore_ascii_case(answer))
    }

    pub(crate) fn holds_personal_data(&self) -> bool {
        self.chosen("data")
            .map_or_else(|| self.has("data"), |choice| choice.level > 1)
    }

    /// The highest level that any answer calls for. Exposure or data that is not known counts as the higher.
    fn derived_level(&self) -> (u8, String) {
        let levels = QUESTIONS
            .iter()
            .filter_map(|question| match self.chosen(question.id) {
                Some(choice) => Some((choice.level, choice.words.to_owned())),
                None => ["exposure", "data"]
                    .contains(&question.id)
                    .then(|| (2, format!("the {} is not settled", question.id))),
            });

        let highest = levels
            .filter(|(level, _)| *level > 1)
            .rev()
            .max_by_key(|(level, _)| *level);
        highest.unwrap_or_else(|| {
            (
                1,
                "local only, no personal data, only the owner's credentials".to_owned(),
            )
        })
    }

    /// The level that the owner chose, or else the recorded one, or else the one that the answers point to.
    pub fn scope(&self) -> Scope {
        let (derived, why) = self.derived_level();
        let level = self.chosen_level.or(self.recorded_level).unwrap_or(derived);
        let why = if level == derived {
            why
        } else {
            format!("chosen by the owner; the answers point to level {derived} ({why})")
        };

        let methods = [
            ("STRIDE", true),
            ("LINDDUN", self.holds_personal_data()),
            ("PHANTOM-B", self.has("models")),
            (
                "PASTA",
                self.chosen("impact")
                    .is_some_and(|choice| choice.key == "yes"),
            ),
        ];
        Scope {
            level,
            why,
            methods: methods
                .into_iter()
                .filter_map(|(name, applies)| applies.then_some(name))
                .collect(),
        }
    }
}
