//! Cmdlets that read, write, move or delete files.

use model::{Extent, WriteMode};

use super::parameters::Parameters;
use super::{environment_name, folders, listing, path};
use crate::holes::{self, Source};
use crate::state::{Branching, Player, Tracer};
use crate::words::owned;

/// `Remove-Item`
pub fn remove(tracer: &mut Tracer, mut given: Parameters) {
    let is_recursive = given.has("recurse rf fr") || tracer.stdin.is_some();
    let extent = if is_recursive {
        Extent::Tree
    } else {
        Extent::Entry
    };

    if given.values("include filter").is_empty() {
        for path in given.paths(tracer) {
            if environment_name(&path).is_none() {
                tracer.delete(&path, extent);
            }
        }
    } else {
        let ((), found) = tracer.capture(|tracer| listing::list(tracer, given));
        for path in found.lines() {
            tracer.delete(path, extent);
        }
    }
}

/// `Get-Content`
pub fn show(tracer: &mut Tracer, mut given: Parameters) {
    for path in given.paths(tracer) {
        let content = match environment_name(&path) {
            Some(name) => tracer.variable(name),
            None => tracer.read(&path),
        };
        tracer.print(&content);
    }
}

/// `Select-String`, which searches piped text, but looks inside the files of a piped listing.
pub fn search(tracer: &mut Tracer, mut given: Parameters) {
    let pattern = given.take("pattern").unwrap_or_default();
    let options = if given.has("quiet") { "-qe" } else { "-iEe" };
    let mut words = owned(&["grep", options, &pattern]);

    let piped = tracer.input();
    let first_line = piped.lines().next().unwrap_or_default();
    let is_listing = matches!(tracer.holes.sole(first_line), Some(Source::Names(_)));
    if piped.is_empty() || is_listing {
        words.extend(given.paths(tracer));
    }

    tracer.exec(&words);
}

/// `Set-Content` and its kin. `usual` is what the cmdlet does unless its arguments say otherwise.
pub fn write(tracer: &mut Tracer, mut given: Parameters, usual: WriteMode) {
    let file = given.take_path(tracer, "path literalpath filepath");
    let content = given.take("value").unwrap_or_else(|| tracer.input());

    let target = holes::path(tracer.absolute(&file));
    let is_own_content =
        |source: &Source| matches!(source, Source::Content(files) if files.root == target);
    let is_edit = tracer.holes.sources(&content).any(is_own_content);
    let mode = if is_edit || given.has("append noclobber") {
        WriteMode::Modify
    } else {
        usual
    };

    tracer.write(&file, mode, &content);
}

/// `New-Item`, which leaves a file that is there alone unless it is forced.
pub fn create(tracer: &mut Tracer, mut given: Parameters) {
    if given.is_set_to("itemtype type", "directory") {
        return folders::make(tracer, given);
    }

    let file = given.take_path(tracer, "path");
    let mode = if given.has("force") {
        WriteMode::Replace
    } else {
        WriteMode::Modify
    };
    tracer.write(&file, mode, &given.values("value").concat());
}

/// `Copy-Item`, which overwrites without being forced. Unless it recurses, it copies nothing in a folder.
pub fn copy(tracer: &mut Tracer, given: Parameters) {
    let option = if given.has("recurse") { "-rf" } else { "-f" };
    if given.values("filter include exclude").is_empty() {
        transfer(tracer, given, &["cp", option, "--"]);
    } else {
        // A copy of a part is no backup.
        tracer.maybe(|tracer| transfer(tracer, given, &["cp", option, "--"]));
    }
}

/// `Move-Item` and `Rename-Item`, which only overwrite when they are forced.
pub fn rename(tracer: &mut Tracer, given: Parameters) {
    let option = if given.has("force") { "-f" } else { "-n" };
    transfer(tracer, given, &["mv", option, "--"]);
}

fn transfer(tracer: &mut Tracer, mut given: Parameters, command: &[&str]) {
    let named_target = given.values("destination newname").pop();
    let target = named_target
        .or_else(|| given.positional.pop())
        .unwrap_or_default();

    let mut words = owned(command);
    words.extend(given.paths(tracer));
    words.push(path(tracer, &target));
    tracer.exec(&words);
}
