//! The local ways to make a tag.

use std::path::PathBuf;

use super::{Event, Git};
use crate::args::Args;
use crate::holes::{GAP, is_known, shown};
use crate::tracer::Tracer;
use crate::{Effect, GitChange, Tag};

const VALUED: &str = "-m -F -u --message --file --local-user --sort --format --cleanup --trailer";
const NOT_CREATING: &str = "-l -n -d -v -h --list --delete --verify --contains --no-contains --with --without --merged --no-merged --help";

impl Tracer<'_> {
    /// A tag for the repository of the working folder. One that this call checks out cannot be looked at yet.
    pub fn tag_here(&mut self, tag: Tag) {
        let is_there = |folder: &PathBuf| {
            !folder.to_string_lossy().contains(GAP)
                && !self.git.checkouts.iter().any(|new| folder.starts_with(new))
        };
        self.emit(Effect::Tag(Tag { folder: self.locate(".").filter(is_there), ..tag }));
    }
}

impl Git<'_, '_> {
    pub(super) fn emit_tag(&mut self, name: Option<&str>, target: Option<&str>, exists: bool) {
        let is_remote = |target: &str| !exists && (target.contains(['/', '@']) || target == "FETCH_HEAD");
        if target.is_some_and(is_remote) && self.events().contains(&Event::Fetched) {
            self.change(GitChange::Advance);
        }
        let name = name.filter(|name| is_known(name)).map(str::to_owned);
        let target = target.filter(|target| *target != "HEAD").map(shown);
        self.tracer.tag_here(Tag { name, target, exists, ..Tag::default() });
    }

    fn create_tag(&mut self, name: &str, target: Option<&str>) {
        self.note(Event::Tagged { name: name.to_owned(), target: target.map(str::to_owned) });
        target.into_iter().for_each(|kept| self.note(Event::Kept(kept.to_owned())));
        self.emit_tag(Some(name), target, false);
    }

    pub(super) fn tag(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, VALUED);
        let lists = args.has(NOT_CREATING) || args.switch("--points-at", "--no-points-at") == Some(true);
        if !lists && !args.operands.is_empty() {
            self.create_tag(args.operand(0), args.operands.get(1).copied());
        }
    }

    pub(super) fn fetch(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-j --depth --jobs --filter");
        let is_from_itself = matches!(args.operand(0), "." | "./");
        if !is_from_itself {
            self.note(Event::Fetched);
        }
        for spec in args.operands_from(1).iter().filter(|_| !args.has("--dry-run")) {
            let Some((source, destination)) = spec.trim_start_matches('+').split_once(':') else { continue };
            let branch = destination.trim_start_matches("refs/heads/");
            let is_forced = spec.starts_with('+') || args.has("-f --force");
            match destination.strip_prefix("refs/tags/") {
                Some(tag) if is_from_itself => self.create_tag(tag, Some(source)),
                _ if is_forced && !branch.starts_with("refs/") && !branch.contains('*') => {
                    self.drop_branches(&[branch], "refs/heads/", &[])
                }
                _ => {}
            }
        }
    }

    pub(super) fn plumbing(&mut self, name: &str, words: &[String]) {
        let args = Args::abbreviated(words, "-m");
        let reference = args.operand(0);
        match name {
            "flow"
                if matches!(reference, "release" | "hotfix")
                    && args.operand(1) == "finish"
                    && !args.has("-n --notag") =>
            {
                self.emit_tag(None, None, false)
            }
            "flow" => {}
            _ if name == "fast-import" || args.has("--stdin") => {
                let input = self.tracer.input();
                let input = self.tracer.filled_in(&input);
                let makes_tag = |line: &str| {
                    (line.contains("refs/tags/")
                        && !line.starts_with("delete")
                        && !line.starts_with("verify"))
                        || line.starts_with("tag ")
                };
                if input.lines().any(makes_tag) || !is_known(&input) {
                    self.emit_tag(None, None, false);
                }
            }
            _ if args.has("-d --delete") && reference == "refs/stash" => {
                self.change(GitChange::DropStash(None))
            }
            _ if args.has("-d --delete") && !reference.starts_with("refs/tags/") => {
                self.drop_branches(&[reference], "", &[])
            }
            _ if args.has("-d --delete") || args.operands.len() < 2 => {}
            _ => match (reference.strip_prefix("refs/tags/"), reference.strip_prefix("refs/heads/")) {
                (Some(tag), _) => self.create_tag(tag, Some(args.operand(1))),
                (_, Some(branch)) => self.move_branch(Some(branch), args.operand(1)),
                _ => {}
            },
        }
    }
}
