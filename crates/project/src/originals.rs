//! The project's own files, as the things that a build may have copied or converted.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use platform::{files, paths};

use crate::Machine;
use crate::regenerable::is_named_like_output;

/// What cannot be listed or read is missing here, so that its copies count as work.
#[derive(Default)]
pub(crate) struct Originals {
    by_size: HashMap<u64, Vec<PathBuf>>,
    by_stem: HashMap<String, Vec<PathBuf>>,
}

impl Originals {
    /// Whether a file outside `output` has the very same content.
    pub(crate) fn has_copy_of(&self, file: &Path, output: &Path) -> bool {
        let size = fs::metadata(file).map(|found| found.len());
        let Some(candidates) = size.ok().and_then(|size| self.by_size.get(&size)) else {
            return false;
        };

        // A copy mostly keeps its name, so those come first.
        let (named, others): (Vec<_>, Vec<_>) = candidates
            .iter()
            .filter(|original| !original.starts_with(output))
            .partition(|original| original.file_name() == file.file_name());
        let mut candidates = named.into_iter().chain(others);
        hash(file).is_some_and(|own| candidates.any(|original| hash(original) == Some(own)))
    }

    /// The files outside `output` that are called the same, up to the first dot.
    pub(crate) fn namesakes(&self, file: &Path, output: &Path) -> Vec<&Path> {
        let all = self.by_stem.get(stem(file)).into_iter().flatten();
        all.map(PathBuf::as_path)
            .filter(|original| !original.starts_with(output))
            .collect()
    }
}

impl Machine {
    /// The originals for an output folder. They are listed once, and only when a file is in doubt.
    pub(crate) fn originals_for(&self, output: &Path) -> Rc<Originals> {
        let beside = output.parent().unwrap_or(output);
        if let Some(known) = self.originals.borrow().get(beside) {
            return known.clone();
        }

        let root = self
            .repo_at(beside)
            .map_or_else(|| beside.to_path_buf(), |repo| repo.root.clone());
        let mut sources = self.source_files(&root).unwrap_or_default();
        sources.retain(|file| !is_named_like_output(file.strip_prefix(&root).unwrap_or(file)));
        // Builds also copy ignored files that lie beside them, such as `.env`.
        let neighbours = fs::read_dir(beside).into_iter().flatten().flatten();
        sources.extend(neighbours.map(|entry| entry.path()));

        let mut originals = Originals::default();
        for file in sources {
            if let Ok(found) = fs::symlink_metadata(&file)
                && found.is_file()
            {
                let same_stem = originals.by_stem.entry(stem(&file).to_owned());
                same_stem.or_default().push(file.clone());
                originals.by_size.entry(found.len()).or_default().push(file);
            }
        }

        let originals = Rc::new(originals);
        self.originals
            .borrow_mut()
            .insert(beside.to_path_buf(), originals.clone());
        originals
    }
}

fn stem(file: &Path) -> &str {
    paths::name(file).split('.').next().unwrap_or_default()
}

fn hash(file: &Path) -> Option<blake3::Hash> {
    let (content, _) = files::open_regular(file).ok()?;
    let mut hasher = blake3::Hasher::new();
    Some(hasher.update_reader(content).ok()?.finalize())
}
