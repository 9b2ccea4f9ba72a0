//! `accepted-risks.toml`: the findings that a project's owner has decided to live with for now.

use std::io;
use std::path::Path;

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};
use platform::{files, text};
use project::ACCEPTED_RISKS;
use serde::Deserialize;

use crate::{Finding, Urgency};

const VERSION: u32 = 1;
const DAYS: i32 = 90;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: u32,
    accepted: Vec<Acceptance>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Acceptance {
    id: String,
    reason: String,
    date: toml::value::Date,
}

fn read(root: &Path) -> io::Result<(String, File)> {
    let unreadable =
        |cause: String| io::Error::other(format!("{ACCEPTED_RISKS} cannot be read: {cause}"));
    let content = text::read_exact(&root.join(ACCEPTED_RISKS))
        .map_err(|error| unreadable(error.to_string()))?
        .unwrap_or_else(|| format!("version = {VERSION}\n"));
    let file: File = toml::from_str(&content).map_err(|error| unreadable(error.to_string()))?;

    if file.version > VERSION {
        Err(unreadable("it is from a newer handhold".to_owned()))
    } else {
        Ok((content, file))
    }
}

/// Records that a finding is accepted from today, and returns the last day on which that holds. The id is not
/// checked. Fails without a reason, or if the file that is there cannot be read.
pub fn accept(root: &Path, id: &str, reason: &str) -> io::Result<Date> {
    if reason.trim().is_empty() {
        return Err(io::Error::other("an acceptance needs a reason"));
    }

    let (content, _) = read(root)?;
    let today = ZonedDateTime::now().date();
    let entry = format!(
        "\n[[accepted]]\nid = {}\nreason = {}\ndate = {today}\n",
        toml::Value::from(id),
        toml::Value::from(reason)
    );
    files::replace(
        &root.join(ACCEPTED_RISKS),
        (content + &entry).as_bytes(),
        0o644,
    )?;
    Ok(today.saturating_add(DAYS.days()))
}

/// Marks the findings that are accepted. An entry with no reason, or with a date to come, counts for nothing.
pub(crate) fn apply(root: &Path, findings: &mut [Finding]) -> io::Result<()> {
    let (_, file) = read(root)?;
    let today = ZonedDateTime::now().date();

    for finding in findings {
        let own = file.accepted.iter().filter(|own| {
            (own.id == finding.id || finding.aliases.contains(&own.id))
                && !own.reason.trim().is_empty()
        });
        // A day's grace lets a machine in an earlier time zone agree.
        let dated = own.filter_map(|own| {
            let date: Date = own.date.to_string().parse().ok()?;
            (date <= today.saturating_add(1.day())).then_some((date, &own.reason))
        });

        match dated.max() {
            Some((date, reason)) if today <= date.saturating_add(DAYS.days()) => {
                finding.urgency = Urgency::Accepted;
                finding.text += &format!(". Accepted on {date}: {reason}");
            }
            Some((date, _)) => finding.text += &format!(". The acceptance of {date} has lapsed"),
            None => {}
        }
    }
    Ok(())
}
