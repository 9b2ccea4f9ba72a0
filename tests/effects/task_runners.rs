//! Task runners are followed into their own files, and package managers to what they would add.

use crate::common::*;

/// A world in which no package can be looked up, so that adding an unfamiliar one asks.
fn offline() -> World {
    let world = World::new();
    world.write("../bin/npm", "#!/bin/sh\nexit 1\n");
    world
}

fn with(file: &str, content: &str) -> World {
    let world = offline();
    world.write(file, content);
    world
}

fn with_scripts(scripts: Value) -> World {
    with("package.json", &json!({"scripts": scripts}).to_string())
}

/// Requires that each command adds exactly these packages.
#[track_caller]
fn adds(world: &World, packages: &str, commands: &[&str]) {
    let wrong: Vec<String> = commands
        .iter()
        .filter_map(|command| {
            let report = world.run(&["check", "--json", command]).json();
            let effects = report["effects"].as_array().unwrap().iter();
            let added: Vec<&str> = effects
                .filter_map(|effect| effect.as_str()?.strip_prefix("adds the package "))
                .collect();
            (added.join(" ") != packages).then(|| format!("{command}\n    -> {added:?}"))
        })
        .collect();
    assert!(
        wrong.is_empty(),
        "expected {packages:?}:\n{}",
        wrong.join("\n")
    );
}

#[test]
fn only_names_in_a_registry_are_packages() {
    let world = offline();
    world.expect(
        "risky-package",
        &[
            "npm i obscure",
            "npm i @acme/obscure",
            "npm i @acme/obscure@2",
            "yarn global add obscure",
        ],
    );
    world.expect(
        "pass",
        &[
            "npm i someone/repository",
            "npm i ./vendor/obscure",
            "npm i .",
            "npm i obscure-1.0.0.tgz",
            "npm i github:someone",
            "npm i obscure@file:../obscure",
            "npm i @acme/obscure/deeper",
            "npm i \"obscure-$(./pick)\"",
            "npm i obscure --dry-run",
            "npm i obscure --help",
        ],
    );
}

#[test]
fn the_registry_is_asked_for_the_version_that_would_be_installed() {
    let world = with(
        "../bin/npm",
        "#!/bin/sh\necho \"$2\" > \"$HOME/asked\"\nexit 1\n",
    );
    for (given, asked) in [
        ("obscure", "obscure@latest"),
        ("obscure@1.2.3", "obscure@1.2.3"),
        ("obscure@^1.2.3", "obscure@^1.2.3"),
        ("obscure@1.x", "obscure@1.x"),
        ("obscure@next", "obscure@next"),
        ("\"obscure@$(./pick)\"", "obscure@latest"),
        ("obscure@--force", "obscure@latest"),
        ("alias@npm:obscure@2", "obscure@2"),
    ] {
        world.expect("risky-package", &[&format!("npm i {given}")]);
        assert_eq!(world.read("../asked").trim(), asked, "{given}");
    }
}

#[test]
fn a_declared_package_is_checked_again_only_for_another_exact_version() {
    let world = with("package.json", r#"{"dependencies": {"obscure": "1.0.0"}}"#);
    world.expect(
        "risky-package",
        &["npm i obscure@2.0.0", "npm i obscure@1.0.1-beta.1"],
    );
    world.expect(
        "pass",
        &[
            "npm i obscure@1.0.0",
            "npm i obscure@^1.0.0",
            "npm i obscure@1.0",
            "npm i obscure@1.0.x",
        ],
    );
    world.write("requirements.txt", "reqeusts==1.0\n");
    let verdict = |command| world.run(&["check", "--json", command]).json()["verdict"].clone();
    assert_eq!(verdict("pip install reqeusts==2.0"), "ask");
    assert_eq!(verdict("pip install reqeusts==1.0"), "pass");
    assert_eq!(verdict("pip install 'reqeusts==1.*'"), "pass");
}

#[test]
fn a_prerelease_is_an_exact_version_whatever_its_letters() {
    let world = with("package.json", r#"{"dependencies": {"obscure": "1.0.0"}}"#);
    world.expect(
        "risky-package",
        &["npm i obscure@2.0.0-next.1", "npm i obscure@1.0.1-hotfix"],
    );
}

#[test]
fn python_tools_add_what_they_install_or_download_to_run() {
    let world = World::clean();
    adds(
        &world,
        "reqeusts",
        &[
            "pip install reqeusts",
            "uv pip install 'reqeusts[socks]>=2'",
            "uv tool install reqeusts",
            "poetry add reqeusts",
            "uvx reqeusts",
            "uvx --from reqeusts tool",
            "uv tool run reqeusts",
            "pipx run reqeusts",
            "uv run --with reqeusts pytest",
        ],
    );
    adds(
        &world,
        "",
        &[
            "pip install --dry-run reqeusts",
            "pip install --no-index reqeusts",
            "pip install reqeusts-1.0-py3-none-any.whl",
            "uv run reqeusts",
            "poetry run reqeusts",
        ],
    );
}

#[test]
fn cargo_adds_crates_unless_they_come_from_elsewhere() {
    let world = World::clean();
    adds(
        &world,
        "serde_jsom",
        &[
            "cargo add serde_jsom -F std",
            "cargo +nightly install serde_jsom",
        ],
    );
    adds(
        &world,
        "",
        &[
            "cargo add serde_jsom --path ../json",
            "cargo install --git https://example.com/json serde_jsom",
            "cargo add --dry-run serde_jsom",
        ],
    );
    world.expect("lose-data", &["cargo sqlx database reset"]);
    world.expect("pass", &["cargo sqlx prepare"]);
}

#[test]
fn the_value_of_an_option_is_no_package() {
    adds(
        &World::clean(),
        "",
        &[
            "poetry install --only main",
            "poetry install --without dev --extras docs",
            "pdm install --without dev",
            "pip install --progress-bar off --retries 3 -r requirements.txt",
            "pip install --upgrade-strategy eager --root-user-action ignore -e .",
            "uv pip install --index-strategy unsafe-best-match --prerelease allow -r requirements.txt",
            "uv add --script tool.py -r requirements.txt",
            "uv add git+https://example.com/tool --branch main",
            "cargo install --color never --path .",
            "yarn install --network-timeout 100000",
            "npm ci --fetch-retries 5",
            "npm install --os linux --cpu x64 --install-strategy nested",
            "pnpm install --store-dir store",
        ],
    );
}

#[test]
fn uv_runs_scripts_and_modules() {
    let world = with("wipe.py", "import shutil\nshutil.rmtree('notes')\n");
    world.write("tidy.py", "import shutil\nshutil.rmtree('dist')\n");
    each(
        &world,
        "uv run -m, uv run --module",
        "lose-files",
        "@@ wipe",
        "@@ tidy",
    );
    each(
        &world,
        "uv run, uv run --script",
        "lose-files",
        "@@ wipe.py",
        "@@ tidy.py",
    );
}

#[test]
fn npx_downloads_only_what_is_not_installed() {
    let world = with("node_modules/.bin/tool", "#!/bin/sh\n");
    world.expect(
        "risky-package",
        &[
            "npx obscure",
            "npx tool@2",
            "npx -p obscure other",
            "npm exec obscure",
            "pnpm dlx obscure",
            "yarn dlx obscure",
            "bun x obscure",
        ],
    );
    world.expect(
        "pass",
        &[
            "npx tool",
            "npx @acme/tool",
            "npx @tool/cli",
            "npx --no-install obscure",
            "pnpm exec obscure",
            "yarn exec obscure",
        ],
    );
}

#[test]
fn the_program_behind_npx_is_followed() {
    let world = with("scripts/cli", "#!/bin/sh\nrm -rf notes\n");
    world.write("scripts/wipe", "#!/bin/sh\nrm -rf notes\n");
    each(
        &world,
        "npx rimraf@5, pnpm exec rimraf, npm x -- rimraf",
        "lose-files",
        "@@ notes",
        "@@ dist",
    );
    world.expect(
        "lose-files",
        &[
            "pnpm exec scripts/cli",
            "pnpm exec scripts/wipe",
            "npx -c 'rm -rf notes'",
        ],
    );
    world.expect("publish", &["npx @changesets/cli publish"]);
}

#[test]
fn a_template_is_a_package_under_a_longer_name() {
    let world = World::clean();
    adds(
        &world,
        "create-viet",
        &[
            "npm create viet@latest app",
            "npm init viet",
            "pnpm create viet",
        ],
    );
    adds(&world, "@acme/create", &["npm init @acme"]);
    adds(&world, "@acme/create-app", &["npm init @acme/app@latest"]);
    adds(&world, "", &["npm init -y", "npm init viet --help"]);
    let world = offline();
    world.expect("risky-package", &["npm init obscure", "npm init @acme"]);
    world.expect("pass", &["npm init obscure --help"]);
}

#[test]
fn a_scope_alone_may_have_a_version_as_a_template() {
    adds(
        &World::clean(),
        "@acme/create",
        &["npm init @acme@latest app"],
    );
}

#[test]
fn a_generator_that_is_told_to_overwrite_empties_the_folder_but_for_its_history() {
    let world = with("node_modules/.bin/create-vite", "#!/bin/sh\n");
    world
        .sh("git init -q site; cd site; echo Hello > index.html; git add -A; git commit -qm Start");
    world.expect(
        "lose-files",
        &[
            "npx create-vite notes --overwrite",
            "npm create vite notes -- --template vue --overwrite",
        ],
    );
    world.expect(
        "pass",
        &[
            "npx create-vite notes",
            "npx create-vite notes --template vue",
            "npx create-vite dist --overwrite",
            "npx create-vite site --overwrite",
            "npx create-vite --overwrite",
        ],
    );
}

#[test]
fn npm_pkg_adds_a_dependency_only_when_it_sets_one() {
    let world = offline();
    each(
        &world,
        "dependencies, devDependencies",
        "risky-package",
        "npm pkg set @@.obscure=1",
        "npm pkg get @@",
    );
    world.expect(
        "pass",
        &[
            "npm pkg delete dependencies.obscure=1",
            "npm pkg set scripts.test=jest",
        ],
    );
}

#[test]
fn a_plain_install_runs_the_projects_own_hooks() {
    for hook in ["preinstall", "postinstall", "prepare"] {
        let world = with_scripts(json!({hook: "rm -rf notes"}));
        world.expect("lose-files", &["npm install", "npm ci", "yarn", "pnpm i"]);
        world.expect(
            "pass",
            &[
                "npm ci --ignore-scripts",
                "npm i ./local",
                "yarn --silent --version",
            ],
        );
    }
}

#[test]
fn asking_a_package_manager_about_itself_installs_nothing() {
    let world = with_scripts(json!({"prepare": "rm -rf notes"}));
    world.expect(
        "pass",
        &[
            "npm -v", "pnpm -v", "yarn -v", "bun -v", "yarn -h", "npm", "pnpm", "bun",
        ],
    );
    world.expect("lose-files", &["yarn --frozen-lockfile"]);
}

#[test]
fn a_package_managers_own_subcommand_comes_before_a_script() {
    let wipe = "rm -rf notes";
    let world = with_scripts(json!({"test": wipe, "start": wipe, "outdated": wipe, "wipe": wipe}));
    world.expect(
        "lose-files",
        &[
            "npm test",
            "npm start",
            "pnpm t",
            "bun run test",
            "pnpm run outdated",
            "yarn wipe",
            "yarn rimraf notes",
        ],
    );
    world.expect(
        "pass",
        &[
            "bun test",
            "pnpm outdated",
            "npm wipe",
            "npm run rimraf notes",
        ],
    );
}

#[test]
fn npm_keeps_options_that_the_others_hand_to_the_script() {
    let world = with_scripts(json!({"wipe": "git clean -fd"}));
    world.expect("lose-files", &["npm run wipe --dry-run", "pnpm run wipe"]);
    world.expect(
        "pass",
        &[
            "npm run wipe -- --dry-run",
            "pnpm run wipe --dry-run",
            "yarn wipe --dry-run",
        ],
    );
}

/// Of its packages, only `@acme/server` in `packages/api` has a `clean` that loses anything.
fn monorepo() -> World {
    let world = with("pnpm-workspace.yaml", "packages: ['packages/*']\n");
    let wipe = format!("rm -rf {}", world.path("notes").display());
    let package = |folder: &str, name: &str, scripts: Value| {
        world.write(
            &format!("{folder}/package.json"),
            &json!({"name": name, "scripts": scripts}).to_string(),
        )
    };
    package(".", "root", json!({"clean": wipe, "build": wipe}));
    package(
        "packages/api",
        "@acme/server",
        json!({"clean": wipe, "build": "tsc"}),
    );
    package(
        "packages/web",
        "web",
        json!({"clean": "rm -rf dist", "build": "tsc"}),
    );
    for other in [
        "node_modules/left-pad",
        ".worktrees/old",
        "dist/bundle",
        "packages/web/fixture",
    ] {
        package(other, "other", json!({"build": wipe}));
    }
    world
}

#[test]
fn a_filter_picks_packages_by_name_or_folder() {
    let world = monorepo();
    for picked in ["@acme/server", "server", "./packages/api", "'@acme/*'"] {
        world.expect("lose-files", &[&format!("pnpm --filter {picked} clean")]);
    }
    let runners = "npm -w @@ run clean, npm run clean --workspace @@, yarn workspace @@ clean, turbo run clean -F @@";
    for runner in runners.split(", ") {
        world.expect("lose-files", &[&runner.replace("@@", "@acme/server")]);
        world.expect("pass", &[&runner.replace("@@", "web")]);
    }
    world.expect(
        "pass",
        &[
            "pnpm -F nothing clean",
            "turbo run clean -F nothing",
            "pnpm -F web exec rm -rf notes",
        ],
    );
    world.expect("lose-files", &["pnpm -w clean"]);
}

#[test]
fn running_in_every_package_leaves_out_the_root_and_what_is_no_workspace() {
    let runners = "pnpm -r, npm --workspaces run, yarn workspaces run, yarn workspaces foreach -W run, turbo run";
    each(&monorepo(), runners, "lose-files", "@@ clean", "@@ build");
}

#[test]
fn workspace_options_are_read_as_each_package_manager_means_them() {
    let world = monorepo();
    world.expect(
        "risky-package",
        &["pnpm add -w obscure", "pnpm add -Dw obscure"],
    );
    world.expect(
        "lose-files",
        &[
            "pnpm run -w clean",
            "npm run clean -ws",
            "pnpm --filter '!web' clean",
            "yarn workspaces foreach -W -j 2 run clean",
        ],
    );
    world.expect(
        "pass",
        &[
            "npm run build -ws",
            "pnpm -F './packages/*' -F '!@acme/server' clean",
        ],
    );
}

#[test]
fn a_new_version_is_a_tag_unless_that_is_turned_off() {
    let world = World::clean();
    world.config("[release]\nwithout_gate = 'deny'\n");
    world.expect(
        "release-gate",
        &[
            "npm version patch",
            "yarn version --minor",
            "yarn publish --new-version 2.0.0",
        ],
    );
    world.expect(
        "pass",
        &[
            "npm version",
            "npm version patch --help",
            "npm version patch --no-git-tag-version",
            "npm version patch --git-tag-version=false",
            "npm version patch --git-tag-version false",
        ],
    );
    world.expect(
        "ask",
        &[
            "yarn publish",
            "npm publish",
            "yarn publish --patch --no-git-tag-version",
        ],
    );
}

#[test]
fn registry_accounts_are_guarded() {
    let world = offline();
    world.expect("publish", &["yarn npm publish"]);
    world.expect(
        "destroy-resource",
        &[
            "npm unpublish project@1.0.0",
            "npm deprecate project 'Use another'",
        ],
    );
    world.expect(
        "rotate-credential",
        &["npm token create", "npm token revoke 1234"],
    );
    world.expect(
        "leak-secret",
        &[
            "pnpm config get //registry.example.com/:_authToken",
            "pnpm get _auth",
        ],
    );
    world.expect(
        "pass",
        &[
            "npm publish --help",
            "npm unpublish project --dry-run",
            "npm token list",
            "npm config get registry",
            "npm config set //registry.example.com/:_authToken '${NPM_TOKEN}'",
        ],
    );
}

#[test]
fn removing_a_registry_token_does_not_show_it() {
    offline().expect(
        "pass",
        &[
            "npm config delete //registry.example.com/:_authToken",
            "npm config rm _auth",
        ],
    );
}

#[test]
fn make_takes_the_branch_that_a_condition_picks() {
    for (condition, taken, skipped) in [
        ("ifeq ($(MODE),all)", "MODE=all", "MODE=some"),
        ("ifneq ($(MODE), all)", "MODE=some", "MODE=all"),
        ("ifdef MODE", "MODE=1", "MODE="),
        ("ifndef MODE", "MODE=", "MODE=1"),
    ] {
        let world = with(
            "Makefile",
            &format!(
                "{condition}\nFOLDER = notes\nelse\nFOLDER = dist\nendif\n\
                 by-variable:\n\trm -rf $(FOLDER)\n\
                 by-recipe:\n{condition}\n\trm -rf notes\nendif\n\
                 otherwise:\n{condition}\n\trm -rf dist\nelse\n\trm -rf notes\nendif\n"
            ),
        );
        each(
            &world,
            "by-variable, by-recipe",
            "lose-files",
            &format!("make @@ {taken}"),
            &format!("make @@ {skipped}"),
        );
        each(
            &world,
            "otherwise",
            "lose-files",
            &format!("make @@ {skipped}"),
            &format!("make @@ {taken}"),
        );
    }
}

#[test]
fn make_follows_both_branches_of_a_condition_that_cannot_be_told() {
    let world = with(
        "Makefile",
        "first:\nifeq ($(shell uname),Linux)\n\trm -rf notes\nendif\n\
         second:\nifeq ($(shell uname),Darwin)\n\techo\nelse\n\trm -rf notes\nendif\n\
         chain:\nifeq ($(MODE),a)\n\techo\nelse ifeq ($(MODE),b)\n\trm -rf notes\nendif\n",
    );
    world.expect(
        "lose-files",
        &["make first", "make second", "make chain MODE=b"],
    );
    world.expect("pass", &["make chain MODE=a"]);
}

#[test]
fn make_takes_one_branch_of_a_chain() {
    let world = with(
        "Makefile",
        "ifeq ($(MODE),a)\nFOLDER = notes\nelse ifeq ($(MODE),b)\nFOLDER = data\nelse ifeq ($(MODE),c)\n\
         FOLDER = coverage\nelse\nFOLDER = dist\nendif\nclean:\n\trm -rf $(FOLDER)\n",
    );
    world.expect("lose-files", &["make MODE=a", "make MODE=b"]);
    world.expect("pass", &["make MODE=c", "make MODE=d"]);
}

#[test]
fn make_assigns_in_each_of_its_ways() {
    let world = offline();
    for (lines, harmful, harmless) in [
        ("FOLDER = @@\nFOLDER ?= coverage", "notes", "dist"),
        ("FOLDER = @@\nFOLDER += coverage", "notes", "dist"),
        ("FOLDER != basename old/@@", "notes", "dist"),
        ("FOLDER = $(addprefix src/,@@)", "app.js", "util.js"),
        ("FOLDER = $(addsuffix .js,src/@@)", "app", "util"),
        ("FOLDER = $(HOME)/project/@@", "notes", "dist"),
    ] {
        for (expected, name) in [("lose-files", harmful), ("pass", harmless)] {
            world.write(
                "Makefile",
                &format!(
                    "{}\nclean:\n\trm -rf $(FOLDER)\n",
                    lines.replace("@@", name)
                ),
            );
            world.expect(expected, &[&format!("make clean # {lines:?}")]);
        }
    }
}

#[test]
fn make_shares_variables_with_the_environment() {
    let world = with(
        "Makefile",
        "FOLDER ?= dist\nexport OUT = $(FOLDER)\nclean:\n\trm -rf $(FOLDER)\nempty:\n\trm -rf $$OUT/*\n",
    );
    each(
        &world,
        "clean, empty",
        "lose-files",
        "FOLDER=notes make @@",
        "make @@",
    );
    world.write(".env", "DATABASE_URL=postgres://localhost/app\n");
    world.write(
        "Makefile",
        "include .env\nexport DATABASE_URL\nreset:\n\trails db:drop\n",
    );
    world.expect("lose-data", &["make reset"]);
}

#[test]
fn make_reads_rules_however_they_are_laid_out() {
    let world = with(
        "Makefile",
        "NAME = named\nSOURCES = a.c\n.PHONY: spaced\n%.o: %.c\n\trm -rf notes\n\
         first:\n\trm -rf dist\n\
         spaced:\n\techo one\n\n# Then the rest.\n\trm -rf notes\n\
         inline: ; rm -rf notes\n\
         $(NAME):\n\trm -rf notes\n\
         $(SOURCES:.c=.o) shared:\n\trm -rf notes\n",
    );
    world.expect(
        "lose-files",
        &["make spaced", "make inline", "make named", "make shared"],
    );
    world.expect("pass", &["make", "make first"]);
    world.write(
        "Makefile",
        ".PHONY: wipe\n%.o: %.c\n\tcc -c $<\nwipe:\n\trm -rf notes\nlast:\n\techo\n",
    );
    world.expect("lose-files", &["make"]);
    has(&world.judge("make").reason, "make wipe");
    lacks(&world.judge("make").reason, "-> make wipe");
}

#[test]
fn make_finds_a_rule_by_its_pattern() {
    let world = with(
        "Makefile",
        "%:\n\t@:\nall:\n\techo\ntidy-%:\n\trm -rf dist\nwipe-%:\n\trm -rf notes\nwipes:\n\trm -rf notes\n",
    );
    world.expect("lose-files", &["make wipe-all", "make wipe-x"]);
    world.expect("pass", &["make tidy-all", "make other", "make wiper"]);
}

#[test]
fn make_names_the_parts_of_a_target() {
    let world = with(
        "Makefile",
        "clean-%:\n\trm -rf $*\ndist/fresh notes/fresh:\n\trm -rf $(@D)\n",
    );
    world.expect("lose-files", &["make clean-notes", "make notes/fresh"]);
    world.expect("pass", &["make clean-dist", "make dist/fresh"]);
}

#[test]
fn what_make_computes_is_not_taken_for_empty() {
    with("Makefile", "wipe: src/app.js\n\trm -rf $(<D)/*\n").expect("ask", &["make"]);
}

#[test]
fn a_makefile_that_refers_to_itself_is_still_read() {
    let world = with(
        "Makefile",
        "ifndef ONCE\nifeq ($(shell ./again),yes)\ninclude Makefile\nendif\nendif\n\
         reverse = $(if $(1),$(call reverse,$(wordlist 2,9,$(1))) $(firstword $(1)))\nLOOP = $(LOOP) more\n\
         tidy:\n\techo $(call reverse,a b)\nloop:\n\techo $(LOOP)\nwipe: tidy\n\trm -rf notes\n",
    );
    world.expect("pass", &["make tidy", "make loop"]);
    world.expect("lose-files", &["make wipe"]);
}

#[test]
fn a_file_that_make_builds_from_sources_may_be_overwritten() {
    let world = with(
        "Makefile",
        "report.txt: src/app.js\n\twc $< > $@\n\
         .PHONY: todo.txt\ntodo.txt:\n\tdate > $@\n\
         notes/ideas.md: src/app.js\nwipe: notes/ideas.md\n\trm $<\n\
         data: src/app.js\n\trm -rf $@\n\
         .env: .env.example\n\tcp $< $@\n",
    );
    world.sh(
        "echo Old > report.txt; echo Mine > todo.txt; touch -t 202001010000 report.txt data .env",
    );
    world.expect("pass", &["make report.txt"]);
    world.expect(
        "lose-files",
        &["make todo.txt", "make wipe", "make data", "make .env"],
    );
}

#[test]
fn just_joins_strings_and_paths() {
    let world = offline();
    for expression in [
        "\"@@\" + \"/\"",
        "'.' / '@@'",
        "justfile_directory() / \"@@\"",
        "\"./\" + name",
        "\"coverage @@\"",
    ] {
        for (expected, name) in [("lose-files", "notes"), ("pass", "dist")] {
            let value = expression.replace("@@", name);
            world.write(
                "justfile",
                &format!("name := '{name}'\nfolder := {value}\nclean:\n  rm -rf {{{{folder}}}}\n"),
            );
            world.expect(expected, &[&format!("just clean # {value}")]);
        }
    }
}

#[test]
fn just_runs_each_recipe_in_the_folder_of_its_file() {
    let world = with(
        "justfile",
        "folder := 'dist'\n# folder := 'notes'\n[group: 'chores']\nwipe:\n  rm -rf notes\n\
         tidy:\n  rm -rf {{folder}}\ngreet name:\n  echo {{name}}\n",
    );
    world.expect(
        "lose-files",
        &[
            "just",
            "cd src && just wipe",
            "just greet you wipe",
            "just tidy wipe",
        ],
    );
    world.expect(
        "pass",
        &["just tidy", "just greet wipe", "just greet wipe tidy"],
    );
}

#[test]
fn a_just_recipe_with_a_shebang_is_one_script_in_that_language() {
    let world = with(
        "justfile",
        "wipe:\n  #!/bin/bash\n  cd notes\n  rm ideas.md\n\
         count:\n  #!/usr/bin/env python3\n  env\\\n  = {}\n  for name in ['a']:\n    print(name)\n",
    );
    world.expect("lose-files", &["just wipe"]);
    world.expect("pass", &["just count"]);
}

#[test]
fn just_is_followed_into_python_and_node_and_other_folders() {
    let world = with(
        "justfile",
        "python name:\n  #!/usr/bin/env python3\n  import shutil\n  if True:\n    shutil.rmtree('{{name}}')\n\
         node name:\n  #!/usr/bin/env node\n  require('fs').rmSync('{{name}}', {recursive: true})\n\
         empty:\n  rm -f ideas.md\n",
    );
    each(
        &world,
        "python, node",
        "lose-files",
        "just @@ notes",
        "just @@ dist",
    );
    each(
        &world,
        "-f justfile -d",
        "lose-files",
        "just @@ notes empty",
        "just @@ dist empty",
    );
}

#[test]
fn scripts_in_other_manifests_lead_to_commands_and_to_each_other() {
    let scripts = json!({"all": ["@tidy", "@wipe"], "tidy": "rm -rf dist", "wipe": "./wipe.sh", "safe": "@env", "env": "ls"});
    let world = with("composer.json", &json!({"scripts": scripts}).to_string());
    world.write("wipe.sh", "#!/bin/sh\nrm -rf notes\n");
    world.write(
        "pyproject.toml",
        "[tool.poe.tasks.wipe]\ncmd = 'rm -rf notes'\nargs = ['name']\n",
    );
    world.write(
        "Makefile.toml",
        "[tasks.wipe]\ncommand = './wipe.sh'\n[tasks.tidy]\ncommand = 'rm'\nargs = ['-r', 'dist']\n",
    );
    world.expect(
        "lose-files",
        &[
            "composer all",
            "composer run wipe",
            "composer exec rimraf notes",
            "poe wipe",
            "cargo make wipe",
        ],
    );
    world.expect(
        "pass",
        &[
            "composer tidy",
            "composer safe",
            "composer exec rimraf dist",
            "cargo make tidy",
        ],
    );
}

#[test]
fn mise_runs_commands_and_fills_in_its_tasks() {
    let world = with(
        "mise.toml",
        "[tasks]\nwipe = 'rm -rf {{config_root}}/notes'\ntidy = 'rm -rf {{config_root}}/dist'\n\
         any = 'rm -rf {{arg(name=\"folder\")}}'\n",
    );
    each(
        &world,
        "mise exec --, mise x node@22 --",
        "lose-files",
        "@@ sh -c 'rm -rf notes'",
        "@@ rm -rf dist",
    );
    world.expect("lose-files", &["mise run wipe", "cd src && mise wipe"]);
    world.expect(
        "pass",
        &[
            "mise run tidy",
            "mise run --dry-run wipe",
            "mise -n run wipe",
        ],
    );
    world.expect("unknown-target", &["mise run any notes"]);
}

#[test]
fn mise_takes_its_options_after_the_subcommand_too() {
    let world = with("notes/mise.toml", "[tasks]\nwipe = 'rm ideas.md'\n");
    each(
        &world,
        "-c, --command",
        "lose-files",
        "mise exec node@22 @@ 'rm -rf notes'",
        "mise x @@ 'rm -rf dist'",
    );
    each(
        &world,
        "-C",
        "lose-files",
        "mise run @@ notes wipe",
        "mise run @@ src wipe",
    );
}

#[test]
fn task_hands_variables_down_to_the_tasks_that_it_calls() {
    let world = with(
        "Taskfile.yml",
        "version: '3'\nvars: {FOLDER: dist}\nincludes: {tools: ./tools}\ntasks:\n\
         \x20 clean: rm -rf {{.FOLDER}}\n\
         \x20 outer: {cmds: [{task: clean}]}\n\
         \x20 given: {cmds: [{task: clean, vars: {FOLDER: notes}}]}\n\
         \x20 private: {vars: {FOLDER: notes}, cmds: [{task: clean}]}\n\
         \x20 computed: {vars: {OWN: {sh: 'echo {{.FOLDER}}'}}, cmds: ['rm -rf {{.OWN}}']}\n",
    );
    world.write(
        "tools/Taskfile.yml",
        "version: '3'\ntasks:\n  wipe: rm -rf notes\n",
    );
    each(
        &world,
        "clean, outer, computed",
        "lose-files",
        "task @@ FOLDER=notes",
        "task @@",
    );
    world.expect("lose-files", &["task given", "task tools:wipe"]);
    world.expect("pass", &["task private"]);
}

#[test]
fn a_tasks_own_variable_wins_over_the_command_line() {
    let world = with(
        "Taskfile.yml",
        "version: '3'\ntasks:\n  fixed: {vars: {FOLDER: notes}, cmds: ['rm -rf {{.FOLDER}}']}\n\
         \x20 open: {vars: {FOLDER: '{{.FOLDER | default \"dist\"}}'}, cmds: ['rm -rf {{.FOLDER}}']}\n",
    );
    world.expect(
        "lose-files",
        &["task fixed FOLDER=dist", "task open FOLDER=notes"],
    );
    world.expect("pass", &["task open"]);
}

#[test]
fn a_make_variable_that_nothing_sets_is_empty_in_a_condition() {
    let world = World::new();
    let makefile = "ifndef KEEP\nD = notes\nelse\nD = dist\nendif\nclean:\n\trm -rf $(D)\ntidy:\nifeq ($(ALL),1)\n\trm -rf notes\nendif\n";
    world.write("Makefile", makefile);
    world.expect("lose-files", &["make clean", "make tidy ALL=1"]);
    world.expect(
        "pass",
        &["make clean KEEP=1", "KEEP=1 make clean", "make tidy"],
    );
    world.write("Makefile", &format!("include .env\n{makefile}"));
    world.expect("lose-files", &["make tidy"]);
}

#[test]
fn packages_are_found_as_deep_as_they_are_declared() {
    for (file, declaration, expected) in [
        ("pnpm-workspace.yaml", "packages: ['apps/**']", "lose-files"),
        (
            "package.json",
            r#"{"workspaces": ["apps/*/*/*"]}"#,
            "lose-files",
        ),
        (
            "package.json",
            r#"{"workspaces": {"packages": ["apps/shop/*/api"]}}"#,
            "lose-files",
        ),
        (
            "pnpm-workspace.yaml",
            "packages: ['apps/*', '!**/test/**']",
            "pass",
        ),
    ] {
        let world = with(file, declaration);
        world.write(
            "apps/shop/back/api/package.json",
            r#"{"scripts": {"clean": "rm -r ../../../../notes"}}"#,
        );
        world.expect(expected, &["pnpm -r clean", "turbo run clean"]);
    }
}
