//! A scan as SARIF 2.1.0.

use serde_json::{Value, json};

use crate::{Finding, Scan, Urgency};

fn result(finding: &Finding) -> Value {
    let mut location = json!({"artifactLocation": {"uri": crate::bom::escaped(&finding.file)}});
    if let Some(line) = finding.line {
        location["region"] = json!({"startLine": line});
    }
    let level = match finding.urgency {
        Urgency::Blocks => "error",
        Urgency::Soon => "warning",
        Urgency::Backlog | Urgency::Accepted => "note",
    };
    let suppressions: Vec<Value> = (finding.urgency == Urgency::Accepted)
        .then(|| json!({"kind": "external", "status": "accepted"}))
        .into_iter()
        .collect();
    json!({"ruleId": finding.id, "level": level, "message": {"text": finding.text}, "locations": [{"physicalLocation": location}], "suppressions": suppressions})
}

pub fn sarif(scan: &Scan) -> Value {
    let gaps = scan.not_scanned.iter().map(|gap| json!({"level": if gap.is_failure { "error" } else { "note" }, "message": {"text": format!("Not scanned: {}.", gap.text)}}));
    let invocation = json!({"executionSuccessful": scan.not_scanned.iter().all(|gap| !gap.is_failure), "toolExecutionNotifications": gaps.collect::<Vec<Value>>()});
    let tool = json!({"driver": {"name": "handhold", "version": env!("CARGO_PKG_VERSION")}});
    json!({"version": "2.1.0", "runs": [{"tool": tool, "invocations": [invocation], "results": scan.findings.iter().map(result).collect::<Vec<Value>>()}]})
}
