//! Reading files.

use std::path::Path;

use model::file_set::Select;
use model::{Effect, FileSet, Unfollowed};
use platform::{paths, text};

use super::disk::Kind;
use super::{DISK_COST, Tracer};
use crate::holes::{self, Source, UNKNOWN, shown};

impl Tracer<'_> {
    /// Reads a file, and returns text that stands for its content.
    pub fn read(&mut self, operand: &str) -> String {
        self.read_with(operand, |files| files)
    }

    /// Reads everything that `select` picks below a folder.
    pub fn read_tree(&mut self, operand: &str, select: &Select) -> String {
        self.read_with(operand, |files| {
            FileSet::tree(files.root, Select::clone(select))
        })
    }

    /// `choose` may narrow or widen the files that the operand names.
    pub fn read_with(&mut self, operand: &str, choose: impl Fn(FileSet) -> FileSet) -> String {
        if matches!(operand, "-" | "/dev/stdin") {
            return self.input();
        }

        let mut content = String::new();
        for text in self.candidates(operand) {
            let (real, written) = match (self.holes.listed_files(&text), self.locate(&text)) {
                (Some((_, files)), _) => (vec![choose(files)], String::new()),
                (None, None) => (Vec::new(), self.content_elsewhere(&text)),
                (None, Some(path)) if path.starts_with("/dev/null") => continue,
                (None, Some(path)) => {
                    let files = choose(FileSet::file(holes::path(self.origin(&path))));
                    self.content_at(&path, files)
                }
            };

            content += &written;
            for files in real {
                self.emit(Effect::Read(files.clone()));
                content.insert_str(0, &self.hole(Source::Content(files)));
            }
        }
        self.spend(content.len());
        content
    }

    /// Of a file on another machine, only the name can say that it is secret.
    fn content_elsewhere(&mut self, text: &str) -> String {
        let in_home = self
            .machine
            .home
            .join(shown(text).trim_start_matches(['~', '/']));
        if self.machine.is_named_secret(&in_home)
            || self.machine.is_named_secret(&self.absolute(text))
        {
            self.hole(Source::Credential(shown(text)))
        } else {
            UNKNOWN.to_owned()
        }
    }

    /// The files on the real disk whose content is at a path, and the text that this call has written there.
    fn content_at(&self, path: &Path, files: FileSet) -> (Vec<FileSet>, String) {
        let (mut real, mut written) = (Vec::new(), String::new());
        if files.is_tree() {
            for (_, entry) in self.disk.below(path) {
                match &entry.kind {
                    Kind::Copy { of, .. } => real.push(files.moved_to(holes::path(of))),
                    Kind::File { content, .. } => written += content,
                    _ => {}
                }
            }
        }

        if let Some(covering) = self.disk.covering(path)
            && let Kind::File { content, replaced } = covering.kind
        {
            written += content;
            if (*replaced && covering.is_certain) || !paths::exists(path) {
                return (real, written);
            }
        }
        real.push(files);
        (real, written)
    }

    /// The text of a script or task file, as this call would find it. Reading it is no effect.
    ///
    /// `None` if there is no such file. One that cannot be read in full is noted as not followed.
    pub fn source_of(&mut self, operand: &str) -> Option<String> {
        let path = self.locate(operand)?;
        let covering = self.disk.covering(&path);
        let text = match covering.map(|covering| (covering.kind.clone(), covering.is_certain)) {
            Some((
                Kind::File {
                    content,
                    replaced: true,
                },
                true,
            )) => self.filled_in(&content),
            Some((Kind::File { content, .. }, _)) => {
                let before = self.real_source(&path).unwrap_or_default();
                format!("{before}\n{}", self.filled_in(&content))
            }
            _ => self.real_source(&path)?,
        };

        if let Some(recipes) = &mut self.recipes {
            recipes.files.push(path);
        }
        self.spend(DISK_COST + text.len()).then_some(text)
    }

    fn real_source(&mut self, path: &Path) -> Option<String> {
        let origin = self.origin(path);
        let text = text::try_read(&origin).unwrap_or_else(|_| {
            let name = shown(paths::name(path));
            self.not_followed(Unfollowed::Code(format!(
                "{name}, which cannot be read in full"
            )));
            text::read(&origin)
        });
        Some(holes::blanked(&text?).into_owned())
    }
}
