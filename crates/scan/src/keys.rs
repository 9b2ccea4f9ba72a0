//! Secrets in the working tree and in git.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use platform::{files, parallel};
use project::Machine;

use crate::{Finding, Part, Scan, Urgency};

const FIRST_LOOK: u64 = 8 << 10;
const LARGEST_FILE: u64 = 128 << 20;

/// The id is a short hash, from which the value cannot be worked out.
fn finding(identity: &[u8], file: String, line: Option<usize>, text: String) -> Finding {
    Finding {
        id: format!("secret-{}", &store::digest(identity)[..8]),
        aliases: Vec::new(),
        kind: "secret",
        urgency: Urgency::Blocks,
        file,
        line,
        text,
    }
}

/// What keeps a secret file out of the scan.
#[derive(Clone, Copy)]
enum Listing {
    /// Git leaves out what it ignores, so a secret file that is listed would be committed.
    ByGit,
    /// Nothing does, and nothing would publish it either.
    WholeFolder,
}

/// `None` for a file that is not text. `content` is a buffer to read into.
fn in_file(
    machine: &Machine,
    file: &Path,
    listing: Listing,
    content: &mut Vec<u8>,
) -> io::Result<Option<Vec<Finding>>> {
    let (reader, size) = files::open_regular(file)?;
    if machine.is_named_secret(file) {
        return Ok(Some(match listing {
            Listing::ByGit => vec![not_ignored(machine.display(file))],
            Listing::WholeFolder => Vec::new(),
        }));
    }

    content.clear();
    (&reader).take(size.min(FIRST_LOOK)).read_to_end(content)?;
    if secrets::is_binary(content) {
        return Ok(None);
    }
    if size > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 128 MiB"));
    }
    content.reserve(size as usize);
    reader
        .take(size.saturating_sub(FIRST_LOOK))
        .read_to_end(content)?;

    // Lines are counted on from the key before, so that a file full of keys is passed over only once.
    let mut findings = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    for key in secrets::find(content) {
        line += secrets::line_at(&content[counted..], key.range.start - counted) - 1;
        counted = key.range.start;
        let text = format!(
            "holds {}. Replace it with a new one, and keep that in .env with `handhold secret set NAME`",
            key.kind
        );
        findings.push(finding(
            &content[key.range],
            machine.display(file),
            Some(line),
            text,
        ));
    }
    Ok(Some(findings))
}

fn not_ignored(name: String) -> Finding {
    let text = "git does not ignore this secret file. Add it to .gitignore, and run `git rm --cached` on it \
        if it was committed";
    finding(name.as_bytes(), name.clone(), None, text.to_owned())
}

pub(crate) fn in_files(machine: &Machine, files: &[PathBuf], scan: &mut Scan) {
    let user = &machine.user;
    let root = machine.project();
    let (listing, left_out) = if root.join(".git").exists() {
        (Listing::ByGit, "what git ignores")
    } else {
        (Listing::WholeFolder, "caches")
    };

    let chunks: Vec<&[PathBuf]> = files.chunks(256).collect();
    let results = parallel::map(&chunks, parallel::cores(), |files| {
        let machine = Machine::new(user, root.to_path_buf(), root.to_path_buf());
        let mut buffer = Vec::with_capacity(1 << 16);
        files
            .iter()
            .map(|file| in_file(&machine, file, listing, &mut buffer))
            .collect::<Vec<_>>()
    });

    let (mut read, mut binary) = (0, 0);
    for (file, result) in files.iter().zip(results.into_iter().flatten()) {
        match result {
            Ok(Some(findings)) => {
                read += 1;
                scan.findings.extend(findings);
            }
            Ok(None) => binary += 1,
            Err(_) if file.join(".git").exists() && !file.is_symlink() => scan.failed(format!(
                "the repository in {}; scan it by itself",
                machine.display(file)
            )),
            Err(_) if crate::holds_nothing(file) => {}
            Err(error) => scan.failed(format!("{}, because {error}", machine.display(file))),
        }
    }

    scan.scanned.push(format!(
        "{read} text files for secrets, leaving out {left_out}"
    ));
    if binary > 0 {
        scan.left_out(format!("{binary} files that are not text"));
    }
}

pub(crate) fn in_git(machine: &Machine, part: Part, scan: &mut Scan) {
    let (what, arguments): (&str, &[&str]) = if part == Part::Staged {
        ("the staged changes", &["diff", "--cached"])
    } else {
        (
            "git history",
            &["log", "--all", "--diff-merges=first-parent"],
        )
    };
    let Some(repo) = machine.repo_at(machine.project()) else {
        return scan.left_out(format!("{what}, because this is not a git repository"));
    };

    let mut findings = Vec::new();
    let read = repo.additions(arguments).read(|addition| {
        let place = match part {
            Part::Staged => "is staged. Take it out before committing".to_owned(),
            _ => format!(
                "is in git history (commit {}). Replace the key: deleting it is not enough",
                addition.commit
            ),
        };
        let file = &addition.file;
        if addition.is_new_file && machine.is_named_secret(&repo.root.join(file)) {
            let text = format!("this secret file {place}");
            return findings.push(finding(file.as_bytes(), file.clone(), None, text));
        }

        for key in secrets::find(&addition.text) {
            let line = addition.first_line + secrets::line_at(&addition.text, key.range.start) - 1;
            let text = format!("{} {place}", key.kind);
            findings.push(finding(
                &addition.text[key.range],
                file.clone(),
                Some(line),
                text,
            ));
        }
    });

    // A key is reported once, where it was first found.
    let mut known: BTreeSet<String> = scan
        .findings
        .iter()
        .map(|finding| finding.id.clone())
        .collect();
    scan.findings.extend(
        findings
            .into_iter()
            .filter(|finding| known.insert(finding.id.clone())),
    );

    match read {
        Ok(()) => scan.scanned.push(format!("{what} for secrets")),
        Err(error) => scan.failed(format!("{what}, because {error}")),
    }
    if part == Part::History && repo.common_dir().join("shallow").exists() {
        scan.left_out("the history that this shallow clone lacks".to_owned());
    }
}
