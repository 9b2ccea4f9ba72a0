use std::path::PathBuf;

use anyhow::Result;
use model::wording;
use platform::{files, paths};
use project::Machine;

use crate::terminal::{print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// Write it to this file in place of printing it
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Accepted for uniformity: the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let (document, gaps) = scan::bom(machine)?;
    match args.output {
        None => print_json(&document)?,
        Some(file) => {
            files::replace(
                &paths::absolute(&machine.cwd, &file),
                format!("{document:#}\n").as_bytes(),
                0o644,
            )?;
            say!("Wrote {}.", file.display());
        }
    }

    for gap in gaps {
        eprintln!("NOT listed: {}.", wording::printable(&gap));
    }
    Ok(0)
}
