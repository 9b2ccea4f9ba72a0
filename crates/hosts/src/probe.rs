//! Plays the agent's part, for the self-test.

use std::path::Path;

use serde_json::{Value, json};

use crate::Agent;

/// What the agent sends before it runs a shell command.
pub fn shell_payload(agent: Agent, cwd: &Path, command: &str) -> Value {
    let input = json!({"command": command});
    let (event, tool) = match agent {
        Agent::Claude | Agent::Codex => ("PreToolUse", "Bash"),
        Agent::Gemini => ("BeforeTool", "run_shell_command"),
        Agent::Cursor => ("preToolUse", "Shell"),
        Agent::OpenCode | Agent::Pi | Agent::Crush => ("PreToolUse", "bash"),
        Agent::Copilot => {
            return json!({"sessionId": "self-test", "cwd": cwd, "toolName": "bash", "toolArgs": input});
        }
    };
    json!({"hook_event_name": event, "session_id": "self-test", "cwd": cwd, "tool_name": tool, "tool_input": input})
}

/// The reason with which the agent would stop the call, or `None` if it would let it run.
pub fn objection(agent: Agent, output: &str) -> Option<String> {
    let reply: Value = serde_json::from_str(output).ok()?;
    let (fields, verdict, reason) = match agent {
        Agent::Claude | Agent::Codex => (
            &reply["hookSpecificOutput"],
            "permissionDecision",
            "permissionDecisionReason",
        ),
        Agent::Copilot => (&reply, "permissionDecision", "permissionDecisionReason"),
        Agent::Cursor => (&reply, "permission", "agent_message"),
        _ => (&reply, "decision", "reason"),
    };
    let can_ask = matches!(agent, Agent::Claude | Agent::Copilot);
    (fields[verdict] == "deny" || (can_ask && fields[verdict] == "ask"))
        .then(|| fields[reason].as_str().unwrap_or_default().to_owned())
}
