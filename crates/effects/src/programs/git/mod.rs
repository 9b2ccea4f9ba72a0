//! git: its global options and aliases, and the subcommands that need no file of their own.

mod branches;
mod push;
mod pushed_tags;
mod settings;
mod showing;
mod tags;
mod worktree;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use model::{Effect, Extent, GitChange};
use platform::paths;
use project::git::{GitError, Repo};

use crate::args::{Args, among, owned};
use crate::holes::{self, UNKNOWN};
use crate::languages::shell::{Script, run as run_shell, run_text};
use crate::programs::unpacking::apply_patch;
use crate::state::git_history::Event;
use crate::state::{Moment, Player, Site, Tracer};
pub use settings::husky;
pub use tags::{folder_to_tag, tag_by_tool, tag_here};

/// An alias cannot hide any of these, so they need no look at the configuration.
const READ_ONLY: &str = "status rev-list ls-files ls-tree ls-remote remote describe shortlog merge-base check-ignore show-ref \
    for-each-ref name-rev count-objects fsck version help archive bundle notes bisect range-diff cherry diff-tree \
    diff-index diff-files hash-object format-patch verify-tag verify-commit var whatchanged show-branch maintenance repack \
    sparse-checkout check-attr write-tree commit-tree merge-tree lfs update-index pack-refs difftool mergetool";

const FOLDER_QUESTIONS: &str = "--show-toplevel --git-dir --absolute-git-dir --git-common-dir";

struct Git<'t, 'm> {
    tracer: &'t mut Tracer<'m>,
    /// From `-c` and the environment.
    settings: Vec<(String, String)>,
    /// The first look at the repository that failed.
    failure: OnceCell<GitError>,
}

impl Drop for Git<'_, '_> {
    fn drop(&mut self) {
        if let Some(error) = self.failure.take() {
            self.tracer.emit(Effect::CouldNotLook(error.to_string()));
        }
    }
}

pub fn run(tracer: &mut Tracer, _: &str, words: &[String]) {
    let (global, rest) = Args::leading(
        words,
        "-C -c --git-dir --work-tree --namespace --config-env",
    );
    if let Some(folder) = global.value("-C")
        && let folders = tracer.candidates(folder)
        && folders != [folder]
    {
        for choice in folders {
            let replaced = words.iter().map(|word| word.replace(folder, &choice));
            tracer.deeper(|tracer| run(tracer, "git", &replaced.collect::<Vec<String>>()));
        }
        return;
    }

    tracer.isolated(|tracer| {
        let git_dir = global
            .value("--git-dir")
            .map(str::to_owned)
            .or_else(|| tracer.variables.get("GIT_DIR").map(|dir| dir.to_string()));
        let of_git_dir = git_dir
            .as_deref()
            .and_then(|dir| dir.trim_end_matches('/').strip_suffix(".git"))
            .filter(|dir| !dir.is_empty());
        for folder in global
            .values("-C")
            .into_iter()
            .chain(global.value("--work-tree").or(of_git_dir))
        {
            let is_anywhere = folder.starts_with(crate::holes::is_hole);
            tracer.cwd = tracer
                .absolute(&format!("{}{folder}", if is_anywhere { "/" } else { "" }))
                .into();
        }
        let pair = |text: &str| {
            text.split_once('=')
                .map_or((text.to_owned(), "true".to_owned()), |(key, value)| {
                    (key.to_owned(), value.to_owned())
                })
        };
        let mut settings: Vec<(String, String)> =
            global.values("-c").into_iter().map(pair).collect();
        settings.extend(
            global
                .values("--config-env")
                .into_iter()
                .map(pair)
                .map(|(key, name)| (key, tracer.variable(&name))),
        );
        settings.extend(settings_from_environment(tracer));
        if rest.len() < words.len() {
            tracer.record_run("git", rest);
        }
        Git::new(tracer, settings).subcommand(rest, &[]);
    });
}

fn settings_from_environment(tracer: &mut Tracer) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    while let Some(key) = tracer
        .variables
        .get(&format!("GIT_CONFIG_KEY_{}", settings.len()))
    {
        settings.push((
            key.to_string(),
            tracer.variable(&format!("GIT_CONFIG_VALUE_{}", settings.len())),
        ));
    }
    settings
}

impl<'t, 'm> Git<'t, 'm> {
    fn new(tracer: &'t mut Tracer<'m>, settings: Vec<(String, String)>) -> Self {
        Self {
            tracer,
            settings,
            failure: OnceCell::new(),
        }
    }

    /// Asks git about the repository. Gives `None` if there is none here, or if git fails; the second
    /// becomes an effect, so the caller can go on without the answer.
    fn look<T>(&self, question: impl FnOnce(&Repo) -> Result<T, GitError>) -> Option<T> {
        question(&*self.repo()?)
            .map_err(|error| self.failure.set(error))
            .ok()
    }

    /// Whether the revision names a commit now.
    fn is_commit(&self, revision: &str) -> bool {
        self.look(|repo| repo.commit(revision)).flatten().is_some()
    }

    fn subcommand(&mut self, words: &[String], aliases: &[&str]) {
        let Some((name, rest)) = words.split_first() else {
            return;
        };
        if matches!(rest.first().map(String::as_str), Some("-h" | "--help")) {
            return;
        }
        match name.as_str() {
            "diff" | "show" | "log" | "blame" | "cat-file" | "grep" => self.show(name, rest),
            "rev-parse" if rest.len() == 1 && among(&rest[0], FOLDER_QUESTIONS) => {
                self.print_folder(&rest[0])
            }
            "branch" if rest == ["--show-current"] => self.print_branch(),
            "rev-parse" if rest == ["--abbrev-ref", "HEAD"] => self.print_branch(),
            "symbolic-ref"
                if rest.contains(&"--short".to_owned())
                    && Args::parse(rest, "").operands == ["HEAD"] =>
            {
                self.print_branch()
            }
            "rev-parse" if rest == ["HEAD"] => self.tracer.print("HEAD\n"),
            "init" => {
                self.tracer.git.has_made_repo = true;
                let args = Args::parse(rest, "-b --initial-branch --template");
                let folder = self
                    .tracer
                    .locate(args.operands.first().unwrap_or(&"."))
                    .filter(|folder| folder.is_dir() && !args.has("--bare"));
                folder
                    .into_iter()
                    .for_each(|folder| self.tracer.machine.expect_repo(&paths::resolve(&folder)));
            }
            "clone" => note_clone(
                self.tracer,
                &Args::parse(
                    rest,
                    "-b -o -c -j --branch --depth --origin --config --filter --reference",
                )
                .operands,
            ),
            "add" | "stage" => self.add(rest),
            "commit" => self.commit(rest),
            "reset" => self.reset(rest),
            "checkout" | "switch" => self.checkout(name, rest),
            "restore" => self.restore(rest),
            "clean" => self.clean(rest),
            "rm" | "mv" => self.remove_or_move(name, rest),
            "worktree" | "submodule" => self.nested(name, rest),
            "checkout-index" => self.checkout_index(rest),
            "read-tree" => self.read_tree(rest),
            "stash" => self.stash(rest),
            "branch" => self.branch(rest),
            "tag" => self.tag(rest),
            "update-ref" | "symbolic-ref" | "fast-import" | "flow" => self.plumbing(name, rest),
            "fetch" => self.fetch(rest),
            "push" | "send-pack" => self.push(name, rest),
            "subtree" => self.subtree(rest),
            "config" => self.config(rest),
            "credential" if rest.first().is_some_and(|action| action == "fill") => {
                self.tracer.print_credential("a password saved in git")
            }
            "filter-branch" | "filter-repo" | "reflog" | "gc" | "prune" => {
                self.forget_history(name, rest)
            }
            "apply"
                if self.tracer.stdin.is_some()
                    && rest.iter().any(|word| among(word, "-R --reverse")) =>
            {
                self.reverse_diff(rest)
            }
            "apply" | "am" => {
                let args = Args::parse(rest, "-p --directory");
                if !args.has("--check --stat --numstat --cached") {
                    apply_patch(self.tracer, &args.operands);
                }
            }
            "revert" => self.revert(rest),
            "merge" | "pull" | "rebase" | "cherry-pick" => {
                if name == "merge" && !rest.iter().any(|word| word == "--no-commit") {
                    Args::parse(rest, "-m -s -X")
                        .operands
                        .iter()
                        .for_each(|merged| self.note(Event::Kept((*merged).to_owned())));
                }
                if name == "rebase" {
                    self.note_rebased_branch(rest);
                }
                self.change(GitChange::Advance);
            }
            _ if among(name, READ_ONLY) || aliases.contains(&name.as_str()) => {}
            _ => self.alias(name, rest, aliases),
        }
    }

    fn print_folder(&mut self, question: &str) {
        let folder = self.repo().map(|repo| match question {
            "--show-toplevel" => repo.root.clone(),
            "--git-common-dir" => repo.common_dir(),
            _ => repo.own_dir(),
        });
        let text = folder.map_or_else(|| UNKNOWN.to_owned(), |folder| folder.display().to_string());
        self.tracer.print(&(text + "\n"));
    }

    fn alias(&mut self, name: &str, arguments: &[String], aliases: &[&str]) {
        let Some(text) = self
            .setting(&format!("alias.{name}"))
            .or_else(|| self.corrected(name))
        else {
            return;
        };
        if let Some(script) = text.strip_prefix('!') {
            let root = self.repo().map(|repo| repo.root.display().to_string());
            let (script, label) = (format!("{script} \"$@\""), format!("git {name}"));
            let run = |tracer: &mut Tracer| {
                tracer.in_folder(root.as_deref(), |tracer| {
                    run_shell(
                        tracer,
                        &Script {
                            arguments,
                            ..Script::of(&script)
                        },
                    )
                })
            };
            return self.tracer.follow(label.clone(), label, run);
        }
        let words = [shlex::split(&text).unwrap_or_default(), arguments.to_vec()].concat();
        self.tracer.record_run("git", &words);
        if words.first().is_some_and(|first| first.starts_with('-')) {
            self.tracer.exec_as("git", &words);
        } else if aliases.len() < shell::MAX_DEPTH {
            self.subcommand(&words, &[aliases, &[name]].concat());
        }
    }

    /// With `help.autocorrect`, git runs what a typo was meant to be.
    fn corrected(&mut self, typo: &str) -> Option<String> {
        self.setting("help.autocorrect")
            .filter(|mode| !among(mode, "0 false off no never show prompt"))?;
        let acting = [
            "push", "tag", "reset", "checkout", "restore", "clean", "branch", "stash", "switch",
        ];
        acting
            .into_iter()
            .find(|name| strsim::osa_distance(typo, name) <= 1)
            .map(str::to_owned)
    }

    fn repo(&self) -> Option<Rc<Repo>> {
        let folder = self
            .tracer
            .locate(".")
            .filter(|folder| holes::is_known_path(&folder))?;
        self.tracer.machine.repo_at(&paths::resolve(&folder))
    }

    fn change(&mut self, change: GitChange) {
        if let Some(repo) = self.repo() {
            self.tracer.emit(Effect::Git {
                repo: repo.root.clone(),
                change,
            });
        }
    }

    /// The repository, for a command that can lose work. If it cannot be looked at, the loss is noted as it is.
    fn repo_at_risk(&mut self, loss: &str) -> Option<Rc<Repo>> {
        let place = match &self.tracer.site {
            _ if self.repo().is_some() => return self.repo(),
            Site::Remote(name)
            | Site::Container {
                name,
                throwaway: false,
                ..
            } => format!("on {name}"),
            Site::Here
                if self
                    .tracer
                    .cwd
                    .to_string_lossy()
                    .starts_with(&format!("/{UNKNOWN}")) =>
            {
                "in a folder that is only known when it runs".to_owned()
            }
            _ => return None,
        };
        self.tracer.emit(Effect::Destroy(format!("{loss} {place}")));
        None
    }

    fn note(&mut self, event: Event) {
        if let Some(repo) = self.repo() {
            let moment = self.tracer.now();
            self.tracer
                .git
                .events
                .push((repo.root.clone(), event, moment));
        }
    }

    /// What has happened in this repository, newest first. Reassuring events count only if they are certain.
    fn events(&mut self) -> Vec<Event> {
        let root = self.repo().map(|repo| repo.root.clone());
        self.tracer.spend(8 * self.tracer.git.events.len());
        let counts = |event: &Event, moment: Moment| {
            matches!(
                event,
                Event::Dirtied | Event::Fetched | Event::Unstaged | Event::Tagged { .. }
            ) || self.tracer.is_certain(moment)
        };
        let own = self
            .tracer
            .git
            .events
            .iter()
            .rev()
            .filter(|(repo, event, moment)| Some(repo) == root.as_ref() && counts(event, *moment));
        own.map(|(_, event, _)| event.clone()).collect()
    }

    fn nested(&mut self, name: &str, words: &[String]) {
        let args = Args::parse(words, "-b -B --reason");
        match (name, args.operand(0)) {
            ("worktree", "add") => {
                let Some(folder) = self.tracer.locate(args.operand(1)) else {
                    return;
                };
                let branch = args
                    .value("-b -B")
                    .or(args.operands.get(2).copied())
                    .unwrap_or(paths::name(&folder));
                self.tracer
                    .git
                    .checkouts
                    .push((folder.clone(), branch.to_owned()));
            }
            ("worktree", "remove") | ("submodule", "deinit") if args.has("-f --force") => {
                args.operands_from(1)
                    .iter()
                    .for_each(|folder| self.tracer.delete(folder, Extent::Tree));
            }
            ("submodule", "foreach") => {
                let from_foreach = Args::leading(words, "").1;
                let command = Args::leading(&from_foreach[1..], "").1.join(" ");
                for folder in self
                    .repo()
                    .map(|repo| repo.submodules().to_vec())
                    .unwrap_or_default()
                {
                    self.tracer
                        .in_folder(Some(&folder.to_string_lossy()), |tracer| {
                            run_text(tracer, &command)
                        });
                }
            }
            _ => {}
        }
    }

    fn forget_history(&mut self, name: &str, words: &[String]) {
        let args = Args::parse(words, "");
        let loss = match name {
            _ if args.has("--dry-run --analyze") || (args.has("-n") && name != "filter-branch") => {
                return;
            }
            "filter-branch" | "filter-repo" => "rewrites the project's whole history",
            "reflog" if !among(args.operand(0), "expire delete drop") => return,
            "gc" if !matches!(args.value("--prune"), Some("now" | "all")) => return,
            _ => "erases git's record of earlier states, from which lost work is recovered",
        };
        if self.repo_at_risk(loss).is_some() {
            self.change(GitChange::LoseUnknown(loss.to_owned()));
        }
    }

    /// The paths that pathspecs cover. Wildcards and magic are left to git.
    fn pathspecs(&mut self, repo: &Repo, specs: &[&str]) -> Vec<PathBuf> {
        let folder = paths::resolve(&self.tracer.locate(".").unwrap_or_default());
        let specs: Vec<String> = specs
            .iter()
            .flat_map(|spec| {
                self.tracer
                    .expand_names(spec, Extent::Tree)
                    .unwrap_or_else(|| owned(&[":/"]))
            })
            .collect();
        if specs
            .iter()
            .any(|spec| spec == ":/" || !holes::is_known(spec))
        {
            return vec![repo.root.clone()];
        }
        if !specs
            .iter()
            .any(|spec| spec.starts_with(':') || spec.contains(['*', '?']))
        {
            return specs
                .iter()
                .map(|spec| paths::resolve_entry(&paths::absolute(&folder, spec)))
                .collect();
        }
        let start = [
            "-C",
            &folder.to_string_lossy(),
            "ls-files",
            "-z",
            "--full-name",
            "-c",
            "-o",
            "--exclude-standard",
            "--",
        ]
        .map(str::to_owned);
        let arguments: Vec<&str> = start.iter().chain(&specs).map(String::as_str).collect();
        repo.files(&arguments)
            .unwrap_or_else(|_| vec![repo.root.clone()])
    }
}

/// Takes a repository's address and, optionally, the folder for it.
pub fn note_clone(tracer: &mut Tracer, operands: &[&str]) {
    let name = operands.first().and_then(|address| {
        address
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', ':'])
            .next()
    });
    if let Some(folder) = operands
        .get(1)
        .copied()
        .or(name)
        .and_then(|folder| tracer.locate(folder))
    {
        tracer
            .git
            .checkouts
            .push((folder.clone(), UNKNOWN.to_owned()));
        tracer.emit(Effect::Clone(holes::path(folder)));
    }
}
