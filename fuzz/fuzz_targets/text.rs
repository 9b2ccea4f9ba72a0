//! The smaller formats: secrets, `.env`, addenda, payloads and patches.
#![no_main]

use hosts::{Agent, Payload, RawCall};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    secrets::find(bytes)
        .iter()
        .for_each(|key| _ = key.browser_name(bytes));
    _ = Payload::parse(Agent::Copilot, bytes);
    let text = String::from_utf8_lossy(bytes);
    secrets::redact(&text);
    secrets::env_file::with_value(&text, "A", "b");
    project::addendum::section(&text)
        .into_iter()
        .for_each(|range| _ = project::addendum::entry(&text[range]));
    hosts::claude::permissions::command_matches(hosts::claude::permissions::split(&text).1.unwrap_or("*"), &text);
    let input = serde_json::json!({"command": text}).to_string();
    _ = RawCall {
        id: None,
        tool: "apply_patch".to_owned(),
        input: &input,
    }
    .translate(Agent::Codex);
});
