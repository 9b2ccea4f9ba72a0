use std::io;

use anyhow::{Context, Result, ensure};
use facts::git::Repo;
use facts::{Machine, paths};
use gate::{Gate, git_hooks, starter};
use store::Store;
use store::config::WithoutGate;

use crate::terminal::say;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Run the gate. The exit status is 0 only if it passes
    Run,
    /// Write a first gate, and a workflow that runs it when a tag is pushed
    Init,
    /// Make git itself run the gate, whoever makes the tag
    Install,
    /// Take the gate out of git's hooks again
    Uninstall,
    #[command(hide = true)]
    GitHook { hook: String, git_process: String },
}

const NO_GATE: &str = "This repository has no release gate. `handhold gate init` adds one.";

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    // Git starts some hooks inside its own folder, and `repo_at` looks upwards from there.
    let repo =
        machine.repo_at(&paths::resolve(&machine.cwd)).context("This folder is not in a git repository.")?;
    match args {
        Args::Run => {
            let seconds = Store::of(machine).config()?.release.timeout_seconds;
            let result = Gate::find(&repo.root)
                .and_then(|gate| gate.map(|gate| gate.run(machine, &repo, seconds)).transpose());
            match &result {
                Ok(Some(output)) => say!("{}The release gate passed.", secrets::redact(output)),
                Ok(None) => say!("{NO_GATE}"),
                Err(failure) => say!("{failure}"),
            }
            return Ok(u8::from(!matches!(result, Ok(Some(_)))));
        }
        Args::Init => init(&repo)?,
        Args::Install => {
            ensure!(
                machine.home.join(hosts::registration::BINARY).is_file(),
                "Run `handhold install` first: git's hooks call the installed program."
            );
            git_hooks::install(&repo)?
                .iter()
                .for_each(|hook| say!("Added the gate to {}.", machine.display(hook)));
            say!("Git now runs the gate for every new tag here. `handhold gate uninstall` takes that back.");
            if repo.root.join(".husky").is_dir() {
                say!("Commit the change in .husky before you tag.");
            }
            if Gate::find(&repo.root).is_ok_and(|gate| gate.is_none()) {
                say!("{NO_GATE}");
            }
        }
        Args::Uninstall => {
            git_hooks::uninstall(&repo)?;
            say!("Git no longer runs the gate in this repository.");
        }
        Args::GitHook { hook, git_process } => {
            let refusal = git_hook(machine, &repo, &hook, &git_process)?;
            refusal.iter().for_each(|reason| eprintln!("handhold: {reason}"));
            return Ok(u8::from(refusal.is_some()));
        }
    }
    Ok(0)
}

fn init(repo: &Repo) -> Result<()> {
    if let Some(gate) = Gate::find(&repo.root)? {
        say!("This repository already has a gate, {}. Nothing was changed.", gate.name());
        return Ok(());
    }
    for (name, content, mode) in [
        (gate::SCRIPT, starter::script(&repo.root), 0o755),
        (starter::WORKFLOW, starter::workflow(&repo.root), 0o644),
    ] {
        if !paths::exists(&repo.root.join(name)) {
            store::replace_file(&repo.root.join(name), content.as_bytes(), mode)
                .with_context(|| format!("{name} cannot be written"))?;
            say!("Wrote {name}.");
        }
    }
    if !starter::finds_tests(&repo.root) {
        say!("No tests were found, so the gate fails until a test command is put into {}.", gate::SCRIPT);
    }
    say!("Commit these, then try `handhold gate run`.");
    Ok(())
}

/// Returns why git must not go on, if it must not.
fn git_hook(machine: &Machine, repo: &Repo, hook: &str, git_process: &str) -> Result<Option<String>> {
    let input = io::read_to_string(io::stdin())?;
    let tags = git_hooks::new_tags(repo, hook, git_process, &input);
    if tags.is_empty() {
        return Ok(None);
    }
    let release = Store::of(machine).config()?.release;
    let Some(gate) = Gate::find_for_tag(repo)? else {
        return Ok((release.without_gate == WithoutGate::Deny).then(|| NO_GATE.to_owned()));
    };
    for (name, _) in tags.iter().filter(|(_, object)| repo.commit(object) != repo.commit("HEAD")) {
        eprintln!(
            "handhold: {name} is on another commit than the checked-out one, so the gate does not check its code."
        );
    }
    if !gate::has_passed(machine, repo)
        && let Err(failure) = gate.run(machine, repo, release.timeout_seconds)
    {
        return Ok(Some(failure.to_string()));
    }
    if repo.has_changes() {
        eprintln!("handhold: {}", gate::SAW_CHANGES);
    }
    Ok(None)
}
