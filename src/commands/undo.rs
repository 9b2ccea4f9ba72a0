use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use jiff::tz::TimeZone;
use model::wording;
use platform::paths;
use project::Machine;
use store::{Mark, Store};
use undo::{Header, Item, Snapshots};

use crate::terminal::{confirm, count, print_json, say};

const MOST_ITEMS_SHOWN: usize = 25;

#[derive(clap::Args)]
pub struct Args {
    /// A saved copy's ID, and single paths to bring back. With neither, the latest loss is undone
    #[arg(value_name = "ID|PATH")]
    wanted: Vec<String>,
    /// List the saved copies
    #[arg(long)]
    list: bool,
    /// With --list, print JSON
    #[arg(long, requires = "list")]
    json: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let snapshots = Snapshots::of(machine);
    let headers = snapshots.list();
    if args.list {
        if args.json {
            print_json(&headers)?;
        } else {
            show_list(machine, &headers);
        }
        return Ok(0);
    }

    let Some((header, items)) = choose(machine, &snapshots, &headers, &args.wanted)? else {
        say!(
            "There is nothing to bring back here. `handhold undo --list` shows everything that has been \
             saved."
        );
        return Ok(1);
    };
    show_plan(machine, header, &items);
    if !args.yes && !confirm("Go ahead? Whatever this replaces is saved first.")? {
        return Ok(1);
    }

    let progress = ProgressBar::new(items.len() as u64);
    let restored = snapshots
        .restore(machine, header, &items, || progress.inc(1))
        .context("Nothing was changed")?;
    progress.finish_and_clear();

    for remark in &restored.remarks {
        say!("{remark}");
    }
    for (path, error) in &restored.failures {
        say!("Could not bring back {}: {error}.", machine.display(path));
    }
    let failed = if restored.failures.is_empty() {
        "Done.".to_owned()
    } else {
        format!("{} failed.", count(restored.failures.len(), "item"))
    };
    match &restored.undo_id {
        Some(id) => say!("{failed} To take this back, run `handhold undo {id}`."),
        None => say!("{failed}"),
    }
    Ok(u8::from(!restored.failures.is_empty()))
}

fn show_list(machine: &Machine, headers: &[Header]) {
    if headers.is_empty() {
        say!("Nothing has been saved.");
    }

    let user = machine.at(&machine.home);
    for header in headers {
        let project = user.display(Path::new(&header.project));
        say!("{}  {project}  {}", header.id, title(header));
    }
}

fn show_plan(machine: &Machine, header: &Header, items: &[Item]) {
    say!("From the copy {}, saved {}", header.id, title(header));

    let shown: Vec<&Item> = items
        .iter()
        .filter(|item| items.len() == 1 || !matches!(item, Item::Folder { .. }))
        .collect();
    for item in shown.iter().take(MOST_ITEMS_SHOWN) {
        say!("  {}", describe(machine, item));
    }
    if shown.len() > MOST_ITEMS_SHOWN {
        say!("  and {} more", shown.len() - MOST_ITEMS_SHOWN);
    }
}

fn title(header: &Header) -> String {
    format!(
        "{} before: {}",
        TimeZone::system()
            .to_datetime(header.time)
            .strftime("%F %R"),
        wording::shorten(&header.before.replace('\n', " "), 100)
    )
}

/// The newest fitting snapshot that differs from what is here now, and its differences.
fn choose<'a>(
    machine: &Machine,
    snapshots: &Snapshots,
    headers: &'a [Header],
    wanted: &[String],
) -> Result<Option<(&'a Header, Vec<Item>)>> {
    let named = wanted
        .first()
        .and_then(|id| headers.iter().find(|header| header.id == *id));
    let only: Vec<PathBuf> = wanted[usize::from(named.is_some())..]
        .iter()
        .map(|path| paths::resolve_entry(&paths::absolute(&machine.cwd, path)))
        .collect();

    let is_here = |header: &Header| {
        Path::new(&header.project).starts_with(machine.project())
            || machine.project().starts_with(&header.project)
    };
    // Taking an undo back is asked for by its id, so that a second `undo` goes further back instead.
    let is_loss = |header: &Header| {
        !header.before.starts_with("handhold undo ")
            && Store::of(machine)
                .get::<bool>(Mark::Refused, &header.id)
                .is_none()
    };
    let candidates = headers.iter().filter(|header| match named {
        Some(named) => named.id == header.id,
        None => is_loss(header) && (is_here(header) || !only.is_empty()),
    });

    let mut is_known = only.is_empty();
    let mut doubtful = None;
    for header in candidates {
        let mut items = snapshots.items(header)?;
        items.retain(|item| {
            only.is_empty() || only.iter().any(|path| item.path().starts_with(path))
        });
        is_known |= !items.is_empty();
        let items = snapshots.differences(machine, header, items);
        if items.is_empty() {
            continue;
        }

        // A call that was never seen to run, and left everything in place, may not have run at all.
        let is_in_place =
            |item: &Item| matches!(item, Item::File { .. }) && paths::exists(item.path());
        if snapshots.is_confirmed(&header.id) || !items.iter().all(is_in_place) {
            return Ok(Some((header, items)));
        }
        doubtful.get_or_insert((header, items));
    }

    if !is_known {
        bail!(
            "No saved copy has the ID or the path \"{}\". `handhold undo --list` shows them all.",
            wanted.join(" ")
        );
    }
    Ok(doubtful)
}

fn describe(machine: &Machine, item: &Item) -> String {
    let path = machine.display(item.path());
    match item {
        Item::Absent { .. } => format!("remove {path}"),
        Item::Staged { .. } => format!("stage {path} as it was"),
        Item::Ref { name, .. } => {
            format!(
                "bring back the commits of {}",
                name.trim_start_matches("refs/heads/")
            )
        }
        Item::Stash { message, .. } => format!("bring back the stash \"{message}\""),
        _ if paths::exists(item.path()) => format!("replace {path} with the saved version"),
        _ => format!("bring back {path}"),
    }
}
