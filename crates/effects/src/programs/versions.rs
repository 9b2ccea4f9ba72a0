//! Tools that bump a version, and tag it or not as their settings say.

use std::path::Path;

use platform::{paths, text};
use shell::Args;

use crate::programs::git::tag_by_tool;
use crate::programs::tables::note_edit;
use crate::programs::tasks::nearest;
use crate::state::Tracer;
use crate::words::among;

const BUMP_VALUED: &str = "-m --config-file --current-version --new-version --parse --serialize --search \
    --replace --tag-name --tag-message --message --commit-args";
const BUMP_FILES: [&str; 4] = [
    ".bumpversion.cfg",
    ".bumpversion.toml",
    "setup.cfg",
    "pyproject.toml",
];

/// bump2version, and its successor bump-my-version.
pub fn bump_version(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(words, BUMP_VALUED);
    let bumps = match args.operand(0) {
        "bump" => true,
        "" => name != "bump-my-version" && args.has("--new-version"),
        command => !among(command, "check replace sample-config show show-bump"),
    };
    if !bumps || args.has("-n --dry-run -h --help") {
        return;
    }

    let files = args
        .value("--config-file")
        .map_or(BUMP_FILES.to_vec(), |file| vec![file]);
    let tags = args
        .switch("--tag", "--no-tag")
        .or_else(|| {
            tracer
                .setting("BUMPVERSION_TAG")
                .map(|value| is_yes(&value))
        })
        .or_else(|| {
            files
                .iter()
                .find_map(|file| tags_by_config(file, &nearest(tracer, &[file])?.text))
        });

    if tags == Some(true) {
        tag_by_tool(tracer)
    } else {
        note_edit(tracer)
    }
}

/// `None` if the file holds no settings for the tool.
fn tags_by_config(file: &str, content: &str) -> Option<bool> {
    if file.ends_with(".toml") {
        let document: toml::Table = toml::from_str(content).ok()?;
        let settings = document.get("tool")?.get("bumpversion")?;
        return Some(settings.get("tag").and_then(toml::Value::as_bool) == Some(true));
    }

    let mut lines = content
        .lines()
        .skip_while(|line| line.trim() != "[bumpversion]");
    lines.next()?;
    let mut settings = lines
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split_once(['=', ':']));
    Some(settings.any(|(key, value)| key.trim().eq_ignore_ascii_case("tag") && is_yes(value)))
}

fn is_yes(value: &str) -> bool {
    among(&value.trim().to_lowercase(), "true yes on 1")
}

/// Whether the `version` command of npm, pnpm, Yarn or Bun would tag the package in `folder`.
pub fn package_manager_tags(
    tracer: &mut Tracer,
    runner: &str,
    words: &Args,
    folder: &Path,
) -> bool {
    let root = tracer
        .machine
        .repo_at(&paths::resolve(folder))
        .map(|repo| repo.root.clone());
    let is_top = root
        .as_ref()
        .is_none_or(|root| paths::same_file(root, folder));

    // Only Yarn 1 tags for a package below the top. Later versions, which have this file, never tag.
    let can_tag = if runner == "yarn" {
        nearest(tracer, &[".yarnrc.yml"]).is_none()
    } else {
        is_top
    };

    let by_option = match words.value("--git-tag-version") {
        Some(value) => Some(value != "false"),
        None if words.has("--git-tag-version") && words.operands.contains(&"false") => Some(false),
        None => words.switch("--git-tag-version", "--no-git-tag-version --no-git-tag"),
    };
    can_tag
        && by_option
            .or_else(|| tags_by_settings(tracer, runner, folder))
            .unwrap_or(true)
}

fn tags_by_settings(tracer: &mut Tracer, runner: &str, folder: &Path) -> Option<bool> {
    let (variables, file, key) = match runner {
        "npm" | "pnpm" => (
            ["npm_config_git_tag_version", "NPM_CONFIG_GIT_TAG_VERSION"],
            ".npmrc",
            "git-tag-version",
        ),
        "yarn" => (
            ["yarn_version_git_tag", "YARN_VERSION_GIT_TAG"],
            ".yarnrc",
            "version-git-tag",
        ),
        _ => return None,
    };

    let by_variable = variables.iter().find_map(|name| tracer.setting(name));
    let value = by_variable.or_else(|| {
        [folder, &tracer.machine.home].iter().find_map(|place| {
            // Yarn puts a space between a setting and its value.
            let content = tracer
                .source_of(&place.join(file).to_string_lossy())?
                .replace(&format!("{key} "), &format!("{key}="));
            let value = text::settings(&content)
                .filter(|(name, _)| *name == key)
                .last()?
                .1;
            Some(value.trim_start_matches(['=', ' ']).to_owned())
        })
    });
    value.map(|value| value != "false")
}
