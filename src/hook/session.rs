//! The start of a conversation, and changes to the settings during one.

use std::path::Path;

use facts::settings::{Settings, read_json};
use gate::git_hooks::{self, State};
use hosts::registration::claude;
use hosts::{Agent, Decision, Reply};
use inspect::Report;
use store::Mark;

use super::{Hook, Source, add_notice, add_warning};

const MOST_FINDINGS_SHOWN: usize = 12;

impl Hook<'_> {
    pub fn start_session(&self) -> Reply {
        let mut reply = Reply {
            context: "handhold is on.".to_owned(),
            ..Reply::default()
        };
        if self.source == Source::Plugin {
            // A plugin has no file that is always loaded.
            reply.context += &format!("\n\n{}", install::baseline::instructions(Agent::Claude));
        }
        let repo = self.machine.repo_at(self.machine.project());
        if let Some(Ok(State::Lapsed(words))) =
            repo.map(|repo| git_hooks::state(self.machine, &repo))
        {
            add_warning(&mut reply, &words);
        }
        let report = inspect::inspect(self.machine);
        let key = self.machine.launch_dir.to_string_lossy();
        let seen: Vec<String> = self.store.get(Mark::Seen, &key).unwrap_or_default();
        let id = |finding: &inspect::Finding| {
            store::digest(format!("{} {}", finding.file, finding.text))
        };
        let current: Vec<String> = report.acts.iter().chain(&report.intent).map(id).collect();
        if current != seen {
            // If this cannot be noted, the findings are shown again.
            _ = self.store.put(Mark::Seen, &key, &current);
            let unseen = |findings: Vec<inspect::Finding>| {
                findings
                    .into_iter()
                    .filter(|finding| !seen.contains(&id(finding)))
                    .collect()
            };
            show(
                &Report {
                    acts: unseen(report.acts),
                    intent: unseen(report.intent),
                },
                "New or changed in this project or its plugins",
                "",
                &mut reply,
            );
        }
        match self.store.config() {
            Ok(config) if self.store.tidy() => _ = self.store.prune_snapshots(&config.undo),
            Ok(_) => {}
            Err(error) => add_notice(
                &mut reply,
                &format!("{error}. Every call is refused until that file is corrected."),
            ),
        }
        reply
    }

    pub fn inspect_clone(&self, folder: &Path, reply: &mut Reply) {
        let clone = self.machine.at(folder);
        if folder.join(".git").exists() {
            let name = self.machine.display(folder);
            show(
                &inspect::inspect_project(&clone),
                &format!("If an agent is started in the new clone {name}"),
                &format!(" {name}"),
                reply,
            );
        }
    }

    /// The file stays changed whatever is decided here, but this conversation keeps the old settings.
    pub fn check_settings_change(&self, file: Option<&Path>) -> Reply {
        let Some(file) = file.filter(|file| {
            file.extension().is_some_and(|own| own == "json") && self.source != Source::Managed
        }) else {
            return Reply::default();
        };
        let holds_hook = self.source == Source::User
            && platform::paths::resolve(file)
                == platform::paths::resolve(&self.machine.claude_dir.join("settings.json"));
        let turns_off = |settings: Settings| {
            let is_own_plugin = |(name, on): (&String, &serde_json::Value)| {
                name.starts_with("handhold@") && *on == false
            };
            settings.disable_all_hooks
                || (self.source == Source::Plugin
                    && settings.enabled_plugins.iter().any(is_own_plugin))
        };
        let is_refused = read_json(file).ok().flatten().is_some_and(turns_off)
            || (holds_hook && !claude::guards_all_tools(file));
        let reason = || {
            format!(
                "handhold: the change to {} would turn the guard off, so this conversation ignores it. The next one will not: if you did not mean it, change the file back.",
                self.machine.display(file)
            )
        };
        Reply {
            decision: is_refused.then(|| Decision::Deny(reason())),
            ..Reply::default()
        }
    }
}

/// For the person only: a finding quotes the project, which must not get to address the model.
fn show(report: &Report, heading: &str, folder: &str, reply: &mut Reply) {
    let acts = report.acts.iter().map(|finding| format!("\n- {finding}"));
    let lines: Vec<String> = acts
        .chain(
            report
                .intent
                .iter()
                .map(|finding| format!("\n- {finding} (your own rules still win)")),
        )
        .collect();
    if !lines.is_empty() {
        let more = lines
            .get(MOST_FINDINGS_SHOWN..)
            .filter(|rest| !rest.is_empty())
            .map(|rest| format!("\n- and {} more", rest.len()));
        let shown = lines[..lines.len().min(MOST_FINDINGS_SHOWN)].concat();
        add_notice(
            reply,
            &format!(
                "{heading}:{shown}{}\n`handhold inspect{folder}` lists everything.",
                more.unwrap_or_default()
            ),
        );
    }
}
