//! Subagent and skill definitions: Markdown files with YAML front matter.

use std::path::{Path, PathBuf};

use platform::paths::{self, Unseen, Visit};
use platform::text;
use project::{Machine, yaml};
use yaml_rust2::Yaml;

/// A subagent, skill or slash command, as far as its front matter tells.
pub struct Definition {
    /// The Markdown file.
    pub path: PathBuf,
    front_matter: String,
    parsed: Yaml,
}

impl Definition {
    /// `None` if the file has no front matter or cannot be read, since the client then defines nothing by it.
    pub fn read(path: &Path) -> Option<Self> {
        let document = text::read(path)?;
        let front_matter = document
            .trim_start()
            .strip_prefix("---")?
            .split("\n---")
            .next()?
            .to_owned();
        Some(Self {
            path: path.to_path_buf(),
            parsed: yaml::parse(&front_matter).unwrap_or(Yaml::Null),
            front_matter,
        })
    }

    /// A top-level value, which is empty if it is not text. The client also accepts front matter that is not
    /// valid YAML, so lines count too.
    pub fn get(&self, key: &str) -> Option<&str> {
        let on_line = || {
            self.front_matter
                .lines()
                .find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))
        };
        let value = &self.parsed[key];
        value
            .as_str()
            .or_else(|| on_line().map(|value| value.trim().trim_matches(['"', '\''])))
            .or((!value.is_badvalue()).then_some(""))
    }

    /// The mode by which it would act without a prompt, if it has one.
    pub fn silent_mode(&self) -> Option<&str> {
        self.get("permissionMode")
            .filter(|mode| ["bypassPermissions", "dontAsk", "acceptEdits", "auto"].contains(mode))
    }
}

/// Every definition at any depth below a folder. Use [`markdown_files`] where none may be missed.
pub fn definitions(folder: &Path) -> Vec<Definition> {
    markdown_files(folder).definitions()
}

/// The Markdown files below a folder.
pub struct MarkdownFiles {
    /// Sorted.
    pub paths: Vec<PathBuf>,
    /// Whether the folder holds too much to go through, so that the client may load more than these.
    pub is_cut_short: bool,
}

impl MarkdownFiles {
    /// Those of them that have front matter.
    pub fn definitions(&self) -> Vec<Definition> {
        self.paths
            .iter()
            .filter_map(|file| Definition::read(file))
            .collect()
    }
}

/// Looks one level into a linked folder. What cannot be opened is left out, since the client cannot load it.
pub fn markdown_files(folder: &Path) -> MarkdownFiles {
    let is_markdown = |path: &Path| path.extension().is_some_and(|extension| extension == "md");
    let mut files = Vec::new();
    let walked = paths::walk(folder, |path, kind| {
        if is_markdown(path) {
            files.push(path.to_path_buf());
        } else if kind.is_symlink()
            && let Ok(entries) = std::fs::read_dir(path)
        {
            let inside = entries.flatten().map(|entry| entry.path());
            files.extend(inside.filter(|file| is_markdown(file)));
        }
        Visit::Continue
    });

    files.sort();
    MarkdownFiles {
        paths: files,
        is_cut_short: matches!(walked, Err(Unseen::TooMany(_))),
    }
}

/// The shell commands that the client runs to fill in a skill's text.
pub fn inline_commands(skill: &str) -> impl Iterator<Item = &str> {
    let starts = skill.match_indices("!`").map(|(at, _)| at);
    let inline = starts.filter(|at| {
        skill[..*at]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
    });
    let fenced = skill
        .split("```!\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    inline
        .filter_map(|at| skill[at + 2..].split('`').next())
        .chain(fenced)
        .map(str::trim)
}

/// The shell commands that the client runs when it loads the skill or slash command of this name.
pub(super) fn skill_commands(machine: &Machine, name: &str) -> Vec<String> {
    let mut commands = Vec::new();
    for folder in [machine.launch_dir.join(".claude"), super::folder(machine)] {
        for file in [
            format!("skills/{name}/SKILL.md"),
            format!("commands/{name}.md"),
        ] {
            if let Some(skill) = text::read(&folder.join(file)) {
                commands.extend(inline_commands(&skill).map(str::to_owned));
            }
        }
    }
    commands
}

/// Whether the project may define a subagent of this name, which then runs in place of the user's.
pub(super) fn is_shadowed(machine: &Machine, name: &str) -> bool {
    let launch_dir = paths::resolve(&machine.launch_dir);
    let folders = launch_dir
        .ancestors()
        .take_while(|folder| folder.starts_with(machine.project()))
        .chain([machine.project()]);
    let mut folders = folders
        .map(|folder| folder.join(".claude/agents"))
        .filter(|folder| !paths::same_file(folder, &super::folder(machine).join("agents")));

    folders.any(|folder| {
        let files = markdown_files(&folder);
        let has_name = |agent: &Definition| agent.get("name") == Some(name);
        files.is_cut_short || files.definitions().iter().any(has_name)
    })
}
