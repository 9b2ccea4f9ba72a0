//! The lines that a diff or a run of commits adds.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Stdio};

use super::{GitError, Repo};

/// Consecutive added lines.
#[derive(Default)]
pub struct Addition {
    /// Empty outside `git log`.
    pub commit: String,
    /// Relative to the repository's root.
    pub file: String,
    /// The commit or the index creates the file.
    pub is_new_file: bool,
    /// Its number in the new file, counted from 1.
    pub first_line: usize,
    /// The lines, without their `+`.
    pub text: Vec<u8>,
}

/// A run of git that has started, so that it can work while the caller does something else.
pub struct Additions(io::Result<Child>);

impl Repo {
    /// Starts `git diff` or `git log`, given the subcommand and its revisions.
    pub fn additions(&self, arguments: &[&str]) -> Additions {
        const OPTIONS: &str = "-p -U0 --no-color --no-ext-diff --no-textconv --no-prefix --no-relative \
            --inter-hunk-context=0 --ignore-submodules=all --format=%x00%h --";
        let mut git = self.command();
        git.args(["-c", "core.quotePath=false"])
            .args(arguments)
            .args(OPTIONS.split_whitespace());
        Additions(git.stdout(Stdio::piped()).spawn())
    }
}

impl Drop for Additions {
    fn drop(&mut self) {
        if let Ok(child) = &mut self.0 {
            _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Additions {
    /// Hands over each addition as git prints it. Binary files have none. After an error, those seen so far
    /// may not be all.
    pub fn read(mut self, mut visit: impl FnMut(&Addition)) -> Result<(), GitError> {
        let child = self
            .0
            .as_mut()
            .map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
        let mut output = BufReader::new(child.stdout.take().ok_or_else(GitError::garbled)?);

        let mut line = Vec::new();
        let mut addition = Addition::default();
        let mut in_hunk = false;
        while output.read_until(b'\n', &mut line)? > 0 {
            let words = |from: usize| String::from_utf8_lossy(&line[from..]).trim().to_owned();
            if line[0] != b'+' && !addition.text.is_empty() {
                visit(&addition);
                addition.text.clear();
            }

            match line[0] {
                b'+' if in_hunk => addition.text.extend_from_slice(&line[1..]),
                b'+' => addition.file = words(3).trim_matches('"').to_owned(),
                b'@' => {
                    let start = words(0)
                        .split('+')
                        .nth(1)
                        .and_then(|new| new.split([',', ' ']).next()?.parse().ok());
                    addition.first_line = start.unwrap_or(1);
                    in_hunk = true;
                }
                b'-' if !in_hunk => addition.is_new_file = line.starts_with(b"--- /dev/null"),
                b'd' => in_hunk = false,
                0 => addition.commit = words(1),
                _ => {}
            }
            line.clear();
        }

        if !addition.text.is_empty() {
            visit(&addition);
        }

        if child.wait()?.success() {
            Ok(())
        } else {
            Err(GitError::from_complaint(b"it could not list the changes"))
        }
    }
}
