"""The targets' figures at a point: played, always on the same dice, or worked out where that can be done."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.metrics import exact_metrics
from sim.analysis.shootouts import expected_conversion
from sim.batch.jobs import Job
from sim.batch.pool import Pool
from sim.files.setups import Variations
from sim.model.chart_entries import put
from sim.model.charts import merge_charts
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.studies.figures import counting_jobs, figures, no_seasons, season_ratios
from sim.studies.intervals import Ratios
from sim.studies.tuning.dials import Dial, Point
from sim.studies.tuning.targets import Target

SHOOTOUT_CHARTS = ("net_approach", "outcome")
HUGE = 1e6  # stands for a ratio whose bottom is 0


class Reading(NamedTuple):
    """A figure for each target, and how far its 95% interval reaches. Both are NaN for what cannot be played."""

    mean: np.ndarray
    margin: np.ndarray


class Trials:
    def __init__(
        self,
        variations: Variations,
        dials: Sequence[Dial],
        targets: Sequence[Target],
        seed: int,
        pool: Pool,
        advance: Callable[[int], None],
    ) -> None:
        self._variations, self._dials, self._targets = variations, dials, targets
        self._seed, self._pool, self._advance = seed, pool, advance
        self._totals: dict[str, Ratios] = {}
        self._readings: dict[tuple[str, int], Reading] = {}
        self.latest: dict[str, tuple[Point, Reading]] = {}  # by the point's text, as a value may be a list
        self._start, self._names = variations.setup({"seed": seed}), {part for t in targets for part in t.parts}
        self._only_the_chart = all(dial.place and dial.place[0] in SHOOTOUT_CHARTS for dial in dials)
        self.are_exact = all(name.startswith("shootout_odds") for name in self._names)
        known = self._names <= set(_worked_out(self._start, self._names).index)
        self.can_work_out = self.are_exact or (self._only_the_chart and known and not self._start.house)

    def setup(self, point: Point) -> Setup | None:
        """None for settings that do not go together."""
        if self._only_the_chart:  # a short cut, since there are hundreds of these and they take no time to work out
            charts = self._start.charts | merge_charts({table: self._start.charts[table] for table in SHOOTOUT_CHARTS})
            for dial, value in zip(self._dials, point, strict=True):
                put(charts, dial.place, value)
            return replace(self._start, charts=charts)
        try:
            return self._variations.setup(changes_at(self._dials, point) | {"seed": self._seed})
        except InputError:
            return None

    def worked_out(self, point: Point) -> Reading:
        if (key := (repr(point), 0)) not in self._readings:
            setup = self.setup(point)
            self._readings[key] = self._reading(setup and _worked_out(setup, self._names))
            self.latest.setdefault(key[0], (point, self._readings[key]))
        return self._readings[key]

    def played(self, points: Sequence[Point], seasons: int) -> list[Reading]:
        """Seasons that a point has had already are not played again."""
        if self.are_exact:
            return list(map(self.worked_out, points))
        new = {repr(point): point for point in points if (repr(point), seasons) not in self._readings}
        for job, ratios in self._pool.play(self._jobs(new.values(), seasons), season_ratios):
            totals = self._totals[job.key]
            totals.add(ratios)
            self._advance(len(ratios))
            if totals.seasons == seasons:
                self._readings[job.key, seasons] = self._reading(figures(job.setup, totals))
                self.latest[job.key] = new[job.key], self._readings[job.key, seasons]
        return [self._readings.get((repr(point), seasons)) or self._reading(None) for point in points]

    def _jobs(self, points: Iterable[Point], seasons: int) -> Iterator[Job]:
        for point in points:
            if setup := self.setup(point):
                totals = self._totals.setdefault(repr(point), no_seasons(setup))
                yield from counting_jobs(setup, totals.seasons, seasons, repr(point))

    def _reading(self, table: pd.DataFrame | None) -> Reading:
        found = [(np.nan, np.nan) if table is None else target.figure_in(table) for target in self._targets]
        return Reading(*np.minimum(found, HUGE).T)


def changes_at(dials: Sequence[Dial], point: Point) -> dict[str, Any]:
    return {dial.name: value for dial, value in zip(dials, point, strict=True) if value != dial.start}


def _worked_out(setup: Setup, names: set[str]) -> pd.DataFrame:
    """Those of these figures that need no dice, and perhaps others."""
    odds = exact_metrics(setup) if names != {"shootout_conversion"} else {}
    odds |= {name.replace("odds", "conversion"): chance for name, chance in odds.items() if ":" in name}
    if "shootout_conversion" in names and setup.settings.rules.shootout != "none":
        odds["shootout_conversion"] = expected_conversion(setup)
    return pd.DataFrame([[chance] * 3 for chance in odds.values()], list(odds), ["mean", "low", "high"], float)
