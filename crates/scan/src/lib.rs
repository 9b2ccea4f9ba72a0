//! Scans a project for secrets, vulnerable dependencies and unsafe code, and lists what it is made of.

mod acceptances;
mod bom;
mod code;
mod dependencies;
mod keys;
mod sarif;

use std::io;
use std::path::{Path, PathBuf};

use platform::paths::{self, Visit};
use project::{Machine, regenerable};
use serde::Serialize;
use store::config::Supply;

pub use acceptances::accept;
pub use bom::bom;
pub use sarif::sarif;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Files,
    History,
    Staged,
    Dependencies,
    Code,
}

impl Part {
    pub fn name(self) -> &'static str {
        ["files", "history", "staged", "dependencies", "code"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Urgency {
    Blocks,
    Soon,
    Backlog,
    Accepted,
}

#[derive(Serialize)]
pub struct Finding {
    /// What an acceptance names.
    pub id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// `secret`, `dependency` or `code`.
    pub kind: &'static str,
    pub urgency: Urgency,
    pub file: String,
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Serialize)]
pub struct Gap {
    pub text: String,
    /// False for what was left out on purpose, or is optional.
    pub is_failure: bool,
}

#[derive(Default, Serialize)]
pub struct Scan {
    pub findings: Vec<Finding>,
    pub scanned: Vec<String>,
    pub not_scanned: Vec<Gap>,
}

impl Scan {
    /// 1 if something blocks a release, else 2 if a part failed, else 0.
    pub fn status(&self) -> u8 {
        match self
            .findings
            .iter()
            .any(|finding| finding.urgency == Urgency::Blocks)
        {
            true => 1,
            false => 2 * u8::from(self.not_scanned.iter().any(|gap| gap.is_failure)),
        }
    }

    fn failed(&mut self, text: String) {
        self.not_scanned.push(Gap {
            text,
            is_failure: true,
        });
    }

    fn left_out(&mut self, text: String) {
        self.not_scanned.push(Gap {
            text,
            is_failure: false,
        });
    }
}

pub fn scan(machine: &Machine, settings: &Supply, parts: &[Part]) -> io::Result<Scan> {
    let (root, mut scan) = (machine.project(), Scan::default());
    let files = if parts == [Part::Staged] {
        Vec::new()
    } else {
        project_files(machine, root)?
    };
    for part in [
        Part::Files,
        Part::History,
        Part::Staged,
        Part::Dependencies,
        Part::Code,
    ] {
        match part {
            Part::Staged if !parts.contains(&part) => {}
            _ if !parts.contains(&part) => scan.left_out(format!("{}, as you asked", part.name())),
            Part::Files => keys::in_files(machine, &files, &mut scan),
            Part::History | Part::Staged => keys::in_git(machine, part, &mut scan),
            Part::Dependencies => dependencies::check(machine, settings, &files, &mut scan),
            Part::Code => code::check(machine, &mut scan),
        }
    }
    acceptances::apply(root, &mut scan.findings)?;
    scan.findings.sort_by_key(|finding| finding.urgency);
    Ok(scan)
}

/// What git tracks or would track, with nested repositories. Outside git, all but caches.
fn project_files(machine: &Machine, root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if root.join(".git").exists() {
        for file in machine.source_files(root)? {
            // Looking at every file would take as long as reading it, and a repository rarely has a dot in its name.
            let is_nested = file
                .extension()
                .is_none_or(|own| own.len() > 4 || own == "git")
                && file.join(".git").exists();
            if is_nested && !file.is_symlink() {
                files.extend(project_files(machine, &file)?)
            } else {
                files.push(file)
            }
        }
    } else {
        let walked = paths::walk(root, |path, kind| {
            files.extend(kind.is_file().then(|| path.to_path_buf()));
            if path.ends_with(".git") || regenerable::is_cache_folder(paths::name(path)) {
                Visit::SkipFolder
            } else {
                Visit::Continue
            }
        });
        walked.map_err(io::Error::other)?;
    }
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}
