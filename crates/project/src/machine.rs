//! The places that matter to one tool call: home, the project and the temp folders.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use model::wording;
use platform::Environment;
use platform::paths::{self, below, is_within, resolve};

use crate::git::Repo;
use crate::originals::Originals;
use crate::protected::Anchor;
use crate::secret_files::Known;
use crate::{AgentFiles, User};

const TEMP_FOLDERS: [&str; 7] = [
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/private/var/tmp",
    "/var/folders",
    "/private/var/folders",
    "/dev/shm",
];

/// Where a path lies, which decides whose files it may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// In one of [`Machine::projects`].
    Project,
    /// Below a temp folder, where nothing is meant to last.
    Temp,
    /// Anywhere else, in or out of the home folder.
    Outside,
}

/// Answers questions about this machine, and remembers the answers for the length of one call.
pub struct Machine {
    /// As the environment spells it. See also [`Self::real_home`].
    pub home: PathBuf,
    /// The working directory of the call.
    pub cwd: PathBuf,
    /// Where the agent was started, which may be below the project's root.
    pub launch_dir: PathBuf,
    /// Shared by every machine of this process.
    pub user: Arc<User>,
    real_home: OnceCell<PathBuf>,
    projects: OnceCell<Vec<PathBuf>>,
    repos: RefCell<BTreeMap<PathBuf, Option<Rc<Repo>>>>,
    /// For each folder that holds output, the files that it may have been made from.
    pub(crate) originals: RefCell<BTreeMap<PathBuf, Rc<Originals>>>,
    pub(crate) last_folder: RefCell<(PathBuf, PathBuf)>,
    pub(crate) existing_secrets: OnceCell<Vec<Known>>,
    pub(crate) anchors: OnceCell<Vec<Anchor>>,
}

impl Machine {
    /// Looks nothing up yet. Both folders are absolute.
    pub fn new(user: &Arc<User>, cwd: PathBuf, launch_dir: PathBuf) -> Self {
        Self {
            home: user.home.clone(),
            cwd,
            launch_dir,
            user: Arc::clone(user),
            real_home: OnceCell::new(),
            projects: OnceCell::new(),
            repos: RefCell::default(),
            originals: RefCell::default(),
            last_folder: RefCell::default(),
            existing_secrets: OnceCell::new(),
            anchors: OnceCell::new(),
        }
    }

    /// The same user, working in another folder.
    pub fn at(&self, folder: &Path) -> Self {
        Self::new(&self.user, folder.to_path_buf(), folder.to_path_buf())
    }

    /// The same conversation, with another working folder.
    pub fn with_cwd(&self, cwd: PathBuf) -> Self {
        Self::new(&self.user, cwd, self.launch_dir.clone())
    }

    /// The variables that the agent shares with its hook.
    pub fn environment(&self) -> &Environment {
        &self.user.environment
    }

    /// Where an agent's own folder is, whether or not it exists.
    pub fn folder_of(&self, agent: &AgentFiles) -> PathBuf {
        let moved = agent.moved_by.and_then(|name| self.environment().get(name));
        if let Some(moved) = moved.filter(|moved| !moved.is_empty()) {
            return paths::absolute(&self.launch_dir, moved);
        }

        match agent.folder.strip_prefix(".config/") {
            Some(rest) => self.user.config_folder().join(rest),
            None => self.home.join(agent.folder),
        }
    }

    /// Everything that handhold stores.
    pub fn guard_dir(&self) -> PathBuf {
        self.home.join(".handhold")
    }

    /// The home folder after symlinks, for comparing with resolved paths.
    pub fn real_home(&self) -> &Path {
        self.real_home.get_or_init(|| resolve(&self.home))
    }

    /// The root of the repository that the agent was started in, or else that folder itself.
    pub fn project(&self) -> &Path {
        &self.projects()[0]
    }

    /// The project, and the repository of the working directory where that is one of its worktrees.
    pub fn projects(&self) -> &[PathBuf] {
        self.projects.get_or_init(|| {
            let launch_dir = resolve(&self.launch_dir);
            // A repository of dotfiles at the top of the home folder is not what is being built.
            let repo = self
                .repo_at(&launch_dir)
                .filter(|repo| !is_within(self.real_home(), &repo.root));
            let Some(repo) = repo else {
                return vec![launch_dir];
            };

            let mut roots = vec![repo.root.clone()];
            if self.cwd != self.launch_dir
                && let Some(other) = self.repo_at(&resolve(&self.cwd))
                && other.root != repo.root
                && other.common_dir() == repo.common_dir()
            {
                roots.insert(0, other.root.clone());
            }
            roots
        })
    }

    /// The repository that holds a resolved folder: the nearest with a `.git`, whether or not git can read
    /// it.
    pub fn repo_at(&self, folder: &Path) -> Option<Rc<Repo>> {
        if let Some(known) = self.repos.borrow().get(folder) {
            return known.clone();
        }

        let repo = if paths::exists(&folder.join(".git")) {
            Some(Rc::new(Repo::new(folder, &self.user)))
        } else {
            folder.parent().and_then(|parent| self.repo_at(parent))
        };

        self.repos
            .borrow_mut()
            .insert(folder.to_path_buf(), repo.clone());
        repo
    }

    /// Treats a folder as a repository from now on, as it will be once `git init` has run.
    pub fn expect_repo(&self, root: &Path) {
        if !paths::exists(&root.join(".git")) {
            let mut repos = self.repos.borrow_mut();
            repos.retain(|folder, _| !folder.starts_with(root));
            repos.insert(
                root.to_path_buf(),
                Some(Rc::new(Repo::unborn(root, &self.user))),
            );
        }
    }

    /// Where a resolved path lies. A project or home that is itself in a temp folder is not disposable.
    pub fn place(&self, path: &Path) -> Place {
        let configured = self.environment().path("TMPDIR");
        let mut temps = TEMP_FOLDERS.iter().map(Path::new).chain(configured);
        let temp = temps.find(|temp| path.starts_with(temp) && path != *temp);

        // Whichever lies deeper decides.
        let claims = |folder: &Path| temp.as_ref().is_none_or(|temp| !temp.starts_with(folder));
        let projects = self.projects().iter().map(PathBuf::as_path);
        if projects
            .clone()
            .any(|root| is_within(path, root) && claims(root))
        {
            return Place::Project;
        }

        let touches =
            |kept: &Path| is_within(kept, path) || (is_within(path, kept) && claims(kept));
        let mut kept = projects.chain([self.real_home()]);
        if temp.is_none() || kept.any(touches) {
            Place::Outside
        } else {
            Place::Temp
        }
    }

    /// The part of a path below the home folder, under either of home's spellings.
    pub fn below_home<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        below(path, &self.home).or_else(|| below(path, self.real_home()))
    }

    /// "notes/ideas.md and 2 more files"
    pub fn name_files(&self, files: &[impl AsRef<Path>]) -> String {
        wording::name_some(
            files.iter().map(|file| self.display(file.as_ref())),
            "files",
        )
    }

    /// A path as a person would say it: relative to the project, or starting with `~`.
    pub fn display(&self, path: &Path) -> String {
        let in_project = below(path, self.project()).filter(|rest| *rest != Path::new(""));
        match (in_project, self.below_home(path)) {
            (Some(rest), _) if !is_within(self.real_home(), self.project()) => {
                rest.display().to_string()
            }
            (_, Some(rest)) if rest == Path::new("") => "~".to_owned(),
            (_, Some(rest)) => format!("~/{}", rest.display()),
            _ => path.display().to_string(),
        }
    }
}
