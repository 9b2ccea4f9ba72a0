use anyhow::Result;
use project::Machine;
use store::Store;
use undo::checkpoints::{Checkpoints, TurnSummary};

use crate::terminal::{print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// How many turns to show
    #[arg(long, default_value_t = 20, value_name = "NUMBER")]
    last: usize,
    /// Print JSON, with every file
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let mut turns: Vec<TurnSummary> = Vec::new();
    if let Some(checkpoints) = caught_up(machine) {
        turns = checkpoints
            .history()?
            .turns()
            .take(args.last)
            .collect::<Result<_, _>>()?;
    }

    if args.json {
        print_json(&turns)?;
    } else if turns.is_empty() {
        say!("No turn of an agent has changed a file in this project lately.");
    } else {
        for line in turns.iter().flat_map(TurnSummary::lines) {
            say!("{line}");
        }
        say!(
            "\n`handhold undo --turn` takes back the latest turn, and `handhold undo --to ID` all turns after that one."
        );
    }
    Ok(0)
}

/// The project's checkpoints, with what any interrupted call has changed. `None` if it has none.
pub fn caught_up(machine: &Machine) -> Option<Checkpoints<'_>> {
    let checkpoints = Checkpoints::nearest(machine)?;
    let limits = Store::of(machine).config().unwrap_or_default().undo;
    // With a full disk, what is on record can still be brought back.
    _ = checkpoints.catch_up(&limits);
    Some(checkpoints)
}
