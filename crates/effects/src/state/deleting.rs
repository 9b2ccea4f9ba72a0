//! Deleting and moving files.

use std::path::{Path, PathBuf};

use model::{Access, Effect, Extent, OtherMachine, UnknownTarget};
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
            let listed = text.chars().find_map(|hole| match self.holes.source(hole) {
                Some(Source::Names(files)) => Some((hole, files.clone())),
                _ => None,
            });
            let Some((hole, files)) = listed else {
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
        let covering = self
            .disk
            .covering(path)
            .map(|(entry, rest)| (entry.clone(), rest));
        if let Some((entry, rest)) = covering {
            if let Kind::Copy { of, sole: true } = &entry.kind {
                self.disk.put(path, Kind::Gone);
                self.lose_original(extend(of, rest));
            }
            let is_new = !matches!(
                entry.kind,
                Kind::File {
                    replaced: false,
                    ..
                }
            ) || !paths::exists(path);
            if is_new && self.disk.is_certain(&entry) {
                return false;
            }
        }
        self.disk.rely_on_copy(path).is_none()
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
        let is_unset = |hole: char| matches!(self.holes.source(hole), Some(Source::Unset));
        let if_empty: String = text
            .chars()
            .filter(|character| !is_unset(*character))
            .collect();
        let whole = if_empty.trim_end_matches(['*', '/']);
        if extent == Extent::Tree && is_known(&if_empty) && !if_empty.is_empty() && if_empty != "*"
        {
            let emptied = self.absolute(if whole.is_empty() { "/" } else { whole });
            if paths::is_within(&self.machine.home, &emptied) {
                return self.emit(Effect::Delete {
                    path: holes::path(emptied),
                    rescued: Vec::new(),
                });
            }
        }
        let spelled = path.to_string_lossy();
        let (known_start, rest) = spelled.split_once(UNKNOWN).unwrap_or_default();
        let (folder, name_start) = known_start.rsplit_once('/').unwrap_or_default();
        let is_anchored = !text.starts_with(holes::is_hole) && !folder.is_empty();
        let candidates = is_anchored.then(|| {
            let inside = Path::new(folder).join(format!("{name_start}{UNKNOWN}"));
            if self.machine.place(&paths::resolve(&inside)) == Place::Temp {
                return Vec::new();
            }
            let name_end = rest
                .split('/')
                .next()
                .unwrap_or_default()
                .rsplit(UNKNOWN)
                .next()
                .unwrap_or_default()
                .trim_start_matches('*');
            let names = self
                .list(folder)
                .into_iter()
                .filter(|name| name.starts_with(name_start) && name.ends_with(name_end));
            names
                .map(|name| Path::new(folder).join(name))
                .chain([inside])
                .map(holes::path)
                .collect()
        });
        self.emit(Effect::DeleteUnknown(UnknownTarget {
            spelled: holes::text(text),
            path: holes::path(path),
            extent,
            candidates,
        }));
    }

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

    /// Moves a file or folder to exactly `to`.
    pub fn rename(&mut self, from: &str, to: &str, overwrites: bool) {
        let (Some(source), Some(target)) = (self.locate(from), self.locate(to)) else {
            return;
        };
        if target.starts_with("/dev/null") {
            return self.delete(from, Extent::Tree);
        }
        let is_same =
            source == target || (!target.is_symlink() && paths::same_file(&source, &target));
        if is_same || (!overwrites && self.is_folder(to).is_some()) {
            return;
        }
        self.emit(Effect::Move {
            from: holes::path(source.clone()),
            to: Some(holes::path(target)),
        });
        self.copy(from, to, true);
        let nothing_was_there = self.is_folder(from).is_none();
        self.disk
            .take_below(&source)
            .into_iter()
            .for_each(|(_, entry)| {
                if let Kind::Copy { of, sole: true } = entry.kind {
                    self.disk.rely_on_copy(&of);
                }
            });
        if !nothing_was_there {
            self.give_up_content(&source);
        }
        self.disk.put(&source, Kind::Gone);
    }
}
