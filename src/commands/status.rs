use anyhow::Result;
use gate::Gate;
use gate::git_hooks::{self, State};
use project::Machine;
use store::Store;

use crate::terminal::{print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let standing = Store::of(machine)
        .standing(machine)
        .map_err(anyhow::Error::msg)?;
    if args.json {
        return print_json(&standing).map(|()| 0);
    }

    say!("Project:        {}", machine.display(&standing.project));
    match standing.level {
        Some(level) => say!("Security level: {level} of 3 (ASVS)"),
        None => say!("Security level: not set"),
    }
    match &standing.addendum {
        Some(file) => say!("Intake:         recorded in {}", machine.display(file)),
        None => say!("Intake:         not done; run `handhold intake`"),
    }

    let hooks = machine
        .repo_at(machine.project())
        .map(|repo| git_hooks::state(machine, &repo))
        .transpose()?;
    let also = if hooks == Some(State::InForce) {
        ", also run by git itself"
    } else {
        ""
    };
    match Gate::find(machine.project()) {
        Ok(Some(gate)) => say!("Release gate:   {}{also}", gate.name()),
        Ok(None) => say!("Release gate:   none; `handhold gate init` adds one"),
        Err(failure) => say!("Release gate:   {failure}"),
    }
    if let Some(State::Lapsed(words)) = hooks {
        say!("                {words}");
    }

    say!("Reviews:");
    for (agent, review) in &standing.reviews {
        say!("  {agent:<19} {}", review.words());
    }
    if let Some(objection) = &standing.objection {
        say!("{}", objection.words());
    }
    Ok(0)
}
