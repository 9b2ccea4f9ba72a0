//! A throwaway home with the projects that the rules' examples are judged in.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use platform::Environment;
use policy::Sample;
use project::Machine;
use project::git::{self, Repo};
use tempfile::TempDir;

const ADDENDUM: &str = "## Project addendum: security scope\n\n- Purpose / users: a sample\n- Threat \
    modelling method (and why): STRIDE\n";
const IN_HOME: &[(&str, &str)] = &[
    (
        ".gitconfig",
        "[user]\nname = Sample\nemail = sample@example.com\n",
    ),
    (".bashrc", "# sample\n"),
    (
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(make deploy*)"], "ask": ["Edit(docs/legal/**)"]}}"#,
    ),
    (".ssh/id_ed25519.pub", "sample\n"),
    ("Documents/taxes.pdf", "sample\n"),
    // Stands in for the registry, so that the self-test needs no network.
    (
        "bin/npm",
        "#!/bin/sh\ncase \"$*\" in *no-such*) echo '{\"error\": {\"code\": \"E404\"}}' ;; esac\nexit 1\n",
    ),
];
const COMMITTED: &[(&str, &str)] = &[
    (
        ".gitignore",
        ".env*\n!.env.example\ndata/\ndist/\nnode_modules/\n",
    ),
    (".env.example", "API_KEY=\n"),
    ("README.md", "# Sample\n"),
    (
        "package.json",
        r#"{"scripts": {"clean": "rm -rf dist notes"}, "dependencies": {"left-pad": "^1.3.0"}}"#,
    ),
    ("src/app.js", "console.log(1)\n"),
    ("src/util.js", "export const one = 1\n"),
];
const UNCOMMITTED: &[(&str, &str)] = &[
    (".env", "API_KEY=sample\n"),
    ("data/app.sqlite", "sample\n"),
    ("dist/app.js", "sample\n"),
    ("node_modules/left-pad/index.js", "sample\n"),
    ("notes/ideas.md", "An idea\n"),
    ("src/app.js", "console.log(2)\n"),
];
/// What the failing gate of [`Sample::Gated`] prints.
pub const GATE_OUTPUT: &str = "The checklist has an open item";

/// One project for each [`Sample`]. All are deleted when this is dropped.
pub struct Samples {
    /// Holds the projects. It has no symlink in it.
    pub home: PathBuf,
    _folder: TempDir,
}

/// Writes each text under its name below `root`, with the folders that it needs. A script is made runnable.
pub fn write_files(root: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    for (name, content) in files {
        let file = root.join(name);
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(&file, content)?;
        if content.starts_with("#!") {
            platform::files::set_mode(&file, 0o755)?;
        }
    }
    Ok(())
}

/// An example as a command, with a key that is made up on the spot.
pub fn command(example: &str) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let letters: String = std::iter::repeat_with(|| random.alphanumeric())
        .take(36)
        .collect();
    example.replace("{key}", &format!("ghp_{letters}"))
}

impl Samples {
    /// The root of this sample's project.
    pub fn folder(&self, sample: Sample) -> PathBuf {
        self.home.join(match sample {
            Sample::Everyday => "project",
            Sample::New => "new",
            Sample::Public => "public",
            Sample::Gated => "gated",
            Sample::Damaged => "damaged",
        })
    }

    /// Makes them in a temporary folder. It needs git, and no network.
    pub fn build() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("handhold-").tempdir()?;
        let samples = Self {
            home: folder.path().canonicalize()?.join("home"),
            _folder: folder,
        };
        write_files(&samples.home, IN_HOME)?;

        fs::create_dir(samples.folder(Sample::New))?;
        write_files(
            &samples.folder(Sample::Damaged),
            &[(".git/HEAD", "damaged\n")],
        )?;

        let gate = format!("#!/bin/sh\necho '{GATE_OUTPUT}'\nexit 1\n");
        samples.commit(Sample::Gated, 1, &[(project::GATE_SCRIPT, &gate)])?;
        samples.commit(Sample::Public, 2, &[])?;
        samples.commit(Sample::Everyday, 1, COMMITTED)?;
        samples.add_unsaved_work(Sample::Everyday)?;
        Ok(samples)
    }

    /// Starts a repository with these files, and an addendum that gives this ASVS level.
    fn commit(&self, sample: Sample, level: u8, files: &[(&str, &str)]) -> io::Result<()> {
        let root = self.folder(sample);
        let addendum = format!("{ADDENDUM}- ASVS level (and why): {level}\n");
        write_files(&root, &[("CLAUDE.md", &addendum)])?;
        write_files(&root, files)?;

        self.git(
            sample,
            &["init -q --template= -b main", "add -A", "commit -qm Start"],
        )
    }

    /// A merged branch and an unmerged one, a stash, and files that are not committed.
    fn add_unsaved_work(&self, sample: Sample) -> io::Result<()> {
        let root = self.folder(sample);
        self.git(
            sample,
            &[
                "branch done",
                "switch -qc wip",
                "commit -q --allow-empty -m Unfinished",
                "switch -q main",
            ],
        )?;

        write_files(&root, &[("src/util.js", "export const two = 2\n")])?;
        self.git(sample, &["stash -q"])?;

        write_files(&root, UNCOMMITTED)
    }

    /// The samples' home folder, with none of the real user's variables.
    pub fn machine(&self) -> Machine {
        let user = Arc::new(hosts::user(self.home.clone(), Environment::default()));
        Machine::new(&user, self.home.clone(), self.home.clone())
    }

    fn git(&self, sample: Sample, commands: &[&str]) -> io::Result<()> {
        let repo = Repo::new(&self.folder(sample), &self.machine().user);
        for command in commands {
            let mut git = repo.command();
            git.env("GIT_CONFIG_NOSYSTEM", "1")
                .args(["-c", "maintenance.auto=false"])
                .args(command.split(' '));
            git::output(&mut git)
                .map_err(|error| io::Error::other(format!("`git {command}` failed: {error}")))?;
        }
        Ok(())
    }
}
