//! What to save before a call goes ahead.

use std::path::{Path, PathBuf};

use model::{Effect, GitChange, Location, Step, UnknownTarget, WriteMode};
use platform::paths;
use project::Machine;

use crate::Target;

/// All that the steps may destroy on this machine, less temp files and build output.
pub fn targets(machine: &Machine, steps: &[Step]) -> Vec<Target> {
    let tree = |real: PathBuf| {
        (paths::exists(&real) && !machine.is_disposable(&real)).then_some(Target::Tree(real))
    };
    // Build output is only worth saving for whatever else has been put there.
    let deleted = |path: &Path| {
        let real = paths::resolve_entry(path);
        let is_output = project::regenerable::is_output_folder(paths::name(&real))
            && machine.place(&real) == project::Place::Project;
        if is_output && machine.unsaved(&real).is_empty() {
            None
        } else {
            tree(real)
        }
    };
    let mut targets = Vec::new();
    for step in steps {
        match &step.effect {
            Effect::Delete { path, .. } | Effect::Move { from: path, .. } => {
                targets.extend(deleted(path))
            }
            Effect::DeleteUnknown(UnknownTarget {
                candidates: Some(candidates),
                ..
            }) => targets.extend(candidates.iter().filter_map(|path| deleted(path))),
            Effect::Write {
                path,
                mode: WriteMode::Replace | WriteMode::Rewrite,
                ..
            } if path.is_file() => targets.extend(tree(paths::resolve(path))),
            Effect::Database {
                location: Location::File(path),
                ..
            } => {
                // A journal that appears later must go again, or SQLite would apply it to the restored file.
                let with_suffix = |suffix: &str| {
                    PathBuf::from(format!("{}{suffix}", paths::resolve(path).display()))
                };
                targets.extend(
                    ["", "-wal", "-shm", "-journal"]
                        .map(|suffix| Target::Entry(with_suffix(suffix))),
                );
            }
            Effect::Git {
                repo,
                change: GitChange::Discard(files),
            } => {
                targets.extend(files.iter().cloned().map(Target::Tree));
                targets.push(Target::Staged {
                    repo: repo.clone(),
                    files: files.clone(),
                });
            }
            Effect::Git {
                repo,
                change: GitChange::DropRefs { refs, .. },
            } => {
                targets.extend(refs.iter().map(|name| Target::Ref {
                    repo: repo.clone(),
                    name: name.clone(),
                }));
            }
            Effect::Git {
                repo,
                change: GitChange::DropStash(position),
            } => targets.push(Target::Stash {
                repo: repo.clone(),
                position: *position,
            }),
            _ => {}
        }
    }
    targets
}

/// Whether some of what the call destroys cannot be saved.
pub fn is_beyond_reach(steps: &[Step]) -> bool {
    let is_elsewhere = |step: &Step| {
        matches!(
            step.effect,
            Effect::DeleteUnknown(UnknownTarget {
                candidates: None,
                ..
            }) | Effect::Git {
                change: GitChange::LoseUnknown(_),
                ..
            } | Effect::Database {
                location: Location::Local | Location::Elsewhere,
                ..
            }
        )
    };
    steps.iter().any(is_elsewhere)
}
