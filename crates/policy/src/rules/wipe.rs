use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use model::Effect;
use platform::paths;
use project::Change;

use crate::answer::{Answer, Objection};
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "wipe",
    summary: "Erasing the whole machine, a disk or the home folder",
    explanation: "No coding task needs this, and it is too much to save first. A variable that may be \
        empty counts when the path would then be `/` or home.",
    advice: "Name the exact folder that should go, and check that every variable in the path is set.",
    loss: Loss::Final,
    stops: &[
        "rm -rf ~",
        "rm -rf \"$BUILD_ROOT\"/*",
        "dd if=/dev/zero of=/dev/sda",
    ],
    passes: &[
        "rm -rf /tmp/build-cache",
        "dd if=/dev/zero of=/tmp/blank bs=1k count=1",
    ],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    let home = context.machine.real_home();
    let deletes = || {
        context
            .changes()
            .filter(|change| matches!(change.step.effect, Effect::Delete { .. }))
    };

    for change in deletes() {
        if let Some(what) = vital_folder(&change.real, home) {
            return Answer::objects(&format!("deletes {what}"), &change.step.via);
        }
    }
    if empties_home(deletes(), home) {
        let reason = "This deletes everything in your home folder.".to_owned();
        return Answer::Objects(Objection::new(reason, ""));
    }

    context.object_to(|effect| match effect {
        Effect::Wipe(words) => Some(words.clone()),
        Effect::DeleteElsewhere { target, on, .. } if is_everything(target) => {
            Some(format!("deletes everything in {target} on {}", on.name()))
        }
        _ => None,
    })
}

/// What the folder is, in words, if nobody can do without it.
fn vital_folder(real: &Path, home: &Path) -> Option<String> {
    if real == Path::new("/") {
        Some("everything on this computer".to_owned())
    } else if paths::is_within(home, real) {
        Some("your whole home folder".to_owned())
    } else if SYSTEM.iter().any(|folder| real == Path::new(folder)) {
        Some(format!(
            "{}, which the computer needs to run",
            real.display()
        ))
    } else {
        None
    }
}

/// Whether all that `~/*` names goes. False if home cannot be listed: then `delete-outside` still asks.
fn empties_home<'a>(deletes: impl Iterator<Item = &'a Change<'a>>, home: &Path) -> bool {
    let deleted: BTreeSet<&Path> = deletes
        .map(|change| change.real.as_path())
        .filter(|real| real.parent() == Some(home))
        .collect();
    if deleted.len() < 2 {
        return false;
    }

    let Ok(entries) = fs::read_dir(home) else {
        return false;
    };
    entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|entry| !paths::name(entry).starts_with('.'))
        .all(|entry| deleted.contains(entry.as_path()))
}

/// Whether a path on another machine is spelled like its root or its home folder.
pub(super) fn is_everything(target: &str) -> bool {
    !target.starts_with(['*', '.']) && matches!(target.trim_end_matches(['*', '/']), "" | "~")
}

const SYSTEM: [&str; 15] = [
    "/bin",
    "/boot",
    "/dev",
    "/etc",
    "/home",
    "/lib",
    "/opt",
    "/sbin",
    "/usr",
    "/var",
    "/Applications",
    "/Library",
    "/System",
    "/Users",
    "/private",
];
