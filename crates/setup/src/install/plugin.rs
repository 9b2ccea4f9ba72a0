//! A Claude Code marketplace that holds handhold as its one plugin.

use std::fs;
use std::path::Path;

use anyhow::Result;
use hosts::claude::hooks;
use hosts::registration::Syntax;
use platform::files;
use serde_json::json;

use super::baseline;
use super::json::Document;

pub fn write(folder: &Path, program: &Path) -> Result<()> {
    let (root, description) = (
        folder.join("handhold"),
        "Stops the agent from losing work, leaking secrets or tagging a failed release",
    );
    let hooks = Document::parse(folder, "{}\n", Syntax::Lenient)?;
    hooks::hooks(
        Path::new("${CLAUDE_PLUGIN_ROOT}/bin/handhold"),
        &["--plugin"],
    )
    .iter()
    .try_for_each(|entry| hooks.add(entry, None))?;
    let manifest = json!({"name": "handhold", "version": env!("CARGO_PKG_VERSION"), "description": description, "license": "MIT"});
    let market = json!({"name": "handhold", "owner": {"name": "handhold"}, "plugins": [{"name": "handhold", "source": "./handhold", "description": description}]});
    let generated = [
        ("hooks/hooks.json", hooks.text()),
        (".claude-plugin/plugin.json", format!("{manifest:#}\n")),
    ];
    for (name, content) in baseline::SUBAGENTS
        .iter()
        .chain(&baseline::SKILLS)
        .map(|(name, text)| (*name, (*text).to_owned()))
        .chain(generated)
    {
        files::replace(&root.join(name), content.as_bytes(), 0o644)?;
    }
    files::replace(
        &folder.join(".claude-plugin/marketplace.json"),
        format!("{market:#}\n").as_bytes(),
        0o644,
    )?;
    Ok(files::replace(
        &root.join("bin/handhold"),
        &fs::read(program)?,
        0o755,
    )?)
}
