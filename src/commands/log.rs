use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use model::wording;
use platform::paths;
use project::Machine;
use store::Store;
use store::log::Record;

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
    if let Ok(time) = text.parse() {
        return Ok(time);
    }
    if let Ok(local) = text.parse::<jiff::civil::DateTime>()
        && let Ok(time) = local.to_zoned_datetime(TimeZone::system())
    {
        return Ok(time.timestamp());
    }
    if let Ok(span) = text.parse::<Span>()
        && let Ok(time) = ZonedDateTime::now().checked_sub(span.abs())
    {
        return Ok(time.timestamp());
    }
    bail!("give a length of time such as 2h or 7d, or a date such as 2027-01-31")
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
    let newest = &calls[calls.len().saturating_sub(args.last.unwrap_or(usize::MAX))..];

    let zone = TimeZone::system();
    let mut output = io::BufWriter::new(io::stdout().lock());
    for call in newest {
        let line = if args.json {
            json_line(call)?
        } else {
            plain_line(call, &zone)
        };
        writeln!(output, "{line}")?;
    }
    output.flush()?;

    if calls.is_empty() && !args.json {
        say!("No calls found.");
    }
    Ok(0)
}

/// JSON leaves some control characters unescaped, and a terminal may still obey them.
fn json_line(call: &Record) -> Result<String> {
    let mut line = String::new();
    for c in serde_json::to_string(call)?.chars() {
        if c.is_control() {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    Ok(line)
}

fn plain_line(call: &Record, zone: &TimeZone) -> String {
    let mut line = format!(
        "{}  {:<7} {:<7} {}  {}",
        zone.to_datetime(call.time).strftime("%F %T"),
        call.verdict_word(),
        call.outcome_word(),
        paths::name(Path::new(&call.project)),
        call.tool
    );
    if !call.subagent.is_empty() {
        line += &format!(" by {}", call.subagent);
    }
    line += &format!(": {}", wording::shorten(&call.input, 200));
    if !call.rules.is_empty() {
        line += &format!("  [{}]", call.rules.join(", "));
    }

    wording::printable(&line).replace('\n', "\\n")
}
