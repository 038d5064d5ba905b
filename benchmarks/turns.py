"""Times commands side by side on a machine whose speed drifts.

Each has the whole machine for a quarter of a second, and is then paused while the next has its turn. So a slow moment
slows them all alike. Each leads a process group, so that its compiler is paused with it.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

TURN_SECONDS, LOOKS_A_TURN = 0.25, 50


@dataclass
class Cost:
    seconds: float = 0
    peak_bytes: int = 0  # never less than the size of this process, from which the system counts


def in_turns(processes: Sequence[subprocess.Popen[bytes]], shares: Sequence[float]) -> list[Cost]:
    """Of processes that are `paused`. Turns are as long as their `shares`, so that they end at about the same time."""
    costs = [Cost() for _ in processes]
    try:
        while any(process.returncode is None for process in processes):
            for process, share, cost in zip(processes, shares, costs, strict=True):
                if process.returncode is None:
                    _take_turn(process, TURN_SECONDS * share, cost)
    finally:
        for process in (process for process in processes if process.returncode is None):
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)  # after Ctrl-C, a paused one would stay for ever
    return costs


def paused(process: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    os.killpg(process.pid, signal.SIGSTOP)
    return process


def _take_turn(process: subprocess.Popen[bytes], seconds: float, cost: Cost) -> None:
    start = time.perf_counter()
    os.killpg(process.pid, signal.SIGCONT)
    while process.returncode is None and time.perf_counter() < start + seconds:
        time.sleep(seconds / LOOKS_A_TURN)
        ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if ended:
            process.returncode = os.waitstatus_to_exitcode(status)
            cost.peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if process.returncode is None:
        paused(process)
    cost.seconds += time.perf_counter() - start
