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
            if json {
                print_json(&names)?;
            } else if names.is_empty() {
                let file = machine.display(&file);
                say!("{file} holds no names. `handhold secret set NAME` adds one.");
            } else {
                for name in names {
                    say!("{name}");
                }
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
    let is_tracked = match &repo {
        Some(repo) => repo.is_tracked(file)?,
        None => false,
    };
    ensure!(
        !is_tracked,
        "Git tracks .env, so a secret in it would be committed. Run `git rm --cached .env` first."
    );

    let value = read_value(name)?;
    let new = secrets::env_file::with_value(content, name, &value)
        .context("The value holds every kind of quote, so .env cannot hold it.")?;

    let is_ignored = match &repo {
        Some(repo) => repo.is_ignored(file)?,
        None => false,
    };
    if !is_ignored {
        ignore_env_file(&file.with_file_name(".gitignore"))?;
    }

    files::replace(file, new.as_bytes(), 0o600)?;
    files::set_mode(file, files::PRIVATE)?;
    say!("{name} is set in {}.", machine.display(file));
    Ok(())
}

/// Fails if there is none, or if it is a secret that this name would send to browsers.
fn read_value(name: &str) -> Result<String> {
    let value = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!(
            "Paste the value for {name} and press Enter. It will not be shown: "
        ))?
    } else {
        io::read_to_string(io::stdin())?
    };
    let value = value.trim();
    ensure!(
        !value.is_empty(),
        "No value was given, so nothing was changed."
    );

    let line = format!("{name}={value}");
    let is_exposed = secrets::find(line.as_bytes())
        .iter()
        .any(|key| key.browser_name(line.as_bytes()).is_some());
    ensure!(
        !is_exposed,
        "A name like {name} is sent to every visitor's browser, and this value is a secret key. Choose \
         a name without that prefix."
    );
    Ok(value.to_owned())
}

/// The line goes last, so that no negation after it can lift it.
fn ignore_env_file(list: &Path) -> Result<()> {
    let mut content = text::read_exact(list)?.unwrap_or_default();
    if content.lines().last() == Some(".env") {
        return Ok(());
    }

    if !content.is_empty() && !content.ends_with('\n') {
        content.push('\n');
    }
    content.push_str(".env\n");
    files::replace(list, content.as_bytes(), 0o644)?;
    say!("Added .env to .gitignore.");
    Ok(())
}
