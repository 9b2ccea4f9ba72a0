//! The writes and removals of one install or uninstall.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hosts::registration::{BINARY, Entry, Syntax};
use platform::{files, paths, text};
use store::digest;

use super::{Manifest, block};

struct Change {
    file: PathBuf,
    /// `None` removes the file.
    content: Option<Vec<u8>>,
    /// What the user had there.
    backup: Option<String>,
}

pub struct Plan {
    pub manifest: Manifest,
    /// Files of handhold's that the user has edited, which are left as they are.
    pub kept: Vec<PathBuf>,
    pub(super) restore: bool,
    base: PathBuf,
    is_private: bool,
    removes_all: bool,
    changes: Vec<Change>,
}

fn read(file: &Path) -> Result<Option<String>> {
    text::read_exact(file).with_context(|| format!("{} cannot be read", file.display()))
}

impl Plan {
    pub(super) fn new(base: &Path, is_private: bool) -> Result<Self> {
        let manifest = Manifest::read(base)?;
        Ok(Self {
            manifest,
            kept: Vec::new(),
            restore: false,
            base: base.to_path_buf(),
            is_private,
            removes_all: false,
            changes: Vec::new(),
        })
    }

    /// Each file that changes, and whether it goes.
    pub fn changes(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.changes
            .iter()
            .map(|change| (change.file.as_path(), change.content.is_none()))
    }

    fn change(&mut self, file: &Path, old: Option<String>, new: Option<String>, is_users: bool) {
        if old != new && self.changes.iter().all(|change| change.file != file) {
            self.manifest.folders.extend(
                file.ancestors()
                    .skip(1)
                    .take_while(|folder| !paths::exists(folder))
                    .map(Path::to_path_buf),
            );
            self.changes.push(Change {
                file: file.to_path_buf(),
                content: new.map(String::into_bytes),
                backup: old.filter(|_| is_users),
            });
        }
    }

    pub(super) fn copy_binary(&mut self, program: &Path) -> Result<()> {
        let (file, content) = (
            self.base.join(BINARY),
            fs::read(program).context("handhold cannot read its own program")?,
        );
        let is_runnable = files::is_runnable(&file);
        if !is_runnable || fs::read(&file).ok().as_ref() != Some(&content) {
            self.changes.push(Change {
                file,
                content: Some(content),
                backup: None,
            });
        }
        Ok(())
    }

    pub(super) fn own_file(
        &mut self,
        file: &Path,
        content: &str,
        may_be_edited: bool,
    ) -> Result<()> {
        let old = read(file)?;
        let versions = self.manifest.files.entry(file.to_path_buf()).or_default();
        let is_edited = may_be_edited
            && old.as_ref().is_some_and(|old| {
                old != content && !old.trim().is_empty() && !versions.contains(&digest(old))
            });
        if may_be_edited {
            versions.insert(digest(content));
        }
        if is_edited && !self.restore {
            self.kept.push(file.to_path_buf());
        } else {
            self.change(file, old, Some(content.to_owned()), is_edited);
        }
        Ok(())
    }

    pub(super) fn block(&mut self, file: &Path, content: &str) -> Result<()> {
        let old = read(file)?;
        self.manifest
            .blocks
            .entry(file.to_path_buf())
            .or_insert(old.is_some());
        let new = block::with(old.as_deref().unwrap_or_default(), content);
        self.change(file, old, Some(new), true);
        Ok(())
    }

    pub(super) fn shared_file(
        &mut self,
        file: &Path,
        entries: &[Entry],
        syntax: Syntax,
    ) -> Result<()> {
        let old = read(file)?;
        let new = self
            .manifest
            .shared
            .entry(file.to_path_buf())
            .or_default()
            .merge(file, old.as_deref(), entries, syntax, self.restore)?;
        self.change(file, old, Some(new), true);
        Ok(())
    }

    /// Registrations go first and the binary last, so that no hook is ever without its program.
    pub(super) fn remove_all(&mut self, also_shared: &[PathBuf]) -> Result<()> {
        self.removes_all = true;
        for file in also_shared {
            self.manifest.shared.entry(file.clone()).or_default();
        }
        for (file, record) in std::mem::take(&mut self.manifest.shared) {
            let old = read(&file)?;
            let new = record.unmerge(&file, old.as_deref())?;
            self.change(&file, old, new, true);
        }
        for (file, existed) in std::mem::take(&mut self.manifest.blocks) {
            let old = read(&file)?;
            let new = old
                .as_deref()
                .map(block::without)
                .filter(|rest| existed || !rest.is_empty());
            self.change(&file, old, new, true);
        }
        for (file, versions) in std::mem::take(&mut self.manifest.files) {
            match read(&file)? {
                Some(old) if !versions.is_empty() && !versions.contains(&digest(&old)) => {
                    self.kept.push(file)
                }
                old => self.change(&file, old, None, false),
            }
        }
        let own = [self.base.join(BINARY), Manifest::path(&self.base)]
            .into_iter()
            .filter(|file| paths::exists(file));
        self.changes.extend(own.map(|file| Change {
            file,
            content: None,
            backup: None,
        }));
        Ok(())
    }

    pub fn backups_dir(&self) -> PathBuf {
        self.base.join(".handhold/backups")
    }

    /// Each file is swapped in whole, and the record comes first, so a kill at any point loses nothing.
    pub fn apply(self) -> Result<()> {
        let failed = |file: &Path| format!("{} cannot be written", file.display());
        let (record, content) = (
            Manifest::path(&self.base),
            serde_json::to_string_pretty(&self.manifest)?,
        );
        if !self.removes_all && read(&record)?.as_ref() != Some(&content) {
            files::replace(
                &record,
                content.as_bytes(),
                if self.is_private { 0o600 } else { 0o644 },
            )
            .with_context(|| failed(&record))?;
        }
        let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S").to_string();
        for Change {
            file,
            content,
            backup,
        } in &self.changes
        {
            if let Some(backup) = backup {
                let copy = self.backups_dir().join(format!(
                    "{time}-{}-{}",
                    &digest(backup)[..6],
                    paths::name(file)
                ));
                files::replace(&copy, backup.as_bytes(), 0o600).with_context(|| failed(&copy))?;
            }
            match content {
                Some(content) if file.ends_with(BINARY) => {
                    files::replace(file, content, 0o755).and_then(|()| files::set_mode(file, 0o755))
                }
                Some(content) => files::replace(file, content, 0o644),
                None => fs::remove_file(if file.is_symlink() && backup.is_some() {
                    paths::resolve(file)
                } else {
                    file.clone()
                }),
            }
            .with_context(|| failed(file))?;
        }
        // A folder that holds anything else stays.
        self.manifest
            .folders
            .iter()
            .rev()
            .filter(|_| self.removes_all)
            .for_each(|folder| _ = fs::remove_dir(folder));
        Ok(())
    }
}
