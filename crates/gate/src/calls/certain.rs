//! What the tags and pushes of a call have certainly done by the time that it asks a forge for a release.

use std::path::PathBuf;

use model::{Effect, Forge, GitChange, PushedBranch, Step, Tag, TagChoice, TagKind};
use platform::paths;
use project::git::{GitError, Repo, may_go_to};

use super::making::moves_head;
use super::servers::carried;

/// The steps before a release, as they concern one repository and the remote that is its forge.
pub(crate) struct Before<'a> {
    pub repo: &'a Repo,
    pub remote: &'a str,
    pub forge: &'a Forge,
    pub steps: &'a [Step],
}

impl Before<'_> {
    /// Whether the server has a tag of this very name by then. The push that took it there is judged by itself.
    pub(crate) fn has_pushed_tag(&self, name: &str) -> Result<bool, GitError> {
        let mut made: Option<&Tag> = None;
        for (at, effect) in self.succeeded() {
            match effect {
                Effect::Tag(tag)
                    if self.is_here(&tag.folder) && tag.name.as_deref() == Some(name) =>
                {
                    made = Some(tag)
                }
                Effect::PushTags(push)
                    if self.is_here(&push.folder) && push.remote == self.remote =>
                {
                    let takes_it = match &push.choice {
                        // A push by name fails if there is no such tag.
                        TagChoice::Matching(pattern) => {
                            pattern == name
                                || (made.is_some() && paths::text_matches(pattern, name))
                        }
                        TagChoice::Following(_) => {
                            let is_annotated_on_head = made.is_some_and(|tag| {
                                tag.kind == TagKind::Annotated && tag.target.is_none()
                            });
                            let branches = self.pushed_at(at + 1);
                            is_annotated_on_head && branches.iter().any(|branch| branch.takes_head)
                        }
                    };
                    if takes_it || carried(self.repo, push)?.iter().any(|tag| tag.name == name) {
                        return Ok(true);
                    }
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Whether the server's branch is by then at a commit that has just been let have a tag. Any name that the
    /// forge gives it is then as good.
    pub(crate) fn has_pushed_tagged_commit(&self, branch: &str) -> bool {
        let tags_head =
            |tag: &Tag| self.is_here(&tag.folder) && tag.target.is_none() && tag.route.is_local();
        let tags = self
            .succeeded()
            .filter(|(_, effect)| matches!(effect, Effect::Tag(tag) if tags_head(tag)));
        let Some((tagged, _)) = tags.last() else {
            return false;
        };
        let Some((pushed, last)) = self.pushes_to(branch).last() else {
            return false;
        };

        tagged < pushed
            && last.takes_head
            && last.destination == branch
            && self.forge.relies_on.contains(&pushed)
            && !self.steps[tagged..pushed]
                .iter()
                .any(|step| moves_head(self.repo, step))
    }

    /// Whether a push has taken along tags that it did not name.
    pub(crate) fn has_pushed_tags(&self) -> bool {
        let is_named =
            |choice: &TagChoice| matches!(choice, TagChoice::Matching(name) if !name.contains('*'));
        self.succeeded().any(|(_, effect)| match effect {
            Effect::PushTags(push) => self.is_here(&push.folder) && !is_named(&push.choice),
            _ => false,
        })
    }

    /// Each push that may go to this branch, with its position, whether or not it is certain to succeed.
    pub(crate) fn pushes_to(&self, branch: &str) -> impl Iterator<Item = (usize, &PushedBranch)> {
        (0..self.steps.len()).filter_map(move |at| {
            let pushed = self
                .pushed_at(at)
                .iter()
                .find(|own| may_go_to(own, branch))?;
            Some((at, pushed))
        })
    }

    fn pushed_at(&self, position: usize) -> &[PushedBranch] {
        match self.steps.get(position).map(|step| &step.effect) {
            Some(Effect::Git {
                repo,
                change: GitChange::Push { remote, branches },
            }) if *repo == self.repo.root && remote == self.remote => branches,
            _ => &[],
        }
    }

    fn succeeded(&self) -> impl Iterator<Item = (usize, &Effect)> {
        self.forge
            .relies_on
            .iter()
            .filter_map(|at| Some((*at, &self.steps.get(*at)?.effect)))
    }

    fn is_here(&self, folder: &Option<PathBuf>) -> bool {
        folder
            .as_ref()
            .is_some_and(|folder| paths::resolve(folder).starts_with(&self.repo.root))
    }
}
