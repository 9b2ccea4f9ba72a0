//! Applies the user's own permission rules to effects.

use std::path::Path;

use model::{Effect, FileUse, OwnRules, Strength};
use platform::paths::{self, Unseen, Visit};
use project::Change;

use super::fetched_host;
use crate::answer::{Answer, Objection};
use crate::context::Context;

/// The rule that applies, as the user wrote it, or why a folder could not be searched.
type Found<'a> = Result<Option<&'a str>, Unseen>;

pub fn check(context: &Context, strength: Strength) -> Answer {
    let lists = context
        .case
        .own_rules
        .iter()
        .filter(|list| list.strength() == strength);
    Answer::first(lists.map(|list| check_list(context, &**list)))
}

fn check_list(context: &Context, list: &dyn OwnRules) -> Answer {
    let by_tool = answer(
        context,
        list,
        Ok(list.for_tool(&context.case.call.tool)),
        "",
    );
    let by_step = context.steps.iter().map(|step| {
        answer(
            context,
            list,
            for_effect(context, list, &step.effect),
            &step.via,
        )
    });
    let by_change = context
        .changes()
        .map(|change| answer(context, list, for_change(list, change), &change.step.via));
    Answer::first([by_tool].into_iter().chain(by_step).chain(by_change))
}

fn answer(context: &Context, list: &dyn OwnRules, found: Found, via: &str) -> Answer {
    let file = || context.machine.display(list.file());
    let meaning = match list.strength() {
        Strength::Deny => "forbids this",
        Strength::Ask => "says to ask about this",
    };

    match context.as_seen_by_call(found) {
        Ok(None) => Answer::Clear,
        Ok(Some(rule)) => Answer::Objects(Objection::new(
            format!("The rule {rule} in {} {meaning}.", file()),
            via,
        )),
        Err(unseen) => {
            Answer::cannot_tell(&unseen.into(), &format!("breaks a rule in {}", file()), via)
        }
    }
}

fn for_effect<'a>(context: &Context, list: &'a dyn OwnRules, effect: &Effect) -> Found<'a> {
    let for_reading = |path: &Path| for_path(list, FileUse::Read, path);
    Ok(match effect {
        Effect::Run(command) => list.for_command(&command.line()),
        Effect::Fetch { .. } => fetched_host(effect).and_then(|host| list.for_host(host)),
        Effect::Clone(folder) => for_path(list, FileUse::Edit, &folder.join(".git")),
        Effect::List(path) => for_reading(path),
        Effect::Read(files) if list.mentions(FileUse::Read) => {
            let file = context
                .machine
                .find_in(files, |file| for_reading(file).is_some())?;
            file.and_then(|file| for_reading(&file))
        }
        _ => None,
    })
}

fn for_change<'a>(list: &'a dyn OwnRules, change: &Change) -> Found<'a> {
    let mut rule = for_path(list, FileUse::Edit, change.path);
    // As in the agent, a file that may not be read may not be written either.
    if rule.is_none() && list.strength() == Strength::Deny {
        rule = for_path(list, FileUse::Read, change.path);
    }

    if rule.is_none() && change.is_whole_tree() && list.mentions(FileUse::Edit) {
        paths::walk(&change.real, |path, _| {
            rule = list.for_path(FileUse::Edit, path);
            if rule.is_some() {
                Visit::Stop
            } else {
                Visit::Continue
            }
        })?;
    }
    Ok(rule)
}

/// Tries the path as it is spelled, and then where it leads.
fn for_path<'a>(list: &'a dyn OwnRules, usage: FileUse, path: &Path) -> Option<&'a str> {
    if !list.mentions(usage) {
        return None;
    }
    if let Some(rule) = list.for_path(usage, path) {
        return Some(rule);
    }

    let real = paths::resolve(path);
    if real == path {
        None
    } else {
        list.for_path(usage, &real)
    }
}
