//! Which files on disk hold something that git could not write again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use platform::paths;

use super::{FileState, GitError, Repo, fields, output};

/// The versions that git itself offers during a merge. `AUTO_MERGE` is its own result, with the markers.
const VERSIONS: [&str; 6] = [
    "AUTO_MERGE",
    "HEAD",
    "MERGE_HEAD",
    "REBASE_HEAD",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
];

/// Keeps a command line well below the system's limit.
const FILES_AT_ONCE: usize = 200;

impl Repo {
    /// The untracked and ignored entries that stand where this commit or tree has a file. With `since`, only
    /// the files that it has changed since that commit count. An entry may be a whole folder.
    pub fn in_the_way_of(
        &self,
        tree: &str,
        since: Option<&str>,
    ) -> Result<Vec<(PathBuf, FileState)>, GitError> {
        // What the index lacks shows as deleted.
        let mut question = vec!["diff-index", "--cached", "--diff-filter=D"];
        question.extend(["--name-only", "-z", "--ignore-submodules=all", tree, "--"]);
        let mut arriving = self.files(&question)?;
        arriving.retain(|file| self.obstacle_to(file).is_some());

        if let Some(base) = since.filter(|_| !arriving.is_empty()) {
            let question = ["diff-tree", "-r", "--name-only", "-z", base, tree, "--"];
            let changed = BTreeSet::from_iter(self.files(&question)?);
            arriving.retain(|file| changed.contains(file));
        }

        let obstacles = arriving.iter().filter_map(|file| self.obstacle_to(file));
        let mut found = Vec::new();
        for obstacle in BTreeSet::from_iter(obstacles) {
            for (entry, state) in self.status()?.touching(obstacle) {
                let is_inside = paths::is_within(entry, obstacle);
                if matches!(state, FileState::Untracked | FileState::Ignored) {
                    found.push((if is_inside { entry } else { obstacle }.into(), state));
                }
            }
        }
        Ok(found)
    }

    /// What must go for a file to be written: whatever has its name, or a file where it needs a folder.
    fn obstacle_to<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let above = file.ancestors().skip(1);
        let no_folder = above
            .take_while(|folder| *folder != self.root)
            .filter(|folder| folder.symlink_metadata().is_ok_and(|found| !found.is_dir()))
            .last();
        no_folder.or(paths::exists(file).then_some(file))
    }

    /// Those of the files that somebody has written: neither the merge that is under way nor either of its
    /// sides has their content. If git has kept no record of its own result, every merged file counts.
    pub fn hand_made(&self, files: Vec<PathBuf>) -> Result<Vec<PathBuf>, GitError> {
        if files.is_empty() {
            return Ok(files);
        }

        let mut trees = Vec::new();
        for version in VERSIONS {
            trees.extend(self.tree(version)?);
        }
        self.unlike(&trees, files)
    }

    /// The tree that a revision names, or `None` if it names none.
    pub fn tree(&self, revision: &str) -> Result<Option<String>, GitError> {
        let tree = format!("{revision}^{{tree}}");
        self.text_if_any(&["rev-parse", "-q", "--verify", "--end-of-options", &tree])
    }

    /// Those of the files whose content none of the trees has under the same name. Links and files that are
    /// gone have no content, and are left out. Folders stay.
    pub fn unlike(&self, trees: &[String], files: Vec<PathBuf>) -> Result<Vec<PathBuf>, GitError> {
        let (files, mut unlike): (Vec<_>, Vec<_>) = files
            .into_iter()
            .filter(|file| paths::exists(file) && !file.is_symlink())
            .partition(|file| file.is_file());

        for some in files.chunks(FILES_AT_ONCE) {
            let mut held = BTreeSet::new();
            for tree in trees {
                held.extend(self.blobs(tree, some)?);
            }

            let mut git = self.command_without_filters()?;
            let printed = output(git.args(["hash-object", "--"]).args(some))?;
            let mut hashes = printed.split(|byte| *byte == b'\n');
            for file in some {
                let hash = hashes.next().ok_or_else(GitError::garbled)?;
                if !held.contains(&(file.clone(), hash.to_vec())) {
                    unlike.push(file.clone());
                }
            }
        }
        Ok(unlike)
    }

    /// Each of these files that the tree has, with the hash of its content there.
    fn blobs(&self, tree: &str, files: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<u8>)>, GitError> {
        let mut git = self.command();
        git.args(["--literal-pathspecs", "ls-tree", "-z", tree, "--"]);
        let listing = output(git.args(files))?;

        let read = |entry: &[u8]| {
            let (details, name) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
            let hash = details.split(|byte| *byte == b' ').nth(2)?;
            Some((self.path_of(&name[1..]), hash.to_vec()))
        };
        fields(&listing)
            .map(|entry| read(entry).ok_or_else(GitError::garbled))
            .collect()
    }

    /// The commits that were made or resolved by hand since the latest rebase started, newest first.
    pub fn committed_during_rebase(&self) -> Result<Vec<String>, GitError> {
        let moves = self.lines(&["log", "-g", "-1000", "--format=%H %gs", "HEAD", "--"])?;
        let moves = moves.iter().filter_map(|line| {
            let (commit, message) = line.split_once(' ')?;
            Some((commit, message.split(": ").next()?))
        });

        Ok(moves
            .take_while(|(_, action)| !action.ends_with("(start)") && *action != "rebase")
            .filter(|(_, action)| action.starts_with("commit") || action.ends_with("(continue)"))
            .map(|(commit, _)| commit.to_owned())
            .collect())
    }
}
