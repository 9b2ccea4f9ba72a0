//! Files that a build, an install or a test run makes again.

use std::path::Path;

use platform::paths;

use crate::file_kinds::{Kind, has_two_meanings, kind_of};
use crate::secret_files::may_be_secret_by_name;

/// Folders that never hold anyone's own work.
const CACHES: &[&str] = &[
    "node_modules",
    "__pycache__",
    ".venv",
    "venv",
    ".tox",
    ".nox",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".next",
    ".nuxt",
    ".svelte-kit",
    ".turbo",
    ".parcel-cache",
    ".vite",
    ".astro",
    ".angular",
    ".expo",
    ".docusaurus",
    ".nyc_output",
    ".gradle",
    ".dart_tool",
    ".cache",
    ".sass-cache",
    ".pnpm-store",
    ".output",
    ".eggs",
    ".zig-cache",
    ".ipynb_checkpoints",
    "bower_components",
    "DerivedData",
    "Pods",
    "htmlcov",
    "site-packages",
    "playwright-report",
    "test-results",
    "storybook-static",
    ".open-next",
    ".stack-work",
    "dist-newstyle",
    "CMakeFiles",
];
/// Output, unless git tracks files in them.
const OUTPUTS: &[&str] = &[
    "dist", "build", "target", "out", "coverage", "obj", "_build", ".build", "_site", "cdk.out",
];
/// Output only where git is told to ignore them.
const IGNORED_OUTPUTS: &[&str] = &[
    "bin",
    "lib",
    "tmp",
    "temp",
    ".tmp",
    "vendor",
    "deps",
    "gen",
    "generated",
    "__generated__",
    "cache",
    "logs",
    "log",
    "public",
    "site",
    "esm",
    "cjs",
    "es",
    "umd",
    "types",
    "typings",
    "pkg",
    "release",
    "debug",
    "reports",
    "artifacts",
    "env",
    ".terraform",
    ".serverless",
    ".yarn",
    ".vercel",
    ".netlify",
    ".nx",
    ".bundle",
];
const EXTENSIONS: &[&str] = &[
    "pyc",
    "pyo",
    "o",
    "obj",
    "class",
    "log",
    "tmp",
    "temp",
    "swp",
    "pid",
    "tsbuildinfo",
    "rej",
    "orig",
    "gcda",
    "gcno",
    "profraw",
    "prof",
    "lcov",
    "sock",
    "whl",
    "cache",
    "map",
    "so",
    "dylib",
    "rlib",
];
const FILES: &[&str] = &[
    ".DS_Store",
    "Thumbs.db",
    ".eslintcache",
    ".stylelintcache",
    ".coverage",
    "coverage.out",
    "coverage.xml",
    "lcov.info",
    "nohup.out",
    "a.out",
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
    "bun.lockb",
    "Cargo.lock",
    "uv.lock",
    "poetry.lock",
    "Gemfile.lock",
    "Podfile.lock",
    "composer.lock",
    "go.sum",
    "next-env.d.ts",
    "CMakeCache.txt",
];
/// Package managers' download caches, below the home folder.
const HOME_CACHES: &[&str] = &[
    ".npm/_cacache",
    ".npm/_npx",
    ".npm/_logs",
    "Library/Caches",
    ".cargo/registry",
    ".cargo/git",
    ".m2/repository",
    ".nuget/packages",
    "go/pkg/mod",
    ".bun/install/cache",
    ".yarn/cache",
    ".yarn/berry/cache",
    ".local/share/pnpm/store",
];

/// The files by which virtual environments and caches mark themselves, whatever they are called.
pub const CACHE_MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

/// Whether a folder of this name can be made again, wherever it lies.
pub fn is_cache_folder(name: &str) -> bool {
    CACHES.contains(&name) || name.ends_with(".egg-info") || name.starts_with("cmake-build-")
}

/// Whether builds usually give this name to their output.
pub fn is_output_folder(name: &str) -> bool {
    OUTPUTS.contains(&name)
}

/// Like [`is_output_folder`], with the names that mean output only where git is told to ignore them.
pub(crate) fn is_output_if_ignored(name: &str) -> bool {
    let is_variant = |output: &str| {
        name.strip_prefix(output)
            .is_some_and(|rest| rest.starts_with(['-', '_']))
    };
    is_output_folder(name)
        || IGNORED_OUTPUTS.contains(&name)
        || is_variant("dist")
        || is_variant("build")
}

/// Whether a tool makes files of this name again: logs, lockfiles, object code.
pub(crate) fn is_throwaway_file(name: &str) -> bool {
    FILES.contains(&name)
        || name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

/// Whether a relative path runs through a cache folder.
pub fn is_in_cache(relative: &Path) -> bool {
    relative
        .iter()
        .any(|part| part.to_str().is_some_and(is_cache_folder))
}

/// Whether a relative path names output or a cache, going by its names alone.
pub fn is_named_like_output(relative: &Path) -> bool {
    is_in_cache(relative)
        || is_throwaway_file(paths::name(relative))
        || relative
            .iter()
            .any(|part| part.to_str().is_some_and(is_output_folder))
}

/// Whether a file that is already gone was build output, a cache, a log or a lockfile, going by its path in
/// the project. False wherever that would take a look at it: for databases, secret files, uploads and model
/// weights, and for pictures, documents and source code in an output folder.
pub fn is_surely_output(relative: &Path) -> bool {
    let name = paths::name(relative);
    let has_folder = |is_wanted: fn(&str) -> bool| {
        let mut folders = relative.iter().rev().skip(1);
        folders.any(|part| part.to_str().is_some_and(is_wanted))
    };
    // Packages bring files of every kind with them.
    if has_folder(|folder| matches!(folder, "node_modules" | "site-packages")) {
        return true;
    }

    let kind = kind_of(relative);
    if kind == Kind::Data || may_be_secret_by_name(relative) || has_folder(|part| part == ".git") {
        return false;
    }

    has_folder(is_cache_folder)
        || (is_throwaway_file(name) && !has_two_meanings(name))
        || (has_folder(is_output_folder) && matches!(kind, Kind::Product | Kind::Other))
}

/// Whether a path relative to home is in a package manager's downloads.
pub(crate) fn is_home_cache(below_home: &Path) -> bool {
    HOME_CACHES
        .iter()
        .any(|cache| below_home.starts_with(cache))
}
