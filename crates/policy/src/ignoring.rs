//! What a call has done to the `.gitignore` files by the time that it stages something.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use model::{Effect, Step, WriteMode};
use platform::{paths, text};
use project::Change;
use project::git::ignore::{IGNORE_FILE, Lists};

/// The new content of each `.gitignore` that the call changes.
#[derive(Default)]
pub struct Ignoring(BTreeMap<PathBuf, String>);

impl Ignoring {
    /// Takes in the next step of the call.
    pub fn follow(&mut self, step: &Step) {
        let effect = &step.effect;
        let (Effect::Write { path, .. }
        | Effect::Delete { path, .. }
        | Effect::Move { from: path, .. }) = effect
        else {
            return;
        };
        if paths::name(path) != IGNORE_FILE {
            return;
        }
        let Some(Change { real: list, .. }) = Change::of(step) else {
            return;
        };

        let new = match effect {
            Effect::Write {
                mode: WriteMode::Modify,
                content,
                ..
            } => self.read(&list).unwrap_or_default() + content,
            Effect::Write { content, .. } => content.to_string(),
            _ => String::new(),
        };
        self.0.insert(list, new);
    }

    pub fn changed_folders(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().filter_map(|list| list.parent())
    }

    /// Compares the lists of the working tree at `root` as they are with what they will be by now.
    pub fn difference_in<'a>(&'a self, root: &'a Path) -> Difference<'a> {
        Difference {
            is_empty: self.0.is_empty(),
            before: Lists::new(root, text::read),
            after: Lists::new(root, |list| self.read(list)),
        }
    }

    /// Git passes over a list that it cannot read, and so does this.
    fn read(&self, list: &Path) -> Option<String> {
        self.0.get(list).cloned().or_else(|| text::read(list))
    }
}

/// The difference that a call has made to what one working tree ignores.
pub struct Difference<'a> {
    /// The call has changed no list, so none has to be read.
    is_empty: bool,
    before: Lists<'a>,
    after: Lists<'a>,
}

impl Difference<'_> {
    /// Whether the file is ignored by now, or `None` if the call has made no difference to that.
    pub fn is_now_ignored(&mut self, file: &Path) -> Option<bool> {
        if self.is_empty {
            return None;
        }

        let after = self.after.excludes(file);
        (after != self.before.excludes(file)).then_some(after == Some(true))
    }
}
