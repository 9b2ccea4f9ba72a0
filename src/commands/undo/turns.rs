//! Undoing from checkpoints.

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use project::Machine;
use store::{Mark, Store};
use undo::checkpoints::{Applied, History, Plan, Wish};

use super::{Asking, MOST_ITEMS_SHOWN};
use crate::commands::history::caught_up;
use crate::terminal::{count, say};

/// Takes back turns, or an undo.
pub fn take_back(machine: &Machine, wish: &Wish, asking: Asking) -> Result<u8> {
    let checkpoints = caught_up(machine);
    let history = checkpoints
        .as_ref()
        .map(|checkpoints| checkpoints.history())
        .transpose()?;
    take_back_in(machine, history.as_ref(), wish, asking)
}

/// The same, with the history already read. It is `None` where the project has no checkpoints.
pub fn take_back_in(
    machine: &Machine,
    history: Option<&History>,
    wish: &Wish,
    asking: Asking,
) -> Result<u8> {
    if let Wish::To(id) | Wish::Before(id) = wish
        && !history.is_some_and(|history| history.has_turn(id))
    {
        bail!("No turn in this project has the ID \"{id}\". `handhold history` shows them all.");
    }

    if let Some(plan) = history
        .map(|history| history.plan(wish))
        .transpose()?
        .flatten()
    {
        return carry_out(machine, &plan, wish, asking);
    }
    match wish {
        Wish::Redo => say!("There is no undo to take back in this project."),
        Wish::To(id) => say!(
            "No turn after {id} is left to take back. To take that one back too, run `handhold undo --before {id}`."
        ),
        _ => say!(
            "There is no turn left to take back in this project. `handhold history` shows them all."
        ),
    }
    Ok(1)
}

/// Shows the plan, asks, and does it.
pub fn carry_out(machine: &Machine, plan: &Plan, wish: &Wish, asking: Asking) -> Result<u8> {
    for line in plan.lines(MOST_ITEMS_SHOWN) {
        say!("{line}");
    }
    if !asking.goes_ahead()? {
        return Ok(1);
    }

    let progress = ProgressBar::new(plan.length() as u64);
    let Applied {
        failures,
        unrecorded,
        set_aside,
    } = plan.apply(|| progress.inc(1));
    progress.finish_and_clear();
    for (path, error) in failures.iter().take(MOST_ITEMS_SHOWN) {
        say!(
            "Could not put {} back as it was: {error}.",
            machine.display(path)
        );
    }
    if let Some(folder) = set_aside {
        say!(
            "handhold's own folder could not take the files that this replaced, so they are in {}.",
            machine.display(&folder)
        );
    }
    if let Some(error) = &unrecorded {
        say!("`handhold redo` cannot take this back, because it could not be recorded: {error}.");
    }
    if !failures.is_empty() {
        say!(
            "{} failed. Run this again once that is put right.",
            count(failures.len(), "item")
        );
        return Ok(1);
    }

    // If this is not noted, plain `undo` offers the same copy again, and says that it replaces newer work.
    let is_redo = matches!(wish, Wish::Redo);
    for snapshot in plan.snapshots() {
        _ = Store::of(machine).put(Mark::Restored, &snapshot, &!is_redo);
    }
    match plan.length() {
        0 => say!(
            "No file was changed. `handhold undo PATH` brings back a file's old version even if it has been changed since."
        ),
        _ if is_redo || unrecorded.is_some() => say!("Done."),
        _ => say!("Done. To take this back, run `handhold redo`."),
    }
    Ok(0)
}
