"""A sweep's folder, opened."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.analysis.metrics import Metric
from sim.analysis.scan import check_choice
from sim.model.errors import InputError
from sim.store.parquet import read_parquet
from sim.store.sweep_folder import TABLE, SweepFolder
from sim.studies.choices import as_column
from sim.studies.sweeping.effects import Effect, effects_in, sentences

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class StoredSweep:
    """Users are given `sim.api.loading.Sweep`, which adds how it shows."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.manifest = SweepFolder(folder).manifest()
        if not self.manifest["complete"] or not (self.folder / TABLE).exists():
            raise InputError(f"{folder} is a sweep that was stopped; finish it with --resume")
        self.vary: dict[str, list[Any]] = self.manifest["vary"]
        self.seasons: int = self.manifest["settings"]["seasons"]
        self.metrics = {metric["name"]: Metric(**metric) for metric in self.manifest["metrics"]}
        self.table: pd.DataFrame = read_parquet(self.folder / TABLE).to_pandas()

    @cached_property
    def effects(self) -> dict[str, list[Effect]]:
        return effects_in(self.table, self.vary, self.metrics, self.seasons)

    @property
    def findings(self) -> dict[str, list[str]]:
        """For each varied setting, what it matters to and what it does not, in a few sentences."""
        return {name: list(sentences(effects)) for name, effects in self.effects.items()}

    def main_metrics(self, most: int) -> list[Metric]:
        """Goals a game, and then each setting's largest effects in turn."""
        ranked = [(n, e.metric) for effects in self.effects.values() for n, e in enumerate(effects) if e.size]
        in_turn = [metric for _, metric in sorted(ranked, key=lambda pair: pair[0])]
        return list(dict.fromkeys([self.metrics["goals_per_game"], *in_turn]))[:most]

    def mattering(self, metric: str) -> list[str]:
        """The one or two settings that matter most to a metric."""
        sizes = {name: sum(e.size for e in found if e.metric.name == metric) for name, found in self.effects.items()}
        most = sorted(sizes, key=lambda name: -sizes[name])[:2]
        return [name for name in self.vary if name in most] or [next(iter(self.vary))]

    def plot(
        self, metric: str = "goals_per_game", by: str | Sequence[str] | None = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """A curve `by` one setting, or a heat map by two. The other settings are at their first values."""
        from sim.analysis.plots.studies import plot_points

        check_choice(metric, list(self.metrics), "a sweep has no metric")
        across = self.mattering(metric) if by is None else [by] if isinstance(by, str) else list(dict.fromkeys(by))
        for name in across:
            check_choice(name, list(self.vary), "this sweep does not vary")
        if not 1 <= len(across) <= 2:
            raise InputError("by takes one setting for a curve, or two for a heat map")
        rows = self.table[self.table.metric == metric]
        for name, values in self.vary.items():
            rows = rows if name in across else rows[rows[name] == as_column(values)[0]]
        return plot_points(rows, self.metrics[metric], across, ax)
