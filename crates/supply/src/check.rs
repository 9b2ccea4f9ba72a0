//! What speaks against adding a package.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use model::{Concern, Package};
use platform::parallel;
use project::Machine;
use serde::{Deserialize, Serialize};
use store::config::Supply;
use store::{Mark, Store};

use crate::registry::{self, Listing};
use crate::{HIGHEST_TOLERATED_SCORE, lockfiles, manifests, names, osv};

/// Most malware is found and removed within days of being published.
const NEW_PACKAGE_DAYS: i64 = 30;
const NEW_VERSION_DAYS: i64 = 2;
const NO_NETWORK: [&str; 5] = [
    "EAI_AGAIN",
    "ENOTFOUND",
    "ENETUNREACH",
    "failed to lookup address",
    "Network is unreachable",
];
const PARALLEL_LOOKUPS: usize = 8;

#[derive(Deserialize, Serialize)]
struct Answer {
    listing: Listing,
    advisories: Vec<osv::Advisory>,
}

/// With `settings` of `None`, only names are judged and nothing is looked up.
pub fn check(machine: &Machine, settings: Option<&Supply>, packages: &[Package]) -> Vec<Concern> {
    let project = machine.project();
    let new: Vec<&Package> = packages
        .iter()
        .filter(|package| !manifests::is_declared(package, project))
        .collect();
    let Some(settings) = settings else {
        return new.into_iter().filter_map(near_miss).collect();
    };
    let deadline = Instant::now() + Duration::from_secs(settings.timeout_seconds);
    let user = &machine.user;
    let concerns = parallel::map(&new, PARALLEL_LOOKUPS, |package| {
        let machine = Machine::new(user, package.folder.clone(), project.to_path_buf());
        check_one(&machine, settings, package, deadline)
    });
    concerns.into_iter().flatten().collect()
}

fn near_miss(package: &Package) -> Option<Concern> {
    let original = names::imitated(package.ecosystem, &package.name)?;
    Some(Concern::Risky(format!(
        "{}, whose name is a near-miss of the well-known {original}",
        package.name
    )))
}

fn check_one(
    machine: &Machine,
    settings: &Supply,
    package: &Package,
    deadline: Instant,
) -> Option<Concern> {
    let (store, key, name) = (
        Store::of(machine),
        format!("{package:?} {}", settings.osv_url),
        &package.name,
    );
    if let Some(answer) = store.get::<Answer>(Mark::Package, &key) {
        return judge(package, &answer);
    }
    // With no network, a familiar package goes ahead anyway, so it is not waited for again and again.
    let ecosystem = format!("{:?}", package.ecosystem);
    if let Some(cause) = store.get::<String>(Mark::Offline, &ecosystem).filter(|_| {
        package.version.is_none()
            && package
                .range
                .as_deref()
                .is_none_or(|range| range == "latest")
            && names::is_well_known(package.ecosystem, name)
    }) {
        return Some(unchecked(machine, package, &cause));
    }
    let listing = match registry::look_up(machine, package, deadline) {
        Ok(Some(listing)) => listing,
        Ok(None) => {
            let version = package
                .version
                .as_ref()
                .map(|version| format!(" {version}"))
                .unwrap_or_default();
            let hint = names::imitated(package.ecosystem, name)
                .map(|original| format!(" ({original} does)"))
                .unwrap_or_default();
            return Some(Concern::Bad(format!(
                "{name}{version}, which does not exist in the registry{hint}"
            )));
        }
        Err(cause) => {
            let cause = format!("the registry gave no answer: {cause}");
            if NO_NETWORK.iter().any(|sign| cause.contains(sign)) {
                _ = store.put(Mark::Offline, &ecosystem, &cause);
            }
            return Some(unchecked(machine, package, &cause));
        }
    };
    let query = osv::Query {
        ecosystem: package.ecosystem,
        name,
        version: listing.version.as_deref(),
    };
    let is_private = listing.is_private && !names::is_well_known(package.ecosystem, name);
    let found = if is_private {
        Ok(Vec::new())
    } else {
        osv::advisories(&settings.osv_url, &[query], deadline)
    };
    let answer = Answer {
        listing,
        advisories: found.iter().flatten().flatten().cloned().collect(),
    };
    match found {
        // Without the note, the next call just asks again.
        Ok(_) => _ = store.put(Mark::Package, &key, &answer),
        Err(cause) => {
            let cause = format!("the vulnerability database gave no answer: {cause}");
            return judge(package, &answer).or_else(|| Some(unchecked(machine, package, &cause)));
        }
    }
    judge(package, &answer)
}

fn unchecked(machine: &Machine, package: &Package, cause: &str) -> Concern {
    let words = format!("{}, which could not be checked ({cause})", package.name);
    match names::is_well_known(package.ecosystem, &package.name)
        || lockfiles::is_locked(package, machine.project())
    {
        true => Concern::Unchecked(words),
        false => near_miss(package).unwrap_or(Concern::Risky(words)),
    }
}

fn judge(
    package: &Package,
    Answer {
        listing,
        advisories,
    }: &Answer,
) -> Option<Concern> {
    let (name, version) = (
        &package.name,
        listing.version.as_deref().unwrap_or_default(),
    );
    if let Some(malware) = advisories.iter().find(|advisory| advisory.is_malware()) {
        return Some(Concern::Bad(format!(
            "{name}, which is known malware ({})",
            malware.id
        )));
    }
    if version.contains("-security") && version.starts_with("0.0.") {
        return Some(Concern::Bad(format!(
            "{name}, which the registry has taken down for security reasons"
        )));
    }
    let is_within = |time: Option<Timestamp>, days: i64| {
        time.is_some_and(|time| Timestamp::now().duration_since(time).as_hours() < 24 * days)
    };
    let scored = advisories
        .iter()
        .filter_map(|advisory| Some((advisory.score?, &advisory.id)));
    let words = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, id)) if score > HIGHEST_TOLERATED_SCORE => {
            format!(
                "{name} {version}, which has a serious vulnerability ({id}, {score:.1} out of 10)"
            )
        }
        _ if is_within(listing.created, NEW_PACKAGE_DAYS) => {
            format!("{name}, which first appeared less than {NEW_PACKAGE_DAYS} days ago")
        }
        _ if is_within(listing.released, NEW_VERSION_DAYS) => {
            format!("{name} {version}, a version that is less than {NEW_VERSION_DAYS} days old")
        }
        _ => return near_miss(package),
    };
    Some(Concern::Risky(words))
}
