//! Pi. It has no hooks, so an extension in `shims/` calls ours, and says whether it can ask.

use model::Action;
use project::{AgentFiles, Machine};
use serde_json::Value;

use crate::payload::{Fields, Message};
use crate::registration::{Registration, binary, shim};
use crate::{Agent, BadPayload, Event, Reply, reply, tools};

const FILES: AgentFiles = AgentFiles {
    folder: ".pi/agent",
    settings: &[
        ".pi/agent/extensions",
        ".pi/agent/settings.json",
        ".pi/agent/AGENTS.md",
    ],
    project_settings: &[".pi/extensions", ".pi/settings.json"],
    credentials: &[".pi/agent/auth.json"],
    ..AgentFiles::NONE
};

pub(crate) struct Pi;

impl Agent for Pi {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn title(&self) -> &'static str {
        "Pi"
    }

    fn files(&self) -> &'static AgentFiles {
        &FILES
    }

    fn amend<'a>(&self, message: &mut Message<'a>, fields: &Fields<'a>) -> Result<(), BadPayload> {
        message.has_prompts = fields.get(&["can_ask"])? == Some(true);
        Ok(())
    }

    fn actions(&self, name: &str, input: &mut Value, _: &Machine) -> tools::Found {
        // It drops this mark after the hook has seen the path.
        tools::adjusted(tools::common(name, input), |action| {
            if let Action::Read(path)
            | Action::Write { path, .. }
            | Action::Edit { path, .. }
            | Action::Search { path, .. } = action
                && path.starts_with('@')
            {
                path.remove(0);
            }
        })
    }

    fn render(&self, reply: &Reply, event: &Event) -> Option<Value> {
        (!reply.is_empty()).then(|| reply::plain_with_note(reply, event))
    }

    fn hears_only_after_a_call(&self) -> bool {
        true
    }

    fn registration(&self, machine: &Machine) -> Registration {
        Registration::Own {
            file: self.folder(machine).join("extensions/handhold.js"),
            content: shim(include_str!("../../shims/pi.js"), &binary(machine)),
        }
    }

    fn startup_code(&self) -> &'static [&'static str] {
        &[".pi/extensions"]
    }
}
