"""Prints the tables of docs/performance.md. It takes about five minutes, and needs two idle cores.

A shared machine's speed drifts, so this version and an earlier one are timed in turns, and ranges are given.
With --long, the runs are longer and are made five times.
"""

import platform
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.floor import floor_seconds
from benchmarks.measures import FIRST_RELEASE, PROJECT, SECOND_RELEASE, Version, after_an_edit, command, play, release

SEASONS, TIMES = (2000, 5) if "--long" in sys.argv else (800, 1)
KERNEL_TURNS = range(1, 61)
SIX_RULES = "referees momentum winning-streak back-to-back fights home-ice"


def span(figures: Sequence[float], scale: float = 1, places: int = 2) -> str:
    low, high = (f"{figure * scale:.{places}f}" for figure in (min(figures), max(figures)))
    return low if low == high else f"{low} to {high}"


def mark(met: bool) -> str:
    return "" if met else " (missed)"


def heading(commit: str) -> None:
    print(f"| Figure | {commit} | Now | Speed-up | Its median | Target |\n|---|---|---|---|---|---|")


def beside(figure: str, pairs: Sequence[Sequence[float]], unit: str, at_least: float) -> None:
    """`pairs` has the earlier release's time and then this version's, for each time that they were measured."""
    scale, gains = {"s": 1, "µs": 1e6}[unit], [old / new for old, new in pairs]
    old, new = (f"{span(times, scale, 1)} {unit}" for times in zip(*pairs, strict=True))
    target = f"{at_least} ×{mark(median(gains) >= at_least)}"
    print(f"| {figure} | {old} | {new} | {span(gains)} × | {median(gains):.2f} × | {target} |")


def alone(figure: str, shown: str, target: str, met: bool) -> None:
    print(f"| {figure} | {shown} | {target}{mark(met)} |")


def main(scratch: Path) -> None:
    old, new = Version(release(FIRST_RELEASE, scratch / "source"), scratch / "old"), Version(PROJECT, scratch / "new")

    print(f"{platform.platform()}, Python {platform.python_version()}\n")
    heading(FIRST_RELEASE)
    for process in [version.start("odds") for version in (old, new)]:  # so that Python has compiled its source
        process.wait()

    def seconds(speed_up: float, name: str, seasons: int, *more: object) -> np.ndarray:
        costs = play({old: speed_up, new: 1}, name, seasons, *more)
        peaks.append(costs[1].peak_bytes / 1e6)
        return np.array([cost.seconds for cost in costs])

    peaks: list[float] = []
    cold = seconds(1, "run", 1)
    peaks.clear()  # the compiler's memory is not a run's
    [replay] = command({new: 1}, "replay", new.out, "--game", 1000, "--rolls")
    one_season = [seconds(2, "run", 1) for _ in range(TIMES + 1)]
    start_up = np.mean(one_season, axis=0)
    beside("First compile", [cold - start_up], "s", 0.9)
    beside("A run of one season", one_season, "s", 1.5)
    beside("The default `compare`", [seconds(1.5, "compare", 100) for _ in range(TIMES)], "s", 1.4)
    for figure, detail, at_least in (('`detail = "seasons"`', "seasons", 1.25), ("all tables", "box", 1.4)):
        runs = [seconds(1.4, "run", SEASONS, "--set", f"detail={detail}") for _ in range(TIMES)]
        beside(f"`run` of {SEASONS} seasons, {figure}", runs, "s", at_least)
        beside("The same for each game, without start-up", (runs - start_up) / new.games(), "µs", at_least)
    disk = new.bytes_on_disk() / new.games()

    files = [str(PROJECT / f"configs/rules/{name}.py") for name in SIX_RULES.split()]
    kernels = {"six shipped rule files": new.kernel(settings={"rules.house": files})}
    small, large = play({new: 1}, "run", 200)[0].peak_bytes / 1e6, max(peaks)  # while that one compiles
    kernels |= {"`modern.toml`": new.kernel(str(PROJECT / "configs/modern.toml")), "old": old.kernel()}
    kernels["new"], sweep = new.kernel(), new.kernel(as_a_sweep=True)
    for kernel in (*kernels.values(), sweep):
        kernel.wait()
    # The shorter the turns, the less the machine drifts within one. A sweep is timed by its parts, of 14 seasons.
    turns = [{name: kernel.seconds_a_game(3 * turn, 3) for name, kernel in kernels.items()} for turn in KERNEL_TURNS]
    point = median(sweep.seconds_a_game(first, 14) / kernels["new"].seconds_a_game(first, 14) for first in range(1, 13))
    halves = [[median(turn[name] for turn in half) for name in ("old", "new")] for half in (turns[::2], turns[1::2])]
    beside("Kernel, one core, a game", halves, "µs", 1)

    second = Version(release(SECOND_RELEASE, scratch / "second-source"), scratch / "second")
    _, *edits = ([cost.seconds for cost in after_an_edit({second: 4, new: 1}, edit)] for edit in range(TIMES + 1))
    print()
    heading(SECOND_RELEASE)
    beside("From saving an edit to a rule file to the end of its `compare`", edits, "s", 4)

    print("\n| Figure | Now | Target |\n|---|---|---|")
    floor, fastest = min(floor_seconds() for _ in range(3)), min(turn["new"] for turn in turns)
    alone(f"Kernel against the floor of {floor * 1e6:.2f} µs", f"{fastest / floor:.2f} ×", "2 ×", fastest <= 2 * floor)
    for name, most in (("`modern.toml`", 1.15), ("six shipped rule files", 1.35)):
        cost = median(turn[name] / turn["new"] for turn in turns)
        alone(f"Kernel with {name}", f"{cost:.3f} ×", f"{most} ×", cost <= most)
    alone("A sweep's point, beside the kernel", f"{point:.2f} ×", "1.05 ×", point <= 1.05)
    alone("The first `replay`, after a run", f"{replay.seconds:.1f} s", "5 s", replay.seconds <= 5)
    alone("Disk, all tables", f"{disk:.0f} bytes a game", "350", disk < 350)
    alone(
        "Peak memory: a run of 200 seasons, and the most of any above",
        f"{small:.0f} and {large:.0f} MB",
        "500 MB",
        large < 500,
    )


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
