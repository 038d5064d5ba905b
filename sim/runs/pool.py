"""The one worker pool, to which everything that plays many seasons hands its jobs, and how its progress is shown."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from itertools import islice
from numbers import Integral
from typing import Any, Protocol

from sim.display.blocks import Block
from sim.kernel.runtime.child import child
from sim.kernel.runtime.loader import before_compiling
from sim.model.errors import InputError
from sim.model.words import shown
from sim.runs.cluster import Cluster
from sim.runs.jobs import Job, Reducer, Result, play_job

MOST_WORKERS = 1024
JOBS_A_THREAD = 2  # one being played and one waiting, so that no thread is idle and memory stays flat

COMPILING = "Compiling the kernel. This takes about half a minute, and happens once."


class Watcher(Protocol):
    """Hears of a thread's work in place of the progress bar. It stops the work by raising."""

    def waiting(self) -> None: ...

    def progress(self, label: str, done: int, total: int | None) -> None: ...

    def so_far(self, view: Callable[[], Iterable[Block]]) -> None:
        """It calls `view` at once, or not at all."""


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tell_so_far(view: Callable[[], Iterable[Block]]) -> None:
    """The figures up to now, which are worked out only if somebody is looking."""
    if watching := watcher.get():
        watching.so_far(view)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """This machine's cores, or a Dask cluster, which a `with` block closes.

    Make it before touching any folder: it refuses a bad number of workers, or a cluster that cannot be used.
    """

    def __init__(
        self, workers: int | None = None, scheduler: str | None = None, *, meanwhile: Iterable[str] = ()
    ) -> None:
        """`meanwhile` names modules that are slow to import. That is done while the first jobs are played."""
        if workers is not None and (not isinstance(workers, Integral) or not 1 <= workers <= MOST_WORKERS):
            raise InputError(f"workers = {shown(workers)} is not a whole number from 1 to {MOST_WORKERS}")
        self._meanwhile = meanwhile
        self.workers = int(workers or cores())
        self._cluster = None if scheduler is None else Cluster(scheduler)
        self._threads = ThreadPoolExecutor(self.workers)  # kept, as a new thread cannot use the memory of an old one

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, raised: type | None, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if raised is KeyboardInterrupt:
            child.interrupt()
        if self._cluster:
            self._cluster.close()

    def play(self, jobs: Iterable[Job], reduce: Reducer[Result]) -> Iterator[tuple[Job, Result]]:
        """Each job, in the order given, with what `reduce(setup, tables)` made of it in the worker.

        The first jobs begin at once. The rest are taken as there is room, so they may come from a generator of any
        length. The next job writes over the tables, so `reduce` must copy what it keeps. For a cluster, it and its
        result must pickle.
        """
        cluster, threads, waiting = self._cluster, self._threads, iter(jobs)
        playing: deque[tuple[Job, Any]] = deque()

        def hand_out() -> None:
            room = JOBS_A_THREAD * (max(cluster.threads(), 1) if cluster else self.workers) - len(playing)
            for job in islice(waiting, max(room, 0)):
                # The kernel and Parquet both let go of the GIL, so on one machine threads are enough.
                playing.append((job, cluster.submit(job, reduce) if cluster else threads.submit(play_job, job, reduce)))

        def results() -> Iterator[tuple[Job, Result]]:
            try:
                while playing:
                    job, future = playing.popleft()
                    if cluster:
                        future = threads.submit(cluster.fetch, future)
                    while not wait([future], timeout=0.5).done:  # on Windows, an endless wait does not notice Ctrl-C
                        if cluster:
                            cluster.threads()  # it raises if the cluster is gone
                        if watching := watcher.get():
                            watching.waiting()
                    yield job, future.result()
                    hand_out()
            except KeyboardInterrupt:
                threads.shutdown(wait=False, cancel_futures=True)
                child.interrupt()  # a notebook lives on, and so would a worker's compile
                raise
            finally:
                for _, future in () if cluster else playing:
                    future.cancel()

        hand_out()
        for module in self._meanwhile:
            import_module(module)
        return results()


@contextmanager
def telling_of_compiles(quiet: bool = False) -> Iterator[None]:
    """Says so if the kernel has to be compiled in the block. Of blocks within blocks, only the outermost speaks."""
    if quiet or _tell in before_compiling:
        yield
        return
    before_compiling.append(_tell)
    try:
        yield
    finally:
        before_compiling.remove(_tell)


def _tell() -> None:
    print(COMPILING, file=sys.stderr)


@contextmanager
def progress_bar(
    label: str, total: int | None, done: int = 0, *, quiet: bool = False
) -> Iterator[Callable[[int], None]]:
    """Gives a function that moves the bar on. It says so if the kernel has to be compiled meanwhile."""
    if watching := watcher.get():
        yield _reporting(watching, label, total, done)
        return
    from rich.console import Console  # by now the workers have begun, and need not wait for this
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True, quiet=quiet, highlight=False)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[left]}"),
    )
    bar = Progress(*columns, console=console, disable=quiet or console.is_jupyter, refresh_per_second=4)
    task = bar.add_task(label, total=total, completed=done, left="left")
    cell = None
    if console.is_jupyter and not quiet:  # rich would need ipywidgets to redraw it
        cell = import_module("IPython.display").display(bar.make_tasks_table(bar.tasks), display_id=True)

    def advance(step: int, left: str = "left") -> None:
        bar.update(task, advance=step, left=left)
        if cell:
            cell.update(bar.make_tasks_table(bar.tasks))

    with bar, telling_of_compiles(quiet):
        yield advance
        advance(0, left="")


def _reporting(watching: Watcher, label: str, total: int | None, done: int) -> Callable[[int], None]:
    def advance(step: int) -> None:
        nonlocal done
        done += step
        watching.progress(label, done, total)

    advance(0)
    return advance
