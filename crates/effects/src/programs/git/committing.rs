//! Whether a commit can fail, and so save nothing.

use platform::{files, paths};
use shell::Args;

use super::Git;

/// The options with which `git commit` needs no editor.
const WITH_MESSAGE: &str = "-m -F -C --message --file --reuse-message --fixup --no-edit";

impl Git<'_, '_> {
    /// Whether there is a cause for which git may refuse this commit although there are changes.
    pub(super) fn commit_may_fail(&mut self, args: &Args) -> bool {
        let is_empty = args.value("-m --message") == Some("");
        let lacks_message = !args.has(WITH_MESSAGE) || is_empty;
        let is_signed = args
            .switch("-S --gpg-sign", "--no-gpg-sign")
            .unwrap_or_else(|| self.is_on("commit.gpgSign"));

        lacks_message || is_signed || !self.knows_author() || self.has_commit_hook(args)
    }

    fn knows_author(&mut self) -> bool {
        let is_configured = self.setting("user.email").is_some();
        let mut is_set = |name: &str| self.tracer.variables.get(name).is_some();
        is_configured
            || is_set("EMAIL")
            || (is_set("GIT_AUTHOR_EMAIL") && is_set("GIT_COMMITTER_EMAIL"))
    }

    fn has_commit_hook(&self, args: &Args) -> bool {
        let Some(repo) = self.repo() else {
            return false;
        };
        let folder = match self.setting("core.hooksPath") {
            Some(folder) => match folder.strip_prefix("~/") {
                Some(rest) => paths::absolute(&self.tracer.machine.home, rest),
                None => paths::absolute(&repo.root, folder),
            },
            None => repo.common_dir().join("hooks"),
        };

        let hooks: &[&str] = if args.switch("-n --no-verify", "--verify") == Some(true) {
            &["prepare-commit-msg"]
        } else {
            &["prepare-commit-msg", "pre-commit", "commit-msg"]
        };
        hooks
            .iter()
            .map(|hook| folder.join(hook))
            .any(|hook| files::is_runnable(&hook) || self.tracer.has_written(&hook))
    }
}
