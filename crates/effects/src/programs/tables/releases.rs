//! Tools that publish packages or make release tags.

use super::Does::*;
use super::{Tool, tool};

pub const TOOLS: &[Tool] = &[
    tool(
        "cargo",
        &[
            ("publish|yank", Publish),
            ("init|new", Scaffold),
            ("release ... version|commit|changes|config|replace|hook", Nothing),
            ("release +-x|--execute !--no-tag !--no-publish !tag !push", TagAndPublish),
            ("release +-x|--execute !--no-tag", MakeTag),
            ("release +-x|--execute !--no-publish", Publish),
            ("fmt !--check", Edit),
            ("fix|update", Edit),
        ],
    ),
    tool(
        "uv poetry pdm hatch flit maturin rye jsr vsce ovsx pod",
        &[("publish|upload", Publish), ("trunk push", Publish), ("init|new", Scaffold)],
    ),
    tool("twine", &[("upload", Publish)]),
    tool("gem", &[("push|yank", Publish)]),
    tool("dart flutter", &[("pub publish", Publish)]),
    tool(
        "mvn mvnw",
        &[
            ("... release:prepare !-DdryRun*", MakeTag),
            ("... deploy|release:perform", Publish),
            ("... flyway:clean|liquibase:dropAll", Data("deletes every table")),
        ],
    ),
    tool(
        "gradle gradlew",
        &[
            ("... publish|publishPlugins|publishTo*Central*", Publish),
            ("... flywayClean", Data("deletes every table")),
        ],
    ),
    tool("semantic-release", &[("+-d|--version|--print|--noop", Nothing), ("", MakeTag)]),
    tool(
        "release-it",
        &[("!-d !--release-version !--changelog !--no-git !--no-git.tag !--version", MakeTag)],
    ),
    tool(
        "np",
        &[("!--preview !--version !--no-publish", TagAndPublish), ("+--no-publish !--preview", MakeTag)],
    ),
    tool(
        "bumpp standard-version commit-and-tag-version tbump",
        &[("!--no-tag !--skip.tag !--preview !--only-patch !--version !current-version", MakeTag)],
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
            ("tag", MakeTag),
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
    tool("release-please", &[("github-release", MakeTag)]),
    tool("release-plz", &[("release", TagAndPublish)]),
    tool("goreleaser", &[("release !--snapshot !--skip=*publish*", MakeTag)]),
    tool("cz cog", &[("bump !--files-only !--get-next", MakeTag)]),
    tool("bump-my-version bump2version bumpversion", &[("+--tag", MakeTag)]),
    tool("jj", &[("tag set|create", MakeTag)]),
];
