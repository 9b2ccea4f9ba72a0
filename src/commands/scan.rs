use std::path::PathBuf;

use anyhow::{Result, ensure};
use platform::paths;
use project::Machine;
use scan::{Part, Urgency};
use store::Store;

use crate::terminal::{count, print_json, say};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if nothing blocks a release, 1 if something does, and 2 if a part could not be scanned."
)]
pub struct Args {
    /// The project, if not this folder
    dir: Option<PathBuf>,
    /// Only look for secrets in what is staged, as a pre-commit hook would
    #[arg(long)]
    staged: bool,
    /// Leave a part out; may be repeated
    #[arg(long, value_name = "PART", value_parser = ["files", "history", "dependencies", "code"])]
    skip: Vec<String>,
    /// Record that you accept the risk of this finding, for 90 days
    #[arg(long, value_name = "ID", requires = "reason")]
    accept: Option<String>,
    /// Why you accept it
    #[arg(long, requires = "accept")]
    reason: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print SARIF 2.1.0
    #[arg(long, conflicts_with = "json")]
    sarif: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let folder = paths::absolute(&machine.cwd, args.dir.unwrap_or_default());
    ensure!(folder.is_dir(), "{} is not a folder.", folder.display());
    let machine = machine.at(&folder);
    if let Some((id, reason)) = args.accept.zip(args.reason) {
        let until = scan::accept(machine.project(), &id, &reason)?;
        say!(
            "Recorded in {}: {id} is accepted until {until}. Commit that file.",
            project::ACCEPTED_RISKS
        );
        return Ok(0);
    }
    let whole = [Part::Files, Part::History, Part::Dependencies, Part::Code]
        .into_iter()
        .filter(|part| !args.skip.iter().any(|name| name == part.name()));
    let parts: Vec<Part> = if args.staged {
        vec![Part::Staged]
    } else {
        whole.collect()
    };
    let scan = scan::scan(&machine, &Store::of(&machine).config()?.supply, &parts)?;
    if args.json {
        print_json(&scan)?;
    } else if args.sarif {
        print_json(&scan::sarif(&scan))?;
    } else {
        let headings = [
            (Urgency::Blocks, "Fix before shipping"),
            (Urgency::Soon, "Fix soon"),
            (Urgency::Backlog, "For the backlog"),
            (Urgency::Accepted, "Accepted risks"),
        ];
        for (urgency, heading) in headings {
            let findings: Vec<&scan::Finding> = scan
                .findings
                .iter()
                .filter(|finding| finding.urgency == urgency)
                .collect();
            findings
                .first()
                .into_iter()
                .for_each(|_| say!("{heading}:"));
            findings.iter().for_each(|finding| {
                say!(
                    "- {}{}: {} [{}]",
                    finding.file,
                    finding
                        .line
                        .map(|line| format!(", line {line}"))
                        .unwrap_or_default(),
                    finding.text,
                    finding.id
                )
            });
        }
        scan.scanned
            .iter()
            .for_each(|what| say!("Scanned: {what}."));
        scan.not_scanned
            .iter()
            .for_each(|gap| say!("NOT scanned: {}.", gap.text));
        match scan.status() {
            0 => say!("Nothing in what was scanned blocks a release."),
            1 => say!(
                "{} must be fixed before shipping.",
                count(
                    scan.findings
                        .iter()
                        .filter(|finding| finding.urgency == Urgency::Blocks)
                        .count(),
                    "finding"
                )
            ),
            _ => say!("The scan is incomplete, so it cannot vouch for this project."),
        }
    }
    Ok(scan.status())
}
