//! The agents other than Claude Code.

use hosts::obstacles::{self, Obstacle};
use hosts::registration::{BINARY, Registration};
use hosts::{Agent, Instructions};
use platform::text;
use serde_json::Value;

use super::probes::{Registered, check_program};
use super::{Exam, REINSTALL, Status};
use crate::install::json::Document;

impl Exam<'_> {
    pub(super) fn other(&mut self, agent: &'static dyn Agent) {
        let (machine, program) = (self.machine, self.machine.home.join(BINARY));
        let (file, is_intact, registered) = match agent.registration(machine) {
            Registration::Own { file, content } => (
                file.clone(),
                text::read(&file) == Some(content),
                Value::Null,
            ),
            Registration::Shared {
                file,
                entries,
                syntax,
            } => {
                let registered = text::read(&file)
                    .and_then(|content| Document::parse(&file, &content, syntax).ok())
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
                    agent.command(&program),
                ],
            });
        }
        match obstacles::find(agent, machine, &registered) {
            Some(Obstacle::Untrusted(step)) => self.add(Status::Waiting, step),
            Some(Obstacle::SwitchedOff(cure)) => self.add(Status::Failed, cure),
            Some(Obstacle::Caveat(when)) => self.add(Status::Note, when.to_owned()),
            None => {}
        }
        if let Some(switch) = obstacles::project_switch(agent, machine.project()) {
            self.add(
                Status::Failed,
                format!(
                    "{} turns hooks off in this project. Remove that setting.",
                    machine.display(&switch)
                ),
            );
        }
        match agent.instructions(machine) { Instructions::Pasted => self.add(
                Status::Note,
                "Paste ~/.handhold/baseline/instructions.md into its user rules, which no program can write."
                    .to_owned(),
            ),
            Instructions::Block(file) | Instructions::OwnFile(file) => { let is_there = text::read(&file).is_some_and(|content| crate::install::has_instructions(&content));
                self.judge(
                    "The instructions are in place.",
                    is_there.then_some(()).ok_or_else(|| {
                        format!("The instructions are missing from {}. {REINSTALL}", machine.display(&file))
                    }),
                );
            }
        }
    }
}
