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

const DESCRIPTION: &str =
    "Stops the agent from losing work, leaking secrets or tagging a failed release";

/// Writes the marketplace into `folder`, with a copy of `program` in the plugin. Other files there stay.
pub fn write(folder: &Path, program: &Path) -> Result<()> {
    let root = folder.join("handhold");
    let write_text = |file: &Path, text: &str| files::replace(file, text.as_bytes(), 0o644);
    for (name, content) in baseline::SUBAGENTS.iter().chain(&baseline::SKILLS) {
        write_text(&root.join(name), content)?;
    }

    let hooks = Document::parse(folder, "{}\n", Syntax::Lenient)?;
    let binary = Path::new("${CLAUDE_PLUGIN_ROOT}/bin/handhold");
    for entry in hooks::hooks(binary, &["--plugin"]) {
        hooks.add(&entry, None)?;
    }
    write_text(&root.join("hooks/hooks.json"), &hooks.text())?;

    let manifest = json!({
        "name": "handhold",
        "version": env!("CARGO_PKG_VERSION"),
        "description": DESCRIPTION,
        "license": "MIT",
    });
    write_text(
        &root.join(".claude-plugin/plugin.json"),
        &format!("{manifest:#}\n"),
    )?;

    let market = json!({
        "name": "handhold",
        "owner": {"name": "handhold"},
        "plugins": [{"name": "handhold", "source": "./handhold", "description": DESCRIPTION}],
    });
    write_text(
        &folder.join(".claude-plugin/marketplace.json"),
        &format!("{market:#}\n"),
    )?;

    files::replace(&root.join("bin/handhold"), &fs::read(program)?, 0o755)?;
    Ok(())
}
