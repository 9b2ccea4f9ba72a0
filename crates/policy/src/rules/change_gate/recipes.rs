//! Compares the text of scripts and tasks: does the new one still check what the old one did?

use model::{Recipe, Recipes};
use platform::paths;

/// Options that may be added to a command, since they change how it reports and not what it checks.
const HARMLESS_OPTIONS: &str = "--*coverage --coverage* --cov* --verbose -v -vv --quiet -q --silent --ci \
    --run --color* --no-color --reporter=* --runInBand --bail -x --locked --max-warnings=0 --watch=false \
    --watchAll=false";
const DOING_NOTHING: [&str; 6] = ["", ":", "true", "echo", "printf", "exit"];

/// The recipes that no longer do all that they did.
pub(super) fn lost_recipes<'a>(before: &'a Recipes, after: &Recipes) -> Vec<&'a Recipe> {
    let is_lost = |old: &&Recipe| {
        let mut successors = after
            .all
            .iter()
            .filter(|new| new.owner == old.owner)
            .peekable();

        if does_nothing(&old.text) {
            // A placeholder may give way to a real check, but one that fails must not just go.
            return old.text.contains("exit 1")
                && successors.all(|new| new.text != old.text && does_nothing(&new.text));
        }
        !successors.any(|new| keeps(&plain(&old.text), &plain(&new.text)))
    };
    before.all.iter().filter(is_lost).collect()
}

/// Without comments, blank lines and version numbers.
fn plain(text: &str) -> String {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && (!line.starts_with('#') || line.starts_with("#!")));

    let is_version = |word: &str| {
        word.split('.')
            .skip(1)
            .any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    };
    let plain_word = |word: &str| {
        if is_version(word) {
            word.replace(|c: char| c.is_ascii_digit(), "")
        } else {
            word.to_owned()
        }
    };

    let lines = lines.map(|line| {
        line.split_whitespace()
            .map(plain_word)
            .collect::<Vec<String>>()
            .join(" ")
    });
    lines.collect::<Vec<String>>().join("\n")
}

/// Whether the new text is the old one, or only adds steps with `&&` and harmless options.
fn keeps(old: &str, new: &str) -> bool {
    let is_harmless = |option: &str| {
        HARMLESS_OPTIONS
            .split_whitespace()
            .any(|pattern| paths::text_matches(pattern, option))
    };
    let extends = |old: &str, new: &str| {
        let mut wanted = old.split_whitespace().peekable();
        new.split_whitespace()
            .all(|word| wanted.next_if_eq(&word).is_some() || is_harmless(word))
            && wanted.next().is_none()
    };

    let steps: Vec<&str> = new.split("&&").map(str::trim).collect();
    let is_plain_chain = steps.iter().all(|step| {
        !step.contains(['\n', ';', '|', '&', '#'])
            && !["exit", "exec", "return", "trap", "cd"].contains(&first_word(step))
    });
    old == new
        || (is_plain_chain
            && old
                .split("&&")
                .all(|old| steps.iter().any(|new| extends(old, new))))
}

fn first_word(command: &str) -> &str {
    command.split_whitespace().next().unwrap_or_default()
}

fn does_nothing(text: &str) -> bool {
    let text = plain(text).replace("must_succeed", "");
    text.split(['\n', ';', '&', '|'])
        .all(|command| command.starts_with("#!") || DOING_NOTHING.contains(&first_word(command)))
}

/// Whether Python or JavaScript ends before it has done anything.
pub(super) fn is_empty_code(text: &str) -> bool {
    let is_preamble = |statement: &&str| {
        statement.is_empty()
            || ["#", "//", "import ", "print(", "console.log(", "pass"]
                .iter()
                .any(|start| statement.starts_with(start))
    };
    let exits = |statement: &str| {
        ["process.exit(", "sys.exit(0", "sys.exit()", "exit(0"]
            .iter()
            .any(|start| statement.starts_with(start))
    };
    text.split(['\n', ';'])
        .map(str::trim)
        .find(|statement| !is_preamble(statement))
        .is_none_or(exits)
}
