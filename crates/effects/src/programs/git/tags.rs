//! The local ways to make a tag.

use std::path::PathBuf;

use model::{Effect, GitChange, Route, Tag, TagKind, Text};
use platform::paths;
use shell::Args;

use super::settings::settings_from_environment;
use super::{Event, Git};
use crate::holes::{self, UNKNOWN, is_known};
use crate::state::Tracer;

const VALUED: &str = "-m -F -u --message --file --local-user --sort --format --cleanup --trailer";
const NOT_CREATING: &str = "-l -n -d -v -h --list --delete --verify --contains --no-contains --with \
    --without --merged --no-merged --help";

/// The working folder, unless it is unknown or is one that this call checks out. Nobody changes folder
/// to tag where there is no repository, so such a folder has been misread.
pub fn folder_to_tag(tracer: &Tracer) -> Option<PathBuf> {
    tracer.locate(".").filter(|folder| {
        let is_plausible = *folder == tracer.machine.cwd
            || tracer.git.has_made_repo
            || tracer.machine.repo_at(&paths::resolve(folder)).is_some();
        is_plausible
            && holes::is_known_path(folder)
            && !tracer
                .git
                .checkouts
                .iter()
                .any(|(new, _)| folder.starts_with(new))
    })
}

/// A tag for the repository of the working folder. With no `name`, it is only known at run time. With no
/// `target`, it goes on the checked-out commit, or wherever the route puts a tag by default.
pub fn tag_here(
    tracer: &mut Tracer,
    name: Option<String>,
    target: Option<Text>,
    kind: TagKind,
    route: Route,
) {
    tracer.git.has_tagged |= route.is_local();
    tracer.rely_on_next_step();
    tracer.emit(Effect::Tag(Tag {
        folder: folder_to_tag(tracer),
        name,
        target,
        kind,
        route,
    }));
}

/// A tool picks a name and has git make the tag.
pub fn tag_by_tool(tracer: &mut Tracer) {
    let settings = settings_from_environment(tracer);
    let route = Git::new(tracer, settings).route();
    tag_here(tracer, None, None, TagKind::ByTool, route);
}

impl Git<'_, '_> {
    /// For a tag that is not known to be annotated.
    pub(super) fn emit_tag(&mut self, name: Option<&str>, target: Option<&str>, route: Route) {
        self.emit_tag_of_kind(name, target, TagKind::Lightweight, route);
    }

    fn emit_tag_of_kind(
        &mut self,
        name: Option<&str>,
        target: Option<&str>,
        kind: TagKind,
        route: Route,
    ) {
        let is_remote = |target: &str| target.contains(['/', '@']) || target == "FETCH_HEAD";
        if target.is_some_and(is_remote) && self.events().contains(&Event::Fetched) {
            self.change(GitChange::Advance);
        }

        let name = name.filter(|name| is_known(name)).map(str::to_owned);
        tag_here(
            self.tracer,
            name,
            target.filter(|target| *target != "HEAD").map(holes::text),
            kind,
            route,
        );
    }

    /// If this call has made the tag: what it put it on, where `None` is the checked-out commit.
    pub(super) fn target_of_new_tag(&mut self, tag: &str) -> Option<Option<String>> {
        self.events().into_iter().find_map(|event| match event {
            Event::Tagged { name, target, .. } if name == tag => Some(target),
            _ => None,
        })
    }

    fn create_tag(&mut self, name: &str, target: Option<&str>, kind: TagKind, route: Route) {
        let plain =
            target.map(|target| target.trim_end_matches("^{}").trim_end_matches("^{commit}"));
        let target = plain
            .and_then(|plain| self.target_of_new_tag(plain))
            .unwrap_or(target.map(str::to_owned));
        if let Some(kept) = &target {
            self.note(Event::Kept(kept.clone()));
        }

        self.emit_tag_of_kind(Some(name), target.as_deref(), kind, route);
        let step = self.tracer.position().saturating_sub(1);
        self.note(Event::Tagged {
            name: name.to_owned(),
            target,
            step,
        });
    }

    pub(super) fn tag(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, VALUED);
        let lists =
            args.has(NOT_CREATING) || args.switch("--points-at", "--no-points-at") == Some(true);

        if args.has("-d --delete") {
            for &name in &args.operands {
                self.note(Event::Untagged(name.to_owned()));
            }
        } else if !lists && !args.operands.is_empty() {
            if args.has("-f --force") {
                self.note(Event::Untagged(args.operand(0).to_owned()));
            }
            let route = self.route();
            let is_annotated =
                args.has("-a -s -u -m -F --annotate --sign --local-user --message --file");
            let kind = if is_annotated {
                TagKind::Annotated
            } else {
                TagKind::Lightweight
            };
            self.create_tag(args.operand(0), args.operands.get(1).copied(), kind, route);
        }
    }

    pub(super) fn fetch(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-j --depth --jobs --filter");
        let is_from_itself = matches!(args.operand(0), "." | "./");
        if !is_from_itself {
            self.note(Event::Fetched);
        }
        if args.has("--dry-run") {
            return;
        }

        for spec in args.operands_from(1) {
            let Some((source, destination)) = spec.trim_start_matches('+').split_once(':') else {
                continue;
            };

            let branch = destination.trim_start_matches("refs/heads/");
            let is_forced = spec.starts_with('+') || args.has("-f --force");
            match destination.strip_prefix("refs/tags/") {
                Some(tag) if is_from_itself => {
                    self.create_tag(tag, Some(source), TagKind::Lightweight, Route::Unhooked)
                }
                _ if is_forced && !branch.starts_with("refs/") && !branch.contains('*') => {
                    self.drop_branches(&[branch], "refs/heads/", &[])
                }
                _ => {}
            }
        }
    }

    /// git-flow tags when it finishes a release or a hotfix.
    pub(super) fn flow(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-m");
        let finishes = matches!(args.operands[..], ["release" | "hotfix", "finish", ..]);

        if finishes && !args.has("-n --notag") {
            let start = self.tracer.position();
            tag_by_tool(self.tracer);
            self.tracer.ignore_failure_since(start);
        }
    }

    /// `name` is `update-ref`, `symbolic-ref` or `fast-import`.
    pub(super) fn plumbing(&mut self, name: &str, words: &[String]) {
        let args = Args::abbreviated(words, "-m");
        if name == "fast-import" || args.has("--stdin") {
            return self.update_refs_from_input();
        }
        if args.has("-d --delete") {
            return self.delete_ref(args.operand(0));
        }
        let [reference, target, ..] = args.operands[..] else {
            return;
        };

        if let Some(tag) = reference.strip_prefix("refs/tags/") {
            let route = if name == "symbolic-ref" {
                Route::Unhooked
            } else {
                self.route()
            };
            self.create_tag(tag, Some(target), TagKind::Lightweight, route);
        } else if let Some(branch) = reference.strip_prefix("refs/heads/") {
            self.move_branch(Some(branch), target);
        }
    }

    fn delete_ref(&mut self, reference: &str) {
        if reference == "refs/stash" {
            self.change(GitChange::DropStash(None));
        } else if !reference.starts_with("refs/tags/") {
            self.drop_branches(&[reference], "", &[]);
        }
    }

    fn update_refs_from_input(&mut self) {
        let input = self.tracer.input();
        let input = self.tracer.filled_in(&input);
        let makes_tag = |line: &str| {
            let sets_ref = !line.starts_with("delete") && !line.starts_with("verify");
            (sets_ref && line.contains("refs/tags/")) || line.starts_with("tag ")
        };

        if input.lines().any(makes_tag) || !is_known(&input) {
            let route = self.route();
            // Which commit the stream means is not worked out, so the checked-out one must pass too.
            self.emit_tag(None, None, route.clone());
            self.emit_tag(None, Some(UNKNOWN), route);
        }
    }
}
