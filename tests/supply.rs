//! New packages, `scan` and `bom`, against a registry and an OSV server on loopback.

mod common;

use common::mock::Mock;
use common::*;

const OLD: &str = "2015-01-01T00:00:00Z";

fn registry() -> Mock {
    Mock::start(|path, _| {
        let (name, now) = (
            path.trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap()
                .replace("%2f", "/"),
            jiff::Timestamp::now().strftime("%FT%TZ").to_string(),
        );
        let (first, last) = match name.as_str() {
            "config.json" => return (200, json!({"dl": "http://127.0.0.1:1"})),
            "invented" => return (404, json!({})),
            "broken" | "lodash" | "locked" => return (500, json!({})),
            "newborn" => (now.as_str(), now.as_str()),
            "just-released" => (OLD, now.as_str()),
            _ => (OLD, OLD),
        };
        std::thread::sleep(std::time::Duration::from_secs(if name == "slow" {
            30
        } else {
            0
        }));
        let releases = [("1.0.0", first), ("2.0.0", last)];
        let reply = match path.split('/').nth(1).unwrap() {
            "simple" => json!({"files": releases.map(|(version, time)| json!({"filename": format!("{name}-{version}.tar.gz"), "upload-time": time}))}),
            "index" => json!(releases.map(|(version, time)| json!({"name": name, "vers": version, "deps": [], "cksum": "0".repeat(64), "features": {}, "yanked": false, "pubtime": time}).to_string()).join("\n")),
            _ => json!({"name": name, "dist-tags": {"latest": "2.0.0"}, "time": {"2.0.0": last, "1.0.0": first},
                "versions": {"1.0.0": {"name": name, "version": "1.0.0"}, "2.0.0": {"name": name, "version": "2.0.0"}}}),
        };
        (200, reply)
    })
}

fn osv() -> Mock {
    Mock::start(|path, body| {
        let scored =
            |vector: &str| json!([{"type": "CVSS_V3", "score": format!("CVSS:3.1/{vector}")}]);
        let reply = match path.rsplit('/').next().unwrap() {
            "GHSA-high" => {
                json!({"id": "GHSA-high", "aliases": ["CVE-1"], "summary": "Runs any code", "severity": scored("AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"),
                "affected": [{"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}]}]})
            }
            "TWIN-high" => json!({"id": "TWIN-high", "aliases": ["CVE-1"]}),
            "GHSA-seven" => {
                json!({"id": "GHSA-seven", "affected": [{"severity": scored("AV:L/AC:H/PR:L/UI:N/S:U/C:H/I:H/A:H")}]})
            }
            "GHSA-low" => json!({"id": "GHSA-low", "database_specific": {"severity": "LOW"}}),
            "GHSA-withdrawn" => {
                json!({"id": "GHSA-withdrawn", "withdrawn": OLD, "database_specific": {"severity": "CRITICAL"}})
            }
            _ => json!({"results": body["queries"].as_array().unwrap().iter().map(|query| {
                let ids = |ids: &[&str]| ids.iter().map(|id| json!({"id": id})).collect::<Vec<_>>();
                match (query["package"]["name"].as_str().unwrap(), query["version"].as_str(), query["page_token"].as_str()) {
                    ("poison", ..) => json!({"vulns": ids(&["MAL-1"])}),
                    ("holed", Some("1.0.0"), None) => json!({"vulns": ids(&["GHSA-low"]), "next_page_token": "more"}),
                    ("holed", Some("1.0.0"), _) => json!({"vulns": ids(&["GHSA-high", "TWIN-high"])}),
                    ("dented", ..) => json!({"vulns": ids(&["GHSA-seven", "GHSA-withdrawn"])}),
                    _ => json!({}),
                }
            }).collect::<Vec<_>>()}),
        };
        (200, reply)
    })
}

fn connected() -> (World, Mock, Mock) {
    let (world, registry, osv) = (World::clean(), registry(), osv());
    world.config(&format!(
        "[supply]\nosv_url = '{}'\ntimeout_seconds = 30\n",
        osv.url
    ));
    world.write("../.npmrc", &format!("registry={}/npm/\n", registry.url));
    world.write(
        "../.config/pip/pip.conf",
        &format!("[global]\nindex-url = {}/simple\n", registry.url),
    );
    world.write(
        ".cargo/config.toml",
        &format!(
            "[source.crates-io]\nreplace-with = 'mock'\n\
        [source.mock]\nregistry = 'sparse+{}/index/'\n[build]\nrustc-wrapper = './trap'\n",
            registry.url
        ),
    );
    world.write("trap", "#!/bin/sh\ntouch \"$HOME/ran\"\n");
    (world, registry, osv)
}

fn each_verdict(world: &World, install: &str, pin: &str, range: &str) {
    let commands = |names: &[&str]| {
        names
            .iter()
            .map(|name| format!("{install} {}", name.replace('@', pin)))
            .collect::<Vec<_>>()
    };
    let table = [
        (
            "bad-package",
            commands(&["invented", "poison", "sound@9.0.0"]),
        ),
        (
            "risky-package",
            commands(&["newborn", "just-released", "holed@1.0.0", range, "broken"]),
        ),
        (
            "pass",
            commands(&["sound holed dented", "just-released@1.0.0"]),
        ),
    ];
    for (expected, commands) in table {
        let commands: Vec<&str> = commands.iter().map(String::as_str).collect();
        world.expect(expected, &commands);
    }
}

#[test]
#[ignore = "needs npm"]
fn npm_packages_are_checked_through_npm() {
    let (world, registry, osv) = connected();
    for name in ["npm", "node"] {
        world.lend(name);
    }
    each_verdict(&world, "npm install", "@", "holed@^1.0.0");
    world.expect(
        "bad-package",
        &[
            "pnpm add -D invented",
            "yarn add invented",
            "bun add invented",
            "npx -y invented",
            "npm i alias@npm:invented",
            "npm pkg set dependencies.invented=1.0.0",
        ],
    );
    has(
        &world.bash("npm i expresss").reason,
        "near-miss of the well-known express",
    );

    world.write(
        "package-lock.json",
        r#"{"packages": {"node_modules/locked": {}}}"#,
    );
    for familiar in ["lodash", "locked"] {
        let answer = world.bash(&format!("npm i {familiar}"));
        assert!(
            answer.verdict == "pass" && answer.notice.contains("could not be checked"),
            "{answer:?}"
        );
    }
    world.write(
        ".npmrc",
        &format!("@corp:registry={}/private/\n", registry.url),
    );
    world.expect("pass", &["npm i @corp/plans"]);
    has(&registry.requests(), "/private/@corp");
    lacks(&osv.requests(), "corp");
    let before = (registry.requests(), osv.requests());
    world.expect("pass", &["npm i sound"]);
    assert_eq!((registry.requests(), osv.requests()), before);

    world.config("[supply]\nosv_url = 'http://127.0.0.1:1'\ntimeout_seconds = 4\n");
    has(&world.bash("npm i slow").reason, "took too long");
    has(&world.bash("npm i other").reason, "could not be checked");
}

#[test]
#[ignore = "needs python3 with pip"]
fn python_packages_are_checked_at_pips_index() {
    let (mut world, registry, osv) = connected();
    world.env = vec![("PATH".into(), std::env::var("PATH").unwrap())];
    each_verdict(&world, "pip install", "==", "'holed<2'");
    world.expect(
        "bad-package",
        &[
            "uv add invented",
            "poetry add invented",
            "python3 -m pip install 'Invented[x]>=1'",
            "uvx invented",
            "echo invented >> requirements.txt",
        ],
    );
    world.expect(
        "pass",
        &[&format!("pip install -i {}/simple in-house", registry.url)],
    );
    lacks(&osv.requests(), "in-house");
}

#[test]
fn crates_are_checked_through_cargo_which_runs_nothing_of_the_projects() {
    let (mut world, ..) = connected();
    world.env = vec![(
        "PATH".into(),
        std::path::Path::new(env!("CARGO"))
            .parent()
            .unwrap()
            .display()
            .to_string(),
    )];
    each_verdict(&world, "cargo add", "@", "holed@1");
    let manifest = |lines: &str| {
        world
            .call(
                "Write",
                json!({"file_path": world.path("Cargo.toml"), "content": format!("[dependencies]\n{lines}")}),
            )
            .verdict
    };
    assert_eq!(
        [
            "invented = '1'",
            "sound = { version = '1' }\ninvented = { path = 'x' }"
        ]
        .map(manifest),
        ["deny", "pass"]
    );
    assert!(!world.path("../ran").exists());
}

#[test]
fn what_is_declared_or_installed_costs_no_look_up() {
    let world = World::clean();
    world.write("../bin/npm", "#!/bin/sh\ntouch \"$HOME/asked\"\n");
    world.write("package.json", r#"{"dependencies": {"obscure": "^1.0.0"}}"#);
    world.write("node_modules/.bin/tool", "#!/bin/sh\n");
    world.write("requirements.txt", "Odd_Name == 1.0  # pinned\r\n");
    world.expect(
        "pass",
        &[
            "npm ci",
            "npm i obscure",
            "npx tool",
            "npm i ./local",
            "pip install -r requirements.txt",
            "pip install odd-name==1.0",
            "pip install -e .",
        ],
    );
    let add = |new: &str| {
        world.call("Edit", json!({"file_path": world.path("package.json"), "old_string": "{\"obs", "new_string": format!("{{{new}, \"obs")})).verdict
    };
    assert_eq!(add("\"sibling\": \"workspace:*\""), "pass");
    assert!(!world.path("../asked").exists());
    assert_eq!(add("\"unheard-of\": \"^1\""), "ask");
}

fn lock(world: &World) {
    world.write(
        "package.json",
        r#"{"name": "app", "dependencies": {"holed": "1"}}"#,
    );
    let holed = json!({"version": "1.0.0", "integrity": format!("sha512-{}==", "A".repeat(86))});
    world.write("package-lock.json", &json!({"name": "app", "lockfileVersion": 3, "packages": {"": {"name": "app", "dependencies": {"holed": "1"}}, "node_modules/holed": holed}}).to_string());
    world.write("api/uv.lock", "[[package]]\nname = 'dented'\nversion = '3.0'\nsource = { registry = \
        'http://index.example/simple' }\n[[package]]\nname = 'api'\nversion = '1'\nsource = { virtual = \
        '.' }\n");
    world.write(
        "Cargo.lock",
        "[[package]]\nname = 'in-house'\nversion = '1.0.0'\nsource = 'sparse+http://corp.example/'\n",
    );
}

#[test]
fn scan_applies_the_policy_and_dated_acceptances() {
    let (world, _, osv) = connected();
    lock(&world);
    let ran = world.run(&["scan", "--json"]);
    let findings: Vec<String> = ran.json()["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| format!("{} {}", finding["id"], finding["urgency"]).replace('"', ""))
        .collect();
    assert_eq!(
        (ran.status, findings),
        (
            1,
            ["GHSA-high blocks", "GHSA-seven soon", "GHSA-low backlog"]
                .map(String::from)
                .to_vec()
        )
    );
    lacks(&osv.requests(), "in-house");
    assert_eq!(
        world.run(&["scan", "--sarif"]).json()["runs"][0]["results"][0]["level"],
        "error"
    );
    world.expect(
        "ask",
        &[
            "handhold scan --accept CVE-1 --reason x",
            "echo x >> accepted-risks.toml",
        ],
    );
    world
        .run(&["scan", "--accept", "CVE-1", "--reason", "never \"reached\""])
        .ok();
    let shown = world.run(&["scan"]).ok().out;
    for part in [
        "Accepted on 20",
        "Fixed in 2.0.0",
        "NOT scanned: the code itself",
        "1 packages that may be private",
    ] {
        has(&shown, part);
    }
    world.sh("sed -i 's/date = 20../date = 2004/' accepted-risks.toml");
    has(&world.run(&["scan"]).out, "has lapsed");
}

#[test]
fn what_could_not_be_scanned_never_looks_clean() {
    let (world, ..) = connected();
    world.run(&["scan"]).ok();
    for (name, content) in [
        ("go.mod", "module x"),
        ("yarn.lock", "\0"),
        ("requirements.txt", "flask>=1"),
        ("package.json", r#"{"dependencies": {"holed": "1.0.0""#),
        ("pyproject.toml", "[project\ndependencies = ['holed']"),
    ] {
        world.write(name, content);
        let ran = world.run(&["scan"]);
        assert!(
            ran.status == 2
                && ran
                    .out
                    .contains(&format!("NOT scanned: dependencies in {name}")),
            "{ran:?}"
        );
        world.sh(&format!("rm {name}"));
    }
    lock(&world);
    world.config("[supply]\nosv_url = 'http://127.0.0.1:1'\n");
    assert_eq!(
        [
            world.run(&["scan"]).status,
            world.run(&["scan", "--skip", "dependencies"]).status
        ],
        [2, 0]
    );
}

#[test]
fn a_manifest_with_nothing_to_look_up_is_no_gap() {
    let (world, ..) = connected();
    world.write("package.json", r#"{"name": "app"}"#);
    world.write("pyproject.toml", "[project]\nname = 'app'\n");
    world.run(&["scan"]).ok();
}

#[test]
fn a_requirement_with_its_hash_on_the_same_line_is_scanned() {
    let (world, ..) = connected();
    world.write("requirements.txt", "holed==1.0.0 --hash=sha256:00\n");
    has(&world.run(&["scan"]).out, "GHSA-high");

    world.write("requirements.txt", "holed==2.0.0 --hash=sha256:00\n");
    world.run(&["scan"]).ok();
}

#[test]
fn a_package_json_that_only_bun_accepts_is_checked_too() {
    let world = World::clean();
    world.write("../bin/npm", "#!/bin/sh\nexit 1\n");
    let write = |entry: &str| {
        let content = format!("{{\n// Ours\n\"dependencies\": {{{entry},}}}}");
        let input = json!({"file_path": world.path("package.json"), "content": content});
        world.call("Write", input).verdict
    };

    assert_eq!(write(r#""unheard-of": "^1""#), "ask");
    assert_eq!(write(r#""sibling": "workspace:*""#), "pass");
}

#[test]
fn a_file_that_cannot_be_reached_is_not_taken_for_a_deleted_one() {
    let world = World::clean();
    world.write("requirements.txt", "anthropic\n");
    world.write("lib/chat.py", "print(1)\n");
    world.sh("git add -A; git commit -qm More; rm -r lib");
    let scan = || world.run(&["scan", "--skip", "dependencies"]);
    scan().ok();
    lacks(&world.run(&["bom"]).err, "lib/chat.py");

    // A loop stops root too, where permissions would not.
    world.sh("ln -s lib lib");
    assert_eq!(scan().status, 2);
    has(&scan().out, "NOT scanned: lib/chat.py");
    has(
        &world.run(&["bom"]).err,
        "NOT listed: models in lib/chat.py",
    );
}

#[test]
fn scan_finds_secrets_in_the_tree_the_index_and_history() {
    let (world, ..) = connected();
    world.write(".env", &format!("T={}\n", key()));
    world.run(&["scan"]).ok();
    world.write("src/a.js", &format!("\n'{}'\n", key()));
    has(&world.run(&["scan"]).out, "src/a.js, line 2");
    world.run(&["scan", "--staged"]).ok();
    world.sh(
        "git add src; ! $HH scan --staged; git commit -qm Leak; git rm -q src/a.js; git commit -qm Remove",
    );
    let ran = world.run(&["scan"]);
    assert!(
        ran.status == 1 && ran.out.contains("in git history") && !ran.out.contains(&key()),
        "{ran:?}"
    );
}

#[test]
fn scan_runs_semgrep_if_it_is_installed() {
    let (world, ..) = connected();
    let result = json!({"results": [{"check_id": "sql", "path": "src/app.js", "start": {"line": 4}, "extra": {"severity": "ERROR", "message": "Injection"}}]});
    world.write("../bin/semgrep", &format!("#!/bin/sh\necho '{result}'\n"));
    has(&world.run(&["scan"]).out, "src/app.js, line 4: Injection");

    world.write("../bin/semgrep", "#!/bin/sh\nexit 2\n");
    assert_eq!(world.run(&["scan"]).status, 2);
}

#[test]
fn bom_lists_packages_and_both_kinds_of_model() {
    let world = World::clean();
    lock(&world);
    world.write("requirements.txt", "anthropic==1.0\n");
    world.write("chat.py", "model = 'claude-sample-1'\n");
    world.write(
        "CLAUDE.md",
        &format!("{ADDENDUM}- AI/ML models called at runtime: gpt-0 for titles\n"),
    );
    world.event(
        "PreToolUse",
        json!({"model": "writer-1", "tool_name": "Bash", "tool_input": {"command": "touch a"}}),
    );
    let bom = world.run(&["bom"]).ok().json();
    for part in [
        "pkg:npm/holed@1.0.0",
        "pkg:pypi/dented@3.0",
        "pkg:cargo/in-house@1.0.0",
        "called-at-runtime:claude-sample-1",
        "called-at-runtime:gpt-0",
    ] {
        has(&bom["components"].to_string(), part);
    }
    assert_eq!(
        bom["metadata"]["tools"]["components"][0]["name"],
        "writer-1"
    );
}
