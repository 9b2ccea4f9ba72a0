use anyhow::Result;
use project::Machine;
use undo::checkpoints::Wish;

use super::undo::{Asking, turns};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    asking: Asking,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    turns::take_back(machine, &Wish::Redo, args.asking)
}
