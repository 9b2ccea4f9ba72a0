//! Whether a change takes something out of what the gate runs, such as `exit 0` in place of the tests.

use std::path::Path;

use model::{Action, Command, Effect, Recipe, Recipes, Step, WriteMode};
use platform::{paths, text};
use project::{Change, regenerable};

use super::recipes::{is_empty_code, lost_recipes};
use crate::answer::{Doubt, Look};
use crate::context::Context;

/// Files that task runners and shells read. Tests and other code may change freely.
const RUNNER_FILES: &str = "package.json composer.json deno.json* *.toml *.yml *.yaml *.sh *.bash *.zsh \
    *.mk *.just *[Mm]akefile *[Jj]ustfile Pipfile .npmrc";
const CODE: [&str; 5] = ["py", "js", "mjs", "cjs", "ts"];
/// The name of the script or task that would no longer run as it does now, such as "npm run test".
/// Fails if the gate is too much to follow and the change may take away something that it runs.
pub fn weakened_by(context: &Context, root: &Path, change: &Change) -> Look {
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
    let may_matter = is_runner_file || change.is_whole_tree() || is_emptied_code();
    if !may_matter || !context.case.lookups.has_gate(root) {
        return Ok(None);
    }

    let machine = context.machine.at(root);
    let is_output =
        || paths::below(&change.real, root).is_some_and(regenerable::is_named_like_output);
    let before = match context.case.lookups.gate_recipes(&machine, None) {
        Ok(before) => before,
        Err(_) if is_runner_file => return Ok(Some("more than can be checked".to_owned())),
        Err(_) if is_output() || !paths::exists(&change.real) => return Ok(None),
        Err(cause) => return Err(Doubt(format!("the gate cannot be followed ({cause})"))),
    };

    if is_code || change.is_whole_tree() {
        return Ok(reached_by(change, &before).map(|file| machine.display(file)));
    }
    if name == ".npmrc" {
        return Ok(run_by_another_shell(change, &before));
    }
    Ok(first_lost(context, &machine, change, &before))
}

/// The first of the gate's files that is at or below what changes.
fn reached_by<'a>(change: &Change, recipes: &'a Recipes) -> Option<&'a Path> {
    let mut files = recipes.files.iter().map(|file| file.as_path());
    files.find(|file| paths::resolve(file).starts_with(&change.real))
}

/// With `script-shell`, an `.npmrc` decides what runs every script of a package.
fn run_by_another_shell(change: &Change, recipes: &Recipes) -> Option<String> {
    let Effect::Write { content, .. } = &change.step.effect else {
        return None;
    };
    if !content.contains("script-shell") {
        return None;
    }

    let script = recipes
        .all
        .iter()
        .find(|recipe| recipe.owner.contains(" run "))?;
    Some(script.owner.clone())
}

/// Follows the gate again with the changed file, and names the first recipe that is no longer run.
fn first_lost(
    context: &Context,
    machine: &project::Machine,
    change: &Change,
    before: &Recipes,
) -> Option<String> {
    // A new file counts too, since it may take the place of one that is read now.
    let new_file = (!change.real.exists()).then_some(change.real.as_path());
    let file = reached_by(change, before).or(new_file)?;
    let new_text = known_text(context, change);

    // Text that is not known, or too much to follow, is taken to keep nothing.
    let changed = (file, new_text.as_deref().unwrap_or_default());
    let after = context.case.lookups.gate_recipes(machine, Some(changed));
    let mut lost = lost_recipes(before, &after.unwrap_or_default());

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
