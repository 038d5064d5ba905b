"""What a tuning aims at, and those figures at a point: played, always on the same dice, or else worked out."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.counts import COLUMNS, tables_behind
from sim.analysis.metrics import Metric, exact_metrics, metrics_for
from sim.analysis.odds import expected_conversion
from sim.display.blocks import Block, Table
from sim.files.config import Config, Layer, layer_of
from sim.kernel.simulator import Simulator
from sim.model.charts import merge_charts, put
from sim.model.errors import InputError, Problems
from sim.model.setup import Setup
from sim.model.values import as_number
from sim.model.words import did_you_mean, option, shown
from sim.runs.jobs import Job, seasons_a_part
from sim.runs.pool import Pool, tell_so_far
from sim.studies.intervals import ESTIMATES, Ratios, counting_jobs, figures, no_seasons, season_ratios
from sim.studies.tuning.dials import Dial, Point

# How near a lone value counts as meeting it.
NEAR_A_SHARE, NEAR_A_SMALL_SHARE, NEAR_A_FIGURE = 0.01, 0.05, 0.02  # outright; and of the value itself

TARGET = option("targets", flag="target")
SHOOTOUT_CHARTS = ("net_approach", "outcome")
HUGE = 1e6  # stands for a ratio whose bottom is 0


@dataclass(frozen=True)
class Target:
    metric: Metric  # of a ratio, it is made up for its name and label
    parts: tuple[str, ...]  # the metric, or the two that are divided
    low: float
    high: float
    is_one_value: bool = False  # and the range is what counts as near it

    @property
    def scale(self) -> float:
        """What a miss is measured against, so that misses of different metrics can be added."""
        return max(abs(end) for end in (self.low, self.high) if math.isfinite(end)) or 1

    @property
    def wanted(self) -> str:
        if math.isinf(self.high - self.low):
            end, side = (self.low, "more") if math.isinf(self.high) else (self.high, "less")
            return f"{self.metric.show(end)} or {side}"
        return " to ".join(dict.fromkeys(self.metric.show_both(self.low, self.high)))

    @property
    def aim(self) -> "Target":
        """The smallest change lands at the edge of a range, so for one value the search aims at the middle half."""
        quarter = (self.high - self.low) / 4 if self.is_one_value else 0
        return replace(self, low=self.low + quarter, high=self.high - quarter)

    def miss(self, figure: float) -> float:
        return math.inf if math.isnan(figure) else max(-self.room(figure), 0) / self.scale

    def room(self, figure: float) -> float:
        """How far it is inside the range, or with a minus outside."""
        return min(figure - self.low, self.high - figure)

    def figure_in(self, figures: pd.DataFrame, columns: Sequence[str] = ESTIMATES) -> tuple[float, float]:
        """Its figure, and how far its interval reaches. For a ratio that is the most that the two intervals allow."""
        if not all(part in figures.index for part in self.parts):
            return math.nan, math.nan
        middle, low, high = columns
        mean, *below = (figures.at[part, middle] for part in self.parts)
        margin, *its_margin = ((figures.at[part, high] - figures.at[part, low]) / 2 for part in self.parts)
        if not below:
            return mean, margin
        if not below[0]:
            return math.inf if mean else math.nan, 0
        return mean / below[0], (margin + mean / below[0] * its_margin[0]) / below[0]


def read_targets(given: Mapping[str, Any], metrics: Mapping[str, Metric]) -> list[Target]:
    if not isinstance(given, Mapping) or not given:
        example = option("targets", {"goals_per_game": "5.9..6.1"}, flag="target")
        raise InputError(f"a tuning needs a target, as in {example}")
    targets = []
    with Problems() as problems:
        for name, wanted in given.items():
            with problems.gathered():
                targets.append(_target(str(name).strip(), wanted, metrics))
    return targets


def _target(name: str, wanted: Any, metrics: Mapping[str, Metric]) -> Target:
    parts = (name,) if name in metrics else tuple(part.strip() for part in name.split("/", 1))
    for part in parts:
        if part not in metrics:
            raise InputError(f"{TARGET} {shown(part)} is not a metric; {did_you_mean(part, metrics)}")
    metric = metrics[parts[0]]
    if len(parts) == 2:
        metric = Metric(name, f"{metric.label} ÷ {metrics[parts[1]].in_a_sentence}", metric.group, places=2)
    try:
        low, high, is_one_value = _ends(wanted, metric.share)
    except ValueError:
        raise InputError(
            f"{TARGET} {name} = {shown(wanted)} is not a number such as 0.32 or 32%, or a range such as 5.9..6.1, "
            "5.6±0.15 or 2.. (for 2 or more)"
        ) from None
    if metric.share and (low > 1 or (math.isinf(low) and high > 1)):
        raise InputError(f"{TARGET} {name} = {shown(wanted)}: a share runs from 0 to 1, so write it as in 0.32 or 32%")
    return Target(metric, parts, low, high, is_one_value)


def range_as_typed(wanted: Any) -> str:
    if not isinstance(wanted, list | tuple):
        return str(wanted)
    low, high = wanted
    return f"{'' if low is None else low}..{'' if high is None else high}"


def _ends(wanted: Any, is_share: bool) -> tuple[float, float, bool]:
    wanted = range_as_typed(wanted)
    unit = 0.01 if "%" in str(wanted) else 1

    def number(written: str, blank: float = math.nan) -> float:
        found = as_number(written.strip().removesuffix("%"))
        return round(float(found) * unit, 12) if found is not None else math.nan if written.strip() else blank

    first, between, second = [*re.split(r"(\.\.|±|\+/?-)", str(wanted), maxsplit=1), "", ""][:3]
    if between == "..":
        low, high = number(first, -math.inf), number(second, math.inf)
    else:
        value = number(first)
        near = min(NEAR_A_SHARE, NEAR_A_SMALL_SHARE * value) if is_share else NEAR_A_FIGURE * abs(value)
        near = number(second) if between else near
        low, high = round(value - near, 12), round(value + near, 12)
    if not low <= high or (math.isinf(low) and math.isinf(high)):
        raise ValueError(wanted)
    return low, high, not between


class Reading(NamedTuple):
    """A figure for each target, and how far its 95% interval reaches. Both are NaN for what cannot be played."""

    mean: np.ndarray
    margin: np.ndarray


class Trials:
    def __init__(
        self,
        config: Config,
        dials: Sequence[Dial],
        targets: Sequence[Target],
        seed: int,
        pool: Pool,
        advance: Callable[[int], None],
    ) -> None:
        self._config, self._dials, self._targets = config, dials, targets
        self._seed, self._pool, self._advance = seed, pool, advance
        self._totals: dict[str, Ratios] = {}
        self._readings: dict[tuple[str, int], Reading] = {}
        self.latest: dict[str, tuple[Point, Reading]] = {}  # by the point's text, as a value may be a list
        self._start, self._names = config.changed(Layer({"seed": seed})), {part for t in targets for part in t.parts}
        self._only_the_chart = all(dial.place and dial.place[0] in SHOOTOUT_CHARTS for dial in dials)
        self._any_is_exact = any(name.startswith("shootout_odds") for name in self._names)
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
            return self._config.changed(layer_of(changes_at(self._dials, point) | {"seed": self._seed}))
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
                self._readings[job.key, seasons] = self._reading(figures(job.setup, totals, self._any_is_exact))
                self.latest[job.key] = new[job.key], self._readings[job.key, seasons]
                tell_so_far(self._so_far)
        return [self._readings.get((repr(point), seasons)) or self._reading(None) for point in points]

    def _so_far(self) -> Iterator[Block]:
        readings, rows = [reading for _, reading in self.latest.values()], []
        for n, target in enumerate(self._targets):
            if known := [reading.mean[n] for reading in readings if reading.mean[n] < HUGE]:
                rows.append((target.metric.label, target.wanted, target.metric.show(min(known, key=target.miss))))
        yield Table.of(("Target", "Wanted", f"Nearest of {len(readings):,} tried"), rows)

    def _jobs(self, points: Collection[Point], seasons: int) -> Iterator[Job]:
        for point in points:
            if setup := self.setup(point):
                totals = self._totals.setdefault(repr(point), no_seasons(setup))
                left, pair = seasons - totals.seasons, 2 * seasons_a_part(setup)
                halves = math.ceil(left / math.ceil(left / pair) / 2) if len(points) % 2 else 0  # or a core would idle
                yield from counting_jobs(setup, totals.seasons, seasons, repr(point), self._tables, halves)

    @cached_property
    def _tables(self) -> tuple[str, ...]:
        """The search looks only at its targets, and counting all else would take a fifth of its time."""
        metrics = metrics_for([self._start])
        season = Simulator(self._start).fill(1, 1, COLUMNS, {})
        return tables_behind([metrics[name] for name in self._names], self._start, season)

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
    return pd.DataFrame([[chance] * 3 for chance in odds.values()], list(odds), ESTIMATES, float)
