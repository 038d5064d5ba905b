"""How each figure is measured. Commands are timed from outside, as a user would run them."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pyarrow.dataset

from sim.files.setups import read_setup
from sim.kernel.simulator import Simulator

# The system counts a child's peak memory from its parent's size, so commands are started by a small go-between.
GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def command(*arguments: object, **environment: str) -> Cost:
    words = [sys.executable, "-c", GO_BETWEEN, sys.executable, "-m", "sim", *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, peak = done.stdout.split()
    return Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))


def games_in(run: Path) -> int:
    return pyarrow.dataset.dataset(run / "games").count_rows()


def bytes_in(run: Path) -> int:
    return sum(file.stat().st_size for file in run.rglob("*") if file.is_file())


def kernel_seconds(seasons: int = 70, at_a_time: int = 14) -> float:
    """CPU seconds a game on the built-in league, with every table filled."""
    simulator = Simulator(read_setup())
    simulator.play(1, at_a_time)
    start = time.process_time()
    games = sum(len(simulator.play(first, at_a_time)["games"]) for first in range(1, seasons, at_a_time))
    return (time.process_time() - start) / games
