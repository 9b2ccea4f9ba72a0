use std::path::Path;

use model::{Audience, Data, Effect};
use platform::paths;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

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

fn check(context: &Context) -> Answer {
    let machine = context.machine;
    context.look_at("copies a secret", |effect| {
        let Effect::Disclose {
            data: Data::Files(files),
            to: to @ (Audience::File(copy) | Audience::Folder(copy)),
        } = effect
        else {
            return Ok(None);
        };

        let is_exposed = |file: &Path| {
            let new_name = match (to, paths::below(file, &files.root)) {
                (Audience::Folder(_), Some(rest)) => copy.join(rest),
                _ => copy.to_path_buf(),
            };
            file.exists() && !machine.would_be_secret(&new_name, file)
        };

        let secret = context.as_seen_by_call(machine.find_secret_in(files, is_exposed))?;
        Ok(secret.map(|secret| {
            format!(
                "copies the secrets in {} to {}, where nothing protects them",
                machine.display(&secret),
                machine.display(copy)
            )
        }))
    })
}
