//! Where a project's reviews stand.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::{REVIEWERS, Receipt, SECURITY_REVIEWER, Verdict};
use crate::Machine;
use crate::addendum::Addendum;
use crate::git::{self, Fingerprint};

/// Gives a project's receipts, oldest first, by the project's root. Fails with the cause, as a clause.
pub type ReceiptsOf<'a> = &'a dyn Fn(&Path) -> Result<Vec<Receipt>, String>;

/// Where one subagent's review of a project stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Review {
    /// It has run on the files as they are now.
    Fresh,
    /// The files have changed since, or cannot be read.
    Stale,
    /// There is no receipt of it.
    NeverRun,
    /// The security review said anything but "Ship".
    Objects,
}

/// A security review that said anything but "Ship", and that no later one has lifted.
#[derive(Serialize)]
pub struct Objection {
    /// When the review ended.
    pub time: Timestamp,
    /// The review's own words. `None` if it gave no verdict.
    pub quote: Option<String>,
    /// Whether the code has changed since.
    pub is_stale: bool,
}

/// Where a project stands.
#[derive(Serialize)]
pub struct Standing {
    /// Its root.
    pub project: PathBuf,
    /// The ASVS level, if an addendum gives one.
    pub level: Option<u8>,
    /// The file that holds the addendum.
    pub addendum: Option<PathBuf>,
    /// One entry for each of the [`REVIEWERS`].
    pub reviews: BTreeMap<&'static str, Review>,
    /// Its own, or else that of the folder whose reviews cover it.
    pub objection: Option<Objection>,
}

impl Standing {
    /// For reports. Fails, with a clause, if receipts cannot be read. Files that cannot be read make every
    /// review stale.
    pub fn of(machine: &Machine, receipts_of: ReceiptsOf) -> Result<Self, String> {
        let receipts = receipts_of(&machine.main_checkout())?;
        let addendum = machine.addendum();
        let state = if receipts.is_empty() {
            None
        } else {
            git::fingerprint(machine, machine.project()).ok()
        };
        let mut reviews: BTreeMap<&str, Review> = REVIEWERS
            .map(|agent| (agent, Review::of(&receipts, agent, state.as_ref())))
            .into();

        let mut objection = Objection::among(&receipts, || state.as_ref());
        if objection.is_none()
            && let Some(outer) = enclosing(machine, machine.project(), receipts_of)?
        {
            objection = Self::of(&machine.at(&outer), receipts_of)?.objection;
        }
        if objection.is_some() {
            reviews.insert(SECURITY_REVIEWER, Review::Objects);
        }

        Ok(Self {
            project: machine.project().to_path_buf(),
            level: addendum.as_ref().and_then(Addendum::level),
            addendum: addendum.map(|addendum| addendum.file),
            reviews,
            objection,
        })
    }
}

/// The folder around a project whose reviews cover it, as when an agent has made an app below the folder that
/// it was `started_in`. A later security review of the app itself comes first.
pub fn enclosing(
    app: &Machine,
    started_in: &Path,
    receipts_of: ReceiptsOf,
) -> Result<Option<PathBuf>, String> {
    let own = app.main_checkout();
    let is_below = own != started_in && own.starts_with(started_in);
    let outer = if is_below {
        Some(started_in)
    } else {
        own.parent()
    };
    let Some(outer) = outer else {
        return Ok(None);
    };

    let latest = |project: &Path| -> Result<Option<Timestamp>, String> {
        let receipts = receipts_of(project)?.into_iter();
        let reviews = receipts.filter(|receipt| receipt.agent == SECURITY_REVIEWER);
        Ok(reviews.map(|receipt| receipt.time).max())
    };
    let reviewed = latest(outer)?;
    let covers = (is_below || reviewed.is_some()) && latest(&own)? <= reviewed;
    Ok(covers.then(|| outer.to_path_buf()))
}

impl Receipt {
    fn is_of(&self, state: Option<&Fingerprint>) -> bool {
        state.is_some_and(|state| state.matches(&self.fingerprint))
    }
}

impl Review {
    /// Goes by when the subagent ran, whatever it said. `state` is that of the project's files now.
    pub fn of(receipts: &[Receipt], agent: &str, state: Option<&Fingerprint>) -> Self {
        let mut own = receipts
            .iter()
            .filter(|receipt| receipt.agent == agent)
            .peekable();
        if own.peek().is_none() {
            Self::NeverRun
        } else if own.any(|receipt| receipt.is_of(state)) {
            Self::Fresh
        } else {
            Self::Stale
        }
    }

    /// As `handhold status` shows it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Stale => "stale",
            Self::NeverRun => "never run",
            Self::Objects => "objects",
        }
    }
}

impl Objection {
    /// The latest review of this very code decides, or else the latest of all: changing a file lifts
    /// nothing. `state` reads every file, so it is only called if some review objects.
    pub fn among<'a>(
        receipts: &[Receipt],
        state: impl FnOnce() -> Option<&'a Fingerprint>,
    ) -> Option<Self> {
        let reviews = || {
            receipts
                .iter()
                .rev()
                .filter(|receipt| receipt.agent == SECURITY_REVIEWER)
        };
        reviews().find(|receipt| Verdict::of(&receipt.answer) != Verdict::Ship)?;

        let state = state();
        let receipt = reviews()
            .find(|receipt| receipt.is_of(state))
            .or(reviews().next())?;
        let quote = match Verdict::of(&receipt.answer) {
            Verdict::Ship => return None,
            Verdict::Objects(quote) => Some(quote),
            Verdict::Missing => None,
        };

        Some(Self {
            time: receipt.time,
            quote,
            is_stale: !receipt.is_of(state),
        })
    }

    /// Whole sentences, for a person.
    pub fn words(&self) -> String {
        let said = match &self.quote {
            Some(quote) => format!("The security review said: \"{quote}\"."),
            None => "The security review did not say whether it is safe to ship.".to_owned(),
        };
        let since = if self.is_stale {
            " The code has changed since, but has not been reviewed again."
        } else {
            ""
        };
        said + since
    }
}
