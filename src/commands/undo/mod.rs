//! `handhold undo`. It goes by the checkpoints of turns, or by the copies that were saved before a question.

mod copies;
pub mod turns;

use std::path::PathBuf;

use anyhow::{Result, bail};
use platform::paths;
use project::Machine;
use undo::checkpoints::Wish;
use undo::{Header, Snapshots};

use super::history::caught_up;
use crate::terminal::{confirm, print_json, say};

const MOST_ITEMS_SHOWN: usize = 25;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["wanted", "turn", "to", "before", "list"]))]
pub struct Args {
    /// The ID of a turn or a saved copy, and single paths to bring back. With neither, the latest loss is undone
    #[arg(value_name = "ID|PATH")]
    wanted: Vec<String>,
    /// Take back the latest turn that changed files
    #[arg(long)]
    turn: bool,
    /// Take back all turns after this one. `handhold history` shows their IDs
    #[arg(long, value_name = "ID")]
    to: Option<String>,
    /// Take back this turn and all after it
    #[arg(long, value_name = "ID")]
    before: Option<String>,
    /// List the copies that were saved before a question
    #[arg(long)]
    list: bool,
    /// With --list, print JSON
    #[arg(long, requires = "list")]
    json: bool,
    #[command(flatten)]
    asking: Asking,
}

#[derive(clap::Args, Clone, Copy)]
pub struct Asking {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Asking {
    fn goes_ahead(self) -> Result<bool> {
        Ok(self.yes || confirm("Go ahead? Whatever this replaces is saved first.")?)
    }
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    if args.list {
        let headers = Snapshots::of(machine).list();
        if args.json {
            print_json(&headers)?;
        } else {
            copies::show_list(machine, &headers);
        }
        return Ok(0);
    }

    let of_turns = args.to.map(Wish::To).or(args.before.map(Wish::Before));
    match of_turns.or(args.turn.then_some(Wish::LatestTurn)) {
        Some(wish) => turns::take_back(machine, &wish, args.asking),
        None => undo_loss(machine, &args.wanted, args.asking),
    }
}

/// Brings back what is named, or else the latest loss, from whichever kind of copy is newer.
fn undo_loss(machine: &Machine, wanted: &[String], asking: Asking) -> Result<u8> {
    let snapshots = Snapshots::of(machine);
    let headers = snapshots.list();
    let named = wanted
        .first()
        .and_then(|id| headers.iter().find(|header| header.id == *id));
    let only: Vec<PathBuf> = wanted[usize::from(named.is_some())..]
        .iter()
        .map(|path| paths::resolve_entry(&paths::absolute(&machine.cwd, path)))
        .collect();

    let checkpoints = named.is_none().then(|| caught_up(machine)).flatten();
    let history = checkpoints
        .as_ref()
        .map(|checkpoints| checkpoints.history())
        .transpose()?;
    let wish = match (wanted, &history) {
        ([], _) => Wish::Loss,
        ([id], Some(history)) if history.has_turn(id) => {
            return turns::take_back_in(machine, Some(history), &Wish::Turn(id.clone()), asking);
        }
        _ => Wish::Paths(only.clone()),
    };
    // Both kinds may hold the same version of a path, which would then come back twice.
    let is_on_record = |header: &Header| {
        history
            .as_ref()
            .is_some_and(|history| history.covers(&header.id, &only))
    };
    let others: Vec<Header> = headers
        .iter()
        .filter(|header| !is_on_record(header))
        .cloned()
        .collect();
    let plan = history
        .map(|history| history.plan(&wish))
        .transpose()?
        .flatten();

    match (
        plan,
        copies::choose(machine, &snapshots, &others, named, &only)?,
    ) {
        (Some(plan), Some((header, items))) if header.time > plan.time() => {
            copies::restore(machine, header, &items, asking)
        }
        (Some(plan), _) => turns::carry_out(machine, &plan, &wish, asking),
        (None, Some((header, items))) => copies::restore(machine, header, &items, asking),
        (None, None) if only.iter().any(|path| !paths::exists(path)) => bail!(
            "No saved copy has the ID or the path \"{}\". `handhold history` and `handhold undo --list` show them all.",
            wanted.join(" ")
        ),
        (None, None) => {
            say!(
                "There is nothing to bring back here. To take back all that the agent did last, run `handhold undo --turn`. `handhold history` and `handhold undo --list` show what has been saved."
            );
            Ok(1)
        }
    }
}
