//! Which tags a server may not have yet, as far as that can be told without asking it.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;

use super::Repo;

/// Each costs a few runs of git when it is judged.
const MOST_WAITING: usize = 20;

pub struct LocalTag {
    pub name: String,
    pub is_annotated: bool,
    /// Whether `HEAD` holds its commit.
    pub is_merged: bool,
}

impl Repo {
    /// The tags on `HEAD`, on commits that are not pushed, or made since the last push or fetch. Newest first.
    pub fn waiting_tags(&self) -> Vec<LocalTag> {
        let all = self.tags(&[]).unwrap_or_default();
        if all.is_empty() {
            return Vec::new();
        }
        let set = |filter: &str| Some(BTreeSet::from_iter(self.tags(&[filter])?));
        let [on_head, merged] =
            ["--points-at=HEAD", "--merged=HEAD"].map(|filter| set(filter).unwrap_or_default());
        let pushed = set("--merged=@{upstream}").or_else(|| set("--merged=origin/HEAD")).unwrap_or_default();
        let (folder, contact) = (self.common_dir().join("refs/tags"), self.last_contact());
        let is_recent = |name: &str| {
            folder
                .join(name)
                .metadata()
                .is_ok_and(|file| contact.is_none_or(|contact| file.mtime() > contact))
        };
        let waiting = all.iter().filter_map(|line| {
            let (kind, name) = line.split_once(' ')?;
            let is_merged = merged.contains(line);
            (on_head.contains(line) || (is_merged && !pushed.contains(line)) || is_recent(name))
                .then(|| LocalTag { name: name.to_owned(), is_annotated: kind == "tag", is_merged })
        });
        waiting.take(MOST_WAITING).collect()
    }

    pub fn newest_tag(&self) -> Option<String> {
        Some(self.tags(&["--count=1"])?.first()?.split_once(' ')?.1.to_owned())
    }

    /// Lines of each tag's object type and name.
    fn tags(&self, filter: &[&str]) -> Option<Vec<String>> {
        let format = "--format=%(objecttype) %(refname:strip=2)";
        self.lines(
            &[&["for-each-ref", "--sort=-v:refname", "--sort=-creatordate", format], filter, &["refs/tags"]]
                .concat(),
        )
    }

    /// When a push, fetch or clone last moved a remote branch, in seconds since 1970.
    fn last_contact(&self) -> Option<i64> {
        let entry = self.text(&["log", "-g", "-1", "--remotes", "--date=unix", "--format=%gd", "--"])?;
        entry.rsplit_once("@{")?.1.trim_end_matches('}').parse().ok()
    }
}
