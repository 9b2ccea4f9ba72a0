//! Subcommands that change the working tree or the index.

use std::path::PathBuf;

use model::{Effect, GitChange, StageScope, Text};
use platform::paths;
use project::git::{FileState, output};

use super::{Event, Git};
use crate::args::Args;
use crate::holes::{self, is_known};

const LOSS: &str = "throws away uncommitted changes";

impl Git<'_, '_> {
    pub(super) fn add(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "");
        let Some(repo) = self.repo().filter(|_| !args.has("-n --dry-run")) else {
            return;
        };
        let everything = args.operands.is_empty() && args.has("-A -u --all --update");
        let paths = self.pathspecs(&repo, if everything { &[":/"] } else { &args.operands });
        let untracked = !args.has("-u --update");
        if paths.contains(&repo.root) {
            self.note(Event::StagedAll { untracked });
        }
        self.change(GitChange::Stage {
            paths,
            scope: match (untracked, args.has("-f --force")) {
                (false, _) => StageScope::Tracked,
                (true, false) => StageScope::Untracked,
                (true, true) => StageScope::Ignored,
            },
        });
    }

    pub(super) fn commit(&mut self, words: &[String]) {
        let args = Args::abbreviated(
            words,
            "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer",
        );
        let Some(repo) = self.repo().filter(|_| !args.has("--dry-run")) else {
            return;
        };
        if args.has("-a --all") || !args.operands.is_empty() {
            let paths = self.pathspecs(
                &repo,
                if args.operands.is_empty() {
                    &[":/"]
                } else {
                    &args.operands
                },
            );
            if !args.operands.is_empty() && !args.has("-i --include") {
                self.change(GitChange::Unstage(vec![repo.root.clone()]));
            }
            self.change(GitChange::Stage {
                paths,
                scope: StageScope::Tracked,
            });
        }
        let staged = self.events().into_iter().find_map(|event| {
            if let Event::StagedAll { untracked } = event {
                Some(untracked)
            } else {
                None
            }
        });
        if let Some(untracked) = staged
            .or(args.has("-a --all").then_some(false))
            .filter(|_| args.operands.is_empty())
        {
            self.note(Event::Saved { untracked });
        }
        self.change(GitChange::Commit);
    }

    /// `Some(untracked)` if this call has put all changes away, and `None` if it has not.
    pub(super) fn saved(&mut self) -> Option<bool> {
        match self
            .events()
            .into_iter()
            .find(|event| matches!(event, Event::Saved { .. } | Event::Dirtied))
        {
            Some(Event::Saved { untracked }) => Some(untracked),
            _ => None,
        }
    }

    /// Tracked files are overwritten: from a commit if `staged_too`, otherwise from the index.
    pub(super) fn discard(&mut self, specs: &[&str], staged_too: bool) {
        let Some(repo) = self.repo_at_risk(LOSS) else {
            return;
        };
        self.change(GitChange::Advance);
        if self.saved().is_some() {
            return;
        }
        let events = self.events();
        let staged_too = staged_too || events.contains(&Event::Unstaged);
        // Staging a new file makes it one that a hard reset deletes.
        let untracked_too = staged_too && events.contains(&Event::StagedAll { untracked: true });
        let Ok(status) = repo.status() else {
            return self.change(GitChange::LoseUnknown(LOSS.to_owned()));
        };
        let mut files: Vec<PathBuf> = Vec::new();
        for path in self.pathspecs(&repo, specs) {
            let lost = status.touching(&path).filter(|(_, state)| match *state {
                FileState::Changed {
                    unstaged,
                    conflicted,
                } => (unstaged || staged_too) && (!conflicted || path == repo.root),
                state => untracked_too && state == FileState::Untracked,
            });
            files.extend(lost.map(|(file, _)| file.to_path_buf()));
        }
        if !files.is_empty() {
            self.change(GitChange::Discard(files));
        } else if events.contains(&Event::Dirtied)
            && specs.iter().any(|spec| matches!(*spec, ":/" | "."))
        {
            self.change(GitChange::LoseUnknown(
                "throws away the changes that it has just taken out of a commit or stash"
                    .to_owned(),
            ));
        }
    }

    fn unstage(&mut self, specs: &[&str]) {
        self.note(Event::Unstaged);
        if let Some(repo) = self.repo() {
            let paths = self.pathspecs(&repo, if specs.is_empty() { &[":/"] } else { specs });
            self.change(GitChange::Unstage(paths));
        }
    }

    /// Files are taken from another commit, which changes them as any edit would.
    fn bring_other_version(&mut self, specs: &[&str]) {
        let Some(repo) = self.repo() else { return };
        let gate = repo.root.join(project::GATE_SCRIPT);
        for path in self.pathspecs(&repo, specs) {
            let path = if gate.starts_with(&path) && gate.exists() {
                gate.clone()
            } else {
                path
            };
            if !path.is_dir() {
                self.tracer.emit(Effect::Write {
                    path: holes::path(path),
                    mode: model::WriteMode::Modify,
                    content: Text::default(),
                });
            }
        }
    }

    /// Taking back a commit can take back the release gate, or a check in it.
    pub(super) fn revert(&mut self, words: &[String]) {
        self.change(GitChange::Advance);
        let args = Args::abbreviated(
            words,
            "-m -X --mainline --strategy --strategy-option --cleanup",
        );
        let Some(repo) = self
            .repo()
            .filter(|repo| repo.root.join(project::GATE_SCRIPT).exists())
        else {
            return;
        };
        let changes = [
            "show",
            "--format=",
            "--name-only",
            "--diff-merges=first-parent",
            "--end-of-options",
        ];
        let changed = || {
            repo.text(
                &[
                    &changes,
                    args.operands.as_slice(),
                    &["--", project::GATE_SCRIPT],
                ]
                .concat(),
            )
        };
        if !args.operands.is_empty() && changed().is_ok_and(|names| !names.is_empty()) {
            self.bring_other_version(&[":/"]);
        }
    }

    pub(super) fn reset(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "");
        let target = args
            .operands
            .first()
            .copied()
            .filter(|first| *first != "HEAD" && args.separator != Some(0));
        if args.has("--hard --merge --keep") {
            if args.has("--hard") {
                self.discard(&[":/"], true);
            }
            if let Some(target) = target {
                self.move_branch(None, target);
            }
            return;
        }
        let moves_head = args.operands.len() == 1
            && target.is_some_and(|target| self.tracer.is_folder(target).is_none());
        if moves_head {
            self.note(Event::Dirtied)
        } else {
            self.unstage(args.operands_from(usize::from(args.operand(0) == "HEAD")))
        }
        if moves_head {
            self.change(GitChange::Advance);
        }
    }

    pub(super) fn checkout(&mut self, name: &str, words: &[String]) {
        let args = Args::abbreviated(
            words,
            "-b -B -c -C --orphan --create --force-create --conflict",
        );
        let creates = args.has("-b -B -c -C --orphan --create --force-create");
        let is_path = |word: &str| {
            word.starts_with(':') || word.contains('*') || self.tracer.is_folder(word).is_some()
        };
        let is_revision = |word: &str| self.is_commit(word);
        let revisions = match args.separator {
            _ if name == "switch" || creates => args.operands.len(),
            Some(separator) => separator,
            None => usize::from(!is_path(args.operand(0)) || is_revision(args.operand(0))),
        };
        let specs = args.operands_from(revisions);
        if !specs.is_empty() && !args.has("-p --patch --ours --theirs") {
            if revisions > 0 && args.operand(0) != "HEAD" {
                self.bring_other_version(specs);
            }
            return self.discard(specs, revisions > 0);
        }
        if args.switch("-f --force --discard-changes", "--no-force") == Some(true) {
            self.discard(&[":/"], true);
        }
        if let Some(branch) = args.value("-B -C --force-create") {
            self.move_branch(Some(branch), args.operands.first().unwrap_or(&"HEAD"));
        }
        if let Some(branch) = args.value("-b -c --create") {
            args.operands
                .iter()
                .chain([&branch])
                .for_each(|kept| self.note(Event::Kept((*kept).to_owned())));
        }
        let stays = !creates && self.branch_in_head_file().as_deref() == Some(args.operand(0));
        let named = args
            .value("-b -B -c -C --orphan --create --force-create")
            .or(args.operands.first().copied());
        match named.filter(|_| specs.is_empty() && !args.has("-p --patch")) {
            Some(_) if args.has("-d --detach") => self.note(Event::Switched(String::new())),
            Some("-" | "@{-1}") => {
                let earlier = self.look(|repo| {
                    repo.text_if_any(&["rev-parse", "-q", "--verify", "--abbrev-ref", "@{-1}"])
                });
                let now = self.checked_out_branches();
                let has_switched = self.branch_in_head_file().filter(|first| *first != now[0]);
                self.note(Event::Switched(
                    has_switched.or(earlier.flatten()).unwrap_or_default(),
                ));
            }
            Some("HEAD" | "@") | None => {}
            // Whatever a new branch is called, it is none of those that exist.
            Some(name) if !is_known(name) && args.has("-b -c --orphan --create") => {
                self.note(Event::Switched(String::new()))
            }
            Some(name) => self.note(Event::Switched(
                name.trim_start_matches("origin/").to_owned(),
            )),
        }
        if !stays && (!creates || !args.operands.is_empty()) {
            self.change(GitChange::Advance);
        }
    }

    pub(super) fn checkout_index(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "--prefix");
        if args.has("-f --force") && !args.has("--prefix --temp") {
            self.discard(
                if args.has("-a --all --stdin") {
                    &[":/"]
                } else {
                    &args.operands
                },
                false,
            );
        }
    }

    /// Without `-u`, only the index is replaced.
    pub(super) fn read_tree(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "");
        if args.has("--reset") && args.has("-u") {
            self.discard(&[":/"], true);
        }
        self.note(Event::Unstaged);
    }

    /// `git diff | git apply -R` is `git restore` by other means.
    pub(super) fn reverse_diff(&mut self, words: &[String]) {
        let Some(diffed) = self
            .tracer
            .latest_arguments(&["git", "diff"])
            .filter(|_| !Args::parse(words, "").has("--cached --check"))
        else {
            return self.change(GitChange::Advance);
        };
        let specs: Vec<&str> = diffed
            .iter()
            .map(String::as_str)
            .filter(|word| !word.is_empty() && self.tracer.is_folder(word).is_some())
            .collect();
        self.discard(
            if specs.is_empty() { &[":/"] } else { &specs },
            diffed.iter().any(|word| word.contains("HEAD")),
        );
    }

    pub(super) fn restore(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-s --source");
        let staged = args.has("-S --staged");
        if staged && !args.has("-W --worktree") {
            self.unstage(&args.operands);
        } else if !args.has("-p --patch --ours --theirs") {
            self.discard(
                if args.has("--pathspec-from-file") {
                    &[":/"]
                } else {
                    &args.operands
                },
                staged,
            );
            if args.has("-s --source") {
                self.bring_other_version(&args.operands);
            }
        }
    }

    /// Asks git's own dry run what would go.
    pub(super) fn clean(&mut self, words: &[String]) {
        const LOSS: &str = "deletes the files that git does not track";
        let args = Args::abbreviated(words, "-e --exclude");
        let is_forced = args.has("-f --force")
            || self.setting("clean.requireForce").as_deref() == Some("false");
        if args.switch("-n --dry-run", "--no-dry-run") == Some(true) || args.has("-i") || !is_forced
        {
            return;
        }
        let Some(repo) = self.repo_at_risk(LOSS) else {
            return;
        };
        let folder = paths::resolve(&self.tracer.locate(".").unwrap_or_default());
        let mut git = repo.command();
        git.arg("-C")
            .arg(&folder)
            .args(["-c", "core.quotePath=false", "clean", "-n", "-ff"]);
        git.args(["-d", "-x", "-X"].into_iter().filter(|flag| args.has(flag)));
        git.args(
            args.values("-e --exclude")
                .into_iter()
                .map(|pattern| format!("--exclude={pattern}")),
        );
        git.arg("--").args(
            args.operands
                .iter()
                .filter(|_| args.operands.iter().all(|spec| is_known(spec))),
        );
        let Ok(listing) = output(&mut git) else {
            return self.change(GitChange::LoseUnknown(LOSS.to_owned()));
        };
        let untracked_are_saved = self.saved() == Some(true)
            || self
                .events()
                .contains(&Event::StagedAll { untracked: true });
        for name in String::from_utf8_lossy(&listing)
            .lines()
            .filter_map(|line| line.strip_prefix("Would remove "))
        {
            let name = name
                .strip_prefix('"')
                .and_then(|name| name.strip_suffix('"'))
                .map_or_else(|| name.to_owned(), shell::unescape);
            let path = paths::absolute(&folder, name);
            if !untracked_are_saved || !matches!(repo.is_ignored(&path), Ok(false)) {
                self.tracer.delete_path(&path);
            }
        }
    }

    pub(super) fn remove_or_move(&mut self, name: &str, words: &[String]) {
        let args = Args::abbreviated(words, "");
        if args.has("-n --dry-run") {
            return;
        }
        if args.has("--cached") {
            return self.unstage(&args.operands);
        }
        let is_forced = args.has("-f --force");
        if name == "mv" {
            return self.tracer.exec_words(
                &[
                    &["mv", if is_forced { "-f" } else { "-n" }, "--"],
                    args.operands.as_slice(),
                ]
                .concat(),
            );
        }
        // Without force, git refuses to remove a file that has changes.
        if is_forced {
            self.discard(&args.operands, true);
        }
        for from in self
            .repo()
            .map(|repo| self.pathspecs(&repo, &args.operands))
            .unwrap_or_default()
        {
            self.tracer.emit(Effect::Move {
                from: holes::path(from),
                to: None,
            });
        }
    }
}
