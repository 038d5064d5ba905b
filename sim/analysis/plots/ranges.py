"""Teams and players, a row each."""

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis import injuries, players, teams
from sim.analysis.plots import style
from sim.analysis.plots.style import BLUE, GREY, INK, PALE_BLUE, plot_of
from sim.analysis.wording import STAT_NAMES, percent

RANGED = ("name", "least", "low", "high", "most")


@plot_of(teams.points_ranges, "points", *RANGED)
def plot_points_ranges(table: pd.DataFrame, ax: Axes) -> None:
    """Each team's mean points and their range across seasons."""
    _ranges(table, ax, "points", "Points in the standings")


@plot_of(players.leaders, *RANGED)
def plot_leaders(table: pd.DataFrame, ax: Axes) -> None:
    """Each leader's mean season and its range."""
    stat = table.loc[:, :"least"].columns[-2]
    _ranges(table, ax, stat, f"Leaders in {STAT_NAMES.get(stat, stat).lower()}")


@plot_of(players.plus_minus, "plus_minus", *RANGED)
def plot_plus_minus(table: pd.DataFrame, ax: Axes) -> None:
    """The best and the worst in plus/minus."""
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    _ranges(table, ax, "plus_minus", "Best and worst in plus/minus")


@plot_of(injuries.games_lost, "games_lost", *RANGED)
def plot_games_lost(table: pd.DataFrame, ax: Axes) -> None:
    """Mean games lost to injury and their range across seasons."""
    _ranges(table, ax, "games_lost", "Games lost to injury")


@plot_of(teams.playoff_odds, "name", "playoffs", "title")
def plot_playoff_odds(table: pd.DataFrame, ax: Axes) -> None:
    """Each team's chances of a playoff place and of the title."""
    rows = style.name_rows(ax, table.name)
    bars = ax.barh(rows, table.playoffs, 0.72, color=PALE_BLUE, label="Makes the playoffs")
    ax.barh(rows, table.title, 0.72, color=BLUE, label="Wins the title")
    style.label_bars(ax, bars, [percent(share, 0) for share in table.playoffs])
    ax.set_xlim(0, 1.16)
    ax.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    style.describe(ax, "Playoff and title odds", "Share of seasons", grid="x")
    style.legend(ax)


def _ranges(table: pd.DataFrame, ax: Axes, stat: str, title: str) -> None:
    rows = style.name_rows(ax, table.name)
    ax.plot(table[stat], rows, "o", color=INK, markersize=4.5, label="Mean", zorder=3)
    style.in_whole_numbers(ax.xaxis)
    style.describe(ax, title, f"{STAT_NAMES.get(stat, stat)} in a season", grid="x")
    if (table.least < table.most).any():
        ax.hlines(rows, table.low, table.high, color=PALE_BLUE, linewidth=7, label="9 seasons in 10", zorder=2.5)
        ax.hlines(rows, table.least, table.most, color=BLUE, linewidth=0.8, label="All seasons", zorder=2)
        style.legend(ax)
    else:
        ax.yaxis.grid(color=style.RULE, linewidth=0.8, linestyle=":")
