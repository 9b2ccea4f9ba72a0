use model::{Effect, Location};
use platform::paths;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "lose-data",
    summary: "Deleting rows, or dropping or resetting a local database",
    explanation: "Covers DROP, TRUNCATE, dropped columns, DELETE or UPDATE without WHERE, flushes, and \
        the reset commands of migration tools. Only a SQLite file can be saved first. One that is in a \
        temp folder or does not exist passes.",
    advice: "Narrow it with WHERE, write a migration that keeps the data, or work on a copy.",
    loss: Loss::Local,
    stops: &[
        "sqlite3 data/app.sqlite \"DELETE FROM users\"",
        "npx prisma migrate reset",
        "redis-cli FLUSHALL",
    ],
    passes: &[
        "sqlite3 data/app.sqlite \"DELETE FROM users WHERE id = 7\"",
        "sqlite3 /tmp/test.db \"DROP TABLE t\"",
    ],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Answer {
    let machine = context.machine;
    context.object_to(|effect| match effect {
        Effect::Database {
            change,
            location: Location::File(file),
            ..
        } => {
            let may_exist = file.exists() || !file.is_known();
            (may_exist && !machine.is_disposable(&paths::resolve(file)))
                .then(|| format!("{change} in {}", machine.display(file)))
        }
        Effect::Database {
            location: Location::Disposable,
            ..
        } => None,
        // `drop-database` has these.
        Effect::Database {
            drops: true,
            location: Location::Elsewhere,
            ..
        } => None,
        Effect::Database { change, .. } => Some(change.clone()),
        _ => None,
    })
}
