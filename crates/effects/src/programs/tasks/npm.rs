//! npm, pnpm, Yarn and Bun.

use std::collections::BTreeMap;
use std::path::PathBuf;

use model::{Ecosystem, Edit, Effect, Extent, WriteMode};
use platform::paths::{self, text_matches};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::workspaces::workspaces;
use crate::args::{Args, among, quoted};
use crate::holes::{self, shown};
use crate::languages::shell::run_text;
use crate::programs::git::tag_by_tool;
use crate::programs::installs::add_package;
use crate::programs::tables::note_edit;
use crate::programs::tasks::{follow_task, nearest};
use crate::programs::unpacking::fill_folder;
use crate::programs::{interpreters, versions};
use crate::state::{Player, Tracer};

const VALUED: &str = "-C -F -p -c --prefix --cwd --dir --filter --workspace --package --call --registry --tag --access --loglevel \
    --otp --preid --message -m --save-prefix --omit --include --cache --reporter --before --os --cpu --libc --install-strategy \
    --userconfig --network-timeout --network-concurrency --fetch-timeout --fetch-retries --store-dir --cache-folder \
    --modules-folder --mutex";
const INSTALLS: &str = "install i in add a ci isntall";
/// Subcommands that are never the name of a script, even where `run` may be left out.
const OWN: &str = "audit bin cache config create doctor env fetch help info init link list ls login logout outdated pack patch pm \
    prune rebuild remove rm root search set store uninstall unlink up update upgrade view whoami why dedupe";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    scripts: BTreeMap<String, Value>,
}

/// To npm, `-w` names a workspace. To pnpm it is a switch.
fn valued(runner: &str) -> String {
    if runner == "npm" {
        format!("-w {VALUED}")
    } else {
        VALUED.to_owned()
    }
}

fn manifest(tracer: &mut Tracer) -> Option<(PathBuf, Manifest)> {
    let (folder, _, text) = nearest(tracer, &["package.json"])?;
    // Bun takes comments and trailing commas.
    Some((
        folder,
        jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()?,
    ))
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
        return execute(tracer, words, true);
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
            (filters, rest) = (vec![package.as_str()], after)
        }
        [command, _, after @ ..] if command == "workspaces" => {
            (in_all, rest) = (
                true,
                Args::leading(after, "-j --jobs --from --include --exclude").1,
            )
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

fn subcommand(tracer: &mut Tracer, runner: &str, words: &[String], all: &Args) {
    let (command, rest) = words
        .split_first()
        .map_or(("install", words), |(command, rest)| {
            (command.as_str(), rest)
        });
    let args = Args::parse(rest, &valued(runner));
    match command {
        // Only Yarn installs when it is given no subcommand.
        _ if words.is_empty() && (runner != "yarn" || all.has("-v -h --version --help")) => {}
        "run" | "run-script" | "rum" | "urn" => {
            if let Some((script, arguments)) = Args::leading(rest, &valued(runner)).1.split_first()
            {
                let arguments = if runner == "npm" {
                    crate::args::owned(args.operands_from(1))
                } else {
                    arguments.to_vec()
                };
                script_or_program(tracer, runner, script, &arguments);
            }
        }
        "exec" | "x" | "dlx" => execute(tracer, rest, command != "exec" || runner == "npm"),
        "init" | "create" if !args.has("-h --help") => {
            match (args.operand(0), args.operand(0).split_once('/')) {
                ("", _) => fill_folder(tracer, "."),
                (template, scoped) => {
                    let package = match scoped {
                        Some((scope, name)) => format!("{scope}/create-{name}"),
                        None if template.starts_with('@') => match template[1..].split_once('@') {
                            Some((scope, version)) => format!("@{scope}/create@{version}"),
                            None => format!("{template}/create"),
                        },
                        None => format!("create-{template}"),
                    };
                    execute(
                        tracer,
                        &[&[package], rest.get(1..).unwrap_or_default()].concat(),
                        true,
                    );
                }
            }
        }
        "pkg" => edit_manifest(tracer, args.operand(0), args.operands_from(1)),
        "pm" if args.operand(0) == "pkg" => {
            edit_manifest(tracer, args.operand(1), args.operands_from(2))
        }
        "global" | "npm" => subcommand(tracer, runner, rest, all),
        _ if args.has("-h --help") => {}
        // `npm version` tags even with `--dry-run`.
        "version" | "verison" | "vers" | "versi" | "versio" if runner != "bun" => {
            bump(tracer, runner, &args, all)
        }
        "pm" if runner == "bun" && args.operand(0) == "version" => bump(
            tracer,
            runner,
            &Args::parse(&rest[1..], &valued(runner)),
            all,
        ),
        _ if all.has("--dry-run")
            && among(command, "publish unpublish deprecate install i add") => {}
        "publish" => {
            if runner == "yarn"
                && args.has("--new-version --major --minor --patch")
                && !args.has("--no-git-tag-version")
            {
                tag_by_tool(tracer);
            }
            tracer.emit(Effect::Publish(format!("{runner} publish")));
        }
        "unpublish" | "deprecate" => tracer.emit(Effect::Destroy(
            "withdraws a published package that others may depend on".to_owned(),
        )),
        "token" if among(args.operand(0), "create revoke") => tracer.emit(
            Effect::RotateCredential("creates or revokes a registry token".to_owned()),
        ),
        "config" | "get"
            if args.operands.iter().any(|key| key.contains("_auth"))
                && !among(args.operand(0), "set delete del rm unset") =>
        {
            tracer.print_credential("a registry token")
        }
        _ if among(command, INSTALLS) => {
            args.operands.iter().for_each(|spec| {
                add_package(tracer, Ecosystem::Npm, spec, all.value("--registry"))
            });
            if args.operands.is_empty() && !all.has("--ignore-scripts") {
                ["install", "prepare"]
                    .iter()
                    .for_each(|script| _ = run_script(tracer, runner, script, &[]));
            }
        }
        "test" | "t" | "build" if runner == "bun" => {}
        "test" | "t" | "tst" => _ = run_script(tracer, runner, "test", rest),
        _ if among(command, OWN) || (runner == "npm" && !among(command, "start stop restart")) => {}
        _ => script_or_program(tracer, runner, command, rest),
    }
}

/// `npm pkg set` and `npm pkg delete`, as far as they touch dependencies and scripts.
fn edit_manifest(tracer: &mut Tracer, action: &str, settings: &[&str]) {
    if !among(action, "set delete") {
        return;
    }
    let added = settings
        .iter()
        .filter_map(|setting| setting.split_once("ependencies.")?.1.split_once('='));
    for (name, range) in added.filter(|_| action == "set") {
        add_package(tracer, Ecosystem::Npm, &format!("{name}@{range}"), None);
    }

    let Some((_, path, old)) = nearest(tracer, &["package.json"]) else {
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
fn execute(tracer: &mut Tracer, words: &[String], downloads: bool) {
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
    if downloads && !options.has("--no --no-install --offline") && !is_installed() {
        let named = options.values("-p --package");
        for spec in if named.is_empty() {
            vec![spec.as_str()]
        } else {
            named
        } {
            add_package(tracer, Ecosystem::Npm, spec, options.value("--registry"));
        }
    }
    if program.starts_with("create-") {
        let args = Args::parse(arguments, "-t --template");
        // Told to overwrite, these first empty the folder.
        if args.has("--overwrite") || args.operands.contains(&"--overwrite") {
            let contents = tracer
                .list(args.operand(0))
                .into_iter()
                .filter(|name| name != ".git" && !args.operand(0).is_empty());
            contents.for_each(|name| {
                tracer.delete(&format!("{}/{name}", args.operand(0)), Extent::Tree)
            });
        }
        fill_folder(tracer, ".");
    }
    tracer.exec_as(
        program,
        arguments
            .strip_prefix(&["--".to_owned()])
            .unwrap_or(arguments),
    );
}

/// Tools that start several scripts at once.
pub fn fan_out(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(words, "-F -n -c --filter --names --prefix-colors");
    for task in args
        .operands
        .iter()
        .filter(|_| !args.has("--dry --dry-run"))
    {
        match (name, task.strip_prefix("npm:")) {
            ("turbo", _) if *task == "run" => {}
            ("turbo", _) => {
                let mut folders = workspaces(tracer, &args.values("-F --filter"));
                // A repository of one package runs that package's own scripts.
                if folders.is_empty() && !args.has("-F --filter") {
                    folders.push(tracer.cwd.to_path_buf());
                }
                for folder in folders {
                    tracer.in_folder(Some(&folder.to_string_lossy()), |tracer| {
                        _ = run_script(tracer, "turbo", task, &[])
                    });
                }
            }
            ("concurrently", None) => run_text(tracer, task),
            (_, script) => {
                let scripts = manifest(tracer)
                    .map(|(_, manifest)| manifest.scripts)
                    .unwrap_or_default();
                let pattern = script.unwrap_or(task).split(' ').next().unwrap_or_default();
                scripts
                    .keys()
                    .filter(|script| text_matches(pattern, script))
                    .for_each(|script| _ = run_script(tracer, "npm", script, &[]));
            }
        }
    }
}
