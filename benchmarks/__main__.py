"""Prints the tables of docs/performance.md. It takes under eight minutes, and needs two idle cores.

A shared machine's speed drifts, so this version and the last release are timed in turns, and ranges are given.
With --long, the runs are longer and are made five times.
"""

import platform
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.floor import floor_seconds
from benchmarks.measures import PROJECT, RELEASE, Version, after_an_edit, command, compiling, play, release, to_a_margin
from benchmarks.questions import QUESTIONS

SEASONS, TIMES = (2000, 5) if "--long" in sys.argv else (800, 1)
SEASONS_TO_A_MARGIN = 2000
KERNEL_TURNS = range(1, 41)
SIX_RULES = "referees momentum winning-streak back-to-back fights home-ice"


def span(figures: Sequence[float], scale: float = 1, places: int = 2) -> str:
    low, high = (f"{figure * scale:.{places}f}" for figure in (min(figures), max(figures)))
    return low if low == high else f"{low} to {high}"


def mark(met: bool) -> str:
    return "" if met else " (missed)"


def beside(figure: str, pairs: Sequence[Sequence[float]], unit: str, at_least: float | None = None) -> None:
    """`pairs` has the release's time and then this version's, for each time that they were measured."""
    scale, gains = {"s": 1, "µs": 1e6}[unit], [old / new for old, new in pairs]
    old, new = (f"{span(times, scale, 1)} {unit}" for times in zip(*pairs, strict=True))
    target = f"{at_least} ×{mark(median(gains) >= at_least)}" if at_least else ""
    print(f"| {figure} | {old} | {new} | {span(gains)} × | {median(gains):.2f} × | {target} |", flush=True)


def alone(figure: str, shown: str, target: str, met: bool) -> None:
    print(f"| {figure} | {shown} | {target}{mark(met)} |")


def main(scratch: Path) -> None:
    old, new = Version(release(scratch / "release"), scratch / "old"), Version(PROJECT, scratch / "new")
    peaks: list[float] = []

    def seconds(speed_up: float, *arguments: object, status: int = 0) -> np.ndarray:
        costs = play({old: speed_up, new: 1}, *arguments, status=status)
        peaks.append(costs[1].peak_bytes / 1e6)
        return np.array([cost.seconds for cost in costs])

    print(f"{platform.platform()}, Python {platform.python_version()}\n")
    print(f"| Figure | {RELEASE} | Now | Speed-up | Its median | Target |\n|---|---|---|---|---|---|")
    cold = compiling([old, new])
    [replay] = command({new: 1}, "replay", new.out, "--game", 1000, "--rolls")
    one_season = [seconds(1, "run", "--seasons", 1) for _ in range(TIMES + 2)]
    start_up = np.median(one_season, axis=0)
    beside("First compile", [cold - start_up], "s")
    beside("A run of one season", one_season, "s", 0.9)
    beside("The default `compare`", [seconds(1, "compare") for _ in range(TIMES)], "s")
    for figure, detail, at_least in (('`detail = "seasons"`', "seasons", 1.1), ("all tables", "box", 0.9)):
        runs = [seconds(1, "run", "--seasons", SEASONS, "--set", f"detail={detail}") for _ in range(TIMES)]
        beside(f"`run` of {SEASONS} seasons, {figure}", runs, "s")
        beside("The same for each game, without start-up", (runs - start_up) / new.games(), "µs", at_least)
    disk = new.bytes_on_disk() / new.games()

    for rule, margin, before, now in to_a_margin(old, new, SEASONS_TO_A_MARGIN):
        beside(f"Goals a game to ± {margin:g}, `{rule}`", [(before, now.seconds)], "s", 3)
        peaks.append(now.peak_bytes / 1e6)

    compiling([old, new], "--set", "rules.house=configs/rules/home-ice.py")  # which the last question plays
    edits = [[cost.seconds for cost in after_an_edit({old: 4, new: 1}, edit)] for edit in range(TIMES)]
    beside("From saving an edit to a rule file to the end of its `compare`", edits, "s", 4)
    answers = [seconds(2, "tune", *shlex.split(words), status=status) for status, words in QUESTIONS.values()]
    for number, pair in enumerate(answers, 1):
        beside(f"`tune` question {number}", [pair], "s")
    beside("The four `tune` questions", [sum(answers)], "s", 2)

    files = [str(PROJECT / f"configs/rules/{name}.py") for name in SIX_RULES.split()]
    kernels = {"six shipped rule files": new.kernel(settings={"rules.house": files})}
    small, large = play({new: 1}, "run", "--seasons", 200)[0].peak_bytes / 1e6, max(peaks)  # while those compile
    kernels |= {"`modern.toml`": new.kernel(str(PROJECT / "configs/modern.toml")), "old": old.kernel()}
    kernels["new"], sweep = new.kernel(), new.kernel(as_a_sweep=True)
    for kernel in (*kernels.values(), sweep):
        kernel.wait()
    # The shorter the turns, the less the machine drifts within one. A sweep is timed by its parts, of 14 seasons.
    turns = [{name: kernel.seconds_a_game(3 * turn, 3) for name, kernel in kernels.items()} for turn in KERNEL_TURNS]
    point = median(sweep.seconds_a_game(first, 14) / kernels["new"].seconds_a_game(first, 14) for first in range(1, 13))
    halves = [[median(turn[name] for turn in half) for name in ("old", "new")] for half in (turns[::2], turns[1::2])]
    beside("Kernel, one core, a game", halves, "µs")

    print("\n| Figure | Now | Target |\n|---|---|---|")
    floor, fastest = min(floor_seconds() for _ in range(3)), min(turn["new"] for turn in turns)
    alone(f"Kernel against the floor of {floor * 1e6:.2f} µs", f"{fastest / floor:.2f} ×", "2 ×", fastest <= 2 * floor)
    for name, most in (("`modern.toml`", 1.15), ("six shipped rule files", 1.35)):
        cost = median(turn[name] / turn["new"] for turn in turns)
        alone(f"Kernel with {name}", f"{cost:.3f} ×", f"{most} ×", cost <= most)
    alone("A sweep's point, beside the kernel", f"{point:.2f} ×", "1.05 ×", point <= 1.05)
    alone("The first `replay`, after a run", f"{replay.seconds:.1f} s", "5 s", replay.seconds <= 5)
    alone("Disk, all tables", f"{disk:.0f} bytes a game", "550", disk <= 550)
    alone(
        "Peak memory: a run of 200 seasons, and the most of any above",
        f"{small:.0f} and {large:.0f} MB",
        "500 MB",
        large < 500,
    )


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
