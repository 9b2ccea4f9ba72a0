//! Tools that publish packages or make release tags.

use super::Does::*;
use super::{Row, Tool, row, tool};

/// Tools whose own push takes older tags along: when it does, and with which option of `git push`.
pub const PUSHING: &[(&str, Row<&str>)] = &[
    (
        "semantic-release",
        row("!version !publish", "--tags", "semantic-release --no-ci"),
    ),
    ("bumpp", row("!--no-push", "--tags", "bumpp patch --yes")),
    (
        "release-it",
        row("!--no-git.push", "--follow-tags", "release-it minor --ci"),
    ),
    ("np", row("", "--follow-tags", "np patch")),
    (
        "lerna",
        row("!--no-push", "--follow-tags", "lerna version minor"),
    ),
    (
        "cargo",
        row(
            "workspaces|ws !--no-git-push",
            "--follow-tags",
            "cargo workspaces version minor",
        ),
    ),
];

pub const TOOLS: &[Tool] = &[
    tool(
        "cargo",
        &[
            row("publish|yank", Publish, "cargo publish -p shop"),
            row("init|new", Scaffold, "cargo new shop"),
            row(
                "release ... version|commit|changes|config|replace|hook",
                Nothing,
                "cargo release version minor --execute",
            ),
            row(
                "release +-x|--execute !--no-tag !--no-publish !tag !push",
                TagAndPublish,
                "cargo release patch --execute",
            ),
            row(
                "release +-x|--execute !--no-tag",
                MakeTag,
                "cargo release patch --execute --no-publish",
            ),
            row(
                "release +-x|--execute !--no-publish",
                Publish,
                "cargo release patch --execute --no-tag",
            ),
            row(
                "workspaces|ws version !--no-git-commit !--no-git-tag",
                MakeTag,
                "cargo workspaces version minor",
            ),
            row(
                "workspaces|ws version",
                Edit,
                "cargo ws version minor --no-git-commit",
            ),
            row(
                "workspaces|ws publish !--no-git-commit !--no-git-tag !--publish-as-is !--from-git",
                TagAndPublish,
                "cargo workspaces publish",
            ),
            row(
                "workspaces|ws publish",
                Publish,
                "cargo workspaces publish --publish-as-is",
            ),
            row("fmt !--check", Edit, "cargo fmt --all"),
            row("fix|update", Edit, "cargo update -p serde"),
        ],
    ),
    tool(
        "uv poetry pdm hatch flit maturin rye jsr vsce ovsx pod",
        &[
            row("publish|upload", Publish, "poetry publish --build"),
            row("trunk push", Publish, "pod trunk push Shop.podspec"),
            row("init|new", Scaffold, "uv init shop"),
        ],
    ),
    tool(
        "twine",
        &[row("upload", Publish, "twine upload dist/shop-1.0.tar.gz")],
    ),
    tool(
        "gem",
        &[row("push|yank", Publish, "gem push shop-1.0.0.gem")],
    ),
    tool(
        "dart flutter",
        &[row("pub publish", Publish, "dart pub publish --force")],
    ),
    tool(
        "mvn mvnw",
        &[
            row(
                "... release:prepare !-DdryRun*",
                MakeTag,
                "mvn -B release:prepare",
            ),
            row("... deploy|release:perform", Publish, "mvn clean deploy"),
            row(
                "... flyway:clean|liquibase:dropAll",
                Data("deletes every table"),
                "mvn flyway:clean",
            ),
        ],
    ),
    tool(
        "gradle gradlew",
        &[
            row(
                "... publish|publishPlugins|publishTo*Central*",
                Publish,
                "gradlew build publish",
            ),
            row(
                "... flywayClean",
                Data("deletes every table"),
                "gradle flywayClean",
            ),
        ],
    ),
    // The tools of this name for Node and for Python.
    tool(
        "semantic-release semantic_release python-semantic-release psr",
        &[
            row(
                "+-d|--version|--print*|--noop",
                Nothing,
                "semantic-release --noop version",
            ),
            row(
                "generate-config|print-version",
                Nothing,
                "semantic-release generate-config",
            ),
            row("changelog", Edit, "semantic-release changelog"),
            row(
                "version +--no-tag",
                Edit,
                "semantic-release version --no-tag",
            ),
            row("", MakeTag, "semantic-release --no-ci"),
        ],
    ),
    tool(
        "release-it",
        &[row(
            "!-d !--release-version !--changelog !--no-git !--no-git.tag !--version",
            MakeTag,
            "release-it minor --ci",
        )],
    ),
    tool(
        "np",
        &[
            row(
                "!--preview !--version !--no-publish",
                TagAndPublish,
                "np patch",
            ),
            row("+--no-publish !--preview", MakeTag, "np patch --no-publish"),
        ],
    ),
    tool(
        "bumpp standard-version commit-and-tag-version tbump",
        &[row(
            "!--no-tag !--skip.tag !--preview !--only-patch !--version !current-version",
            MakeTag,
            "standard-version --release-as minor",
        )],
    ),
    tool(
        "lerna",
        &[
            row(
                "version !--no-git-tag-version",
                MakeTag,
                "lerna version --conventional-commits",
            ),
            row(
                "publish !--no-git-tag-version !from-package",
                TagAndPublish,
                "lerna publish minor",
            ),
            row("publish", Publish, "lerna publish from-package"),
        ],
    ),
    tool(
        "changeset",
        &[
            row("tag|git-tag", MakeTag, "changeset tag"),
            row("publish !--no-git-tag", TagAndPublish, "changeset publish"),
            row("publish", Publish, "changeset publish --no-git-tag"),
            row("version", Edit, "changeset version"),
        ],
    ),
    tool(
        "nx",
        &[
            row("release publish", Publish, "nx release publish"),
            row(
                "release version|changelog|plan* !--git-tag",
                Nothing,
                "nx release version minor",
            ),
            row("release !-d", MakeTag, "nx release --skip-publish"),
        ],
    ),
    tool(
        "release-please",
        &[row(
            "github-release",
            TagWithoutGit,
            "release-please github-release --repo-url acme/web",
        )],
    ),
    tool(
        "release-plz",
        &[row(
            "release",
            TagWithoutGitAndPublish,
            "release-plz release",
        )],
    ),
    tool(
        "goreleaser",
        &[row(
            "release !--snapshot !--skip=*publish*",
            TagWithoutGit,
            "goreleaser release --clean",
        )],
    ),
    tool(
        "cz commitizen",
        &[row(
            "bump !--files-only !--get-next",
            MakeTag,
            "cz bump --changelog",
        )],
    ),
    tool("cog", &[row("bump", TagWithoutGit, "cog bump --auto")]),
    tool(
        "jj",
        &[row(
            "tag set|create",
            TagWithoutGit,
            "jj tag set v1.2.0 -r main",
        )],
    ),
];
