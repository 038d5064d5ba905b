"""The one worker pool: everything that plays many seasons hands its jobs to this."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from itertools import islice
from numbers import Integral
from typing import Any

from sim.batch.cluster import Cluster
from sim.batch.jobs import Job, Reducer, Result, play_job
from sim.model.errors import InputError, shown

MOST_WORKERS = 1024
JOBS_A_THREAD = 2  # one being played and one waiting, so that no thread is idle and memory stays flat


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

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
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
                    yield job, future.result()
                    hand_out()
            finally:
                for _, future in () if cluster else playing:
                    future.cancel()

        hand_out()
        for module in self._meanwhile:
            import_module(module)
        return results()
