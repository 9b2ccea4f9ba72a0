//! One self-contained HTML page. Logged text reaches it escaped, or as JSON that a script shows as text.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use askama::Template;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use model::wording;
use project::Machine;
use project::reviews::Standing;
use setup::doctor::{self, Check, Depth};
use store::log::{Ending, Record, Ruling};
use store::{Mark, Store};
use undo::Snapshots;

const LONGEST_LIST: usize = 50;
const MOST_RULES: usize = 8;
/// Working out whether a review is fresh reads the whole project.
const MOST_PROJECTS: usize = 30;

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    made: String,
    problems: Vec<Check>,
    calls: usize,
    asked: usize,
    refused: usize,
    projects: Vec<Project>,
    copies: Vec<Copy>,
    rules: Vec<NoisyRule>,
    lists: [List; 3],
    timeline: String,
}

struct Project {
    name: String,
    calls: usize,

    /// `None` if its folder is gone.
    standing: Option<Result<Standing, String>>,
}

struct Copy {
    id: String,
    time: String,
    before: String,
}

struct NoisyRule {
    id: &'static str,
    summary: &'static str,
    only_asks: bool,
    times: usize,
    remedy: &'static str,
}

struct List {
    title: &'static str,
    total: usize,
    items: Vec<(String, usize)>,
}

/// Most frequent first.
fn tally<'a>(names: impl Iterator<Item = &'a String>) -> Vec<(&'a str, usize)> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }

    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|(name, count)| (std::cmp::Reverse(*count), *name));
    counts
}

fn remedy(rule: &str) -> &'static str {
    match rule {
        "fetch" => "List the sites you trust under [web] trusted_hosts in ~/.handhold/config.toml.",
        "lose-files" | "lose-git-work" => {
            "Ask your agent to commit more often, and to keep scratch files in the temp folder."
        }
        "intake" => "Run handhold intake once in each project.",
        "review" | "threat-model" => "Ask your agent to run its review subagents before it ships.",
        "your-ask-rule" => "Change the ask rules in your Claude Code settings.",
        _ => "",
    }
}

/// The HTML for all of this user's projects. It runs a brief self-test, and fails if the log cannot be read.
pub fn page(machine: &Machine) -> io::Result<String> {
    let user = machine.at(&machine.home);
    let calls = Store::of(machine).calls(|_| true)?;
    let count = |ruling: Ruling| {
        calls
            .iter()
            .filter(|call| call.verdict == Some(ruling))
            .count()
    };

    let folders = tally(calls.iter().map(|call| &call.project));
    let name = |folder: &str| wording::printable(&user.display(Path::new(folder)));
    let names: BTreeMap<&str, String> = folders
        .iter()
        .map(|(folder, _)| (*folder, name(folder)))
        .collect();
    let project = |(folder, calls): &(&str, usize)| Project {
        name: names[folder].clone(),
        calls: *calls,
        standing: Path::new(folder)
            .is_dir()
            .then(|| Store::of(machine).standing(&machine.at(Path::new(folder)))),
    };

    let mut problems = doctor::examine(&user, None, Depth::Brief);
    problems.retain(|check| !check.is_fine());

    let page = Page {
        made: local_time(Timestamp::now()),
        problems,
        calls: calls.len(),
        asked: count(Ruling::Ask),
        refused: count(Ruling::Deny),
        projects: folders.iter().take(MOST_PROJECTS).map(project).collect(),
        copies: copies(machine),
        rules: noisy_rules(&calls),
        lists: [
            list("Files changed", &calls, |call| &call.files),
            list("Hosts contacted", &calls, |call| &call.hosts),
            list("Packages added", &calls, |call| &call.packages),
        ],
        timeline: timeline(&calls, &names)?,
    };
    page.render().map_err(io::Error::other)
}

fn local_time(time: Timestamp) -> String {
    TimeZone::system()
        .to_datetime(time)
        .strftime("%F %R")
        .to_string()
}

/// Counts what one field names, over the calls that were not refused.
fn list(title: &'static str, calls: &[Record], field: fn(&Record) -> &Vec<String>) -> List {
    let went_ahead = calls
        .iter()
        .filter(|call| call.outcome != Some(Ending::Refused));
    let counts = tally(went_ahead.flat_map(field));

    let items = counts
        .iter()
        .take(LONGEST_LIST)
        .map(|(name, count)| (wording::printable(name), *count));
    List {
        title,
        total: counts.len(),
        items: items.collect(),
    }
}

/// The rules that stopped the most calls. One that no longer exists is left out.
fn noisy_rules(calls: &[Record]) -> Vec<NoisyRule> {
    let stopped = calls
        .iter()
        .filter(|call| call.verdict != Some(Ruling::Pass));
    let counts = tally(stopped.flat_map(|call| &call.rules));

    let rules = counts.into_iter().filter_map(|(id, times)| {
        let rule = policy::rules::find(id)?;
        Some(NoisyRule {
            id: rule.id,
            summary: rule.summary,
            only_asks: rule.verdict == model::Verdict::Ask,
            times,
            remedy: remedy(id),
        })
    });
    rules.take(MOST_RULES).collect()
}

/// Leaves out the copies that were saved for a call that was then refused.
fn copies(machine: &Machine) -> Vec<Copy> {
    let store = Store::of(machine);
    Snapshots::of(machine)
        .list()
        .into_iter()
        .filter(|header| store.get::<bool>(Mark::Refused, &header.id).is_none())
        .take(LONGEST_LIST)
        .map(|header| Copy {
            time: local_time(header.time),
            before: wording::printable(&wording::shorten(&header.before, 200)),
            id: header.id,
        })
        .collect()
}

/// JSON rows, newest first, with their columns in the order that `report.js` reads them.
fn timeline(calls: &[Record], project_names: &BTreeMap<&str, String>) -> io::Result<String> {
    let rows: Vec<_> = calls
        .iter()
        .rev()
        .map(|call| {
            (
                call.time.as_second(),
                call.verdict_word(),
                call.outcome_word(),
                &project_names[call.project.as_str()],
                &call.tool,
                &call.input,
                &call.reason,
                &call.subagent,
            )
        })
        .collect();

    // Without `<`, nothing in the data can close the element that holds it.
    Ok(serde_json::to_string(&rows)?.replace('<', "\\u003c"))
}
