use anyhow::Result;
use project::Machine;
use setup::doctor::{Check, Depth, Status};

use crate::terminal::{print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let checks = setup::doctor::examine(machine, None, Depth::Thorough);
    let works = checks.iter().all(Check::is_fine);

    if args.json {
        print_json(&serde_json::json!({"ok": works, "checks": checks}))?;
    } else {
        show(checks.iter());
        if works {
            say!("All checks passed.");
        } else {
            say!("The guard is NOT fully working. The lines above say what to do.");
        }
    }
    Ok(u8::from(!works))
}

pub fn show<'a>(checks: impl Iterator<Item = &'a Check>) {
    for check in checks {
        let mark = match check.status {
            Status::Ok => "ok",
            Status::Note => "note",
            Status::Waiting => "TO DO",
            Status::Failed => "FAIL",
        };
        say!("{mark:<6}{}: {}", check.subject, check.text);
    }
}
