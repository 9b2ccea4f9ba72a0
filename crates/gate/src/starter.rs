//! A first gate for a project, and the CI workflow that runs it on every pushed tag.

use std::path::Path;

pub const WORKFLOW: &str = ".github/workflows/release-gate.yml";

/// A file that gives a stack away, the command that runs its tests, and what CI must run before that.
/// Within a group, the first that is found wins.
const STACKS: &[&[(&str, &str, &str)]] = &[
    &[
        ("pnpm-lock.yaml", "pnpm test", "corepack enable && pnpm install --frozen-lockfile"),
        ("yarn.lock", "yarn test", "corepack enable && yarn install"),
        ("bun.lock", "bun run test", "npm install --global bun && bun install"),
        ("package-lock.json", "npm test", "npm ci"),
        ("package.json", "npm test", "npm install"),
    ],
    &[
        ("uv.lock", "uv run pytest", "pipx install uv"),
        ("poetry.lock", "poetry run pytest", "pipx install poetry && poetry install"),
        ("requirements.txt", "python3 -m pytest", "pip install -r requirements.txt pytest"),
        ("pyproject.toml", "python3 -m pytest", "pip install . pytest"),
    ],
    &[("Cargo.toml", "cargo test", "")],
    &[("go.mod", "go test ./...", "")],
    &[("Gemfile", "bundle exec rake test", "bundle install")],
    &[("composer.json", "vendor/bin/phpunit", "composer install")],
    &[("gradlew", "./gradlew test", ""), ("pom.xml", "mvn test", "")],
];

fn stacks(root: &Path) -> impl Iterator<Item = &(&str, &str, &str)> {
    STACKS.iter().filter_map(|group| group.iter().find(|(file, ..)| root.join(file).exists()))
}

pub fn finds_tests(root: &Path) -> bool {
    stacks(root).next().is_some()
}

pub fn script(root: &Path) -> String {
    let mut tests: Vec<String> =
        stacks(root).map(|(_, test, _)| format!("{test} || fail 'The tests do not pass: {test}'")).collect();
    if tests.is_empty() {
        tests.push("fail 'No test command was detected. Put yours in place of this line in scripts/release-gate.sh.'".to_owned());
    }
    include_str!("starter/release-gate.sh").replace("# TESTS", &tests.join("\n"))
}

pub fn workflow(root: &Path) -> String {
    let setup: String = stacks(root)
        .filter(|(.., setup)| !setup.is_empty())
        .map(|(.., setup)| format!("      - run: {setup}\n"))
        .collect();
    include_str!("starter/release-gate.yml").replace("      # SETUP\n", &setup)
}
