"""Goals and scores."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sim.analysis import fatigue, goals, rates, scores
from sim.analysis.plots import style
from sim.analysis.plots.style import BLUE, GREY, INK, PALE_BLUE, TEXT_SIZE, VERMILION, plot_of
from sim.analysis.wording import listed
from sim.model.errors import InputError

KINDS = {
    "EV": "Even",
    "PP": "Power play",
    "SH": "Short-handed",
    "PS": "Penalty shot",
    "OUT": "Outside",
    "IN": "Inside",
    "REB": "Rebound",
    "BKW": "Breakaway",
    "home": "Home",
    "away": "Away",
}
LEADS = {-3: "Down 3+", -2: "Down 2", -1: "Down 1", 0: "Tied", 1: "Up 1", 2: "Up 2", 3: "Up 3+"}
SPLIT_NAMES = {"shot": "type of shot", "score_state": "score"}
AXIS_NAMES = {"period": "Period", "minute": "Minute", "score_state": "The scoring team, before the goal"}
MEASURES = {"team_goals": "A team's goals", "total_goals": "Both teams' goals", "margin": "The margin"}
RAREST_SHOWN = 0.0005
MOST_SCORES_ACROSS = 11


@plot_of(goals.goal_rates, "per_game", "per_60")
def plot_goal_rates(table: pd.DataFrame, ax: Axes) -> None:
    """Goal rates, in the way that suits their split."""
    keys = [column for column in table.columns if column in goals.SPLITS]
    by = keys[0] if keys else None
    if len(keys) > 1:
        _by_several(table, ax, keys)
    elif by == "team":
        _by_team(table, ax)
    elif by == "minute":
        _by_minute(table, ax)
    elif by:
        rate, unit = _rate_for(keys)
        _bars(ax, _names(table, by), table[rate])
        style.describe(ax, f"Goals by {SPLIT_NAMES.get(by, by)}", AXIS_NAMES.get(by, ""), unit)
    else:
        _bars(ax, ["A game", "Per 60 minutes"], table[["per_game", "per_60"]].iloc[0])
        style.describe(ax, "Goals by both teams", y="Goals")


def _rate_for(keys: list[str]) -> tuple[str, str]:
    """Where the cells differ in how long they last, a rate per game would show only that."""
    whose = "A team's goals" if goals.ONE_TEAM.intersection(keys) else "Goals"
    timed = {"period", "minute", "score_state"}.intersection(keys)
    return ("per_60", f"{whose} per 60 minutes") if timed else ("per_game", f"{whose} a game")


def _names(table: pd.DataFrame, key: str) -> list[str]:
    words: dict[Any, str] = LEADS if key == "score_state" else {} if key == "team" else KINDS
    return [words.get(value, str(value)) for value in table[key]]


def _by_several(table: pd.DataFrame, ax: Axes, keys: list[str]) -> None:
    """The key with the most values goes across, and there is a line for each mix of the others."""
    across, (rate, unit) = max(keys, key=lambda key: table[key].nunique()), _rate_for(keys)
    names = list(dict.fromkeys(_names(table, across)))
    lines = table.groupby([key for key in keys if key != across], sort=False, observed=True)
    if len(lines) > len(style.MARKS):
        raise InputError(f"these goal rates would need {len(lines)} lines; plot fewer keys, or only some of the rows")
    joined = "-" if across in AXIS_NAMES else ""  # teams and kinds of shot have no order
    for (colour, marker), (_, line) in zip([*style.MARKS[1:], style.MARKS[0]], lines, strict=False):
        label = ", ".join(_names(line, key)[0] for key in keys if key != across)
        places = [names.index(name) for name in _names(line, across)]
        ax.plot(places, line[rate], marker + joined, color=colour, markersize=4, linewidth=1, label=label)
    step = 10 if across == "minute" else 1
    ax.set_xticks(range(step - 1, len(names), step), names[step - 1 :: step], rotation=90 * (across == "team"))
    ax.set_ylim(0, 1.05 * ax.get_ylim()[1])
    style.describe(
        ax, f"Goals by {listed(SPLIT_NAMES.get(key, key) for key in keys)}", AXIS_NAMES.get(across, ""), unit
    )
    style.legend(ax)


def _bars(ax: Axes, names: list[str], heights: pd.Series) -> None:
    bars = ax.bar(names, heights.fillna(0), 0.6, color=BLUE)
    style.label_bars(ax, bars, ["unknown" if np.isnan(height) else f"{height:.2f}" for height in heights])


def _by_minute(table: pd.DataFrame, ax: Axes) -> None:
    for label, colour, chosen in (("Regulation", BLUE, table.minute <= 60), ("Overtime", VERMILION, table.minute > 60)):
        if chosen.any():
            ax.bar(table.minute[chosen] - 0.5, table.per_60[chosen], 0.8, color=colour, label=label)
    ax.set_xticks(range(0, table.minute.max() + 1, 20))
    ax.margins(x=0.01)
    style.describe(ax, "Goals by minute", "Minutes played", "Goals per 60 minutes")
    style.legend(ax)


def _by_team(table: pd.DataFrame, ax: Axes) -> None:
    rows = style.name_rows(ax, table.name)
    ax.hlines(rows, table.per_game, table.against_per_game, color=style.RULE, linewidth=2.5)
    ax.plot(table.per_game, rows, "o", color=BLUE, markersize=5.5, label="Scored")
    ax.plot(table.against_per_game, rows, "x", color=VERMILION, markersize=5.5, markeredgewidth=1.6, label="Allowed")
    style.describe(ax, "Goals by team", "Goals a game", grid="x")
    style.legend(ax)


@plot_of(fatigue.fatigue_rates, "goalie", "per_shot", "if_fresh")
def plot_fatigue_rates(table: pd.DataFrame, ax: Axes) -> None:
    """Goals per shot on fresh and on fatigued goalies."""
    tired = table[table.goalie == "fatigued"]
    fresh = table[table.goalie == "fresh"]
    bars = [
        *(("Fresh", rate, BLUE) for rate in fresh.per_shot),
        *(("Fatigued, if fresh", rate, PALE_BLUE) for rate in tired.if_fresh),
        *(("Fatigued", rate, VERMILION) for rate in tired.per_shot),
    ]
    names, heights, colours = zip(*bars, strict=True)
    drawn = ax.bar(names, np.nan_to_num(heights), 0.6, color=colours)
    style.label_bars(ax, drawn, ["no shots" if np.isnan(height) else f"{height:.1%}" for height in heights])
    style.in_percent(ax.yaxis)
    style.describe(ax, "Fresh and fatigued goalies", y="Shots that score")


@plot_of(scores.score_distribution, "share", "poisson")
def plot_score_distribution(table: pd.DataFrame, ax: Axes) -> None:
    """A distribution of scores as bars, and the Poisson model's as dots."""
    of = table.columns[0]
    table = table[table[of] <= table[of][table.share >= min(RAREST_SHOWN, table.share.max())].max()]
    ax.bar(table[of], table.share, 0.8, color=PALE_BLUE, label="Simulated")
    ax.plot(table[of], table.poisson, "o", color=INK, markersize=4, label="Poisson model", clip_on=False)
    style.in_whole_numbers(ax.xaxis)
    style.in_percent(ax.yaxis)
    style.describe(ax, f"{MEASURES.get(of, of)} after 60 minutes", "Goals", "Share of games")
    style.legend(ax)


@plot_of(scores.final_scores, "winner", "loser", "share")
def plot_final_scores(table: pd.DataFrame, ax: Axes) -> None:
    """The share of games with each final score, around the commonest."""
    commonest = table.loc[table.share.idxmax()]
    table = table[table.share >= min(RAREST_SHOWN, commonest.share)]
    grid = table.pivot(index="loser", columns="winner", values="share")
    grid = grid.reindex(index=_around(grid.index, commonest.loser), columns=_around(grid.columns, commonest.winner))
    ax.pcolormesh(grid, cmap=style.SHADES, vmin=0, edgecolor="white", linewidth=1)
    for (row, column), share in np.ndenumerate(grid):
        if share > 0:
            colour = "white" if share > 0.75 * commonest.share else INK
            ax.text(column + 0.5, row + 0.5, f"{100 * share:.1f}", ha="center", va="center", size=8, color=colour)
    ax.set_xticks(np.arange(grid.shape[1]) + 0.5, grid.columns)
    ax.set_yticks(np.arange(grid.shape[0]) + 0.5, grid.index)
    ax.spines["bottom"].set_visible(False)
    style.describe(ax, "Final scores, in percent of games", "Winner's goals", "Loser's goals", grid="")


def _around(goals: pd.Index, commonest: float) -> range:
    first = max(goals.min(), int(commonest) - MOST_SCORES_ACROSS // 2)
    return range(first, min(goals.max() + 1, first + MOST_SCORES_ACROSS))


@plot_of(rates.league_rates, "rate", "label", "value", "nhl_low", "nhl_high")
def plot_league_rates(table: pd.DataFrame, ax: Axes) -> None:
    """Each rate as a share of the middle of the NHL's range."""
    table = table.dropna()
    rows = style.name_rows(ax, table.label)
    middle = (table.nhl_low + table.nhl_high) / 2
    ax.hlines(rows, table.nhl_low / middle, table.nhl_high / middle, color=PALE_BLUE, linewidth=9, label="NHL seasons")
    ax.plot(table.value / middle, rows, "o", color=INK, markersize=4.5, label="This run")
    values = ax.secondary_yaxis("right")
    values.set_yticks(rows, list(map(rates.written, table.rate, table.value)))
    values.tick_params(length=0, labelsize=TEXT_SIZE, labelcolor=INK)
    values.spines["right"].set_visible(False)
    ax.axvline(1, color=GREY, linewidth=0.8, zorder=1)
    style.in_percent(ax.xaxis)
    style.describe(ax, "Rates beside the NHL's", "Against the NHL's midpoint", grid="x")
    style.legend(ax)
