use std::env;

use anyhow::{Context, Result};
use hosts::Agent;
use project::Machine;
use setup::doctor::{Depth, Status};
use setup::install::{Fate, Manifest, Options, Plan, UsersChanges};

use crate::terminal::{confirm, say};

#[derive(clap::Args)]
pub struct Args {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// Only list what would change
    #[arg(long)]
    dry_run: bool,
    /// Protect this agent, in place of all that are found; may be repeated
    #[arg(long = "agent", value_name = "NAME", value_parser = crate::cli::agent_parser())]
    agents: Vec<&'static dyn Agent>,
    /// Also turn on Claude Code's own sandbox, which hides secrets from the programs that it starts
    #[arg(long)]
    sandbox: bool,
    /// Also register where no project can turn the guard off (needs sudo)
    #[arg(long)]
    managed: bool,
    /// Bring back the rules and files of handhold's that you removed or edited
    #[arg(long)]
    restore: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let program = env::current_exe()?;
    let agents = if args.agents.is_empty() {
        found_agents(machine)?
    } else {
        args.agents
    };

    // Under sudo, files in the user's home would end up belonging to root.
    let is_managed_only = args.managed && machine.environment().get("SUDO_USER").is_some();
    let mut plans = Vec::new();
    if args.managed {
        plans.push(setup::install::plan_managed(&program)?);
    }
    if !is_managed_only {
        let options = Options {
            agents: agents.clone(),
            sandbox: args.sandbox,
            users_changes: if args.restore {
                UsersChanges::Restore
            } else {
                UsersChanges::Keep
            },
        };
        plans.push(
            setup::install::plan_install(machine, &options, &program)
                .context("Nothing was changed")?,
        );
        let titles: Vec<&str> = agents.iter().map(|agent| agent.title()).collect();
        say!("Protecting {}.", titles.join(", "));
    }

    let has_changes = show(machine, &plans);
    if args.dry_run {
        return Ok(0);
    }
    if has_changes && !args.yes && !confirm("Go ahead?")? {
        return Ok(1);
    }

    for (position, plan) in plans.into_iter().enumerate() {
        let hint = if args.managed && position == 0 {
            "Run this again with sudo in front"
        } else {
            "The install is not complete. Fix the cause and run it again"
        };
        plan.apply().context(hint)?;
    }

    if is_managed_only {
        say!("Done. Run `handhold doctor` without sudo to test it.");
        return Ok(0);
    }
    Ok(self_test(machine, &agents))
}

/// Returns the exit status.
fn self_test(machine: &Machine, agents: &[&dyn Agent]) -> u8 {
    let checks = setup::doctor::examine(&machine.at(&machine.home), Some(agents), Depth::Thorough);
    super::doctor::show(checks.iter().filter(|check| check.status != Status::Ok));
    if checks.iter().any(|check| check.status == Status::Failed) {
        say!("The self-test failed, so do not rely on the guard yet.");
        return 1;
    }

    say!(
        "handhold is installed, and passed its self-test. It applies from your agent's next start."
    );
    if machine
        .environment()
        .installed("handhold", &machine.home.join(".npm"))
        .is_none()
    {
        say!(
            "To type just `handhold`, add this line to ~/.zshrc or ~/.bashrc:\n  export \
             PATH=\"$HOME/.handhold/bin:$PATH\""
        );
    }
    0
}

fn found_agents(machine: &Machine) -> Result<Vec<&'static dyn Agent>> {
    let protected = Manifest::read(&machine.home)?.agents;
    let found: Vec<&'static dyn Agent> = hosts::ALL
        .into_iter()
        .filter(|agent| protected.contains(agent.name()) || agent.is_present(machine))
        .collect();
    Ok(if found.is_empty() {
        vec![hosts::DEFAULT]
    } else {
        found
    })
}

/// Lists what the plans do, and returns whether that is anything.
pub fn show(machine: &Machine, plans: &[Plan]) -> bool {
    let mut has_changes = false;
    for plan in plans {
        for (file, fate) in plan.changes() {
            let verb = match fate {
                Fate::Removed => "remove",
                Fate::Written if file.exists() => "change",
                Fate::Written => "add",
            };
            say!("  {verb:<6} {}", machine.at(&machine.home).display(file));
            has_changes = true;
        }
        for file in &plan.kept {
            say!("  kept   {}, which you edited", machine.display(file));
        }
    }

    match plans.last() {
        Some(plan) if has_changes => say!(
            "Your own settings stay as they are. Each changed file is first copied to {}.",
            machine.display(&plan.backups_dir())
        ),
        _ => say!("There is nothing to change."),
    }
    has_changes
}
