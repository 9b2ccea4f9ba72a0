//! Limits. This rule sees the tags that an agent's tool call plainly makes. A compiled program or an
//! editor can tag unseen: `handhold gate install` binds those through git's own hooks, which can in
//! turn be skipped, so CI on tag push is the last layer. The gate proves only what it checks, and it
//! checks the working tree. A tool that bumps the version and tags in one step is checked before the bump.
//! A gate that arrives through a merge is trusted.

use effects::{Effect, GitChange, Step, Tag, ToolCall};
use facts::git::Repo;
use facts::{Place, paths};
use gate::Gate;
use store::config::WithoutGate;

use crate::{Case, Verdict};

use crate::context::Context;
use crate::rule::{Cost, Objection, Rule, Sample};

pub const RULE: Rule = Rule {
    id: "release-gate",
    summary: "Making or pushing a tag while the repository's gate says no",
    explanation: "The gate is `scripts/release-gate.sh`, or else the task `release:gate`. It also \
        refuses when the gate hangs or cannot run, or when the same command changes the code first. It \
        asks when the tag is for another commit or repository than the one checked. With no gate, \
        `[release] without_gate` decides.",
    advice: "Tag the checked-out commit, in a call of its own, once everything is committed. If the gate \
        said no, fix what it reports first: `handhold gate run` shows its full output.",
    cost: Cost::Slow,
    sample: Sample::Gated,
    stops: &["git tag -a v1.0.0 -m \"First release\"", "gh release create v1.0.0"],
    passes: &["git tag --list", "git push origin main"],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Option<Objection> {
    let mut passed = Vec::new();
    let tags = context.steps.iter().enumerate().filter_map(|(at, step)| match &step.effect {
        Effect::Tag(tag) => Some((tag, step, &context.steps[..at])),
        _ => None,
    });
    let objections = tags.filter_map(|(tag, step, earlier)| {
        let (verdict, reason) = examine(context, tag, earlier, &mut passed)?;
        Some(Objection::new(reason, &step.via).with(verdict))
    });
    let mut question = None;
    for objection in objections {
        if objection.verdict == Some(Verdict::Deny) {
            return Some(objection);
        }
        question.get_or_insert(objection);
    }
    question
}

/// `passed` holds the repositories whose gate has already passed for this call.
fn examine(
    context: &Context,
    tag: &Tag,
    earlier: &[Step],
    passed: &mut Vec<std::path::PathBuf>,
) -> Option<(Verdict, String)> {
    let machine = context.machine;
    let which = tag.name.as_ref().map_or("a release tag".to_owned(), |name| format!("the tag {name}"));
    let unchecked = |what: String| {
        Some((
            Verdict::Ask,
            format!("This makes or publishes {which} {what}. The release gate has not checked that code."),
        ))
    };
    let Some(folder) = &tag.folder else {
        return unchecked("in a repository that is only known once it runs".to_owned());
    };
    let Some(repo) = machine.repo_at(&paths::resolve(folder)) else {
        return tag.forge_repo.as_ref().and_then(|name| unchecked(format!("in {name}")));
    };
    let named = tag.forge_repo.as_ref().map(|name| (name, repo.is_known_as(name)));
    if let Some((name, Some(false))) = named {
        return unchecked(format!("in {name}, which is not this repository"));
    }
    if !passed.contains(&repo.root) {
        match Gate::find_for_tag(&repo) {
            Err(failure) => return Some((Verdict::Deny, failure.to_string())),
            Ok(None) if tag.target.as_ref().is_some_and(|target| gate::is_in_commit(&repo, target)) => {
                return unchecked("on another commit, whose gate is not checked out".to_owned());
            }
            Ok(None) => return without_gate(context),
            Ok(Some(_)) if earlier.iter().any(|step| changes_code(context, &repo, step)) => {
                return Some((Verdict::Deny, "This changes the code and then tags it, so the release gate would check something other than what is tagged. The tag has to be a step of its own.".to_owned()));
            }
            Ok(Some(gate)) => {
                if let Err(reason) = pass(context, &gate, &repo, tag) {
                    return Some((Verdict::Deny, reason));
                }
                passed.push(repo.root.clone());
            }
        }
    }
    if let Some((name, None)) = named
        && !name
            .rsplit('/')
            .next()
            .is_some_and(|last| last.eq_ignore_ascii_case(paths::name(&machine.main_checkout())))
    {
        return unchecked(format!("in {name}, which may not be this repository"));
    }
    if tagged_commit(&repo, tag, earlier) != repo.commit("HEAD") {
        return unchecked("on another commit than the one that is checked out".to_owned());
    }
    if repo.has_changes() {
        context.notice(gate::SAW_CHANGES.to_owned());
    }
    None
}

/// A forge tags the server's commit, unless this call pushes the branch first.
fn tagged_commit(repo: &Repo, tag: &Tag, earlier: &[Step]) -> Option<String> {
    let target = tag.target.as_deref().unwrap_or("HEAD");
    let pushes_it = |step: &Step| match &step.effect {
        Effect::Git { repo: root, change: GitChange::Push(branches) } if *root == repo.root => {
            let branch = tag.target.clone().or_else(|| repo.branch());
            branches.iter().any(|(_, pushed)| Some(pushed) == branch.as_ref())
        }
        _ => false,
    };
    let on_server = || {
        repo.commit(&format!("origin/{target}"))
            .or_else(|| repo.commit("@{upstream}").filter(|_| tag.target.is_none()))
    };
    (tag.on_forge && !earlier.iter().any(pushes_it)).then(on_server).flatten().or_else(|| repo.commit(target))
}

fn without_gate(context: &Context) -> Option<(Verdict, String)> {
    let words =
        "This repository has no release gate, so nothing checks its tags. `handhold gate init` adds one."
            .to_owned();
    match context.case.config.release.without_gate {
        WithoutGate::Ask => Some((Verdict::Ask, words)),
        WithoutGate::Deny => Some((Verdict::Deny, words)),
        WithoutGate::Warn => {
            context.notice(words);
            None
        }
    }
}

fn changes_code(context: &Context, repo: &Repo, step: &Step) -> bool {
    match &step.effect {
        Effect::Git {
            repo: root,
            change: GitChange::Commit | GitChange::Advance | GitChange::Discard(_),
        } => *root == repo.root,
        Effect::Write { path, .. } | Effect::Delete { path, .. } | Effect::Move { from: path, .. } => {
            let real = paths::resolve(path);
            paths::is_within(&real, &repo.root)
                && !real.starts_with(repo.root.join(".git"))
                && context.machine.place(&real) != Place::Temp
                && !repo.is_ignored(&real)
        }
        _ => false,
    }
}

fn pass(context: &Context, gate: &Gate, repo: &Repo, tag: &Tag) -> Result<(), String> {
    let (machine, seconds) = (context.machine, context.case.config.release.timeout_seconds);
    // A gate that tags would otherwise be judged without end.
    let waived = [RULE.id, "intake", "review", "threat-model"].map(str::to_owned);
    let (there, call) = (machine.at(&repo.root), ToolCall::shell("handhold gate run"));
    let judged = crate::judge(&Case { machine: &there, call: &call, waived: &waived, ..*context.case })
        .map_err(|error| format!("The release gate cannot be checked: {error}."))?;
    let is_harmless = judged.findings.is_empty();
    if (tag.exists || !is_harmless) && gate::has_passed(machine, repo) {
        return Ok(());
    }
    if !is_harmless {
        return Err(format!(
            "The release gate was not run, because it does something that needs your approval. Once `handhold gate run` has passed, the tag can be made.\n{}",
            judged.reasons()
        ));
    }
    let Some(wait) = context.case.wait else {
        context.notice(format!("The release gate ({}) would run now and decide.", gate.name()));
        return Ok(());
    };
    wait(seconds);
    gate.run(machine, repo, seconds).map(drop).map_err(|failure| failure.to_string())
}
