//! One folder of a project, as the files that git tracks or would track.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use platform::{Environment, paths, text};
use project::regenerable;

pub(super) struct Folder<'a> {
    pub path: PathBuf,
    /// At any depth, relative to the folder.
    files: Vec<&'a str>,
    environment: &'a Environment,
}

impl<'a> Folder<'a> {
    pub fn new(path: &Path, files: &'a [PathBuf], environment: &'a Environment) -> Self {
        let relative = files.iter().filter_map(|file| file.strip_prefix(path).ok());
        let own = relative.filter(|file| {
            !regenerable::is_in_cache(file) && !file.iter().any(|part| part == "site-packages")
        });
        Self {
            path: path.to_path_buf(),
            files: own.filter_map(Path::to_str).collect(),
            environment,
        }
    }

    /// Whether the user has this program, apart from any copy in the folder.
    pub fn can_run(&self, program: &str) -> bool {
        self.environment.installed(program, &self.path).is_some()
    }

    pub fn name(&self) -> &str {
        paths::name(&self.path)
    }

    pub fn subfolders(&self) -> impl Iterator<Item = Self> {
        let mut below: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (name, rest) in self.files.iter().filter_map(|file| file.split_once('/')) {
            below.entry(name).or_default().push(rest);
        }
        below.into_iter().map(|(name, files)| Self {
            path: self.path.join(name),
            files,
            environment: self.environment,
        })
    }

    /// Whether any of these space-separated names is there, even if git ignores it.
    pub fn has(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.path.join(name).exists())
    }

    /// The files that match any of these space-separated patterns, in which only `**` crosses folders.
    pub fn matching(&self, patterns: &str) -> Vec<&'a str> {
        let matches = |file: &&str| {
            patterns
                .split(' ')
                .any(|pattern| paths::path_matches(pattern, Path::new(file)))
        };
        self.files.iter().copied().filter(matches).collect()
    }

    pub fn holds(&self, patterns: &str) -> bool {
        !self.matching(patterns).is_empty()
    }

    /// The file's text, which is empty if it is not there.
    pub fn read(&self, name: &str) -> String {
        text::read(&self.path.join(name)).unwrap_or_default()
    }

    /// Whether a file that matches the patterns holds this text.
    pub fn mentions(&self, patterns: &str, text: &str) -> bool {
        self.matching(patterns)
            .iter()
            .any(|file| self.read(file).contains(text))
    }

    /// A JSON file's content, which is null if it is not there or not valid.
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap_or_default()
    }
}
