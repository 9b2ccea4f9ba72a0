use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use model::Effect;
use platform::paths;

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
    let whole_folder = deletes().find_map(|change| {
        let what = match change.real.as_path() {
            real if real == Path::new("/") => "everything on this computer".to_owned(),
            real if paths::is_within(home, real) => "your whole home folder".to_owned(),
            real if SYSTEM.iter().any(|folder| real == Path::new(folder)) => {
                format!("{}, which the computer needs to run", real.display())
            }
            _ => return None,
        };
        Some(Objection::new(
            format!("This deletes {what}."),
            &change.step.via,
        ))
    });
    let all_of_home = || {
        let deleted: BTreeSet<&Path> = deletes()
            .map(|change| change.real.as_path())
            .filter(|real| real.parent() == Some(home))
            .collect();
        let entries = fs::read_dir(deleted.iter().nth(1)?.parent()?)
            .ok()?
            .flatten()
            .map(|entry| entry.path());
        let is_all = entries
            .filter(|entry| !paths::name(entry).starts_with('.'))
            .all(|entry| deleted.contains(entry.as_path()));
        is_all.then(|| {
            Objection::new(
                "This deletes everything in your home folder.".to_owned(),
                "",
            )
        })
    };
    match whole_folder.or_else(all_of_home) {
        Some(objection) => Answer::Objects(objection),
        None => context.object_to(|effect| match effect {
            Effect::Wipe(words) => Some(words.clone()),
            Effect::DeleteElsewhere { target, on, .. } if is_everything(target) => {
                Some(format!("deletes everything in {target} on {}", on.name()))
            }
            _ => None,
        }),
    }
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
