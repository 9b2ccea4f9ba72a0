//! Tools that publish packages or make release tags.

use super::Does::*;
use super::{Tool, fits, operands, tool};
use crate::args::among;
use crate::programs::git::tag_by_tool;
use crate::state::Tracer;

/// Tools whose own push takes older tags along: when it does, and with which option of `git push`.
const PUSHING: [(&str, &str, &str); 6] = [
    ("semantic-release", "!version !publish", "--tags"),
    ("bumpp", "!--no-push", "--tags"),
    ("release-it", "!--no-git.push", "--follow-tags"),
    ("np", "", "--follow-tags"),
    ("lerna", "!--no-push", "--follow-tags"),
    ("cargo", "workspaces|ws !--no-git-push", "--follow-tags"),
];

pub fn tag_and_push(tracer: &mut Tracer, name: &str, words: &[String]) {
    tag_by_tool(tracer);
    let operands = operands(words);
    let pushing = PUSHING
        .iter()
        .find(|(names, pattern, _)| among(name, names) && fits(pattern, words, &operands));
    if let Some((.., option)) = pushing {
        tracer.exec_words(&["git", "push", option]);
    }
}

pub const TOOLS: &[Tool] = &[
    tool(
        "cargo",
        &[
            ("publish|yank", Publish),
            ("init|new", Scaffold),
            (
                "release ... version|commit|changes|config|replace|hook",
                Nothing,
            ),
            (
                "release +-x|--execute !--no-tag !--no-publish !tag !push",
                TagAndPublish,
            ),
            ("release +-x|--execute !--no-tag", MakeTag),
            ("release +-x|--execute !--no-publish", Publish),
            (
                "workspaces|ws version !--no-git-commit !--no-git-tag",
                MakeTag,
            ),
            ("workspaces|ws version", Edit),
            (
                "workspaces|ws publish !--no-git-commit !--no-git-tag !--publish-as-is !--from-git",
                TagAndPublish,
            ),
            ("workspaces|ws publish", Publish),
            ("fmt !--check", Edit),
            ("fix|update", Edit),
        ],
    ),
    tool(
        "uv poetry pdm hatch flit maturin rye jsr vsce ovsx pod",
        &[
            ("publish|upload", Publish),
            ("trunk push", Publish),
            ("init|new", Scaffold),
        ],
    ),
    tool("twine", &[("upload", Publish)]),
    tool("gem", &[("push|yank", Publish)]),
    tool("dart flutter", &[("pub publish", Publish)]),
    tool(
        "mvn mvnw",
        &[
            ("... release:prepare !-DdryRun*", MakeTag),
            ("... deploy|release:perform", Publish),
            (
                "... flyway:clean|liquibase:dropAll",
                Data("deletes every table"),
            ),
        ],
    ),
    tool(
        "gradle gradlew",
        &[
            ("... publish|publishPlugins|publishTo*Central*", Publish),
            ("... flywayClean", Data("deletes every table")),
        ],
    ),
    // The tools of this name for Node and for Python.
    tool(
        "semantic-release semantic_release python-semantic-release psr",
        &[
            ("+-d|--version|--print*|--noop", Nothing),
            ("generate-config|print-version", Nothing),
            ("changelog", Edit),
            ("version +--no-tag", Edit),
            ("", MakeTag),
        ],
    ),
    tool(
        "release-it",
        &[(
            "!-d !--release-version !--changelog !--no-git !--no-git.tag !--version",
            MakeTag,
        )],
    ),
    tool(
        "np",
        &[
            ("!--preview !--version !--no-publish", TagAndPublish),
            ("+--no-publish !--preview", MakeTag),
        ],
    ),
    tool(
        "bumpp standard-version commit-and-tag-version tbump",
        &[(
            "!--no-tag !--skip.tag !--preview !--only-patch !--version !current-version",
            MakeTag,
        )],
    ),
    tool(
        "lerna",
        &[
            ("version !--no-git-tag-version", MakeTag),
            ("publish !--no-git-tag-version !from-package", TagAndPublish),
            ("publish", Publish),
        ],
    ),
    tool(
        "changeset",
        &[
            ("tag|git-tag", MakeTag),
            ("publish !--no-git-tag", TagAndPublish),
            ("publish", Publish),
            ("version", Edit),
        ],
    ),
    tool(
        "nx",
        &[
            ("release publish", Publish),
            ("release version|changelog|plan* !--git-tag", Nothing),
            ("release !-d", MakeTag),
        ],
    ),
    tool("release-please", &[("github-release", TagWithoutGit)]),
    tool("release-plz", &[("release", TagWithoutGitAndPublish)]),
    tool(
        "goreleaser",
        &[("release !--snapshot !--skip=*publish*", TagWithoutGit)],
    ),
    tool(
        "cz commitizen",
        &[("bump !--files-only !--get-next", MakeTag)],
    ),
    tool("cog", &[("bump", TagWithoutGit)]),
    tool("jj", &[("tag set|create", TagWithoutGit)]),
];
