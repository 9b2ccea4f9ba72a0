//! Effects in words, for `handhold check`.

use facts::Machine;

use crate::{Audience, Data, Effect, FileSet, GitChange, TagChoice, Unfollowed, WriteMode};

impl Effect {
    pub fn describe(&self, machine: &Machine) -> String {
        let set = |files: &FileSet| {
            format!(
                "{}{}",
                if files.is_tree() { "files in " } else { "" },
                machine.display(&files.root)
            )
        };
        match self {
            Self::Run(command) => format!("runs {}", command.line()),
            Self::List(path) => format!("lists {}", machine.display(path)),
            Self::Read(files) => format!("reads {}", set(files)),
            Self::Disclose { data, to } => {
                let what = match data {
                    Data::Files(files) => set(files),
                    Data::Credential(what) => what.clone(),
                    Data::Environment => "the environment".to_owned(),
                };
                match to {
                    Audience::Model => format!("shows the AI {what}"),
                    Audience::Host(host) => format!("sends {what} to {host}"),
                    Audience::File(path) | Audience::Folder(path) => {
                        format!("copies {what} to {}", machine.display(path))
                    }
                }
            }
            Self::Write {
                path,
                mode: WriteMode::Replace | WriteMode::Rewrite,
                ..
            } if path.exists() => {
                format!("overwrites {}", machine.display(path))
            }
            Self::Write { path, .. } => format!("writes {}", machine.display(path)),
            Self::Delete { path, .. } => format!("deletes {}", machine.display(path)),
            Self::DeleteUnknown { target, .. } => {
                format!("deletes {target}, which is only known at run time")
            }
            Self::Move { from, .. } => format!("moves {}", machine.display(from)),
            Self::SetPermissions { path, .. } => {
                format!("changes the permissions of {}", machine.display(path))
            }
            Self::Git { change, .. } => match change {
                GitChange::Discard(files) => {
                    format!("discards uncommitted changes (files: {})", files.len())
                }
                GitChange::DropRefs { refs, .. } => format!("deletes or moves {}", refs.join(", ")),
                GitChange::DropStash(_) => "drops stashed work".to_owned(),
                GitChange::LoseUnknown(words) => words.clone(),
                GitChange::Advance => "changes what is checked out".to_owned(),
                GitChange::Stage { .. } => "stages files".to_owned(),
                GitChange::Unstage(_) => "leaves staged changes out".to_owned(),
                GitChange::Commit => "commits".to_owned(),
                GitChange::Push { remote, .. } => format!("pushes to {remote}"),
            },
            Self::PushElsewhere(_) => {
                "pushes from a repository that is only known once it runs".to_owned()
            }
            Self::Clone(folder) => format!("clones a repository into {}", machine.display(folder)),
            Self::ForcePush { .. } => "rewrites history on the server".to_owned(),
            Self::Tag(tag) => {
                format!(
                    "makes the tag {}",
                    tag.name.as_deref().unwrap_or("that the tool picks")
                )
            }
            Self::PushTags(push) => match &push.choice {
                TagChoice::Matching(pattern) => {
                    format!("pushes any tag named {pattern} to {}", push.remote)
                }
                TagChoice::Following(_) => {
                    format!("pushes annotated tags along to {}", push.remote)
                }
            },
            Self::Fetch { host } => format!("contacts {host}"),
            Self::RunUnseen(how) => format!("runs {how} code"),
            Self::AddPackage(package) => format!("adds the package {}", package.name),
            Self::SelfApprove => "records an approval".to_owned(),
            Self::NotFollowed(what) => match what {
                Unfollowed::Program(name) => format!("is not followed into the program {name}"),
                Unfollowed::Import(name) => format!("is not followed into the module {name}"),
                Unfollowed::Call(name) => format!("is not followed into the call of {name}"),
                Unfollowed::Code(what) => format!("is not followed into {what}"),
                Unfollowed::Limit(limit) => format!("is not followed past {limit}"),
            },
            Self::CouldNotLook(cause) => format!("is not fully known, because {cause}"),
            Self::Unparsed(cause) => format!("does not parse: {cause}"),
            Self::Database { change: words, .. }
            | Self::Destroy(words)
            | Self::Wipe(words)
            | Self::System(words)
            | Self::RotateCredential(words)
            | Self::Publish(words)
            | Self::Deploy(words)
            | Self::Reconfigure(words) => words.clone(),
        }
    }
}
