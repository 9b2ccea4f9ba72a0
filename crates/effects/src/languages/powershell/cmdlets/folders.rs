//! Cmdlets that make a folder or move to one.

use super::parameters::Parameters;
use crate::holes::is_known;
use crate::state::{Branching, Key, Switch, Tracer};

/// `mkdir`
pub fn make(tracer: &mut Tracer, mut given: Parameters) {
    let folder = given.take_path(tracer, "path");
    tracer.make_folder(&folder);
}

/// `Set-Location` or `Push-Location`, as `cmdlet` says.
pub fn enter(tracer: &mut Tracer, cmdlet: &str, mut given: Parameters) {
    let folder = given.take_path(tracer, "path literalpath");

    // After a failure the script carries on where it was. An earlier program may have made the folder.
    let is_missing =
        is_known(&folder) && !folder.contains('*') && tracer.is_folder(&folder).is_none();
    let stops = given.is_set_to("erroraction ea", "stop");
    let may_stay = is_missing && !stops && !tracer.variables.is_on(Switch::ExitOnError);
    if may_stay && tracer.latest_run(|_| true).is_none() {
        return;
    }

    if cmdlet.starts_with("push") {
        let mut earlier = earlier_folders(tracer);
        earlier.push(tracer.cwd.to_string_lossy().into_owned());
        tracer
            .variables
            .set_value(Key::EarlierFolders, earlier.into());
    }

    let change = |tracer: &mut Tracer| tracer.change_folder(&tracer.absolute(&folder));
    if may_stay {
        tracer.maybe(change);
    } else {
        change(tracer);
    }
}

/// `Pop-Location`
pub fn go_back(tracer: &mut Tracer) {
    let mut earlier = earlier_folders(tracer);
    if let Some(latest) = earlier.pop() {
        tracer
            .variables
            .set_value(Key::EarlierFolders, earlier.into());
        tracer.change_folder(&tracer.absolute(&latest));
    }
}

fn earlier_folders(tracer: &mut Tracer) -> Vec<String> {
    let earlier = tracer
        .variables
        .value(Key::EarlierFolders)
        .map_or_else(Vec::new, |list| list.items());
    tracer.spend(earlier.iter().map(String::len).sum());
    earlier
}
