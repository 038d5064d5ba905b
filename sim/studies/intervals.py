"""Ratios of totals and their differences, with 95% intervals from the seasons (t, by the delta method).

Odds are counts of seasons, often of very few, and have intervals made for counts.
"""

from collections.abc import Iterable, Iterator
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

FEWEST_ATTEMPTS = 30  # below this, a few attempts that all score would pass for a certainty


class Estimates(NamedTuple):
    """One figure for each metric, and NaN where there is none."""

    mean: np.ndarray
    baseline: np.ndarray
    difference: np.ndarray
    low: np.ndarray
    high: np.ndarray


class PairedRatios:
    """Takes seasons a few at a time, and keeps only sums and sums of products."""

    def __init__(self, metrics: int) -> None:
        self._seasons = 0
        self._totals = np.zeros((2, metrics, 2))
        self._seasons_with_any = np.zeros((2, metrics))
        self._products = np.zeros((metrics, 4, 4))

    def add(self, variant: np.ndarray, baseline: np.ndarray) -> None:
        """Each is by season and metric, with a numerator and a denominator."""
        both = np.stack([variant, baseline])
        self._seasons += len(variant)
        self._totals += both.sum(axis=1)
        self._seasons_with_any += (both[..., 1] > 0).sum(axis=1)
        # The variant goes in as its gap from the baseline, so that the same seasons give a spread of exactly 0.
        terms = np.concatenate([variant - baseline, baseline], axis=2).transpose(1, 0, 2)
        self._products += terms.transpose(0, 2, 1) @ terms

    def estimates(self, fewest: np.ndarray | int = 0, odds: np.ndarray | bool = False) -> Estimates:
        """A metric whose denominator totals under `fewest` on either side gets no interval, unless nothing differs.

        `odds` marks those for which a season counts 0 or 1.
        """
        below = np.where(self._totals[..., 1] > 0, self._totals[..., 1], np.nan)
        mean, baseline = self._totals[..., 0] / below
        own, base = 1 / below
        # A season's pull on the difference is these weights times its four terms. The pulls add up to 0.
        weights = np.stack([own, -mean * own, own - base, baseline * base - mean * own], axis=1)
        squares = np.einsum("mi,mij,mj->m", weights, self._products, weights).clip(min=0)
        identical = (self._products[:, 0, 0] == 0) & (self._products[:, 1, 1] == 0)
        seasons = np.where(identical, self._seasons, self._seasons_with_any.min(axis=0))
        enough = (seasons > 1) & (identical | (below.min(axis=0) >= fewest))
        difference, margin = mean - baseline, _margin(squares, seasons, enough)
        counted = np.where(odds & enough, seasons, np.nan)
        by_count = paired_odds_interval(difference * counted, self._products[:, 0, 0], counted)
        low, high = np.where(odds, by_count, (difference - margin, difference + margin))
        return Estimates(mean, baseline, difference, low, high)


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

    sums: np.ndarray  # by metric: of a (above), b (below), a², ab and b², and the seasons with any b
    seasons: int = 0

    @classmethod
    def empty(cls, metrics: int) -> "Ratios":
        return cls(np.zeros((6, metrics)))

    def add(self, ratios: np.ndarray) -> None:
        above, below = ratios[..., 0], ratios[..., 1]
        self.sums += np.sum([above, below, above**2, above * below, below**2, below > 0], axis=1)
        self.seasons += len(ratios)

    def estimates(self, fewest: np.ndarray | int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Each metric's mean, and how far its 95% interval reaches."""
        above, below, above_squared, product, below_squared, seasons = self.sums
        below = np.where(below > 0, below, np.nan)
        mean = above / below
        squares = (above_squared - 2 * mean * product + mean**2 * below_squared).clip(min=0) / below**2
        return mean, _margin(squares, seasons, (seasons > 1) & (below >= fewest))


def _margin(squares: np.ndarray, seasons: np.ndarray, enough: np.ndarray) -> np.ndarray:
    freedom = np.where(enough, seasons - 1, np.nan)
    return stdtrit(freedom, 0.975) * np.sqrt(squares * seasons / freedom)


def fewest_for(metrics: Iterable[Metric]) -> np.ndarray:
    """The least that each metric must be divided by, in all, to get an interval."""
    return FEWEST_ATTEMPTS * np.array([m.share and m.group in ("shootouts", "penalty shots") for m in metrics])


def odds_among(metrics: Iterable[Metric]) -> np.ndarray:
    return np.array([metric.is_odds for metric in metrics])


@cache
def widening(seasons: int, risk: float) -> float:
    """How much wider a 95% interval must be to miss only with this chance."""
    return float(stdtrit(seasons - 1, 1 - risk / 2) / stdtrit(seasons - 1, 0.975))


def counting_jobs(setup: Setup, done: int, seasons: int, key: object) -> Iterator[Job]:
    """The seasons after the first `done`, up to `seasons`, for `season_ratios`."""
    return jobs_for(setup, range(done + 1, seasons + 1), tuple(COLUMNS), key=key)


def season_ratios(setup: Setup, rows: Rows) -> np.ndarray:
    return ratios_of(metrics_for([setup]).values(), count_seasons(setup, rows))


def no_seasons(setup: Setup) -> Ratios:
    return Ratios.empty(len(metrics_for([setup])))


def figures(setup: Setup, ratios: Ratios) -> pd.DataFrame:
    """A row for each metric, by name: its `mean`, and `low` and `high` for its 95% interval."""
    metrics = metrics_for([setup])
    mean, margin = ratios.estimates(fewest_for(metrics.values()))
    most = np.array([1 if metric.share else np.inf for metric in metrics.values()])
    columns = {"mean": mean, "low": np.maximum(mean - margin, 0), "high": np.minimum(mean + margin, most)}
    counted = odds_among(metrics.values()) & ~np.isnan(margin)
    columns["low"][counted], columns["high"][counted] = odds_interval(*ratios.sums[:2, counted])
    for name, odds in exact_metrics(setup).items():
        for column in columns.values():
            column[list(metrics).index(name)] = odds
    return pd.DataFrame(columns, pd.Index(metrics, name="metric"))
