"""Tables as the templates want them: every cell with its text and what it sorts by."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sim.analysis.goals import written
from sim.model.words import percent
from sim.runs import standings as wording

UNKNOWN = "–"


@dataclass(frozen=True)
class Mark:
    """A dot on a line, by places from 0 to 1 across a cell."""

    start: float
    dot: float
    end: float
    hollow: float | None = None  # a second dot
    strong: bool = True


@dataclass(frozen=True)
class Column:
    heading: str
    texts: list[str]
    keys: list[Any] | None = None  # numbers to sort by; None for a column of words
    meaning: str = ""
    bars: bool = False  # the keys are shares, and are drawn too
    marks: list[Mark | None] | None = None  # drawn in place of texts


def words(heading: str, texts: Iterable[str]) -> Column:
    return Column(heading, list(texts))


def figures(heading: str, values: Iterable[float], form: str | Callable[[float], str], meaning: str = "") -> Column:
    write = form if callable(form) else lambda value: format(value, form).replace("-", "−")
    values = list(values)
    texts = [UNKNOWN if math.isnan(value) else write(value) for value in values]
    return Column(heading, texts, ["" if math.isnan(value) else f"{value:.8g}" for value in values], meaning)


def odds(heading: str, shares: pd.Series) -> Column:
    return Column(heading, list(map(percent, shares)), [f"{share:.8g}" for share in shares], bars=True)


def _ranged(table: pd.DataFrame, stat: str, heading: str, one_season: bool) -> list[Column]:
    mean = figures(heading, table[stat], _form(one_season), wording.STAT_NAMES[stat])
    texts = [f"{low}–{high}" for low, high in zip(table.low, table.high, strict=True)]
    return [mean] if one_season else [mean, Column("Range", texts, list(table.high), "In nine seasons of ten")]


def _form(one_season: bool) -> str:
    return "z.0f" if one_season else "z.1f"


def means(table: pd.DataFrame, headings: dict[str, str], one_season: bool) -> list[Column]:
    form = _form(one_season)
    return [figures(text, table[name], form, wording.STAT_NAMES[name]) for name, text in headings.items()]


def standings(teams: pd.DataFrame, one_season: bool) -> list[Column]:
    columns = [words("Team", teams.name), *_ranged(teams, "points", "Pts", one_season)]
    if "title" in teams and one_season:
        finishes = [wording.playoff_finish(team) or UNKNOWN for _, team in teams.iterrows()]
        columns.append(Column("Playoffs", finishes, list(teams.loc[:, "playoffs":].sum(axis=1))))
    elif "title" in teams:
        columns += [odds("Playoffs", teams.playoffs), odds("Title", teams.title)]
    record = {"games": "GP", **wording.record_columns(teams), "goals_for": "GF", "goals_against": "GA"}
    group = next((name for name in ("division", "conference") if teams[name].nunique() > 1), None)
    games, *rest = means(teams, record, one_season)
    games = figures(games.heading, teams.games, ".0f", games.meaning)
    return [*columns, games, *rest, *([words(group.capitalize(), teams[group])] if group else [])]


SKATER_HEADINGS = {"games": "GP", "goals": "G", "assists": "A", "plus_minus": "+/−", "shots": "S", "pim": "PIM"}
GOALIE_HEADINGS = {"games": "GP", "shutouts": "SO"}


def skaters(players: pd.DataFrame, one_season: bool) -> list[Column]:
    line = [*_ranged(players, "points", "Pts", one_season), *means(players, SKATER_HEADINGS, one_season)]
    line += [ice_time(players)] if "toi_s" in players else []
    return [words("Skater", players.name), *line, words("Team", players.team), words("Pos", players.position)]


def ice_time(players: pd.DataFrame) -> Column:
    seconds = (players.toi_s / players.games.where(players.games > 0)).round()
    return figures("TOI", seconds, lambda time: f"{time // 60:.0f}:{time % 60:02.0f}", "Time on ice a game")


def ice_time_leaders(players: pd.DataFrame, one_season: bool) -> list[Column]:
    games = means(players, {"games": "GP"}, one_season)
    return [
        words("Skater", players.name),
        ice_time(players),
        *games,
        words("Team", players.team),
        words("Pos", players.position),
    ]


def goalie_rates(players: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Save percentage, and goals against per 60 minutes."""
    shots, seconds = (players[name].where(players[name] > 0) for name in ("shots_against", "toi_s"))
    return players.get("saved", 1 - players.goals_against / shots), 3600 * players.goals_against / seconds


def goalie_rate_columns(players: pd.DataFrame) -> list[Column]:
    saved, average = goalie_rates(players)
    return [
        figures("Sv%", saved, lambda share: f"{share:.3f}".removeprefix("0"), "Share of shots saved"),
        figures("GAA", average, ".2f", "Goals against per 60 minutes"),
    ]


def save_leaders(players: pd.DataFrame, one_season: bool) -> list[Column]:
    games = means(players, {"games": "GP"}, one_season)
    return [words("Goalie", players.name), *goalie_rate_columns(players), *games, words("Team", players.team)]


def goalies(players: pd.DataFrame, one_season: bool) -> list[Column]:
    return [
        words("Goalie", players.name),
        *_ranged(players, "wins", "W", one_season),
        *means(players, GOALIE_HEADINGS, one_season),
        *goalie_rate_columns(players),
        words("Team", players.team),
    ]


def rates(table: pd.DataFrame) -> list[Column]:
    table = table.dropna()

    def column(heading: str, values: pd.Series) -> Column:
        return Column(heading, list(map(written, table.rate, values)), list(values))

    ours = column("This run", table.value)
    return [words("Both teams", table.label), ours, column("NHL low", table.nhl_low), column("High", table.nhl_high)]


def playoff_series(games: pd.DataFrame, names: dict[str, str]) -> list[Column]:
    """From one season's games: the final first."""
    series: dict[tuple[int, frozenset[str]], list[tuple[str, str]]] = {}
    for game in games[games.playoff_round > 0].itertuples():
        sides = sorted([(game.home_goals, game.home), (game.visitor_goals, game.visitor)], reverse=True)
        (_, winner), (_, loser) = sides
        series.setdefault((game.playoff_round, frozenset((winner, loser))), []).append((winner, loser))
    rows: list[tuple[str, ...]] = []
    for (playoff_round, _), results in sorted(series.items(), key=lambda item: -item[0][0]):
        winner, loser = results[-1]
        won = results.count((winner, loser))
        title = "Final" if not rows else f"Round {playoff_round}"
        rows.append((title, names[winner], f"{won}–{len(results) - won}", names[loser]))
    return [words(heading, cells) for heading, *cells in zip(("Round", "Winner", "Games", "Loser"), *rows, strict=True)]
