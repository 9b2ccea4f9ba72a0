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

/// At most one concern for each package that the project does not declare yet. One that cannot be looked up
/// gives a concern too. With `settings` of `None`, only names are judged and nothing is looked up.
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
    let store = Store::of(machine);
    let key = format!("{package:?} {}", settings.osv_url);
    if let Some(answer) = store.get::<Answer>(Mark::Package, &key) {
        return judge(package, &answer);
    }

    let listing = match look_up(machine, package, deadline) {
        Ok(Some(listing)) => listing,
        Ok(None) => return Some(missing(package)),
        Err(cause) => return Some(unchecked(machine, package, &cause)),
    };

    match advisories(settings, package, &listing, deadline) {
        Ok(advisories) => {
            let answer = Answer {
                listing,
                advisories,
            };
            // Without the note, the next call just asks again.
            _ = store.put(Mark::Package, &key, &answer);
            judge(package, &answer)
        }
        Err(cause) => {
            let partial = Answer {
                listing,
                advisories: Vec::new(),
            };
            let cause = format!("the vulnerability database gave no answer: {cause}");
            judge(package, &partial).or_else(|| Some(unchecked(machine, package, &cause)))
        }
    }
}

/// With no network, a familiar package goes ahead anyway, so it is not waited for again and again.
fn look_up(
    machine: &Machine,
    package: &Package,
    deadline: Instant,
) -> Result<Option<Listing>, String> {
    let store = Store::of(machine);
    let ecosystem = format!("{:?}", package.ecosystem);
    let wants_latest =
        package.version.is_none() && matches!(package.range.as_deref(), None | Some("latest"));
    if wants_latest
        && names::is_well_known(package.ecosystem, &package.name)
        && let Some(cause) = store.get::<String>(Mark::Offline, &ecosystem)
    {
        return Err(cause);
    }

    let cause = match registry::look_up(machine, package, deadline) {
        Ok(listing) => return Ok(listing),
        Err(cause) => format!("the registry gave no answer: {cause}"),
    };
    if NO_NETWORK.iter().any(|sign| cause.contains(sign)) {
        _ = store.put(Mark::Offline, &ecosystem, &cause);
    }
    Err(cause)
}

/// Empty for a private package, whose name must not leave this machine.
fn advisories(
    settings: &Supply,
    package: &Package,
    listing: &Listing,
    deadline: Instant,
) -> Result<Vec<osv::Advisory>, String> {
    if listing.is_private && !names::is_well_known(package.ecosystem, &package.name) {
        return Ok(Vec::new());
    }

    let query = osv::Query {
        ecosystem: package.ecosystem,
        name: &package.name,
        version: listing.version.as_deref(),
    };
    Ok(osv::advisories(&settings.osv_url, &[query], deadline)?.concat())
}

fn missing(package: &Package) -> Concern {
    let mut words = package.name.clone();
    if let Some(version) = &package.version {
        words += &format!(" {version}");
    }
    words += ", which does not exist in the registry";
    if let Some(original) = names::imitated(package.ecosystem, &package.name) {
        words += &format!(" ({original} does)");
    }
    Concern::Bad(words)
}

fn unchecked(machine: &Machine, package: &Package, cause: &str) -> Concern {
    let words = format!("{}, which could not be checked ({cause})", package.name);
    let is_familiar = names::is_well_known(package.ecosystem, &package.name)
        || lockfiles::is_locked(package, machine.project());
    if is_familiar {
        Concern::Unchecked(words)
    } else {
        near_miss(package).unwrap_or(Concern::Risky(words))
    }
}

fn judge(package: &Package, answer: &Answer) -> Option<Concern> {
    let Answer {
        listing,
        advisories,
    } = answer;
    let name = &package.name;
    let version = listing.version.as_deref().unwrap_or_default();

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
