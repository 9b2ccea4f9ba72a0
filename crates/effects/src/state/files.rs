//! Reading, writing and copying files.

use std::fs;
use std::path::{Path, PathBuf};

use model::file_set::Select;
use model::{Audience, Effect, Extent, FileSet, Route, Tag, TagKind, WriteMode};
use platform::{paths, text};
use project::Machine;

use super::disk::{Kind, extend};
use super::{DISK_COST, Player, Site, Tracer};
use crate::holes::{self, Source, UNKNOWN, is_known, shown};

const DISKS: [&str; 9] = [
    "sd", "hd", "vd", "xvd", "nvme", "disk", "rdisk", "mmcblk", "mapper/",
];

impl Tracer<'_> {
    /// The path on whichever machine the command runs on.
    pub fn absolute(&self, text: &str) -> PathBuf {
        let (text, anywhere) = (holes::blanked(text), format!("/{UNKNOWN}"));
        let path = paths::absolute(&self.cwd, &*text);
        // What is above a folder that may be anywhere may be anywhere too.
        let start = if text.starts_with('/') {
            text
        } else {
            self.cwd.to_string_lossy()
        };
        if start.starts_with(&anywhere) && !path.to_string_lossy().starts_with(&anywhere) {
            return paths::absolute(
                Path::new(&anywhere),
                path.strip_prefix("/").unwrap_or(&path),
            );
        }
        path
    }

    /// The path on this machine, if the operand names one. Links made earlier in the call are followed.
    pub fn locate(&self, text: &str) -> Option<PathBuf> {
        let path = match &self.site {
            Site::Here => self.absolute(text),
            Site::Remote(_) => return None,
            Site::Container { mounts, .. } => {
                let inside = self.absolute(text);
                mounts.iter().find_map(|(inner, outer)| {
                    Some(extend(outer, inside.strip_prefix(inner).ok()?))
                })?
            }
        };
        match self
            .disk
            .covering(&path)
            .map(|(entry, rest)| (&entry.kind, rest))
        {
            Some((Kind::Link(target), rest)) if rest != Path::new("") || text.ends_with('/') => {
                Some(extend(target, rest))
            }
            _ => Some(path),
        }
    }

    /// Where the content of a path really is, after this call's copies and links.
    fn origin(&self, path: &Path) -> PathBuf {
        match self
            .disk
            .covering(path)
            .map(|(entry, rest)| (&entry.kind, rest))
        {
            Some((Kind::Copy { of: original, .. } | Kind::Link(original), rest)) => {
                extend(original, rest)
            }
            _ => path.to_path_buf(),
        }
    }

    /// Whether the path is a folder, or `None` if nothing is known to be there.
    pub fn is_folder(&self, text: &str) -> Option<bool> {
        let path = self.locate(text)?;
        match self.disk.covering(&path).map(|(entry, rest)| {
            (
                &entry.kind,
                self.disk.is_certain(&entry),
                rest == Path::new(""),
            )
        }) {
            Some((Kind::Folder, true, true)) => Some(true),
            Some((Kind::File { .. }, true, true)) => Some(false),
            Some(
                (Kind::Gone, ..)
                | (Kind::Folder, true, false)
                | (Kind::Copy { .. } | Kind::Link(_), false, _),
            ) => None,
            _ => fs::metadata(self.origin(&path))
                .ok()
                .map(|metadata| metadata.is_dir()),
        }
    }

    /// The names in a folder, sorted.
    pub fn list(&mut self, text: &str) -> Vec<String> {
        let Some(folder) = self.locate(&format!("{text}/")) else {
            return Vec::new();
        };
        let real = fs::read_dir(self.origin(&folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        let made = self.disk.below(&folder).filter_map(|(path, _)| {
            Some(path.strip_prefix(&folder).ok()?.iter().next()?.to_owned())
        });
        let is_gone = |name: &String| {
            self.disk
                .covering(&folder.join(name))
                .is_some_and(|(entry, _)| entry.kind == Kind::Gone && self.disk.is_certain(&entry))
        };
        let real = real.map(|name| holes::blanked(&name.to_string_lossy()).into_owned().into());
        let mut names: Vec<String> = real
            .chain(made)
            .map(|name| name.to_string_lossy().into_owned())
            .filter(|name| !is_gone(name))
            .collect();
        names.sort();
        names.dedup();
        self.spend(DISK_COST * (1 + names.len()));
        names
    }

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
            let listed = self.holes.sources(&text).find_map(|source| {
                if let Source::Names(files) = source {
                    Some(files.clone())
                } else {
                    None
                }
            });
            let mut sets = Vec::new();
            match (listed, self.locate(&text)) {
                (Some(files), _) => sets.push(choose(files)),
                (None, None) => {
                    let elsewhere = self
                        .machine
                        .home
                        .join(shown(&text).trim_start_matches(['~', '/']));
                    let is_secret = self.machine.is_named_secret(&elsewhere)
                        || self.machine.is_named_secret(&self.absolute(&text));
                    content += &if is_secret {
                        self.hole(Source::Credential(shown(&text)))
                    } else {
                        UNKNOWN.to_owned()
                    };
                }
                (None, Some(path)) if path.starts_with("/dev/null") => {}
                (None, Some(path)) => {
                    let files = choose(FileSet::file(holes::path(self.origin(&path))));
                    if files.is_tree() {
                        for (_, entry) in self.disk.below(&path) {
                            match &entry.kind {
                                Kind::Copy { of, .. } => sets.push(files.moved_to(holes::path(of))),
                                Kind::File { content: text, .. } => content += text,
                                _ => {}
                            }
                        }
                    }
                    match self
                        .disk
                        .covering(&path)
                        .map(|(entry, _)| (&entry.kind, self.disk.is_certain(&entry)))
                    {
                        Some((
                            Kind::File {
                                content: text,
                                replaced,
                            },
                            certain,
                        )) => {
                            sets.extend(
                                (!(*replaced && certain) && paths::exists(&path)).then_some(files),
                            );
                            content += text;
                        }
                        _ => sets.push(files),
                    }
                }
            }
            for files in sets {
                self.emit(Effect::Read(files.clone()));
                content.insert_str(0, &self.hole(Source::Content(files)));
            }
        }
        self.spend(content.len());
        content
    }

    /// The text of a script or task file, as this call would find it. Reading it is no effect.
    pub fn source_of(&mut self, operand: &str) -> Option<String> {
        let path = self.locate(operand)?;
        let on_disk = || Some(holes::blanked(&text::read(&self.origin(&path))?).into_owned());
        let text = match self
            .disk
            .covering(&path)
            .map(|(entry, _)| (entry.kind.clone(), self.disk.is_certain(&entry)))
        {
            Some((
                Kind::File {
                    content,
                    replaced: true,
                },
                true,
            )) => self.filled_in(&content),
            Some((Kind::File { content, .. }, _)) => {
                on_disk().unwrap_or_default() + "\n" + &self.filled_in(&content)
            }
            _ => on_disk()?,
        };
        if let Some(recipes) = &mut self.recipes {
            recipes.files.push(path);
        }
        self.spend(DISK_COST + text.len()).then_some(text)
    }

    /// Whether this call has written the file.
    pub fn has_written(&self, path: &Path) -> bool {
        matches!(self.disk.covering(path), Some((entry, _)) if matches!(entry.kind, Kind::File { .. }))
    }

    pub fn write(&mut self, operand: &str, mode: WriteMode, content: &str) {
        if let Some(device) = operand
            .strip_prefix("/dev/")
            .filter(|device| !device.starts_with("shm/"))
        {
            return self.write_device(device, content);
        }
        let Some(names) = self.expand_names(operand, Extent::Entry) else {
            return self.emit(Effect::CouldNotLook(
                "the files that it writes to cannot all be listed".to_owned(),
            ));
        };
        for text in names {
            let Some(path) = self.locate(&text) else {
                continue;
            };
            let path = match self.disk.covering(&path).map(|(entry, _)| &entry.kind) {
                Some(Kind::Link(target)) => target.clone(),
                _ => path,
            };
            self.disclose(content, &Audience::File(holes::path(&path)));
            self.store(&path, mode.clone(), content);
        }
    }

    fn write_device(&mut self, device: &str, content: &str) {
        match device.split_once('/') {
            Some(("tcp" | "udp", address)) => drop(self.fetch(address, content)),
            _ if matches!(device, "stdout" | "fd/1") => self.print(content),
            _ if matches!(device, "stderr" | "tty" | "fd/2") => {
                self.disclose(content, &Audience::Model)
            }
            _ if DISKS.iter().any(|disk| device.starts_with(disk)) => self.emit(Effect::Wipe(
                format!("overwrites the disk /dev/{}", shown(device)),
            )),
            _ => {}
        }
    }

    /// Puts content in a file, without counting that as showing it to anyone.
    pub fn store(&mut self, path: &Path, mode: WriteMode, content: &str) {
        let replaces = matches!(mode, WriteMode::Replace | WriteMode::Rewrite);
        let earlier = self
            .disk
            .covering(path)
            .map(|(entry, _)| (entry.kind.clone(), self.disk.is_certain(&entry)));
        let mode = if replaces && !self.give_up_content(path) {
            WriteMode::Modify
        } else {
            mode
        };
        if let Some((repo, name)) = path
            .to_str()
            .and_then(|path| path.split_once("/.git/refs/tags/"))
        {
            self.emit(Effect::Tag(Tag {
                folder: Some(repo.into()),
                name: Some(name.to_owned()),
                target: Some(holes::text(content.trim())).filter(|target| *target != "HEAD"),
                kind: TagKind::Lightweight,
                route: Route::Unhooked,
            }));
        }
        self.emit(Effect::Write {
            path: holes::path(path),
            mode,
            content: holes::text(content),
        });
        let kind = match earlier {
            _ if replaces => Kind::File {
                content: content.to_owned(),
                replaced: true,
            },
            Some((
                Kind::File {
                    content: before,
                    replaced,
                },
                certain,
            )) if self.spend(before.len() / 64) => Kind::File {
                content: before + content,
                replaced: replaced && certain,
            },
            Some((Kind::Copy { .. }, _)) => return,
            _ => Kind::File {
                content: content.to_owned(),
                replaced: false,
            },
        };
        self.disk.put(path, kind);
    }

    /// A file that holds `content` and has no name of its own, as `<(...)` makes.
    pub fn anonymous_file(&mut self, content: String) -> String {
        let name = self.fresh_name("/dev/fd/");
        self.disk.put(
            Path::new(&name),
            Kind::File {
                content,
                replaced: true,
            },
        );
        name
    }

    /// Notes that a build makes this file, so that its present content is not worth keeping.
    pub fn declare_output(&mut self, operand: &str) {
        if let Some(path) = self
            .locate(operand)
            .filter(|path| path.is_file() && !self.machine.is_named_secret(path))
        {
            self.disk.put(
                &path,
                Kind::File {
                    content: UNKNOWN.to_owned(),
                    replaced: true,
                },
            );
        }
    }

    /// A path that no other has.
    pub fn fresh_name(&mut self, start: &str) -> String {
        format!("{start}hh{}", self.fresh_number())
    }

    pub fn make_folder(&mut self, operand: &str) {
        let Some(path) = self.locate(operand).filter(|_| is_known(operand)) else {
            return;
        };
        let is_missing = |folder: &&Path| self.is_folder(&folder.to_string_lossy()).is_none();
        let missing: Vec<&Path> = path.ancestors().take(64).take_while(is_missing).collect();
        for folder in missing {
            // A folder that may or may not have been deleted must not hide what the real disk holds.
            let doubtful = self
                .disk
                .covering(folder)
                .is_some_and(|(entry, _)| !self.disk.is_certain(&entry));
            if !(doubtful && folder.exists()) {
                self.disk.put(folder, Kind::Folder);
            }
        }
    }

    pub fn link(&mut self, target: PathBuf, operand: &str, replaces: bool) {
        let Some(path) = self.locate(operand) else {
            return;
        };
        let mode = if replaces && !path.is_symlink() {
            WriteMode::Replace
        } else {
            WriteMode::Modify
        };
        if replaces || self.is_folder(operand).is_none() {
            self.store(&path, mode, "");
            self.disk.put(&path, Kind::Link(self.origin(&target)));
        }
    }

    /// Copies a file or folder to exactly `to`.
    pub fn copy(&mut self, from: &str, to: &str, overwrites: bool) {
        let (Some(source), Some(target)) = (self.locate(from), self.locate(to)) else {
            return;
        };
        let occupied = self.is_folder(to);
        if self.is_folder(from) == Some(true) && occupied == Some(true) {
            for name in self.list(from) {
                self.deeper(|tracer| {
                    tracer.copy(
                        &format!("{from}/{name}"),
                        &format!("{to}/{name}"),
                        overwrites,
                    )
                });
            }
            return;
        }
        if source == target || (occupied.is_some() && !overwrites) {
            return;
        }
        let original = self.origin(&source);
        let is_folder = self.is_folder(from) == Some(true);
        let content = if is_folder {
            self.read_tree(from, &FileSet::everything())
        } else {
            self.read(from)
        };
        // `sed ... f > tmp && mv tmp f` edits the file, and a copy that is put back restores it.
        let is_own = |source: &Source| matches!(source, Source::Content(files) if files.root == holes::path(&target));
        let mode = if self.holes.sources(&content).any(is_own) {
            WriteMode::Modify
        } else {
            WriteMode::Replace
        };
        if mode == WriteMode::Modify {
            self.disk.put(&source, Kind::Gone);
        }
        if is_folder {
            self.disclose(&content, &Audience::Folder(holes::path(&target)));
        }
        let was_written = self.has_written(&source);
        self.write(to, mode.clone(), if is_folder { "" } else { &content });
        if mode == WriteMode::Modify {
            self.disk.put(
                &target,
                Kind::File {
                    content,
                    replaced: false,
                },
            );
        } else if !was_written && !to.starts_with("/dev/") && holes::is_known_path(&source) {
            self.disk.put(
                &target,
                Kind::Copy {
                    of: original,
                    sole: false,
                },
            );
            for (path, entry) in self
                .disk
                .below(&source)
                .map(|(path, entry)| (path.clone(), entry.clone()))
                .collect::<Vec<_>>()
            {
                let kind = if let Kind::Copy { of, .. } = entry.kind {
                    Kind::Copy { of, sole: false }
                } else {
                    entry.kind
                };
                self.disk.put(
                    &extend(&target, path.strip_prefix(&source).unwrap_or(&path)),
                    kind,
                );
            }
        }
    }
}

/// The path with a leading `~` expanded, for tools and libraries that do that themselves.
pub fn with_home(machine: &Machine, path: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            format!("{}{rest}", machine.home.display())
        }
        _ => path.to_owned(),
    }
}
