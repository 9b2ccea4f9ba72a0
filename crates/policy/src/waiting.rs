//! The existing tags that a push would publish.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use effects::{TagChoice, TagPush};
use facts::git::server::{Listing, PATIENCE_SECONDS, Reach};
use facts::git::{GitError, LocalTag, Repo};
use platform::paths;
use store::Mark;

use crate::context::Context;

/// What each server that this call concerns has said, by address.
pub type Servers = RefCell<BTreeMap<String, Rc<Server>>>;

/// What is known of a remote.
#[derive(Default)]
pub struct Server {
    pub listing: Listing,
    /// If not, the listing is the last one that it gave, or empty.
    pub has_answered: bool,
}

pub struct Waiting {
    /// Newest first.
    pub tags: Vec<LocalTag>,
    /// Whether the server has said that it lacks them. If not, it may have them.
    pub is_certain: bool,
}

impl Context<'_> {
    /// Asks a remote what it holds, once for each call.
    pub fn server(&self, repo: &Repo, remote: &str) -> Rc<Server> {
        let Some(address) = repo.push_address(remote) else {
            return Rc::default();
        };
        let ask = || {
            let reach = if self.case.wait.is_some() {
                Reach::Network
            } else {
                Reach::ThisMachine
            };
            if let Some(wait) = self.case.wait {
                wait(PATIENCE_SECONDS);
            }
            let Some(listing) = repo.ask_server(&address, reach) else {
                let listing = self.store().get(Mark::Server, &address).unwrap_or_default();
                return Rc::new(Server {
                    listing,
                    has_answered: false,
                });
            };
            if reach == Reach::Network {
                // This only spares a question on a day when the server is silent.
                _ = self.store().put(Mark::Server, &address, &listing);
            }
            Rc::new(Server {
                listing,
                has_answered: true,
            })
        };
        Rc::clone(
            self.servers
                .borrow_mut()
                .entry(address.clone())
                .or_insert_with(ask),
        )
    }

    /// The tags that the push carries and that are not known to be on the server. That is asked only if
    /// some tag `matters`.
    pub fn waiting(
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
pub fn carried(repo: &Repo, push: &TagPush) -> Result<Vec<LocalTag>, GitError> {
    let mut tags = repo.tags()?;
    tags.retain(|tag| !push.except.contains(&tag.name));
    match &push.choice {
        TagChoice::Matching(pattern) => tags.retain(|tag| paths::text_matches(pattern, &tag.name)),
        TagChoice::Following(revisions) => {
            tags.retain(|tag| tag.is_annotated);
            if let Some(revisions) = revisions.as_ref().filter(|_| !tags.is_empty()) {
                let left_behind = repo.commits_left_behind(&push.remote, revisions)?;
                tags.retain(|tag| !left_behind.contains(&tag.commit));
            }
        }
    }
    Ok(tags)
}
