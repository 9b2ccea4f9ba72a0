//! What a rule makes of a call.

use model::{Approval, Verdict};
use platform::paths::Unseen;
use project::git::GitError;

#[must_use]
pub(crate) enum Answer {
    /// The rule has looked, and holds nothing against the call.
    Clear,
    Objects(Objection),
    /// The rule could not look at something that it needs. That asks, whatever its usual verdict.
    CannotTell(Objection),
}

/// What a rule holds against a call.
pub(crate) struct Objection {
    /// Whole sentences, for a person who does not program.
    pub reason: String,
    pub via: String,
    /// In place of the rule's usual verdict.
    pub verdict: Option<Verdict>,
    pub remember: Vec<Approval>,
}

/// Why a look-up failed, as a clause: "git could not read the repository".
pub(crate) struct Doubt(pub String);

/// What a look at one step found: a verb phrase such as "deletes the bucket photos", or `None` if it is fine.
pub(crate) type Look = Result<Option<String>, Doubt>;

impl Objection {
    pub fn new(reason: String, via: &str) -> Self {
        Self {
            reason,
            via: via.to_owned(),
            verdict: None,
            remember: Vec::new(),
        }
    }

    pub fn with(self, verdict: Verdict) -> Self {
        Self {
            verdict: Some(verdict),
            ..self
        }
    }
}

impl Answer {
    /// `harm` is what the rule looks for, as a verb phrase: "puts a secret into git".
    pub fn of_look(look: Look, harm: &str, via: &str) -> Self {
        match look {
            Ok(None) => Self::Clear,
            Ok(Some(words)) => Self::objects(&words, via),
            Err(doubt) => Self::cannot_tell(&doubt, harm, via),
        }
    }

    /// `words` is a verb phrase.
    pub fn objects(words: &str, via: &str) -> Self {
        Self::Objects(Objection::new(format!("This {words}."), via))
    }

    pub fn cannot_tell(Doubt(cause): &Doubt, harm: &str, via: &str) -> Self {
        Self::CannotTell(Objection::new(
            format!("handhold cannot tell whether this {harm}, because {cause}."),
            via,
        ))
    }

    /// The first objection, or else the first doubt. Answers after an objection are not worked out.
    pub fn first(answers: impl IntoIterator<Item = Self>) -> Self {
        let mut result = Self::Clear;
        for answer in answers {
            match (&answer, &result) {
                (Self::Objects(_), _) => return answer,
                (Self::CannotTell(_), Self::Clear) => result = answer,
                _ => {}
            }
        }
        result
    }

    /// Like [`Self::first`], for this answer and one more.
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        Self::first([self].into_iter().chain(std::iter::once_with(next)))
    }
}

impl From<GitError> for Doubt {
    fn from(error: GitError) -> Self {
        Self(error.to_string())
    }
}

impl From<project::Unreadable> for Doubt {
    fn from(unreadable: project::Unreadable) -> Self {
        Self(unreadable.to_string())
    }
}

impl From<Unseen> for Doubt {
    fn from(unseen: Unseen) -> Self {
        Self(unseen.to_string())
    }
}
