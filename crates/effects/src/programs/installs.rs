//! Python's and Rust's package managers: what they would add, and what they would run.

use model::{Ecosystem, Effect, Package};

use super::tables;
use crate::args::{Args, among};
use crate::holes;
use crate::state::{Player, Site, Tracer};

const PYTHON_VALUED: &str = "-r -c -e -i -f -t -p -G -E -C --requirement --constraint --editable --index-url --extra-index-url --index \
    --default-index --find-links --target --python --group --extra --with --from --spec --project --directory --package --source \
    --env-file --prefix --optional --platform --python-version --only-binary --no-binary --timeout --trusted-host --cache-dir --upgrade-package \
    --with-requirements --with-editable --only-group --no-group --index-strategy --prerelease --resolution --exclude-newer --link-mode \
    --python-platform --torch-backend --config-settings";
/// Options that take a value when installing. To `run`, `--script` is a switch.
const INSTALL_VALUED: &str = "--script --branch --tag --rev --marker --bounds --extras --without --categories --pip-args --suffix \
    --progress-bar --retries --proxy --cert --log --report --root --src --upgrade-strategy --root-user-action --use-feature --use-deprecated";
const CARGO_VALUED: &str = "-F -p -C -j --features --package --path --git --branch --tag --rev --registry --version --vers --rename \
    --root --target --manifest-path --bin --profile --target-dir --index --color --config --example";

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

pub fn run(tracer: &mut Tracer, name: &str, words: &[String]) {
    if name == "cargo" {
        return cargo(tracer, words);
    }
    let args = Args::parse(words, &format!("{PYTHON_VALUED} {INSTALL_VALUED}"));
    let (global, rest) = Args::leading(words, PYTHON_VALUED);
    let skipped = match (name, args.operand(0), args.operand(1)) {
        ("uvx", ..) => 0,
        ("uv", "tool", "run") => 2,
        (_, "run", _) => 1,
        // These install what the project declares, and take no names.
        ("poetry" | "pdm", "install", _) => return,
        ("uv", "pip" | "tool", "install") | (_, "install" | "add", _)
            if !args.has("--dry-run --no-index -h --help") =>
        {
            let registry = args.value("-i --index-url --index --default-index");
            let specs = args.operands_from(if among(args.operand(0), "pip tool") {
                2
            } else {
                1
            });
            return specs
                .iter()
                .for_each(|spec| add_package(tracer, Ecosystem::Python, spec, registry));
        }
        _ => return tables::run(tracer, name, words),
    };
    let (options, command) = Args::leading(
        if skipped == 0 {
            words
        } else {
            rest.get(skipped..).unwrap_or_default()
        },
        PYTHON_VALUED,
    );
    let Some((program, arguments)) = command.split_first() else {
        return;
    };
    if super::tasks::manifests::follow(tracer, name, command) {
        return;
    }
    let downloads = skipped != 1 || name == "pipx";
    for spec in options
        .values("--with")
        .into_iter()
        .flat_map(|list| list.split(','))
        .chain(downloads.then(|| options.value("--from --spec").unwrap_or(program)))
    {
        add_package(
            tracer,
            Ecosystem::Python,
            spec,
            options.value("--index-url --index --default-index"),
        );
    }
    tracer.in_folder(
        options
            .value("--directory")
            .or(global.value("-C --directory")),
        |tracer| match program.as_str() {
            _ if options.has("-m --module") => {
                tracer.exec(&[&["python".to_owned(), "-m".to_owned()], command].concat())
            }
            script if script.ends_with(".py") || script == "-" => tracer.exec_as("python", command),
            _ => tracer.exec_as(
                program.split(['@', '=']).next().unwrap_or(program),
                arguments,
            ),
        },
    );
}

fn cargo(tracer: &mut Tracer, words: &[String]) {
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
        "make" => {
            _ = super::tasks::manifests::follow(
                tracer,
                "cargo make",
                &crate::args::owned(args.operands_from(1)),
            )
        }
        "sqlx" => tracer.exec(words),
        _ => tables::run(tracer, "cargo", words),
    }
}
