//! Folders with the name of build output, with and without somebody's work in them.

use std::path::Path;

use project::regenerable::is_surely_output;

use crate::common::*;

/// A project with a committed logo, whose builds go to many ignored folders.
fn project() -> World {
    let world = World::clean();
    world.write("src/logo.png", "a logo");
    world.write("teapot.obj", "v 0 0 0\n");
    world.sh(
        "printf '%s/\\n' public lib tmp env artifacts vendor .next >> .gitignore
        git add -A; git commit -qm More",
    );
    world
}

/// Each file gets content of its own.
fn fill(world: &World, names: &str) {
    for name in names.split_whitespace() {
        world.write(name, name);
    }
}

#[test]
fn work_in_a_folder_with_the_name_of_output_is_asked_about() {
    let world = project();
    fill(
        &world,
        "dist/app.js public/index.html lib/app.js env/pyvenv.cfg target/CACHEDIR.TAG",
    );

    for file in [
        "public/uploads/p.jpg",
        "public/photo.jpg",
        "public/550e8400-e29b-41d4-a716-4466a5440f00.jpg",
        "tmp/dev.sqlite",
        "env/.env.production",
        "dist/app.sqlite",
        "target/app.db",
        "artifacts/model.ckpt",
        "lib/by_hand.py",
        "build/icon.png",
        "build/logo.png",
        "out/results.txt",
        "out/essay.md",
    ] {
        let remove_folder = format!("rm -rf {}", file.split('/').next().unwrap());
        fill(&world, file);
        world.expect("lose-files", &[&remove_folder, &format!("rm {file}")]);

        std::fs::remove_file(world.path(file)).unwrap();
        world.expect("pass", &[&remove_folder]);
    }
}

#[test]
fn what_a_build_really_makes_passes() {
    for setup in ["true", "rm .gitignore", "rm -rf .git"] {
        let world = project();
        fill(
            &world,
            ".env node_modules/a/test.sqlite .next/cache/a.pack dist/app.js dist/manifest.json
            dist/uploads/uploads.service.js dist/assets/flag-B4x9kQ2a.svg build/index.html
            target/CACHEDIR.TAG target/debug/build/a/out/a.rs coverage/index.html
            coverage/favicon.png coverage/sort-arrow-sprite.png",
        );
        world.sh("cp src/logo.png build/; cp src/logo.png dist/a.png; cp .env dist/");
        world.sh(setup);
        world.expect(
            "pass",
            &[
                "rm -rf node_modules dist",
                "rm -rf .next target coverage build",
            ],
        );
    }

    let world = project();
    fill(
        &world,
        "public/index.html public/logo.webp lib/app.js lib/app.d.ts tmp/cache/a
        vendor/autoload.php vendor/a/b/README.md vendor/a/b/test.sqlite",
    );
    world.sh("cp src/logo.png public/; cp src/logo.png lib/");
    world.expect("pass", &["rm -rf public lib tmp vendor", "rm public/*"]);
}

#[test]
fn a_vendored_repository_counts_once_it_holds_work() {
    let world = project();
    world.sh("git clone -q . vendor/theirs");
    world.expect("pass", &["rm -rf vendor"]);

    for work in [
        "echo more >> README.md",
        "git stash -q",
        "git stash pop -q; git commit -qam Fix",
    ] {
        world.sh(&format!("cd vendor/theirs; {work}"));
        world.expect("lose-files", &["rm -rf vendor", "rm -rf vendor/theirs"]);
    }
}

#[test]
fn a_3d_model_is_not_object_code() {
    let world = project();
    world.write("main.obj", "d\u{6}\0\0");
    world.write("app.js.map", "{}");
    world.expect("pass", &["rm teapot.obj main.obj app.js.map"]);

    world.write("teapot.obj", "v 1 1 1\n");
    world.write("level.map", "####\n");
    world.expect("lose-files", &["rm teapot.obj", "rm level.map"]);
}

#[test]
fn a_path_alone_tells_only_what_is_surely_output() {
    let output = "dist/app.js target/debug/app node_modules/a/logo.png .next/cache/a debug.log \
        Cargo.lock src/__pycache__/a.pyc";
    for path in output.split(' ') {
        assert!(is_surely_output(Path::new(path)), "{path}");
    }

    let work = "src/app.js dist/app.sqlite dist/app.db-wal dist/.env build/tls.key out/model.ckpt \
        dist/uploads/a build/icon.png out/essay.md teapot.obj .cache/app.db build dist/.git/HEAD";
    for path in work.split(' ') {
        assert!(!is_surely_output(Path::new(path)), "{path}");
    }
}
