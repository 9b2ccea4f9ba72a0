//! Reads the text files that users and projects write.

use std::io::{self, Read};
use std::path::Path;

use crate::files;

/// The largest configuration or script file that is read.
pub const MAX_BYTES: u64 = 16 << 20;

/// At most the first `limit` bytes of a file.
pub fn head(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, size) = files::open_regular(path)?;
    let mut bytes = Vec::with_capacity(size.min(limit) as usize);
    file.take(size.min(limit)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file's text exactly as saved, or `None` if there is no such file.
pub fn read_exact(path: &Path) -> io::Result<Option<String>> {
    match head(path, MAX_BYTES + 1) {
        Ok(bytes) if bytes.len() as u64 > MAX_BYTES => {
            Err(io::Error::other("it is larger than 16 MiB"))
        }
        Ok(bytes) => String::from_utf8(bytes)
            .map(Some)
            .map_err(|_| io::Error::other("it is not saved as UTF-8 text")),
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// A file's text for reading only, with LF line ends. A byte-order mark picks the encoding, and is dropped.
pub fn read(path: &Path) -> Option<String> {
    Some(decode(&head(path, MAX_BYTES).ok()?))
}

/// Bytes as [`read`] takes them.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n")
}

pub fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The `name=value` lines of a settings file such as `.npmrc`, without their quotes.
pub fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let settings = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with('#'));
    settings
        .filter_map(|line| line.split_once('='))
        .map(|(name, value)| (name.trim(), value.trim().trim_matches(['"', '\''])))
}
