//! One-time codes, with which a person lets a refused call through.

use std::io;

use serde::{Deserialize, Serialize};

use crate::{Mark, Store};

/// Without the characters that are easily mistaken for each other.
const ALPHABET: &[u8] = b"ABCDEFGHJKMNPQRSTUVWXYZ23456789";

/// What a code stands for.
#[derive(Deserialize, Serialize)]
pub struct Refusal {
    /// Identifies the exact call, in its folder.
    pub call: String,
    /// The call, redacted, for the person to recognise.
    pub summary: String,
    /// Why it was refused, in whole sentences.
    pub reason: String,
    /// A grant sets aside these rules and no others.
    pub rules: Vec<String>,
}

impl Store {
    /// A code is no secret: the agent sees it too. What protects it is that only a person may redeem it.
    pub fn issue_code(&self, refusal: &Refusal) -> io::Result<String> {
        let code: String = (0..6)
            .map(|_| char::from(ALPHABET[fastrand::usize(..ALPHABET.len())]))
            .collect();
        self.put(Mark::Code, &code, refusal)?;
        Ok(code)
    }

    /// Turns a code into a grant for its call. `None` if the code is unknown, used, expired or cannot be
    /// read.
    pub fn redeem(&self, code: &str) -> io::Result<Option<Refusal>> {
        let Some(refusal) = self.take::<Refusal>(Mark::Code, &code.trim().to_uppercase()) else {
            return Ok(None);
        };

        self.put(Mark::Grant, &refusal.call, &refusal.rules)?;
        Ok(Some(refusal))
    }
}
