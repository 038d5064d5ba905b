"""The points of a sweep, the tries of a tuning, and what cards are worth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.metrics import Metric
from sim.display import plots
from sim.display.plots import BLUE, GREY, INK, PALE_BLUE, TEXT_SIZE, VERMILION, plot_of
from sim.model.settings import title_of

MOST_ACROSS, MOST_DOWN = 9, 10  # cells of a heat map that have room for their figures


def plot_points(rows: pd.DataFrame, metric: Metric, by: Sequence[str], ax: Axes | None) -> Axes:
    """`rows` are one metric's, with a column for each setting in `by`."""
    ax = plots.dressed(ax, (plots.WIDTH, plots.HEIGHT))
    if rows.estimate.isna().all():
        plots.say_empty(ax)
    elif len(by) == 1:
        _curve(rows, metric, by[0], ax)
    else:
        _heat_map(rows, metric, sorted(by, key=lambda name: -rows[name].nunique()), ax)
    return ax


def _curve(rows: pd.DataFrame, metric: Metric, name: str, ax: Axes) -> None:
    if rows[name].dtype.kind in "if":
        rows = rows.sort_values(name)
        ax.fill_between(rows[name], rows.estimate_low, rows.estimate_high, color=PALE_BLUE, linewidth=0)
        ax.plot(rows[name], rows.estimate, "o-", color=BLUE, markersize=4, linewidth=1.2)
        plots.in_whole_numbers(ax.xaxis)
    else:
        places = np.arange(len(rows))
        ax.vlines(places, rows.estimate_low, rows.estimate_high, color=PALE_BLUE, linewidth=7)
        ax.plot(places, rows.estimate, "o", color=BLUE, markersize=5)
        ax.set_xticks(places, _labels(rows[name]), parse_math=False)
        ax.set_xlim(-0.5, len(rows) - 0.5)
    if metric.share:
        plots.in_percent(ax.yaxis)
    plots.describe(ax, metric.label, f"{title_of(name)} ({name})", "With its 95% interval")


def _heat_map(rows: pd.DataFrame, metric: Metric, by: Sequence[str], ax: Axes) -> None:
    across, down = by
    grid = rows.pivot(index=down, columns=across, values="estimate").loc[rows[down].unique(), rows[across].unique()]
    # The shades span at least what luck could, so that a figure which does not move looks flat.
    least, most = rows.estimate.min(), rows.estimate.max()
    most = max(most, least + 4 * np.nan_to_num((rows.estimate_high - rows.estimate_low).max())) or 1
    mesh = ax.pcolormesh(grid.to_numpy(), cmap=plots.SHADES, vmin=least, vmax=most, edgecolor="white", linewidth=0.5)
    if grid.shape[1] <= MOST_ACROSS and grid.shape[0] <= MOST_DOWN:
        for (row, column), mean in np.ndenumerate(grid):
            colour = "white" if mean > least + 0.75 * (most - least) else INK
            ax.text(column + 0.5, row + 0.5, metric.show(mean), ha="center", va="center", size=8, color=colour)
    else:
        bar = ax.figure.colorbar(mesh, ax=ax, format=lambda mean, _: metric.show(mean))
        bar.ax.tick_params(labelsize=TEXT_SIZE, length=0)
    for axis, values, room in ((ax.xaxis, grid.columns, MOST_ACROSS), (ax.yaxis, grid.index, MOST_DOWN)):
        step = -(-len(values) // room)
        axis.set_ticks(np.arange(0.5, len(values), step), _labels(values[::step]), parse_math=False)
    ax.spines["bottom"].set_visible(False)
    plots.describe(ax, metric.label, across, down, grid="")


def _labels(values: Any) -> list[str]:
    """A long one, such as a path, keeps its end."""
    texts = [str(value).lower() if isinstance(value, bool) else str(value) for value in values.tolist()]
    return [text if len(text) <= 16 else f"…{text[-15:]}" for text in texts]


def plot_tries(
    tries: pd.DataFrame, metric: Metric, wanted: tuple[float, float], answer: tuple[int, float], ax: Axes | None
) -> Axes:
    """`tries` has the `steps` and the `mean` of each rule that was tried, and `answer` those of the chosen one."""
    ax = plots.dressed(ax, (plots.WIDTH, plots.HEIGHT))
    ax.plot(tries["steps"], tries["mean"], "o", color=GREY, markersize=3.5, alpha=0.5, markeredgewidth=0, label="Tried")
    ax.plot(*answer, "D", color=VERMILION, markersize=6, label="The answer")
    ax.update_datalim([(0, end) for end in wanted if np.isfinite(end)])
    ax.autoscale_view()
    bottom, top = ax.set_ylim(ax.get_ylim())
    ax.axhspan(max(wanted[0], bottom), min(wanted[1], top), color=PALE_BLUE, linewidth=0.8, zorder=0, label="Wanted")
    plots.in_whole_numbers(ax.xaxis)
    if metric.share:
        plots.in_percent(ax.yaxis)
    plots.describe(ax, metric.label, "Steps from the rules as they were")
    plots.legend(ax)
    return ax


def best(table: pd.DataFrame) -> pd.DataFrame:
    return table.nlargest(25, "goals")


@plot_of(best, "name", "team", "position", "goals", "goals_low", "goals_high")
def plot_worth(table: pd.DataFrame, ax: Axes) -> None:
    """The goals that each card adds, with its 95% interval."""
    rows = plots.name_rows(ax, table.name + ", " + table.position + ", " + table.team, longest=34)
    ax.plot(table.goals, rows, "o", color=INK, markersize=4.5, label="Estimate", zorder=3)
    ax.hlines(rows, table.goals_low, table.goals_high, color=PALE_BLUE, linewidth=7, label="95% interval", zorder=2.5)
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    plots.describe(ax, "Worth over a replacement", "Goals added in a season", grid="x")
    plots.legend(ax)
