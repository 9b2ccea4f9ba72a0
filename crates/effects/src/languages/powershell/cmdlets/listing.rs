//! Cmdlets that print paths.

use super::parameters::Parameters;
use super::{environment_name, path};
use crate::holes::{ENVIRONMENT, UNKNOWN};
use crate::state::Tracer;

/// `Get-ChildItem`. Its first positional argument is the folder, and any other is a pattern.
pub fn list(tracer: &mut Tracer, mut given: Parameters) {
    let mut roots = given.values("path literalpath");
    roots.extend(given.take_positional());
    if roots.is_empty() {
        roots.push(".".to_owned());
    }

    for root in roots {
        let root = path(tracer, &root);
        match environment_name(&root) {
            Some(name) => list_variables(tracer, &given, name),
            None => list_files(tracer, &given, &root),
        }
    }
}

/// `Get-Item`, which gives a folder itself and not what is in it.
pub fn get(tracer: &mut Tracer, mut given: Parameters) {
    for path in given.paths(tracer) {
        match environment_name(&path) {
            Some(name) => list_variables(tracer, &given, name),
            None => tracer.print(&format!("{}\n", tracer.absolute(&path).display())),
        }
    }
}

fn list_variables(tracer: &mut Tracer, given: &Parameters, name: &str) {
    let is_all = name.is_empty() || (name.contains('*') && secrets::mentions_secrets(name));
    let values = if is_all {
        ENVIRONMENT.to_owned()
    } else {
        tracer.variable(name)
    };

    let names_only = given.has_exactly("name");
    tracer.print(if names_only { UNKNOWN } else { &values });
}

fn list_files(tracer: &mut Tracer, given: &Parameters, root: &str) {
    let mut patterns = [given.values("filter include"), given.positional.clone()].concat();
    let (parent, last) = root.rsplit_once('/').unwrap_or((".", root));
    let folder = if last.contains('*') { parent } else { root };
    if last.contains('*') && patterns.is_empty() {
        patterns.push(last.to_owned());
    }

    let is_file = tracer.is_folder(folder) == Some(false);
    let mut find = vec!["find", folder, "-mindepth", if is_file { "0" } else { "1" }];
    if !given.has("recurse") {
        find.extend(["-maxdepth", "1"]);
    }
    if given.has_exactly("file") {
        find.extend(["-type", "f"]);
    }
    if given.has("directory") {
        find.extend(["-type", "d"]);
    }

    let hidden = ["/.*", "/*/.*"].map(|below| folder.trim_end_matches('/').to_owned() + below);
    if !given.has("force hidden") {
        for pattern in &hidden {
            find.extend(["!", "-path", pattern]);
        }
    }

    if let Some((first, others)) = patterns.split_first() {
        find.extend(["(", "-iname", first]);
        for pattern in others {
            find.extend(["-o", "-iname", pattern]);
        }
        find.push(")");
    }

    tracer.exec_words(&find);
}

/// `Resolve-Path`
pub fn resolve(tracer: &mut Tracer, mut given: Parameters) {
    for path in given.paths(tracer) {
        tracer.print(&format!("{path}\n"));
    }
}

/// `Join-Path`
pub fn join(tracer: &mut Tracer, given: Parameters) {
    let pieces = [
        given.values("path"),
        given.values("childpath"),
        given.positional,
    ]
    .concat();
    tracer.print(&(pieces.join("/") + "\n"));
}
