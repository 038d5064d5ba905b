"""How each figure is measured. Commands are timed from outside, as a user would run them."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import pandas as pd
import pyarrow.dataset

from benchmarks.turns import Cost, in_turns, paused

PROJECT = Path(__file__).parent.parent
RELEASE = "6b2dfbf"
LEAGUE = "../release/sim/data/league"  # its built-in league, from a version's own folder
PILOT = 60  # seasons
PLAYING = ("--league", LEAGUE, "--workers", 2, "--out", "out")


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
        shutil.copytree(PROJECT / "configs", scratch / "configs")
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
        command = [sys.executable, "-P", str(PROJECT / "benchmarks/kernel.py"), str(self.scratch / LEAGUE), case]
        return Kernel(subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True, env=self.environment))

    def games(self) -> int:
        return pyarrow.dataset.dataset(self.out / "games").count_rows()

    def changes_in_goals(self) -> pd.DataFrame:
        """By variant, with the `margin` of the plain interval."""
        table = pd.read_parquet(self.out / "comparison.parquet").query("metric == 'goals_per_game'")
        return table.set_index("variant").eval("margin = high - difference")

    def bytes_on_disk(self) -> int:
        return sum(file.stat().st_size for file in self.out.rglob("*") if file.is_file())


def command(shares: Mapping[Version, float], *arguments: object, status: int = 0) -> list[Cost]:
    """Under each of these versions, in turns. Its share is about how long it is expected to take."""
    return _in_turns(shares, [version.start(*arguments) for version in shares], status)


def _in_turns(shares: Mapping[Version, float], processes: list[Any], status: int = 0) -> list[Cost]:
    costs = in_turns(list(map(paused, processes)), list(shares.values()))
    for version, process in zip(shares, processes, strict=True):
        if process.returncode != status:
            sys.exit(version.errors.read_text())
    return costs


def play(shares: Mapping[Version, float], *arguments: object, status: int = 0) -> list[Cost]:
    _clear(shares)
    return command(shares, *arguments, *PLAYING, status=status)


def _clear(versions: Iterable[Version]) -> None:
    for version in versions:
        shutil.rmtree(version.out, ignore_errors=True)


def compiling(versions: list[Version], *more: object) -> list[float]:
    """The seconds of a run of one season that has to compile. That needs one core, so they all go at once."""

    def seconds(version: Version) -> float:
        start = time.perf_counter()
        if version.start("run", "--seasons", 1, *more, *PLAYING).wait():
            sys.exit(version.errors.read_text())
        return time.perf_counter() - start

    _clear(versions)
    with ThreadPoolExecutor() as threads:
        return list(threads.map(seconds, versions))


def after_an_edit(shares: Mapping[Version, float], edit: int) -> list[Cost]:
    """From saving a rule file to the end of its `compare`. Some rule file must have been played before."""
    rule = (PROJECT / "configs/rules/referees.py").read_text("utf-8").replace("roll(100)", f"roll({101 + edit})")
    for version in shares:
        (version.scratch / "mine.py").write_text(rule, "utf-8")
        (version.scratch / "mine.toml").write_text('[variants.base]\n[variants.mine]\nrules.house = ["mine.py"]\n')
    return play(shares, "compare", "mine.toml")


def to_a_margin(old: Version, new: Version, seasons: int) -> Iterator[tuple[str, float, float, Cost]]:
    """For each rule that changes goals: a margin that takes the release about so many seasons, and the two times.

    This version plays with --within. The release plays the same games and has their plain interval, which says how
    many seasons it would need. It is timed in turns with the first rule, as its seasons cost the same under any.
    """
    config = "configs/without-each-rule.toml"
    variants = tomllib.loads((PROJECT / config).read_text("utf-8"))["variants"]
    play({new: 1}, "compare", config, "--seasons", PILOT, "--set", "detail=seasons")
    pilot = new.changes_in_goals().query("margin > 0")
    start_up = a_season = None
    for name in pilot.eval("margin / (estimate_high - estimate)").sort_values().index:  # the least gain first
        [(key, value)] = variants[name]["rules"].items()
        for version in (old, new):
            (version.scratch / "one.toml").write_text(
                f"[variants.base]\n[variants.{name}]\nrules.{key} = {json.dumps(value)}"
            )
        wanted = float(f"{pilot.margin[name] * (PILOT / seasons) ** 0.5:.2g}")
        within = ("compare", "one.toml", "--within", f"goals_per_game={wanted}")
        if start_up is None:
            start_up = play({old: 1}, "compare", "one.toml", "--seasons", 2)[0].seconds
            _clear([old, new])
            both = [old.start("compare", "one.toml", "--seasons", seasons, *PLAYING), new.start(*within, *PLAYING)]
            long, cost = _in_turns({old: 3, new: 1}, both)
            a_season = (long.seconds - start_up) / (seasons - 2)
        else:
            [cost] = play({new: 1}, *within)
        played = json.loads((new.out / "comparison.json").read_text())["seasons"]
        needed = played * (new.changes_in_goals().margin[name] / wanted) ** 2
        yield name, wanted, start_up + a_season * (needed - 2), cost


def release(folder: Path) -> Path:
    """Its source, out of the checkout's history."""
    done = subprocess.run(["git", "archive", RELEASE, "sim"], cwd=PROJECT, capture_output=True)
    if done.returncode:
        sys.exit(f"The benchmark needs a git checkout that has commit {RELEASE}.")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder
