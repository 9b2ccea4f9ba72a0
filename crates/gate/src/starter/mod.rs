//! A first gate for a project, and the CI workflow that runs it on every pushed tag.
//!
//! It names only scripts and test runners that the project has, so that it can pass.

mod folder;
mod javascript;
mod others;
mod python;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use project::Machine;

use folder::Folder;

/// Where [`Starter::workflow`] belongs, relative to the repository's root.
pub const WORKFLOW: &str = ".github/workflows/release-gate.yml";

/// Each gives the check for one kind of project, if the folder holds one.
const STACKS: [fn(&Folder) -> Option<Check>; 10] = [
    javascript::check,
    python::check,
    others::dotnet,
    others::rust,
    others::go,
    others::ruby,
    others::php,
    others::java,
    others::deno,
    others::dart,
];
/// Folders whose projects are not part of what is released.
const NOT_SHIPPED: [&str; 8] = [
    "docs",
    "example",
    "examples",
    "fixtures",
    "node_modules",
    "test",
    "tests",
    "vendor",
];

#[derive(Clone, Copy, PartialEq)]
enum Proves {
    Tests,
    Build,
}

struct Check {
    proves: Proves,
    /// A shell command, run in the check's folder.
    command: String,
    /// What CI must run before that, if anything.
    setup: String,
    /// Patterns for what the command leaves behind, which need not be committed.
    leaves: &'static str,
}

impl Check {
    fn new(proves: Proves, command: impl Into<String>) -> Self {
        Self {
            proves,
            command: command.into(),
            setup: String::new(),
            leaves: "",
        }
    }

    fn after(self, setup: impl Into<String>) -> Self {
        Self {
            setup: setup.into(),
            ..self
        }
    }

    fn leaving(self, leaves: &'static str) -> Self {
        Self { leaves, ..self }
    }
}

/// What a first gate would run.
pub struct Starter {
    /// Each with its folder, relative to the root.
    checks: Vec<(PathBuf, Check)>,
}

impl Starter {
    /// Looks at the root and the folders just below it, and runs nothing. Fails if the files cannot be
    /// listed. A manifest that cannot be read gives no check, which [`Self::summary`] then shows.
    pub fn for_project(machine: &Machine, root: &Path) -> io::Result<Self> {
        let files = machine.source_files(root)?;
        let top = Folder::new(root, &files, machine.environment());
        let below: Vec<Folder> = top
            .subfolders()
            .filter(|folder| is_shipped(folder.name()))
            .collect();

        let mut checks = Vec::new();
        for stack in STACKS {
            // A project at the top answers for those below it. Otherwise there may be a frontend and a backend.
            if let Some(check) = stack(&top) {
                checks.push((PathBuf::new(), check));
                continue;
            }
            for folder in &below {
                if let Some(check) = stack(folder) {
                    checks.push((folder.name().into(), check));
                }
            }
        }

        let has_tests = checks
            .iter()
            .any(|(_, check)| check.proves == Proves::Tests);
        if !has_tests && let Some(check) = others::make(&top) {
            checks.push((PathBuf::new(), check));
        }
        Ok(Self { checks })
    }

    /// What the gate will run, as a sentence for the person.
    pub fn summary(&self) -> String {
        let finds = |proves: Proves| self.checks.iter().any(|(_, check)| check.proves == proves);
        let own = match (finds(Proves::Tests), finds(Proves::Build)) {
            (true, true) => "It runs the tests, and builds the parts that have none.",
            (true, false) => "It runs the tests.",
            (false, true) => {
                "No tests were found that it can run, so it checks that the project builds."
            }
            (false, false) => {
                "No tests and no build were found that it can run, so add yours to it once there are some."
            }
        };
        format!(
            "{own} It also checks that everything is committed, that no checklist item is open, and \
             that `handhold scan` finds nothing serious."
        )
    }

    /// The content for [`crate::SCRIPT`].
    pub fn script(&self) -> String {
        let mut lines = String::new();
        for (folder, check) in &self.checks {
            let command = in_folder(folder, &check.command);
            let fault = if check.proves == Proves::Tests {
                "The tests do not pass"
            } else {
                "The build fails"
            };
            lines += &format!(
                "{command} || fail {}\n",
                quoted(&format!("{fault}: {command}"))
            );
        }
        if self.checks.is_empty() {
            lines +=
                "# Put your tests here, for example: npm test || fail 'The tests do not pass.'\n";
        }

        let leaves: BTreeSet<&str> = self
            .checks
            .iter()
            .flat_map(|(_, check)| check.leaves.split_whitespace())
            .collect();
        let excluded: String = leaves
            .iter()
            .map(|pattern| format!(" -x {}", quoted(pattern)))
            .collect();
        include_str!("release-gate.sh")
            .replace(" -x OUTPUT", &excluded)
            .replace("# CHECKS\n", &lines)
    }

    /// The content for [`WORKFLOW`], with the steps that CI needs before the gate.
    pub fn workflow(&self) -> String {
        let needed = self
            .checks
            .iter()
            .filter(|(_, check)| !check.setup.is_empty());
        // JSON's strings are YAML's too, whatever a folder's name holds.
        let step = |command: String| format!("      - run: {}\n", serde_json::Value::from(command));
        let setup: String = needed
            .map(|(folder, check)| step(in_folder(folder, &check.setup)))
            .collect();
        include_str!("release-gate.yml").replace("      # SETUP\n", &setup)
    }
}

fn is_shipped(name: &str) -> bool {
    !name.starts_with('.') && !NOT_SHIPPED.contains(&name) && !name.contains("${{")
}

fn in_folder(folder: &Path, command: &str) -> String {
    match folder.to_string_lossy().as_ref() {
        "" => command.to_owned(),
        name => format!("(cd {} && {command})", quoted(&format!("./{name}"))),
    }
}

/// One word for the shell.
fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".to_owned(), String::from)
}
