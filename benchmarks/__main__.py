"""Prints the table of docs/performance.md. It takes about seven minutes and 4 GB of scratch disk."""

import platform
import shutil
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.floor import floor_seconds
from benchmarks.measures import Cost, bytes_in, command, games_in, kernel_seconds

SEASONS, REPEATS = 2000, 3


def row(figure: str, shown: str, target: str, met: bool) -> None:
    print(f"| {figure} | {shown} | {target}{'' if met else ' (missed)'} |", flush=True)


def per_game(figure: str, seconds: float, floor: float, most: float) -> None:
    row(figure, f"{seconds * 1e6:.1f} µs, {seconds / floor:.2f} × the floor", f"{most} ×", seconds <= most * floor)


def wait(figure: str, seconds: float, floor: float, most_games: int) -> None:
    row(figure, f"{seconds:.2f} s", f"{most_games * floor:.2f} s", seconds <= most_games * floor)


def main(scratch: Path) -> None:
    out = scratch / "run"

    def run(seasons: int, *more: object, **environment: str) -> Cost:
        shutil.rmtree(out, ignore_errors=True)
        return command("run", "--seasons", seasons, "--out", out, *more, **environment)

    floors, kernels = zip(*((floor_seconds(), kernel_seconds()) for _ in range(7)), strict=True)
    floor = median(floors)
    print(f"{platform.platform()}, Python {platform.python_version()}. The floor is {floor * 1e6:.2f} µs a game.\n")
    print("| Figure | Measured | Target |\n|---|---|---|")
    per_game("Kernel, one core, box scores filled, a game", median(kernels), floor, 3)

    start_up = median(run(1).seconds for _ in range(REPEATS))

    def wall(*more: object) -> float:
        return (run(SEASONS, *more).seconds - start_up) / games_in(out)

    light = median(wall("--workers", 2, "--set", "detail=seasons") for _ in range(REPEATS))
    per_game('`run`, two cores, `detail = "seasons"`, a game', light, floor, 2)
    # Taken in turns, since a shared machine's speed drifts.
    pairs = [(wall("--workers", 1), wall("--workers", 2)) for _ in range(REPEATS)]
    per_game("`run`, two cores, all tables on disk, a game", median(two for _, two in pairs), floor, 3)
    gain = median(one / two for one, two in pairs)
    row("Two workers against one", f"{gain:.2f} × as fast", "1.8 ×", gain >= 1.8)
    size = bytes_in(out) / games_in(out)
    row("Disk, all tables", f"{size:.0f} bytes a game", "350", size < 350)

    plain, small = run(1000, "--workers", 2), run(1000, "--workers", 2)
    large = run(10_000, "--workers", 2).peak_bytes / small.peak_bytes
    row("Peak memory, 1,000 seasons", f"{small.peak_bytes / 1e6:.0f} MB", "1 GB", small.peak_bytes < 1e9)
    row("Peak memory, 10,000 seasons", f"{large:.2f} × that", "1.15 ×", large <= 1.15)
    variant = command("compare", "--seasons", 1000, "--workers", 2, "--out", scratch / "compare").seconds / 3
    share = variant / median([plain.seconds, small.seconds])
    row("`compare`, 1,000 seasons, each of three variants", f"{share:.2f} × a run", "1.15 ×", share <= 1.15)

    wait("First compile", run(1, NUMBA_CACHE_DIR=str(scratch / "cold")).seconds - start_up, floor, 10_000_000)
    wait("A later run of one season", start_up, floor, 1_000_000)
    wait("`--help`", median(command("--help").seconds for _ in range(5)), floor, 150_000)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
