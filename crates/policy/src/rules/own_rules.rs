//! Applies the user's own permission rules to effects.

use std::path::{Path, PathBuf};

use effects::Effect;
use facts::permissions::RuleList;
use platform::paths::{self, Unseen, Visit};

use crate::answer::{Answer, Objection};
use crate::context::Context;

pub fn check(context: &Context, denies: bool) -> Answer {
    let lists = context
        .permissions
        .iter()
        .filter(|list| list.denies == denies);
    Answer::first(lists.map(|list| check_list(context, list)))
}

fn check_list(context: &Context, list: &RuleList) -> Answer {
    let answer = |found: Result<Option<&str>, Unseen>, via: &str| {
        let file = || context.machine.display(&list.file);
        let meaning = if list.denies {
            "forbids this"
        } else {
            "says to ask about this"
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
    };
    let (reads, edits) = (
        PathRules::new(context, list, "Read"),
        PathRules::new(context, list, "Edit"),
    );

    let by_tool = answer(Ok(list.for_tool(&context.case.call.tool)), "");
    let by_step = context.steps.iter().map(|step| {
        let found = match (&step.effect, &reads, &edits) {
            (Effect::Run(command), ..) => Ok(list.for_command(&command.line())),
            (Effect::Fetch { host }, ..) => Ok(list.for_host(host)),
            (Effect::Clone(folder), _, Some(edits)) => Ok(edits.for_path(&folder.join(".git"))),
            (Effect::List(path), Some(reads), _) => Ok(reads.for_path(path)),
            (Effect::Read(files), Some(reads), _) => {
                let file = files.find(context.machine, |file| reads.for_path(file).is_some());
                file.map(|file| reads.for_path(&file?))
            }
            _ => Ok(None),
        };
        answer(found, &step.via)
    });

    // As in the client, a file that may not be read may not be written either.
    let guarding: Vec<&PathRules> = edits
        .iter()
        .chain(reads.iter().filter(|_| list.denies))
        .collect();
    let by_change = context.changes().map(|change| {
        let found = match (
            guarding
                .iter()
                .find_map(|rules| rules.for_path(change.path())),
            &edits,
        ) {
            (None, Some(edits)) if change.is_whole_tree() => edits.for_any_below(change.real),
            (rule, _) => Ok(rule),
        };
        answer(found, &change.step.via)
    });
    Answer::first([by_tool].into_iter().chain(by_step).chain(by_change))
}

/// One list's rules for one file tool.
struct PathRules<'a> {
    context: &'a Context<'a>,
    list: &'a RuleList,
    tool: &'static str,
    aliases: std::cell::OnceCell<Vec<(PathBuf, PathBuf)>>,
}

impl<'a> PathRules<'a> {
    fn new(context: &'a Context, list: &'a RuleList, tool: &'static str) -> Option<Self> {
        list.mentions(tool).then(|| Self {
            context,
            list,
            tool,
            aliases: Default::default(),
        })
    }

    fn for_path(&self, path: &Path) -> Option<&'a str> {
        self.for_spelling(path).or_else(|| {
            Some(paths::resolve(path))
                .filter(|real| real != path)
                .and_then(|real| self.for_spelling(&real))
        })
    }

    fn for_any_below(&self, folder: &Path) -> Result<Option<&'a str>, Unseen> {
        let mut rule = None;
        paths::walk(folder, |path, _| {
            rule = self.for_spelling(path);
            if rule.is_some() {
                Visit::Stop
            } else {
                Visit::Continue
            }
        })?;
        Ok(rule)
    }

    fn for_spelling(&self, path: &Path) -> Option<&'a str> {
        let machine = self.context.machine;
        self.list.for_path(machine, self.tool, path).or_else(|| {
            let aliases = self
                .aliases
                .get_or_init(|| self.list.aliases(machine, self.tool));
            aliases.iter().find_map(|(real, named)| {
                self.list
                    .for_path(machine, self.tool, &named.join(paths::below(path, real)?))
            })
        })
    }
}
