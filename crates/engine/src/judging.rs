//! From a call to its judgement.

use model::{Step, ToolCall};
use policy::{Case, Judgement};
use project::{Machine, Unreadable};
use store::config::Config;

use crate::lookups::Sources;

/// A call to be judged. Judging changes no file of the project's, unless it runs the release gate.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Where it would run.
    pub machine: &'a Machine,
    /// The user's settings.
    pub config: &'a Config,
    /// The call itself.
    pub call: &'a ToolCall,
    /// The conversation, within which some questions are asked once.
    pub session: &'a str,
    /// The ids of rules that the person has set aside for this call.
    pub waived: &'a [String],
    /// Is told how many seconds a gate or a look-up may take. With `None`, neither is started.
    pub wait: Option<&'a dyn Fn(u64)>,
}

/// Why a call cannot be judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is too big to follow.
    #[error(transparent)]
    Limit(#[from] effects::Limit),
    /// A file that may hold the user's own rules cannot be read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl<'a> Request<'a> {
    /// Outside any conversation, and without the release gate or the network.
    pub fn dry(machine: &'a Machine, config: &'a Config, call: &'a ToolCall) -> Self {
        Self {
            machine,
            config,
            call,
            session: "",
            waived: &[],
            wait: None,
        }
    }

    /// Where the shell is not known and the command means two things, the stricter judgement stands.
    pub fn judge(&self) -> Result<Judgement, Error> {
        let trace = effects::trace(self.machine, self.call)?;
        let own_rules = hosts::own_rules(self.machine)?;
        let case = Case {
            machine: self.machine,
            call: self.call,
            session: self.session,
            levels: &self.config.rules,
            trusted_hosts: &self.config.web.trusted_hosts,
            own_rules: &own_rules,
            waived: self.waived,
            lookups: &Sources::new(self),
        };
        let judge = |steps: Vec<Step>| policy::judge(&case, steps);

        let first = judge(trace.steps);
        Ok(match trace.other_reading.map(judge) {
            Some(second) if second.verdict() > first.verdict() => second,
            _ => first,
        })
    }
}
