//! Content that git holds, and that therefore needs no copy.
//!
//! Each of a repository's objects is hard-linked into a repository of our own, where it outlives the original.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};

use platform::{files, paths};
use project::git::{Repo, output};

use super::Checkpoints;
use super::room::{Room, Unsaved};
use super::state::Id;

impl Checkpoints<'_> {
    pub(super) fn held_objects(&self) -> PathBuf {
        self.dir.join("held/.git/objects")
    }

    /// Our own repository, which is made if need be.
    pub(super) fn held_repo(&self) -> io::Result<Repo> {
        let git = self.dir.join("held/.git");
        if !git.join("HEAD").exists() {
            files::create_private_dir(&git.join("refs"))?;
            files::create_private_dir(&self.held_objects())?;
            super::put(&git.join("HEAD"), |file| {
                file.write_all(b"ref: refs/heads/main\n")
            })?;
        }
        Ok(Repo::new(&self.dir.join("held"), &self.machine.user))
    }

    pub(super) fn blobs(&self) -> Blobs<'_> {
        Blobs {
            checkpoints: self,
            git: None,
        }
    }
}

/// Where among our `objects` one of a repository's is kept.
pub fn kept_at(objects: &Path, original: &Path) -> PathBuf {
    objects
        .join(paths::name(original.parent().unwrap_or(original)))
        .join(paths::name(original))
}

/// Keeps one of git's objects. It is only copied where no link can be made.
pub fn keep(objects: &Path, original: &Path, room: &Room) -> Result<(), Unsaved> {
    let kept = kept_at(objects, original);
    let link = || match fs::hard_link(original, &kept) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    };
    room.check_time()?;
    if link().is_ok()
        || (files::create_private_dir(kept.parent().unwrap_or(objects)).is_ok() && link().is_ok())
    {
        return Ok(());
    }

    let size = original.metadata()?.len();
    room.check_file(size)?;
    room.take(size)?;
    let scratch = kept.with_file_name(format!("tmp_{:x}", fastrand::u64(..)));
    reflink_copy::reflink_or_copy(original, &scratch)?;
    Ok(fs::rename(scratch, kept)?)
}

/// The files that are in a working tree just as git's index has them.
pub struct Unchanged {
    /// What `git ls-files` printed, which is sorted by path.
    listing: Vec<u8>,
    /// Where in it each such file's line starts.
    lines: Vec<usize>,
}

/// A line is `H 100644 ID 0`, a tab and the path.
const ID_IN_LINE: std::ops::Range<usize> = 9..49;
const PATH_IN_LINE: usize = 52;

impl Unchanged {
    pub fn of(repo: &Repo) -> io::Result<Self> {
        let mut comparing = repo.command_without_filters()?;
        comparing.args(["-c", "core.trustctime=true", "-c", "core.checkStat=default"]);
        comparing.args(["diff-files", "--name-only", "--ignore-submodules", "-z"]);
        let mut listing = repo.command();
        listing.args(["ls-files", "-v", "--stage", "-z"]);

        let (changed, listing) = std::thread::scope(|scope| {
            let changed = scope.spawn(|| output(&mut comparing));
            let listing = output(&mut listing);
            (changed.join(), listing)
        });
        let (changed, listing) = (
            changed.map_err(|_| io::Error::other("git could not be asked"))??,
            listing?,
        );
        let changed: HashSet<&[u8]> = changed.split(|byte| *byte == 0).collect();

        let (mut lines, mut start) = (Vec::new(), 0);
        for line in listing.split(|byte| *byte == 0) {
            // Any other letter says that git has been told not to look at the file.
            let is_plain = line.starts_with(b"H 100")
                && line.get(ID_IN_LINE.end..PATH_IN_LINE) == Some(b" 0\t");
            if is_plain && !changed.contains(&line[PATH_IN_LINE..]) {
                lines.push(start);
            }
            start += line.len() + 1;
        }
        Ok(Self { listing, lines })
    }

    /// Git's id for the file at a relative path. A filter may have made its content differ from the file's.
    pub fn id(&self, path: &[u8]) -> Option<Id> {
        let path_at = |start: &usize| {
            self.listing[start + PATH_IN_LINE..]
                .split(|byte| *byte == 0)
                .next()
        };
        let found = self
            .lines
            .binary_search_by(|start| path_at(start).cmp(&Some(path)))
            .ok()?;
        Id::parse(&self.listing[self.lines[found]..][ID_IN_LINE])
    }
}

/// The size of each blob, or `None` where the repository lacks it.
pub fn sizes(repo: &Repo, ids: impl Iterator<Item = Id>) -> io::Result<Vec<Option<u64>>> {
    let mut wanted = BufWriter::new(tempfile::tempfile()?);
    for id in ids {
        writeln!(wanted, "{id}")?;
    }
    let mut wanted: File = wanted.into_inner()?;
    wanted.rewind()?;

    let answers = output(
        repo.command()
            .args(["cat-file", "--buffer", "--batch-check=%(objectsize)"])
            .stdin(wanted),
    )?;
    Ok(String::from_utf8_lossy(&answers)
        .lines()
        .map(|line| line.parse().ok())
        .collect())
}

/// Reads blobs from our own repository, through one git process that starts when the first is needed.
pub struct Blobs<'a> {
    checkpoints: &'a Checkpoints<'a>,
    git: Option<(Child, BufReader<ChildStdout>)>,
}

impl Blobs<'_> {
    /// Hands the content over in pieces.
    pub fn read(&mut self, id: Id, take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let (mut git, mut answers) = match self.git.take() {
            Some(running) => running,
            None => self.start()?,
        };

        // After a failure the answers are out of step, so the next read starts afresh.
        let result = ask(&mut git, &mut answers, id, take);
        self.git = Some((git, answers));
        result.inspect_err(|_| self.stop())
    }

    fn start(&self) -> io::Result<(Child, BufReader<ChildStdout>)> {
        let mut command = self.checkpoints.held_repo()?.command();
        command.args(["cat-file", "--batch=%(objectsize)"]);
        let mut git = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = git.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((git, BufReader::new(answers)))
    }

    fn stop(&mut self) {
        if let Some((mut git, answers)) = self.git.take() {
            drop(answers);
            _ = git.wait();
        }
    }
}

impl Drop for Blobs<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}

fn ask(
    git: &mut Child,
    answers: &mut impl BufRead,
    id: Id,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let questions = git.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
    questions.write_all(format!("{id}\n").as_bytes())?;
    let mut line = String::new();
    answers.read_line(&mut line)?;
    let size: u64 = line
        .trim_end()
        .parse()
        .map_err(|_| io::Error::other("its saved copy is gone"))?;

    let mut content = answers.take(size);
    while let piece @ [_, ..] = content.fill_buf()? {
        take(piece)?;
        let length = piece.len();
        content.consume(length);
    }
    answers.read_line(&mut line).map(drop)
}
