//! The packages of a JavaScript monorepo.

use std::path::{Path, PathBuf};

use model::Effect;
use platform::paths::{self, Unseen, Visit, text_matches};
use platform::text;
use project::{json, regenerable, yaml};
use serde_json::Value;

use crate::programs::tasks::nearest;
use crate::state::Tracer;

/// As in `packages/web`.
const USUAL_DEPTH: usize = 2;
/// How many folders a `**` is taken to stand for.
const ANY_DEPTH: usize = 4;

/// `Null` if the folder's `package.json` is missing or does not parse.
fn manifest(folder: &Path) -> Value {
    json::read(&folder.join("package.json"))
        .ok()
        .flatten()
        .unwrap_or_default()
}

/// How far below the root the patterns that declare the packages reach.
fn deepest(root: &Path) -> usize {
    let pnpm =
        text::read(&root.join("pnpm-workspace.yaml")).and_then(|text| yaml::parse(&text).ok());
    let own = &manifest(root)["workspaces"];
    let in_manifest = own
        .as_array()
        .or(own["packages"].as_array())
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let in_pnpm = pnpm
        .iter()
        .flat_map(|file| yaml::list(&file["packages"]))
        .filter_map(|pattern| pattern.as_str());

    let depth = |pattern: &str| {
        pattern
            .split('/')
            .map(|part| if part == "**" { ANY_DEPTH } else { 1 })
            .sum()
    };
    in_manifest
        .chain(in_pnpm)
        .filter(|pattern| !pattern.starts_with('!'))
        .map(depth)
        .fold(USUAL_DEPTH, usize::max)
}

/// The packages that these filters pick. No filter picks them all, and one that starts
/// with `!` leaves packages out.
pub fn workspaces(tracer: &mut Tracer, filters: &[&str]) -> Vec<PathBuf> {
    let root = match nearest(tracer, &["pnpm-workspace.yaml", "turbo.json"]) {
        Some(found) => found.folder,
        None => tracer.cwd.to_path_buf(),
    };
    let mut folders = packages_below(tracer, &root);

    let (unwanted, wanted): (Vec<&str>, Vec<&str>) =
        filters.iter().partition(|filter| filter.starts_with('!'));
    folders.retain(|folder| {
        let manifest = manifest(folder);
        let name = manifest["name"].as_str().unwrap_or_default();
        let picks = |filter: &&str| {
            let filter = filter
                .trim_matches(['!', '.', '^', '{', '}'])
                .trim_matches('/');
            text_matches(filter, name)
                || name.ends_with(&format!("/{filter}"))
                || text_matches(&format!("*/{filter}"), &folder.to_string_lossy())
        };
        (wanted.is_empty() || wanted.iter().any(picks)) && !unwanted.iter().any(picks)
    });
    folders
}

fn packages_below(tracer: &mut Tracer, root: &Path) -> Vec<PathBuf> {
    let deepest = deepest(root);
    let mut folders = Vec::new();
    let walked = paths::walk(root, |path, kind| {
        let name = paths::name(path);
        if !kind.is_dir()
            || name.starts_with('.')
            || regenerable::is_named_like_output(Path::new(name))
        {
            return Visit::SkipFolder;
        }
        if path.join("package.json").exists() {
            folders.push(path.to_path_buf());
            return Visit::SkipFolder;
        }

        let depth = path
            .strip_prefix(root)
            .map_or(0, |relative| relative.iter().count());
        if depth >= deepest {
            Visit::SkipFolder
        } else {
            Visit::Continue
        }
    });

    // A package manager cannot enter a folder that cannot be opened either.
    if let Err(unseen @ Unseen::TooMany(_)) = walked {
        tracer.emit(Effect::CouldNotLook(unseen.to_string()));
    }
    folders
}
