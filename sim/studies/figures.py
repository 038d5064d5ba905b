"""One setup's metrics with their intervals, straight from the kernel's rows. Sweeps and tunings are made of these."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sim.analysis.metrics import count_seasons, exact_metrics, metrics_for, ratios_of
from sim.analysis.metrics.counting import COLUMNS, Rows
from sim.batch.jobs import Job, jobs_for
from sim.model.setup import Setup
from sim.studies.intervals import Ratios, fewest_for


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
    for name, odds in exact_metrics(setup).items():
        for column in columns.values():
            column[list(metrics).index(name)] = odds
    return pd.DataFrame(columns, pd.Index(metrics, name="metric"))
