//! What is lost inside worktrees and submodules, which the status of the repository itself leaves out.

use std::path::{Path, PathBuf};

use model::Extent;
use platform::paths;
use project::git::FileState;
use shell::Args;

use super::Git;
use super::worktree::RestoredFrom;
use crate::holes::is_known;
use crate::state::Player;

/// Which submodules a command reaches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Direct,
    /// Their own submodules too.
    Recursive,
}

impl Git<'_, '_> {
    /// For a command that overwrites changes, and does so in submodules if it is told to.
    pub(super) fn recurse_if_asked(&mut self, args: &Args, specs: &[&str]) {
        if self.submodules_under(specs).is_empty() {
            return;
        }

        let recurses = args
            .switch("--recurse-submodules", "--no-recurse-submodules")
            .unwrap_or_else(|| self.is_on("submodule.recurse"));
        if recurses {
            self.reset_submodules(specs, Depth::Recursive);
        }
    }

    /// Notes the changes that go when the submodules under these pathspecs are checked out by force.
    pub(super) fn reset_submodules(&mut self, specs: &[&str], depth: Depth) {
        for folder in self.submodules_under(specs) {
            let settings = self.settings.clone();
            self.tracer
                .in_folder(Some(&folder.to_string_lossy()), |tracer| {
                    let mut inner = Git::new(tracer, settings);
                    inner.discard(&[":/"], RestoredFrom::Commit);
                    if depth == Depth::Recursive {
                        inner.reset_submodules(&[":/"], depth);
                    }
                });
        }
    }

    /// For `git rm` and `git submodule deinit`.
    pub(super) fn remove_submodules(&mut self, args: &Args, specs: &[&str]) {
        for folder in self.submodules_under(specs) {
            self.remove_checkout(args, &folder);
        }
    }

    /// Git also takes the last parts of a worktree's path for its name.
    pub(super) fn remove_worktree(&mut self, args: &Args) {
        let name = args.operand(1);
        let listed = self.look(|repo| {
            let mut roots = repo.other_worktrees()?;
            roots.push(repo.root.clone());
            Ok(roots)
        });

        let mut by_ending = listed.unwrap_or_default();
        by_ending.retain(|root| is_known(name) && !name.is_empty() && root.ends_with(name));
        if let [only] = &by_ending[..] {
            return self.remove_checkout(args, only);
        }
        if args.has("-f --force") {
            return self.tracer.delete(name, Extent::Tree);
        }

        for name in self.tracer.candidates(name) {
            if let Some(folder) = self.tracer.locate(&name) {
                self.remove_checkout(args, &paths::resolve(&folder));
            }
        }
    }

    /// Without force git refuses a checkout that has changes, but it does not look for ignored files.
    fn remove_checkout(&mut self, args: &Args, folder: &Path) {
        if args.has("-f --force") {
            return self.tracer.delete_path(folder);
        }

        let machine = self.tracer.machine;
        let inner = machine.repo_at(folder);
        let Some(inner) = inner.filter(|_| folder.join(".git").is_file()) else {
            return;
        };
        let Some(status) = self.look(|_| inner.status()) else {
            return;
        };

        let (ignored, changes): (Vec<_>, Vec<_>) = status
            .touching(folder)
            .partition(|(_, state)| *state == FileState::Ignored);
        if !changes.is_empty() && self.tracer.has_only_looked() {
            return;
        }

        // Files such as `.env` are often copied into a worktree, and the main checkout still has them.
        let main = inner.common_dir().with_file_name("");
        let first_step = self.tracer.position();
        for file in ignored.iter().flat_map(|(entry, _)| machine.unsaved(entry)) {
            let twin = file.strip_prefix(folder).map(|name| main.join(name));
            if !twin.is_ok_and(|twin| is_copy(&file, &twin)) {
                self.tracer.delete_path(&file);
            }
        }

        // The rest is no loss, but those files are only of use if it comes back with them.
        if self.tracer.position() > first_step {
            self.tracer.emit(model::Effect::Move {
                from: crate::holes::path(folder),
                to: None,
            });
        }
    }

    /// Those that are checked out.
    fn submodules_under(&mut self, specs: &[&str]) -> Vec<PathBuf> {
        let Some(repo) = self.repo() else {
            return Vec::new();
        };
        let mut folders = self
            .look(|repo| Ok(repo.try_submodules()?.to_vec()))
            .unwrap_or_default();
        // A link could lead back to this repository, without end.
        folders.retain(|folder| {
            *folder != repo.root
                && paths::resolve(folder) == *folder
                && paths::exists(&folder.join(".git"))
        });

        if !folders.is_empty() {
            let covered = self.pathspecs(&repo, specs);
            folders.retain(|folder| covered.iter().any(|path| folder.starts_with(path)));
        }
        folders
    }
}

/// Whether `twin` is a file of its own with the same bytes. False if either is large or cannot be read.
fn is_copy(file: &Path, twin: &Path) -> bool {
    const MOST_BYTES: u64 = 1 << 20;
    let content = |path: &Path| {
        let found = path.symlink_metadata().ok()?;
        (found.is_file() && found.len() <= MOST_BYTES).then(|| std::fs::read(path).ok())?
    };
    !paths::same_file(file, twin) && content(file).is_some_and(|own| Some(own) == content(twin))
}
