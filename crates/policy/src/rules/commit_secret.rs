use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use model::{Effect, GitChange, StageScope};
use platform::{paths, text};
use project::Machine;
use project::git::{Additions, FileState, GitError, Repo};

use crate::answer::{Answer, Look};
use crate::context::Context;
use crate::ignoring::Ignoring;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "commit-secret",
    summary: "Staging a secret file, or committing or pushing a real-looking key",
    explanation: "Git keeps every version for good, so a key that is committed has to be replaced. \
        Only what the call adds is looked at: `handhold scan` covers what is already there.",
    advice: "Take the secret out first: add the file to .gitignore and unstage it, or move the \
        value to .env. The user can run `handhold secret set NAME`; `handhold secret list` shows which \
        names are set. If a commit already holds it, tell the user to replace the key.",
    stops: &["git add -f .env"],
    passes: &["git add -A && git commit -m \"Save work\""],
    check,
    ..Rule::DENIES
};

const STAGED: &[&str] = &["diff", "--cached"];

fn check(context: &Context) -> Answer {
    // What is staged afresh replaces what the index holds now.
    let mut restaged: BTreeSet<PathBuf> = BTreeSet::new();
    // Git compares the index for the first commit while the files to be staged are looked at.
    let mut first_commit = context.steps.iter().find_map(|step| match &step.effect {
        Effect::Git {
            repo,
            change: GitChange::Commit,
        } => Some(context.machine.repo_at(repo)?.additions(STAGED)),
        _ => None,
    });

    let mut ignoring = Ignoring::default();

    Answer::first(context.steps.iter().map(|step| {
        ignoring.follow(step);
        let look = look_at(
            context,
            &step.effect,
            &ignoring,
            &mut restaged,
            &mut first_commit,
        );
        let look =
            look.map(|found| found.map(|words| format!("{words}. Git would keep it for good")));
        Answer::of_look(look, "puts a secret into git", &step.via)
    }))
}

fn look_at(
    context: &Context,
    effect: &Effect,
    ignoring: &Ignoring,
    restaged: &mut BTreeSet<PathBuf>,
    first_commit: &mut Option<Additions>,
) -> Look {
    let machine = context.machine;
    if let Effect::Run(command) = effect
        && command.after(&["git", "commit"]).is_some()
    {
        return Ok(secrets::find(command.line().as_bytes())
            .pop()
            .map(|key| format!("puts {} into a commit message", key.kind)));
    }
    let Effect::Git { repo, change } = effect else {
        return Ok(None);
    };
    let Some(repo) = machine.repo_at(repo) else {
        return Ok(None);
    };

    let (verb, found) = match change {
        GitChange::Stage { paths, scope } => {
            let files = to_be_staged(context, &repo, ignoring, paths, *scope)?;
            let found = files
                .iter()
                .find_map(|file| in_working_file(machine, &repo, file));
            restaged.extend(files);
            ("stages", found)
        }
        GitChange::Unstage(paths) => {
            restaged.extend(paths.iter().cloned());
            return Ok(None);
        }
        GitChange::Commit => {
            let staged = first_commit
                .take()
                .unwrap_or_else(|| repo.additions(STAGED));
            ("commits", in_additions(machine, &repo, staged, restaged)?)
        }
        GitChange::Push { branches, .. } if !branches.is_empty() => {
            let revisions = branches.iter().map(|branch| branch.source.as_str());
            let mut log = vec!["log", "--ignore-missing"];
            log.extend(
                revisions
                    .filter(|revision| !revision.starts_with('-'))
                    .chain(["--not", "--remotes"]),
            );
            (
                "pushes",
                in_additions(machine, &repo, repo.additions(&log), &BTreeSet::new())?,
            )
        }
        _ => return Ok(None),
    };
    Ok(found.map(|found| format!("{verb} {found}")))
}

fn to_be_staged(
    context: &Context,
    repo: &Repo,
    ignoring: &Ignoring,
    paths: &[PathBuf],
    scope: StageScope,
) -> Result<Vec<PathBuf>, GitError> {
    let ignored = scope == StageScope::Ignored;
    let now_ignored = |file: &Path| ignoring.is_now_ignored(&repo.root, file);
    let mut files = repo.stageable(paths, scope)?;
    // `echo .env >> .gitignore && git add -A` is the cure, and must not be refused.
    files.retain(|file| ignored || now_ignored(file) != Some(true));
    if scope >= StageScope::Untracked {
        let is_ignored = |file: &Path| {
            now_ignored(file).unwrap_or_else(|| matches!(repo.is_ignored(file), Ok(true)))
        };
        let written = context
            .changes()
            .filter(|change| matches!(change.step.effect, Effect::Write { .. }))
            .map(|change| change.real.to_path_buf())
            .filter(|file| context.machine.is_named_secret(file) && (ignored || !is_ignored(file)));
        let new_secrets = written.chain(no_longer_ignored(context, repo, ignoring)?);
        files.extend(
            new_secrets.filter(|file| paths.iter().any(|path| paths::is_within(file, path))),
        );
    }
    Ok(files)
}

/// The secret files that a `.gitignore` kept out until this call changed it.
fn no_longer_ignored(
    context: &Context,
    repo: &Repo,
    ignoring: &Ignoring,
) -> Result<Vec<PathBuf>, GitError> {
    let mut files = Vec::new();
    for folder in ignoring.changed_folders() {
        let ignored = repo
            .status()?
            .touching(folder)
            .filter(|(_, state)| *state == FileState::Ignored);
        files.extend(ignored.flat_map(|(path, _)| context.machine.unsaved(path)));
    }
    files.retain(|file| {
        context.machine.is_named_secret(file)
            && ignoring.is_now_ignored(&repo.root, file) == Some(false)
    });
    Ok(files)
}

fn in_working_file(machine: &Machine, repo: &Repo, file: &Path) -> Option<String> {
    let committed = || repo.read_at("HEAD", file);
    if file.is_symlink() {
        return None;
    }
    if machine.is_named_secret(file) && committed().is_none() {
        return Some(format!("the secret file {}", machine.display(file)));
    }
    let content = text::head(file, text::MAX_BYTES).ok()?;
    let keys = secrets::find(&content);
    let committed = keys.first().and_then(|_| committed()).unwrap_or_default();
    let key = keys
        .iter()
        .find(|key| !committed.contains(&*String::from_utf8_lossy(&content[key.range.clone()])))?;
    Some(format!(
        "{} in {}, line {}",
        key.kind,
        machine.display(file),
        secrets::line_at(&content, key.range.start)
    ))
}

/// The first secret that git's additions hold, outside the `skipped` files and folders.
fn in_additions(
    machine: &Machine,
    repo: &Repo,
    additions: Additions,
    skipped: &BTreeSet<PathBuf>,
) -> Result<Option<String>, GitError> {
    let mut found = None;
    additions.read(|addition| {
        let file = repo.root.join(&addition.file);
        if found.is_some() || file.ancestors().any(|above| skipped.contains(above)) {
            return;
        }

        let place = if addition.commit.is_empty() {
            String::new()
        } else {
            format!(" (commit {})", addition.commit)
        };
        found = match secrets::find(&addition.text).first() {
            Some(key) => {
                let line =
                    addition.first_line + secrets::line_at(&addition.text, key.range.start) - 1;
                Some(format!(
                    "{} in {}, line {line}{place}",
                    key.kind, addition.file
                ))
            }
            None => (addition.is_new_file && machine.is_named_secret(&file))
                .then(|| format!("the secret file {}{place}", addition.file)),
        };
    })?;
    Ok(found)
}
