use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use model::wording;
use platform::paths;
use project::Machine;
use store::Store;

use crate::terminal::say;

#[derive(clap::Args)]
pub struct Args {
    /// Only calls made in this folder or below it
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Only calls since then, such as 2h, 7d or 2027-01-31
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// Only calls before then
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<Timestamp>,
    /// Only calls with this verdict
    #[arg(long, value_parser = ["pass", "ask", "deny", "allowed"])]
    verdict: Option<String>,
    /// Only the newest N
    #[arg(long, short = 'n', value_name = "N")]
    last: Option<usize>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

fn parse_time(text: &str) -> Result<Timestamp> {
    let ago = || {
        Some(
            ZonedDateTime::now()
                .checked_sub(text.parse::<Span>().ok()?.abs())
                .ok()?
                .timestamp(),
        )
    };
    let local = || {
        Some(
            text.parse::<jiff::civil::DateTime>()
                .ok()?
                .to_zoned_datetime(TimeZone::system())
                .ok()?
                .timestamp(),
        )
    };
    text.parse()
        .ok()
        .or_else(local)
        .or_else(ago)
        .context("give a length of time such as 2h or 7d, or a date such as 2027-01-31")
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let project = args
        .project
        .map(|folder| paths::absolute(&machine.cwd, folder))
        .map(|folder| [paths::resolve(&folder), folder]);
    let calls = Store::of(machine).calls(|call| {
        project.as_ref().is_none_or(|spellings| {
            spellings
                .iter()
                .any(|folder| Path::new(&call.project).starts_with(folder))
        }) && args.since.is_none_or(|since| call.time >= since)
            && args.until.is_none_or(|until| call.time < until)
            && args
                .verdict
                .as_ref()
                .is_none_or(|verdict| verdict == call.verdict_word())
    })?;
    let (mut output, zone) = (io::BufWriter::new(io::stdout().lock()), TimeZone::system());
    for call in &calls[calls.len().saturating_sub(args.last.unwrap_or(usize::MAX))..] {
        if args.json {
            // JSON leaves these unescaped, and a terminal may still obey them.
            let escape = |c: char| {
                if c.is_control() {
                    format!("\\u{:04x}", u32::from(c))
                } else {
                    c.to_string()
                }
            };
            let line = serde_json::to_string(call)?;
            writeln!(
                output,
                "{}",
                if line.contains(char::is_control) {
                    line.chars().map(escape).collect()
                } else {
                    line
                }
            )?;
            continue;
        }
        let time = zone.to_datetime(call.time).strftime("%F %T");
        let by = if call.subagent.is_empty() {
            String::new()
        } else {
            format!(" by {}", call.subagent)
        };
        let rules = if call.rules.is_empty() {
            String::new()
        } else {
            format!("  [{}]", call.rules.join(", "))
        };
        let line = format!(
            "{time}  {:<7} {:<7} {}  {}{by}: {}{rules}",
            call.verdict_word(),
            call.outcome_word(),
            paths::name(Path::new(&call.project)),
            call.tool,
            wording::shorten(&call.input, 200)
        );
        writeln!(output, "{}", wording::printable(&line).replace('\n', "\\n"))?;
    }
    output.flush()?;
    if calls.is_empty() && !args.json {
        say!("No calls found.");
    }
    Ok(0)
}
