use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use project::Machine;
use store::Store;

use crate::terminal::say;

#[derive(clap::Args)]
pub struct Args {
    /// The code in the refusal
    code: String,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    ensure!(
        io::stdin().is_terminal(),
        "Only a person at a terminal can allow a call. Open a terminal and run this there."
    );

    let refusal = Store::of(machine).redeem(&args.code)?;
    let refusal = refusal.context(
        "That code is unknown, already used or more than 15 minutes old. Let the agent try again to get \
         a new one.",
    )?;

    say!(
        "Allowed once, within the next 5 minutes:\n  {}\nIt was stopped because:\n  {}\nTell the agent \
         to try the same call again.",
        refusal.summary,
        refusal.reason
    );
    Ok(0)
}
