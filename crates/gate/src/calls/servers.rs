//! What remotes hold, and so which existing tags a push would publish.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use model::{TagChoice, TagPush};
use platform::paths;
use project::Machine;
use project::git::server::{Listing, PATIENCE_SECONDS, Reach};
use project::git::{GitError, LocalTag, Repo};
use store::{Mark, Store};

/// Asks the remotes that one call concerns, each only once.
pub struct Servers<'a> {
    store: Store,
    wait: Option<&'a dyn Fn(u64)>,
    /// By address.
    answers: RefCell<BTreeMap<String, Rc<Server>>>,
}

/// What is known of a remote.
#[derive(Default)]
pub(crate) struct Server {
    pub listing: Listing,
    /// If not, the listing is the last one that it gave, or empty.
    pub has_answered: bool,
}

/// The tags that a push may publish.
pub(crate) struct Waiting {
    /// Newest first.
    pub tags: Vec<LocalTag>,
    /// Whether the server has said that it lacks them. If not, it may have them.
    pub is_certain: bool,
}

impl<'a> Servers<'a> {
    /// `wait` is told how many seconds an answer may take. With `None`, only remotes on this machine are asked.
    pub fn new(machine: &Machine, wait: Option<&'a dyn Fn(u64)>) -> Self {
        Self {
            store: Store::of(machine),
            wait,
            answers: RefCell::default(),
        }
    }

    /// Whether the push carries a tag that is not known to be on the server.
    pub fn would_gain_tags(&self, repo: &Repo, push: &TagPush) -> Result<bool, GitError> {
        Ok(!self.waiting(repo, push, |_| true)?.tags.is_empty())
    }

    /// Asks a remote what it holds, once for each call.
    pub(super) fn server(&self, repo: &Repo, remote: &str) -> Rc<Server> {
        let Some(address) = repo.push_address(remote) else {
            return Rc::default();
        };

        let mut answers = self.answers.borrow_mut();
        let answer = answers
            .entry(address)
            .or_insert_with_key(|address| Rc::new(self.ask(repo, address)));
        Rc::clone(answer)
    }

    fn ask(&self, repo: &Repo, address: &str) -> Server {
        let reach = match self.wait {
            Some(wait) => {
                wait(PATIENCE_SECONDS);
                Reach::Network
            }
            None => Reach::ThisMachine,
        };
        let Some(listing) = repo.ask_server(address, reach) else {
            return Server {
                listing: self.store.get(Mark::Server, address).unwrap_or_default(),
                has_answered: false,
            };
        };

        if reach == Reach::Network {
            // This only spares a question on a day when the server is silent.
            _ = self.store.put(Mark::Server, address, &listing);
        }
        Server {
            listing,
            has_answered: true,
        }
    }

    /// The tags that the push carries and that are not known to be on the server. That is asked only if
    /// some tag `matters`.
    pub(super) fn waiting(
        &self,
        repo: &Repo,
        push: &TagPush,
        matters: impl Fn(&LocalTag) -> bool,
    ) -> Result<Waiting, GitError> {
        let mut tags = carried(repo, push)?;
        tags.retain(matters);
        if tags.is_empty() {
            return Ok(Waiting {
                tags,
                is_certain: true,
            });
        }

        let server = self.server(repo, &push.remote);
        // Following never replaces a tag that the server has, wherever that one points.
        let replaces = matches!(push.choice, TagChoice::Matching(_));
        tags.retain(|tag| {
            server
                .listing
                .tags
                .get(&tag.name)
                .is_none_or(|commit| replaces && *commit != tag.commit)
        });
        Ok(Waiting {
            tags,
            is_certain: server.has_answered,
        })
    }
}

/// The existing tags that the push takes along if the server lacks them.
pub(crate) fn carried(repo: &Repo, push: &TagPush) -> Result<Vec<LocalTag>, GitError> {
    let mut tags = repo.tags()?;
    tags.retain(|tag| !push.except.contains(&tag.name));
    match &push.choice {
        TagChoice::Matching(pattern) => tags.retain(|tag| paths::text_matches(pattern, &tag.name)),
        TagChoice::Following(revisions) => {
            tags.retain(|tag| tag.is_annotated);
            if let Some(revisions) = revisions
                && !tags.is_empty()
            {
                let left_behind = repo.commits_left_behind(&push.remote, revisions)?;
                tags.retain(|tag| !left_behind.contains(&tag.commit));
            }
        }
    }
    Ok(tags)
}
