//! Text and paths of which parts are only known once the call runs.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

/// Text with holes. It reads as a `str` in which an ellipsis shows each hole, but only [`Text::pieces`]
/// tells a hole from an ellipsis that somebody typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    shown: String,
    /// Where in `shown` each hole starts.
    holes: Vec<usize>,
}

impl Text {
    /// How a hole is shown to a person.
    pub const STAND_IN: char = '…';

    /// The known pieces, with a hole between each and the next.
    pub fn around_holes<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Self {
        let mut text = Self::default();
        for (position, piece) in pieces.into_iter().enumerate() {
            if position > 0 {
                text.holes.push(text.shown.len());
                text.shown.push(Self::STAND_IN);
            }
            text.shown.push_str(piece);
        }
        text
    }

    /// The reverse of [`Self::around_holes`]. There is always one piece more than there are holes.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        let after_holes = self.holes.iter().map(|at| at + Self::STAND_IN.len_utf8());
        let starts = [0].into_iter().chain(after_holes);
        let ends = self.holes.iter().copied().chain([self.shown.len()]);
        starts.zip(ends).map(|(start, end)| &self.shown[start..end])
    }

    /// Whether it has no hole.
    pub fn is_known(&self) -> bool {
        self.holes.is_empty()
    }

    /// A wildcard pattern with `*` for each hole. Wildcards in the known pieces stay as they are.
    pub fn as_pattern(&self) -> String {
        self.pieces().collect::<Vec<&str>>().join("*")
    }

    /// The text as it is shown.
    pub fn as_str(&self) -> &str {
        &self.shown
    }
}

impl From<&str> for Text {
    /// Text that is known in full, whatever characters it holds.
    fn from(known: &str) -> Self {
        Self::around_holes([known])
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.shown
    }
}

impl PartialEq<&str> for Text {
    /// Text with a hole equals no string.
    fn eq(&self, other: &&str) -> bool {
        self.is_known() && self.shown == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}

/// An absolute path that is not resolved, since a symlink's own name can matter as much as its target.
///
/// It reads as a `Path` in either case, so that the known names in one with holes still count: a file called
/// `.env` is a secret in any folder.
#[derive(Clone, Debug, PartialEq)]
pub enum FilePath {
    /// It names one place on the disk.
    Known(PathBuf),
    /// It may be any path that fits.
    WithHoles(Text),
}

impl FilePath {
    /// Whether it has no hole.
    pub fn is_known(&self) -> bool {
        matches!(self, Self::Known(_))
    }

    /// What follows the last hole, or all of it.
    pub fn known_end(&self) -> &Path {
        match self {
            Self::Known(path) => path,
            Self::WithHoles(text) => Path::new(text.pieces().last().unwrap_or(text)),
        }
    }
}

impl Deref for FilePath {
    type Target = Path;

    fn deref(&self) -> &Path {
        match self {
            Self::Known(path) => path,
            Self::WithHoles(text) => Path::new(text.as_str()),
        }
    }
}

impl AsRef<Path> for FilePath {
    fn as_ref(&self) -> &Path {
        self
    }
}
