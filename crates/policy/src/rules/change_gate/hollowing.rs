//! Whether a change takes something out of what the gate runs, such as `exit 0` in place of the tests.

use std::path::Path;

use model::{Action, Command, Effect, Recipe, Recipes, Step, WriteMode};
use platform::{paths, text};
use project::Change;

use crate::context::Context;

/// Files that task runners and shells read. Tests and other code may change freely.
const RUNNER_FILES: &str = "package.json composer.json deno.json* *.toml *.yml *.yaml *.sh *.bash *.zsh \
    *.mk *.just *[Mm]akefile *[Jj]ustfile Pipfile .npmrc";
const CODE: [&str; 5] = ["py", "js", "mjs", "cjs", "ts"];
/// Options that may be added to a command, since they change how it reports and not what it checks.
const HARMLESS_OPTIONS: &str = "--*coverage --coverage* --cov* --verbose -v -vv --quiet -q --silent --ci \
    --run --color* --no-color --reporter=* --runInBand --bail -x --locked --max-warnings=0 --watch=false \
    --watchAll=false";
const DOING_NOTHING: [&str; 6] = ["", ":", "true", "echo", "printf", "exit"];

/// The name of the script or task that would no longer run as it does now, such as "npm run test".
pub fn weakened_by(context: &Context, root: &Path, change: &Change) -> Option<String> {
    let name = paths::name(&change.real);
    let is_code = change
        .real
        .extension()
        .is_some_and(|own| CODE.iter().any(|code| own == *code));
    let is_runner_file = !name.contains('.')
        || RUNNER_FILES
            .split_whitespace()
            .any(|pattern| paths::text_matches(pattern, name));
    let is_emptied_code = || is_code && change.new_text().is_some_and(|text| is_empty_code(&text));
    if !(is_runner_file || change.is_whole_tree() || is_emptied_code())
        || !context.case.lookups.has_gate(root)
    {
        return None;
    }

    let machine = context.machine.at(root);
    let Ok(before) = context.case.lookups.gate_recipes(&machine, None) else {
        return is_runner_file.then(|| "more than can be checked".to_owned());
    };
    let mut touched = before
        .files
        .iter()
        .filter(|file| paths::resolve(file).starts_with(&change.real));
    let reached = touched.next().map(|file| file.as_path());
    if is_code || change.is_whole_tree() {
        return reached.map(|file| machine.display(file));
    }
    if name == ".npmrc" {
        let sets_shell = matches!(&change.step.effect, Effect::Write { content, .. } if content.contains("script-shell"));
        return before
            .all
            .iter()
            .find(|recipe| sets_shell && recipe.owner.contains(" run "))
            .map(|recipe| recipe.owner.clone());
    }

    // A new file counts too, since it may take the place of one that is read now.
    let file = reached.or((!change.real.exists()).then_some(change.real.as_path()))?;
    let new_text = known_text(context, change);
    let after = context
        .case
        .lookups
        .gate_recipes(
            &machine,
            Some((file, new_text.as_deref().unwrap_or_default())),
        )
        .unwrap_or_default();
    let mut lost = lost_recipes(&before, &after);
    // Of an edit that cannot be played through, only its own words tell what it is aimed at.
    let is_script = lost
        .iter()
        .any(|recipe| recipe.owner == machine.display(file));
    if new_text.is_none() && !is_script && !is_overwritten(context, change) {
        lost.retain(|recipe| is_aimed_at(context, change, recipe));
    }
    lost.first().map(|recipe| recipe.owner.clone())
}

/// The file's text afterwards, if that is certain.
fn known_text(context: &Context, change: &Change) -> Option<String> {
    match &change.step.effect {
        // That may be an addition, or a script for `sed -i`.
        Effect::Write {
            mode: WriteMode::Modify,
            ..
        } => None,
        _ => change
            .new_text()
            .or_else(|| text::read(copied_file(context, change)?)),
    }
}

/// The existing file that `cp` or `mv` puts in its place.
fn copied_file<'a>(context: &'a Context, change: &Change) -> Option<&'a Path> {
    let mut earlier = steps_before(context, change);
    let source = earlier
        .by_ref()
        .take(3)
        .find_map(|step| match &step.effect {
            Effect::Read(files) => Some(&*files.root),
            _ => None,
        })?;
    let command = earlier.find_map(command_of)?;

    let is_written_first = context
        .changes()
        .any(|other| **other.path == *source && !other.is_whole_tree());
    (["cp", "mv"].contains(&command.program.as_str()) && !is_written_first).then_some(source)
}

/// Whether the file gets content that owes nothing to what it holds now.
fn is_overwritten(context: &Context, change: &Change) -> bool {
    let reads_it =
        |step: &Step| matches!(&step.effect, Effect::Read(files) if files.root == *change.path);
    matches!(
        change.step.effect,
        Effect::Write {
            mode: WriteMode::Replace,
            ..
        }
    ) && !steps_before(context, change).any(reads_it)
}

/// Latest first.
fn steps_before<'a>(
    context: &'a Context,
    change: &Change,
) -> impl Iterator<Item = &'a Step> + use<'a> {
    let at = context
        .steps
        .iter()
        .position(|step| std::ptr::eq(step, change.step))
        .unwrap_or_default();
    context.steps[..at].iter().rev()
}

fn command_of(step: &Step) -> Option<&Command> {
    if let Effect::Run(command) = &step.effect {
        Some(command)
    } else {
        None
    }
}

/// Whether the words of a write that cannot be played through name this recipe, or a program in it.
fn is_aimed_at(context: &Context, change: &Change, recipe: &Recipe) -> bool {
    let Effect::Write { content, .. } = &change.step.effect else {
        return false;
    };
    let task = recipe.owner.rsplit(' ').next().unwrap_or_default();
    let commands = recipe.text.split(['&', ';', '|']);
    let programs =
        commands.filter_map(|command| command.split_whitespace().find(|word| !word.contains('=')));
    if programs
        .chain([task])
        .any(|word| word.len() > 2 && has_word(content, word))
    {
        return true;
    }

    // jq and inline code reach a script as `scripts.test` or `["scripts"]["test"]`, or replace its text.
    let typed = context
        .case
        .call
        .actions
        .iter()
        .filter_map(|action| match action {
            Action::Shell(text) | Action::PowerShell(text) if change.step.via.is_empty() => {
                Some(text.clone())
            }
            _ => None,
        });
    let own_steps = steps_before(context, change).filter(|step| step.via == change.step.via);
    typed
        .chain(own_steps.filter_map(command_of).map(Command::line))
        .any(|text| {
            let dense = text.replace(['"', '\'', '[', ']', '.', ' ', '\\', '{', ':', '='], "");
            dense.contains(&format!("scripts{}", task.replace(':', "")))
                || dense.contains("del(scripts)")
                || (!content.is_known() && text.contains("replace") && text.contains(&recipe.text))
        })
}

fn has_word(text: &str, word: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '-';
    // In a script for sed, `\t` or `\n` may stand right before it.
    let text = text.replace("\\t", " ").replace("\\n", " ");
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_part) && !text[at + word.len()..].starts_with(is_part)
    })
}

fn lost_recipes<'a>(before: &'a Recipes, after: &Recipes) -> Vec<&'a Recipe> {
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
fn is_empty_code(text: &str) -> bool {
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
