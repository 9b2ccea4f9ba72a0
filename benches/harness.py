"""A throwaway home with handhold installed, and ways to time programs in it."""

import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ADDENDUM = "## Project addendum: security scope\n- Purpose: a benchmark\n- Exposure: local only\n- ASVS level: 1\n"


@dataclass
class Job:
    words: Sequence[str]
    stdin: str = ""
    # Runs before each timing, and is not timed.
    prepare: Callable[[], object] = lambda: None


@dataclass
class Bench:
    home: Path
    project: Path

    @property
    def env(self) -> dict[str, str]:
        return {"HOME": str(self.home), "PATH": os.environ["PATH"], "CLAUDE_PROJECT_DIR": str(self.project)}

    def sh(self, script: str) -> None:
        subprocess.run(["sh", "-ec", script], cwd=self.project, env=self.env, check=True, stdout=subprocess.DEVNULL)

    def output(self, job: Job) -> str:
        return subprocess.run(job.words, cwd=self.project, env=self.env, capture_output=True, text=True).stdout

    def disk_bytes(self) -> int:
        """What the project, its shadow and the store take together. A hard link counts once."""
        folders = [str(self.project), f"{self.project}.shadow", str(self.home / ".handhold/snapshots")]
        return 1024 * int(self.output(Job(["du", "-sck", *folders])).split()[-2])

    def write(self, name: str, content: str) -> None:
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)

    def enter(self, name: str, files: int) -> None:
        """Makes a committed project with one uncommitted change, and works in it from now on."""
        self.project = self.home / name
        for number in range(files):
            self.write(f"src/{number % 500}/{number}.js", f"export const value = {number}\n" * 20)
        self.write("CLAUDE.md", ADDENDUM)
        self.write("README.md", "A project\n")
        self.write(".gitignore", ".env\nnode_modules/\ndist/\n")
        self.sh("git init -q -b main; git add -A; git -c gc.auto=0 -c maintenance.auto=false commit -qm Start")
        self.sh("sleep 1; git status; echo more >> README.md; echo KEY=value > .env")

    def handhold(self, *words: str, stdin: str = "") -> Job:
        return Job([str(self.home / ".handhold/bin/handhold"), *words], stdin)

    def hook(self, event: str, **fields: Any) -> Job:
        common = {"session_id": "s", "transcript_path": "t", "permission_mode": "default", "tool_use_id": "c"}
        payload = {"hook_event_name": event, "cwd": str(self.project), **common, **fields}
        return self.handhold("hook", stdin=json.dumps(payload))

    def bash(self, command: str, event: str = "PreToolUse") -> Job:
        return self.hook(event, tool_name="Bash", tool_input={"command": command})

    def milliseconds(self, job: Job, wrapper: Sequence[str] = ()) -> float:
        job.prepare()
        os.chdir(self.project)
        (self.home / "input").write_text(job.stdin)
        streams = [(os.POSIX_SPAWN_OPEN, 0, str(self.home / "input"), os.O_RDONLY, 0)]
        streams += [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
        words, env = [*wrapper, *job.words], self.env
        start = time.perf_counter()
        os.waitpid(os.posix_spawnp(words[0], words, env, file_actions=streams), 0)
        return 1000 * (time.perf_counter() - start)

    def megabytes(self, job: Job) -> float:
        """Peak memory, of the job or of any program that it starts."""
        self.milliseconds(job, ["/usr/bin/time", "-q", "-f", "%M", "-o", str(self.home / "peak")])
        return int((self.home / "peak").read_text()) / 1000

    def race(self, rounds: Sequence[Sequence[Job]]) -> list[list[float]]:
        """The times of each column. Jobs take turns in shuffled order, so that none always starts cold."""
        order, times = random.Random(0), [list[float]() for _ in rounds[0]]
        for jobs in rounds:
            for column in order.sample(range(len(jobs)), len(jobs)):
                times[column].append(self.milliseconds(jobs[column]))
        return times

    def compare(self, name: str, job: Job, yardstick_name: str, yardstick: Job, runs: int, target: str = "") -> None:
        own, other = map(statistics.median, self.race([[job, yardstick]] * runs))
        row(name, own, f"{own / other:.2f}x {yardstick_name}", target, self.megabytes(job))


def row(name: str, milliseconds: float, ratio: str, target: str, megabytes: float) -> None:
    print(f"| {name} | {milliseconds:.2f} | {ratio} | {target} | {megabytes:.0f} |", flush=True)
