//! Unsafe code, by semgrep where it is installed.

use std::process::Command;
use std::time::Duration;

use model::wording;
use platform::process::{self, Errors};
use project::Machine;
use serde_json::Value;

use crate::{Finding, Scan, Urgency};

const PATIENCE: Duration = Duration::from_secs(900);

pub(crate) fn check(machine: &Machine, scan: &mut Scan) {
    let root = machine.project();
    let Some(program) = machine.environment().installed("semgrep", root) else {
        return scan.left_out("the code itself, because semgrep is not installed".to_owned());
    };
    let rules = [".semgrep.yml", ".semgrep.yaml", ".semgrep"]
        .into_iter()
        .find(|name| root.join(name).exists())
        .unwrap_or("p/default");

    let mut semgrep = machine.environment().command(program);
    semgrep
        .current_dir(root)
        .args(["scan", "--json", "--quiet"]);
    semgrep.args([
        "--metrics=off",
        "--disable-version-check",
        "--config",
        rules,
    ]);
    let reply = reply_of(&mut semgrep).unwrap_or_default();
    let Some(results) = reply["results"].as_array() else {
        return scan.failed(format!(
            "the code itself, because `semgrep scan --config {rules}` failed"
        ));
    };

    scan.findings.extend(results.iter().map(finding));
    scan.scanned
        .push(format!("the code, with semgrep and the rules {rules}"));
    let errors = reply["errors"].as_array().map_or(0, Vec::len);
    if errors > 0 {
        scan.left_out(format!("{errors} places where semgrep met an error"));
    }
}

/// `None` if it failed in any way. Status 1 only means that it has findings.
fn reply_of(semgrep: &mut Command) -> Option<Value> {
    let finished = process::run(semgrep, PATIENCE, Errors::Dropped).ok()?;
    match finished.status?.code()? {
        0 | 1 => serde_json::from_str(&finished.output).ok(),
        _ => None,
    }
}

fn finding(result: &Value) -> Finding {
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    Finding {
        id: words(&result["check_id"]),
        aliases: Vec::new(),
        kind: "code",
        urgency: match result["extra"]["severity"].as_str() {
            Some("ERROR" | "HIGH" | "CRITICAL") => Urgency::Blocks,
            Some("WARNING" | "MEDIUM") => Urgency::Soon,
            _ => Urgency::Backlog,
        },
        file: words(&result["path"]),
        line: result["start"]["line"].as_u64().map(|line| line as usize),
        text: wording::shorten(&secrets::redact(&words(&result["extra"]["message"])), 300),
    }
}
