//! Unsafe code, by semgrep where it is installed.

use std::time::Duration;

use model::wording;
use platform::process::{self, Errors};
use project::Machine;
use serde_json::Value;

use crate::{Finding, Scan, Urgency};

const PATIENCE: Duration = Duration::from_secs(900);

pub fn check(machine: &Machine, scan: &mut Scan) {
    let root = machine.project();
    let Some(program) = machine.environment().installed("semgrep", root) else {
        return scan.left_out("the code itself, because semgrep is not installed".to_owned());
    };
    let rules = [".semgrep.yml", ".semgrep.yaml", ".semgrep"]
        .into_iter()
        .find(|name| root.join(name).exists())
        .unwrap_or("p/default");
    let mut semgrep = machine.environment().command(program);
    semgrep.current_dir(root).args([
        "scan",
        "--json",
        "--quiet",
        "--metrics=off",
        "--disable-version-check",
        "--config",
        rules,
    ]);
    let finished = process::run(&mut semgrep, PATIENCE, Errors::Dropped)
        .ok()
        .filter(|finished| {
            finished
                .status
                .is_some_and(|status| matches!(status.code(), Some(0 | 1)))
        });
    let reply: Value = finished
        .and_then(|finished| serde_json::from_str(&finished.output).ok())
        .unwrap_or_default();
    let Some(results) = reply["results"].as_array() else {
        return scan.failed(format!(
            "the code itself, because `semgrep scan --config {rules}` failed"
        ));
    };
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    scan.findings.extend(results.iter().map(|result| Finding {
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
    }));
    scan.scanned
        .push(format!("the code, with semgrep and the rules {rules}"));
    if let Some(errors) = reply["errors"]
        .as_array()
        .filter(|errors| !errors.is_empty())
    {
        scan.left_out(format!(
            "{} places where semgrep met an error",
            errors.len()
        ));
    }
}
