use anyhow::Result;
use effects::ToolCall;
use facts::{Machine, text};
use policy::{Case, Verdict};
use serde_json::json;
use store::Store;

use crate::terminal::{print_json, say};

#[derive(clap::Args)]
pub struct Args {
    /// A shell command, in quotes. The exit status is 0 for pass, 1 for ask and 2 for deny
    #[arg(allow_hyphen_values = true)]
    command: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let call = ToolCall::shell(&args.command);
    let judged = Store::of(machine).config().map_err(policy::Error::from).and_then(|config| {
        policy::judge(&Case { machine, config: &config, call: &call, session: "", waived: &[], wait: None })
    });
    let (verdict, rules, reason, effects, notices) = match judged {
        Err(error) => (
            Verdict::Deny,
            Vec::new(),
            format!("This cannot be checked, because {error}."),
            Vec::new(),
            Vec::new(),
        ),
        Ok(judgement) => {
            let describe = |step: &effects::Step| {
                let words = text::shorten(&secrets::redact(&step.effect.describe(machine)), 300);
                if step.via.is_empty() { words } else { format!("{words} (from {})", step.via) }
            };
            (
                judgement.verdict(),
                judgement.rule_ids(),
                judgement.reasons(),
                judgement.steps.iter().map(describe).collect(),
                judgement.notices,
            )
        }
    };
    if args.json {
        print_json(
            &json!({"verdict": verdict.word(), "rules": rules, "reason": reason, "effects": effects, "notices": notices}),
        )?;
    } else {
        effects.iter().chain(&notices).for_each(|line| say!("  {line}"));
        say!("{}{}{reason}", verdict.word(), if reason.is_empty() { "" } else { ": " });
    }
    Ok(verdict as u8)
}
