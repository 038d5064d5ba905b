"""Playing parts on a Dask cluster. Workers send their files back, so no disk is shared."""

import logging
import pickle
import time
import zlib
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from sim.batch.workers import Files, Played, play_part
from sim.kernel import engine
from sim.model.errors import InputError, RunError
from sim.model.setup import Setup
from sim.store.parts import Part

SECONDS_TO_CONNECT, SECONDS_WITHOUT_WORKERS = 5, 60
SAME_VERSION = "install the same version of hockeysim on every machine"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of a cluster whose workers all have this engine."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "hockeysim[cluster]"') from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures reach the user as ours
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT)
    except (OSError, ValueError, RuntimeError, EOFError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`, "
            "and give its address as in tcp://host:8786"
        ) from None
    try:
        _check_workers(client, address)
        yield client
    finally:
        with suppress(TimeoutError):
            client.close(timeout=1)


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
    except TimeoutError:
        raise InputError(f"the scheduler has no workers; start some with `dask worker {address}`") from None
    for worker, its_engine in client.run(engine, on_error="return").items():
        if isinstance(its_engine, OSError):
            continue  # it has just died, and will be given nothing
        if isinstance(its_engine, BaseException):
            raise InputError(f"worker {worker} cannot load hockeysim ({its_engine}); {SAME_VERSION}")
        if its_engine != engine():
            raise InputError(f"worker {worker} has engine {its_engine} and this is {engine()}; {SAME_VERSION}")


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Setup:
    return pickle.loads(zlib.decompress(packed))


def _play_for(their_engine: str, packed: bytes, part: Part) -> tuple[Part, Files]:
    if their_engine != engine():  # it joined after the check
        raise RunError(f"a worker has engine {engine()} and the run has {their_engine}; {SAME_VERSION}")
    return play_part(_unpack(packed), Part(*part))


def play_on_cluster(setup: Setup, parts: Iterator[Part], client: Any) -> Played:
    from distributed import KilledWorker, wait

    # It goes with every task: data scattered to a worker would die with it.
    packed = zlib.compress(pickle.dumps(setup))
    playing: set[Any] = set()
    workers_seen = time.monotonic()
    try:
        while True:
            threads = sum(client.nthreads().values())
            if threads:
                workers_seen = time.monotonic()
            elif time.monotonic() - workers_seen > SECONDS_WITHOUT_WORKERS:
                raise RunError(f"the cluster has had no workers for {SECONDS_WITHOUT_WORKERS} seconds")
            more = islice(parts, max(2 * max(threads, 1) - len(playing), 0))
            playing |= {client.submit(_play_for, engine(), packed, tuple(part), pure=False) for part in more}
            if not playing:
                return
            with suppress(TimeoutError):
                for future in wait(playing, timeout=0.5, return_when="FIRST_COMPLETED").done:
                    # If its worker has died meanwhile, the part is played again and this times out.
                    yield future.result(timeout=5)
                    playing.remove(future)
    except KilledWorker as error:
        raise RunError(f"several workers died on one part; they may be short of memory ({error})") from None
    except (CancelledError, OSError) as error:
        raise RunError(f"the cluster's scheduler was lost ({error})") from None
