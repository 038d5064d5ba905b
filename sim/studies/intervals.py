"""Ratios of totals and their differences, with 95% intervals from the seasons (t, by the delta method).

Each also has an estimate with the luck of the shots taken out: that luck has a mean of 0, so it is a control variate.
Odds are counts of seasons, often of very few, and have intervals made for counts.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sim.analysis.counts import COLUMNS, Rows, count_seasons, ratios_of
from sim.analysis.metrics import Metric, exact_metrics, metrics_for
from sim.model.setup import Setup
from sim.runs.jobs import Job, jobs_for
from sim.runs.standings import odds_interval

ATTEMPTS = ("shootouts", "penalty shots")  # groups of metrics
FEWEST_ATTEMPTS = 30  # below this, a few attempts that all score would pass for a certainty
FEWEST_TO_FIT = 10  # seasons with any luck
PLAIN, ESTIMATES = ["mean", "low", "high"], ["estimate", "estimate_low", "estimate_high"]


class Estimates(NamedTuple):
    """One figure for each metric, and NaN where there is none."""

    mean: np.ndarray
    baseline: np.ndarray
    difference: np.ndarray
    low: np.ndarray
    high: np.ndarray
    estimate: np.ndarray
    estimate_low: np.ndarray
    estimate_high: np.ndarray


class Sums(NamedTuple):
    """For each metric. A season's pull is how far it moves the figure, and the pulls add up to 0."""

    figure: np.ndarray
    seasons: np.ndarray  # NaN where they are too few for an interval
    squares: np.ndarray  # of the pulls
    luck: np.ndarray
    luck_squares: np.ndarray
    products: np.ndarray  # of each season's pull and its luck
    lucky_seasons: np.ndarray

    def margin(self) -> np.ndarray:
        return stdtrit(self.seasons - 1, 0.975) * np.sqrt(self.squares * self.seasons / (self.seasons - 1))

    def without_luck(self) -> tuple[np.ndarray, np.ndarray]:
        """The figure and its margin, where a straight line through the seasons has no luck."""
        spread = self.luck_squares - self.luck**2 / self.seasons
        fits = (self.lucky_seasons >= FEWEST_TO_FIT) & (self.seasons >= FEWEST_TO_FIT) & (spread > 0)
        spread, freedom = (np.where(fits, values, np.nan) for values in (spread, self.seasons - 2))
        slope = self.products / spread
        unexplained = (self.squares - slope * self.products).clip(min=0) / freedom
        margin = stdtrit(freedom, 0.975) * np.sqrt(unexplained * (self.seasons + self.luck**2 / spread))
        return np.where(fits, self.figure - slope * self.luck, self.figure), np.where(fits, margin, self.margin())


class PairedRatios:
    """Takes seasons a few at a time, and keeps only sums and sums of products."""

    def __init__(self, metrics: int) -> None:
        self._seasons = 0
        self._totals = np.zeros((2, metrics, 3))
        self._seasons_with_any = np.zeros((2, metrics))
        self._lucky_seasons = np.zeros(metrics)
        self._products = np.zeros((metrics, 6, 6))

    def add(self, variant: np.ndarray, baseline: np.ndarray) -> None:
        """Each is by season and metric, with a numerator, a denominator and its luck."""
        both = np.stack([variant, baseline])
        self._seasons += len(variant)
        self._totals += both.sum(axis=1)
        self._seasons_with_any += (both[..., 1] > 0).sum(axis=1)
        self._lucky_seasons += (variant[..., 2] != baseline[..., 2]).sum(axis=0)
        # The variant goes in as its gap from the baseline, so that the same seasons give a spread of exactly 0.
        terms = np.concatenate([variant - baseline, baseline], axis=2).transpose(1, 0, 2)
        self._products += terms.transpose(0, 2, 1) @ terms

    def estimates(self, fewest: np.ndarray | int = 0, odds: np.ndarray | bool = False) -> Estimates:
        """A metric whose denominator totals under `fewest` on either side gets no interval, unless nothing differs.

        `odds` marks those for which a season counts 0 or 1.
        """
        below = np.where(self._totals[..., 1] > 0, self._totals[..., 1], np.nan)
        mean, baseline = self._totals[..., 0] / below
        (own, base), none = 1 / below, np.zeros_like(mean)
        # A season's pull on the difference, and its luck, are these weights times its six terms.
        pull = [own, -mean * own, none, own - base, baseline * base - mean * own, none]
        weights = np.array([pull, [none, none, own, none, none, own - base]])
        (squares, products), (_, luck_squares) = np.einsum("aim,mij,bjm->abm", weights, self._products, weights)
        identical = (self._products[:, 0, 0] == 0) & (self._products[:, 1, 1] == 0)
        seasons = np.where(identical, self._seasons, self._seasons_with_any.min(axis=0))
        seasons = np.where((seasons > 1) & (identical | (below.min(axis=0) >= fewest)), seasons, np.nan)
        difference, luck = mean - baseline, np.subtract(*self._totals[..., 2] / below)
        sums = Sums(difference, seasons, squares.clip(min=0), luck, luck_squares, products, self._lucky_seasons)
        by_count = paired_odds_interval(difference * seasons, self._products[:, 0, 0], np.where(odds, seasons, np.nan))
        estimate, margin = sums.without_luck()
        low, high = np.where(odds, by_count, _ends(difference, sums.margin()))
        adjusted = np.where(odds, by_count, _ends(estimate, margin))
        return Estimates(mean, baseline, difference, low, high, estimate, *adjusted)


def _ends(figure: np.ndarray, margin: np.ndarray) -> np.ndarray:
    return np.array([figure - margin, figure + margin])


def paired_odds_interval(gained: np.ndarray, differing: np.ndarray, seasons: np.ndarray) -> np.ndarray:
    """Of a change in odds, from the seasons that went differently, and how many more of them were gains than losses.

    One gain and one loss are added (Bonett and Price), and half a season either way for counts being whole.
    """
    size = seasons + 2
    centre = gained / size
    margin = stdtrit(seasons - 1, 0.975) * np.sqrt(((differing + 2) / size - centre**2) / size) + 0.5 / size
    return np.clip([centre - margin, centre + margin], -1, 1)


@dataclass
class Ratios:
    """One setup's running totals, of the same kind."""

    sums: np.ndarray  # by metric, with a above, b below and c the luck. `add` has their order
    seasons: int = 0

    @classmethod
    def empty(cls, metrics: int) -> "Ratios":
        return cls(np.zeros((11, metrics)))

    def add(self, ratios: np.ndarray) -> None:
        a, b, c = np.moveaxis(ratios, 2, 0)
        self.sums += np.sum([a, b, a * a, a * b, b * b, b > 0, c, c * c, a * c, b * c, c != 0], axis=1)
        self.seasons += len(ratios)

    def of_means(self, fewest: np.ndarray | int = 0) -> Sums:
        a, b, aa, ab, bb, seasons, c, cc, ac, bc, lucky_seasons = self.sums
        b = np.where(b > 0, b, np.nan)
        mean, seasons = a / b, np.where((seasons > 1) & (b >= fewest), seasons, np.nan)
        squares = (aa - 2 * mean * ab + mean**2 * bb).clip(min=0) / b**2
        return Sums(mean, seasons, squares, c, cc, (ac - mean * bc) / b, lucky_seasons)


def fewest_for(metrics: Iterable[Metric]) -> np.ndarray:
    """The least that each metric must be divided by, in all, to get an interval."""
    return FEWEST_ATTEMPTS * np.array([m.share and m.group in ATTEMPTS for m in metrics])


def odds_among(metrics: Iterable[Metric]) -> np.ndarray:
    return np.array([metric.is_odds for metric in metrics])


@cache
def widening(seasons: int, risk: float) -> float:
    """How much wider a 95% interval must be to miss only with this chance."""
    return float(stdtrit(seasons - 1, 1 - risk / 2) / stdtrit(seasons - 1, 0.975))


def counting_jobs(
    setup: Setup, done: int, seasons: int, key: object, tables: Collection[str] = tuple(COLUMNS), size: int = 0
) -> Iterator[Job]:
    """The seasons after the first `done`, up to `seasons`, for `season_ratios`."""
    return jobs_for(setup, range(done + 1, seasons + 1), tables, key=key, size=size)


def season_ratios(setup: Setup, rows: Rows) -> np.ndarray:
    return ratios_of(metrics_for([setup]).values(), count_seasons(setup, rows))


def no_seasons(setup: Setup) -> Ratios:
    return Ratios.empty(len(metrics_for([setup])))


def figures(setup: Setup, ratios: Ratios, exact_too: bool = True) -> pd.DataFrame:
    """A row for each metric, by name: its `mean`, `low` and `high` for its 95% interval, and then the `ESTIMATES`."""
    metrics = metrics_for([setup])
    sums = ratios.of_means(fewest_for(metrics.values()))
    estimate, margin = sums.without_luck()
    columns = np.array([sums.figure, *_ends(sums.figure, sums.margin()), estimate, *_ends(estimate, margin)])
    columns = columns.clip(0, [1 if metric.share else np.inf for metric in metrics.values()])
    counted = odds_among(metrics.values()) & ~np.isnan(margin)
    columns[1:3, counted] = columns[4:, counted] = odds_interval(*ratios.sums[:2, counted])
    for name, odds in exact_metrics(setup).items() if exact_too else ():
        columns[:, list(metrics).index(name)] = odds
    return pd.DataFrame(columns.T, pd.Index(metrics, name="metric"), PLAIN + ESTIMATES)


def with_estimates(table: pd.DataFrame, figure: str) -> pd.DataFrame:
    """For old files: a table that was stored without estimates has its plain figures for them."""
    plain = dict(zip(ESTIMATES, (table[name] for name in (figure, "low", "high")), strict=True))
    return table if "estimate" in table else table.assign(**plain)
