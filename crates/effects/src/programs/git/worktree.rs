//! Subcommands that change the working tree or the index.

use std::path::{Path, PathBuf};

use model::{Effect, GitChange, StageScope, Text, WriteMode};
use platform::paths;
use project::GATE_SCRIPT;
use project::git::{FileState, GitError, Repo, output};
use shell::Args;

use super::aborting::Reset;
use super::arriving::Arrival;
use super::{Event, Git};
use crate::holes::{self, is_known};

const LOSS: &str = "throws away uncommitted changes";
/// The options with which `checkout` and `switch` make a branch.
const CREATING: &str = "-b -B -c -C --orphan --create --force-create";
/// The options with which `checkout` and `restore` overwrite a file that is in conflict.
const TAKING_SIDES: &str = "--ours --theirs -m --merge --conflict";

/// Where the content comes from that overwrites tracked files.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RestoredFrom {
    /// What is staged survives.
    Index,
    /// Another version, such as one side of a merge. What is staged survives, but work on a conflict does not.
    OtherVersion,
    Commit,
}

/// Which changes this call has committed or stashed.
#[derive(PartialEq)]
pub(super) enum Saved {
    Nothing,
    Tracked,
    Everything,
}

impl Git<'_, '_> {
    pub(super) fn add(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "");
        if args.has("-n --dry-run") {
            return;
        }
        let Some(repo) = self.repo() else { return };

        let everything = args.operands.is_empty() && args.has("-A -u --all --update");
        let paths = self.pathspecs(&repo, if everything { &[":/"] } else { &args.operands });
        let untracked = !args.has("-u --update");
        if paths.contains(&repo.root) {
            self.note(Event::StagedAll { untracked });
        }

        let scope = if !untracked {
            StageScope::Tracked
        } else if args.has("-f --force") {
            StageScope::Ignored
        } else {
            StageScope::Untracked
        };
        self.change(GitChange::Stage { paths, scope });
    }

    pub(super) fn commit(&mut self, words: &[String]) {
        let valued = "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer";
        let args = Args::abbreviated(words, valued);
        if args.has("--dry-run") {
            return;
        }
        let Some(repo) = self.repo() else { return };

        let names_paths = !args.operands.is_empty();
        let takes_all = args.has("-a --all");
        if takes_all || names_paths {
            let paths = self.pathspecs(&repo, or_everything(&args.operands));
            if names_paths && !args.has("-i --include") {
                self.change(GitChange::Unstage(vec![repo.root.clone()]));
            }
            self.change(GitChange::Stage {
                paths,
                scope: StageScope::Tracked,
            });
        }

        let staged_all = self.events().into_iter().find_map(|event| match event {
            Event::StagedAll { untracked } => Some(untracked),
            _ => None,
        });
        if !names_paths && (takes_all || staged_all.is_some()) {
            let untracked = staged_all == Some(true);
            let unless_failed = self.commit_may_fail(&args).then(|| self.tracer.position());
            if unless_failed.is_some() {
                self.tracer.rely_on_next_step();
            }
            self.note(Event::Saved {
                untracked,
                unless_failed,
            });
        }
        self.change(GitChange::Commit);
    }

    /// A save counts only if it is certain, and nothing has changed the working tree since.
    pub(super) fn saved(&mut self) -> Saved {
        let succeeded = self.tracer.succeeded_steps();
        for event in self.events() {
            match event {
                Event::Saved {
                    unless_failed: Some(step),
                    ..
                } if !succeeded.contains(&step) => {}
                Event::Saved {
                    untracked: true, ..
                } => return Saved::Everything,
                Event::Saved {
                    untracked: false, ..
                } => return Saved::Tracked,
                Event::Dirtied => break,
                _ => {}
            }
        }
        Saved::Nothing
    }

    /// Notes the changes that are lost when the tracked files under these pathspecs are overwritten.
    pub(super) fn discard(&mut self, specs: &[&str], restored: RestoredFrom) {
        let Some(repo) = self.repo_at_risk(LOSS) else {
            return;
        };
        self.change(GitChange::Advance);
        if self.saved() != Saved::Nothing {
            return;
        }

        let events = self.events();
        let staged_too = restored == RestoredFrom::Commit || events.contains(&Event::Unstaged);
        // Staging a new file makes it one that a hard reset deletes.
        let untracked_too = staged_too && events.contains(&Event::StagedAll { untracked: true });
        let Ok(status) = repo.status() else {
            return self.change(GitChange::LoseUnknown(LOSS.to_owned()));
        };

        let (mut files, mut conflicts) = (Vec::new(), Vec::new());
        for path in self.pathspecs(&repo, specs) {
            // Taking another version settles a conflict. Resetting everything drops the merge.
            let settles = !staged_too || path != repo.root;
            for (file, state) in status.touching(&path) {
                let list = match state {
                    FileState::Changed {
                        conflicted: true, ..
                    } if settles => &mut conflicts,
                    FileState::Changed { unstaged, .. } if unstaged || staged_too => &mut files,
                    FileState::Untracked if untracked_too => &mut files,
                    _ => continue,
                };
                list.push(file.to_path_buf());
            }
        }
        // The index has no one version of a file in conflict, so git leaves that file alone.
        if staged_too || restored != RestoredFrom::Index {
            files.extend(
                self.look(|repo| repo.hand_made(conflicts))
                    .unwrap_or_default(),
            );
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
            let paths = self.pathspecs(&repo, or_everything(specs));
            self.change(GitChange::Unstage(paths));
        }
    }

    /// Files are taken from another commit, which changes them as any edit would.
    fn bring_other_version(&mut self, specs: &[&str]) {
        let Some(repo) = self.repo() else { return };
        let gate = repo.root.join(GATE_SCRIPT);
        for path in self.pathspecs(&repo, specs) {
            let path = if gate.starts_with(&path) && gate.exists() {
                gate.clone()
            } else {
                path
            };
            if !path.is_dir() {
                self.tracer.emit(Effect::Write {
                    path: holes::path(path),
                    mode: WriteMode::Modify,
                    content: Text::default(),
                });
            }
        }
    }

    /// Taking back a commit can take back the release gate, or a check in it.
    pub(super) fn revert(&mut self, words: &[String]) {
        let valued = "-m -X --mainline --strategy --strategy-option --cleanup";
        let args = Args::abbreviated(words, valued);
        if self.gives_up("revert", &args) {
            return;
        }
        self.change(GitChange::Advance);

        let Some(repo) = self.repo() else { return };
        if args.operands.is_empty() || !repo.root.join(GATE_SCRIPT).exists() {
            return;
        }

        let mut question = vec!["show", "--format=", "--name-only"];
        question.extend(["--diff-merges=first-parent", "--end-of-options"]);
        question.extend(&args.operands);
        question.extend(["--", GATE_SCRIPT]);
        if repo.text(&question).is_ok_and(|names| !names.is_empty()) {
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
            let how = if args.has("--hard") {
                Arrival::Forced
            } else {
                Arrival::Switch
            };
            self.overwrite_untracked(target.unwrap_or("HEAD"), &[":/"], how);
            if args.has("--hard") {
                self.discard(&[":/"], RestoredFrom::Commit);
                self.recurse_if_asked(&args, &[":/"]);
            } else if args.has("--merge") {
                self.discard_hand_made(Reset::StagedAndConflicted);
            }
            if let Some(target) = target {
                self.move_branch(None, target);
            }
            return;
        }

        let moves_head = args.operands.len() == 1
            && target.is_some_and(|target| self.tracer.is_folder(target).is_none());
        if moves_head {
            self.note(Event::Dirtied);
            self.change(GitChange::Advance);
        } else {
            self.unstage(args.operands_from(usize::from(args.operand(0) == "HEAD")));
        }
    }

    /// `name` is `checkout` or `switch`.
    pub(super) fn checkout(&mut self, name: &str, words: &[String]) {
        let args = Args::abbreviated(words, &format!("{CREATING} --conflict"));
        let creates = args.has(CREATING);
        let revisions = if name == "switch" || creates {
            args.operands.len()
        } else {
            self.count_revisions(&args)
        };
        let specs = args.operands_from(revisions);
        if !specs.is_empty() && !args.has("-p --patch") {
            self.recurse_if_asked(&args, specs);
            if revisions == 0 && args.has(TAKING_SIDES) {
                return self.discard(specs, RestoredFrom::OtherVersion);
            }
            if revisions == 0 {
                return self.discard(specs, RestoredFrom::Index);
            }

            self.overwrite_untracked(args.operand(0), specs, Arrival::Forced);
            if args.operand(0) != "HEAD" {
                self.bring_other_version(specs);
            }
            return self.discard(specs, RestoredFrom::Commit);
        }

        let target = args.operands.first().copied();
        if args.switch("-f --force", "--no-force") == Some(true) {
            self.overwrite_untracked(target.unwrap_or("HEAD"), &[":/"], Arrival::Forced);
        } else if let Some(target) = target
            && !args.has("-p --patch --no-overwrite-ignore")
        {
            self.overwrite_untracked(target, &[":/"], Arrival::Switch);
        }
        if args.switch("-f --force --discard-changes", "--no-force") == Some(true) {
            self.discard(&[":/"], RestoredFrom::Commit);
            self.recurse_if_asked(&args, &[":/"]);
        }

        if let Some(branch) = args.value("-B -C --force-create") {
            self.move_branch(Some(branch), args.operands.first().unwrap_or(&"HEAD"));
        }
        if let Some(branch) = args.value("-b -c --create") {
            for &kept in args.operands.iter().chain([&branch]) {
                self.note(Event::Kept(kept.to_owned()));
            }
        }

        if specs.is_empty() && !args.has("-p --patch") {
            self.note_switch(&args);
        }
        let stays = if creates {
            args.operands.is_empty()
        } else {
            self.branch_in_head_file().as_deref() == Some(args.operand(0))
        };
        if !stays {
            self.change(GitChange::Advance);
        }
    }

    /// How many operands of `git checkout` come before its paths.
    fn count_revisions(&self, args: &Args) -> usize {
        if let Some(separator) = args.separator {
            return separator;
        }

        let first = args.operand(0);
        let is_path =
            first.starts_with(':') || first.contains('*') || self.tracer.is_folder(first).is_some();
        usize::from(!is_path || self.is_commit(first))
    }

    fn note_switch(&mut self, args: &Args) {
        let Some(named) = args.value(CREATING).or(args.operands.first().copied()) else {
            return;
        };

        let branch = match named {
            _ if args.has("-d --detach") => String::new(),
            "-" | "@{-1}" => self.previous_branch(),
            "HEAD" | "@" => return,
            // Whatever a new branch is called, it is none of those that exist.
            _ if !is_known(named) && args.has("-b -c --orphan --create") => String::new(),
            _ => named.trim_start_matches("origin/").to_owned(),
        };
        self.note(Event::Switched(branch));
    }

    /// What `git checkout -` goes back to. Empty if that is no branch.
    fn previous_branch(&self) -> String {
        let question = ["rev-parse", "-q", "--verify", "--abbrev-ref", "@{-1}"];
        let before_call = self.look(|repo| repo.text_if_any(&question)).flatten();

        let now = self.checked_out_branches();
        let left_by_call = self.branch_in_head_file().filter(|first| *first != now[0]);
        left_by_call.or(before_call).unwrap_or_default()
    }

    pub(super) fn checkout_index(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "--prefix");
        if !args.has("-f --force") || args.has("--prefix --temp") {
            return;
        }

        let takes_all = args.has("-a --all --stdin");
        let specs: &[&str] = if takes_all { &[":/"] } else { &args.operands };
        self.discard(specs, RestoredFrom::Index);
    }

    /// Without `-u`, only the index is replaced.
    pub(super) fn read_tree(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "");
        if args.has("--reset") && args.has("-u") {
            self.discard(&[":/"], RestoredFrom::Commit);
        }
        self.note(Event::Unstaged);
    }

    /// `git diff | git apply -R` is `git restore` by other means.
    pub(super) fn reverse_diff(&mut self, words: &[String]) {
        let Some(diffed) = self.tracer.latest_arguments(&["git", "diff"]) else {
            return self.change(GitChange::Advance);
        };
        if Args::parse(words, "").has("--cached --check") {
            return self.change(GitChange::Advance);
        }

        let specs: Vec<&str> = diffed
            .iter()
            .map(String::as_str)
            .filter(|word| !word.is_empty() && self.tracer.is_folder(word).is_some())
            .collect();
        let restored = if diffed.iter().any(|word| word.contains("HEAD")) {
            RestoredFrom::Commit
        } else {
            RestoredFrom::Index
        };
        self.discard(or_everything(&specs), restored);
    }

    pub(super) fn restore(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-s --source");
        let staged = args.has("-S --staged");
        if staged && !args.has("-W --worktree") {
            return self.unstage(&args.operands);
        }
        if args.has("-p --patch") {
            return;
        }

        let is_unlisted = args.has("--pathspec-from-file");
        let specs: &[&str] = if is_unlisted { &[":/"] } else { &args.operands };
        let restored = if staged {
            RestoredFrom::Commit
        } else if args.has(TAKING_SIDES) || args.has("-s --source") {
            RestoredFrom::OtherVersion
        } else {
            RestoredFrom::Index
        };
        if let Some(source) = args.value("-s --source").or(staged.then_some("HEAD")) {
            self.overwrite_untracked(source, specs, Arrival::Forced);
        }
        self.discard(specs, restored);
        self.recurse_if_asked(&args, specs);
        if args.has("-s --source") {
            self.bring_other_version(&args.operands);
        }
    }

    /// If git cannot say what would go, the loss is noted as one of unknown size.
    pub(super) fn clean(&mut self, words: &[String]) {
        const LOSS: &str = "deletes the files that git does not track";
        let args = Args::abbreviated(words, "-e --exclude");
        let is_forced = args.has("-f --force")
            || self.setting("clean.requireForce").as_deref() == Some("false");
        let is_dry_run = args.switch("-n --dry-run", "--no-dry-run") == Some(true);
        if is_dry_run || args.has("-i") || !is_forced {
            return;
        }

        let Some(repo) = self.repo_at_risk(LOSS) else {
            return;
        };
        let folder = paths::resolve(&self.tracer.locate(".").unwrap_or_default());
        let Ok(removed) = would_clean(&repo, &folder, &args) else {
            return self.change(GitChange::LoseUnknown(LOSS.to_owned()));
        };

        let untracked_are_saved = self.saved() == Saved::Everything
            || self
                .events()
                .contains(&Event::StagedAll { untracked: true });
        for path in removed {
            let is_saved = untracked_are_saved && matches!(repo.is_ignored(&path), Ok(false));
            if !is_saved {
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
            let mut command = vec!["mv", if is_forced { "-f" } else { "-n" }, "--"];
            command.extend(&args.operands);
            return self.tracer.exec_words(&command);
        }

        self.remove_submodules(&args, &args.operands);
        // Without force, git refuses to remove a file that has changes.
        if is_forced {
            self.discard(&args.operands, RestoredFrom::Commit);
        }
        let Some(repo) = self.repo() else { return };
        for from in self.pathspecs(&repo, &args.operands) {
            self.tracer.emit(Effect::Move {
                from: holes::path(from),
                to: None,
            });
        }
    }
}

/// No pathspec stands for the whole repository.
pub(super) fn or_everything<'a>(specs: &'a [&'a str]) -> &'a [&'a str] {
    if specs.is_empty() { &[":/"] } else { specs }
}

/// Asks git's own dry run what `git clean` would remove. Pathspecs with holes stand for the whole folder.
fn would_clean(repo: &Repo, folder: &Path, args: &Args) -> Result<Vec<PathBuf>, GitError> {
    let mut git = repo.command();
    git.arg("-C").arg(folder);
    git.args(["-c", "core.quotePath=false", "clean", "-n", "-ff"]);
    git.args(["-d", "-x", "-X"].into_iter().filter(|flag| args.has(flag)));
    for pattern in args.values("-e --exclude") {
        git.arg(format!("--exclude={pattern}"));
    }
    git.arg("--");
    if args.operands.iter().all(|spec| is_known(spec)) {
        git.args(&args.operands);
    }

    let listing = output(&mut git)?;
    let unquoted = |name: &str| match name
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        Some(escaped) => shell::unescape(escaped),
        None => name.to_owned(),
    };
    Ok(String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(|line| line.strip_prefix("Would remove "))
        .map(|name| paths::absolute(folder, unquoted(name)))
        .collect())
}
