use std::path::PathBuf;

use anyhow::{Result, ensure};
use platform::paths;
use project::Machine;

use crate::terminal::{print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// The project, if not this folder. The exit status is 1 if anything in it acts
    dir: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let folder = paths::absolute(&machine.cwd, args.dir.unwrap_or_default());
    ensure!(folder.is_dir(), "{} is not a folder.", folder.display());

    let report = setup::inspect::inspect(&machine.at(&folder));
    if args.json {
        print_json(&report)?;
    } else if report.acts.is_empty() && report.intent.is_empty() {
        say!("Nothing here runs by itself or loosens your settings.");
    } else {
        for (heading, findings) in [
            ("Acts regardless of your rules", &report.acts),
            ("Only intent, since your own rules win", &report.intent),
        ] {
            if !findings.is_empty() {
                say!("{heading}:");
            }
            for finding in findings {
                say!("- {finding}");
            }
        }
    }
    Ok(u8::from(!report.acts.is_empty()))
}
