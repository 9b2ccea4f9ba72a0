//! Git, through its command line. Plain `git status` runs programs that a repository names, so every
//! call goes through [`Repo::command`], which disarms them.

mod additions;
mod error;
mod fingerprint;
pub mod ignore;
mod refs;
pub mod server;
mod status;
mod tags;
mod uncommitted;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use platform::{Environment, paths, text};

use crate::User;
pub use additions::{Addition, Additions};
pub use error::{GitError, answer, output};
pub use fingerprint::{Fingerprint, fingerprint};
pub use refs::{USUAL_DEFAULT_BRANCHES, may_go_to};
pub use status::{FileState, Status};
pub use tags::LocalTag;
pub use uncommitted::Filters;

/// A project can set `PATH` for hooks, so git is taken from where system packages put it.
const SYSTEM_FOLDERS: [&str; 6] = [
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/run/current-system/sw/bin",
    "/home/linuxbrew/.linuxbrew/bin",
];

const LIST_SETTINGS: [&str; 3] = ["config", "-z", "--list"];

/// One working tree. Its settings, status and submodules are looked up once, so it should not outlive a call.
pub struct Repo {
    /// The top of the working tree.
    pub root: PathBuf,
    user: Arc<User>,
    /// An empty git folder that stands in for one that is not there yet.
    stand_in: Option<tempfile::TempDir>,
    config: OnceCell<Result<Vec<(String, String)>, GitError>>,
    status: OnceCell<Result<Status, GitError>>,
    submodules: OnceCell<Vec<PathBuf>>,
}

impl Repo {
    /// Looks nothing up yet. `root` is the resolved top of the working tree.
    pub fn new(root: &Path, user: &Arc<User>) -> Self {
        let (config, status, submodules) = Default::default();
        Self {
            root: root.to_path_buf(),
            user: Arc::clone(user),
            stand_in: None,
            config,
            status,
            submodules,
        }
    }

    /// The repository that `git init` would make at `root`.
    pub fn unborn(root: &Path, user: &Arc<User>) -> Self {
        let empty = tempfile::tempdir().and_then(|folder| {
            ["objects", "refs"]
                .iter()
                .try_for_each(|name| std::fs::create_dir(folder.path().join(name)))?;
            std::fs::write(folder.path().join("HEAD"), "ref: refs/heads/main\n").map(|()| folder)
        });
        Self {
            stand_in: empty.ok(),
            ..Self::new(root, user)
        }
    }

    /// The user's variables, which [`Self::command`] does not hand on.
    pub fn environment(&self) -> &Environment {
        &self.user.environment
    }

    /// A git command that runs nothing of the repository's, writes no index and inherits no variable.
    pub fn command(&self) -> Command {
        let own = [".nix-profile/bin", ".local/bin"].map(|folder| self.user.home.join(folder));
        let mut candidates = SYSTEM_FOLDERS
            .iter()
            .map(PathBuf::from)
            .chain(own)
            .map(|folder| folder.join("git"));
        let mut git = Command::new(
            candidates
                .find(|git| git.is_file())
                .unwrap_or_else(|| "/usr/bin/git".into()),
        );
        git.env_clear()
            .env("HOME", &self.user.home)
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none");
        git.env("XDG_CONFIG_HOME", self.user.config_folder());
        if let Some(folder) = &self.stand_in {
            git.env("GIT_DIR", folder.path())
                .env("GIT_WORK_TREE", &self.root);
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
    fn may_have_filters(&self) -> bool {
        let files = [
            self.root.join(".git/config"),
            self.user.home.join(".gitconfig"),
            self.user.config_folder().join("git/config"),
        ];
        let mentions = |file: &PathBuf| match text::read_exact(file) {
            Ok(content) => content
                .map(|content| content.to_lowercase())
                .is_some_and(|content| {
                    ["filter", "include", "lfs", "worktreeconfig"]
                        .iter()
                        .any(|word| content.contains(word))
                }),
            Err(_) => true,
        };
        !files[0].is_file()
            || paths::exists(&self.root.join(".git/commondir"))
            || files.iter().any(mentions)
    }

    /// A command's output, without the space at its end.
    pub fn text(&self, arguments: &[&str]) -> Result<String, GitError> {
        Ok(trimmed(&output(self.command().args(arguments))?))
    }

    /// Like [`Self::text`], for a command that says "there is none" by status 1.
    pub fn text_if_any(&self, arguments: &[&str]) -> Result<Option<String>, GitError> {
        Ok(answer(self.command().args(arguments))?
            .as_deref()
            .map(trimmed))
    }

    /// Like [`Self::text`], line by line. Empty if git printed nothing.
    pub fn lines(&self, arguments: &[&str]) -> Result<Vec<String>, GitError> {
        Ok(self.text(arguments)?.lines().map(str::to_owned).collect())
    }

    /// The files that a command lists with `-z`, as absolute paths.
    pub fn files(&self, arguments: &[&str]) -> Result<Vec<PathBuf>, GitError> {
        let listing = output(self.command().args(arguments))?;
        Ok(fields(&listing).map(|name| self.path_of(name)).collect())
    }

    /// The absolute path for a name that git prints.
    fn path_of(&self, name: &[u8]) -> PathBuf {
        self.root
            .join(paths::from_bytes(name.strip_suffix(b"/").unwrap_or(name)))
    }

    /// Every setting in force, with section and key names in lower case.
    pub fn config(&self) -> Result<&[(String, String)], GitError> {
        let read = || Ok(settings(&output(self.command().args(LIST_SETTINGS))?));
        self.config
            .get_or_init(read)
            .as_deref()
            .map_err(GitError::clone)
    }

    /// The value in force, or `None` if the key is not set.
    pub fn setting(&self, key: &str) -> Result<Option<&str>, GitError> {
        let found = self
            .config()?
            .iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        Ok(found.map(|(_, value)| value.as_str()))
    }

    /// Like [`Self::setting`], with the settings that the user's own git gets from its environment.
    pub fn setting_for_users_git(&self, key: &str) -> Result<Option<String>, GitError> {
        let environment = &self.user.environment;
        let variables = environment.filtered(|name| name.starts_with("GIT_CONFIG_"));
        let found = match variables.iter().next() {
            None => self.config()?.to_vec(),
            Some(_) => settings(&output(
                self.command().envs(variables.iter()).args(LIST_SETTINGS),
            )?),
        };
        Ok(found
            .into_iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value))
    }

    /// Whether git would leave the file out of `git add`. A tracked file is never ignored.
    pub fn is_ignored(&self, path: &Path) -> Result<bool, GitError> {
        Ok(answer(self.command().args(["check-ignore", "-q", "--"]).arg(path))?.is_some())
    }

    /// The git folder of this working tree, which in a worktree or submodule is not its `.git`. A `.git` that
    /// cannot be read is taken for the folder itself.
    pub fn own_dir(&self) -> PathBuf {
        let dot_git = self.root.join(".git");
        match text::read(&dot_git)
            .as_deref()
            .and_then(|text| text.trim().strip_prefix("gitdir: "))
        {
            Some(own) => paths::absolute(&self.root, own),
            None => dot_git,
        }
    }

    /// The `.git` folder that all of this repository's worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        let own = self.own_dir();
        if own == self.root.join(".git") {
            return own;
        }
        paths::resolve(&paths::absolute(
            &own,
            text::read(&own.join("commondir"))
                .unwrap_or_default()
                .trim(),
        ))
    }

    /// The roots of the other working trees that share this repository.
    pub fn other_worktrees(&self) -> Result<Vec<PathBuf>, GitError> {
        let listing = self.lines(&["worktree", "list", "--porcelain"])?;
        let roots = listing
            .iter()
            .filter_map(|line| line.strip_prefix("worktree "))
            .map(PathBuf::from);
        Ok(roots
            .filter(|root| *root != self.root && root.join(".git").exists())
            .collect())
    }

    /// The folders that `.gitmodules` lists, checked out or not. Empty also if that file cannot be read.
    pub fn submodules(&self) -> &[PathBuf] {
        self.submodules.get_or_init(|| {
            let listing = text::read(&self.root.join(".gitmodules")).unwrap_or_default();
            let settings = listing
                .lines()
                .filter_map(|line| line.split_once('='))
                .filter(|(key, _)| key.trim() == "path");
            let folders = settings.map(|(_, path)| paths::absolute(&self.root, path.trim()));
            folders
                .filter(|folder| folder.starts_with(&self.root))
                .collect()
        })
    }
}

fn settings(listing: &[u8]) -> Vec<(String, String)> {
    let listing = String::from_utf8_lossy(listing);
    let entries = listing
        .split('\0')
        .map(|entry| entry.split_once('\n').unwrap_or((entry, "true")));
    let mut entries: Vec<(String, String)> = entries
        .map(|(key, value)| (key.into(), value.into()))
        .collect();
    // The last ones are those that `Repo::command` adds.
    entries.truncate(
        entries
            .iter()
            .rposition(|(key, _)| key == "core.fsmonitor")
            .unwrap_or_default(),
    );
    entries
}

fn trimmed(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end().to_owned()
}

fn fields(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty())
}
