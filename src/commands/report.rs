use std::path::PathBuf;

use anyhow::{Context, Result};
use platform::{files, paths};
use project::Machine;

use crate::terminal::say;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it, in place of ~/.handhold/report.html
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let file = args.output.map_or_else(
        || machine.guard_dir().join("report.html"),
        |file| paths::absolute(&machine.cwd, file),
    );
    files::replace(&file, report::page(machine)?.as_bytes(), 0o600)
        .with_context(|| format!("{} cannot be written", file.display()))?;
    say!("Open this in your browser: file://{}", file.display());
    Ok(0)
}
