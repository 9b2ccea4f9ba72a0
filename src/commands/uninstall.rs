use anyhow::{Context, Result};
use facts::Machine;
use hosts::registration::claude;

use crate::terminal::{confirm, say};

#[derive(clap::Args)]
pub struct Args {
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// Remove only the registration that `install --managed` made (needs sudo)
    #[arg(long)]
    managed: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let plan = if args.managed {
        install::plan_managed_uninstall()
    } else {
        install::plan_uninstall(machine)
    };
    let plans = [plan.context("Nothing was changed")?];
    if super::install::show(machine, &plans) {
        if !confirm("Remove handhold?", args.yes)? {
            return Ok(1);
        }
        let [plan] = plans;
        plan.apply()?;
        say!(
            "handhold is removed. Restart any agent that is running. The log and saved copies are still in ~/.handhold."
        );
    }
    if !args.managed && claude::guards_all_tools(&claude::managed_file()) {
        // The user's own copy is gone, so the managed one has to do this.
        let program =
            std::path::Path::new(facts::settings::MANAGED_DIR).join(hosts::registration::BINARY);
        match install::plan_managed_uninstall().and_then(install::Plan::apply) {
            Ok(()) => say!("The managed registration is removed too."),
            Err(_) => say!(
                "The managed registration is still there. To remove it: sudo {} uninstall --managed",
                hosts::registration::quoted(&program)
            ),
        }
    }
    Ok(0)
}
