//! One hash over the content of a working tree.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use platform::{files, parallel, paths};

use crate::{Machine, User, threat_model};

/// The state of a project's files.
pub struct Fingerprint {
    /// Leaves out the threat model, which describes the code and is no change to it.
    pub code: String,
    /// Covers every file, as a stored receipt may.
    all: String,
}

impl Fingerprint {
    /// Whether a hash that was stored earlier is of this state.
    pub fn matches(&self, stored: &str) -> bool {
        stored == self.code || stored == self.all
    }
}

/// Covers tracked and untracked files, but not ignored ones. Staging or committing leaves it unchanged. Fails
/// if any of them cannot be listed or read.
pub fn fingerprint(machine: &Machine, root: &Path) -> io::Result<Fingerprint> {
    let files = machine.source_files(root)?;
    let user = &machine.user;
    let threads = parallel::cores().min(files.len() / 256);
    let hashes = parallel::map(&files, threads, |file| hash_entry(user, file));

    let (mut all, mut code) = (blake3::Hasher::new(), blake3::Hasher::new());
    for (file, hash) in files.iter().zip(hashes) {
        let Some((is_runnable, content)) = hash? else {
            continue;
        };

        let name = paths::below(file, root).unwrap_or(file).as_os_str();
        let entry = [
            name.as_encoded_bytes(),
            &[0, u8::from(is_runnable)],
            content.as_bytes(),
        ]
        .concat();
        all.update(&entry);
        if threat_model::FILES.iter().all(|own| name != *own) {
            code.update(&entry);
        }
    }

    Ok(Fingerprint {
        code: code.finalize().to_string(),
        all: all.finalize().to_string(),
    })
}

/// The run bit and the content's hash, or `None` if no file is there.
fn hash_entry(user: &Arc<User>, file: &Path) -> io::Result<Option<(bool, blake3::Hash)>> {
    let metadata = match fs::symlink_metadata(file) {
        Ok(metadata) => metadata,
        Err(error) if files::is_absent(&error) => return Ok(None),
        Err(error) => return Err(error),
    };

    let content = if metadata.is_symlink() {
        blake3::hash(paths::bytes(&fs::read_link(file)?))
    } else if metadata.is_file() {
        blake3::Hasher::new()
            .update_reader(files::open_regular(file)?.0)?
            .finalize()
    } else if metadata.is_dir() {
        let nested = Machine::new(user, file.into(), file.into());
        blake3::hash(fingerprint(&nested, file)?.all.as_bytes())
    } else {
        return Ok(None);
    };
    Ok(Some((files::has_run_bit(&metadata), content)))
}
