use model::{Effect, Location};

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::{Loss, Rule};

pub const RULE: Rule = Rule {
    id: "drop-database",
    summary: "Dropping or emptying a database that is not plainly local",
    explanation: "A database on another host, or behind a variable that cannot be resolved, may be the \
        live one. A plainly local one gets a question from `lose-data`.",
    advice: "Tell the user what you want to drop and why. They can run it themselves after making \
        a backup.",
    loss: Loss::Final,
    stops: &["psql -h db.example.com -c \"DROP TABLE users\""],
    passes: &["psql -h db.example.com -c \"SELECT 'DROP TABLE users'\""],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    context.object_to(|effect| match effect {
        Effect::Database {
            change,
            drops: true,
            location: Location::Elsewhere,
        } => Some(format!("{change}, in a database that may be the live one")),
        _ => None,
    })
}
