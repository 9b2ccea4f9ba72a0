//! npm, pnpm, Yarn and Bun.

use std::collections::BTreeMap;
use std::path::PathBuf;

use model::{Ecosystem, Edit, Effect, Extent, WriteMode};
use platform::paths::{self, text_matches};
use serde::Deserialize;
use serde_json::{Map, Value};
use shell::Args;

use super::workspaces::workspaces;
use crate::holes::{self, shown};
use crate::languages::shell::run_text;
use crate::programs::git::tag_by_tool;
use crate::programs::installs::add_package;
use crate::programs::tables::note_edit;
use crate::programs::tasks::{Found, follow_task, nearest, note_unparsed};
use crate::programs::unpacking::fill_folder;
use crate::programs::{interpreters, versions};
use crate::state::{Player, Tracer};
use crate::words::{among, owned, quoted};

const VALUED: &str = "-C -F -p -c --prefix --cwd --dir --filter --workspace --package --call --registry \
    --tag --access --loglevel --otp --preid --message -m --save-prefix --omit --include --cache --reporter \
    --before --os --cpu --libc --install-strategy --userconfig --network-timeout --network-concurrency \
    --fetch-timeout --fetch-retries --store-dir --cache-folder --modules-folder --mutex";
const INSTALLS: &str = "install i in add a ci isntall";
/// Subcommands that are never the name of a script, even where `run` may be left out.
const OWN: &str = "audit bin cache config create doctor env fetch help info init link list ls login logout \
    outdated pack patch pm prune rebuild remove rm root search set store uninstall unlink up update \
    upgrade view whoami why dedupe";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    scripts: BTreeMap<String, Value>,
}

/// What a command that runs a package's program does if the package is not installed.
#[derive(Clone, Copy, PartialEq)]
enum IfMissing {
    Downloads,
    Fails,
}

/// To npm, `-w` names a workspace. To pnpm it is a switch.
fn valued(runner: &str) -> String {
    if runner == "npm" {
        format!("-w {VALUED}")
    } else {
        VALUED.to_owned()
    }
}

/// The nearest `package.json` and its folder. `None` also if it does not parse, which is noted.
fn manifest(tracer: &mut Tracer) -> Option<(PathBuf, Manifest)> {
    let found = nearest(tracer, &["package.json"])?;

    // Bun takes comments and trailing commas.
    let Ok(manifest) = jsonc_parser::parse_to_serde_value(&found.text, &Default::default()) else {
        note_unparsed(tracer, &found.path);
        return None;
    };
    Some((found.folder, manifest))
}

/// Runs a script with its `pre` and `post` scripts. False if there is none of that name.
fn run_script(tracer: &mut Tracer, runner: &str, name: &str, arguments: &[String]) -> bool {
    let Some((folder, manifest)) = manifest(tracer) else {
        return false;
    };
    let arguments = arguments
        .strip_prefix(&["--".to_owned()])
        .unwrap_or(arguments);

    for (script, arguments) in [
        (format!("pre{name}"), &[][..]),
        (name.to_owned(), arguments),
        (format!("post{name}"), &[]),
    ] {
        if let Some(text) = manifest.scripts.get(&script).and_then(|text| text.as_str()) {
            follow_task(
                tracer,
                format!("{runner} run {script}"),
                &folder,
                |tracer| run_text(tracer, &format!("{text} {}", quoted(arguments))),
            );
        }
    }
    manifest.scripts.contains_key(name)
}

pub fn run(tracer: &mut Tracer, name: &str, words: &[String]) {
    if among(name, "npx bunx pnpx") {
        return execute(tracer, words, IfMissing::Downloads);
    }

    let valued = valued(name);
    let spelled_out = |word: &String| {
        if word == "-ws" {
            "--workspaces".to_owned()
        } else {
            word.clone()
        }
    };
    let words = &words.iter().map(spelled_out).collect::<Vec<String>>();
    let (leading, mut rest) = Args::leading(words, &valued);
    // npm takes its own options anywhere before `--`. The others hand them on to the script.
    let options = if name == "npm" {
        Args::parse(words, &valued)
    } else {
        leading
    };

    let mut filters = options.values("-w -F --workspace --filter");
    let mut in_all = options.has("-r --recursive --workspaces");
    match rest {
        [command, package, after @ ..] if command == "workspace" => {
            filters = vec![package.as_str()];
            rest = after;
        }
        [command, _, after @ ..] if command == "workspaces" => {
            in_all = true;
            rest = Args::leading(after, "-j --jobs --from --include --exclude").1;
        }
        _ => {}
    }

    if name == "bun" && options.has("-e -p --eval --print") {
        return interpreters::node(tracer, "node", words);
    }

    tracer.in_folder(options.value("-C --prefix --cwd --dir"), |tracer| {
        let mut folders = if in_all || !filters.is_empty() {
            workspaces(tracer, &filters)
        } else {
            vec![tracer.cwd.to_path_buf()]
        };
        if options.has("--include-workspace-root") {
            folders.insert(0, tracer.cwd.to_path_buf());
        }
        // Only scripts depend on the package being found.
        if folders.is_empty()
            && rest
                .first()
                .is_some_and(|first| among(first, "exec dlx add install i publish"))
        {
            folders.push(tracer.cwd.to_path_buf());
        }

        for folder in folders {
            tracer.in_folder(Some(&folder.to_string_lossy()), |tracer| {
                subcommand(tracer, name, rest, &Args::parse(words, &valued))
            });
        }
    });
}

/// `all` holds the whole command line, since options may also come before the subcommand.
fn subcommand(tracer: &mut Tracer, runner: &str, words: &[String], all: &Args) {
    let (command, rest) = match words.split_first() {
        Some((command, rest)) => (command.as_str(), rest),
        // Only Yarn installs when it is given no subcommand.
        None if runner == "yarn" && !all.has("-v -h --version --help") => ("install", words),
        None => return,
    };
    let valued = valued(runner);
    let args = Args::parse(rest, &valued);
    let action = args.operand(0);

    match command {
        "run" | "run-script" | "rum" | "urn" => match Args::leading(rest, &valued).1 {
            [] => {}
            [script, ..] if runner == "npm" => {
                script_or_program(tracer, runner, script, &owned(args.operands_from(1)))
            }
            [script, arguments @ ..] => script_or_program(tracer, runner, script, arguments),
        },
        "exec" if runner != "npm" => execute(tracer, rest, IfMissing::Fails),
        "exec" | "x" | "dlx" => execute(tracer, rest, IfMissing::Downloads),
        "init" | "create" if !args.has("-h --help") => create(tracer, action, rest),
        "pkg" => edit_manifest(tracer, action, args.operands_from(1)),
        "pm" if action == "pkg" => edit_manifest(tracer, args.operand(1), args.operands_from(2)),
        "global" | "npm" => subcommand(tracer, runner, rest, all),
        _ if args.has("-h --help") => {}
        // `npm version` tags even with `--dry-run`.
        "version" | "verison" | "vers" | "versi" | "versio" if runner != "bun" => {
            bump(tracer, runner, &args, all)
        }
        "pm" if runner == "bun" && action == "version" => {
            bump(tracer, runner, &Args::parse(&rest[1..], &valued), all)
        }
        _ if all.has("--dry-run")
            && among(command, "publish unpublish deprecate install i add") => {}
        "publish" => publish(tracer, runner, &args),
        "unpublish" | "deprecate" => tracer.emit(Effect::Destroy(
            "withdraws a published package that others may depend on".to_owned(),
        )),
        "token" if among(action, "create revoke") => tracer.emit(Effect::RotateCredential(
            "creates or revokes a registry token".to_owned(),
        )),
        "config" | "get"
            if args.operands.iter().any(|key| key.contains("_auth"))
                && !among(action, "set delete del rm unset") =>
        {
            tracer.print_credential("a registry token")
        }
        _ if among(command, INSTALLS) => install(tracer, runner, &args.operands, all),
        "test" | "t" | "build" if runner == "bun" => {}
        "test" | "t" | "tst" => _ = run_script(tracer, runner, "test", rest),
        _ if among(command, OWN) || (runner == "npm" && !among(command, "start stop restart")) => {}
        _ => script_or_program(tracer, runner, command, rest),
    }
}

/// `npm create vite` runs the package `create-vite`.
fn create(tracer: &mut Tracer, template: &str, words: &[String]) {
    if template.is_empty() {
        return fill_folder(tracer, ".");
    }

    let package = if let Some((scope, name)) = template.split_once('/') {
        format!("{scope}/create-{name}")
    } else if let Some(scope) = template.strip_prefix('@') {
        match scope.split_once('@') {
            Some((scope, version)) => format!("@{scope}/create@{version}"),
            None => format!("{template}/create"),
        }
    } else {
        format!("create-{template}")
    };
    let command = [&[package], &words[1..]].concat();
    execute(tracer, &command, IfMissing::Downloads);
}

fn publish(tracer: &mut Tracer, runner: &str, args: &Args) {
    let bumps = runner == "yarn" && args.has("--new-version --major --minor --patch");
    if bumps && !args.has("--no-git-tag-version") {
        tag_by_tool(tracer);
    }
    tracer.emit(Effect::Publish(format!("{runner} publish")));
}

/// With no packages named, the project's own install scripts run.
fn install(tracer: &mut Tracer, runner: &str, specs: &[&str], all: &Args) {
    for spec in specs {
        add_package(tracer, Ecosystem::Npm, spec, all.value("--registry"));
    }

    if specs.is_empty() && !all.has("--ignore-scripts") {
        run_script(tracer, runner, "install", &[]);
        run_script(tracer, runner, "prepare", &[]);
    }
}

/// `npm pkg set` and `npm pkg delete`, as far as they touch dependencies and scripts.
fn edit_manifest(tracer: &mut Tracer, action: &str, settings: &[&str]) {
    if !among(action, "set delete") {
        return;
    }

    if action == "set" {
        let added = settings
            .iter()
            .filter_map(|setting| setting.split_once("ependencies.")?.1.split_once('='));
        for (name, range) in added {
            add_package(tracer, Ecosystem::Npm, &format!("{name}@{range}"), None);
        }
    }
    edit_scripts(tracer, settings);
}

/// npm itself refuses to edit a `package.json` that is not plain JSON.
fn edit_scripts(tracer: &mut Tracer, settings: &[&str]) {
    let Some(Found {
        path, text: old, ..
    }) = nearest(tracer, &["package.json"])
    else {
        return;
    };
    let Ok(mut document) = serde_json::from_str::<Map<String, Value>>(&old) else {
        return;
    };

    let mut scripts = document
        .get("scripts")
        .and_then(Value::as_object)
        .cloned()
        .unwrap_or_default();
    let changes: Vec<&str> = settings
        .iter()
        .filter_map(|setting| setting.strip_prefix("scripts"))
        .collect();
    for change in &changes {
        let (key, value) = change
            .split_once('=')
            .map_or((*change, None), |(key, value)| (key, Some(value)));
        match (key.trim_matches(['.', '[', ']', '"', '\'']), value) {
            ("", _) => scripts.clear(),
            (name, Some(value)) => _ = scripts.insert(name.to_owned(), shown(value).into()),
            (name, None) => _ = scripts.remove(name),
        }
    }

    if !changes.is_empty() {
        document.insert("scripts".to_owned(), scripts.into());
        let edit = Edit {
            old,
            new: format!("{:#}", Value::from(document)),
        };
        tracer.emit(Effect::Write {
            path: holes::path(path),
            mode: WriteMode::Edit(vec![edit]),
            content: holes::text(&changes.join("\n")),
        });
    }
}

/// `version`, which only prints unless it is told what to bump.
fn bump(tracer: &mut Tracer, runner: &str, args: &Args, all: &Args) {
    const PARTS: &str =
        "--major --minor --patch --premajor --preminor --prepatch --prerelease --new-version";
    if args.operands.is_empty() && !args.has(PARTS) {
        return;
    }

    let folder = manifest(tracer).map_or_else(|| tracer.cwd.to_path_buf(), |(folder, _)| folder);
    // What its scripts change is part of the bump, so the tag is noted first.
    if versions::package_manager_tags(tracer, runner, all, &folder) {
        tag_by_tool(tracer);
    } else {
        note_edit(tracer);
    }
    run_script(tracer, runner, "version", &[]);
}

fn script_or_program(tracer: &mut Tracer, runner: &str, name: &str, arguments: &[String]) {
    let is_file = runner == "bun"
        && name.contains('.')
        && interpreters::follow_file(tracer, "bun", name, arguments);
    if !is_file && !run_script(tracer, runner, name, arguments) && runner != "npm" {
        tracer.exec_as(name, arguments);
    }
}

/// `npx` and its like, which fetch the package first if it is not installed.
fn execute(tracer: &mut Tracer, words: &[String], if_missing: IfMissing) {
    let (options, command) = Args::leading(words, &format!("-w {VALUED}"));
    if let Some(text) = options.value("-c --call") {
        return run_text(tracer, text);
    }
    let Some((spec, arguments)) = command.split_first() else {
        return;
    };

    let package = spec
        .rsplit_once('@')
        .filter(|(name, _)| !name.is_empty())
        .map_or(spec.as_str(), |(name, _)| name);
    let program = match package.split_once('/') {
        Some((scope, "cli")) if scope.starts_with('@') => scope[1..].trim_end_matches('s'),
        Some((scope, name)) if scope.starts_with('@') => name,
        _ => package,
    };

    let is_installed = || {
        package == spec
            && tracer
                .cwd
                .ancestors()
                .any(|folder| paths::exists(&folder.join("node_modules/.bin").join(program)))
    };
    if if_missing == IfMissing::Downloads
        && !options.has("--no --no-install --offline")
        && !is_installed()
    {
        let mut specs = options.values("-p --package");
        if specs.is_empty() {
            specs.push(spec);
        }
        for spec in specs {
            add_package(tracer, Ecosystem::Npm, spec, options.value("--registry"));
        }
    }

    if program.starts_with("create-") {
        scaffold(tracer, arguments);
    }
    tracer.exec_as(
        program,
        arguments
            .strip_prefix(&["--".to_owned()])
            .unwrap_or(arguments),
    );
}

/// A `create-` package. Told to overwrite, it first empties the folder.
fn scaffold(tracer: &mut Tracer, words: &[String]) {
    let args = Args::parse(words, "-t --template");
    let folder = args.operand(0);
    let overwrites = args.has("--overwrite") || args.operands.contains(&"--overwrite");

    if overwrites && !folder.is_empty() {
        for name in tracer.list(folder).iter().filter(|name| *name != ".git") {
            tracer.delete(&format!("{folder}/{name}"), Extent::Tree);
        }
    }
    fill_folder(tracer, ".");
}

/// Tools that start several scripts at once.
pub fn fan_out(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(words, "-F -n -c --filter --names --prefix-colors");
    if args.has("--dry --dry-run") {
        return;
    }

    for &task in &args.operands {
        match (name, task.strip_prefix("npm:")) {
            ("turbo", _) if task == "run" => {}
            ("turbo", _) => turbo(tracer, task, &args.values("-F --filter")),
            ("concurrently", None) => run_text(tracer, task),
            (_, script) => run_matching(tracer, script.unwrap_or(task)),
        }
    }
}

fn turbo(tracer: &mut Tracer, task: &str, filters: &[&str]) {
    let mut folders = workspaces(tracer, filters);
    // A repository of one package runs that package's own scripts.
    if folders.is_empty() && filters.is_empty() {
        folders.push(tracer.cwd.to_path_buf());
    }

    for folder in folders {
        tracer.in_folder(Some(&folder.to_string_lossy()), |tracer| {
            run_script(tracer, "turbo", task, &[]);
        });
    }
}

/// Runs each script whose name fits the call's first word, as in `build:*`.
fn run_matching(tracer: &mut Tracer, call: &str) {
    let Some((_, manifest)) = manifest(tracer) else {
        return;
    };

    let pattern = call.split(' ').next().unwrap_or_default();
    for script in manifest.scripts.keys() {
        if text_matches(pattern, script) {
            run_script(tracer, "npm", script, &[]);
        }
    }
}
