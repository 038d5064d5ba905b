"""The league's rates, beside the NHL's."""

import numpy as np
import pandas as pd

from sim.analysis import nhl
from sim.analysis.metrics import METRICS, count_seasons, ratios_of, stored_rows
from sim.analysis.metrics.counting import FEWER_COLUMNS
from sim.analysis.scan import Scan, ratio
from sim.store.run import Run, Seasons


def league_rates(results: Run, *, seasons: Seasons = None) -> pd.DataFrame:
    """A row per rate, with the NHL's lowest and highest recent seasons. Rates per game count both teams."""
    metrics = [METRICS[name] for name in nhl.RANGES]
    totals = np.zeros((len(metrics), 2))
    for rows in stored_rows(Scan(results, seasons), FEWER_COLUMNS):
        totals += ratios_of(metrics, count_seasons(results.setup, rows, FEWER_COLUMNS)).sum(axis=0)
    rates = [
        (metric.name, metric.label, value, *nhl.RANGES[metric.name])
        for metric, value in zip(metrics, ratio(*totals.T), strict=True)
    ]
    return pd.DataFrame(rates, columns=["rate", "label", "value", "nhl_low", "nhl_high"])


def written(rate: str, value: float) -> str:
    """A rate as people write it."""
    return METRICS[rate].show(value)
