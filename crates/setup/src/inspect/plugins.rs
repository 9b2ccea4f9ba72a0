//! What the enabled Claude Code plugins contribute.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hosts::claude;
use hosts::claude::settings::{Scope, Source};
use platform::paths;
use project::{Machine, json};
use serde_json::Value;

use super::definitions::Origin;
use super::{Inspection, fields, items};

impl Inspection<'_> {
    pub(super) fn plugins(&mut self) {
        let enabled = enabled_plugins(self.machine);
        if enabled.is_empty() {
            return;
        }

        let folder = claude::folder(self.machine).join("plugins");
        let installed = self.json(&folder.join("installed_plugins.json"));
        let markets = self.json(&folder.join("known_marketplaces.json"));
        for (name, source) in enabled {
            let roots: Vec<PathBuf> = match self.local_source(&name, &markets) {
                Some(root) => vec![root],
                None => items(&installed["plugins"][&name])
                    .filter_map(|copy| copy["installPath"].as_str())
                    .map(PathBuf::from)
                    .collect(),
            };
            if roots.is_empty() && source.scope == Scope::Project {
                let text = format!(
                    "enables the plugin {name}, which is not installed yet, so what it does is unknown"
                );
                self.acts(&source.path, text);
            }
            for root in roots {
                self.plugin(&name, &root);
            }
        }
    }

    /// Its findings go under its name, since its files are in a cache that the person does not know.
    fn plugin(&mut self, name: &str, root: &Path) {
        let is_handhold = std::env::current_exe()
            .is_ok_and(|own| paths::same_file(&own, &root.join("bin/handhold")));
        if is_handhold {
            return;
        }

        let first = self.report.acts.len();
        self.plugin_parts(root);
        self.skills(&root.join("skills"));
        for finding in &mut self.report.acts[first..] {
            finding.file = format!("The plugin {name}");
        }
    }

    /// From a marketplace that is a local folder, the source runs and not the installed copy.
    fn local_source(&mut self, name: &str, markets: &Value) -> Option<PathBuf> {
        let (plugin, market) = name.split_once('@')?;
        let source = &markets[market]["source"];
        if source["source"] != "directory" {
            return None;
        }

        let folder = Path::new(source["path"].as_str()?);
        let catalogue = self.json(&folder.join(".claude-plugin/marketplace.json"));
        let entry = items(&catalogue["plugins"]).find(|entry| entry["name"] == plugin)?;
        Some(paths::absolute(folder, entry["source"].as_str()?))
    }

    pub(super) fn plugin_parts(&mut self, root: &Path) {
        let manifest_file = root.join(".claude-plugin/plugin.json");
        let manifest = self.json(&manifest_file);
        for (key, usual) in [("hooks", "hooks/hooks.json"), ("mcpServers", ".mcp.json")] {
            let declared = items(&manifest[key]).chain([&manifest[key]]);
            let mut files: Vec<PathBuf> = declared
                .filter_map(Value::as_str)
                .chain([usual])
                .map(|name| paths::absolute(root, name))
                .collect();
            files.dedup();

            let read: Vec<(PathBuf, Value)> = files
                .into_iter()
                .map(|file| (file.clone(), self.json(&file)))
                .collect();
            for (file, content) in read
                .into_iter()
                .chain([(manifest_file.clone(), manifest[key].clone())])
            {
                let content = content.get(key).unwrap_or(&content);
                if key == "hooks" {
                    self.hooks(&file, content)
                } else {
                    self.servers(&file, content)
                }
            }
        }

        self.subagents(&root.join("agents"), Origin::Plugin);
        let others = [
            ("agents", "", "subagents"),
            ("lspServers", ".lsp.json", "language servers"),
            ("monitors", "monitors", "background monitors"),
            ("bin", "bin", "programs to the shell's PATH"),
        ];
        for (key, name, what) in others {
            if !manifest[key].is_null() || (!name.is_empty() && root.join(name).exists()) {
                self.acts(root, format!("adds {what}"));
            }
        }
    }
}

/// Each with the settings file that has the last word on it.
fn enabled_plugins(machine: &Machine) -> BTreeMap<String, Source> {
    let mut sources = claude::settings::sources(machine);
    sources.sort_by_key(|source| source.scope == Scope::Managed);

    let mut enabled = BTreeMap::new();
    for source in sources {
        // The client ignores a file that cannot be read, so it enables nothing.
        let Ok(Some(settings)) = json::read::<Value>(&source.path) else {
            continue;
        };
        for (name, on) in fields(&settings["enabledPlugins"]) {
            if *on == false {
                enabled.remove(name);
            } else {
                enabled.insert(name.clone(), source.clone());
            }
        }
    }
    enabled
}
