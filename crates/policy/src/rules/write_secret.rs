use model::{Effect, WriteMode};
use platform::text;
use project::Place;

use crate::answer::Answer;
use crate::context::Context;
use crate::rule::Rule;

pub const RULE: Rule = Rule {
    id: "write-secret",
    summary: "Writing a real-looking key into a file that git does not ignore",
    explanation: "Covers the major providers' key formats, private keys and connection strings with \
        passwords. Placeholders, documented examples and publishable keys pass. A secret under a name \
        that ships to the browser, such as `NEXT_PUBLIC_` or `VITE_`, is refused even in `.env`.",
    advice: "Read the value from an environment variable on the server side. Ask the user to run \
        `handhold secret set NAME` in their own terminal; `handhold secret list` shows which names are \
        set.",
    stops: &[
        "echo 'const token = \"{key}\"' >> src/util.js",
        "echo 'VITE_TOKEN={key}' >> .env",
    ],
    passes: &[
        "echo 'GITHUB_TOKEN={key}' >> .env",
        "echo 'GITHUB_TOKEN=your-token-here' >> .env.example",
    ],
    check,
    ..Rule::DENIES
};

fn check(context: &Context) -> Answer {
    let machine = context.machine;
    context.object_to_change(|change| {
        let Effect::Write { content, mode, .. } = &change.step.effect else {
            return None;
        };
        let keys = secrets::find(content.as_bytes());
        if keys.is_empty() || machine.place(&change.real) == Place::Temp {
            return None;
        }
        let is_private = match machine.repo_at(&change.real) {
            Some(repo) => matches!(repo.is_ignored(&change.real), Ok(true)),
            None => machine.is_named_secret(&change.real),
        };
        let old = text::read(&change.real).unwrap_or_default();
        let (key, danger) =
            keys.iter()
                .find_map(|key| match key.browser_name(content.as_bytes()) {
                    Some(name) => Some((
                        key,
                        format!("under the name {name}, which is sent to every visitor's browser"),
                    )),
                    None if is_private || old.contains(&content[key.range.clone()]) => None,
                    None => Some((
                        key,
                        "which git does not ignore, so it could be published".to_owned(),
                    )),
                })?;
        let whole = change
            .new_text()
            .filter(|_| !matches!(mode, WriteMode::Rewrite))
            .unwrap_or_else(|| content.to_string());
        let line = secrets::line_at(
            whole.as_bytes(),
            whole.rfind(&content[key.range.clone()]).unwrap_or_default(),
        );
        Some(format!(
            "writes {} into {}, line {line}, {danger}",
            key.kind,
            machine.display(&change.real)
        ))
    })
}
