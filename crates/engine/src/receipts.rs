//! After a subagent: keeps the proof that a review ran.

use anyhow::{Context, Result};
use hosts::Reply;
use hosts::registration::Source;
use model::{Approval, wording};
use project::git;
use project::reviews::{self, REVIEWERS, Receipt};

use crate::Hook;

const LONGEST_ANSWER: usize = 100_000;

impl Hook<'_> {
    /// Keeps what one of handhold's own subagents answered, with the state of the code that it saw.
    pub fn record_receipt(&self, answer: &str) -> Result<Reply> {
        let machine = self.machine;
        let named = self.payload.subagent.as_str();
        let agent = match named.strip_prefix("handhold:") {
            Some(bare) if self.source == Source::Plugin => bare,
            _ => named,
        };

        let mut reply = Reply::default();
        if !REVIEWERS.contains(&agent) {
            return Ok(reply);
        }
        if let Some(flaw) = self.flaw_in_review(agent, answer) {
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

    /// Why this run is no review, if it is none.
    fn flaw_in_review(&self, agent: &str, answer: &str) -> Option<String> {
        let payload = self.payload;
        if answer.trim().is_empty() {
            Some(format!("The {agent} gave no answer"))
        } else if agent == "threat-modeller" && !project::threat_model::has_content(answer) {
            Some(format!("The {agent} gave only headings and placeholders"))
        } else if payload
            .agent
            .has_project_subagent(&payload.subagent, self.machine)
        {
            Some(format!(
                "This project has its own {agent} in place of handhold's"
            ))
        } else {
            None
        }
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
