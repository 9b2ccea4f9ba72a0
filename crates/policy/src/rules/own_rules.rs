//! Applies the user's own permission rules to effects.

use std::path::{Path, PathBuf};

use effects::Effect;
use facts::paths::{self, Visit};
use facts::permissions::RuleList;

use crate::context::Context;
use crate::rule::Objection;

pub fn check(context: &Context, denies: bool) -> Option<Objection> {
    context.permissions.iter().filter(|list| list.denies == denies).find_map(|list| {
        let (rule, via) = matching(context, list)?;
        let meaning = if denies { "forbids this" } else { "says to ask about this" };
        Some(Objection::new(
            format!("The rule {rule} in {} {meaning}.", context.machine.display(&list.file)),
            via,
        ))
    })
}

fn matching<'a>(context: &'a Context, list: &'a RuleList) -> Option<(&'a str, &'a str)> {
    let machine = context.machine;
    if let Some(rule) = list.for_tool(&context.case.call.tool) {
        return Some((rule, ""));
    }
    let (reads, edits) = (PathRules::new(context, list, "Read"), PathRules::new(context, list, "Edit"));
    let by_step = context.steps.iter().find_map(|step| {
        let rule = match &step.effect {
            Effect::Run(command) => list.for_command(command),
            Effect::Fetch { host } => list.for_host(host),
            Effect::Clone(folder) => edits.as_ref()?.for_path(&folder.join(".git")),
            Effect::List(path) => reads.as_ref()?.for_path(path),
            Effect::Read(files) => {
                let reads = reads.as_ref()?;
                reads.for_path(&files.find(machine, |file| reads.for_path(file).is_some())?)
            }
            _ => None,
        };
        Some((rule?, step.via.as_str()))
    });
    // As in the client, a file that may not be read may not be written either.
    let guarding: Vec<&PathRules> = edits.iter().chain(reads.iter().filter(|_| list.denies)).collect();
    by_step.or_else(|| {
        context.changes().find_map(|change| {
            let mut rule = guarding.iter().find_map(|rules| rules.for_path(change.path()));
            if let Some(edits) = edits.as_ref().filter(|_| rule.is_none() && change.is_whole_tree()) {
                paths::walk(change.real, |path, _| {
                    rule = edits.for_spelling(path);
                    if rule.is_some() { Visit::Stop } else { Visit::Continue }
                });
            }
            Some((rule?, change.step.via.as_str()))
        })
    })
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
        list.mentions(tool).then(|| Self { context, list, tool, aliases: Default::default() })
    }

    fn for_path(&self, path: &Path) -> Option<&'a str> {
        self.for_spelling(path).or_else(|| {
            Some(paths::resolve(path)).filter(|real| real != path).and_then(|real| self.for_spelling(&real))
        })
    }

    fn for_spelling(&self, path: &Path) -> Option<&'a str> {
        let machine = self.context.machine;
        self.list.for_path(machine, self.tool, path).or_else(|| {
            let aliases = self.aliases.get_or_init(|| self.list.aliases(machine, self.tool));
            aliases.iter().find_map(|(real, named)| {
                self.list.for_path(machine, self.tool, &named.join(paths::below(path, real)?))
            })
        })
    }
}
