use effects::{Effect, GitChange};
use facts::Place;

use crate::context::Context;
use crate::rule::{Loss, Objection, Rule};

pub const RULE: Rule = Rule {
    id: "lose-git-work",
    summary: "Discarding uncommitted changes, stashes or commits that exist nowhere else",
    explanation: "The same commands pass when the tree is clean, or when the commits are also on \
        another branch or a remote.",
    advice: "Commit or stash the work first, or use a form that keeps it, such as `git reset \
        --soft` or `git branch -d`.",
    loss: Loss::Local,
    stops: &["git reset --hard", "git stash drop", "git branch -D wip"],
    passes: &["git checkout -- README.md", "git branch -D done", "git stash && git reset --hard"],
    check,
    ..Rule::ASKS
};

fn check(context: &Context) -> Option<Objection> {
    let machine = context.machine;
    context.object_to(|effect| {
        let Effect::Git { repo, change } = effect else { return None };
        let repo = machine.repo_at(repo)?;
        let words = match change {
            GitChange::Discard(files) => {
                format!(
                    "throws away the changes to {} that were never committed",
                    context.machine.name_files(files)
                )
            }
            GitChange::LoseUnknown(words) => words.clone(),
            GitChange::DropStash(position) => match (&repo.stashes()?[..], position) {
                ([], _) => return None,
                (stashes, Some(position)) => {
                    format!("throws away work that was set aside ({})", stashes.get(*position)?.1)
                }
                (stashes, None) => {
                    format!("throws away all work that was set aside ({} stashed)", stashes.len())
                }
            },
            GitChange::DropRefs { refs, kept } => match repo.commits_only_on(refs, kept).as_deref() {
                Some([]) => return None,
                _ if refs.iter().all(|name| repo.is_squashed_into_head(name)) => return None,
                Some([only]) => format!("throws away the commit \"{only}\", which exists nowhere else"),
                Some([newest, rest @ ..]) => format!(
                    "throws away the commit \"{newest}\" and {} more, which exist nowhere else",
                    rest.len()
                ),
                None => "throws away commits that may exist nowhere else".to_owned(),
            },
            _ => return None,
        };
        (machine.place(&repo.common_dir()) != Place::Temp).then_some(words)
    })
}
