//! Reads the text files that users and projects write.

use std::io::{self, Read};
use std::path::Path;

use crate::files;

/// The largest configuration or script file that is read.
pub const MAX_BYTES: u64 = 16 << 20;

/// At most the first `limit` bytes of a file. Anything but a regular file is an error.
pub fn head(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, size) = files::open_regular(path)?;
    let mut bytes = Vec::with_capacity(size.min(limit) as usize);
    file.take(size.min(limit)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// All of a file, or `None` if there is no such file. One over [`MAX_BYTES`] is an error.
fn whole(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match head(path, MAX_BYTES + 1) {
        Ok(bytes) if bytes.len() as u64 > MAX_BYTES => {
            Err(io::Error::other("it is larger than 16 MiB"))
        }
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if files::is_absent(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// A file's text exactly as saved, or `None` if there is no such file. Fails if it is too large or not UTF-8.
pub fn read_exact(path: &Path) -> io::Result<Option<String>> {
    let text = whole(path)?.map(String::from_utf8).transpose();
    text.map_err(|_| io::Error::other("it is not saved as UTF-8 text"))
}

/// Like [`read`], but `None` only means that there is no such file, and the text is never cut short.
pub fn try_read(path: &Path) -> io::Result<Option<String>> {
    Ok(whole(path)?.as_deref().map(decode))
}

/// A file's text for reading only, with LF line ends. A byte-order mark picks the encoding, and is dropped.
///
/// Gives `None` for a file that is missing and for one that cannot be read, and stops at [`MAX_BYTES`].
/// Where either could let a call pass, use [`try_read`].
pub fn read(path: &Path) -> Option<String> {
    Some(decode(&head(path, MAX_BYTES).ok()?))
}

/// Bytes as [`read`] takes them.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n")
}

/// The text without the byte-order mark that some Windows editors put first.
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
