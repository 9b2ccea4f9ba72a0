"""Finds the mutants of the policy and effects crates that no test notices.

cargo-mutants compiles once for each mutant, which takes a day here. This compiles its whole list once,
surveys which mutants change what in each test, and runs only those tests against them.
A mutant counts as caught only when a test has really failed with it.
"""

import argparse
import contextlib
import json
import math
import os
import re
import resource
import signal
import subprocess
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from weave import ROOT, copy_file, project_files, weave

WORK = ROOT / "target/mutants"
COPY = WORK / "copy"
# How much a mutant changed, as the survey reports it.
UNKNOWN, EFFECTS, WORDS, RULES, STOPS = range(5)
# These are slow or depend on timing, and judge nothing that other tests do not.
SKIPPED = r"^doctor |^install |^agents install|a_kill_|random_tree"
QUICK_SECONDS = 0.6
INSTANT_SECONDS = 0.03
MEMORY_BYTES = 4 << 30


@dataclass
class Test:
    file: str
    name: str
    program: str
    seconds: float = 0
    catches: int = 0

    def passes(self, timeout: float, **variables: str) -> bool:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            subprocess.Popen(
                [self.program, "--exact", "--include-ignored", self.name],
                cwd=COPY,
                env=os.environ | variables | {"TMPDIR": scratch},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            ) as process,
        ):
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(timeout) == 0
            os.killpg(process.pid, signal.SIGKILL)
            return False

    def is_labelled_set(self) -> bool:
        return self.file == "cases" and self.name.startswith(("blind", "cases"))


def build_tests(files: list[str]) -> list[Test]:
    for name in project_files("tests"):
        copy_file(name, COPY, (ROOT / name).read_bytes())
    build = ["cargo", "test", "--no-run", "--package=handhold", "--message-format=json-render-diagnostics"]
    output = subprocess.check_output(build + [f"--test={file}" for file in files], cwd=COPY)
    tests = []
    for artifact in map(json.loads, output.splitlines()):
        if artifact.get("executable") and artifact["profile"]["test"]:
            listing = subprocess.check_output([artifact["executable"], "--list"], text=True)
            names = re.findall(r"(?m)^(\S+): test$", listing)
            tests += [Test(artifact["target"]["name"], name, artifact["executable"]) for name in names]
    return [test for test in tests if not re.search(SKIPPED, f"{test.file} {test.name}")]


class Hunt:
    def __init__(self, names: dict[int, str]) -> None:
        self.names = names
        self.log = WORK / "caught"
        self.log.touch()
        self.open = names.keys() - {int(line.split()[0]) for line in self.log.read_text().splitlines()}
        self.leads: dict[int, list[tuple[int, Test]]] = defaultdict(list)

    def time(self, test: Test) -> bool:
        started = time.monotonic()
        passes = test.passes(120)
        test.seconds = time.monotonic() - started
        if not passes:
            print(f"Left out, because it fails with no mutant: {test.file} {test.name}", flush=True)
        return passes

    def survey(self, test: Test) -> dict[int, tuple[int, int]]:
        """For each open mutant that the test reaches: its greatest change, and the number of that call."""
        found: dict[int, tuple[int, int]] = {}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "settled").write_bytes(bytes(id not in self.open for id in range(max(self.names) + 1)))
            Path(folder, "found").touch()
            test.passes(600, MUTANT_SURVEY=folder)
            for call, lines in enumerate(Path(folder, "found").read_text().split("call\n")):
                for id, change in (map(int, line.split()) for line in lines.splitlines()):
                    found[id] = max(found.get(id, (UNKNOWN, 0)), (change, call))
        return found

    def attempt(self, id: int, test: Test, **variables: str) -> None:
        if id in self.open and not test.passes(5 + 5 * test.seconds, MUTANT=str(id), **variables):
            self.open.discard(id)
            with self.log.open("a") as log:
                log.write(f"{id} {test.file} {test.name}\n")

    def follow(self, test: Test) -> None:
        for id, (change, call) in self.survey(test).items():
            if test.is_labelled_set():
                if change >= RULES:
                    self.attempt(id, test, CASE=str(call))
            elif test.seconds < (QUICK_SECONDS if change >= RULES else INSTANT_SECONDS):
                self.attempt(id, test)
            else:
                self.leads[id].append((change, test))

    def follow_other_leads(self, id: int, patience: float) -> None:
        """Few tests look at details, so the ones that have caught such mutants before come first."""

        def cost(lead: tuple[int, Test]) -> float:
            return lead[1].seconds / 10.0 ** lead[0] / (1 + lead[1].catches)

        if self.names[id].startswith("crates/policy/"):
            patience = math.inf
        for change, test in sorted(self.leads[id], key=cost):
            if id in self.open and (patience > 0 or change >= RULES):
                self.attempt(id, test)
                test.catches += id not in self.open
                patience -= test.seconds if change < WORDS else test.seconds / 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--again", nargs="*", metavar="TEST", help="keep the last build and catches; run these test files"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="the mutants whose names match")
    parser.add_argument(
        "--patience", type=float, default=1, help="seconds of tests for a change of effects and no verdict"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.again is None:
        COPY.mkdir(parents=True, exist_ok=True)
        (WORK / "caught").unlink(missing_ok=True)
        (WORK / "mutants.json").write_text(json.dumps(weave(COPY), indent=1))
    groups = json.loads((WORK / "mutants.json").read_text())
    hunt = Hunt({int(id): name for id, name in groups["woven"].items()})
    wanted = {id for id, name in hunt.names.items() if re.search(options.only, name)}
    hunt.open &= wanted
    tests = build_tests(options.again or ["*"])
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    with ThreadPoolExecutor(options.jobs) as pool:
        tests = [test for test, passes in zip(tests, list(pool.map(hunt.time, tests)), strict=True) if passes]
        list(pool.map(hunt.follow, sorted(tests, key=lambda test: 0.1 if test.is_labelled_set() else test.seconds)))
        list(pool.map(lambda id: hunt.follow_other_leads(id, options.patience), sorted(hunt.open)))
    for id in sorted(hunt.open, key=lambda id: [part.zfill(4) for part in hunt.names[id].split(":")]):
        print(hunt.names[id])
    for crate in ("policy", "effects"):
        own = {id for id in wanted if hunt.names[id].startswith(f"crates/{crate}/")}
        print(f"{crate}: {len(own - hunt.open)} of {len(own)} caught")
    print(
        f"Not run: {len(groups['unviable'])} that do not compile, and {len(groups['apart'])} that no switch can hold."
    )


if __name__ == "__main__":
    main()
