"""Playing jobs on a Dask cluster. Workers send their results back, so no disk is shared."""

import logging
import pickle
import time
import zlib
from collections.abc import Collection, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from sim.batch.jobs import Job, Reducer, Result, play_job
from sim.kernel import engine
from sim.model.errors import InputError, RunError
from sim.model.setup import Setup
from sim.store.parts import Part

SECONDS_TO_CONNECT, SECONDS_WITHOUT_WORKERS = 5, 60
SAME_VERSION = "install the same version of hockeysim on every machine"


class Cluster:
    """A client of a cluster whose workers all have this engine."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install "hockeysim[cluster]"') from None
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures reach the user as ours
        try:
            self._client = Client(address, timeout=SECONDS_TO_CONNECT)
        except (OSError, ValueError, RuntimeError, EOFError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`, "
                "and give its address as in tcp://host:8786"
            ) from None
        try:
            self._check_workers(address)
        except BaseException:
            self.close()
            raise
        self._workers_seen = time.monotonic()
        self._setup: Setup | None = None

    def _check_workers(self, address: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
        except TimeoutError:
            raise InputError(f"the scheduler has no workers; start some with `dask worker {address}`") from None
        for worker, its_engine in self._client.run(engine, on_error="return").items():
            if isinstance(its_engine, OSError):
                continue  # it has just died, and will be given nothing
            if isinstance(its_engine, BaseException):
                raise InputError(f"worker {worker} cannot load hockeysim ({its_engine}); {SAME_VERSION}")
            if its_engine != engine():
                raise InputError(f"worker {worker} has engine {its_engine} and this is {engine()}; {SAME_VERSION}")

    def close(self) -> None:
        with suppress(TimeoutError):
            self._client.close(timeout=1)

    def threads(self) -> int:
        """How many the workers have now. It raises if the scheduler is lost, or has long had no workers."""
        with _failures_explained():
            threads = sum(self._client.nthreads().values())
        if threads:
            self._workers_seen = time.monotonic()
        elif time.monotonic() - self._workers_seen > SECONDS_WITHOUT_WORKERS:
            raise RunError(f"the cluster has had no workers for {SECONDS_WITHOUT_WORKERS} seconds")
        return threads

    def submit(self, job: Job, reduce: Reducer[Any]) -> Any:
        """The setup goes with every task: data scattered to a worker would die with it."""
        if self._setup is not job.setup:
            self._setup, self._packed = job.setup, zlib.compress(pickle.dumps(job.setup))
        with _failures_explained():
            task = engine(), self._packed, tuple(job.part), list(job.tables), reduce
            return self._client.submit(_play_for, *task, pure=False)

    def fetch(self, future: Any) -> Any:
        """It has no time limit: a link may be slow, and a dead worker's job is played again by another."""
        with _failures_explained():
            return future.result()


@contextmanager
def _failures_explained() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker as error:
        raise RunError(f"several workers died on one part; they may be short of memory ({error})") from None
    except (CancelledError, OSError) as error:
        raise RunError(f"the cluster's scheduler was lost ({error})") from None


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Setup:
    return pickle.loads(zlib.decompress(packed))


def _play_for(their_engine: str, packed: bytes, part: Part, tables: Collection[str], reduce: Reducer[Result]) -> Result:
    if their_engine != engine():  # it joined after the check
        raise RunError(f"a worker has engine {engine()} and the run has {their_engine}; {SAME_VERSION}")
    return play_job(Job(_unpack(packed), Part(*part), tables), reduce)
