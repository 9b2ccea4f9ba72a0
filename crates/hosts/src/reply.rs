//! What the hook prints, in the shape that each agent expects.

use serde_json::{Map, Value, json};

use crate::{Agent, Event};

pub enum Decision {
    /// Holds the question for the person.
    Ask(String),
    Deny(String),
}

#[derive(Default)]
pub struct Reply {
    /// `None` leaves the call to the agent's own permission rules.
    pub decision: Option<Decision>,
    /// For the person, without stopping anything.
    pub notice: String,
    /// For the model.
    pub context: String,
}

impl Reply {
    /// `None` if nothing is to be printed.
    pub fn render(self, agent: Agent, event: &Event) -> Option<String> {
        let (verdict, reason) = match self.decision {
            Some(Decision::Ask(reason)) => ("ask", reason),
            Some(Decision::Deny(reason)) => ("deny", reason),
            None if self.notice.is_empty() && self.context.is_empty() && agent != Agent::Cursor => {
                return None;
            }
            None => ("", String::new()),
        };
        let (reason, notice, context) =
            (reason.as_str(), self.notice.as_str(), self.context.as_str());
        let decision = [
            ("permissionDecision", verdict),
            ("permissionDecisionReason", reason),
        ];
        let mut reply = match (agent, event) {
            (Agent::Claude, Event::ConfigChange(_)) if !verdict.is_empty() => object(&[
                ("decision", "block"),
                ("reason", reason),
                ("systemMessage", reason),
            ]),
            (Agent::Claude | Agent::Codex, _) => object(&[("systemMessage", notice)]),
            (Agent::Gemini | Agent::OpenCode | Agent::Pi, _) => object(&[
                ("decision", verdict),
                ("reason", reason),
                ("systemMessage", notice),
            ]),
            (Agent::Copilot, _) => object(&[
                decision[0],
                decision[1],
                (
                    "additionalContext",
                    if context.is_empty() { notice } else { context },
                ),
            ]),
            (Agent::Crush, _) => object(&[
                ("decision", verdict),
                ("reason", reason),
                ("context", notice),
            ]),
            // Cursor takes silence for a failure, and has no word for "no opinion".
            (Agent::Cursor, Event::Before(_)) if verdict.is_empty() => {
                object(&[("permission", "allow"), ("user_message", notice)])
            }
            (Agent::Cursor, _) => object(&[
                ("permission", verdict),
                ("user_message", reason),
                ("agent_message", reason),
            ]),
        };
        let name = match event {
            Event::Before(_) => "PreToolUse",
            Event::After { failed: false, .. } => "PostToolUse",
            Event::After { failed: true, .. } if agent == Agent::Claude => "PostToolUseFailure",
            Event::SessionStart => "SessionStart",
            _ => "",
        };
        let mut specific = object(&[decision[0], decision[1], ("additionalContext", context)]);
        if matches!(agent, Agent::Claude | Agent::Codex) && !specific.is_empty() && !name.is_empty()
        {
            specific.insert("hookEventName".to_owned(), json!(name));
            reply.insert("hookSpecificOutput".to_owned(), specific.into());
        }
        if agent.hears_only_after_a_call()
            && matches!(event, Event::After { .. })
            && !context.is_empty()
        {
            let specific = object(&[
                ("hookEventName", "AfterTool"),
                ("additionalContext", context),
            ]);
            reply.insert("hookSpecificOutput".to_owned(), specific.into());
        }
        Some(Value::from(reply).to_string())
    }
}

/// Leaves out the fields that are empty.
fn object(fields: &[(&str, &str)]) -> Map<String, Value> {
    fields
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(key, text)| ((*key).to_owned(), json!(text)))
        .collect()
}
