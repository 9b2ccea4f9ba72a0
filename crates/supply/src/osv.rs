//! Known vulnerabilities and malware, from an OSV server.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use model::{Ecosystem, wording};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::http;

const QUERIES_PER_REQUEST: usize = 1000;
const PARALLEL_REQUESTS: usize = 8;

/// One package to ask about. Its name is sent to the server.
pub struct Query<'a> {
    /// Where its name is registered.
    pub ecosystem: Ecosystem,
    /// As the project spells it.
    pub name: &'a str,
    /// `None` asks about every version.
    pub version: Option<&'a str>,
}

/// One flaw, however many databases list it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Advisory {
    /// Such as `GHSA-…`, or `MAL-…` for malware.
    pub id: String,
    /// Its ids in other databases.
    pub aliases: Vec<String>,
    /// One short line, which may be empty.
    pub summary: String,
    /// CVSS, from 0 to 10. `None` if it has no rating that can be read, which does not make it mild.
    pub score: Option<f32>,
    /// Empty if no fix is known.
    pub fixed_in: Vec<String>,
}

impl Advisory {
    /// Whether the package does harm on purpose, so that no score applies.
    pub fn is_malware(&self) -> bool {
        self.aliases
            .iter()
            .chain([&self.id])
            .any(|id| id.starts_with("MAL-"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    vulns: Vec<Record>,
    next_page_token: String,
}

#[derive(Deserialize)]
struct Batch {
    results: Vec<Page>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    id: String,
    aliases: Vec<String>,
    summary: String,
    withdrawn: Option<String>,
    severity: Vec<Value>,
    affected: Vec<Value>,
    database_specific: Value,
}

/// The advisories for each query, in order, with duplicates merged and withdrawn ones left out. It fails as a
/// whole, with the cause, so an empty list does mean that nothing is known.
pub fn advisories(
    url: &str,
    queries: &[Query],
    deadline: Instant,
) -> Result<Vec<Vec<Advisory>>, String> {
    let url = url.trim_end_matches('/');
    let ids = matching_ids(url, queries, deadline)?;

    // Malware is plain from the id, and must not wait for a request that may fail.
    let is_malware = |id: &&String| id.starts_with("MAL-");
    let wanted: BTreeSet<&String> = ids
        .iter()
        .filter(|ids| !ids.iter().any(|id| is_malware(&id)))
        .flatten()
        .collect();
    let records = fetch_records(url, &wanted.into_iter().collect::<Vec<&String>>(), deadline)?;

    let merged = ids
        .iter()
        .zip(queries)
        .map(|(ids, query)| match ids.iter().find(is_malware) {
            Some(id) => {
                vec![Advisory {
                    id: id.clone(),
                    summary: "known malware".to_owned(),
                    ..Advisory::default()
                }]
            }
            None => merge(ids.iter().filter_map(|id| records.get(id)), query.name),
        });
    Ok(merged.collect())
}

fn matching_ids(
    url: &str,
    queries: &[Query],
    deadline: Instant,
) -> Result<Vec<Vec<String>>, String> {
    let mut ids = vec![Vec::new(); queries.len()];
    let mut pending: Vec<(usize, String)> = (0..queries.len())
        .map(|index| (index, String::new()))
        .collect();
    while !pending.is_empty() {
        let batch: Vec<(usize, String)> = pending
            .drain(..pending.len().min(QUERIES_PER_REQUEST))
            .collect();
        let body: Vec<Value> = batch
            .iter()
            .map(|(index, token)| request(&queries[*index], token))
            .collect();

        let reply = http::json::<Batch>(
            &format!("{url}/v1/querybatch"),
            "",
            Some(&json!({"queries": body})),
            deadline,
        )?;
        let reply = reply
            .filter(|reply| reply.results.len() == batch.len())
            .ok_or("the reply was incomplete")?;

        for ((index, _), page) in batch.into_iter().zip(reply.results) {
            ids[index].extend(page.vulns.into_iter().map(|record| record.id));
            if !page.next_page_token.is_empty() {
                pending.push((index, page.next_page_token));
            }
        }
    }
    Ok(ids)
}

fn request(query: &Query, page_token: &str) -> Value {
    let ecosystem = match query.ecosystem {
        Ecosystem::Npm => "npm",
        Ecosystem::Python => "PyPI",
        Ecosystem::Cargo => "crates.io",
    };
    let mut request = json!({"package": {"name": query.name, "ecosystem": ecosystem}});
    for (key, value) in [
        ("version", query.version.unwrap_or_default()),
        ("page_token", page_token),
    ] {
        if !value.is_empty() {
            request[key] = value.into();
        }
    }
    request
}

fn fetch_records(
    url: &str,
    ids: &[&String],
    deadline: Instant,
) -> Result<BTreeMap<String, Record>, String> {
    let fetch = |id: &&String| {
        let record = http::json::<Record>(
            &format!("{url}/v1/vulns/{id}"),
            "application/json",
            None,
            deadline,
        )?;
        Ok((
            (*id).clone(),
            record.ok_or_else(|| format!("the record {id} is missing"))?,
        ))
    };
    platform::parallel::map(ids, PARALLEL_REQUESTS, fetch)
        .into_iter()
        .collect()
}

fn merge<'a>(records: impl Iterator<Item = &'a Record>, name: &str) -> Vec<Advisory> {
    let mut merged: Vec<Advisory> = Vec::new();
    for record in records.filter(|record| record.withdrawn.is_none()) {
        let is_same = |known: &&mut Advisory| {
            record
                .aliases
                .iter()
                .chain([&record.id])
                .any(|id| *id == known.id || known.aliases.contains(id))
        };
        if let Some(known) = merged.iter_mut().find(is_same) {
            known.score = known
                .score
                .into_iter()
                .chain(score(record))
                .reduce(f32::max);
            known
                .aliases
                .extend(record.aliases.iter().chain([&record.id]).cloned());
            continue;
        }

        let list = |value: &'a Value| value.as_array().into_iter().flatten();
        let own = record.affected.iter().filter(|affected| {
            affected["package"]["name"]
                .as_str()
                .is_none_or(|own| own.eq_ignore_ascii_case(name))
        });
        let events = own
            .flat_map(|affected| list(&affected["ranges"]))
            .filter(|range| range["type"] != "GIT")
            .flat_map(|range| list(&range["events"]));
        merged.push(Advisory {
            id: record.id.clone(),
            aliases: record.aliases.clone(),
            summary: wording::shorten(&record.summary, 200),
            score: score(record),
            fixed_in: events
                .filter_map(|event| event["fixed"].as_str())
                .map(str::to_owned)
                .collect(),
        });
    }
    merged
}

fn score(record: &Record) -> Option<f32> {
    let per_package = record
        .affected
        .iter()
        .filter_map(|affected| affected["severity"].as_array())
        .flatten();
    let vectors = record
        .severity
        .iter()
        .chain(per_package)
        .filter_map(|severity| severity["score"].as_str()?.parse::<polycvss::Vector>().ok());

    // A rating in words counts as the middle of its band.
    let rated = || match record.database_specific["severity"].as_str()? {
        "CRITICAL" => Some(9.5),
        "HIGH" => Some(8.0),
        "MODERATE" | "MEDIUM" => Some(5.5),
        "LOW" => Some(2.0),
        _ => None,
    };
    vectors
        .map(|vector| f32::from(polycvss::Score::from(vector)))
        .reduce(f32::max)
        .or_else(rated)
}
