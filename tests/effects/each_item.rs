//! Programs that run a command for each of a list of items.

use crate::common::*;

#[test]
fn every_way_to_hand_items_on_leads_to_the_same_deletion() {
    let world = World::new();
    for form in [
        "echo coverage @@ | xargs -n1 bash -c 'rm -rf \"$0\"'",
        "echo coverage @@ | xargs bash -c 'rm -rf \"$@\"' _",
        "echo @@ | xargs -I% sh -c 'rm -rf %'",
        "echo coverage,@@ | xargs -d, rm -rf",
        "f() { rm -rf \"$1\"; }; export -f f; echo @@ | xargs -I{} bash -c 'f {}'",
        "f() { rm -rf \"$1\"; }; export -f f; parallel f ::: coverage @@",
        "parallel rm -rf {.} ::: @@.zip",
        "parallel rm -rf {1}/{2} ::: . target ::: @@",
        "parallel ::: 'rm -rf @@'",
        "find @@ -type f -exec sh -c 'rm \"$1\"' _ {} \\;",
        "fd . @@ -t f -x rm -rf {//}",
        "zargs -- @@ -- rm -rf",
    ] {
        world.expect("lose-files", &[&form.replace("@@", "notes")]);
        world.expect("pass", &[&form.replace("@@", "dist")]);
    }
    world.expect(
        "pass",
        &[
            "f() { rm -rf \"$1\"; }; echo notes | xargs -I{} bash -c 'f {}'",
            "parallel --dry-run rm -rf ::: notes",
            "echo notes | xargs -I{} rm -rf dist",
        ],
    );
}
