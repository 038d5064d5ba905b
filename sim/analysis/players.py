"""How the players do, and the games that they lose to injury. A traded player's cards are added together."""

from collections import defaultdict
from collections.abc import Iterator
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.display.blocks import Column, figures, words
from sim.model.codes import CARD_SECONDS, NEVER, SHAKEN_UP
from sim.model.errors import InputError, check_choice
from sim.model.tables import Columns, where
from sim.runs.claims import holds_a_season
from sim.runs.results import Results, Scan, Seasons, ratio
from sim.runs.standings import Histogram, means, ranges

SKATER_STATS = ("points", "goals", "assists", "plus_minus", "shots", "pim", "pp_goals", "sh_goals", "winning_goals")
GOALIE_STATS = ("wins", "shutouts")
SKATER_LINE = ("games", "goals", "assists")
GOALIE_LINE = ("games", "shots_against", "goals_against")

SPLITS = ("team", "player")
QUALIFYING = 0.3  # of the games that the busiest player has, to be among the leaders in a rate


class Rate(NamedTuple):
    above: dict[str, float]  # the figures that are added up, each times this
    below: str  # what they are divided by; nothing for a season's total
    step: float  # its range is known to this much
    in_goal: bool = False


RATES = {
    "toi_s": Rate({"toi_s": 1}, "", CARD_SECONDS),
    "minutes_per_game": Rate({"toi_s": 1 / 60}, "games", 0.1),
    "points_per_60": Rate({"goals": 3600, "assists": 3600}, "toi_s", 0.01),
    **{f"{stat}_per_60": Rate({stat: 3600}, "toi_s", 0.01) for stat in ("goals", "assists", "shots", "pim")},
    "save_pct": Rate({"shots_against": 1, "goals_against": -1}, "shots_against", 0.001, in_goal=True),
    "goals_against_per_60": Rate({"goals_against": 3600}, "toi_s", 0.01, in_goal=True),
}


class Spread:
    """The range across seasons of a figure with a fraction, for each of `size` teams or players."""

    def __init__(self, size: int, step: float) -> None:
        self._histogram, self._step, self._size = Histogram(size), step, size

    def by_season(self, season: np.ndarray, who: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Totals, with a line for each season of these rows."""
        seasons, nth = np.unique(season, return_inverse=True)
        return np.bincount(nth * self._size + who, values, len(seasons) * self._size).reshape(-1, self._size)

    def add(self, by_season: np.ndarray) -> None:
        """NaN is for a season that does not count."""
        known = ~np.isnan(by_season)
        self._histogram.add(known.nonzero()[1], np.rint(by_season[known] / self._step).astype(np.int64))

    def columns(self) -> dict[str, np.ndarray]:
        return {name: np.round(steps * self._step, 6) for name, steps in self._histogram.spread().items()}


def leaders(results: Results, stat: str = "points", *, top: int | None = 10, seasons: Seasons = None) -> pd.DataFrame:
    """The `top` players (None for all) by their mean season in `stat`, with its range across seasons.

    A skater's `stat` is "points", "goals", "assists", "shots" or "pim", each also as in "points_per_60"; "plus_minus",
    "pp_goals", "sh_goals" or "winning_goals"; or his ice time, as "toi_s" or "minutes_per_game". A goalie's is "wins",
    "shutouts", "save_pct" or "goals_against_per_60". A rate is that of all his seasons together, and ranks only those
    with three tenths of the games that the busiest player has.
    """
    check_choice(stat, (*SKATER_STATS, *GOALIE_STATS, *RATES), "there are no leaders in")
    return (_ranked_by_rate if stat in RATES else ranked)(Scan(results, seasons), stat).iloc[: how_many(top)]


def _ranked_by_rate(scan: Scan, stat: str) -> pd.DataFrame:
    rate = RATES[stat]
    players = ranked(scan, "wins" if rate.in_goal else "points", ("toi_s",)).loc[:, :"toi_s"]
    if rate.below:
        players = players[players.games >= QUALIFYING * players.games.max()]
    players = players.drop(columns=stat, errors="ignore")
    if players.empty:
        return players.assign(**{stat: np.nan}, **Spread(0, 1).columns())
    row_of = pd.Index(players.person).get_indexer(scan.players.person)
    spread, totals = Spread(len(players), rate.step), np.zeros((2, len(players)))
    for lines in season_lines(scan, "goalie" if rate.in_goal else "skater", " ".join({*rate.above, "toi_s"})):
        lines = where(lines, (row_of[lines["player_id"]] >= 0) & (lines["toi_s"] > 0))  # a scoresheet may give no time
        season, who = lines["season"], row_of[lines["player_id"]]
        above = spread.by_season(season, who, np.sum([lines[name] * float(by) for name, by in rate.above.items()], 0))
        below = spread.by_season(season, who, lines[rate.below]) if rate.below else np.ones_like(above)
        spread.add(ratio(above, below))
        totals += above.sum(axis=0), below.sum(axis=0)
    players = players.assign(**{stat: ratio(*totals)}, **spread.columns()).dropna(subset=stat)
    return players.sort_values(stat, ascending=stat == "goals_against_per_60", kind="stable", ignore_index=True)


def season_lines(scan: Scan, kind: str, columns: str) -> Iterator[Columns]:
    """Rows that add up to each "skater" or "goalie" in each season. Games whose shots nobody counted are left out."""
    if not holds_a_season(scan.results.folder):
        return scan.parts(f"{kind}_seasons", f"season player_id games {columns}")
    parts = scan.with_games(f"{kind}_games", f"player_id {columns}", "visitor_shots")
    return (lines | {"games": np.ones_like(lines["at"])} for _, lines in parts)


def plus_minus(results: Results, *, top: int | None = 10, seasons: Seasons = None) -> pd.DataFrame:
    """The `top` best and the `top` worst skaters (None for all) by mean plus/minus, with its range across seasons."""
    table, count = ranked(Scan(results, seasons), "plus_minus"), how_many(top)
    return table if count is None else table.drop(table.index[count:-count]).reset_index(drop=True)


def ranked(scan: Scan, stat: str, also: tuple[str, ...] = ()) -> pd.DataFrame:
    """Everyone who played, best first, with the means of his usual line and of `also`."""
    in_goal = stat in GOALIE_STATS
    people, person_of = people_on(scan.players[(scan.players.position == "G") == in_goal])
    line = [name for name in dict.fromkeys((GOALIE_LINE if in_goal else SKATER_LINE) + also) if name != stat]
    histogram = Histogram(len(people))
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(people)))
    table = "goalie_seasons" if in_goal else "skater_seasons"
    for part in scan.parts(table, f"season player_id {stat} {' '.join(line)}"):
        who = person_of[part["player_id"]]
        histogram.add_seasons(part["season"], who, part[stat])
        for name in line:
            totals[name] += np.bincount(who, part[name], len(people))
    means = {name: total / scan.seasons for name, total in totals.items()} | {stat: histogram.mean()}
    players = people.assign(**means, **histogram.spread())
    players = players[players.games > 0]
    order = [stat, "games" if in_goal else "goals"]
    return players.sort_values(list(dict.fromkeys(order)), ascending=False, kind="stable", ignore_index=True)


def people_on(cards: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """A row per person on these cards, and for each player_id the number of his row."""
    person_of = np.zeros(cards.player_id.max() + 1, np.int64)
    person_of[cards.player_id], _ = pd.factorize(cards.person)
    teams: dict[str, dict[str, None]] = defaultdict(dict)
    for person, team in zip(cards.person.tolist(), cards.team.tolist(), strict=True):
        teams[person][team] = None
    people = cards.drop_duplicates("person", ignore_index=True)[["person", "name", "team", "position"]]
    return people.assign(team=["/".join(codes) for codes in teams.values()]), person_of


def how_many(top: int | None) -> int | None:
    if top is not None and not (isinstance(top, Integral) and top > 0):
        raise InputError(f"top = {top!r} is not a number of players from 1 up, or None for all")
    return top


def games_lost(results: Results, by: str = "team", *, seasons: Seasons = None) -> pd.DataFrame:
    """By "team" or "player", most first: mean `injuries` and `games_lost` in a regular season, with a range."""
    check_choice(by, SPLITS, "games lost cannot be split by")
    scan = Scan(results, seasons)
    rows, person_of = people_on(scan.players) if by == "player" else (scan.teams[["team", "name"]], None)
    lost, injuries = Histogram(len(rows)), np.zeros(len(rows))
    for games, hurt in scan.with_games("injuries", "team player_id length games_out", "home visitor"):
        who = hurt["team"] if person_of is None else person_of[hurt["player_id"]]
        injuries += np.bincount(who, hurt["length"] != SHAKEN_UP, len(rows))
        lost.add_seasons(hurt["season"], who, games_missed(games, hurt))
    lost.fill_with_zeros(scan.seasons)
    table = rows.assign(injuries=injuries / scan.seasons, games_lost=lost.mean(), **lost.spread())
    return table.sort_values("games_lost", ascending=False, kind="stable", ignore_index=True)


def games_missed(games: Columns, injuries: Columns) -> np.ndarray:
    """The games that each injury cost: none after the regular season, and none that an earlier one had taken.

    `games` are those played in one regular season or more. Every season has the same schedule.
    """
    teams = np.stack([games["home"], games["visitor"]])
    plays = np.zeros((games["game"].max(initial=0) + 1, teams.max(initial=0) + 1), int)
    plays[games["game"], teams] = 1
    games_left = plays.sum(axis=0) - plays.cumsum(axis=0)
    left = games_left[injuries["game"], injuries["team"]]
    left_on_return = np.maximum(0, left - injuries["games_out"])
    # Each man's injuries in turn. Lowering each man below the one before lets one running minimum serve them all.
    same_man = injuries["season"].astype(np.int64) << 32 | injuries["player_id"]
    order = same_man.argsort(kind="stable")
    lowered = NEVER * np.cumsum(np.diff(same_man[order], prepend=0) != 0)
    left_on_last_return = np.empty_like(left)
    left_on_last_return[order] = np.minimum.accumulate(np.append(0, left_on_return[order] - lowered))[:-1] + lowered
    return np.maximum(0, np.minimum(left, left_on_last_return) - left_on_return)


def skater_columns(players: pd.DataFrame, one_season: bool) -> list[Column]:
    return [
        words("Skater", players.name),
        *means(players, one_season, "points"),
        *ranges(players, one_season),
        *means(players, one_season, "games", "goals", "assists", "plus_minus", "shots", "pim"),
        *([ice_time(players)] if "toi_s" in players else []),
        words("Team", players.team),
        words("Pos", players.position),
    ]


def goalie_columns(players: pd.DataFrame, one_season: bool) -> list[Column]:
    return [
        words("Goalie", players.name),
        *means(players, one_season, "wins"),
        *ranges(players, one_season),
        *means(players, one_season, "games", "shutouts"),
        *goalie_rate_columns(players),
        words("Team", players.team),
    ]


def ice_time(players: pd.DataFrame) -> Column:
    seconds = (players.toi_s / players.games.where(players.games > 0)).round()
    return figures("TOI", seconds, lambda time: f"{time // 60:.0f}:{time % 60:02.0f}", "Time on ice a game")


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
