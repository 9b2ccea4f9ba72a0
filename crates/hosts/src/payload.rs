//! What an agent sends to its hook.

use std::borrow::Cow;
use std::path::PathBuf;

use effects::{Step, ToolCall};
use facts::Machine;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{Agent, questions, tools};

pub const MAX_PAYLOAD_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("the agent sent a message that handhold cannot read ({0})")]
pub struct BadPayload(pub String);

/// The fields of all agents together. A tool's reply is skipped, and never copied.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields<'a> {
    hook_event_name: Option<Cow<'a, str>>,
    event: Option<Cow<'a, str>>,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    conversation_id: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Vec<PathBuf>,
    #[serde(alias = "toolName")]
    tool_name: Option<String>,
    #[serde(alias = "toolArgs", borrow)]
    tool_input: Option<&'a RawValue>,
    tool_use_id: Option<String>,
    tool_calls: Vec<Fields<'a>>,
    #[serde(rename = "toolResult")]
    tool_result: Option<ToolResult>,
    mcp_context: Option<McpContext>,
    model: Value,
    permission_mode: Option<String>,
    agent_type: Option<String>,
    last_assistant_message: Option<String>,
    file_path: Option<PathBuf>,
    cursor_version: Option<&'a RawValue>,
    timestamp: Option<&'a RawValue>,
    /// Sent by handhold's own shim for Pi.
    can_ask: bool,
}

#[derive(Deserialize)]
struct ToolResult {
    #[serde(default, rename = "resultType")]
    kind: String,
}

#[derive(Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

pub struct Payload<'a> {
    /// The agent that really sent it. Cursor and Copilot also run the hooks in Claude Code's settings.
    pub agent: Agent,
    pub event: Event<'a>,
    pub session: String,
    pub cwd: Option<PathBuf>,
    pub model: String,
    pub subagent: String,
    has_prompts: bool,
    is_bypassing: bool,
}

pub enum Event<'a> {
    Before(RawCall<'a>),
    After {
        call: RawCall<'a>,
        failed: bool,
    },
    /// Every call of one turn, however it ended.
    Batch(Vec<RawCall<'a>>),
    SubagentStop {
        answer: String,
    },
    ConfigChange(Option<PathBuf>),
    SessionStart,
    Other,
}

/// A tool call whose input has not been read yet.
pub struct RawCall<'a> {
    pub id: Option<String>,
    pub tool: String,
    pub input: &'a str,
}

impl RawCall<'_> {
    /// The call, and the folder that it names to run in, if any.
    pub fn translate(&self, agent: Agent) -> Result<(ToolCall, Option<String>), BadPayload> {
        let input =
            serde_json::from_str(self.input).map_err(|error| BadPayload(error.to_string()))?;
        tools::translate(agent, &self.tool, input)
    }
}

impl<'a> Fields<'a> {
    fn call(&mut self) -> Result<RawCall<'a>, BadPayload> {
        let named = self
            .mcp_context
            .take()
            .map(|mcp| format!("mcp__{}__{}", mcp.server_name, mcp.tool_name));
        match (
            named
                .or(self.tool_name.take())
                .filter(|tool| !tool.is_empty()),
            self.tool_input,
        ) {
            (Some(tool), Some(input)) => Ok(RawCall {
                id: self.tool_use_id.take(),
                tool,
                input: input.get(),
            }),
            _ => Err(BadPayload("it names no tool, or no input".to_owned())),
        }
    }
}

impl<'a> Payload<'a> {
    /// Whether a question about this call would reach a person.
    pub fn can_ask(&self, machine: &Machine, call: &ToolCall, steps: &[Step]) -> bool {
        self.has_prompts
            && !(self.is_bypassing && questions::would_be_dropped(machine, call, steps))
    }

    pub fn parse(registered: Agent, bytes: &'a [u8]) -> Result<Self, BadPayload> {
        if bytes.trim_ascii_start().first() != Some(&b'{') {
            return Err(BadPayload("it is empty, or not a JSON object".to_owned()));
        }
        let mut fields: Fields =
            serde_json::from_slice(bytes).map_err(|error| BadPayload(error.to_string()))?;
        let agent = match registered {
            Agent::Claude if fields.cursor_version.is_some() => Agent::Cursor,
            Agent::Claude if fields.timestamp.is_some() => Agent::Copilot,
            _ => registered,
        };
        let name = fields.hook_event_name.take().or(fields.event.take());
        let failed = fields
            .tool_result
            .as_ref()
            .map(|result| result.kind != "success");
        let event = match (name.as_deref(), failed) {
            (None, Some(failed)) if agent == Agent::Copilot => Event::After {
                call: fields.call()?,
                failed,
            },
            (None, None) if agent == Agent::Copilot => Event::Before(fields.call()?),
            (None | Some(""), _) => return Err(BadPayload("it names no event".to_owned())),
            (Some("PreToolUse" | "preToolUse" | "BeforeTool"), _) => Event::Before(fields.call()?),
            (Some("PostToolUse" | "postToolUse" | "AfterTool"), _) => Event::After {
                call: fields.call()?,
                failed: false,
            },
            (Some("PostToolUseFailure"), _) => Event::After {
                call: fields.call()?,
                failed: true,
            },
            (Some("PostToolBatch"), _) => Event::Batch(
                fields
                    .tool_calls
                    .iter_mut()
                    .filter_map(|call| call.call().ok())
                    .collect(),
            ),
            (Some("SubagentStop"), _) => Event::SubagentStop {
                answer: fields.last_assistant_message.unwrap_or_default(),
            },
            (Some("ConfigChange"), _) => Event::ConfigChange(fields.file_path),
            (Some("SessionStart"), _) => Event::SessionStart,
            _ => Event::Other,
        };
        Ok(Self {
            agent,
            event,
            session: fields
                .session_id
                .or(fields.conversation_id)
                .unwrap_or_default(),
            cwd: fields
                .cwd
                .into_iter()
                .chain(fields.workspace_roots)
                .find(|folder| folder.is_absolute()),
            model: fields.model.as_str().unwrap_or_default().to_owned(),
            is_bypassing: fields
                .permission_mode
                .is_some_and(|mode| mode == "bypassPermissions"),
            subagent: fields.agent_type.unwrap_or_default(),
            // Gemini CLI can prompt, but hangs when nobody is there, and does not say which is the case.
            has_prompts: matches!(agent, Agent::Claude | Agent::Copilot)
                || (agent == Agent::Pi && fields.can_ask),
        })
    }
}
