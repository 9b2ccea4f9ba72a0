//! Before a tool call: judge it, save what it would lose, and log it.

use anyhow::{Result, anyhow};
use effects::{Action, Effect, ToolCall};
use facts::{Machine, paths};
use hosts::{Agent, Decision, RawCall, Reply};
use policy::{Case, Judgement, Loss, Verdict};
use store::Mark;
use store::codes::Refusal;
use store::config::Config;
use store::log::{Record, safe_text};
use store::snapshots::Request;

use super::pending::Pending;
use super::{Hook, add_notice, failsafe};

impl Hook<'_> {
    pub fn before(&self, raw: &RawCall) -> Result<Reply> {
        let mut record = self.record_of(raw);
        let mut result = self.decide(raw, &mut record);
        if let Err(error) = &result {
            (record.verdict, record.outcome, record.reason) =
                ("deny".into(), "refused".into(), error.to_string());
        }
        self.log(record, result.as_mut().unwrap_or(&mut Reply::default()));
        // Copilot shows the model a reason only if it comes as a reply.
        result.or_else(|error| match self.payload.agent {
            Agent::Copilot => Ok(Reply {
                decision: Some(Decision::Deny(format!("handhold could not check this, because {error}."))),
                ..Reply::default()
            }),
            _ => Err(error),
        })
    }

    fn decide(&self, raw: &RawCall, record: &mut Record) -> Result<Reply> {
        let (call, folder) = raw.translate(self.payload.agent)?;
        record.input = call.summary();
        let moved = folder.map(|folder| {
            Machine::new(
                self.machine.home.clone(),
                paths::absolute(&self.machine.cwd, folder),
                self.machine.launch_dir.clone(),
            )
        });
        let machine = moved.as_ref().unwrap_or(self.machine);
        let config = self.store.config().map_err(|error| {
            anyhow!("{error}. Correct that file, or delete it to go back to the defaults")
        })?;
        let judge = |waived: &[String]| {
            policy::judge(&Case {
                machine,
                config: &config,
                call: &call,
                session: &self.payload.session,
                waived,
                wait: Some(&failsafe::allow_seconds),
            })
        };
        let mut judgement = match judge(&[]) {
            Err(policy::Error::Unreadable(error))
                if is_repair(machine, &call, &error.path)
                    && self.payload.can_ask(machine, &call, &effects::trace(machine, &call)?) =>
            {
                record.verdict = "ask".into();
                return Ok(Reply {
                    decision: Some(Decision::Ask(format!(
                        "{error}. This opens that file, perhaps to repair it."
                    ))),
                    ..Reply::default()
                });
            }
            Err(policy::Error::Unreadable(error)) => {
                return Err(anyhow!("{error}. It may hold rules of yours, so correct that file first"));
            }
            Err(policy::Error::Limit(limit)) => return Err(anyhow!("{limit}. Split it into smaller calls")),
            Ok(judgement) => judgement,
        };
        let mut reply = Reply::default();
        let pending = Pending::of(machine, &judgement);
        record.verdict = judgement.verdict().word().into();
        if judgement.verdict() != Verdict::Pass {
            let key = store::digest(format!("{} {:?} {}", call.tool, call.actions, machine.cwd.display()));
            let can_ask = self.payload.can_ask(machine, &call, &judgement.steps);
            let mut waived = self.take_grant(&key).unwrap_or_default();
            (record.rules, record.reason) = (judgement.rule_ids(), judgement.reasons());
            if !waived.is_empty() {
                // Slow rules may have been skipped the first time, and the grant does not cover those.
                let granted = std::mem::replace(&mut judgement, judge(&waived)?);
                if judgement.verdict() == Verdict::Pass || (judgement.verdict() == Verdict::Ask && can_ask) {
                    record.verdict = "allowed".into();
                    add_notice(
                        &mut reply,
                        format!("You allowed this call. {}", self.save(machine, &config, &granted, record))
                            .trim_end(),
                    );
                    pending.approve(&self.store);
                }
            }
            match judgement.verdict() {
                Verdict::Pass => {}
                Verdict::Ask if can_ask => {
                    let undo = self.save(machine, &config, &judgement, record);
                    reply.decision =
                        Some(Decision::Ask(format!("{}\n{undo}", judgement.reasons()).trim_end().to_owned()));
                    reply.context = format!(
                        "handhold is asking the user about this call. If they say no: {}",
                        advice(&judgement)
                    );
                }
                _ => {
                    waived.extend(judgement.rule_ids());
                    let refusal = Refusal {
                        call: key,
                        summary: safe_text(&record.input),
                        reason: judgement.reasons(),
                        rules: waived,
                    };
                    reply.decision = Some(Decision::Deny(self.refuse(&judgement, &refusal)));
                    (record.verdict, record.outcome) = ("deny".into(), "refused".into());
                }
            }
        }
        if judgement.saves_anyway && record.verdict == "pass" {
            self.save(machine, &config, &judgement, record);
        }
        judgement.notices.iter().for_each(|notice| add_notice(&mut reply, notice));
        note_effects(machine, &judgement, record);
        if record.outcome.is_empty() {
            pending.keep(&self.store, record);
        }
        Ok(reply)
    }

    fn take_grant(&self, key: &str) -> Option<Vec<String>> {
        if self.payload.agent != Agent::Cursor {
            return self.store.take(Mark::Grant, key);
        }
        // Cursor may call both its own registration and Claude Code's, and each must let the call through.
        let _lock = self.store.lock(key);
        let is_own = self.registered == Agent::Cursor;
        let grant = self.store.take::<Vec<String>>(Mark::Grant, key);
        let grant = grant
            .inspect(|rules| _ = self.store.put(Mark::SharedGrant, &format!("{key} {}", !is_own), rules));
        grant.or_else(|| self.store.take(Mark::SharedGrant, &format!("{key} {is_own}")))
    }

    /// Takes a snapshot, and says truthfully what can be undone.
    fn save(&self, machine: &Machine, config: &Config, judgement: &Judgement, record: &mut Record) -> String {
        if !judgement.saves_anyway && judgement.findings.iter().all(|finding| finding.rule.loss == Loss::None)
        {
            return String::new();
        }
        let targets = policy::losses(machine, &judgement.steps);
        let is_partial = policy::is_beyond_undo(judgement);
        if targets.is_empty() {
            return if is_partial { "This cannot be undone.".to_owned() } else { String::new() };
        }
        failsafe::allow_seconds(config.undo.snapshot_seconds);
        match self.store.save_snapshot(&Request {
            machine,
            before: &record.input,
            targets: &targets,
            limits: Some(&config.undo),
        }) {
            Err(error) => format!("This cannot be undone, because {error}."),
            Ok(header) => {
                record.snapshot = header.id;
                match is_partial {
                    true => "Only the files and git work known now were saved for `handhold undo`. The rest cannot be undone.".to_owned(),
                    false => "A copy has been saved, so you can get it back with `handhold undo`.".to_owned(),
                }
            }
        }
    }

    fn refuse(&self, judgement: &Judgement, refusal: &Refusal) -> String {
        let way_through = match self.store.issue_code(refusal) {
            Ok(code) => format!(
                "To let this exact call through once, the user can run `handhold allow {code}` in their own terminal."
            ),
            Err(error) => format!("No code for `handhold allow` could be saved: {error}."),
        };
        let caveat = match self.payload.agent == Agent::Claude
            && policy::is_denied_natively(self.machine, judgement)
        {
            true => {
                " A deny rule in Claude Code's own settings may still refuse it; the user then has to do this step themselves."
            }
            false => "",
        };
        format!(
            "handhold stopped this call. {}\nFor the agent: {}\n{way_through}{caveat}",
            refusal.reason,
            advice(judgement)
        )
    }
}

fn advice(judgement: &Judgement) -> String {
    judgement.findings.iter().map(|finding| finding.rule.advice).collect::<Vec<&str>>().join(" ")
}

fn is_repair(machine: &Machine, call: &ToolCall, broken: &std::path::Path) -> bool {
    match &call.actions[..] {
        [Action::Read(path) | Action::Edit { path, .. } | Action::Write { path, .. }] => {
            paths::absolute(&machine.cwd, path) == broken
        }
        _ => false,
    }
}

fn note_effects(machine: &Machine, judgement: &Judgement, record: &mut Record) {
    for step in &judgement.steps {
        let (list, item) = match &step.effect {
            Effect::Write { path, .. } | Effect::Delete { path, .. } | Effect::Move { from: path, .. } => {
                (&mut record.files, machine.display(path))
            }
            Effect::Fetch { host } => (&mut record.hosts, host.clone()),
            Effect::AddPackage(package) => (&mut record.packages, package.name.clone()),
            _ => continue,
        };
        if list.len() < store::log::LONGEST_LIST && !list.contains(&item) {
            list.push(item);
        }
    }
}
