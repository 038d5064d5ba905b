"""Playing jobs on a Dask cluster. Workers send their results back, so no disk is shared."""

import hashlib
import io
import logging
import pickle
import time
import warnings
import zlib
from collections.abc import Collection, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim.kernel.simulator import Tables
from sim.model.errors import InputError, RunError
from sim.model.setup import Setup
from sim.model.tables import table_names
from sim.model.words import option
from sim.runs.identity import ENGINE
from sim.runs.jobs import Job, Part, Reducer, Result, play_job

SECONDS_TO_CONNECT, SECONDS_WITHOUT_WORKERS = 5, 60
SAME_DASK = 'install the same on every machine, as with pip install "distributed=={}"'
SAME_VERSION = "install the same version of hockeysim on every machine"


class Cluster:
    """A client of a cluster whose workers all play the same games as this machine."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, __version__
        except ImportError:
            raise InputError(f'{option("scheduler")} needs Dask: pip install "hockeysim[cluster]"') from None
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures reach the user as ours
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Mismatched versions")  # those that matter are refused below
                self._client = Client(address, timeout=SECONDS_TO_CONNECT)
        except (OSError, ValueError, RuntimeError, EOFError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`, "
                "and give its address as in tcp://host:8786"
            ) from None
        except Exception as error:  # it answers, and fails to understand
            raise InputError(
                f"the scheduler at {address} seems to have another Dask than this machine's {__version__} ({error}); "
                f"{SAME_DASK.format(__version__)}"
            ) from None
        try:
            with _failures_explained():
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
        self._check_dask_versions()
        for worker, its_engine in self._client.run(_engine, on_error="return").items():
            if isinstance(its_engine, OSError):
                continue  # it has just died, and will be given nothing
            if isinstance(its_engine, BaseException):
                raise InputError(f"worker {worker} cannot load hockeysim ({its_engine}); {SAME_VERSION}")
            if its_engine != ENGINE:
                raise InputError(f"worker {worker} has engine {its_engine} and this is {ENGINE}; {SAME_VERSION}")

    def _check_dask_versions(self) -> None:
        """Dask's releases do not promise to understand each other, and fail as if the connection had dropped."""
        found: Any = self._client.get_versions(check=False)
        ours = found["client"]["packages"]["distributed"]
        machines = {"the scheduler": found["scheduler"]} | {f"worker {at}": it for at, it in found["workers"].items()}
        for machine, versions in machines.items():
            if (theirs := versions.get("packages", {}).get("distributed", ours)) != ours:
                raise InputError(f"{machine} has Dask {theirs} and this machine has {ours}; {SAME_DASK.format(ours)}")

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
            self._setup, self._packed = job.setup, _packed(job.setup)
        with _failures_explained():
            return self._client.submit(_play_for, self._packed, tuple(job.part), list(job.tables), reduce, pure=False)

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


def _engine() -> str:
    return ENGINE


def _first_season(setup: Setup) -> str:
    """A digest of the tables of season 1, which each worker must match before it plays a setup."""

    def digest(_: Setup, tables: Tables) -> str:
        return hashlib.sha256(
            b"".join(column.tobytes() for table in tables.values() for column in table.values())
        ).hexdigest()

    return play_job(Job(setup, Part(1, 1), table_names(setup.settings.detail)), digest)


class _ForAnySystem(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Linux cannot make a WindowsPath, nor Windows a PosixPath, so a path becomes one of the worker's kind."""
        return (Path, (value.as_posix(),)) if isinstance(value, Path) else NotImplemented


def _packed(setup: Setup) -> bytes:
    content = io.BytesIO()
    _ForAnySystem(content).dump((setup, _first_season(setup)))
    return zlib.compress(content.getvalue())


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Setup:
    from distributed import get_worker

    setup, expected = pickle.loads(zlib.decompress(packed))
    if _first_season(setup) != expected:
        raise RunError(f"worker {get_worker().address} does not play the same games as this machine; {SAME_VERSION}")
    return setup


def _play_for(packed: bytes, part: Part, tables: Collection[str], reduce: Reducer[Result]) -> Result:
    return play_job(Job(_unpack(packed), Part(*part), tables), reduce)
