//! The vocabulary that rules are written in.
//!
//! Paths are absolute but not resolved, since a symlink's own name can matter as much as its target.
//! A `String` that describes an effect is a verb phrase: "deletes the bucket photos".

use std::path::PathBuf;

use crate::{Edit, FileSet, Tag, TagPush};

#[derive(Clone, Debug)]
pub struct Step {
    pub effect: Effect,
    /// The scripts that lead here, such as "npm run clean -> scripts/clean.sh, line 4". Empty at the top.
    pub via: String,
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// A program starts.
    Run(Command),
    /// Only names are read.
    List(PathBuf),
    Read(FileSet),
    Disclose {
        data: Data,
        to: Audience,
    },
    /// `content` is the text that is known to be written, if any.
    Write {
        path: PathBuf,
        mode: WriteMode,
        content: String,
    },
    /// The path goes with everything below it, apart from what was `rescued` earlier in the call.
    Delete {
        path: PathBuf,
        rescued: Vec<PathBuf>,
    },
    /// What goes is only known at run time. `candidates` is `None` if it could be anything.
    DeleteUnknown {
        target: String,
        candidates: Option<Vec<PathBuf>>,
    },
    /// The path is vacated and its content lives on, at `to` or in git.
    Move {
        from: PathBuf,
        to: Option<PathBuf>,
    },
    SetPermissions {
        path: PathBuf,
        recursive: bool,
        for_everyone: bool,
    },
    Git {
        repo: PathBuf,
        change: GitChange,
    },
    /// A repository is cloned into this folder.
    Clone(PathBuf),
    ForcePush {
        with_lease: bool,
    },
    Tag(Tag),
    PushTags(TagPush),
    Database {
        change: String,
        drops: bool,
        location: Location,
    },
    /// Something goes that is not a local file: a volume, a cloud resource, files on a server.
    Destroy(String),
    /// A whole disk or machine is erased.
    Wipe(String),
    /// The machine itself is disturbed: its processes, services, accounts or scheduled jobs.
    System(String),
    Fetch {
        host: String,
    },
    /// Code that nobody has seen runs. Holds how it got here: "downloaded" or "decoded".
    RunUnseen(&'static str),
    RotateCredential(String),
    Publish(String),
    /// A deployment to production.
    Deploy(String),
    /// A push from a repository that does not exist yet, or is only known at run time.
    PushElsewhere(Vec<PushedBranch>),
    AddPackage(Package),
    /// The guard or an agent is reconfigured through a command.
    Reconfigure(String),
    /// The agent would answer a question that is meant for the person.
    SelfApprove,
    Unparsed(String),
    /// Something runs whose effects are not known. It may do anything.
    NotFollowed(Unfollowed),
    /// A look-up failed that the other effects depend on, so they may be incomplete. Holds the cause.
    CouldNotLook(String),
}

/// A program and its arguments, with wrappers and quoting gone.
#[derive(Clone, Debug)]
pub struct Command {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Command {
    /// The arguments after these words, if the command starts with them.
    pub fn after(&self, start: &[&str]) -> Option<&[String]> {
        let (program, words) = start.split_first()?;
        let (own, rest) = self.arguments.split_at_checked(words.len())?;
        (self.program == *program && own == words).then_some(rest)
    }

    /// The words with spaces between them, as permission rules and people see a command.
    pub fn line(&self) -> String {
        self.arguments
            .iter()
            .fold(self.program.clone(), |line, word| line + " " + word)
    }
}

/// What is not followed, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unfollowed {
    /// A program that is not known, or of which only the dangerous uses are.
    Program(String),
    /// A module that Python or JavaScript loads.
    Import(String),
    /// A function or tool that is not known, or of which only the dangerous uses are.
    Call(String),
    /// Code in a language that is not read, or that does not parse.
    Code(String),
    /// Following stopped at this limit.
    Limit(&'static str),
}

impl Effect {
    /// Whether this is known to leave files, git and everything else as they are.
    pub fn only_reads(&self) -> bool {
        match self {
            Self::Run(_) | Self::List(_) | Self::Read(_) => true,
            Self::Disclose { to, .. } => *to == Audience::Model,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum WriteMode {
    /// The old content is gone, unseen.
    Replace,
    /// A file tool writes the whole file anew, usually after the model has read it.
    Rewrite,
    /// A file tool replaces passages.
    Edit(Vec<Edit>),
    /// The file is created, appended to or changed in place.
    Modify,
}

#[derive(Clone, Debug)]
pub enum Data {
    Files(FileSet),
    /// Named in words: "the variable GITHUB_TOKEN".
    Credential(String),
    /// All environment variables, none of which is known to be secret.
    Environment,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Audience {
    Model,
    Host(String),
    File(PathBuf),
    /// A copy of a folder, in which the files keep their names.
    Folder(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub enum GitChange {
    /// Uncommitted changes to these files are overwritten.
    Discard(Vec<PathBuf>),
    /// These refs are deleted or moved, while the revisions in `kept` stay reachable.
    DropRefs {
        refs: Vec<String>,
        kept: Vec<String>,
    },
    /// One stash by position, or all of them.
    DropStash(Option<usize>),
    /// Work goes in a way that cannot be listed beforehand.
    LoseUnknown(String),
    /// `HEAD` or the working tree changes, and nothing is lost.
    Advance,
    /// Changed files at or below these paths are staged.
    Stage {
        paths: Vec<PathBuf>,
        untracked: bool,
        ignored: bool,
    },
    /// What the index holds at these paths will not be committed.
    Unstage(Vec<PathBuf>),
    Commit,
    /// `remote` is a name or an address.
    Push {
        remote: String,
        branches: Vec<PushedBranch>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct PushedBranch {
    /// The local revision.
    pub source: String,
    /// The branch that it may go to.
    pub destination: String,
    /// Whether this certainly takes the commit that is checked out by then to that branch.
    pub takes_head: bool,
}

impl PushedBranch {
    /// Whether the destination can be this branch, given its wildcards and the parts only known at run time.
    pub fn may_go_to(&self, branch: &str) -> bool {
        platform::paths::text_matches(&self.destination.replace(crate::GAP, "*"), branch)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    File(PathBuf),
    /// A server on this machine, or whichever one a development tool is set up for.
    Local,
    /// Another machine, or one that cannot be told.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Npm,
    Python,
    Cargo,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// An exact version, if one is asked for.
    pub version: Option<String>,
    /// Or else the range of versions, as the ecosystem writes it.
    pub range: Option<String>,
    /// Where the package manager runs, which decides its configuration.
    pub folder: PathBuf,
    /// A registry that the command line names.
    pub registry: Option<String>,
}
