//! The questions, and what each answer means for the ASVS level.

use serde::Serialize;

use crate::Intake;

/// One thing that the project's owner is asked.
#[derive(Serialize)]
pub struct Question {
    /// What `--answer` calls it.
    pub id: &'static str,
    /// Its label in the addendum.
    #[serde(skip)]
    pub label: &'static str,
    /// As it is put to the person.
    pub text: &'static str,
    /// Empty where any text will do.
    pub choices: &'static [Choice],
    #[serde(skip)]
    pub(crate) applies: fn(&Intake) -> bool,
}

/// One of a question's fixed answers.
#[derive(Serialize)]
pub struct Choice {
    /// What `--answer` takes.
    pub key: &'static str,
    /// What the person is shown, and what the addendum records.
    pub words: &'static str,
    /// The lowest level that this answer allows.
    pub level: u8,
}

const fn choice(key: &'static str, words: &'static str, level: u8) -> Choice {
    Choice { key, words, level }
}

const fn always(
    id: &'static str,
    label: &'static str,
    text: &'static str,
    choices: &'static [Choice],
) -> Question {
    Question {
        id,
        label,
        text,
        choices,
        applies: |_| true,
    }
}

/// In the order that they are asked. Whether one applies depends only on those before it.
pub static QUESTIONS: [Question; 15] = [
    always(
        "purpose",
        "Purpose / users",
        "What does it do, and who is it for?",
        &[],
    ),
    always(
        "exposure",
        "Exposure",
        "Who can reach it when it runs?",
        &[
            choice("local", "local only", 1),
            choice(
                "private",
                "other people on a private network or by invitation",
                2,
            ),
            choice("public", "anyone on the internet", 2),
            choice("unsure", "unclear, so treated as reachable by others", 2),
        ],
    ),
    always(
        "data",
        "Data categories",
        "What does it store about people?",
        &[
            choice("none", "none that are personal", 1),
            choice(
                "personal",
                "personal data, such as names, email addresses or locations",
                2,
            ),
            choice(
                "special",
                "special-category data, such as health, biometrics, beliefs or sexuality",
                3,
            ),
            choice("unsure", "unclear, so treated as personal data", 2),
        ],
    ),
    Question {
        applies: Intake::holds_personal_data,
        ..always(
            "retention",
            "Retention and deletion",
            "How long is that kept, and how can a person have theirs deleted?",
            &[],
        )
    },
    always(
        "logins",
        "Logins",
        "Do people log in?",
        &[
            choice("none", "no logins", 1),
            choice(
                "provider",
                "through a login service or an established library",
                1,
            ),
            choice("own", "with passwords that it checks itself", 1),
        ],
    ),
    always(
        "credentials",
        "Whose credentials it holds",
        "Whose passwords or keys does it hold?",
        &[
            choice("own", "only the owner's, or none", 1),
            choice("others", "some that belong to an employer or a client", 2),
            choice("store", "it is a store of other people's credentials", 3),
        ],
    ),
    always(
        "critical",
        "What depends on it",
        "What else depends on it?",
        &[
            choice("no", "nothing important", 1),
            choice(
                "infrastructure",
                "it controls servers, networks or devices",
                3,
            ),
            choice("single-point", "important things stop when it fails", 3),
        ],
    ),
    Question {
        applies: |intake| {
            intake
                .chosen("exposure")
                .is_none_or(|choice| choice.level > 1)
        },
        ..always(
            "impact",
            "Business impact",
            "Would an attack or outage cost so much that this should drive the design?",
            &[
                choice("no", "not the main concern", 1),
                choice("yes", "it drives the design", 1),
            ],
        )
    },
    always(
        "environments",
        "Environments",
        "Where does it run? Is there a test copy apart from the real one?",
        &[],
    ),
    always(
        "secrets",
        "Credentials and where secrets come from",
        "Where is the code kept, and where do its keys and passwords come from?",
        &[],
    ),
    always(
        "models",
        "AI/ML models called at runtime",
        "Which AI models does it call when it runs? Say none if it calls none.",
        &[],
    ),
    Question {
        applies: |intake| intake.has("models"),
        ..always(
            "reach",
            "What the model can reach",
            "What can that model see, and what can its answers set off?",
            &[],
        )
    },
    always(
        "destructive",
        "Further destructive actions",
        "Which commands must an agent never run here? Separate them with commas, or say none.",
        &[],
    ),
    Question {
        applies: |intake| intake.has("destructive"),
        ..always(
            "approval",
            "Who approves them",
            "Who decides when one of those has to be run?",
            &[],
        )
    },
    always(
        "logging",
        "Where calls are logged",
        "handhold logs every agent call on this computer. Must they be kept anywhere else?",
        &[],
    ),
];

impl Question {
    /// The keys of its choices, which is empty where any text will do.
    pub fn keys(&self) -> Vec<&'static str> {
        self.choices.iter().map(|choice| choice.key).collect()
    }

    /// The choice that has this key, or this number counted from 1.
    pub(crate) fn choice(&self, answer: &str) -> Option<&'static Choice> {
        let mut numbered = self.choices.iter().zip(1_usize..);
        let (choice, _) = numbered.find(|(choice, number)| {
            choice.key.eq_ignore_ascii_case(answer) || number.to_string() == answer
        })?;
        Some(choice)
    }
}
