//! Copying, moving and linking files.

use std::path::{Path, PathBuf};

use model::{Audience, Effect, Extent, FileSet, WriteMode};
use platform::paths;

use super::disk::{Kind, extend};
use super::{Player, Tracer};
use crate::holes::{self, Source};

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replaced,
    /// It stays, or a backup of it is made.
    Kept,
}

impl Tracer<'_> {
    /// Makes `operand` a link to `target`.
    pub fn link(&mut self, target: PathBuf, operand: &str, existing: Existing) {
        let Some(path) = self.locate(operand) else {
            return;
        };
        if self.is_kept(operand, existing) {
            return;
        }

        let mode = if existing == Existing::Replaced && !path.is_symlink() {
            WriteMode::Replace
        } else {
            WriteMode::Modify
        };
        self.store(&path, mode, "");
        self.disk.put(&path, Kind::Link(self.origin(&target)));
    }

    /// Copies a file or folder to exactly `to`. A folder that is there already is merged with it.
    pub fn copy(&mut self, from: &str, to: &str, existing: Existing) {
        let (Some(source), Some(target)) = (self.locate(from), self.locate(to)) else {
            return;
        };
        let is_folder = self.is_folder(from) == Some(true);
        if is_folder && self.is_folder(to) == Some(true) {
            for name in self.list(from) {
                self.deeper(|tracer| {
                    tracer.copy(&format!("{from}/{name}"), &format!("{to}/{name}"), existing)
                });
            }
            return;
        }
        if source == target || self.is_kept(to, existing) {
            return;
        }

        let original = self.origin(&source);
        let content = if is_folder {
            self.read_tree(from, &FileSet::everything())
        } else {
            self.read(from)
        };
        if is_folder {
            self.disclose(&content, &Audience::Folder(holes::path(&target)));
        }
        let written = if is_folder { "" } else { &content };

        // `sed ... f > tmp && mv tmp f` edits the file, and a copy that is put back restores it.
        if self.comes_from(&content, &target) {
            self.disk.put(&source, Kind::Gone);
            self.write(to, WriteMode::Modify, written);
            return self.disk.put(&target, Kind::changed_file(&content));
        }

        let was_written = self.has_written(&source);
        self.write(to, WriteMode::Replace, written);
        if !was_written && !to.starts_with("/dev/") && holes::is_known_path(&source) {
            self.disk.put(
                &target,
                Kind::Copy {
                    of: original,
                    sole: false,
                },
            );
            self.copy_changes(&source, &target);
        }
    }

    /// Moves a file or folder to exactly `to`.
    pub fn rename(&mut self, from: &str, to: &str, existing: Existing) {
        let (Some(source), Some(target)) = (self.locate(from), self.locate(to)) else {
            return;
        };
        if target.starts_with("/dev/null") {
            return self.delete(from, Extent::Tree);
        }
        let is_same =
            source == target || (!target.is_symlink() && paths::same_file(&source, &target));
        if is_same || self.is_kept(to, existing) {
            return;
        }

        self.emit(Effect::Move {
            from: holes::path(&source),
            to: Some(holes::path(target)),
        });
        self.copy(from, to, Existing::Replaced);

        let was_there = self.is_folder(from).is_some();
        for (_, entry) in self.disk.take_below(&source) {
            if let Kind::Copy { of, sole: true } = entry.kind {
                self.disk.rely_on_copy(&of);
            }
        }
        if was_there {
            self.give_up_content(&source);
        }
        self.disk.put(&source, Kind::Gone);
    }

    /// Whether something is there that will be left as it is.
    fn is_kept(&self, operand: &str, existing: Existing) -> bool {
        existing == Existing::Kept && self.is_folder(operand).is_some()
    }

    fn comes_from(&self, content: &str, file: &Path) -> bool {
        let file = holes::path(file);
        self.holes
            .sources(content)
            .any(|source| matches!(source, Source::Content(files) if files.root == file))
    }

    /// Repeats below `target` what this call has done below `source`.
    fn copy_changes(&mut self, source: &Path, target: &Path) {
        let mut changes = Vec::new();
        for (path, entry) in self.disk.below(source) {
            let kind = match entry.kind.clone() {
                Kind::Copy { of, .. } => Kind::Copy { of, sole: false },
                other => other,
            };
            changes.push((
                extend(target, path.strip_prefix(source).unwrap_or(path)),
                kind,
            ));
        }

        for (path, kind) in changes {
            self.disk.put(&path, kind);
        }
    }
}
