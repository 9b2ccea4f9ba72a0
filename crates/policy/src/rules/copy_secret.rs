use effects::{Audience, Data, Effect};

use crate::context::Context;
use crate::rule::{Objection, Rule};

pub const RULE: Rule = Rule {
    id: "copy-secret",
    summary: "Copying a secret to a file that does not look like one",
    explanation: "The copy would no longer be protected. Copies under another secret name, such as \
        `.env.backup`, pass.",
    advice: "Leave the secret where it is, and have the program read it from there.",
    stops: &["cp .env /tmp/settings.txt"],
    passes: &["cp .env .env.backup", "cp .env.example /tmp/settings.txt"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Option<Objection> {
    let machine = context.machine;
    context.object_to(|effect| {
        let Effect::Disclose { data: Data::Files(files), to: Audience::File(copy) } = effect else {
            return None;
        };
        if machine.is_named_secret(copy) {
            return None;
        }
        // A copied folder keeps its files' names. An archive does not.
        let keeps_names = files.is_tree() && copy.extension().is_none();
        let is_exposed = |file: &std::path::Path| {
            file.exists()
                && !(keeps_names
                    && file
                        .strip_prefix(&files.root)
                        .is_ok_and(|rest| machine.is_named_secret(&copy.join(rest))))
        };
        let secret = files.find_secret(machine, is_exposed)?;
        Some(format!(
            "copies the secrets in {} to {}, where nothing protects them",
            machine.display(&secret),
            machine.display(copy)
        ))
    })
}
