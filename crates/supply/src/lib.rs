//! Supply-chain checks: whether a package exists, how old it is, and what is known against it.

mod check;
mod http;
pub mod lockfiles;
pub mod manifests;
mod names;
pub mod osv;
mod registry;

pub use check::check;

/// Vulnerabilities that score above this do not ship without a recorded acceptance.
pub const HIGHEST_TOLERATED_SCORE: f32 = 7.0;
