//! A repository's settings, as git itself works them out.

use super::{GitError, Repo, output};

const LIST_SETTINGS: [&str; 3] = ["config", "-z", "--list"];

impl Repo {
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
        let found = if variables.iter().next().is_none() {
            self.config()?.to_vec()
        } else {
            let mut git = self.command();
            git.envs(variables.iter()).args(LIST_SETTINGS);
            settings(&output(&mut git)?)
        };

        Ok(found
            .into_iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value))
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

    // The last ones are those that `Repo::command` adds, so this key is always there.
    let first_added = entries.iter().rposition(|(key, _)| key == "core.fsmonitor");
    entries.truncate(first_added.unwrap_or_default());
    entries
}
