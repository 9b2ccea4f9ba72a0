//! `git push`: what it overwrites and deletes, and the branches that it publishes.

use super::{Event, Git};
use crate::args::{Args, among, owned};
use crate::holes::shown;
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
                let destination = if matches!(destination, "HEAD" | "@") {
                    &branch
                } else {
                    destination.trim_start_matches("refs/heads/")
                };
                self.note(Event::Kept(source.to_owned()));
                branches.push((shown(source), shown(destination)));
            }
        }
        if all_tags || mirrors {
            self.push_all_tags();
        } else if !args.has("-d --delete") {
            self.follow_tags(args.switch("--follow-tags", "--no-follow-tags"), is_on("push.followTags"));
        }
        if args.has("--all --branches") || mirrors {
            let all = self
                .repo()
                .and_then(|repo| repo.lines(&["for-each-ref", "--format=%(refname:short)", "refs/heads"]));
            branches = all.unwrap_or_default().into_iter().map(|name| (name.clone(), name)).collect();
        }
        self.change(GitChange::Push(branches));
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
