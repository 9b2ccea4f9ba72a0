use anyhow::{Context, Result};
use hosts::claude::hooks;
use project::Machine;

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
        setup::install::plan_managed_uninstall()
    } else {
        setup::install::plan_uninstall(machine)
    };
    let plans = [plan.context("Nothing was changed")?];

    if super::install::show(machine, &plans) {
        if !args.yes && !confirm("Remove handhold?")? {
            return Ok(1);
        }
        let [plan] = plans;
        plan.apply()?;
        say!(
            "handhold is removed. Restart any agent that is running. The log and saved copies are still \
             in ~/.handhold."
        );
    }

    if !args.managed && hooks::guards_all_tools(&hooks::managed_file()) {
        // The user's own copy is gone, so the managed one has to do this.
        let program = std::path::Path::new(hosts::claude::settings::MANAGED_DIR)
            .join(hosts::registration::BINARY);
        match setup::install::plan_managed_uninstall().and_then(setup::install::Plan::apply) {
            Ok(()) => say!("The managed registration is removed too."),
            Err(_) => say!(
                "The managed registration is still there. To remove it: sudo {} uninstall --managed",
                hosts::registration::quoted(&program)
            ),
        }
    }
    Ok(0)
}
