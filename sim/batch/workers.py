"""Playing parts on this machine's cores."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any

from numba.core import event

from sim.kernel.simulator import Simulator
from sim.model.setup import Setup
from sim.store.folder import table_names
from sim.store.parquet import to_arrow, to_parquet
from sim.store.parts import Part

Files = dict[str, bytes]
Played = Iterator[tuple[Part, Files]]

_this_thread = threading.local()


def play_part(setup: Setup, part: Part) -> tuple[Part, Files]:
    """A part's Parquet files. A thread keeps its simulator for as long as it is given the same setup."""
    if getattr(_this_thread, "setup", None) is not setup:
        _this_thread.simulator, _this_thread.setup = Simulator(setup), setup
    rows = _this_thread.simulator.play(part.first, len(part.seasons), table_names(setup.settings.detail))
    teams = [team.team for team in setup.league.teams]
    return part, {name: to_parquet(to_arrow(name, table, teams)) for name, table in rows.items()}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _OnCompile(event.Listener):
    def __init__(self, tell: Callable[[], None]) -> None:
        self.tell = tell

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].__module__ == "sim.kernel.season.calendar":
            self.tell()

    def on_end(self, ended: Any) -> None:
        pass


def on_compile(tell: Callable[[], None]) -> Any:
    """A context in which `tell` is called if the kernel is not in the cache."""
    return event.install_listener("numba:compile", _OnCompile(tell))


def play_here(setup: Setup, parts: Iterator[Part], workers: int) -> Played:
    """The kernel and Parquet both let go of the GIL, so threads are enough. The caller's stays free for Ctrl-C."""
    pool = ThreadPoolExecutor(workers)
    playing: set[Future[tuple[Part, Files]]] = set()
    try:
        while True:
            playing |= {pool.submit(play_part, setup, part) for part in islice(parts, 2 * workers - len(playing))}
            if not playing:
                return
            # On Windows, a wait with no timeout does not notice Ctrl-C.
            done, playing = wait(playing, timeout=0.5, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
