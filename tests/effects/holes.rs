//! Effects say what is not known, and report what happens even where no rule objects.

use crate::common::*;

#[test]
fn no_character_in_a_call_stands_for_an_unknown_part() {
    let world = World::new();
    world.write("notes/wait….md", "mine\n");
    for command in [
        "echo \u{40003}",
        "echo $'\\U00040003'",
        "printf '\\U00040003'",
        "echo \u{40001} | sh",
    ] {
        world.expect("pass", &[command]);
    }

    world.expect_effects(&[
        ("rm notes/wait….md", &["deletes notes/wait….md"]),
        ("rm -f notes/….md", &["deletes notes/….md"]),
        (
            "rm -f notes/$((1)).md",
            &["deletes notes/….md, which is only known at run time"],
        ),
    ]);
    world.expect("pass", &["rm -f notes/….md"]);
    world.expect("unknown-target", &["rm -f notes/$((1)).md"]);
}

#[test]
fn an_ellipsis_in_a_name_does_not_hide_a_write() {
    let world = World::empty();
    world.expect("intake", &["echo x > later….txt"]);
    world.expect("pass", &["echo x > later$((1)).log"]);
}

#[test]
fn what_passes_is_still_reported() {
    let world = World::new();
    world.write("tidy.sh", "rm \"$((1))\"\n");
    for (command, effect) in [
        ("sh tidy.sh", "deletes …, which is only known at run time"),
        (
            "rm -rf \"$(./pick)/node_modules\"",
            "deletes …/node_modules, which is only known at run time",
        ),
        (
            "ssh example.com rm -rf /tmp/build",
            "deletes /tmp/build on example.com",
        ),
        ("curl localhost:3000", "contacts localhost"),
        (
            "curl -H \"X: $API_KEY\" localhost",
            "sends the variable API_KEY to localhost",
        ),
    ] {
        world.expect("pass", &[command]);
        let effects = world.effects(command);
        assert!(
            effects.iter().any(|own| own == effect),
            "{command}: {effects:?}"
        );
    }
}

#[test]
fn a_part_that_is_not_known_may_close_a_quote() {
    let world = World::new();
    world.expect("pass", &[r#"eval "grep '$(./escape) README.md""#]);
    world.expect("lose-files", &[r#"eval "grep '$(./escape); rm -rf notes""#]);
    world.expect("unparsed", &[r#"eval "grep 'x; rm -rf notes""#]);
}
