//! The starter gate's check for a project with a `package.json`.

use super::{Check, Folder, Proves};

const TEST_SCRIPTS: [&str; 4] = ["test:ci", "test", "test:run", "test:unit"];
const TEST_FILES: &str =
    "**/*.test.* **/*.spec.* **/*_test.* **/__tests__/** **/test/** **/tests/** **/spec/**";
/// These fail when they find no test, and project templates name them before there is one.
const RUNNERS: [&str; 6] = [
    "jest",
    "vitest",
    "mocha",
    "react-scripts test",
    "playwright test",
    "bun test",
];

/// Lockfiles, the program that goes with them, and how CI gets the packages.
const MANAGERS: [(&str, &str, &str); 4] = [
    (
        "pnpm-lock.yaml",
        "pnpm",
        "corepack enable && pnpm install --frozen-lockfile",
    ),
    ("yarn.lock", "yarn", "corepack enable && yarn install"),
    ("package-lock.json", "npm", "npm ci"),
    (
        "bun.lock bun.lockb",
        "bun",
        "npm install --global bun && bun install",
    ),
];

pub(super) fn check(folder: &Folder) -> Option<Check> {
    let manifest = folder.json("package.json");
    let script = |name: &str| manifest["scripts"][name].as_str();
    let has_tests = folder.holds(TEST_FILES);
    let is_real_test = |text: &str| {
        let is_placeholder = text.contains("no test specified")
            || (text.starts_with("echo") && !text.contains("&&"));
        let never_ends = text
            .split(' ')
            .any(|word| ["--watch", "--watchAll"].contains(&word));
        !is_placeholder
            && !never_ends
            && (has_tests || !RUNNERS.iter().any(|runner| text.contains(runner)))
    };

    // Templates bring lockfiles of managers that nobody here has installed.
    let mut managers = MANAGERS
        .iter()
        .filter(|(lockfiles, ..)| folder.has(lockfiles));
    let usable = managers.find(|(_, program, _)| folder.can_run(program));
    let (_, manager, setup) = usable.unwrap_or(&("", "npm", "npm install"));

    // With `CI`, runners that would watch for changes run once.
    let check = match TEST_SCRIPTS
        .into_iter()
        .find(|name| script(name).is_some_and(is_real_test))
    {
        Some("test") if *manager != "bun" => {
            Check::new(Proves::Tests, format!("CI=true {manager} test"))
        }
        Some(name) => Check::new(Proves::Tests, format!("CI=true {manager} run {name}")),
        None if has_tests && manifest["devDependencies"]["vitest"].is_string() => {
            Check::new(Proves::Tests, "node_modules/.bin/vitest run")
        }
        None if has_tests && manifest["devDependencies"]["jest"].is_string() => {
            Check::new(Proves::Tests, "node_modules/.bin/jest")
        }
        None if manifest.is_object() && folder.mentions(TEST_FILES, "node:test") => {
            Check::new(Proves::Tests, "node --test")
        }
        None if script("build").is_some() => {
            Check::new(Proves::Build, format!("{manager} run build"))
        }
        None => return None,
    };
    Some(
        check
            .after(*setup)
            .leaving("node_modules/ dist/ build/ out/ .next/ coverage/ *.tsbuildinfo"),
    )
}
