//! The self-test. Each protection is probed in both directions, through the command that is registered.

mod claude;
mod events;
mod others;
mod probes;
pub mod samples;

use std::io::Write;

use gate::git_hooks::{self, State};
use hosts::Agent;
use model::Level;
use project::Machine;
use serde::Serialize;
use store::Store;

use crate::install::Manifest;
use samples::Samples;

const REINSTALL: &str = "Run `handhold install` again.";

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Note,
    /// The install is right, and a step is left that only the user can take.
    Waiting,
    Failed,
}

#[derive(Serialize)]
pub struct Check {
    pub subject: &'static str,
    pub status: Status,
    pub text: String,
}

impl Check {
    pub fn is_fine(&self) -> bool {
        matches!(self.status, Status::Ok | Status::Note)
    }
}

struct Exam<'a> {
    machine: &'a Machine,
    manifest: Manifest,
    /// `None` leaves out the probes that need sample projects.
    samples: Option<Samples>,
    subject: &'static str,
    checks: Vec<Check>,
}

/// With `agents` of `None`, examines all that were installed for.
pub fn examine(machine: &Machine, agents: Option<&[&dyn Agent]>, thorough: bool) -> Vec<Check> {
    let mut exam = Exam {
        machine,
        manifest: Manifest::default(),
        samples: None,
        subject: "handhold",
        checks: Vec::new(),
    };
    match Manifest::read(&machine.home) {
        Ok(manifest) => exam.manifest = manifest,
        Err(error) => exam.add(Status::Failed, format!("{error:#}")),
    }
    let is_registered = platform::text::read(&hosts::claude::folder(machine).join("settings.json"))
        .is_some_and(|settings| settings.contains("handhold"));
    if exam.manifest.agents.is_empty()
        && !is_registered
        && !machine.project().join(".claude/settings.json").exists()
    {
        exam.add(
            Status::Failed,
            "It is not installed. Run `handhold install`.".to_owned(),
        );
        return exam.checks;
    }
    exam.config();
    exam.storage();
    exam.git_hooks();
    match thorough.then(Samples::build).transpose() {
        Ok(samples) => exam.samples = samples,
        Err(error) => exam.add(Status::Failed, format!("The sample projects for the self-test could not be made: {error}. Check that git is installed and the disk is not full.")),
    }
    for agent in hosts::ALL {
        exam.subject = agent.title();
        let is_claude = agent.name() == hosts::claude::Claude.name();
        let is_installed = exam.manifest.agents.contains(agent.name())
            || (is_claude && exam.manifest.agents.is_empty());
        match agents.map_or(is_installed, |agents| {
            agents.iter().any(|own| own.name() == agent.name())
        }) {
            true if is_claude => exam.claude(),
            true => exam.other(agent),
            false if !is_installed && agent.is_present(machine) => exam.add(
                Status::Note,
                format!(
                    "It is on this computer and not protected. Run `handhold install --agent {}`.",
                    agent.name()
                ),
            ),
            false => {}
        }
    }
    exam.checks
}

impl Exam<'_> {
    fn add(&mut self, status: Status, text: String) {
        self.checks.push(Check {
            subject: self.subject,
            status,
            text,
        });
    }

    /// Records a success with these words, or the failure. Returns which it was.
    fn judge(&mut self, success: &str, result: Result<(), String>) -> bool {
        let is_ok = result.is_ok();
        self.add(
            if is_ok { Status::Ok } else { Status::Failed },
            result.err().unwrap_or_else(|| success.to_owned()),
        );
        is_ok
    }

    fn storage(&mut self) {
        let folder = self.machine.guard_dir();
        let written = || tempfile::tempfile_in(&folder)?.write_all(b"probe");
        if folder.is_dir()
            && let Err(error) = written()
        {
            self.add(Status::Failed, format!("Nothing can be written to ~/.handhold ({}), so calls are not logged and nothing is saved for undo.", error.kind()));
        }
    }

    /// Looks at the repository of the working folder, in each of its worktrees.
    fn git_hooks(&mut self) {
        let machine = self.machine;
        let Some(repo) = machine.repo_at(machine.project()) else {
            return;
        };
        let others = match repo.other_worktrees() {
            Ok(others) => others,
            Err(error) => {
                return self.add(
                    Status::Failed,
                    format!("In this project, {error}. Calls that use git will ask."),
                );
            }
        };
        for repo in [repo]
            .into_iter()
            .chain(others.iter().filter_map(|root| machine.repo_at(root)))
        {
            let place = machine.at(&machine.home).display(&repo.root);
            match git_hooks::state(machine, &repo) {
                Ok(State::NotAskedFor) => {}
                Ok(State::InForce) => {
                    self.add(Status::Ok, format!("Git runs the release gate in {place}."))
                }
                Ok(State::Lapsed(words)) => self.add(Status::Failed, words),
                Err(error) => self.add(Status::Failed, format!("In {place}, {error}.")),
            }
        }
    }

    fn config(&mut self) {
        let config = match Store::of(self.machine).config() {
            Ok(config) => config,
            Err(error) => {
                return self.add(
                    Status::Failed,
                    format!(
                        "{error}. Every call is refused until you correct or delete that file."
                    ),
                );
            }
        };
        for (id, level) in &config.rules {
            match policy::rules::find(id) {
                None => self.add(Status::Failed, format!("config.toml sets the rule \"{id}\", which does not exist. `handhold rules` lists them.")),
                Some(_) if *level == Level::Off => self.add(Status::Note, format!("You have turned the rule {id} off.")),
                Some(_) => {}
            }
        }
    }
}
