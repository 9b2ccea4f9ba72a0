//! What a remote holds, in its own words.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use platform::paths;
use platform::process::{self, Errors};
use serde::{Deserialize, Serialize};

use super::Repo;

/// How long a server may take to list what it has.
pub const PATIENCE_SECONDS: u64 = 10;

/// How far a question may go.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only a remote that is a folder is asked.
    ThisMachine,
    /// Any remote is asked.
    Network,
}

/// Branches and tags by name, each with its commit.
#[derive(Default, Deserialize, Serialize)]
pub struct Listing {
    /// `None` if the server names none, as when it is empty.
    pub default_branch: Option<String>,
    /// Without `refs/heads/`.
    pub branches: BTreeMap<String, String>,
    /// Without `refs/tags/`. An annotated tag gives the commit that it leads to.
    pub tags: BTreeMap<String, String>,
}

impl Repo {
    /// Where a push to this remote goes. `None` for an address that is neither a folder nor in the
    /// repository's settings, since the guard must not contact a host on a call's word alone. `None` also if
    /// git cannot read those settings: either way, nothing is known about the server.
    pub fn push_address(&self, remote: &str) -> Option<String> {
        let configured = self
            .text(&["remote", "get-url", "--push", "--", remote])
            .ok();
        let folder = paths::absolute(&self.root, configured.as_deref().unwrap_or(remote));
        if folder.is_dir() {
            Some(folder.display().to_string())
        } else {
            configured
        }
    }

    /// Asks the server at this address. `None` if it does not answer in time, or wants a password typed.
    pub fn ask_server(&self, address: &str, reach: Reach) -> Option<Listing> {
        // Outside the repository, git runs no program that the repository's settings name.
        let mut git = Self::new(Path::new("/"), &self.user).command();
        // Logging in takes the user's key agent, keychain and proxy.
        let login = self
            .user
            .environment
            .filtered(|name| !name.starts_with("GIT_"));
        git.envs(login.iter());

        let protocols = match reach {
            Reach::Network => "file:https:http:ssh:git",
            Reach::ThisMachine => "file",
        };
        git.envs([
            ("GIT_ALLOW_PROTOCOL", protocols),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_ASKPASS", ""),
            ("GCM_INTERACTIVE", "never"),
            ("GIT_SSH_COMMAND", "ssh -o BatchMode=yes"),
        ]);
        git.args([
            "ls-remote",
            "--symref",
            "--",
            address,
            "HEAD",
            "refs/heads/*",
            "refs/tags/*",
        ]);

        let patience = Duration::from_secs(PATIENCE_SECONDS);
        let finished = process::run(&mut git, patience, Errors::Dropped).ok()?;
        finished
            .succeeded()
            .then(|| Listing::parse(&finished.output))
    }
}

impl Listing {
    fn parse(output: &str) -> Self {
        let mut listing = Self::default();
        for (value, name) in output.lines().filter_map(|line| line.split_once('\t')) {
            if name == "HEAD"
                && let Some(branch) = value.strip_prefix("ref: refs/heads/")
            {
                listing.default_branch = Some(branch.to_owned());
            } else if let Some(branch) = name.strip_prefix("refs/heads/") {
                listing.branches.insert(branch.to_owned(), value.to_owned());
            } else if let Some(tag) = name.strip_prefix("refs/tags/") {
                // An annotated tag is listed twice, and the second line gives its commit.
                listing
                    .tags
                    .insert(tag.trim_end_matches("^{}").to_owned(), value.to_owned());
            }
        }
        listing
    }
}
