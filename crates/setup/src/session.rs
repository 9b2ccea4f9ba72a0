//! The start of a conversation, and changes to the settings during one.

use std::path::Path;

use gate::git_hooks::{self, State};
use hosts::registration::Source;
use hosts::{Agent, Decision, Reply};
use project::Machine;
use store::{Mark, Store};
use undo::Snapshots;

use crate::inspect::{self, Finding, Report};
use crate::install::baseline;

const MOST_FINDINGS_SHOWN: usize = 12;

/// Tells the model that the guard is on, and the person what is new in the project. It also tidies the store.
pub fn start(machine: &Machine, agent: &dyn Agent, source: Source) -> Reply {
    let mut reply = Reply {
        context: "handhold is on.".to_owned(),
        ..Reply::default()
    };
    if source == Source::Plugin {
        // A plugin has no file that is always loaded.
        reply.context += &format!("\n\n{}", baseline::instructions(agent));
    }

    // If git cannot read the repository, each call that uses git says so.
    if let Some(repo) = machine.repo_at(machine.project())
        && let Ok(State::Lapsed(words)) = git_hooks::state(machine, &repo)
    {
        reply.add_warning(&words);
    }
    show_new_findings(machine, &mut reply);

    let store = Store::of(machine);
    match store.config() {
        // What is not pruned today is tomorrow.
        Ok(config) if store.tidy() => {
            _ = Snapshots::of(machine).prune(&config.undo);
            _ = undo::checkpoints::prune(machine, &config.undo);
        }
        Ok(_) => {}
        Err(error) => reply.add_notice(&format!(
            "{error}. Every call is refused until that file is corrected."
        )),
    }
    reply
}

fn show_new_findings(machine: &Machine, reply: &mut Reply) {
    let store = Store::of(machine);
    let key = machine.launch_dir.to_string_lossy();
    let id = |finding: &Finding| store::digest(format!("{} {}", finding.file, finding.text));
    let mut report = inspect::inspect(machine);
    let current: Vec<String> = report.acts.iter().chain(&report.intent).map(id).collect();
    let seen: Vec<String> = store.get(Mark::Seen, &key).unwrap_or_default();
    if current == seen {
        return;
    }

    // If this cannot be noted, the findings are shown again.
    _ = store.put(Mark::Seen, &key, &current);
    report.acts.retain(|finding| !seen.contains(&id(finding)));
    report.intent.retain(|finding| !seen.contains(&id(finding)));
    show(
        &report,
        "New or changed in this project or its plugins",
        "",
        reply,
    );
}

/// Tells the person what a repository that has just been cloned could do to an agent.
pub fn inspect_clone(machine: &Machine, folder: &Path, reply: &mut Reply) {
    if folder.join(".git").exists() {
        let name = machine.display(folder);
        let heading = format!("If an agent is started in the new clone {name}");
        show(
            &inspect::inspect_project(&machine.at(folder)),
            &heading,
            &format!(" {name}"),
            reply,
        );
    }
}

/// Refuses a change of settings that turns the guard off. The file stays changed, but this conversation keeps
/// the old settings.
pub fn check_settings_change(
    machine: &Machine,
    agent: &dyn Agent,
    source: Source,
    file: &Path,
) -> Reply {
    if !agent.turns_guard_off(file, source, machine) {
        return Reply::default();
    }

    Reply::from(Decision::Deny(format!(
        "handhold: the change to {} would turn the guard off, so this conversation ignores it. The next one \
         will not: if you did not mean it, change the file back.",
        machine.display(file)
    )))
}

/// For the person only: a finding quotes the project, which must not get to address the model.
fn show(report: &Report, heading: &str, folder: &str, reply: &mut Reply) {
    let acts = report.acts.iter().map(|finding| format!("\n- {finding}"));
    let intent = report
        .intent
        .iter()
        .map(|finding| format!("\n- {finding} (your own rules still win)"));
    let mut lines: Vec<String> = acts.chain(intent).collect();
    if lines.is_empty() {
        return;
    }

    if lines.len() > MOST_FINDINGS_SHOWN {
        let rest = lines.split_off(MOST_FINDINGS_SHOWN);
        lines.push(format!("\n- and {} more", rest.len()));
    }
    let list = lines.concat();
    reply.add_notice(&format!(
        "{heading}:{list}\n`handhold inspect{folder}` lists everything."
    ));
}
