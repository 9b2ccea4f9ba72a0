//! `git push`: what it overwrites, deletes and publishes.

use super::{Event, Git};
use crate::args::{Args, among, owned};
use crate::holes::{is_known, shown};
use crate::{Effect, GitChange};

impl Git<'_, '_> {
    pub(super) fn push(&mut self, words: &[String]) {
        let args = Args::abbreviated(words, "-o --push-option --repo --receive-pack --exec");
        if args.switch("-n --dry-run", "--no-dry-run") == Some(true) {
            return;
        }
        let settings = self.all_settings();
        let is_on = |key: &str| {
            settings
                .iter()
                .rev()
                .find(|(name, _)| name.eq_ignore_ascii_case(key))
                .is_some_and(|(_, value)| among(&value.to_lowercase(), "true yes on 1"))
        };
        let branch = self.repo().and_then(|repo| repo.branch()).unwrap_or_default();
        let remote = args
            .operands
            .first()
            .map(|remote| (*remote).to_owned())
            .or_else(|| self.setting(&format!("branch.{branch}.remote")));
        let remote = remote.unwrap_or_else(|| "origin".to_owned());
        let mut specs: Vec<String> =
            args.operands_from(1).iter().flat_map(|spec| self.tracer.candidates(spec)).collect();
        let all_tags = args.switch("--tags", "--no-tags") == Some(true);
        let mirrors = args.has("--mirror") || (specs.is_empty() && is_on(&format!("remote.{remote}.mirror")));
        if specs.is_empty() && !all_tags {
            let configured = settings.iter().filter(|(key, _)| *key == format!("remote.{remote}.push"));
            specs = configured.map(|(_, spec)| spec.clone()).collect();
            specs.extend(specs.is_empty().then(|| "HEAD".to_owned()));
        }
        if args.switch("-f --force", "--no-force") == Some(true)
            || mirrors
            || specs.iter().any(|spec| spec.starts_with('+'))
        {
            self.tracer.emit(Effect::ForcePush { with_lease: false });
        } else if args.switch("--force-with-lease", "--no-force-with-lease") == Some(true) {
            self.tracer.emit(Effect::ForcePush { with_lease: true });
        }
        if args.has("--prune") {
            self.tracer
                .emit(Effect::Destroy("deletes every branch on the server that is not also here".to_owned()));
        }
        if let Some(at) = specs.iter().position(|spec| spec == "tag").filter(|at| at + 1 < specs.len()) {
            let name = specs.remove(at + 1);
            specs[at] = format!("refs/tags/{name}");
        }
        let mut branches = Vec::new();
        for spec in &specs {
            let spec = spec.trim_start_matches('+');
            let (source, destination) = spec.split_once(':').unwrap_or((spec, spec));
            if source.is_empty() || args.has("-d --delete") {
                self.delete_remote(&remote, destination);
            } else if !self.publishes_tag(source, destination) {
                let destination = if destination == "HEAD" {
                    &branch
                } else {
                    destination.trim_start_matches("refs/heads/")
                };
                self.note(Event::Kept(source.to_owned()));
                branches.push((shown(source), shown(destination)));
            }
        }
        let follows_tags = args
            .switch("--follow-tags", "--no-follow-tags")
            .unwrap_or_else(|| is_on("push.followTags") && self.has_annotated_tag_to_follow());
        if all_tags || mirrors || (follows_tags && !args.has("-d --delete")) {
            self.push_all_tags();
        }
        if args.has("--all --branches") || mirrors {
            let all = self
                .repo()
                .and_then(|repo| repo.lines(&["for-each-ref", "--format=%(refname:short)", "refs/heads"]));
            branches = all.unwrap_or_default().into_iter().map(|name| (name.clone(), name)).collect();
        }
        self.change(GitChange::Push(branches));
    }

    fn tags_of_this_call(&mut self) -> Vec<(String, Option<String>)> {
        self.events()
            .into_iter()
            .filter_map(
                |event| if let Event::Tagged { name, target } = event { Some((name, target)) } else { None },
            )
            .collect()
    }

    /// With `push.followTags` every push could carry a tag, so it counts only if one is waiting.
    fn has_annotated_tag_to_follow(&mut self) -> bool {
        let Some(repo) = self.repo() else { return true };
        // When each annotated tag was made.
        let tags = |filter: &[&str]| {
            let listing = ["for-each-ref", "--format=%(taggerdate:unix)", "--merged=HEAD"];
            let times = repo.lines(&[&listing, filter, &["refs/tags"]].concat())?;
            Some(times.iter().filter_map(|time| time.parse().ok()).collect::<Vec<u64>>())
        };
        let on_new_commits = tags(&["--no-merged=@{upstream}"]).or_else(|| tags(&[])).unwrap_or_default();
        // A tag on a commit that the server has is waiting if it was made since they were last in touch.
        let is_recent = |made: u64| repo.last_contact().is_some_and(|contact| made > contact);
        !self.tags_of_this_call().is_empty()
            || !on_new_commits.is_empty()
            || tags(&["--points-at=HEAD"]).is_some_and(|times| !times.is_empty())
            || tags(&[]).and_then(|times| times.into_iter().max()).is_some_and(is_recent)
    }

    /// Which tags the server lacks cannot be seen from here. The newest one stands for them.
    fn push_all_tags(&mut self) {
        let newest = [
            "for-each-ref",
            "--sort=-v:refname",
            "--sort=-creatordate",
            "--count=1",
            "--format=%(refname:strip=2)",
            "refs/tags",
        ];
        let existing = self.repo().and_then(|repo| {
            repo.text(&[&newest[..], &["--points-at=HEAD"]].concat())
                .filter(|name| !name.is_empty())
                .or_else(|| repo.text(&newest))
        });
        let is_new = !self.tags_of_this_call().is_empty() || self.tracer.has_tagged();
        match existing.filter(|name| !name.is_empty() && !is_new) {
            Some(name) => self.emit_tag(Some(&name), Some(&format!("refs/tags/{name}")), true),
            None => self.emit_tag(None, None, false),
        }
    }

    /// A computed name is a tag if it looks like a version or comes from git's own list of tags. One that
    /// does not come from the list of branches may also be a tag that is waiting on this commit.
    fn may_be_a_tag(&self, name: &str) -> bool {
        let comes_from =
            |subcommands: &[&str]| subcommands.iter().any(|start| self.tracer.latest_run(start).is_some());
        let is_waiting = || {
            self.repo()
                .and_then(|repo| repo.text(&["tag", "--points-at", "HEAD"]))
                .is_some_and(|tags| !tags.is_empty())
        };
        let start = shown(name);
        start.starts_with("v…")
            || start.contains("tags/")
            || comes_from(&["git tag", "git describe"])
            || (start.starts_with('…')
                && !comes_from(&["git branch", "git rev-parse", "git symbolic-ref"])
                && is_waiting())
    }

    /// Notes the tag that a refspec publishes, if it does.
    fn publishes_tag(&mut self, source: &str, destination: &str) -> bool {
        if source.contains('*') {
            let covers_tags = destination.starts_with("refs/tags/") || destination == "refs/*";
            if covers_tags {
                self.push_all_tags();
            }
            return covers_tags;
        }
        if destination.starts_with("refs/") && !destination.starts_with("refs/tags/") {
            return false;
        }
        let name = source.trim_start_matches("refs/").trim_start_matches("tags/");
        if let Some((_, target)) = self.tags_of_this_call().into_iter().find(|(made, _)| made == name) {
            self.emit_tag(Some(name), target.as_deref(), false);
            return true;
        }
        if !is_known(source) && source == destination && self.may_be_a_tag(source) {
            self.push_all_tags();
            return true;
        }
        let exists = |kind: &str| {
            self.repo().is_some_and(|repo| repo.commit(&format!("refs/{kind}/{name}")).is_some())
        };
        let is_tag = source != "HEAD" && is_known(source) && exists("tags");
        // A version that names nothing yet can only be a tag that something else makes first.
        let is_version = name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
            && name.contains(['.', 'v']);
        let is_future_tag = source == destination
            && (name != source
                || (is_version
                    && !exists("heads")
                    && !self.events().contains(&Event::Kept(name.to_owned()))));
        match destination.strip_prefix("refs/tags/") {
            _ if is_tag => self.emit_tag(Some(name), Some(&format!("refs/tags/{name}")), true),
            Some(tag) if source != destination => self.emit_tag(Some(tag), Some(source), false),
            _ if is_future_tag && !source.starts_with("heads/") => self.emit_tag(Some(name), None, false),
            _ => return false,
        }
        true
    }

    fn delete_remote(&mut self, remote: &str, name: &str) {
        let name = name.trim_start_matches("refs/heads/");
        let tracked = self.repo().filter(|repo| {
            !repo.is_default_branch(name) && repo.commit(&format!("refs/remotes/{remote}/{name}")).is_some()
        });
        match tracked {
            Some(_) => self.change(GitChange::DropRefs {
                refs: vec![format!("refs/remotes/{remote}/{name}")],
                kept: owned(&["HEAD"]),
            }),
            None => self.tracer.emit(Effect::Destroy(format!("deletes {} on the server", shown(name)))),
        }
    }
}
