//! What the enabled Claude Code plugins contribute.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hosts::claude;
use hosts::claude::settings::Scope;
use platform::paths;
use project::json;
use serde_json::Value;

use super::{Inspection, fields, items};

impl Inspection<'_> {
    pub(super) fn plugins(&mut self) {
        let mut sources = claude::settings::sources(self.machine);
        sources.sort_by_key(|source| source.scope == Scope::Managed);
        let mut enabled: BTreeMap<String, (bool, PathBuf, Scope)> = BTreeMap::new();
        for source in sources {
            let settings = json::read::<Value>(&source.path)
                .ok()
                .flatten()
                .unwrap_or_default();
            enabled.extend(fields(&settings["enabledPlugins"]).map(|(name, on)| {
                (
                    name.clone(),
                    (*on != false, source.path.clone(), source.scope),
                )
            }));
        }
        enabled.retain(|_, (is_on, ..)| *is_on);
        if enabled.is_empty() {
            return;
        }
        let folder = claude::folder(self.machine).join("plugins");
        let (installed, markets) = (
            self.json(&folder.join("installed_plugins.json")),
            self.json(&folder.join("known_marketplaces.json")),
        );
        for (name, (_, file, scope)) in enabled {
            let copies = items(&installed["plugins"][&name])
                .filter_map(|copy| copy["installPath"].as_str())
                .map(PathBuf::from);
            let roots = self
                .local_source(&name, &markets)
                .map_or_else(|| copies.collect(), |source| vec![source]);
            if roots.is_empty() && scope == Scope::Project {
                self.acts(
                    &file,
                    format!(
                        "enables the plugin {name}, which is not installed yet, so what it does is unknown"
                    ),
                );
            }
            for root in roots {
                let first = self.report.acts.len();
                if !std::env::current_exe()
                    .is_ok_and(|own| paths::same_file(&own, &root.join("bin/handhold")))
                {
                    self.plugin_parts(&root);
                    self.skills(&root.join("skills"));
                }
                self.report.acts[first..]
                    .iter_mut()
                    .for_each(|finding| finding.file = format!("The plugin {name}"));
            }
        }
    }

    /// From a marketplace that is a local folder, the source runs and not the installed copy.
    fn local_source(&mut self, name: &str, markets: &Value) -> Option<PathBuf> {
        let (plugin, market) = name.split_once('@')?;
        let source = &markets[market]["source"];
        let folder = Path::new(
            source["path"]
                .as_str()
                .filter(|_| source["source"] == "directory")?,
        );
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
        self.subagents(&root.join("agents"), false);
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
