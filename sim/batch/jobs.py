"""A job is a few seasons of one setup: what a worker plays in one go."""

import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from sim.kernel.simulator import Simulator, Tables
from sim.model.setup import Setup
from sim.store.parts import Part, seasons_a_part

Result = TypeVar("Result")
Reducer = Callable[[Setup, Tables], Result]

_this_thread = threading.local()


@dataclass(frozen=True)
class Job:
    setup: Setup
    part: Part
    tables: Collection[str]  # those that the kernel is to fill
    key: Any = None  # the caller's own label, such as a variant's name
    simulator: Callable[[Setup], Any] = Simulator  # makes what plays it, such as one that begins in mid-season


def jobs_for(
    setup: Setup, seasons: range, tables: Collection[str], *, key: Any = None, size: int | None = None
) -> Iterator[Job]:
    """These seasons, cut into jobs of at most `size`. The cuts do not depend on the number of workers."""
    size = size or seasons_a_part(setup)
    for first in seasons[::size]:
        yield Job(setup, Part(first, min(first + size, seasons.stop) - 1), tables, key)


def play_job(job: Job, reduce: Reducer[Result]) -> Result:
    """A thread keeps its buffers, and its simulator for as long as it is given the same setup."""
    if getattr(_this_thread, "setup", None) is not job.setup:
        _this_thread.simulator, _this_thread.setup = job.simulator(job.setup), job.setup
    buffers = vars(_this_thread).setdefault("buffers", {})
    return reduce(job.setup, _this_thread.simulator.fill(job.part.first, len(job.part.seasons), job.tables, buffers))
