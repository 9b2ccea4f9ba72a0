//! Known vulnerabilities in the locked dependencies.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use project::Machine;
use store::config::Supply;
use supply::lockfiles::{self, Dependency};
use supply::osv::{self, Advisory, Query};

use crate::{Finding, Scan, Urgency};

/// A whole project takes many more requests than one new package.
const TIME_FACTOR: u64 = 6;
const LOWEST_SCORE_TO_FIX_SOON: f32 = 4.0;

pub(crate) fn check(machine: &Machine, settings: &Supply, files: &[PathBuf], scan: &mut Scan) {
    let inventory = lockfiles::inventory(machine, files);
    for (file, cause) in &inventory.gaps {
        scan.failed(format!(
            "dependencies in {}, because {cause}",
            machine.display(file)
        ));
    }

    let (private, public): (Vec<&Dependency>, Vec<&Dependency>) = inventory
        .dependencies
        .iter()
        .partition(|dependency| dependency.is_private);
    if !private.is_empty() {
        scan.left_out(format!(
            "{} packages that may be private, whose names stay on this computer",
            private.len()
        ));
    }

    let queries: Vec<Query> = public
        .iter()
        .map(|own| Query {
            ecosystem: own.ecosystem,
            name: &own.name,
            version: Some(&own.version),
        })
        .collect();
    let deadline = Instant::now() + Duration::from_secs(TIME_FACTOR * settings.timeout_seconds);
    let count = public.len();
    let found = match osv::advisories(&settings.osv_url, &queries, deadline) {
        Ok(found) => found,
        Err(cause) => {
            return scan.failed(format!(
                "{count} dependencies, because the vulnerability database gave no answer ({cause})"
            ));
        }
    };

    scan.scanned
        .push(format!("{count} dependencies for known vulnerabilities"));
    for (dependency, advisories) in public.iter().zip(found) {
        for advisory in advisories {
            scan.findings.push(finding(machine, dependency, advisory));
        }
    }
}

fn finding(machine: &Machine, dependency: &Dependency, advisory: Advisory) -> Finding {
    let urgency = match advisory.score {
        _ if advisory.is_malware() => Urgency::Blocks,
        Some(score) if score > supply::HIGHEST_TOLERATED_SCORE => Urgency::Blocks,
        Some(score) if score < LOWEST_SCORE_TO_FIX_SOON => Urgency::Backlog,
        _ => Urgency::Soon,
    };

    let score = advisory.score.map_or("no score".to_owned(), |score| {
        format!("{score:.1} out of 10")
    });
    let fix = if advisory.fixed_in.is_empty() {
        "No fixed version is known".to_owned()
    } else {
        format!("Fixed in {}", advisory.fixed_in.join(", "))
    };
    let text = format!(
        "{} {}: {} ({score}). {fix}",
        dependency.name, dependency.version, advisory.summary
    );

    Finding {
        id: advisory.id,
        aliases: advisory.aliases,
        kind: "dependency",
        urgency,
        file: machine.display(&dependency.file),
        line: None,
        text,
    }
}
