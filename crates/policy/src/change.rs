//! A step that writes, deletes or moves a file, or sets its permissions.

use std::path::{Path, PathBuf};

use effects::{Effect, GAP, Step, WriteMode};
use facts::text;
use platform::paths;

pub struct Change<'a> {
    pub step: &'a Step,
    /// What really changes, after symlinks.
    pub real: &'a Path,
}

impl Change<'_> {
    pub fn resolve(effect: &Effect) -> Option<PathBuf> {
        match effect {
            Effect::Write { path, .. } | Effect::SetPermissions { path, .. } => {
                Some(paths::resolve(path))
            }
            Effect::Delete { path, .. } | Effect::Move { from: path, .. } => {
                Some(paths::resolve_entry(path))
            }
            _ => None,
        }
    }

    /// The path as the call spells it.
    pub fn path(&self) -> &Path {
        match &self.step.effect {
            Effect::Write { path, .. }
            | Effect::SetPermissions { path, .. }
            | Effect::Delete { path, .. }
            | Effect::Move { from: path, .. } => path,
            _ => self.real,
        }
    }

    pub fn is_whole_tree(&self) -> bool {
        matches!(
            self.step.effect,
            Effect::Delete { .. }
                | Effect::Move { .. }
                | Effect::SetPermissions {
                    recursive: true,
                    ..
                }
        )
    }

    pub fn verb(&self) -> &'static str {
        match self.step.effect {
            Effect::Delete { .. } => "deletes",
            Effect::Move { to: None, .. } => "removes",
            Effect::Move { .. } => "moves away",
            _ => "changes",
        }
    }

    /// The file's content afterwards, if it is known.
    pub fn new_text(&self) -> Option<String> {
        let Effect::Write { mode, content, .. } = &self.step.effect else {
            return None;
        };
        let old = || text::read(self.real).unwrap_or_default();
        match mode {
            WriteMode::Rewrite => Some(content.clone()),
            WriteMode::Edit(edits) => edits.iter().try_fold(old(), |text, edit| {
                let old = edit.old.replace("\r\n", "\n");
                text.contains(&old).then(|| {
                    if old.is_empty() {
                        text + &edit.new
                    } else {
                        text.replace(&old, &edit.new)
                    }
                })
            }),
            _ if content.is_empty() || content.contains(GAP) => None,
            WriteMode::Replace => Some(content.clone()),
            WriteMode::Modify => Some(old() + content),
        }
    }
}
