//! Builds git commands that run none of the programs that a repository names.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use platform::{paths, text};

use super::{GitError, GitFolder, Repo};

/// A project can set `PATH` for hooks, so git is taken from where system packages put it.
const SYSTEM_FOLDERS: [&str; 6] = [
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/run/current-system/sw/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];

impl Repo {
    /// A git command that runs nothing of the repository's, writes no index and inherits no variable.
    pub fn command(&self) -> Command {
        let mut git = Command::new(self.program());
        git.env_clear()
            .env("HOME", &self.user.home)
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none");
        git.env("XDG_CONFIG_HOME", self.user.config_folder());

        match &self.git_folder {
            GitFolder::Own => {}
            GitFolder::StandIn(folder) => {
                git.env("GIT_DIR", folder.path())
                    .env("GIT_WORK_TREE", &self.root);
            }
            // Left to itself, git would answer for a repository further up.
            GitFolder::Missing => {
                git.env("GIT_DIR", self.root.join(".git"));
            }
        }

        git.arg("-C")
            .arg(&self.root)
            .args(["--no-pager", "--no-optional-locks"]);
        git.args([
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "log.showSignature=false",
        ]);
        // Git distrusts another owner's repository for the programs that it names, and those are disarmed.
        // The agent's git may be let in by a variable, so refusing here would leave its calls unchecked.
        git.args(["-c", "safe.directory=*"]);

        git.stdin(Stdio::null()).stderr(Stdio::null());
        git
    }

    fn program(&self) -> PathBuf {
        let own = [".nix-profile/bin", ".local/bin"].map(|folder| self.user.home.join(folder));
        let folders = SYSTEM_FOLDERS.iter().map(PathBuf::from).chain(own);
        folders
            .map(|folder| folder.join("git"))
            .find(|git| git.is_file())
            .unwrap_or_else(|| "/usr/bin/git".into())
    }

    /// For commands that read working files, which clean filters would otherwise see.
    pub fn command_without_filters(&self) -> Result<Command, GitError> {
        let config = if self.may_have_filters() {
            self.config()?
        } else {
            &[]
        };

        let drivers = config
            .iter()
            .filter_map(|(key, _)| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0));
        let overrides = drivers.flat_map(|driver| {
            [("clean", ""), ("process", ""), ("required", "false")]
                .map(|(key, value)| (format!("filter.{driver}.{key}"), value))
        });

        // Not `-c`, which cannot name a driver that has `=` in its name.
        let mut git = self.command();
        let mut count = 0;
        for (key, value) in overrides {
            git.env(format!("GIT_CONFIG_KEY_{count}"), key)
                .env(format!("GIT_CONFIG_VALUE_{count}"), value);
            count += 1;
        }
        git.env("GIT_CONFIG_COUNT", count.to_string());
        Ok(git)
    }

    /// Reading the files is much cheaper than asking git, and mostly shows that there are none.
    pub(super) fn may_have_filters(&self) -> bool {
        let files = [
            self.root.join(".git/config"),
            self.user.home.join(".gitconfig"),
            self.user.config_folder().join("git/config"),
        ];

        let may_mention_one = |file: &PathBuf| match text::read_exact(file) {
            Ok(None) => false,
            Ok(Some(content)) => {
                let content = content.to_lowercase();
                let signs = ["filter", "include", "lfs", "worktreeconfig"];
                signs.iter().any(|sign| content.contains(sign))
            }
            Err(_) => true,
        };

        let has_config_elsewhere =
            !files[0].is_file() || paths::exists(&self.root.join(".git/commondir"));
        has_config_elsewhere || files.iter().any(may_mention_one)
    }
}
