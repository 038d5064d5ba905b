"""`sim.series`."""

from collections.abc import Mapping
from typing import Any

from sim.api.arguments import overrides, whole_number
from sim.batch.progress import progress_bar
from sim.model.errors import InputError
from sim.model.settings import MAX_BEST_OF
from sim.pages.series import Series
from sim.studies.series import play_series, read_entrant, series_odds, series_setup

MOST_TIMES = 10_000_000


def series(
    first: str,
    second: str,
    *,
    best_of: int = 7,
    times: int = 10_000,
    seed: int | None = None,
    workers: int | None = None,
    settings: Mapping[str, Any] | None = None,
    quiet: bool = False,
    trust_rules: bool = False,
) -> Series:
    """The odds in a playoff series. Each side is "LEAGUE:TEAM"; the first has home ice, and gives the rules."""
    best_of, times = whole_number("best_of", best_of), whole_number("times", times)
    if best_of not in range(1, MAX_BEST_OF + 1, 2):
        raise InputError(f"--best-of {best_of} is not an odd number from 1 to {MAX_BEST_OF}")
    if not 1 <= times <= MOST_TIMES:
        raise InputError(f"--times {times} is not from 1 to {MOST_TIMES:,}")
    entrants = read_entrant(str(first)), read_entrant(str(second))
    setup = series_setup(*entrants, best_of, overrides(settings, seed=seed, trust_rules=trust_rules))
    with progress_bar("Series", times, quiet=quiet) as advance:
        return Series(series_odds(*entrants, setup, play_series(setup, times, workers, advance)))
