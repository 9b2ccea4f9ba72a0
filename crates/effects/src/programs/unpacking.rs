//! Programs that put files in place which the command line does not name: patches, archives, templates.

use std::path::Path;

use model::{Effect, Text, WriteMode};
use shell::Args;

use crate::holes;
use crate::programs::tables::note_edit;
use crate::state::{Player, Tracer};

/// Notes that files of unknown names appear in a folder.
pub fn fill_folder(tracer: &mut Tracer, folder: &str) {
    // In an agent's own folder, its settings may be among them, and they count whatever else arrives.
    let folder = folder.trim_end_matches('/');
    let agent = tracer
        .machine
        .user
        .agents
        .iter()
        .find(|agent| Path::new(folder).ends_with(agent.folder));
    let settings = agent.and_then(|agent| {
        agent
            .project_settings
            .first()?
            .strip_prefix(agent.folder)?
            .strip_prefix('/')
    });
    let name = settings.unwrap_or("(new files)");

    if let Some(path) = tracer.locate(&format!("{folder}/{name}")) {
        tracer.emit(Effect::Write {
            path: holes::path(path),
            mode: WriteMode::Modify,
            content: Text::default(),
        });
    }
}

/// Notes the files that a unified diff changes, with the lines that it adds.
pub fn apply_patch(tracer: &mut Tracer, files: &[&str]) {
    let input = tracer.input();
    let mut patch = tracer.filled_in(&input);
    patch.extend(files.iter().filter_map(|file| tracer.source_of(file)));

    let mut sections = patch.split("\n+++ ").peekable();
    while let (Some(before), Some(after)) = (sections.next(), sections.peek()) {
        let old = before.rsplit("--- ").next().unwrap_or_default();
        let named = [after.lines().next().unwrap_or_default(), old]
            .into_iter()
            .find(|name| !name.starts_with("/dev/null"));
        let name = named
            .and_then(|name| name.split('\t').next())
            .unwrap_or_default()
            .trim();

        let added: String = after
            .lines()
            .filter_map(|line| line.strip_prefix('+'))
            .flat_map(|line| [line, "\n"])
            .collect();
        tracer.write(
            name.strip_prefix("a/")
                .or(name.strip_prefix("b/"))
                .unwrap_or(name),
            WriteMode::Modify,
            &added,
        );
    }
    note_edit(tracer);
}

pub fn patch(tracer: &mut Tracer, _: &str, words: &[String]) {
    let args = Args::parse(words, "-p -i -d -o --input --directory");
    if args.has("--dry-run") {
        return;
    }
    let mut diffs = args.values("-i --input");
    diffs.extend(args.operands_from(1));

    tracer.in_folder(args.value("-d --directory"), |tracer| {
        // A file on the command line is patched whatever the diff calls it.
        if let Some(file) = args.operands.first() {
            tracer.write(file, WriteMode::Modify, "");
        }
        apply_patch(tracer, &diffs);
    });
}
