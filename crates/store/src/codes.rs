//! One-time codes, with which a person lets a refused call through.

use std::io;

use serde::{Deserialize, Serialize};

use crate::{Mark, Store};

/// Without the characters that are easily mistaken for each other.
const ALPHABET: &[u8] = b"ABCDEFGHJKMNPQRSTUVWXYZ23456789";

#[derive(Deserialize, Serialize)]
pub struct Refusal {
    /// Identifies the exact call, in its folder.
    pub call: String,
    pub summary: String,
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
        self.put(Mark::Code, &code, refusal).map(|()| code)
    }

    /// `None` if the code is unknown, used or expired.
    pub fn redeem(&self, code: &str) -> io::Result<Option<Refusal>> {
        let Some(refusal) = self.take::<Refusal>(Mark::Code, &code.trim().to_uppercase()) else {
            return Ok(None);
        };
        self.put(Mark::Grant, &refusal.call, &refusal.rules)
            .map(|()| Some(refusal))
    }
}
