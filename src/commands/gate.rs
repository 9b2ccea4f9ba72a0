use std::io;

use anyhow::{Context, Result, ensure};
use gate::starter::{self, Starter};
use gate::{Gate, Keeper, NO_GATE, Standing, git_hooks};
use model::wording;
use platform::{files, paths};
use project::Machine;
use project::git::{Filters, Repo};
use store::Store;
use store::config::WithoutGate;
use wording::printable;

use crate::terminal::say;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Run the gate. The exit status is 0 only if it passes
    Run {
        /// The name of the tag that is planned, which the gate finds in HANDHOLD_TAG
        #[arg(long, value_name = "NAME")]
        tag: Option<String>,
    },
    /// Write a first gate, and a workflow that runs it when a tag is pushed
    Init,
    /// Make git itself run the gate, whoever makes the tag
    Install,
    /// Take the gate out of git's hooks again
    Uninstall,
    #[command(hide = true)]
    GitHook { hook: String, git_process: u32 },
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    // Git starts some hooks inside its own folder, and `repo_at` looks upwards from there.
    let repo = machine
        .repo_at(&paths::resolve(&machine.cwd))
        .context("This folder is not in a git repository.")?;
    match args {
        Args::Run { tag } => return run_by_hand(machine, &repo, tag.as_deref()),
        Args::Init => init(machine, &repo)?,
        Args::Install => install(machine, &repo)?,
        Args::Uninstall => {
            git_hooks::uninstall(machine, &repo)?;
            say!("Git no longer runs the gate in this repository.");
        }
        Args::GitHook { hook, git_process } => {
            if let Some(refusal) = git_hook(machine, &repo, &hook, git_process)? {
                git_hooks::note_refusal(machine, &repo, &refusal);
                eprintln!("handhold: {}", printable(&refusal));
                return Ok(1);
            }
        }
    }
    Ok(0)
}

fn run_by_hand(machine: &Machine, repo: &Repo, tag: Option<&str>) -> Result<u8> {
    let seconds = Store::of(machine).config()?.release.timeout_seconds;
    let keeper = Keeper::new(machine, repo, Filters::MayRun)?;

    let outcome = match Gate::find(&repo.root) {
        Ok(Some(gate)) => keeper.run(&gate, tag, seconds),
        Ok(None) => {
            say!("{NO_GATE}");
            return Ok(1);
        }
        Err(failure) => Err(failure),
    };
    let pass = match outcome {
        Ok(pass) => pass,
        Err(failure) => {
            say!("{failure}");
            return Ok(1);
        }
    };

    say!("{}The release gate passed.", secrets::redact(&pass.output));
    for warning in &pass.warnings {
        if !pass.output.contains(warning) {
            say!("{warning}");
        }
    }
    Ok(0)
}

fn init(machine: &Machine, repo: &Repo) -> Result<()> {
    if let Some(gate) = Gate::find(&repo.root)? {
        say!(
            "This repository already has a gate, {}. Nothing was changed.",
            gate.name()
        );
        return Ok(());
    }

    let starter = Starter::for_project(machine, &repo.root)?;
    for (name, content, mode) in [
        (gate::SCRIPT, starter.script(), 0o755),
        (starter::WORKFLOW, starter.workflow(), 0o644),
    ] {
        if !paths::exists(&repo.root.join(name)) {
            files::replace(&repo.root.join(name), content.as_bytes(), mode)
                .with_context(|| format!("{name} cannot be written"))?;
            say!("Wrote {name}.");
        }
    }

    say!("{}", starter.summary());
    say!("Commit these, then try `handhold gate run`.");
    Ok(())
}

fn install(machine: &Machine, repo: &Repo) -> Result<()> {
    ensure!(
        machine.home.join(hosts::registration::BINARY).is_file(),
        "Run `handhold install` first: git's hooks call the installed program."
    );

    let written = git_hooks::install(machine, repo)?;
    for hook in &written {
        say!("Added the gate to {}.", machine.display(hook));
    }
    say!(
        "Git now runs the gate for every new tag here, and your other hooks as before. `handhold gate \
         uninstall` takes that back."
    );

    let changed = [repo.uncommitted(Filters::Disarmed)?, repo.untracked()?]
        .into_iter()
        .flatten();
    let to_commit: Vec<_> = changed
        .filter(|path| written.iter().any(|hook| hook.starts_with(path)))
        .collect();
    if !to_commit.is_empty() {
        say!("Commit {} before you tag.", machine.name_files(&to_commit));
    }
    if Gate::find(&repo.root).is_ok_and(|gate| gate.is_none()) {
        say!("{NO_GATE}");
    }
    Ok(())
}

/// Returns why git must not go on, if it must not.
fn git_hook(
    machine: &Machine,
    repo: &Repo,
    hook: &str,
    git_process: u32,
) -> Result<Option<String>> {
    let input = io::read_to_string(io::stdin())?;
    let tags = git_hooks::new_tags(repo, hook, git_process, &input)?;
    if tags.is_empty() {
        return Ok(None);
    }

    let release = Store::of(machine).config()?.release;
    let keeper = Keeper::new(machine, repo, Filters::MayRun)?;

    for tag in tags {
        let commit = repo
            .commit(tag.object)?
            .unwrap_or_else(|| tag.object.to_owned());
        let warnings = match keeper.standing(Some(&commit), tag.age) {
            Ok(Standing::NoGate) if release.without_gate == WithoutGate::Deny => {
                return Ok(Some(NO_GATE.to_owned()));
            }
            Ok(Standing::NoGate | Standing::Passed) => continue,
            Ok(Standing::Due(gate)) => {
                match keeper.run(&gate, Some(tag.name), release.timeout_seconds) {
                    Ok(pass) => pass.warnings,
                    Err(failure) => return Ok(Some(failure.to_string())),
                }
            }
            Err(refusal) => return Ok(Some(refusal.explain(&format!("the tag {}", tag.name)))),
        };
        for warning in warnings {
            eprintln!("handhold: {}", printable(&warning));
        }
    }
    Ok(None)
}
