//! The security addendum in a project's instructions file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use platform::{paths, text};

use crate::{Machine, Unreadable};

/// What a new addendum starts with. Reading also accepts other levels, case and punctuation.
pub const HEADING: &str = "## Project addendum: security scope";
/// Fewer real answers than this is a template that nobody filled in.
const FEWEST_ANSWERS: usize = 2;
/// Labels whose values are worked out, and say nothing by themselves.
const DERIVED: [&str; 5] = ["open", "review", "last review", "threat model", "found in"];

/// The `Label: answer` bullets under the heading.
#[derive(Debug)]
pub struct Addendum {
    /// The instructions file that holds it.
    pub file: PathBuf,
    /// Each label with its answer, in order, answered or not.
    pub entries: Vec<(String, String)>,
}

/// The bytes from the heading to the next one of the same or a higher level. `None` if there is no such
/// heading outside code and comments.
pub fn section(document: &str) -> Option<Range<usize>> {
    let mut at = 0;
    let mut fenced = false;
    let mut commented = false;
    // Where the heading starts, and its level.
    let mut found: Option<(usize, usize)> = None;

    for whole_line in document.split_inclusive('\n') {
        let line = text::without_mark(whole_line);
        fenced ^= line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        commented = (commented || line.trim_start().starts_with("<!--")) && !line.contains("-->");
        let level = if fenced || commented {
            0
        } else {
            line.trim_start()
                .bytes()
                .take_while(|byte| *byte == b'#')
                .count()
        };

        let letters = || {
            line.chars()
                .filter(char::is_ascii_alphabetic)
                .collect::<String>()
                .to_ascii_lowercase()
        };
        match found {
            Some((start, own_level)) if (1..=own_level).contains(&level) => return Some(start..at),
            None if level > 0 && letters().starts_with("projectaddendumsecurityscope") => {
                found = Some((at + whole_line.len() - line.len(), level));
            }
            _ => {}
        }
        at += whole_line.len();
    }
    found.map(|(start, _)| start..document.len())
}

/// Whether the text answers its question, and is not blank, `OPEN:` or a fill-in such as `<who>`.
pub fn is_answer(text: &str) -> bool {
    let lower = text.trim_matches(['*', '_', '`', ' ']).to_lowercase();
    let bracketed = [('<', '>'), ('[', ']'), ('{', '}'), ('(', ')')]
        .iter()
        .any(|(open, close)| lower.starts_with(*open) && lower.ends_with(*close));
    let first_word = lower
        .split(|c: char| !c.is_alphanumeric())
        .find(|word| !word.is_empty());
    let is_open = lower == "open" || lower.starts_with("open:") || text.starts_with("OPEN");
    !bracketed
        && !is_open
        && first_word.is_some_and(|word| !["todo", "tbd", "tbc", "xxx", "fixme"].contains(&word))
}

fn bullet(line: &str) -> Option<&str> {
    let unnumbered = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    unnumbered
        .strip_prefix(['-', '*', '+', '•', '.', ')'])
        .filter(|rest| rest.starts_with(char::is_whitespace))
}

fn clean(text: &str) -> String {
    text.replace("**", "").trim().to_owned()
}

/// The label and answer of a bullet. `None` for any other line.
pub fn entry(line: &str) -> Option<(String, String)> {
    bullet(line)?
        .split_once(':')
        .map(|(label, answer)| (clean(label), clean(answer)))
}

impl Addendum {
    /// `None` if the file has no addendum, is missing or cannot be read.
    pub fn read(file: &Path) -> Option<Self> {
        Self::parse(file, &text::read(file)?)
    }

    /// Like [`Self::read`], but a file that is there and cannot be read is an error.
    pub fn try_read(file: &Path) -> Result<Option<Self>, Unreadable> {
        let document = text::try_read(file).map_err(|error| Unreadable::new(file, error))?;
        Ok(document.and_then(|document| Self::parse(file, &document)))
    }

    /// The addendum in this text, filled in or not. `file` is only recorded.
    pub fn parse(file: &Path, document: &str) -> Option<Self> {
        let mut entries: Vec<(String, String)> = Vec::new();
        for line in document[section(document)?].lines().skip(1) {
            match (entry(line), entries.last_mut()) {
                (Some(entry), _) => entries.push(entry),
                (None, Some((_, answer))) if line.starts_with([' ', '\t']) => {
                    *answer = format!("{answer} {}", clean(bullet(line).unwrap_or(line)))
                        .trim()
                        .to_owned();
                }
                _ => {}
            }
        }

        Some(Self {
            file: file.to_path_buf(),
            entries,
        })
    }

    /// Whether enough questions have real answers for the intake to count as done.
    pub fn is_filled(&self) -> bool {
        let is_question = |label: &str| {
            !DERIVED
                .iter()
                .any(|start| label.to_lowercase().starts_with(start))
        };

        self.entries
            .iter()
            .filter(|(label, answer)| is_question(label) && is_answer(answer))
            .count()
            >= FEWEST_ANSWERS
    }

    /// The first real answer whose label holds this lower-case text.
    pub fn answer(&self, label: &str) -> Option<&str> {
        let mut entries = self
            .entries
            .iter()
            .filter(|(own, _)| own.to_lowercase().contains(label));
        entries
            .find(|(_, answer)| is_answer(answer))
            .map(|(_, answer)| answer.as_str())
    }

    /// The ASVS level, 1 to 3. `None` if no answer gives one.
    pub fn level(&self) -> Option<u8> {
        let mut words = self
            .answer("asvs")?
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
        words.find_map(|word| {
            word.trim_start_matches(['L', 'l'])
                .trim_end_matches('.')
                .parse()
                .ok()
                .filter(|level| (1..=3).contains(level))
        })
    }
}

impl Machine {
    /// The files that may hold an addendum, relative to the project. A new one goes into the first.
    pub fn instruction_files(&self) -> impl Iterator<Item = &'static str> {
        self.user.agent_files(|agent| agent.instructions)
    }

    /// The filled-in addendum nearest to where the agent started. A worktree also has its main checkout's.
    /// Files that cannot be read are passed over.
    pub fn addendum(&self) -> Option<Addendum> {
        let mut addenda = self
            .addendum_places()
            .filter_map(|file| Addendum::read(&file));
        addenda.find(Addendum::is_filled)
    }

    /// Like [`Self::addendum`], but fails at a file that cannot be read and would have come first.
    pub fn try_addendum(&self) -> Result<Option<Addendum>, Unreadable> {
        for file in self.addendum_places() {
            if let Some(addendum) = Addendum::try_read(&file)?
                && addendum.is_filled()
            {
                return Ok(Some(addendum));
            }
        }
        Ok(None)
    }

    /// The files that may hold the addendum, nearest first.
    fn addendum_places(&self) -> impl Iterator<Item = PathBuf> {
        let launch_dir = paths::resolve(&self.launch_dir);
        let mut folders: Vec<PathBuf> = launch_dir
            .ancestors()
            .take_while(|folder| *folder != self.project() && folder.starts_with(self.project()))
            .map(Path::to_path_buf)
            .collect();
        folders.push(self.project().to_path_buf());

        // Finding the main checkout reads files, so it waits until the others have been tried.
        let folders = folders
            .into_iter()
            .chain(std::iter::once_with(|| self.main_checkout()));
        folders.flat_map(|folder| self.instruction_files().map(move |name| folder.join(name)))
    }

    /// The project's root, which for a linked worktree is that of the checkout it was made from.
    pub fn main_checkout(&self) -> PathBuf {
        let common_dir = self
            .repo_at(self.project())
            .filter(|repo| repo.root == self.project())
            .map(|repo| repo.common_dir());
        let main = common_dir
            .filter(|folder| folder.ends_with(".git"))
            .and_then(|folder| Some(folder.parent()?.to_path_buf()));
        main.unwrap_or_else(|| self.project().to_path_buf())
    }
}
