"""What cards are worth."""

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.plots import style
from sim.analysis.plots.style import GREY, INK, PALE_BLUE, plot_of


def best(table: pd.DataFrame) -> pd.DataFrame:
    return table.nlargest(25, "goals")


@plot_of(best, "name", "team", "position", "goals", "goals_low", "goals_high")
def plot_worth(table: pd.DataFrame, ax: Axes) -> None:
    """The goals that each card adds, with its 95% interval."""
    rows = style.name_rows(ax, table.name + ", " + table.position + ", " + table.team, longest=34)
    ax.plot(table.goals, rows, "o", color=INK, markersize=4.5, label="Estimate", zorder=3)
    ax.hlines(rows, table.goals_low, table.goals_high, color=PALE_BLUE, linewidth=7, label="95% interval", zorder=2.5)
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    style.describe(ax, "Worth over a replacement", "Goals added in a season", grid="x")
    style.legend(ax)
