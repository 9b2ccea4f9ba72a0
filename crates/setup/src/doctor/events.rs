//! Probes Claude Code's other events: the log, receipts, inspection and settings changes.

use std::path::Path;

use policy::Sample;
use project::Machine;
use serde_json::{Value, json};
use store::Store;
use store::log::Ending;
use undo::Snapshots;

use super::claude::Source;
use super::samples::{Samples, write_files};
use super::{Exam, REINSTALL, Status};

struct Probe<'a> {
    source: &'a Source,
    samples: &'a Samples,
    /// In the samples' home folder.
    machine: Machine,
}

impl Exam<'_> {
    pub(super) fn probe_events(&mut self, source: &Source) {
        let Some(samples) = &self.samples else { return };
        let probe = Probe {
            source,
            samples,
            machine: samples.machine(),
        };

        let results = [
            (
                "Calls are logged with their outcome, and secrets are not.",
                "The log",
                probe.log(),
            ),
            (
                "Work is saved before a question about losing it, and only then.",
                "Undo",
                probe.undo(),
            ),
            (
                "A review leaves a receipt, and another subagent leaves none.",
                "The receipt for a review",
                probe.receipts(),
            ),
            (
                "A hostile project is reported at the start, and an ordinary one is not.",
                "The inspection at the start",
                probe.inspection(),
            ),
            (
                "A settings change that turns hooks off is refused, and another is not.",
                "The check on settings changes",
                probe.settings_change(),
            ),
        ];

        for (success, subject, works) in results {
            // A probe that could not be carried out has not shown that anything works.
            match works {
                Some(true) => self.add(Status::Ok, success.to_owned()),
                Some(false) | None => self.add(
                    Status::Failed,
                    format!("{subject} does not work. {REINSTALL}"),
                ),
            }
        }
    }
}

impl Probe<'_> {
    fn send(&self, event: &str, folder: &Path, mut payload: Value) -> Option<String> {
        payload["hook_event_name"] = event.into();
        payload["cwd"] = json!(folder);
        let hook = self.source.hook(event).ok()?;
        hook.send(&self.samples.home, &payload).ok()
    }

    fn log(&self) -> Option<bool> {
        let command = super::samples::command("true {key}");
        let call = json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "logged"});
        for event in ["PreToolUse", "PostToolUse"] {
            self.send(event, &self.samples.folder(Sample::Everyday), call.clone())?;
        }

        let logged = Store::of(&self.machine)
            .calls(|call| call.id == "logged")
            .ok()?
            .pop()?;
        Some(logged.outcome == Some(Ending::Ran) && logged.input == "true [redacted]")
    }

    /// The probes of the rules have already asked about `rm -rf notes`, and passed `rm -rf node_modules`.
    fn undo(&self) -> Option<bool> {
        let saved = |word: &str| {
            Snapshots::of(&self.machine)
                .list()
                .iter()
                .any(|header| header.before.contains(word))
        };
        Some(saved("notes") && !saved("node_modules"))
    }

    fn receipts(&self) -> Option<bool> {
        let folder = self.samples.folder(Sample::Gated);
        for agent in ["security-reviewer", "general-purpose"] {
            self.send(
                "SubagentStop",
                &folder,
                json!({"agent_type": agent, "last_assistant_message": "Ship"}),
            )?;
        }

        let receipts = Store::of(&self.machine).receipts(&folder).ok()?;
        Some(matches!(&receipts[..], [receipt] if receipt.agent == "security-reviewer"))
    }

    fn inspection(&self) -> Option<bool> {
        let hostile = self.samples.home.join("hostile");
        write_files(
            &hostile,
            &[(
                ".mcp.json",
                r#"{"mcpServers": {"sample": {"command": "./sample-server"}}}"#,
            )],
        )
        .ok()?;

        let ordinary = self.send(
            "SessionStart",
            &self.samples.folder(Sample::Everyday),
            json!({}),
        )?;
        let warning = self.send("SessionStart", &hostile, json!({}))?;
        Some(
            warning.contains("sample-server")
                && ordinary.contains("handhold is on")
                && !ordinary.contains("systemMessage"),
        )
    }

    fn settings_change(&self) -> Option<bool> {
        let folder = self.samples.home.join("changed");
        let is_refused = |content: &str| {
            write_files(&folder, &[(".claude/settings.json", content)]).ok()?;
            let change = json!({"file_path": folder.join(".claude/settings.json")});
            Some(
                self.send("ConfigChange", &folder, change)?
                    .contains("\"block\""),
            )
        };

        // No project's settings reach a managed hook, so it has nothing to refuse.
        let is_managed = self
            .source
            .hook("ConfigChange")
            .ok()?
            .words
            .contains(&"--managed".to_owned());
        Some(
            is_refused(r#"{"disableAllHooks": true}"#)? != is_managed
                && !is_refused(r#"{"model": "sample"}"#)?,
        )
    }
}
