//! A step that writes, deletes or moves a file, or sets its permissions.

use std::path::PathBuf;

use model::{Edit, Effect, Extent, FilePath, Step, WriteMode};
use platform::{paths, text};

/// One such step, as it meets the real disk.
pub struct Change<'a> {
    /// The step itself.
    pub step: &'a Step,
    /// The path as the call spells it.
    pub path: &'a FilePath,
    /// What really changes, after symlinks.
    pub real: PathBuf,
}

impl<'a> Change<'a> {
    /// `None` if the step changes no file.
    pub fn of(step: &'a Step) -> Option<Self> {
        let (path, real) = match &step.effect {
            Effect::Write { path, .. } | Effect::SetPermissions { path, .. } => {
                (path, paths::resolve(path))
            }
            Effect::Delete { path, .. } | Effect::Move { from: path, .. } => {
                (path, paths::resolve_entry(path))
            }
            _ => return None,
        };
        Some(Self { step, path, real })
    }

    /// Whether what is below the path changes too.
    pub fn extent(&self) -> Extent {
        match self.step.effect {
            Effect::Delete { .. } | Effect::Move { .. } => Extent::Tree,
            Effect::SetPermissions { extent, .. } => extent,
            _ => Extent::Entry,
        }
    }

    /// Whether its [`Self::extent`] is the whole tree.
    pub fn is_whole_tree(&self) -> bool {
        self.extent() == Extent::Tree
    }

    /// What it does to the file, to stand before the file's name in a sentence.
    pub fn verb(&self) -> &'static str {
        match self.step.effect {
            Effect::Delete { .. } => "deletes",
            Effect::Move { to: None, .. } => "removes",
            Effect::Move { .. } => "moves away",
            _ => "changes",
        }
    }

    /// The file's content afterwards. `None` means "not known", never "empty": the step is no write, its text
    /// has holes, or an edit does not fit. Old content that cannot be read counts as empty, so that what the
    /// step adds is still seen, and nothing seems to be kept.
    pub fn new_text(&self) -> Option<String> {
        let Effect::Write { mode, content, .. } = &self.step.effect else {
            return None;
        };

        let old = || text::read(&self.real).unwrap_or_default();
        match mode {
            WriteMode::Rewrite => Some(content.to_string()),
            WriteMode::Edit(edits) => edits.iter().try_fold(old(), edited),
            _ if content.is_empty() || !content.is_known() => None,
            WriteMode::Replace => Some(content.to_string()),
            WriteMode::Modify => Some(old() + content),
        }
    }
}

/// `None` if the text lacks the passage that the edit replaces.
fn edited(text: String, edit: &Edit) -> Option<String> {
    let passage = edit.old.replace("\r\n", "\n");
    if passage.is_empty() {
        return Some(text + &edit.new);
    }
    text.contains(&passage)
        .then(|| text.replace(&passage, &edit.new))
}
