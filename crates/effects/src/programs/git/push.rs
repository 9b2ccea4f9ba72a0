//! `git push`: what it overwrites and deletes, and the branches that it publishes.

use model::{Effect, GitChange, PushedBranch, Route, TagChoice};

use super::pushed_tags::Destination;
use super::{Event, Git};
use crate::args::{Args, among, owned};
use crate::holes::{self, UNKNOWN, shown};

impl Git<'_, '_> {
    pub(super) fn push(&mut self, name: &str, words: &[String]) {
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
        let checked_out = self.checked_out_branches();
        let branch = &checked_out[0];
        let named = args
            .operands
            .first()
            .copied()
            .or(args.value("--repo"))
            .map(str::to_owned);
        let configured = [
            format!("branch.{branch}.pushRemote"),
            "remote.pushDefault".to_owned(),
            format!("branch.{branch}.remote"),
        ];
        let remote = named.or_else(|| configured.iter().find_map(|key| self.setting(key)));
        let remote = remote.unwrap_or_else(|| "origin".to_owned());
        let skips_hook = name == "send-pack"
            || args.switch("--no-verify", "--verify") == Some(true)
            || self.tracer.setting("HUSKY").as_deref() == Some("0");
        let to = Destination {
            remote: remote.clone(),
            route: if skips_hook {
                Route::Unhooked
            } else {
                self.route()
            },
        };
        let mut specs: Vec<String> = args
            .operands_from(1)
            .iter()
            .flat_map(|spec| self.tracer.candidates(spec))
            .collect();
        let all_tags = args.switch("--tags", "--no-tags") == Some(true);
        let mirrors =
            args.has("--mirror") || (specs.is_empty() && is_on(&format!("remote.{remote}.mirror")));
        if specs.is_empty() && !all_tags {
            let configured = settings
                .iter()
                .filter(|(key, _)| *key == format!("remote.{remote}.push"));
            specs = configured.map(|(_, spec)| spec.clone()).collect();
            let upstream = self.upstream_target(branch);
            specs.extend(
                specs
                    .is_empty()
                    .then(|| upstream.map_or("HEAD".to_owned(), |name| format!("HEAD:{name}"))),
            );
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
            self.tracer.emit(Effect::Destroy(
                "deletes every branch on the server that is not also here".to_owned(),
            ));
        }
        if let Some(at) = specs
            .iter()
            .position(|spec| spec == "tag")
            .filter(|at| at + 1 < specs.len())
        {
            let name = specs.remove(at + 1);
            specs[at] = format!("refs/tags/{name}");
        }
        let (mut branches, mut sources) = (Vec::new(), Vec::new());
        for spec in &specs {
            let spec = spec.trim_start_matches('+');
            let upstream = self.upstream_target(spec);
            let (source, destination) = spec
                .split_once(':')
                .unwrap_or((spec, upstream.as_deref().unwrap_or(spec)));
            if source.is_empty() || args.has("-d --delete") {
                self.delete_remote(&remote, destination);
            } else if self.publishes_tag(&to, source, destination) {
                sources.push(holes::text(source));
            } else {
                self.note(Event::Kept(source.to_owned()));
                branches.extend(pushed_branches(source, destination, &checked_out));
            }
        }
        if args.has("--all --branches") || mirrors {
            let all = self.look(|repo| {
                repo.lines(&["for-each-ref", "--format=%(refname:short)", "refs/heads"])
            });
            branches = all
                .iter()
                .flatten()
                .flat_map(|name| pushed_branches(name, name, &checked_out))
                .collect();
        }
        let follows = args.switch("--follow-tags", "--no-follow-tags");
        if all_tags || mirrors || (name == "send-pack" && args.has("--all")) {
            self.push_unnamed_tags(&to, TagChoice::Matching("*".to_owned()));
        } else if follows.unwrap_or(is_on("push.followTags") && self.repo().is_some()) {
            let choice = self.following(
                sources
                    .iter()
                    .chain(branches.iter().map(|branch| &branch.source)),
            );
            if follows.is_some() {
                self.push_unnamed_tags(&to, choice)
            } else {
                self.push_tags(&to, choice)
            }
        }
        if self.repo().is_some() {
            self.tracer.rely_on_next_step();
            self.change(GitChange::Push {
                remote: shown(&remote),
                branches,
            });
        } else if self.tracer.locate(".").is_some() {
            self.tracer.emit(Effect::PushElsewhere(branches));
        }
    }

    /// Where `push.default` sends a branch, if not to its own name.
    fn upstream_target(&mut self, branch: &str) -> Option<String> {
        self.setting("push.default")
            .filter(|mode| among(mode, "upstream tracking"))?;
        self.setting(&format!("branch.{branch}.merge"))
    }

    /// `git subtree push` sends a commit of its own making to a branch.
    pub(super) fn subtree(&mut self, words: &[String]) {
        let args = Args::parse(
            words,
            "-P -m -b --prefix --message --branch --annotate --onto",
        );
        match args.operands[..] {
            ["push", remote, spec] => {
                let destination = spec.rsplit(':').next().unwrap_or(spec);
                let branches = pushed_branches(UNKNOWN, destination, &[]);
                self.change(GitChange::Push {
                    remote: shown(remote),
                    branches,
                });
            }
            ["add" | "merge" | "pull", ..] => self.change(GitChange::Advance),
            _ => {}
        }
    }

    fn delete_remote(&mut self, remote: &str, name: &str) {
        let name = name.trim_start_matches("refs/heads/");
        let is_fetched = self.is_commit(&format!("refs/remotes/{remote}/{name}"));
        let defaults = self.look(|repo| repo.default_branches());
        let tracked = defaults
            .filter(|defaults| is_fetched && !defaults.iter().any(|default| default == name));
        match tracked {
            Some(_) => self.change(GitChange::DropRefs {
                refs: vec![format!("refs/remotes/{remote}/{name}")],
                kept: owned(&["HEAD"]),
            }),
            None => self.tracer.emit(Effect::Destroy(format!(
                "deletes {} on the server",
                shown(name)
            ))),
        }
    }
}

/// `checked_out` holds each branch that may be checked out by then.
fn pushed_branches(source: &str, destination: &str, checked_out: &[String]) -> Vec<PushedBranch> {
    let is_head = |name: &str| matches!(name, "HEAD" | "@");
    let destinations = match destination.trim_start_matches("refs/heads/") {
        name if is_head(name) => checked_out.to_vec(),
        name => vec![name.to_owned()],
    };
    let takes_head = (is_head(source) || checked_out == [source]) && destinations.len() == 1;
    destinations
        .iter()
        .map(|name| PushedBranch {
            source: holes::text(source),
            destination: holes::text(name),
            takes_head,
        })
        .collect()
}
