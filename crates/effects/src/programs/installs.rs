//! Python's and Rust's package managers: what they would add, and what they would run.

use model::{Ecosystem, Effect, Package};
use shell::Args;

use super::tables;
use super::tasks::manifests;
use crate::holes;
use crate::state::{Player, Site, Tracer};
use crate::words::{among, owned};

const PYTHON_VALUED: &str = "-r -c -e -i -f -t -p -G -E -C --requirement --constraint --editable \
    --index-url --extra-index-url --index --default-index --find-links --target --python --group --extra \
    --with --from --spec --project --directory --package --source --env-file --prefix --optional \
    --platform --python-version --only-binary --no-binary --timeout --trusted-host --cache-dir \
    --upgrade-package --with-requirements --with-editable --only-group --no-group --index-strategy \
    --prerelease --resolution --exclude-newer --link-mode --python-platform --torch-backend \
    --config-settings";
/// Options that take a value when installing. To `run`, `--script` is a switch.
const INSTALL_VALUED: &str = "--script --branch --tag --rev --marker --bounds --extras --without \
    --categories --pip-args --suffix --progress-bar --retries --proxy --cert --log --report --root --src \
    --upgrade-strategy --root-user-action --use-feature --use-deprecated";
const CARGO_VALUED: &str = "-F -p -C -j --features --package --path --git --branch --tag --rev --registry \
    --version --vers --rename --root --target --manifest-path --bin --profile --target-dir --index --color \
    --config --example";

/// Notes nothing on another machine, or for a spec that names no package in a registry, or whose name has
/// holes.
pub fn add_package(tracer: &mut Tracer, ecosystem: Ecosystem, spec: &str, registry: Option<&str>) {
    if tracer.site == Site::Here
        && let Some(mut package) = Package::parse(ecosystem, spec, &tracer.cwd, registry)
        && holes::is_known(&package.name)
    {
        package.range.take_if(|range| !holes::is_known(range));
        package.version.take_if(|version| !holes::is_known(version));
        tracer.emit(Effect::AddPackage(package));
    }
}

/// pip, uv, pipx, Poetry, Pipenv and PDM.
pub fn python(tracer: &mut Tracer, name: &str, words: &[String]) {
    let args = Args::parse(words, &format!("{PYTHON_VALUED} {INSTALL_VALUED}"));
    let (global, rest) = Args::leading(words, PYTHON_VALUED);
    let after = |count: usize| rest.get(count..).unwrap_or_default();

    match (name, args.operand(0), args.operand(1)) {
        ("uvx", ..) => run(tracer, name, &global, words, Origin::Registry),
        ("uv", "tool", "run") => run(tracer, name, &global, after(2), Origin::Registry),
        ("pipx", "run", _) => run(tracer, name, &global, after(1), Origin::Registry),
        (_, "run", _) => run(tracer, name, &global, after(1), Origin::Project),
        // These install what the project declares, and take no names.
        ("poetry" | "pdm", "install", _) => {}
        ("uv", "pip" | "tool", "install") | (_, "install" | "add", _)
            if !args.has("--dry-run --no-index -h --help") =>
        {
            let registry = args.value("-i --index-url --index --default-index");
            let is_grouped = among(args.operand(0), "pip tool");
            for spec in args.operands_from(if is_grouped { 2 } else { 1 }) {
                add_package(tracer, Ecosystem::Python, spec, registry);
            }
        }
        _ => tables::run(tracer, name, words),
    }
}

/// Where a program that is run comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Project,
    Registry,
}

/// `words` are those after `run`.
fn run(tracer: &mut Tracer, name: &str, global: &Args, words: &[String], origin: Origin) {
    let (options, command) = Args::leading(words, PYTHON_VALUED);
    let Some((program, arguments)) = command.split_first() else {
        return;
    };
    if manifests::follow(tracer, name, command) {
        return;
    }

    let lists = options.values("--with");
    let mut specs: Vec<&str> = lists.iter().flat_map(|list| list.split(',')).collect();
    if origin == Origin::Registry {
        specs.push(options.value("--from --spec").unwrap_or(program));
    }
    let registry = options.value("--index-url --index --default-index");
    for spec in specs {
        add_package(tracer, Ecosystem::Python, spec, registry);
    }

    let folder = options
        .value("--directory")
        .or(global.value("-C --directory"));
    tracer.in_folder(folder, |tracer| {
        if options.has("-m --module") {
            tracer.exec_as("python", &[&["-m".to_owned()], command].concat());
        } else if program.ends_with(".py") || program == "-" {
            tracer.exec_as("python", command);
        } else {
            let without_version = program.split(['@', '=']).next().unwrap_or(program);
            tracer.exec_as(without_version, arguments);
        }
    });
}

pub fn cargo(tracer: &mut Tracer, _: &str, words: &[String]) {
    let words = &words[usize::from(words.first().is_some_and(|first| first.starts_with('+')))..];
    let args = Args::parse(words, CARGO_VALUED);

    match args.operand(0) {
        "add" | "install" if !args.has("--path --git --list --dry-run -h --help") => {
            for spec in args.operands_from(1) {
                let spec = args
                    .value("--version --vers")
                    .map_or_else(|| (*spec).to_owned(), |version| format!("{spec}@{version}"));
                add_package(tracer, Ecosystem::Cargo, &spec, args.value("--registry"));
            }
        }
        "make" => _ = manifests::follow(tracer, "cargo make", &owned(args.operands_from(1))),
        "sqlx" => tracer.exec(words),
        _ => tables::run(tracer, "cargo", words),
    }
}
