//! After a tool call, a batch of calls or a subagent.

use anyhow::{Context, Result};
use facts::agents::REVIEWERS;
use facts::{git, text};
use hosts::{RawCall, Reply};
use store::log::{Ending, Record, Ruling};
use store::receipts::{self, Receipt};
use store::{Approval, Mark};

use super::pending::Pending;
use super::{Hook, Source, add_notice, add_warning};

const LONGEST_ANSWER: usize = 100_000;

impl Hook<'_> {
    pub fn after(&self, call: &RawCall, failed: bool) -> Reply {
        let (id, mut reply) = (self.id_of(call), Reply::default());
        let pending = Pending::take(&self.store, &self.payload.session, &id);
        if let Some(pending) =
            pending.filter(|pending| pending.call == store::digest(self.summary_of(call)))
        {
            pending.approve(&self.store);
            // Both notes only spare a question or delay pruning.
            if !pending.snapshot.is_empty() {
                _ = self.store.confirm_snapshot(&pending.snapshot);
            }
            pending
                .made
                .iter()
                .filter(|_| !failed)
                .for_each(|file| _ = self.store.note_made_by_agent(file));
            pending
                .clones
                .iter()
                .for_each(|folder| self.inspect_clone(folder, &mut reply));
            reply.context = pending.warnings;
            for reason in pending
                .tagged_in
                .iter()
                .filter_map(|folder| gate::git_hooks::take_refusal(self.machine, folder))
            {
                add_warning(
                    &mut reply,
                    &format!("Git refused a tag in this call, whatever its output says. {reason}"),
                );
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
        reply
    }

    /// A call with no outcome by now was refused, by the person or by one of the agent's own rules.
    pub fn after_batch(&self, calls: &[RawCall]) -> Reply {
        let ids: Vec<String> = calls.iter().map(|call| self.id_of(call)).collect();
        let known = self
            .store
            .recent(&ids.iter().map(String::as_str).collect::<Vec<&str>>());
        let mut reply = Reply::default();
        for (call, id) in calls.iter().zip(ids) {
            let record = match known.iter().find(|record| record.id == id) {
                Some(record) if record.outcome.is_some() => continue,
                Some(record) => {
                    Pending::take(&self.store, &self.payload.session, &id);
                    if !record.snapshot.is_empty() {
                        _ = self.store.put(Mark::Refused, &record.snapshot, &true);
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

    fn summary_of(&self, call: &RawCall) -> String {
        call.translate(self.payload.agent)
            .map(|(call, _)| call.summary())
            .unwrap_or_default()
    }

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
            _ if agent == "threat-modeller" && !facts::threat_model::has_content(answer) => {
                Some(format!("The {agent} gave only headings and placeholders"))
            }
            _ => machine
                .is_shadowed(named)
                .then(|| format!("This project has its own {agent} in place of handhold's")),
        };
        if let Some(flaw) = flaw {
            add_notice(
                &mut reply,
                &format!("{flaw}, so that run does not count as a review."),
            );
            return Ok(reply);
        }
        let receipt = Receipt {
            version: receipts::VERSION,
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
        self.store
            .add_receipt(&receipt)
            .context("the review's receipt cannot be saved")?;
        if agent == "intake-scout" {
            // The intake is under way. If this cannot be noted, the question about it comes once more.
            let (project, session) = (machine.main_checkout(), self.payload.session.clone());
            _ = self.store.approve(&Approval::Intake { project, session });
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
        text::shorten(answer, LONGEST_ANSWER / 2),
        text::tail(answer, LONGEST_ANSWER / 2)
    )
}
