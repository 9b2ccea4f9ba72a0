//! Judges calls in the test's own process, where a panic fails the test and effects can be looked at.

use std::sync::Arc;

use engine::Request;
use hosts::RawCall;
use policy::Judgement;
use project::Machine;
use store::Store;

use super::{Answer, Value, World, expect_answers, json};

impl World {
    pub fn machine(&self) -> Machine {
        let user = Arc::new(hosts::user(self.home.clone(), self.environment()));
        Machine::new(&user, self.project.clone(), self.project.clone())
    }

    fn judgement(&self, tool: &str, input: &Value) -> Result<Judgement, String> {
        let machine = self.machine();
        let raw = RawCall {
            id: None,
            tool: tool.to_owned(),
            input: &input.to_string(),
        };
        let translated = raw
            .translate(hosts::DEFAULT, &machine)
            .map_err(|error| error.to_string())?;

        let config = Store::of(&machine)
            .config()
            .map_err(|error| error.to_string())?;
        let request = Request {
            session: "one",
            wait: Some(&|_| {}),
            ..Request::dry(&machine, &config, &translated.call)
        };
        request.judge().map_err(|error| error.to_string())
    }

    /// The verdict on a call of one of Claude Code's tools. One that cannot be judged is denied.
    pub fn judge_call(&self, tool: &str, input: Value) -> Answer {
        let (verdict, reason, notice) = match self.judgement(tool, &input) {
            Ok(judged) => (
                judged.verdict().word(),
                judged.reasons(),
                judged.notices.join("\n"),
            ),
            Err(cause) => ("deny", cause, String::new()),
        };
        Answer {
            verdict: verdict.to_owned(),
            reason,
            notice,
            context: String::new(),
        }
    }

    pub fn judge(&self, command: &str) -> Answer {
        self.judge_call("Bash", json!({"command": command}))
    }

    /// Requires that each command gets this verdict. A rule's id stands for a stop by that rule.
    #[track_caller]
    pub fn expect(&self, expected: &str, commands: &[&str]) {
        self.expect_of("Bash", expected, commands);
    }

    /// Like [`World::expect`], for any tool that takes a command.
    #[track_caller]
    pub fn expect_of(&self, tool: &str, expected: &str, commands: &[&str]) {
        let answer = |command: &&str| {
            (
                command.to_string(),
                self.judge_call(tool, json!({"command": command})),
            )
        };
        expect_answers(expected, commands.iter().map(answer));
    }

    /// The command's effects in words, as `handhold check` gives them, less the programs that start.
    pub fn effects(&self, command: &str) -> Vec<String> {
        let steps = self
            .judgement("Bash", &json!({"command": command}))
            .unwrap()
            .steps;
        let machine = self.machine();
        let own = steps
            .iter()
            .filter(|step| !matches!(step.effect, model::Effect::Run(_)));
        own.map(|step| machine.describe(&step.effect)).collect()
    }

    /// Requires that each command has exactly these [`World::effects`], in order.
    #[track_caller]
    pub fn expect_effects(&self, table: &[(&str, &[&str])]) {
        for (command, expected) in table {
            assert_eq!(self.effects(command), *expected, "{command}");
        }
    }
}
