//! The agents other than Claude Code.

use facts::text;
use hosts::Agent;
use hosts::registration::{self, BINARY, Obstacle, Registration};
use install::json::Document;
use serde_json::Value;

use crate::probes::{Registered, check_program};
use crate::{Exam, REINSTALL, Status};

impl Exam<'_> {
    pub(crate) fn other(&mut self, agent: Agent) {
        let (machine, program) = (self.machine, self.machine.home.join(BINARY));
        let (file, is_intact, registered) = match registration::registration(agent, machine) {
            Registration::Own { file, content } => (
                file.clone(),
                text::read(&file) == Some(content),
                Value::Null,
            ),
            Registration::Shared { file, entries } => {
                let registered = text::read(&file)
                    .and_then(|content| Document::parse(&file, &content, false).ok())
                    .map(|document| document.value())
                    .unwrap_or_default();
                (
                    file,
                    entries.iter().all(|entry| entry.is_in(&registered)),
                    registered,
                )
            }
        };
        let sound = if is_intact {
            check_program(&program)
        } else {
            Err(format!(
                "The hook in {} is missing or was changed. {REINSTALL}",
                machine.display(&file)
            ))
        };
        if self.judge(
            "The hook is registered for every tool, and its program runs.",
            sound,
        ) {
            self.probe_rules(&Registered {
                agent,
                words: vec![
                    "/bin/sh".to_owned(),
                    "-c".to_owned(),
                    registration::command(agent, &program),
                ],
            });
        }
        match registration::obstacle(agent, machine, &registered) {
            Some(Obstacle::Untrusted(step)) => self.add(Status::Waiting, step),
            Some(Obstacle::SwitchedOff(cure)) => self.add(Status::Failed, cure),
            None => {}
        }
        if let Some(switch) = registration::project_switch(agent, machine.project()) {
            self.add(
                Status::Failed,
                format!(
                    "{} turns hooks off in this project. Remove that setting.",
                    machine.display(&switch)
                ),
            );
        }
        match agent.instructions_file(machine) {
            None => self.add(
                Status::Note,
                "Paste ~/.handhold/baseline/instructions.md into its user rules, which no program can write."
                    .to_owned(),
            ),
            Some(file) => {
                let is_there = text::read(&file).is_some_and(|content| install::has_instructions(&content));
                self.judge(
                    "The instructions are in place.",
                    is_there.then_some(()).ok_or_else(|| {
                        format!("The instructions are missing from {}. {REINSTALL}", machine.display(&file))
                    }),
                );
            }
        }
        if agent == Agent::Gemini {
            self.add(
                Status::Note,
                "It runs hooks only in folders that you have told it to trust.".to_owned(),
            );
        }
    }
}
