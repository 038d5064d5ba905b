"""A part is a few seasons: the unit that is played, written and resumed. A job is a part for a worker to play."""

import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from sim.kernel.simulator import Simulator, Tables
from sim.model.setup import Setup

# Enough that a file's overhead is small, and few enough that a part takes a fraction of a second.
GAMES_A_PART = 20_000
LARGEST = {
    "plays": 0.25,
    "box": 1.25,
    "goals": 3,
    "seasons": 5,
}  # in usual parts. Larger ones would take too much memory
FEWEST_TO_FOLLOW = 8

Result = TypeVar("Result")
Reducer = Callable[[Setup, Tables], Result]

_this_thread = threading.local()


class Part(NamedTuple):
    first: int
    last: int

    @property
    def seasons(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def file_name(self) -> str:
        return f"seasons-{self.first:09}-{self.last:09}.parquet"

    @classmethod
    def from_file_name(cls, name: str) -> "Part | None":
        found = re.fullmatch(r"seasons-(\d{9})-(\d{9})\.parquet", name)
        return cls(int(found[1]), int(found[2])) if found else None


def seasons_a_part(setup: Setup) -> int:
    """It does not depend on the number of workers, so neither do the files."""
    playoffs = 6 * (setup.settings.season.playoff_teams or 0)
    season_rows = len(setup.league.players) // 30  # about 30 of these weigh as much as a game
    return max(1, GAMES_A_PART // (len(setup.kept) + len(setup.to_play) + playoffs + season_rows))


def missing_parts(setup: Setup, done: Iterable[Part], among: Part | None = None) -> Iterator[Part]:
    """Parts that fill the gaps around those that are done, in the whole run or `among` some of its seasons.

    Every file costs some time, however small it is. So a long run begins with larger parts. It ends with the usual
    size, so that the workers finish together.
    """
    seasons, usual = setup.settings.seasons, seasons_a_part(setup)
    first, last = among or (1, seasons)
    largest = max(1, int(usual * LARGEST[setup.settings.detail]))
    for stored in [*sorted(done), Part(seasons + 1, seasons + 1)]:
        while first <= last and (left := stored.first - first) > 0:
            size = min(max(left // FEWEST_TO_FOLLOW, usual), largest, left, last + 1 - first)
            yield Part(first, first + size - 1)
            first += size
        first = max(first, stored.last + 1)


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
