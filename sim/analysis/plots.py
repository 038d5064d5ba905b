"""The plot of each summary."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analysis import accuracy, goals, players, plays, teams, variants
from sim.analysis import goals as fatigue
from sim.analysis import goals as rates
from sim.analysis import goals as scores
from sim.analysis import players as injuries
from sim.display import plots
from sim.display.plots import BLUE, GREY, INK, MARKS, PALE_BLUE, TEXT_SIZE, VERMILION, plot_of
from sim.model.errors import InputError
from sim.model.words import did_you_mean, listed, percent, shown
from sim.runs.standings import STAT_NAMES, show_odds

KINDS = {
    "EV": "Even",
    "PP": "Power play",
    "SH": "Short-handed",
    "PS": "Penalty shot",
    "OUT": "Outside",
    "IN": "Inside",
    "REB": "Rebound",
    "BKW": "Breakaway",
    "EN": "Empty net",
    "home": "Home",
    "away": "Away",
}
LEADS = {-3: "Down 3+", -2: "Down 2", -1: "Down 1", 0: "Tied", 1: "Up 1", 2: "Up 2", 3: "Up 3+"}
NETS = {False: "Goalie in net", True: "Empty net"}
SPLIT_NAMES = {"shot": "type of shot", "score_state": "score", "empty_net": "net"}
AXIS_NAMES = {"period": "Period", "minute": "Minute", "score_state": "The scoring team, before the goal"}
MEASURES = {"team_goals": "A team's goals", "total_goals": "Both teams' goals", "margin": "The margin"}
RAREST_SHOWN = 0.0005
MOST_SCORES_ACROSS = 11

RANGED = ("name", "least", "low", "high", "most")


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
    elif by == "score_state" and _has_empty_nets(table):
        _by_score(table, ax)
    elif by:
        rate, unit = _rate_for(keys)
        _bars(ax, _names(table, by), table[rate])
        plots.describe(ax, f"Goals by {SPLIT_NAMES.get(by, by)}", AXIS_NAMES.get(by, ""), unit)
    else:
        _bars(ax, ["A game", "Per 60 minutes"], table[["per_game", "per_60"]].iloc[0])
        plots.describe(ax, "Goals by both teams", y="Goals")


def _rate_for(keys: list[str]) -> tuple[str, str]:
    """Where the cells differ in how long they last, a rate per game would show only that."""
    whose = "A team's goals" if {"strength", *goals.ONE_TEAM}.intersection(keys) else "Goals"
    timed = {"strength", *goals.BY_THE_CLOCK}.intersection(keys)
    return ("per_60", f"{whose} per 60 minutes") if timed else ("per_game", f"{whose} a game")


def _names(table: pd.DataFrame, key: str) -> list[str]:
    words: Any = {"score_state": LEADS, "empty_net": NETS, "team": {}}.get(key, KINDS)
    return [words.get(value, str(value)) for value in table[key]]


def _by_several(table: pd.DataFrame, ax: Axes, keys: list[str]) -> None:
    """The key with the most values goes across, and there is a line for each mix of the others."""
    across, (rate, unit) = max(keys, key=lambda key: (table[key].nunique(), key in AXIS_NAMES)), _rate_for(keys)
    if _has_empty_nets(table):
        table, unit = table.assign(per_60=table.per_60 - table.empty_net_per_60), "Per 60, without empty nets"
    names = list(dict.fromkeys(_names(table, across)))
    lines = table.groupby([key for key in keys if key != across], sort=False, observed=True)
    if len(lines) > len(plots.MARKS):
        raise InputError(f"these goal rates would need {len(lines)} lines; plot fewer keys, or only some of the rows")
    joined = "-" if across in AXIS_NAMES else ""  # teams and kinds of shot have no order
    for (colour, marker), (_, line) in zip([*plots.MARKS[1:], plots.MARKS[0]], lines, strict=False):
        label = ", ".join(_names(line, key)[0] for key in keys if key != across)
        places = [names.index(name) for name in _names(line, across)]
        ax.plot(places, line[rate], marker + joined, color=colour, markersize=4, linewidth=1, label=label)
    step = 10 if across == "minute" else 1
    ax.set_xticks(range(step - 1, len(names), step), names[step - 1 :: step], rotation=90 * (across == "team"))
    ax.set_ylim(0, 1.05 * ax.get_ylim()[1])
    plots.describe(
        ax, f"Goals by {listed(SPLIT_NAMES.get(key, key) for key in keys)}", AXIS_NAMES.get(across, ""), unit
    )
    plots.legend(ax)


def _bars(ax: Axes, names: list[str], heights: pd.Series) -> None:
    bars = ax.bar(names, heights.fillna(0), 0.6, color=BLUE)
    if len("".join(names)) > 32:  # or they would touch on a phone
        ax.tick_params("x", labelsize=TEXT_SIZE - 1.5)
    plots.label_bars(ax, bars, ["unknown" if np.isnan(height) else f"{height:.2f}" for height in heights])


def _has_empty_nets(table: pd.DataFrame) -> bool:
    return "empty_net_goals" in table and table.empty_net_goals.any()


def _by_score(table: pd.DataFrame, ax: Axes) -> None:
    names, empty = _names(table, "score_state"), table.empty_net_per_60.fillna(0)
    in_net = table.per_60.fillna(0) - empty
    bars = ax.bar(names, in_net, 0.6, color=BLUE, label=NETS[False])
    ax.bar_label(bars, fmt="%.2f", label_type="center", fontsize=TEXT_SIZE - 1, color="white")
    bars = ax.bar(names, empty, 0.6, in_net, color=PALE_BLUE, label=NETS[True])
    plots.label_bars(ax, bars, [f"+{rate:.2f}" if rate >= 0.005 else "" for rate in empty])
    ax.set_ylim(0, 1.14 * table.per_60.max())
    ax.tick_params("x", labelsize=TEXT_SIZE - 1.5)
    plots.describe(ax, "Goals by score", AXIS_NAMES["score_state"], "A team's goals per 60 minutes")
    plots.legend(ax)


def _by_minute(table: pd.DataFrame, ax: Axes) -> None:
    for label, colour, chosen in (("Regulation", BLUE, table.minute <= 60), ("Overtime", VERMILION, table.minute > 60)):
        if chosen.any():
            ax.bar(table.minute[chosen] - 0.5, table.per_60[chosen], 0.8, color=colour, label=label)
    ax.set_xticks(range(0, table.minute.max() + 1, 20))
    ax.margins(x=0.01)
    plots.describe(ax, "Goals by minute", "Minutes played", "Goals per 60 minutes")
    plots.legend(ax)


def _by_team(table: pd.DataFrame, ax: Axes) -> None:
    _for_and_against(ax, table.name, table.per_game, table.against_per_game, ("Scored", "Allowed"))
    plots.describe(ax, "Goals by team", "Goals a game", grid="x")
    plots.legend(ax)


def _for_and_against(
    ax: Axes, names: pd.Series, ours: pd.Series, theirs: pd.Series, labels: tuple[str, str], longest: int = 26
) -> None:
    rows = plots.name_rows(ax, names, longest=longest)
    ax.hlines(rows, ours, theirs, color=plots.RULE, linewidth=2.5)
    ax.plot(ours, rows, "o", color=BLUE, markersize=5.5, label=labels[0])
    ax.plot(theirs, rows, "x", color=VERMILION, markersize=5.5, markeredgewidth=1.6, label=labels[1])


@plot_of(plays.shot_conversion, "shot", "conversion", "odds")
def plot_shot_conversion(table: pd.DataFrame, ax: Axes) -> None:
    """How often each kind of attempt scores, and its mean odds."""
    rows = plots.name_rows(ax, _names(table, "shot"))
    bars = ax.barh(rows, table.conversion, 0.6, color=PALE_BLUE, label="Scored")
    ax.plot(table.odds, rows, "|", color=INK, markersize=13, markeredgewidth=1.5, label="Expected")
    plots.label_bars(ax, bars, [f" {share:.1%}" for share in table.conversion])
    ax.margins(x=0.18)
    plots.in_percent(ax.xaxis)
    plots.describe(ax, "Attempts that score", "Share of attempts, misses included", grid="x")
    plots.legend(ax)


@plot_of(plays.goals_above_expected, "luck", *RANGED)
def plot_goals_above_expected(table: pd.DataFrame, ax: Axes) -> None:
    """Each shooter's or team's goals less its expected goals, and the range of that luck across seasons."""
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    _ranges(table, ax, "luck", "Goals above expected", "Goals less expected goals in a season")


@plot_of(plays.goals_saved, "goals_saved", *RANGED)
def plot_goals_saved(table: pd.DataFrame, ax: Axes) -> None:
    """Each goalie's mean goals saved above an average goalie, and their range across seasons."""
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    _ranges(table, ax, "goals_saved", "Goals saved above average", "Goals saved in a season")


@plot_of(plays.on_ice_rates, "name", "expected_for", "expected_against")
def plot_on_ice_rates(table: pd.DataFrame, ax: Axes) -> None:
    """Expected goals for and against while each skater is on the ice."""
    _on_ice(table, ax, "With him on the ice")


def _size_for_lines(table: pd.DataFrame) -> tuple[float, float]:
    return plots.WIDTH + 1, 1.2 + plots.ROW * max(len(table), 4)


@plot_of(plays.line_combinations, "name", "expected_for", "expected_against", size=_size_for_lines)
def plot_line_combinations(table: pd.DataFrame, ax: Axes) -> None:
    """Expected goals for and against while each line or pair is on the ice."""
    _on_ice(table, ax, "With them on the ice")


def _on_ice(table: pd.DataFrame, ax: Axes, title: str) -> None:
    _for_and_against(ax, table.name, table.expected_for, table.expected_against, ("For", "Against"), longest=46)
    plots.describe(ax, title, "Expected goals per 60 minutes", grid="x")
    plots.legend(ax)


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
    plots.label_bars(ax, drawn, ["no shots" if np.isnan(height) else f"{height:.1%}" for height in heights])
    plots.in_percent(ax.yaxis)
    plots.describe(ax, "Fresh and fatigued goalies", y="Shots that score")


@plot_of(scores.score_distribution, "share", "poisson")
def plot_score_distribution(table: pd.DataFrame, ax: Axes) -> None:
    """A distribution of scores as bars, and the Poisson model's as dots."""
    of = table.columns[0]
    table = table[table[of] <= table[of][table.share >= min(RAREST_SHOWN, table.share.max())].max()]
    ax.bar(table[of], table.share, 0.8, color=PALE_BLUE, label="Simulated")
    ax.plot(table[of], table.poisson, "o", color=INK, markersize=4, label="Poisson model", clip_on=False)
    plots.in_whole_numbers(ax.xaxis)
    plots.in_percent(ax.yaxis)
    plots.describe(ax, f"{MEASURES.get(of, of)} after 60 minutes", "Goals", "Share of games")
    plots.legend(ax)


@plot_of(scores.final_scores, "winner", "loser", "share")
def plot_final_scores(table: pd.DataFrame, ax: Axes) -> None:
    """The share of games with each final score, around the commonest."""
    commonest = table.loc[table.share.idxmax()]
    table = table[table.share >= min(RAREST_SHOWN, commonest.share)]
    grid = table.pivot(index="loser", columns="winner", values="share")
    grid = grid.reindex(index=_around(grid.index, commonest.loser), columns=_around(grid.columns, commonest.winner))
    ax.pcolormesh(grid, cmap=plots.SHADES, vmin=0, edgecolor="white", linewidth=1)
    for (row, column), share in np.ndenumerate(grid):
        if share > 0:
            colour = "white" if share > 0.75 * commonest.share else INK
            ax.text(column + 0.5, row + 0.5, f"{100 * share:.1f}", ha="center", va="center", size=8, color=colour)
    ax.set_xticks(np.arange(grid.shape[1]) + 0.5, grid.columns)
    ax.set_yticks(np.arange(grid.shape[0]) + 0.5, grid.index)
    ax.spines["bottom"].set_visible(False)
    plots.describe(ax, "Final scores, in percent of games", "Winner's goals", "Loser's goals", grid="")


def _around(goals: pd.Index, commonest: float) -> range:
    first = max(goals.min(), int(commonest) - MOST_SCORES_ACROSS // 2)
    return range(first, min(goals.max() + 1, first + MOST_SCORES_ACROSS))


@plot_of(rates.league_rates, "rate", "label", "value", "nhl_low", "nhl_high")
def plot_league_rates(table: pd.DataFrame, ax: Axes) -> None:
    """Each rate as a share of the middle of the NHL's range."""
    table = table.dropna()
    rows = plots.name_rows(ax, table.label)
    middle = (table.nhl_low + table.nhl_high) / 2
    ax.hlines(rows, table.nhl_low / middle, table.nhl_high / middle, color=PALE_BLUE, linewidth=9, label="NHL seasons")
    ax.plot(table.value / middle, rows, "o", color=INK, markersize=4.5, label="This run")
    values = ax.secondary_yaxis("right")
    values.set_yticks(rows, list(map(rates.written, table.rate, table.value)))
    values.tick_params(length=0, labelsize=TEXT_SIZE, labelcolor=INK)
    values.spines["right"].set_visible(False)
    ax.axvline(1, color=GREY, linewidth=0.8, zorder=1)
    plots.in_percent(ax.xaxis)
    plots.describe(ax, "Rates beside the NHL's", "Against the NHL's midpoint", grid="x")
    plots.legend(ax)


@plot_of(teams.points_ranges, "points", *RANGED)
def plot_points_ranges(table: pd.DataFrame, ax: Axes) -> None:
    """Each team's mean points and their range across seasons."""
    _ranges(table, ax, "points", "Points in the standings")


@plot_of(players.leaders, *RANGED)
def plot_leaders(table: pd.DataFrame, ax: Axes) -> None:
    """Each leader's mean season and its range."""
    stat = table.loc[:, :"least"].columns[-2]
    _ranges(table, ax, stat, f"Leaders in {STAT_NAMES.get(stat, stat).lower()}")
    if stat in players.RATES:
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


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
    rows = plots.name_rows(ax, table.name)
    bars = ax.barh(rows, table.playoffs, 0.72, color=PALE_BLUE, label="Makes the playoffs")
    ax.barh(rows, table.title, 0.72, color=BLUE, label="Wins the title")
    if "playoffs_low" in table:
        for name, shift in (("playoffs", -0.15), ("title", 0.15)):
            label = "95% interval" if name == "title" else ""
            ax.hlines(np.add(rows, shift), table[f"{name}_low"], table[f"{name}_high"], color=INK, lw=0.7, label=label)
        for row, (_, team) in zip(rows, table.iterrows(), strict=True):
            end = max(team.playoffs_high, team.title_high)
            ax.text(end + 0.015, row, show_odds(team, "playoffs")[0], va="center", size=TEXT_SIZE, color=INK)
    else:
        plots.label_bars(ax, bars, [percent(share, 0) for share in table.playoffs])
    ax.set_xlim(0, 1.25)
    ax.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    plots.describe(ax, "Playoff and title odds", "Share of seasons", grid="x")
    plots.legend(ax)


def _ranges(table: pd.DataFrame, ax: Axes, stat: str, title: str, across: str = "") -> None:
    rows = plots.name_rows(ax, table.name)
    ax.plot(table[stat], rows, "o", color=INK, markersize=4.5, label="Mean", zorder=3)
    plots.in_whole_numbers(ax.xaxis)
    plots.describe(ax, title, across or f"{STAT_NAMES.get(stat, stat)} in a season", grid="x")
    if (table.least < table.most).any():
        ax.hlines(rows, table.low, table.high, color=PALE_BLUE, linewidth=7, label="9 seasons in 10", zorder=2.5)
        ax.hlines(rows, table.least, table.most, color=BLUE, linewidth=0.8, label="All seasons", zorder=2)
        plots.legend(ax)
    else:
        ax.yaxis.grid(color=plots.RULE, linewidth=0.8, linestyle=":")


@plot_of(accuracy.real_against_simulated, "name", size=lambda _: (plots.WIDTH, 3.6))
def plot_real_against_simulated(table: pd.DataFrame, ax: Axes, *, stat: str | None = None) -> None:
    """Each card's or team's mean season against the real one, in `stat`: by default goals, save_pct or points."""
    stats = [column.removeprefix("real_") for column in table.columns if column.startswith("real_")]
    stat = stat or next((usual for usual in ("goals", "save_pct", "points") if usual in stats), "")
    if stat not in stats:
        raise InputError(f"there is no real {shown(stat)} to plot; {did_you_mean(stat, stats or ['goals'])}")
    if stat == "save_pct" and "regular" in table:  # a few games' figure says little, and would set the scale
        table = table[table.regular]
    known = table.dropna(subset=[stat, f"real_{stat}"])
    if known.empty:
        plots.say_empty(ax)
        return
    real, simulated = known[f"real_{stat}"], known[stat]
    ax.plot(real, simulated, "o", color=BLUE, markersize=4, markeredgewidth=0, alpha=0.45 if len(known) > 99 else 0.8)
    ends = min(ax.get_xlim()[0], ax.get_ylim()[0]), max(ax.get_xlim()[1], ax.get_ylim()[1])
    ax.plot(ends, ends, color=GREY, linewidth=0.8, zorder=1)
    ax.set(xlim=ends, ylim=ends)
    who = "Teams" if "player_id" not in table else "Goalies" if "save_pct" in stats else "Skaters"
    plots.describe(ax, f"{who}' {STAT_NAMES.get(stat, stat).lower()}", "Real", "Simulated")


def _size_for_variants(table: pd.DataFrame) -> tuple[float, float]:
    kinds = table.variant.nunique()
    height = max(table.metric.nunique() * (plots.ROW + 0.06 * (kinds - 1)), kinds * plots.ROW)
    return plots.WIDTH + 1, 1.2 + 0.2 * (kinds // 3) + height


@plot_of(variants.by_variant, "label", "is_share", "variant", *variants.FIGURES, size=_size_for_variants)
def plot_by_variant(table: pd.DataFrame, ax: Axes, *, change: bool = False) -> None:
    """Each variant's figure for each metric or, with `change`, its difference from the baseline and the interval."""
    moved = (table.difference.fillna(0) != 0) | (table.high > table.low)
    moves = moved.groupby(table.variant, sort=False).any()
    # Grey is for a first variant that never moves, as a baseline does not.
    marks = dict(zip(moves.index, itertools.cycle(MARKS[int(moves.iloc[0]) :])))
    table = table.dropna(subset="difference" if change else "mean")
    if change and moves.any():
        table = table[table.variant.isin(moves.index[moves])]
    if table.empty:
        plots.say_empty(ax)
        return
    labels, groups = list(table.label.unique()), table.groupby("variant", sort=False)
    alone = len(labels) == 1  # then the rows are the variants
    title, names = (labels[0], list(table.variant)) if alone else _title_and_rest(labels)
    rows = plots.name_rows(ax, names, longest=36)
    for number, (variant, own) in enumerate(groups):
        shift = (number - (len(groups) - 1) / 2) * 0.7 / len(groups)
        places = [number] if alone else own.label.map(labels.index) + shift
        colour, marker = marks[variant]
        values = own.estimate if change else own["mean"] + (own.estimate - own.difference).fillna(0)
        # The space keeps in the legend a name that starts with an underscore.
        ax.plot(values, places, marker, color=colour, markersize=5, label=f" {variant}")
        if change:
            ax.hlines(places, own.estimate_low, own.estimate_high, color=colour, linewidth=1)
    for row in rows[1::2]:
        ax.axhspan(row - 0.5, row + 0.5, color=plots.WASH, zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    if table.is_share.all():
        plots.in_percent(ax.xaxis)
    plots.describe(ax, title, "Change from the baseline, with its 95% interval" if change else "", grid="x")
    if not alone:
        plots.legend(ax)


def _title_and_rest(labels: list[str]) -> tuple[str, list[str]]:
    """The words that all the labels start or end with make a title, and the rest tell them apart."""
    words = [label.split() for label in labels]
    start, end = _shared(words), _shared([own[::-1] for own in words])
    if end and not start:
        return " ".join(words[0][-end:]).capitalize(), [" ".join(own[:-end]) for own in words]
    return " ".join(words[0][:start]).rstrip(",:") or "By variant", [" ".join(own[start:]) for own in words]


def _shared(words: list[list[str]]) -> int:
    """How many first words are common to all, leaving each at least one."""
    alike = [len(set(nth)) == 1 for nth in zip(*words, strict=False)]
    return [*alike[:-1], False].index(False)
