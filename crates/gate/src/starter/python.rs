//! The starter gate's check for a Python project.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Check, Folder, Proves, quoted};

const MANIFESTS: &str =
    "pyproject.toml setup.py setup.cfg Pipfile tox.ini requirements*.txt requirements/*.txt";
const TEST_FILES: &str = "**/test_*.py **/*_test.py **/tests.py";
/// Reads every file as Python would, and writes nothing.
const COMPILE: &str = "-c 'import sys; [compile(open(name, \"rb\").read(), name, \"exec\") for name in \
    sys.stdin.read().split(chr(0)) if name]'";

/// A lockfile, the program that goes with it, and how CI gets the packages.
const MANAGERS: [(&str, &str, &str); 4] = [
    ("uv.lock", "uv", "pipx install uv"),
    (
        "poetry.lock",
        "poetry",
        "pipx install poetry && poetry install",
    ),
    ("pdm.lock", "pdm", "pipx install pdm && pdm install"),
    (
        "Pipfile.lock",
        "pipenv",
        "pipx install pipenv && pipenv sync --dev",
    ),
];

pub(super) fn check(folder: &Folder) -> Option<Check> {
    // A stray script makes no Python project, unless nothing else says what the project is.
    let is_script_project =
        folder.holds("*.py") && !folder.has("package.json") && folder.has(".git");
    if !(folder.holds(MANIFESTS) || is_script_project) || !folder.holds("**/*.py") {
        return None;
    }
    let environment = virtual_environment(folder);
    let uses_pytest = folder.mentions(MANIFESTS, "pytest")
        || folder.holds("pytest.ini **/conftest.py")
        || folder.mentions(TEST_FILES, "import pytest")
        || match &environment {
            Some(environment) => folder.path.join(environment).join("bin/pytest").exists(),
            None => folder.can_run("pytest"),
        };
    let (python, setup) = interpreter(folder, environment.as_deref());

    let tests = folder.matching(TEST_FILES);
    let check = if !folder.mentions(TEST_FILES, "def test") {
        None
    } else if folder.has("manage.py") && !folder.mentions(MANIFESTS, "pytest-django") {
        Some(Check::new(Proves::Tests, format!("{python} manage.py test")).after(&setup))
    } else if uses_pytest {
        let setup = if setup.starts_with("pipx") {
            setup.clone()
        } else {
            format!("{setup} && {python} -m pip install pytest")
        };
        Some(Check::new(Proves::Tests, format!("{python} -m pytest")).after(setup))
    } else if folder.mentions(TEST_FILES, "unittest") {
        Some(
            Check::new(
                Proves::Tests,
                format!("{python} -m unittest {}", discovery(folder, tests[0])),
            )
            .after(&setup),
        )
    } else {
        None
    };

    let compiles = || {
        Check::new(
            Proves::Build,
            format!("git ls-files -z '*.py' | {python} {COMPILE}"),
        )
        .after(&setup)
    };
    Some(
        check
            .unwrap_or_else(compiles)
            .leaving("__pycache__/ *.egg-info/ .coverage .venv/ venv/"),
    )
}

/// The command that starts the project's own Python, and what makes that work in CI.
fn interpreter(folder: &Folder, environment: Option<&Path>) -> (String, String) {
    let is_usable = |(lockfile, program, _): &&(&str, &str, &str)| {
        folder.has(lockfile) && folder.can_run(program)
    };
    if let Some((_, program, setup)) = MANAGERS.iter().find(is_usable) {
        return (format!("{program} run python"), (*setup).to_owned());
    }

    let (python, mut steps) = match environment {
        Some(environment) => (
            quoted(&environment.join("bin/python").to_string_lossy()),
            vec![format!(
                "python3 -m venv {}",
                quoted(&environment.to_string_lossy())
            )],
        ),
        None => ("python3".to_owned(), Vec::new()),
    };

    let lists = folder.matching("requirements*.txt");
    steps.extend(
        lists
            .iter()
            .map(|list| format!("{python} -m pip install -r {}", quoted(list))),
    );
    if lists.is_empty() && folder.has("pyproject.toml setup.py") {
        steps.push(format!("{python} -m pip install ."));
    }
    if steps.is_empty() {
        steps.push("python3 --version".to_owned());
    }
    (python, steps.join(" && "))
}

/// The virtual environment in this folder, or else at the top of the repository, relative to this folder.
fn virtual_environment(folder: &Folder) -> Option<PathBuf> {
    let places: &[&str] = if folder.has(".git") {
        &["."]
    } else {
        &[".", ".."]
    };
    places.iter().find_map(|place| {
        let entries = fs::read_dir(folder.path.join(place)).ok()?.flatten();
        let environments = entries.filter(|entry| entry.path().join("pyvenv.cfg").is_file());
        environments
            .map(|entry| Path::new(place).join(entry.file_name()))
            .min()
    })
}

/// By itself, unittest looks only into folders that are packages.
fn discovery(folder: &Folder, test: &str) -> String {
    let start = match test.rsplit_once('/') {
        Some((tests, _)) if !folder.path.join(tests).join("__init__.py").exists() => {
            format!(" -s {}", quoted(tests))
        }
        _ => String::new(),
    };
    let pattern = if test.ends_with("_test.py") {
        " -p '*_test.py'"
    } else {
        ""
    };
    format!("discover{start}{pattern}")
}
