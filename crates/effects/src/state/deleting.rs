//! Deleting files.

use std::path::{Path, PathBuf};

use model::{Access, Effect, Extent, FilePath, OtherMachine, UnknownTarget};
use platform::paths;
use project::Place;

use super::disk::{Kind, extend};
use super::{DISK_COST, Site, Tracer};
use crate::holes::{self, Source, UNKNOWN, is_known, shown};

impl Tracer<'_> {
    /// The texts that an operand may stand for, with lists of files looked up. `None` if there are too many.
    pub fn expand_names(&mut self, operand: &str, extent: Extent) -> Option<Vec<String>> {
        if is_known(operand) {
            return Some(vec![operand.to_owned()]);
        }
        let mut all = Vec::new();
        for text in self.candidates(operand) {
            let Some((hole, files)) = self.holes.listed_files(&text) else {
                all.push(text);
                continue;
            };

            self.spend(self.steps.len());
            let members = self
                .machine
                .members(&files, extent, Access::of(&self.steps))?;
            // A folder that is not here yet cannot be searched, so its content is unknown.
            if !paths::exists(&files.root) {
                all.push(format!("{}/{UNKNOWN}", files.root.display()));
            }
            self.spend(DISK_COST * members.len());
            all.extend(
                members
                    .iter()
                    .map(|member| text.replace(hole, &holes::blanked(&member.to_string_lossy()))),
            );
        }
        Some(all)
    }

    /// Deletes what an operand names.
    pub fn delete(&mut self, operand: &str, extent: Extent) {
        let Some(targets) = self.expand_names(operand, extent) else {
            return self.emit(Effect::DeleteUnknown(UnknownTarget {
                spelled: "files that cannot all be listed".into(),
                path: holes::path(holes::anywhere()),
                extent: Extent::Tree,
                candidates: None,
            }));
        };

        for text in targets.iter().filter(|text| !text.is_empty()) {
            match self.locate(text) {
                None => self.delete_elsewhere(text),
                Some(path) if !holes::is_known_path(&path) && !paths::exists(&path) => {
                    self.delete_unknown(text, &path, extent)
                }
                Some(_)
                    if extent == Extent::Entry
                        && self.is_folder(text) == Some(true)
                        && !self.absolute(text).is_symlink() => {}
                // `rm -r link/` empties the folder that the link points to.
                Some(path)
                    if (text.ends_with('/') || text.ends_with("/.")) && path.is_symlink() =>
                {
                    self.delete_path(&paths::resolve(&path))
                }
                Some(path) => self.delete_path(&path),
            }
        }
    }

    /// Deletes a path on this machine, with all below it.
    pub fn delete_path(&mut self, path: &Path) {
        let mut rescued = Vec::new();
        for (below, entry) in self.disk.take_below(path) {
            match entry.kind {
                Kind::Copy { of, sole: true } => self.lose_original(of),
                Kind::Gone | Kind::File { replaced: true, .. } if self.disk.is_certain(&entry) => {
                    rescued.push(below)
                }
                _ => {}
            }
        }

        if self.give_up_content(path) {
            for original in self.disk.copied_from(path) {
                if self.disk.rely_on_copy(&original).is_some() {
                    rescued.push(original);
                }
            }
            self.emit(Effect::Delete {
                path: holes::path(path),
                rescued,
            });
        } else if paths::exists(path) {
            self.emit(Effect::Move {
                from: holes::path(path),
                to: None,
            });
        }
        self.disk.put(path, Kind::Gone);
    }

    /// Accounts for the content at a path going away. True if that is what the real disk holds there,
    /// and this call has made no copy of it.
    pub(super) fn give_up_content(&mut self, path: &Path) -> bool {
        let Some(covering) = self.disk.covering(path) else {
            return self.disk.rely_on_copy(path).is_none();
        };
        let holds_real_content = matches!(
            covering.kind,
            Kind::File {
                replaced: false,
                ..
            }
        ) && paths::exists(path);
        let is_new = covering.is_certain && !holds_real_content;

        if let Kind::Copy { of, sole: true } = covering.kind {
            let original = extend(of, covering.rest);
            self.disk.put(path, Kind::Gone);
            self.lose_original(original);
        }
        !is_new && self.disk.rely_on_copy(path).is_none()
    }

    fn lose_original(&mut self, original: PathBuf) {
        if self.disk.rely_on_copy(&original).is_none() {
            self.emit(Effect::Delete {
                path: holes::path(original),
                rescued: Vec::new(),
            });
        }
    }

    fn delete_unknown(&mut self, text: &str, path: &Path, extent: Extent) {
        if extent == Extent::Tree
            && let Some(folder) = self.wiped_if_unset(text)
        {
            return self.emit(Effect::Delete {
                path: holes::path(folder),
                rescued: Vec::new(),
            });
        }

        let is_anchored = !text.starts_with(holes::is_hole);
        let candidates = if is_anchored {
            self.possible_targets(path)
        } else {
            None
        };
        self.emit(Effect::DeleteUnknown(UnknownTarget {
            spelled: holes::text(text),
            path: holes::path(path),
            extent,
            candidates,
        }));
    }

    /// The home folder or one above it, if that is what the text names when its unset variables are empty.
    fn wiped_if_unset(&self, text: &str) -> Option<PathBuf> {
        let rest = text.replace(
            |hole| matches!(self.holes.source(hole), Some(Source::Unset)),
            "",
        );
        if !is_known(&rest) || rest.is_empty() || rest == "*" {
            return None;
        }

        let folder = match rest.trim_end_matches(['*', '/']) {
            "" => self.absolute("/"),
            folder => self.absolute(folder),
        };
        paths::is_within(&self.machine.home, &folder).then_some(folder)
    }

    /// All that a path with a hole may name in the last folder that is known. `None` if no folder is.
    fn possible_targets(&mut self, path: &Path) -> Option<Vec<FilePath>> {
        let spelled = path.to_string_lossy();
        let (known_start, rest) = spelled.split_once(UNKNOWN)?;
        let (folder, name_start) = known_start
            .rsplit_once('/')
            .filter(|(folder, _)| !folder.is_empty())?;
        let inside = Path::new(folder).join(format!("{name_start}{UNKNOWN}"));
        if self.machine.place(&paths::resolve(&inside)) == Place::Temp {
            return Some(Vec::new());
        }

        let name_rest = rest.split_once('/').map_or(rest, |(name, _)| name);
        let name_end = name_rest
            .rsplit_once(UNKNOWN)
            .map_or(name_rest, |(_, end)| end)
            .trim_start_matches('*');
        let mut targets = Vec::new();
        for name in self.list(folder) {
            if name.starts_with(name_start) && name.ends_with(name_end) {
                targets.push(holes::path(Path::new(folder).join(name)));
            }
        }
        targets.push(holes::path(inside));
        Some(targets)
    }

    /// Deletes a file on the server or in the container that the command runs on.
    pub fn delete_elsewhere(&mut self, text: &str) {
        let on = match &self.site {
            Site::Here
            | Site::Container {
                throwaway: true, ..
            } => return,
            Site::Remote(name) => OtherMachine::Server(shown(name)),
            Site::Container { name, .. } => OtherMachine::Container(shown(name)),
        };
        self.emit(Effect::DeleteElsewhere {
            target: holes::text(text),
            path: holes::path(self.absolute(text)),
            on,
        });
    }
}
