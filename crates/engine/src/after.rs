//! After a tool call, a batch of calls or a subagent.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hosts::registration::Source;
use hosts::{Outcome, RawCall, Reply, Translated};
use model::{Approval, wording};
use project::git;
use project::reviews::{self, REVIEWERS, Receipt};
use store::Mark;
use store::log::{Ending, Record, Ruling};
use undo::Snapshots;

use crate::Hook;
use crate::pending::Pending;

const LONGEST_ANSWER: usize = 100_000;

/// What came of a call that went ahead.
#[derive(Default)]
pub struct Finished {
    /// For the agent.
    pub reply: Reply,
    /// The folders into which it was to clone a repository.
    pub clones: Vec<PathBuf>,
}

impl Hook<'_> {
    /// Notes what the person has agreed to by letting the call go ahead, and logs how it ended.
    pub fn after(&self, call: &RawCall, outcome: Outcome) -> Finished {
        let (id, mut reply, mut clones) = (self.id_of(call), Reply::default(), Vec::new());
        let failed = outcome == Outcome::Failed;
        let pending = Pending::take(&self.store(), &self.payload.session, &id);
        if let Some(pending) =
            pending.filter(|pending| pending.call == store::digest(self.summary_of(call)))
        {
            pending.approve(&self.store());
            // Both notes only spare a question or delay pruning.
            if !pending.snapshot.is_empty() {
                _ = Snapshots::of(self.machine).confirm(&pending.snapshot);
            }
            pending
                .made
                .iter()
                .filter(|_| !failed)
                .for_each(|file| _ = self.store().note_made_by_agent(file));
            clones = pending.clones;
            reply.context = pending.warnings;
            for reason in pending
                .tagged_in
                .iter()
                .filter_map(|folder| gate::git_hooks::take_refusal(self.machine, folder))
            {
                reply.add_warning(&format!(
                    "Git refused a tag in this call, whatever its output says. {reason}"
                ));
            }
        }
        self.log(
            Record {
                id,
                outcome: Some(if failed { Ending::Failed } else { Ending::Ran }),
                ..Record::default()
            },
            &mut reply,
        );
        Finished { reply, clones }
    }

    /// A call with no outcome by now was refused, by the person or by one of the agent's own rules.
    pub fn after_batch(&self, calls: &[RawCall]) -> Reply {
        let ids: Vec<String> = calls.iter().map(|call| self.id_of(call)).collect();
        let known = self
            .store()
            .recent(&ids.iter().map(String::as_str).collect::<Vec<&str>>());
        let mut reply = Reply::default();
        for (call, id) in calls.iter().zip(ids) {
            let record = match known.iter().find(|record| record.id == id) {
                Some(record) if record.outcome.is_some() => continue,
                Some(record) => {
                    Pending::take(&self.store(), &self.payload.session, &id);
                    if !record.snapshot.is_empty() {
                        _ = self.store().put(Mark::Refused, &record.snapshot, &true);
                    }
                    Record {
                        id,
                        ..Record::default()
                    }
                }
                None => {
                    let reason = "The agent itself refused this, by a permission rule or because the call was not valid.".to_owned();
                    Record {
                        input: self.summary_of(call),
                        verdict: Some(Ruling::Deny),
                        reason,
                        ..self.record_of(call)
                    }
                }
            };
            self.log(
                Record {
                    outcome: Some(Ending::Refused),
                    ..record
                },
                &mut reply,
            );
        }
        reply
    }

    /// Empty for a call that cannot be translated, which was refused and so has nothing pending.
    fn summary_of(&self, call: &RawCall) -> String {
        call.translate(self.payload.agent, self.machine)
            .map(|Translated { call, .. }| effects::summary(&call))
            .unwrap_or_default()
    }

    /// Keeps what one of handhold's own subagents answered, with the state of the code that it saw.
    pub fn record_receipt(&self, answer: &str) -> Result<Reply> {
        let (machine, named, mut reply) = (
            self.machine,
            self.payload.subagent.as_str(),
            Reply::default(),
        );
        let agent = named
            .strip_prefix("handhold:")
            .filter(|_| self.source == Source::Plugin)
            .unwrap_or(named);
        if !REVIEWERS.contains(&agent) {
            return Ok(reply);
        }
        let flaw = match answer.trim() {
            "" => Some(format!("The {agent} gave no answer")),
            _ if agent == "threat-modeller" && !project::threat_model::has_content(answer) => {
                Some(format!("The {agent} gave only headings and placeholders"))
            }
            _ => self
                .payload
                .agent
                .has_project_subagent(named, machine)
                .then(|| format!("This project has its own {agent} in place of handhold's")),
        };
        if let Some(flaw) = flaw {
            reply.add_notice(&format!("{flaw}, so that run does not count as a review."));
            return Ok(reply);
        }
        let receipt = Receipt {
            version: reviews::VERSION,
            time: jiff::Timestamp::now(),
            agent: agent.to_owned(),
            project: machine.main_checkout().display().to_string(),
            commit: machine
                .repo_at(machine.project())
                .map(|repo| repo.commit("HEAD"))
                .transpose()?
                .flatten(),
            model: Some(self.payload.model.clone()).filter(|model| !model.is_empty()),
            fingerprint: git::fingerprint(machine, machine.project())
                .context("the project's files cannot be read")?
                .code,
            answer: both_ends(&secrets::redact(answer)),
        };
        self.store()
            .add_receipt(&receipt)
            .context("the review's receipt cannot be saved")?;
        if agent == "intake-scout" {
            // The intake is under way. If this cannot be noted, the question about it comes once more.
            let (project, session) = (machine.main_checkout(), self.payload.session.clone());
            _ = self.store().approve(&Approval::Intake { project, session });
        }
        Ok(reply)
    }
}

/// A long answer loses its middle, since the verdict stands at its end.
fn both_ends(answer: &str) -> String {
    if answer.len() <= LONGEST_ANSWER {
        return answer.to_owned();
    }
    format!(
        "{}\n{}",
        wording::shorten(answer, LONGEST_ANSWER / 2),
        wording::tail(answer, LONGEST_ANSWER / 2)
    )
}
