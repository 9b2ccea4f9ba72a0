import json
import os
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from model import serving
from world import CLAUDE, ROOT, SECRET, bash

DIST = ROOT / "dist"
DOCTOR = "~/.handhold/bin/handhold doctor"


def release_server(fault=None):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = (DIST / self.path[1:]).read_bytes()
            own = fault if self.path.endswith("SUMS" if fault == "wrong list" else ".gz") else None
            if own == "404":
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({None: content, "cut off": content[:1000]}.get(own, content[::-1]))

    return serving(Handler)


@pytest.mark.parametrize("fault", ["404", "cut off", "wrong checksum", "wrong list"])
def test_a_bad_download_installs_nothing_and_leaves_a_working_install_alone(world, fault):
    install, files = f"sh {DIST}/install.sh --yes", "find ~ -type f -exec cksum {} + | sort"
    with release_server(fault) as bad, release_server() as good:
        for _ in ("in a fresh home", "over a working install"):
            before, failed = world.sh(files), world.run(install, HANDHOLD_RELEASE_URL=bad)
            assert failed.returncode != 0 and "Nothing was installed" in failed.stderr
            assert world.sh(files) == before
            world.sh(f"{install}; {DOCTOR}", HANDHOLD_RELEASE_URL=good)


def test_the_archive(world):
    world.sh(f"(cd {DIST}; sha256sum -c SHA256SUMS); tar -xzf {DIST}/handhold-[0-9]*.tar.gz --strip-components=1")
    world.sh(f"grep -q undo handhold.1; bash -n completions/handhold.bash; ./handhold install --yes; {DOCTOR}")
    assert world.run("ldd handhold").returncode != 0


def test_the_npm_package(world):
    assert "scripts" not in json.loads(world.sh(f"tar -xOzf {DIST}/*.tgz package/package.json"))
    world.sh(f"npx --yes --offline --package {DIST}/*.tgz handhold install --yes; rm -r ~/.npm; {DOCTOR}")


def test_the_plugin(world):
    world.sh(f"tar -xzf {DIST}/handhold-plugin-*.tar.gz -C ~")
    world.sh(f"{CLAUDE} plugin marketplace add ~/handhold-plugin; {CLAUDE} plugin install handhold@handhold")
    talk = world.claude([bash("handhold doctor"), bash("cat .en*")], "bypassPermissions")
    assert "All checks passed" in talk.model.seen and "Part B: what you build" in talk.model.seen
    assert SECRET not in talk.model.seen and "New or changed" not in json.dumps(talk.events)
    world.sh("$HH install --yes --agent claude")
    world.claude([bash("true")], "bypassPermissions")
    assert len(world.log()) == 3


def test_cargo_install_from_git(world):
    homes = {f"{tool.upper()}_HOME": str(Path.home() / f".{tool}") for tool in ("cargo", "rustup")}
    homes = {name: os.environ.get(name, usual) for name, usual in homes.items()}
    # Fetching a git source needs Cargo's own offline switch off; the crates are all cached by now.
    world.sh(f"git clone -q --bare {ROOT} ~/source.git; cd {ROOT}; cargo vendor -q --offline ~/vendor", **homes)
    config = f'[source.crates-io]\nreplace-with = "v"\n[source.v]\ndirectory = "{world.home}/vendor"\n'
    world.write("../.cargo/config.toml", config)
    world.sh("cargo install -q --locked --git file://$HOME/source.git handhold", RUSTUP_HOME=homes["RUSTUP_HOME"])
    world.sh(f"~/.cargo/bin/handhold install --yes; {DOCTOR}")
    assert "libc.so" in world.sh("ldd ~/.handhold/bin/handhold")
