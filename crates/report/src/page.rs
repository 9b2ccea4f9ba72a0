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
use setup::doctor::Check;
use store::log::{Ending, Record, Ruling};
use store::{Mark, Store};
use undo::Snapshots;

const LONGEST_LIST: usize = 50;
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
    /// `None` if the folder is gone.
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
    names.for_each(|name| *counts.entry(name).or_default() += 1);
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

pub fn page(machine: &Machine) -> io::Result<String> {
    let (store, user, zone) = (
        Store::of(machine),
        machine.at(&machine.home),
        TimeZone::system(),
    );
    let calls = store.calls(|_| true)?;
    let local = |time: Timestamp| zone.to_datetime(time).strftime("%F %R").to_string();
    let list = |title: &'static str, field: fn(&Record) -> &Vec<String>| {
        let counts = tally(
            calls
                .iter()
                .filter(|call| call.outcome != Some(Ending::Refused))
                .flat_map(field),
        );
        List {
            title,
            total: counts.len(),
            items: counts
                .iter()
                .take(LONGEST_LIST)
                .map(|(name, count)| (wording::printable(name), *count))
                .collect(),
        }
    };
    let folders = tally(calls.iter().map(|call| &call.project));
    let names: BTreeMap<&str, String> = folders
        .iter()
        .map(|(folder, _)| {
            (
                *folder,
                wording::printable(&user.display(Path::new(folder))),
            )
        })
        .collect();
    let project = |(folder, calls): &(&str, usize)| Project {
        name: names[folder].clone(),
        calls: *calls,
        standing: Path::new(folder)
            .is_dir()
            .then(|| Store::of(machine).standing(&machine.at(Path::new(folder)))),
    };
    let asking = tally(
        calls
            .iter()
            .filter(|call| call.verdict != Some(Ruling::Pass))
            .flat_map(|call| &call.rules),
    );
    let rules = asking.into_iter().filter_map(|(id, times)| {
        policy::rules::find(id).map(|rule| NoisyRule {
            id: rule.id,
            summary: rule.summary,
            only_asks: rule.verdict == model::Verdict::Ask,
            times,
            remedy: remedy(id),
        })
    });
    let copies = Snapshots::of(machine)
        .list()
        .into_iter()
        .filter(|header| store.get::<bool>(Mark::Refused, &header.id).is_none())
        .take(LONGEST_LIST);
    let rows: Vec<_> = calls
        .iter()
        .rev()
        .map(|call| {
            (
                call.time.as_second(),
                call.verdict_word(),
                call.outcome_word(),
                &names[call.project.as_str()],
                &call.tool,
                &call.input,
                &call.reason,
                &call.subagent,
            )
        })
        .collect();
    let page = Page {
        made: local(Timestamp::now()),
        problems: setup::doctor::examine(&user, None, false)
            .into_iter()
            .filter(|check| !check.is_fine())
            .collect(),
        calls: calls.len(),
        asked: calls
            .iter()
            .filter(|call| call.verdict == Some(Ruling::Ask))
            .count(),
        refused: calls
            .iter()
            .filter(|call| call.verdict == Some(Ruling::Deny))
            .count(),
        projects: folders.iter().take(MOST_PROJECTS).map(project).collect(),
        copies: copies
            .map(|header| Copy {
                time: local(header.time),
                before: wording::printable(&wording::shorten(&header.before, 200)),
                id: header.id,
            })
            .collect(),
        rules: rules.take(8).collect(),
        lists: [
            list("Files changed", |call| &call.files),
            list("Hosts contacted", |call| &call.hosts),
            list("Packages added", |call| &call.packages),
        ],
        // Without `<`, nothing in the data can close the element that holds it.
        timeline: serde_json::to_string(&rows)?.replace('<', "\\u003c"),
    };
    page.render().map_err(io::Error::other)
}
