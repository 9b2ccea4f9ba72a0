//! Puts the guard into agents' configuration, and takes it out again.
//!
//! Everything is planned before anything is written, so one file that cannot be used stops it all.

pub mod baseline;
mod block;
pub mod json;
mod manifest;
mod plan;
pub mod plugin;
mod shared;

use std::path::{Path, PathBuf};

use anyhow::Result;
use hosts::claude::hooks;
use hosts::claude::settings::MANAGED_DIR;
use hosts::registration::{self, Registration, Syntax};
use hosts::{Agent, Instructions};
use project::Machine;

pub use block::is_in as has_instructions;
pub use manifest::Manifest;
pub use plan::Plan;

pub struct Options {
    pub agents: Vec<&'static dyn Agent>,
    pub sandbox: bool,
    /// Also brings back the rules and files that the user removed or edited.
    pub restore: bool,
}

pub fn plan_install(machine: &Machine, options: &Options, program: &Path) -> Result<Plan> {
    let mut plan = Plan::new(&machine.home, true)?;
    plan.manifest.sandbox |= options.sandbox;
    plan.restore = options.restore;
    plan.copy_binary(program)?;
    for &agent in &options.agents {
        plan.manifest.agents.insert(agent.name().to_owned());
        for (file, content) in baseline::files(agent, machine) {
            plan.own_file(&file, &content, true)?;
        }
        if let Instructions::Block(file) = agent.instructions(machine) {
            plan.block(&file, &baseline::instructions(agent))?;
        }
        match agent.registration(machine) {
            Registration::Own { file, content } => plan.own_file(&file, &content, false)?,
            Registration::Shared {
                file,
                mut entries,
                syntax,
            } => {
                entries.extend(agent.backing_rules(machine, plan.manifest.sandbox()));
                plan.shared_file(&file, &entries, syntax)?;
            }
        }
    }
    Ok(plan)
}

/// A copy of the binary that only an administrator can change, registered where no project can turn it off.
pub fn plan_managed(program: &Path) -> Result<Plan> {
    let mut plan = Plan::new(Path::new(MANAGED_DIR), false)?;
    plan.copy_binary(program)?;
    plan.shared_file(
        &hooks::managed_file(),
        &hooks::hooks(
            &Path::new(MANAGED_DIR).join(registration::BINARY),
            &["--managed"],
        ),
        Syntax::Strict,
    )?;
    Ok(plan)
}

pub fn plan_uninstall(machine: &Machine) -> Result<Plan> {
    let mut plan = Plan::new(&machine.home, true)?;
    // Even with the record of the install gone, no hook may be left without its binary.
    let shared = hosts::ALL
        .into_iter()
        .filter_map(|agent| match agent.registration(machine) {
            Registration::Shared { file, .. } => Some(file),
            Registration::Own { file, .. } => {
                plan.manifest.files.entry(file).or_default();
                None
            }
        });
    let shared: Vec<PathBuf> = shared.collect();
    plan.remove_all(&shared)?;
    Ok(plan)
}

pub fn plan_managed_uninstall() -> Result<Plan> {
    let mut plan = Plan::new(Path::new(MANAGED_DIR), false)?;
    plan.remove_all(&[hooks::managed_file()])?;
    Ok(plan)
}
