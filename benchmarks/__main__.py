"""Prints the tables of docs/performance.md. It takes about three minutes, and needs two idle cores.

A shared machine's speed drifts, so this version and the first release are timed in turns, and ranges are given.
"""

import platform
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks.floor import floor_seconds
from benchmarks.measures import FIRST_RELEASE, PROJECT, Version, first_release

SEASONS, TURNS = 400, 3
SIX_RULES = "referees momentum winning-streak back-to-back fights home-ice"


def span(figures: Sequence[float], scale: float = 1, places: int = 2) -> str:
    low, high = (f"{figure * scale:.{places}f}" for figure in (min(figures), max(figures)))
    return low if low == high else f"{low} to {high}"


def beside(figure: str, pairs: Sequence[Sequence[float]], unit: str, at_least: float) -> None:
    """`pairs` has the first release's time and then this version's, for each turn."""
    scale, gains = {"s": 1, "µs": 1e6}[unit], [old / new for old, new in pairs]
    old, new = (f"{span(times, scale, 1)} {unit}" for times in zip(*pairs, strict=True))
    print(f"| {figure} | {old} | {new} | {span(gains)} × | {at_least} ×{' (missed)' * (median(gains) < at_least)} |")


def alone(figure: str, shown: str, target: str, met: bool) -> None:
    print(f"| {figure} | {shown} | {target}{' (missed)' * (not met)} |")


def main(scratch: Path) -> None:
    old, new = Version(first_release(scratch / "source"), scratch / "old"), Version(PROJECT, scratch / "new")

    def in_turns(measure: Callable[[Version], float], turns: int = TURNS) -> list[tuple[float, float]]:
        return [(measure(old), measure(new)) for _ in range(turns)]

    print(f"{platform.platform()}, Python {platform.python_version()}\n")
    print(f"| Figure | {FIRST_RELEASE} | Now | Speed-up | Target |\n|---|---|---|---|---|")
    [cold] = in_turns(lambda version: version.play("run", 1).seconds, turns=1)
    replay = new.command("replay", new.out, "--game", 1000, "--rolls").seconds
    warm = in_turns(lambda version: version.play("run", 1).seconds)
    beside("First compile", [[first - later for first, later in zip(cold, warm[0], strict=True)]], "s", 0.9)
    beside("A run of one season", warm, "s", 1.5)
    kernels = in_turns(lambda version: version.kernel_seconds((None, {}))[0], turns=2)
    beside("Kernel, one core, a game", kernels, "µs", 1)
    for figure, more, at_least in (
        ('`detail = "seasons"`', ["--set", "detail=seasons"], 1.25),
        ("all tables", [], 1.4),
    ):
        times = in_turns(lambda version, more=more: version.play("run", SEASONS, *more).seconds, turns=2)
        beside(f"`run` of {SEASONS} seasons, {figure}", times, "s", at_least)
    disk = new.bytes_on_disk() / new.games()
    beside("The default `compare`", in_turns(lambda version: version.play("compare", 100).seconds, turns=1), "s", 1.4)

    print("\n| Figure | Now | Target |\n|---|---|---|")
    floor = min(floor_seconds() for _ in range(3))
    files = [str(PROJECT / f"configs/rules/{name}.py") for name in SIX_RULES.split()]
    cases = (None, {}), (str(PROJECT / "configs/modern.toml"), {}), (None, {"rules.house": files})
    plain, modern, house = new.kernel_seconds(*cases)
    alone(f"Kernel against the floor of {floor * 1e6:.2f} µs", f"{plain / floor:.2f} ×", "2 ×", plain <= 2 * floor)
    for figure, seconds in (("`modern.toml`", modern), ("six shipped rule files", house)):
        alone(f"Kernel with {figure}", f"{seconds / plain - 1:+.0%}", "+15%", seconds <= 1.15 * plain)
    alone("The first `replay`, after a run", f"{replay:.1f} s", "5 s", replay <= 5)
    alone("Disk, all tables", f"{disk:.0f} bytes a game", "350", disk < 350)
    small, large = (new.play("run", seasons).peak_bytes / 1e6 for seasons in (200, 1000))
    alone("Peak memory, 200 and 1,000 seasons", f"{small:.0f} and {large:.0f} MB", "500 MB", large < 500)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
