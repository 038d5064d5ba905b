"""Prints the tables of docs/performance.md. It takes under three minutes, and needs two idle cores.

A shared machine's speed drifts, so this version and the first release are timed in turns, and ranges are given.
With --long, the runs are long enough, and have enough turns, for the drift to matter less.
"""

import platform
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.floor import floor_seconds
from benchmarks.measures import FIRST_RELEASE, PROJECT, Version, first_release

SEASONS, TURNS = (1500, 7) if "--long" in sys.argv else (500, 2)
KERNEL_TURNS = range(1, 61)
SIX_RULES = "referees momentum winning-streak back-to-back fights home-ice"


def span(figures: Sequence[float], scale: float = 1, places: int = 2) -> str:
    low, high = (f"{figure * scale:.{places}f}" for figure in (min(figures), max(figures)))
    return low if low == high else f"{low} to {high}"


def mark(met: bool) -> str:
    return "" if met else " (missed)"


def beside(figure: str, pairs: Sequence[Sequence[float]], unit: str, at_least: float) -> None:
    """`pairs` has the first release's time and then this version's, for each turn."""
    scale, gains = {"s": 1, "µs": 1e6}[unit], [old / new for old, new in pairs]
    old, new = (f"{span(times, scale, 1)} {unit}" for times in zip(*pairs, strict=True))
    target = f"{at_least} ×{mark(median(gains) >= at_least)}"
    print(f"| {figure} | {old} | {new} | {span(gains)} × | {median(gains):.2f} × | {target} |")


def alone(figure: str, shown: str, target: str, met: bool) -> None:
    print(f"| {figure} | {shown} | {target}{mark(met)} |")


def main(scratch: Path) -> None:
    old, new = Version(first_release(scratch / "source"), scratch / "old"), Version(PROJECT, scratch / "new")
    both = old, new

    print(f"{platform.platform()}, Python {platform.python_version()}\n")
    print(f"| Figure | {FIRST_RELEASE} | Now | Speed-up | Its median | Target |\n|---|---|---|---|---|---|")
    with ThreadPoolExecutor(2) as cores:  # a compile needs only one
        list(cores.map(lambda version: version.command("odds"), both))  # so that Python has compiled its source
        cold = list(cores.map(lambda version: version.play("run", 1).seconds, both))
    replay = new.command("replay", new.out, "--game", 1000, "--rolls").seconds
    one_season = [[version.play("run", 1).seconds for version in both] for _ in range(TURNS + 1)]
    start_up = np.min(one_season, axis=0)
    beside("First compile", [cold - start_up], "s", 0.9)
    beside("A run of one season", one_season, "s", 1.5)
    comparisons = [[version.play("compare", 100) for version in both] for _ in range(TURNS)]
    beside("The default `compare`", [[cost.seconds for cost in pair] for pair in comparisons], "s", 1.4)
    for figure, detail, at_least in (('`detail = "seasons"`', "seasons", 1.25), ("all tables", "box", 1.4)):
        runs = [[version.play("run", SEASONS, "--set", f"detail={detail}") for version in both] for _ in range(TURNS)]
        a_game = [([cost.seconds for cost in pair] - start_up) / new.games() for pair in runs]
        beside(f"`run` on two cores, {figure}, a game", a_game, "µs", at_least)
    disk = new.bytes_on_disk() / new.games()
    small, large = new.play("run", 100).peak_bytes / 1e6, max(cost.peak_bytes for _, cost in runs + comparisons) / 1e6

    files = [str(PROJECT / f"configs/rules/{name}.py") for name in SIX_RULES.split()]
    kernels = {"six shipped rule files": new.kernel(settings={"rules.house": files})}
    kernels |= {"`modern.toml`": new.kernel(str(PROJECT / "configs/modern.toml")), "old": old.kernel()}
    kernels["new"], sweep = new.kernel(), new.kernel(as_a_sweep=True)
    for kernel in (*kernels.values(), sweep):
        kernel.wait()
    # The shorter the turns, the less the machine drifts within one. A sweep is timed by its parts, of 14 seasons.
    turns = [{name: kernel.seconds_a_game(3 * turn, 3) for name, kernel in kernels.items()} for turn in KERNEL_TURNS]
    point = median(sweep.seconds_a_game(first, 14) / kernels["new"].seconds_a_game(first, 14) for first in range(1, 13))
    halves = [[median(turn[name] for turn in half) for name in ("old", "new")] for half in (turns[::2], turns[1::2])]
    beside("Kernel, one core, a game", halves, "µs", 1)

    print("\n| Figure | Now | Target |\n|---|---|---|")
    floor, fastest = min(floor_seconds() for _ in range(3)), min(turn["new"] for turn in turns)
    alone(f"Kernel against the floor of {floor * 1e6:.2f} µs", f"{fastest / floor:.2f} ×", "2 ×", fastest <= 2 * floor)
    for name in ("`modern.toml`", "six shipped rule files"):
        cost = median(turn[name] / turn["new"] for turn in turns)
        alone(f"Kernel with {name}", f"{cost:.3f} ×", "1.15 ×", cost <= 1.15)
    alone("A sweep's point, beside the kernel", f"{point:.2f} ×", "1.05 ×", point <= 1.05)
    alone("The first `replay`, after a run", f"{replay:.1f} s", "5 s", replay <= 5)
    alone("Disk, all tables", f"{disk:.0f} bytes a game", "350", disk < 350)
    alone(
        "Peak memory: a run of 100 seasons, and the most of any above",
        f"{small:.0f} and {large:.0f} MB",
        "500 MB",
        large < 500,
    )


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
