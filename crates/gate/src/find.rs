//! Finds the gate of a working tree or of a commit.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use platform::{paths, text};
use project::git::Repo;
use project::{taskfile, yaml};

use crate::{Failure, Gate, SCRIPT, TASK};

const DEEPEST_INCLUDE: usize = 8;

/// Gives the text of a file, or `None` if there is no such file.
type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

impl Gate {
    /// Looks in the repository's root only. An error means that there may be a gate, and it cannot run.
    pub fn find(root: &Path) -> Result<Option<Self>, Failure> {
        if paths::exists(&root.join(SCRIPT)) {
            return Ok(Some(Self::Script(root.join(SCRIPT))));
        }

        match root_taskfile(root) {
            Some(path) if text::read(&path).is_none() => Err(broken(&path, "cannot be read")),
            _ => find_task(root, &text::read),
        }
    }

    /// Like [`Self::find`], among the files of a commit.
    pub(crate) fn find_at(repo: &Repo, commit: &str) -> Result<Option<Self>, Failure> {
        Self::find_committed(repo, commit, &|_| None)
    }

    /// `fallback` reads the files that the commit lacks.
    fn find_committed(repo: &Repo, commit: &str, fallback: Read) -> Result<Option<Self>, Failure> {
        let script = repo.root.join(SCRIPT);
        if repo.try_read_at(commit, &script)?.is_some() {
            return Ok(Some(Self::Script(script)));
        }

        let failure = OnceCell::new();
        let read = |file: &Path| match repo.try_read_at(commit, file) {
            Ok(content) => content.or_else(|| fallback(file)),
            Err(error) => {
                failure.get_or_init(|| error);
                None
            }
        };
        let gate = find_task(&repo.root, &read);
        failure.into_inner().map_or(gate, |error| Err(error.into()))
    }

    /// Like [`Self::find_at`], for the checked-out commit. It may include a file that git does not hold, such
    /// as one in a submodule, and only the working tree has that.
    pub(crate) fn find_at_head(repo: &Repo, head: &str) -> Result<Option<Self>, Failure> {
        Self::find_at(repo, head).or_else(|_| Self::find_committed(repo, head, &text::read))
    }
}

/// The Taskfile that Task would pick in this folder.
pub(crate) fn root_taskfile(root: &Path) -> Option<PathBuf> {
    let mut candidates = taskfile::NAMES.iter().map(|name| root.join(name));
    candidates.find(|path| path.exists())
}

/// Those of these commits that have a gate, or of which that cannot be told.
pub(crate) fn gated_commits<'a>(repo: &Repo, commits: &[&'a str]) -> HashSet<&'a str> {
    // One run of git settles all the commits that have none of these files.
    let names: Vec<&str> = [SCRIPT].into_iter().chain(taskfile::NAMES).collect();
    let files: Vec<String> = commits
        .iter()
        .flat_map(|commit| names.iter().map(move |name| format!("{commit}:{name}")))
        .collect();
    let Ok(found) = repo.has_files(&files) else {
        return commits.iter().copied().collect();
    };

    let mut gated = HashSet::new();
    for (commit, found) in commits.iter().zip(found.chunks(names.len())) {
        let has_script = found[0];
        let has_taskfile = found[1..].contains(&true);
        if has_script || (has_taskfile && !matches!(Gate::find_at(repo, commit), Ok(None))) {
            gated.insert(*commit);
        }
    }
    gated
}

fn broken(taskfile: &Path, cause: &str) -> Failure {
    Failure::CannotRun(format!("{} {cause}", taskfile.display()))
}

fn find_task(root: &Path, read: Read) -> Result<Option<Gate>, Failure> {
    let Some((taskfile, content)) = taskfile_in(root, read) else {
        return Ok(None);
    };
    let defined_in = defining_file(&taskfile, &content, TASK, read, 0)?;
    Ok(defined_in.map(|defined_in| Gate::Task {
        taskfile,
        defined_in,
    }))
}

fn taskfile_in(folder: &Path, read: Read) -> Option<(PathBuf, String)> {
    taskfile::NAMES
        .iter()
        .find_map(|name| Some((folder.join(name), read(&folder.join(name))?)))
}

fn defining_file(
    path: &Path,
    content: &str,
    name: &str,
    read: Read,
    depth: usize,
) -> Result<Option<PathBuf>, Failure> {
    if depth == DEEPEST_INCLUDE {
        return Err(broken(path, "is included too deeply"));
    }

    let document = yaml::parse(content)
        .map_err(|cause| broken(path, &format!("is not valid YAML: {cause}")))?;
    if taskfile::task(&document, name).is_some() {
        return Ok(Some(path.to_path_buf()));
    }

    for include in taskfile::includes_for(&document, path.parent().unwrap_or(path), name) {
        let file = read(&include.path).map(|content| (include.path.clone(), content));
        let is_computed = include.path.to_string_lossy().contains("{{");
        let found = match file.or_else(|| taskfile_in(&include.path, read)) {
            Some((file, content)) => defining_file(&file, &content, include.task, read, depth + 1)?,
            // Only Task can work out which file that is, so it gets the last word.
            None if is_computed && !(include.is_optional && include.is_flattened) => {
                Some(path.to_path_buf())
            }
            None if include.is_optional => None,
            None => return Err(broken(&include.path, "cannot be read")),
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}
