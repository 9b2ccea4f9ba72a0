use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use platform::{files, paths, text};
use project::Machine;

use crate::terminal::{print_json, say};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Ask for a value without showing it, and put it in .env
    Set { name: String },
    /// List the names in .env, without their values
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(machine: &Machine, args: Args) -> Result<u8> {
    let file = env_file(machine);
    let content = text::read_exact(&file)
        .with_context(|| format!("{} cannot be read", file.display()))?
        .unwrap_or_default();
    match args {
        Args::Set { name } => set(machine, &file, &content, &name)?,
        Args::List { json } => {
            let names = secrets::env_file::names(&content);
            match (json, names.is_empty()) {
                (true, _) => print_json(&names)?,
                (_, true) => {
                    say!(
                        "{} holds no names. `handhold secret set NAME` adds one.",
                        machine.display(&file)
                    )
                }
                _ => names.iter().for_each(|name| say!("{name}")),
            }
        }
    }
    Ok(0)
}

/// The nearest one in the project, or else a new one at its root.
fn env_file(machine: &Machine) -> PathBuf {
    let cwd = paths::resolve(&machine.cwd);
    let mut files = cwd
        .ancestors()
        .take_while(|folder| folder.starts_with(machine.project()))
        .map(|folder| folder.join(".env"));
    files
        .find(|file| file.is_file())
        .unwrap_or_else(|| machine.project().join(".env"))
}

fn set(machine: &Machine, file: &Path, content: &str, name: &str) -> Result<()> {
    ensure!(
        secrets::env_file::is_name(name),
        "A name has only letters, digits and _, such as STRIPE_SECRET_KEY. The value is asked for afterwards."
    );
    let repo = machine.repo_at(file.parent().unwrap_or(file));
    ensure!(
        repo.as_ref()
            .map(|repo| repo.is_tracked(file))
            .transpose()?
            != Some(true),
        "Git tracks .env, so a secret in it would be committed. Run `git rm --cached .env` first."
    );
    let value = match io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!(
            "Paste the value for {name} and press Enter. It will not be shown: "
        ))?,
        false => io::read_to_string(io::stdin())?,
    };
    ensure!(
        !value.trim().is_empty(),
        "No value was given, so nothing was changed."
    );
    let line = format!("{name}={}", value.trim());
    let is_exposed = secrets::find(line.as_bytes())
        .iter()
        .any(|key| key.browser_name(line.as_bytes()).is_some());
    ensure!(
        !is_exposed,
        "A name like {name} is sent to every visitor's browser, and this value is a secret key. Choose a name without that prefix."
    );
    let new = secrets::env_file::with_value(content, name, value.trim())
        .context("The value holds every kind of quote, so .env cannot hold it.")?;
    if repo.map(|repo| repo.is_ignored(file)).transpose()? != Some(true) {
        let list = file.with_file_name(".gitignore");
        let old = text::read_exact(&list)?.unwrap_or_default();
        if old.lines().last() != Some(".env") {
            let gap = if old.is_empty() || old.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            files::replace(&list, format!("{old}{gap}.env\n").as_bytes(), 0o644)?;
            say!("Added .env to .gitignore.");
        }
    }
    files::replace(file, new.as_bytes(), 0o600)?;
    files::set_mode(file, files::PRIVATE)?;
    say!("{name} is set in {}.", machine.display(file));
    Ok(())
}
