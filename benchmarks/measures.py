"""How each figure is measured. Commands are timed from outside, as a user would run them."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Mapping
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import pyarrow.dataset

from benchmarks.turns import Cost, in_turns, paused

PROJECT = Path(__file__).parent.parent
FIRST_RELEASE, SECOND_RELEASE = "13b358a", "6b2dfbf"
LEAGUE = PROJECT / "tests/released/games/thirty-two"  # the built-in league of that release


class Kernel:
    """A process that has a kernel loaded. It ends when this one does."""

    def __init__(self, process: Any) -> None:
        self._process = process
        print(1, 14, file=process.stdin, flush=True)  # it warms up, or compiles, while the caller goes on

    def wait(self) -> float:
        return float(self._process.stdout.readline())

    def seconds_a_game(self, first: int, seasons: int) -> float:
        if hasattr(os, "sched_setaffinity"):  # a virtual machine's cores are not equally fast
            os.sched_setaffinity(self._process.pid, {max(os.sched_getaffinity(0))})
        print(first, seasons, file=self._process.stdin, flush=True)
        return self.wait()


class Version:
    """A copy of hockeysim, with a compile cache that starts empty and a folder to play into."""

    def __init__(self, code: Path, scratch: Path) -> None:
        scratch.mkdir()
        self.out, self.errors, self.scratch = scratch / "out", scratch / "errors.txt", scratch
        self.environment = os.environ | {"PYTHONPATH": str(code), "NUMBA_CACHE_DIR": str(scratch / "cache")}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # as an installed copy has its bytecode

    def start(self, *arguments: object) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "sim", *map(str, arguments)]
        with self.errors.open("wb") as errors:
            return subprocess.Popen(
                command, stdout=DEVNULL, stderr=errors, env=self.environment, cwd=self.scratch, process_group=0
            )

    def kernel(self, config: str | None = None, settings: Any = None, as_a_sweep: bool = False) -> "Kernel":
        case = json.dumps([config, settings or {}, as_a_sweep])
        command = [sys.executable, "-P", str(PROJECT / "benchmarks/kernel.py"), str(LEAGUE), case]
        return Kernel(subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True, env=self.environment))

    def games(self) -> int:
        return pyarrow.dataset.dataset(self.out / "games").count_rows()

    def bytes_on_disk(self) -> int:
        return sum(file.stat().st_size for file in self.out.rglob("*") if file.is_file())


def command(shares: Mapping[Version, float], *arguments: object) -> list[Cost]:
    """Under each of these versions, in turns. Its share is about how long it is expected to take."""
    processes = [paused(version.start(*arguments)) for version in shares]
    costs = in_turns(processes, list(shares.values()))
    for version, process in zip(shares, processes, strict=True):
        if process.returncode:
            sys.exit(version.errors.read_text())
    return costs


def play(shares: Mapping[Version, float], name: str, seasons: int, *more: object) -> list[Cost]:
    for version in shares:
        shutil.rmtree(version.out, ignore_errors=True)
    return command(shares, name, "--league", LEAGUE, "--seasons", seasons, "--workers", 2, "--out", "out", *more)


def after_an_edit(shares: Mapping[Version, float], edit: int) -> list[Cost]:
    """From saving a rule file to the end of its `compare`. Edit 0 is the file's first use, which compiles kernels."""
    rule = (PROJECT / "configs/rules/referees.py").read_text("utf-8").replace("roll(100)", f"roll({100 + edit})")
    for version in shares:
        shutil.rmtree(version.out, ignore_errors=True)
        (version.scratch / "mine.py").write_text(rule, "utf-8")
        (version.scratch / "mine.toml").write_text('[variants.base]\n[variants.mine]\nrules.house = ["mine.py"]\n')
    return command(shares, "compare", "mine.toml", "--league", LEAGUE, "--workers", 2, "--out", "out")


def release(commit: str, folder: Path) -> Path:
    """Its source, out of the checkout's history."""
    done = subprocess.run(["git", "archive", commit, "sim"], cwd=PROJECT, capture_output=True)
    if done.returncode:
        sys.exit(f"The benchmark needs a git checkout that has commit {commit}.")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder
