//! The vocabulary for tags: those that a call makes, and those that it pushes.

use std::path::PathBuf;

use crate::Text;

/// A tag that is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// The folder whose repository is meant, if that is known.
    pub folder: Option<PathBuf>,
    /// `None` where a tool picks the name.
    pub name: Option<String>,
    /// The revision that is tagged. `None` is the checked-out commit, or a forge's default branch.
    pub target: Option<Text>,
    /// Decides which pushes take it along.
    pub kind: TagKind,
    /// Decides whether git's hooks will see it.
    pub route: Route,
}

/// What sort of tag object is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TagKind {
    /// Or not known to be annotated. `--follow-tags` leaves these behind.
    Lightweight,
    /// With a message, as by `git tag -a`.
    Annotated,
    /// An annotated one from a release tool, which may bump the version and commit first.
    ByTool,
}

/// How a tag comes about, or leaves.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    /// Through git, which runs whatever hooks the repository has now.
    Hooked,
    /// On this machine, by a way that skips those hooks.
    Unhooked,
    /// On the server, where no hook of ours runs.
    Forge(Forge),
}

/// A request to a forge, which tags its own copy of the repository.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forge {
    /// The repository that the call names, as `owner/name` or a bare name.
    pub repo: Option<String>,
    /// The release is only made if the server has the tag already.
    pub needs_existing_tag: bool,
    /// The positions of the call's earlier tags and pushes without whose success it does not get this far.
    pub relies_on: Vec<usize>,
}

/// A push that takes along the existing tags that the server lacks, if there are any.
#[derive(Clone, Debug, PartialEq)]
pub struct TagPush {
    /// The folder whose repository is meant, if that is known.
    pub folder: Option<PathBuf>,
    /// A remote's name, or an address.
    pub remote: String,
    /// Which tags go.
    pub choice: TagChoice,
    /// Tags that the call has deleted or made anew by then.
    pub except: Vec<String>,
    /// Decides whether git's hooks will see it.
    pub route: Route,
}

/// How a push picks its tags.
#[derive(Clone, Debug, PartialEq)]
pub enum TagChoice {
    /// By a name, in which `*` stands for anything.
    Matching(String),
    /// Annotated tags that these revisions or the server's branches lead to. `None` if that may be any.
    Following(Option<Vec<String>>),
}

impl Forge {
    /// A forge that makes the tag if it lacks it. With no `repo`, it is that of the working folder.
    pub fn of(repo: Option<String>) -> Self {
        Self {
            repo,
            ..Self::default()
        }
    }
}

impl Route {
    /// Whether the tag is made on this machine, and not by a forge.
    pub fn is_local(&self) -> bool {
        !matches!(self, Self::Forge(_))
    }
}
