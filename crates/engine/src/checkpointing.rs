//! The looks before and after a call that may write.

use std::io;
use std::path::{Path, PathBuf};

use hosts::{Decision, RawCall, Reply};
use model::{Action, Effect, GitChange, Location, Step, UnknownTarget, WriteMode};
use platform::paths;
use project::Machine;
use shell::Args;
use store::Mark;
use store::log::{Record, safe_text};
use undo::checkpoints::{self, Author, Call, Checkpoints, End, Scope, Seen, Wish};

use crate::Hook;
use crate::before::Attempt;

/// How many of a plan's ordinary steps a question lists.
const MOST_STEPS_ASKED: usize = 10;
const GIT_OFFER: &str = "This project has no git history. handhold can take back recent turns (see `handhold \
    history`), but git keeps every version for good. To start using it, ask the agent to run `git init`.";

impl Attempt<'_> {
    /// Saves all that the call could destroy. Returns the root of the project, unless the call only reads.
    pub(crate) fn begin_checkpoint(
        &self,
        raw: &RawCall,
        steps: &[Step],
        record: &Record,
        reply: &mut Reply,
    ) -> Option<PathBuf> {
        if !steps.iter().any(|step| may_write(&step.effect)) {
            return None;
        }
        let (hook, machine) = (self.hook, self.machine);
        let is_file_tool = |action: &Action| {
            matches!(
                action,
                Action::Write { .. }
                    | Action::Edit { .. }
                    | Action::Delete(_)
                    | Action::Move { .. }
            )
        };
        let scope = if self.call.actions.iter().all(is_file_tool) {
            Scope::Named
        } else if raw.may_go_on_running() {
            Scope::Background
        } else {
            Scope::Project
        };

        let (named, judged) = foreseen(machine, steps);
        let is_plain = |effect: &Effect| {
            !may_write(effect)
                || matches!(
                    effect,
                    Effect::Write { .. } | Effect::Delete { .. } | Effect::Move { .. }
                )
        };
        let is_foreseen = steps.iter().all(|step| is_plain(&step.effect))
            && !judged
                .iter()
                .any(|path| paths::is_within(machine.project(), path));
        let call = Call {
            id: hook.checkpoint_id(&record.id),
            author: Author::Call {
                turn: hook.turn(),
                summary: safe_text(&record.input),
                snapshot: record.snapshot.clone(),
            },
            scope,
            named,
            judged,
            is_asked: matches!(reply.decision, Some(Decision::Ask(_))),
            is_foreseen,
        };

        // Another call's look may have to be waited for.
        (hook.wait)(2 * self.config.undo.snapshot_seconds);
        let root = machine.project();
        let seen = Checkpoints::at(machine, root).begin(call, Some(&self.config.undo));
        let makes_repo = record.input.contains("git init") || record.input.contains("git clone");
        if seen.as_ref().is_ok_and(|seen| seen.is_first)
            && machine.repo_at(root).is_none()
            && !makes_repo
        {
            reply.add_notice(GIT_OFFER);
        }
        hook.tell(seen, reply);
        Some(root.to_path_buf())
    }

    /// What an undo or a redo of turns among the steps would do, for the question about it.
    pub(crate) fn undo_plan(&self, steps: &[Step]) -> Option<String> {
        let wish = steps.iter().find_map(|step| match &step.effect {
            Effect::Run(command) if command.program == "handhold" => wish_in(
                &command
                    .arguments
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<String>>(),
            ),
            _ => None,
        })?;

        // Where no plan can be made, the command itself says why.
        let checkpoints = Checkpoints::nearest(self.machine)?;
        checkpoints.catch_up(&self.config.undo).ok()?;
        let plan = checkpoints.history().ok()?.plan(&wish).ok()??;
        Some(model::wording::printable(&plan.lines(MOST_STEPS_ASKED).join("\n")).to_string())
    }
}

impl Hook<'_> {
    /// Records what the call has changed in the project at `root`. Returns whether that is anything.
    pub(crate) fn end_checkpoint(
        &self,
        root: &Path,
        id: &str,
        end: End,
        reply: &mut Reply,
    ) -> bool {
        let limits = self.store().config().unwrap_or_default().undo;
        (self.wait)(2 * limits.snapshot_seconds);
        let seen =
            Checkpoints::at(self.machine, root).end(&self.checkpoint_id(id), end, Some(&limits));
        let has_changed = seen.as_ref().is_ok_and(|seen| seen.has_changed);
        self.tell(seen, reply);
        has_changed
    }

    /// Two conversations may use the same id.
    fn checkpoint_id(&self, id: &str) -> String {
        format!("{} {id}", self.payload.session)
    }

    /// Passes on what a look has found. A look that fails stops no call, and is reported once a day.
    pub(crate) fn tell(&self, seen: io::Result<Seen>, reply: &mut Reply) {
        let store = self.store();
        let seen = match seen {
            Ok(seen) => seen,
            Err(error) => {
                let warning = format!(
                    "Changes to this project cannot be undone for now, because no checkpoint could be saved: {error}."
                );
                if store.get::<bool>(Mark::Warned, &warning).is_none() {
                    _ = store.put(Mark::Warned, &warning, &true);
                    reply.add_notice(&warning);
                }
                return;
            }
        };

        if !seen.losses.is_empty() {
            let names = checkpoints::name_losses(self.machine, &seen.losses);
            reply.add_warning(&format!(
                "The agent has just deleted or replaced work that was saved nowhere else: {names}. \
                 If that was not meant, `handhold undo` brings it back."
            ));
        }
        for warning in &seen.warnings {
            reply.add_notice(warning);
        }

        // Not every agent says when a turn ends.
        if (seen.is_full || (seen.has_changed && store.tidy()))
            && let Ok(config) = store.config()
        {
            _ = checkpoints::prune(self.machine, &config.undo);
            _ = undo::Snapshots::of(self.machine).prune(&config.undo);
        }
    }
}

fn may_write(effect: &Effect) -> bool {
    !effect.only_reads() && !matches!(effect, Effect::Fetch { .. } | Effect::Disclose { .. })
}

/// The resolved paths that the steps name, and those of them whose loss the rules have judged.
fn foreseen(machine: &Machine, steps: &[Step]) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut changed, mut judged) = (Vec::new(), Vec::new());
    for step in steps {
        match &step.effect {
            Effect::Write {
                path,
                mode: WriteMode::Replace | WriteMode::Rewrite,
                ..
            } => judged.push(paths::resolve(path)),
            Effect::Write { path, .. } => changed.push(paths::resolve(path)),
            Effect::Delete { path, .. } => judged.push(paths::resolve_entry(path)),
            Effect::Move { from, to } => {
                judged.push(paths::resolve_entry(from));
                changed.extend(to.iter().map(|to| paths::resolve_entry(to)));
            }
            Effect::DeleteUnknown(UnknownTarget {
                candidates: Some(candidates),
                ..
            }) => judged.extend(candidates.iter().map(|path| paths::resolve_entry(path))),
            Effect::Database {
                location: Location::File(path),
                ..
            } => judged.push(paths::resolve(path)),
            Effect::Git {
                change: GitChange::Discard(files),
                ..
            } => judged.extend(files.iter().cloned()),
            _ => {}
        }
    }

    changed.extend(judged.iter().cloned());
    // A folder that holds the project, or the store itself, is not watched entry by entry.
    let is_too_wide = |path: &Path| {
        paths::is_within(machine.project(), path) || paths::is_within(path, &machine.guard_dir())
    };
    changed.retain(|path| !machine.is_disposable(path) && !is_too_wide(path));
    (changed, judged)
}

/// What `handhold` with these arguments takes back, if that is turns or an undo.
fn wish_in(arguments: &[String]) -> Option<Wish> {
    let args = Args::parse(arguments, "--to --before");
    let id = |option: &str| args.value(option).map(str::to_owned);
    match args.operand(0) {
        "redo" => Some(Wish::Redo),
        "undo" if args.has("--turn") => Some(Wish::LatestTurn),
        "undo" => id("--to")
            .map(Wish::To)
            .or(id("--before").map(Wish::Before))
            .or_else(|| Some(Wish::Turn(args.operand(1).to_owned()))),
        _ => None,
    }
}
